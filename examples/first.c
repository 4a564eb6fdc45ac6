#include <simtrack.h>

int main(void)
{
    simtrack_tracker *tracker = simtrack_open("--perfetto-file first.pftrace", NULL);
    simtrack_entity *fifo = simtrack_entity_at(simtrack_root(tracker), "top::fifo");
    simtrack_object packet = simtrack_object_new(fifo, "packet", 64);
    simtrack_enter(fifo, packet);
    simtrack_set_time(tracker, 40); /* ns, unless --time-unit says otherwise */
    simtrack_exit(fifo, packet);
    simtrack_object_end(fifo, packet);
    return tracker && simtrack_close(tracker, NULL) ? 0 : 1;
}
