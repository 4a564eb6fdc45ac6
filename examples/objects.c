/* Follows a load that misses in a cache: its journey, the objects it gives rise to, and who waits for whom.
 */
#include <simtrack.h>
#include <stdio.h>

static int fail(simtrack_error *error)
{
    fprintf(stderr, "%s\n", simtrack_error_message(error));
    simtrack_error_free(error);
    return 1;
}

int main(void)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open("--perfetto-file objects.pftrace", &error);
    if (!tracker)
        return fail(error);
    simtrack_entity *core = simtrack_entity_new(simtrack_root(tracker), "core");
    simtrack_entity *cache = simtrack_entity_new(simtrack_root(tracker), "cache");
    simtrack_entity *bus = simtrack_entity_new(simtrack_root(tracker), "bus");
    simtrack_entity *dram = simtrack_entity_new(simtrack_root(tracker), "dram");
    simtrack_capacity(cache, 4, "objects");
    simtrack_capacity(bus, 128, "bytes"); /* here an object occupies its size */

    simtrack_object load = simtrack_object_new(core, "load", 8);
    simtrack_object_arg(core, load, simtrack_arg_hex("address", 0x1f40));
    simtrack_enter(core, load);

    simtrack_set_time(tracker, 2);
    simtrack_exit(core, load);
    simtrack_enter(cache, load);
    simtrack_block(core, cache, "load");

    /* The miss asks for a line. Its timing is known now, so it needs no more calls when those times come. */
    simtrack_set_time(tracker, 5);
    simtrack_object fill = simtrack_object_new_child(cache, "fill", 64, load);
    simtrack_stay(dram, fill, 5, 45);
    simtrack_stay(bus, fill, 45, 50);
    simtrack_object_end(cache, fill); /* takes effect after its last stay */
    simtrack_block(cache, dram, "miss");

    /* What is given up ends as dropped, and so stays out of the latency figures. */
    simtrack_object prefetch = simtrack_object_new_child(cache, "prefetch", 64, load);
    simtrack_enter(cache, prefetch);
    simtrack_set_time(tracker, 6);
    simtrack_object_drop(cache, prefetch);

    simtrack_set_time(tracker, 50);
    simtrack_unblock(cache);
    simtrack_set_time(tracker, 52);
    simtrack_unblock(core);
    simtrack_exit(cache, load);
    simtrack_object_end(core, load);
    return simtrack_close(tracker, &error) ? 0 : fail(error);
}
