/* Keeps only the end of a long run, in bounded memory, and has it on disk when something goes wrong.
 * This program aborts on purpose. */
#include <inttypes.h>
#include <simtrack.h>
#include <stdio.h>
#include <stdlib.h>

enum { REQUESTS = 300000, CHECKPOINT = 100000, BAD_PARITY = 200000 };

static int fail(simtrack_error *error)
{
    fprintf(stderr, "%s\n", simtrack_error_message(error));
    simtrack_error_free(error);
    return 1;
}

int main(void)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open("--perfetto-file flight.pftrace --perfetto-ring 1M", &error);
    if (!tracker)
        return fail(error);
    simtrack_entity *memory = simtrack_entity_at(simtrack_root(tracker), "soc::memory");
    simtrack_lane *requests = simtrack_lane_new(memory, "requests");

    /* Stated once, at the start, yet every file will show it. */
    simtrack_value(simtrack_monitor_new(memory, "frequency", "MHz"), 800);

    for (uint64_t number = 1; number <= REQUESTS; number++) {
        simtrack_set_time(tracker, number * 10);
        simtrack_activity request = simtrack_begin(requests, "read");
        simtrack_set_time(tracker, number * 10 + 7);
        simtrack_end(requests, request);

        if (number == CHECKPOINT && !simtrack_dump(tracker, &error)) /* flight.000001.pftrace */
            fail(error);
        if (number == BAD_PARITY) /* an error message dumps too: flight.000002.pftrace */
            SIMTRACK_ERROR(memory, "bad parity in request %" PRIu64, number);
    }
    simtrack_begin(requests, "the fatal one");
    abort(); /* flight.pftrace, as from a failed assertion, a segfault or a close */
}
