/* Figures where two features meet, each with its right value: live, and replayed from a trace and a text. */
#include "stats/common.h"

static simtrack_entity_stats figures_of(const struct summary *summary, const char *path)
{
    return ((const struct entity_row *)row_of(summary->entities, path))->figures;
}

static void hide(simtrack_tracker *tracker, bool by_filter, bool hidden)
{
    if (by_filter)
        assert_true(simtrack_filter(tracker, NULL, hidden ? "queue=off" : "queue=trace", NULL));
    else
        (hidden ? simtrack_pause : simtrack_resume)(tracker);
}

static void an_entity_made_again_out_of_sight_is_empty(UNUSED void **state)
{
    for (int by_filter = 0; by_filter < 2; by_filter++) {
        simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
        simtrack_enter_amount(entity_in(tracker, "queue"), 5);
        simtrack_set_time(tracker, 10);
        hide(tracker, by_filter, true);
        simtrack_entity_destroy(entity_in(tracker, "queue"));
        entity_in(tracker, "queue");
        simtrack_set_time(tracker, 20);
        hide(tracker, by_filter, false);
        simtrack_set_time(tracker, 1010);
        const struct summary *summary;
        FOR_EACH_SUMMARY (summary, tracker)
            assert_near(figures_of(summary, "queue").mean_occupancy, 0.05, 1e-14);
        assert_perfetto("trace.pftrace", "SELECT CAST(value AS INT) FROM samples ORDER BY ts DESC LIMIT 1",
                        "0");
    }
}

static void a_span_counts_only_its_recorded_ticks(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    simtrack_span(simtrack_lane_at(simtrack_root(tracker), "dma::channel"), "copy", 0, 100);
    simtrack_set_time(tracker, 10);
    simtrack_pause(tracker);
    simtrack_set_time(tracker, 90);
    simtrack_resume(tracker);
    simtrack_set_time(tracker, 100);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        const struct lane_row *lane = row_of(summary->lanes, "dma::channel");
        assert_int_equal(lane->figures.ticks, 20);
        assert_near(lane->figures.share, 1, 0);
        assert_int_equal(lane->figures.incomplete, 1);
    }
}

static void a_span_of_a_lane_that_is_gone_is_not_restated(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json --stats-from 50");
    simtrack_lane *lane = simtrack_lane_at(simtrack_root(tracker), "dma::channel");
    simtrack_span(lane, "copy", 0, 100);
    simtrack_lane_destroy(lane);
    simtrack_set_time(tracker, 100);
    assert_null(find_row(close_and_load(tracker)->lanes, "dma::channel"));
}

/* The bus is busy for 1,000 ticks, and one request then stays in the disk for 9,000 more. */
static simtrack_tracker *run_bus_and_disk(const char *options, bool moves_clock)
{
    simtrack_tracker *tracker = open_tracker(textf(EVERY_OUTPUT "%s", options));
    simtrack_entity *bus = entity_in(tracker, "bus"), *disk = entity_in(tracker, "disk");
    simtrack_capacity(bus, 1, "objects");
    for (uint64_t tick = 0; tick < 1000; tick += 10) {
        simtrack_set_time(tracker, moves_clock ? tick : 0);
        simtrack_stay(bus, SIMTRACK_NO_OBJECT, tick, tick + 10);
    }
    simtrack_object request = simtrack_object_new(disk, "request", 0);
    simtrack_stay(disk, request, 990, 10000);
    simtrack_object_end(disk, request);
    simtrack_set_time(tracker, moves_clock ? 1000 : 0);
    return tracker;
}

static void figures_over_time_end_with_the_models_clock(UNUSED void **state)
{
    const char *const options[] = {"", "--time-unit 500ps --perfetto-time real"}, *const stay[] = {
                                                                                      "990,9010", "495,4505"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        const struct summary *summary;
        FOR_EACH_SUMMARY (summary, run_bus_and_disk(options[i], true)) {
            assert_int_equal(summary->until, 1000);
            assert_int_equal(summary->ticks, 1000);
            assert_int_equal(figures_of(summary, "bus").full_ticks, 1000);
            assert_near(figures_of(summary, "bus").throughput, 0.1, 1e-14);
            assert_near(figures_of(summary, "disk").throughput, 0, 0);
            assert_int_equal(figures_of(summary, "disk").residence.max, 9010);
            assert_contains(((const struct named_text *)row_of(summary->caveats, "scheduled_beyond"))->text,
                            "up to tick 10000.");
        }
        assert_perfetto("trace.pftrace", "SELECT ts, dur FROM timeline WHERE path = 'disk::objects'",
                        stay[i]);
    }
}

static void a_model_that_only_schedules_gets_its_figures(UNUSED void **state)
{
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, run_bus_and_disk("", false)) {
        assert_int_equal(summary->ticks, 10000);
        assert_int_equal(figures_of(summary, "bus").full_ticks, 1000);
        assert_null(find_row(summary->caveats, "scheduled_beyond"));
    }
}

static void side_by_side_each_run_keeps_its_rates_and_metadata(UNUSED void **state)
{
    const char *const runs[] = {"short", "long"};
    for (uint64_t run = 0, ticks = 100; run < 2; run++, ticks *= 10) {
        simtrack_tracker *tracker = open_tracker(textf("--perfetto-file %s.pftrace", runs[run]));
        simtrack_metadata(tracker, "seed", runs[run]);
        for (uint64_t tick = 1; tick <= ticks; tick++) {
            simtrack_enter(entity_in(tracker, "queue"), SIMTRACK_NO_OBJECT);
            simtrack_set_time(tracker, tick);
            simtrack_exit(entity_in(tracker, "queue"), SIMTRACK_NO_OBJECT);
        }
        close_tracker(tracker);
    }
    assert_status(SIMTRACK("merge", "--side-by-side", "short.pftrace", "long.pftrace", "--perfetto",
                           "--stats-file", "s.json", "--text-file", "trace.log", "--text-level", "trace"),
                  0);
    for (const char *const *file = every_output; *file; file++) {
        const struct summary *summary = report_on(*file);
        for (size_t run = 0; run < 2; run++) {
            assert_near(figures_of(summary, textf("%s::queue", runs[run])).throughput, 1, 0);
            assert_near(figures_of(summary, textf("%s::queue", runs[run])).mean_occupancy, 1, 0);
            const struct named_text *seed = row_of(summary->metadata, textf("%s::seed", runs[run]));
            assert_string_equal(seed->text, runs[run]);
        }
    }
}

static uint64_t count_of_kind(const struct summary *summary, const char *kind)
{
    return ((const struct kind_row *)row_of(summary->kinds, kind))->figures.count;
}

static void parts_keep_objects_whose_ends_were_scheduled_behind_a_filter(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--perfetto-rollover 16K");
    simtrack_entity *queue = entity_in(tracker, "queue"), *busy = entity_in(tracker, "busy");
    hide(tracker, true, true);
    for (uint64_t tick = 2; tick < 102; tick++) {
        simtrack_object packet = simtrack_object_new(queue, "packet", 64);
        simtrack_stay(queue, packet, 0, tick);
        simtrack_object_end(queue, packet);
    }
    simtrack_set_time(tracker, 1);
    hide(tracker, true, false);
    for (uint64_t i = 0; i < 50000; i++) {
        simtrack_set_time(tracker, 2 + i / 500);
        simtrack_enter(busy, SIMTRACK_NO_OBJECT);
    }
    close_tracker(tracker);
    assert_status(RUN("sh", "-c", "\"$0\" convert trace.0*.pftrace --strict --stats-file s.json",
                      build_path("simtrack")),
                  0);
    assert_int_equal(count_of_kind(load_summary("s.json"), "packet"), 100);
}

static void an_object_that_only_another_backend_saw_abroad_still_replays(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--perfetto-filter sink=off --stats-file s.json");
    simtrack_entity *sink = entity_in(tracker, "far::sink"), *source = entity_in(tracker, "source");
    simtrack_tracker *far = simtrack_partition_new(entity_in(tracker, "far")),
                     *near = simtrack_partition_new(source);
    for (uint64_t tick = 1; tick <= 100; tick++) {
        simtrack_set_time(far, tick);
        simtrack_set_time(near, tick);
        simtrack_object packet = simtrack_object_new(source, "packet", 64);
        simtrack_enter(sink, packet);
        simtrack_object_end(sink, packet);
    }
    close_tracker(tracker);
    assert_int_equal(count_of_kind(report_on("trace.pftrace"), "packet"), 100);
}

static void a_window_holds_where_only_a_partitions_clock_moves(UNUSED void **state)
{
    simtrack_tracker *tracker =
        open_tracker(EVERY_OUTPUT "--stats-from 50 --perfetto-from 50 --text-from 50");
    simtrack_tracker *partition = simtrack_partition_new(entity_in(tracker, "queue"));
    simtrack_set_time(partition, 100);
    simtrack_enter(simtrack_root(partition), SIMTRACK_NO_OBJECT);
    simtrack_set_time(partition, 200);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_int_equal(summary->from, 50);
        assert_int_equal(summary->ticks, 150);
    }
}

static void an_id_that_a_text_reuses_is_shown_as_written(UNUSED void **state)
{
    file_write("reused.log", "0 TRACE cpu object #7 load\n1 TRACE cpu finish #7\n"
                             "2 TRACE cpu object #7 load\n9 TRACE cpu finish #7\n");
    const struct summary *summary = report_on("reused.log");
    assert_int_equal(list_length(summary->slowest), 2);
    FOR_EACH_ITEM (const struct journey_row, journey, summary->slowest)
        assert_int_equal(journey->id, 7);
}

static void a_pattern_that_backtracks_too_much_still_matches(UNUSED void **state)
{
    const char *path = "soc::cluster0::core_complex_0::load_store_unit::store_buffer";
    simtrack_tracker *tracker = open_tracker(
        "--stats-file s.json --stats-level off --stats-filter '^(\\w+:*)*l2$|store_buffer=trace'");
    simtrack_enter(entity_in(tracker, path), SIMTRACK_NO_OBJECT);
    simtrack_set_time(tracker, 1);
    assert_int_equal(figures_of(close_and_load(tracker), path).entered, 1);
    assert_contains(SIMTRACK("report", "s.json", "--filter", "^(\\w+:*)*l2$|store_buffer").out,
                    "store_buffer");

    /* With a back-reference no matcher can tell. */
    struct outcome outcome = SIMTRACK("report", "s.json", "--filter", "^(\\w+:*)*\\1l2$|store_buffer");
    assert_int_equal(count_occurrences(outcome.err, "is too hard to match"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_entity_made_again_out_of_sight_is_empty),
        TEST(a_span_counts_only_its_recorded_ticks),
        TEST(a_span_of_a_lane_that_is_gone_is_not_restated),
        TEST(figures_over_time_end_with_the_models_clock),
        TEST(a_model_that_only_schedules_gets_its_figures),
        TEST(side_by_side_each_run_keeps_its_rates_and_metadata),
        TEST(parts_keep_objects_whose_ends_were_scheduled_behind_a_filter),
        TEST(an_object_that_only_another_backend_saw_abroad_still_replays),
        TEST(a_window_holds_where_only_a_partitions_clock_moves),
        TEST(an_id_that_a_text_reuses_is_shown_as_written),
        TEST(a_pattern_that_backtracks_too_much_still_matches),
    };
    return RUN_TESTS(tests);
}
