/* Shows what a DMA engine is doing: activities that overlap, spans, instants, states and monitors. */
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
    simtrack_tracker *tracker = simtrack_open("--perfetto-file lanes.pftrace", &error);
    if (!tracker)
        return fail(error);
    simtrack_entity *dma = simtrack_entity_new(simtrack_root(tracker), "dma");
    simtrack_lane *power = simtrack_lane_new(dma, "power");
    simtrack_lane *transfers = simtrack_lane_new(dma, "transfers");
    simtrack_lane *interrupts = simtrack_lane_new(dma, "interrupts");
    simtrack_monitor *moved = simtrack_monitor_new(dma, "moved", "bytes");
    simtrack_name fill_name = simtrack_intern(tracker, "fill"); /* once, for a name in a hot loop */
    simtrack_state(power, "asleep");

    simtrack_set_time(tracker, 200);
    simtrack_state(power, "awake"); /* which ends the state before */
    simtrack_arg channel = simtrack_arg_uint("channel", 3);
    simtrack_activity copy =
        simtrack_begin_with(transfers, "copy", &(simtrack_details){.args = &channel, .arg_count = 1});

    /* Activities on one lane may overlap, and end in any order. */
    simtrack_set_time(tracker, 280);
    simtrack_activity fill = simtrack_begin_named(transfers, fill_name);
    simtrack_set_time(tracker, 300);
    simtrack_end(transfers, copy);
    simtrack_add(moved, 4096);
    simtrack_set_time(tracker, 350);
    simtrack_end(transfers, fill);
    simtrack_add(moved, 1024);
    simtrack_instant(interrupts, "done");

    /* With both times known, one call will do. They may lie in the past or in the future. */
    simtrack_span(transfers, "write status", 350, 370);

    simtrack_set_time(tracker, 400);
    simtrack_state(power, NULL);
    SIMTRACK_INFO(dma, "%d transfers done", 2);
    return simtrack_close(tracker, &error) ? 0 : fail(error);
}
