/* Tests a component by the events that it records. */
#include <simtrack/testing.h>

#include <stdio.h>

/* ---- The component: a buffer with room for one packet, which drops any other. */

struct buffer {
    simtrack_entity *entity;
    simtrack_object held;
};

static void buffer_put(struct buffer *buffer, simtrack_object packet)
{
    if (buffer->held) {
        SIMTRACK_WARN(buffer->entity, "no room");
        simtrack_object_drop(buffer->entity, packet);
        return;
    }
    buffer->held = packet;
    simtrack_enter(buffer->entity, packet);
}

static void buffer_drain(struct buffer *buffer)
{
    if (buffer->held)
        simtrack_exit(buffer->entity, buffer->held);
    buffer->held = SIMTRACK_NO_OBJECT;
}

/* ---- Its test. Any framework's assertion will do in place of `passed`. */

int main(void)
{
    simtrack_tracker *tracker = simtrack_test_open("--strict", NULL);
    if (!tracker)
        return 1;
    struct buffer buffer = {.entity = simtrack_entity_new(simtrack_root(tracker), "buffer")};
    simtrack_object first = simtrack_object_new(buffer.entity, "packet", 64);
    simtrack_object second = simtrack_object_new(buffer.entity, "packet", 64);
    simtrack_test_events(tracker); /* passes over the setting up */

    buffer_put(&buffer, first);
    bool passed = simtrack_test_expect(tracker, "0 TRACE buffer enter #1 packet occupancy=1");

    simtrack_set_time(tracker, 5);
    buffer_put(&buffer, second);
    buffer_drain(&buffer);
    passed &= simtrack_test_expect(tracker, "5 WARN buffer: no room\n"
                                            "5 TRACE buffer drop #2\n"
                                            "5 TRACE buffer exit #1 *\n");

    buffer_drain(&buffer);
    passed &= simtrack_test_expect(tracker, "");

    passed &= simtrack_close(tracker, NULL);
    puts(passed ? "passed" : "failed");
    return !passed;
}
