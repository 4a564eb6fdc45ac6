/* Seeded runs: what comes out of a trace is what the live run would have written. */
#include "text/common.h"

#include <glob.h>
#include <string.h>

#define SEEDS 20
#define WHOLE_RUN (RUN_ODD_NAMES | RUN_DESTROYING)
#define LIVE_TEXT "--text-level trace --text-file live.log "

static void record(const char *options, uint64_t seed, unsigned features)
{
    stderr_capture(); /* some filters may match nothing */
    random_run(open_tracker(textf("--strict %s", options)), seed, features);
    stderr_release();
}

/* The arguments go through a shell, for its patterns. */
static struct outcome convert(const char *arguments)
{
    struct outcome outcome =
        RUN("sh", "-c", textf("exec \"$0\" convert --strict %s", arguments), build_path("simtrack"));
    assert_status(outcome, 0);
    return outcome;
}

static const char *text_of(const char *inputs)
{
    return convert(textf("%s --text-level trace", inputs)).out;
}

static void assert_same_file(const char *path, const char *expected_path)
{
    size_t size, expected_size;
    const char *bytes = file_read(path, &size), *expected = file_read(expected_path, &expected_size);
    assert_int_equal(size, expected_size);
    assert_true(memcmp(bytes, expected, size) == 0);
}

static size_t count_parts(void)
{
    glob_t found;
    assert_int_equal(glob("trace.0*.pftrace", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void any_form_of_trace_converts_to_the_live_text(UNUSED void **state)
{
    static const char *const forms[] = {
        "--perfetto",
        "--perfetto-compress --time-unit 7ns",
        "--perfetto-durable --time-unit cycle",
        "--perfetto-full-names --monitor-window-ticks 16",
        "--perfetto-time real --time-unit 3GHz",
        "--perfetto-time real --time-unit 1ps --monitor-window-ticks 9",
        "--perfetto-ring 1M",
    };
    for (uint64_t seed = 1; seed <= 5 * G_N_ELEMENTS(forms); seed++) {
        record(textf(LIVE_TEXT "%s", forms[seed % G_N_ELEMENTS(forms)]), seed, WHOLE_RUN);
        assert_same_text(text_of("trace.pftrace"), file_read("live.log", NULL));
    }
}

static void a_trace_converts_to_the_same_bytes(UNUSED void **state)
{
    for (uint64_t seed = 101; seed <= 100 + SEEDS; seed++) {
        record(seed % 2 ? "--perfetto" : "--perfetto --time-unit 250ps", seed, WHOLE_RUN);
        convert("trace.pftrace --perfetto-file again.pftrace");
        assert_same_file("again.pftrace", "trace.pftrace");
        convert("trace.pftrace --perfetto-file small.pftrace --perfetto-compress");
        convert("small.pftrace --perfetto-file again.pftrace");
        assert_same_file("again.pftrace", "trace.pftrace");
    }
}

static void filters_and_windows_give_what_they_give_live(UNUSED void **state)
{
    static const char *const choices[] = {"--text-filter-regex unit1", "--text-filter lane=off",
                                          "--text-level warn", "--text-format gwr",
                                          "--text-from 60 --text-until 140"};
    for (uint64_t seed = 201; seed <= 200 + SEEDS; seed++) {
        const char *choice = choices[seed % G_N_ELEMENTS(choices)];
        record(textf(LIVE_TEXT "--perfetto %s", choice), seed, RUN_DESTROYING);
        assert_same_text(events_of(convert(textf("trace.pftrace --text-level trace %s", choice)).out),
                         events_of(file_read("live.log", NULL)));
    }
}

static void pauses_and_changes_of_filter_are_replayed(UNUSED void **state)
{
    for (uint64_t seed = 301; seed <= 300 + SEEDS; seed++) {
        record(LIVE_TEXT "--perfetto", seed, RUN_WITH_CUTS);
        assert_same_text(events_of(text_of("trace.pftrace")), events_of(file_read("live.log", NULL)));
    }
}

static void parts_read_as_one_run_in_any_order(UNUSED void **state)
{
    for (uint64_t seed = 401; seed <= 400 + SEEDS; seed++) {
        record(textf(LIVE_TEXT "--perfetto-rollover 3K %s", seed % 2 ? "--perfetto-compress" : ""), seed,
               WHOLE_RUN);
        assert_true(count_parts() > 2);
        assert_same_text(text_of(seed % 3 ? "trace.0*.pftrace" : "$(ls -r trace.0*.pftrace)"),
                         file_read("live.log", NULL));
    }
}

static void a_missing_part_reads_as_a_pause(UNUSED void **state)
{
    record(LIVE_TEXT "--perfetto-rollover 3K", 1, 0);
    struct outcome outcome = convert("trace.000001.pftrace trace.000003.pftrace --text-level trace");
    assert_contains(outcome.err, "between trace.000001.pftrace and trace.000003.pftrace are missing");
    assert_int_equal(count_occurrences(outcome.out, "started window"), 1);
    assert_contains(outcome.out, "caveats=partial");
}

static void parts_of_different_runs_are_refused(UNUSED void **state)
{
    record("--perfetto-rollover 3K --perfetto-file a.pftrace", 1, 0);
    record("--perfetto-rollover 3K --perfetto-file b.pftrace", 2, 0);
    record("--perfetto-file whole.pftrace " LIVE_TEXT, 1, 0);
    static const char *const others[] = {"b.000002.pftrace", "a.000001.pftrace", "whole.pftrace", "live.log"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        struct outcome outcome = SIMTRACK("convert", "a.000001.pftrace", others[i], "--text");
        assert_status(outcome, 2);
        assert_contains(outcome.err, "`simtrack merge` joins different runs");
    }
}

static void assert_same_in_perfetto(const char *trace, const char *expected_trace)
{
    const char *slices = "SELECT path, name, ts, dur, object FROM timeline ORDER BY 1, 2, 3, 4, 5";
    const char *samples = "SELECT DISTINCT path, ts, value FROM samples ORDER BY 1, 2, 3";
    const char *arrows = "SELECT * FROM arrows ORDER BY 1, 2, 3, 4, 5, 6";
    perfetto_allow_groups(true);
    const char *const *rows = PERFETTO_QUERY(expected_trace, slices, samples, arrows);
    assert_true(count_occurrences(rows[0], "\n") > 30 && count_occurrences(rows[2], "\n") > 2);
    assert_perfetto(trace, slices, rows[0], samples, rows[1], arrows, rows[2]);
}

static void a_ring_that_wrapped_replays_as_perfetto_shows_it(UNUSED void **state)
{
    record("--perfetto-ring 8K", 5, 0);
    convert("trace.pftrace --perfetto-file again.pftrace");
    assert_contains(text_of("again.pftrace"), "caveats=partial");
    assert_same_in_perfetto("again.pftrace", "trace.pftrace");
}

static void partitions_replay_as_perfetto_shows_them(UNUSED void **state)
{
    record("--perfetto-file live.pftrace", 1, RUN_PARTITIONED);
    record("--perfetto-rollover 4K", 1, RUN_PARTITIONED);
    convert("trace.0*.pftrace --perfetto-file again.pftrace");
    assert_same_in_perfetto("again.pftrace", "live.pftrace");
}

/* Within a tick, a replay cannot tell which partition made or changed an object first. */
static const char *moves_of(const char *text)
{
    g_autoptr(GRegex) other =
        g_regex_new("^.* (object|set) #.*\\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return events_of(until_teardown(g_regex_replace_literal(other, text, -1, 0, "", 0, NULL)));
}

static void partitions_lose_no_event(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        record(LIVE_TEXT "--perfetto", seed, RUN_PARTITIONED);
        assert_same_text(moves_of(text_of("trace.pftrace")), moves_of(file_read("live.log", NULL)));
    }
}

/* Less what describes the run, and the markers of cuts. */
static const char *calls_of(const char *text)
{
    const char *pattern = "^\\S+ TRACE \\S+ (entity|lane|monitor|connect|partition|stop|start)\\w*( .*)?\\n";
    g_autoptr(GRegex) other = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return moves_of(until_teardown(g_regex_replace_literal(other, text, -1, 0, "", 0, NULL)));
}

/* A move between partitions has no known order with another of its tick. And the list of objects that never
 * ended rests on what a paused partition did to them and their parents, which is in no recording. */
static void assert_same_across_partitions(void)
{
    const char *script = "/^{\"from\":/d; /\"hung\":/d";
    const char *live = RUN("sed", script, "live.json").out;
    assert_same_text(RUN("sed", script, "again.json").out, live);
}

static void assert_replays_as_live(const char *input, bool with_summary)
{
    const char *text = text_of(textf("%s --stats-file again.json", input));
    assert_same_text(calls_of(text), calls_of(file_read("live.log", NULL)));
    if (with_summary)
        assert_same_text(file_read("again.json", NULL), file_read("live.json", NULL));
}

#define LIVE_OUTPUTS LIVE_TEXT "--perfetto --stats-file live.json "

/* The last seeds pass objects both ways within a tick, or report spans in a pause. */
static void partitions_with_pauses_give_the_live_calls_and_summary(UNUSED void **state)
{
    static const uint64_t seeds[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14, 24, 26, 27, 48, 49, 50, 54, 64, 77};
    static const unsigned features[] = {0, RUN_WITH_CUTS, RUN_WITH_CUTS | RUN_DESTROYING};
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(features); j++) {
            record(LIVE_OUTPUTS, seeds[i], RUN_PARTITIONED | features[j]);
            assert_replays_as_live("trace.pftrace", false);
            assert_same_across_partitions();
        }
        assert_replays_as_live("live.log", false); /* a text lacks some blocks of filtered-out entities */
    }
}

static void waits_and_late_stays_cross_every_kind_of_cut(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 32; seed++) {
        unsigned features = RUN_WAITS_AND_LATE | (seed & 1 ? RUN_WITH_CUTS : 0) |
                            (seed & 2 ? RUN_PARTITIONED : 0) | (seed & 4 ? RUN_DESTROYING : 0);
        record(seed & 8 ? LIVE_OUTPUTS "--perfetto-from 90 --text-from 90 --stats-from 90" : LIVE_OUTPUTS,
               seed, features);
        assert_replays_as_live("trace.pftrace", !(features & RUN_PARTITIONED));
        assert_same_across_partitions();
        assert_replays_as_live("live.log", !(features & (RUN_WITH_CUTS | RUN_PARTITIONED)));
    }
}

static void a_partition_made_before_the_window_records_none_of_that_time(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        record(LIVE_OUTPUTS "--perfetto-from 90 --text-from 90 --stats-from 90", seed, RUN_PARTITIONED);
        assert_replays_as_live("trace.pftrace", true);
        assert_replays_as_live("live.log", true);
    }
}

/* More of them than a replay keeps after their ends. */
static void an_object_that_ends_before_its_stay_elsewhere_counts_once(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(LIVE_OUTPUTS);
    simtrack_entity *cpu = simtrack_entity_new(simtrack_root(tracker), "cpu");
    simtrack_entity *memory = simtrack_entity_new(simtrack_root(tracker), "memory");
    simtrack_tracker *partition = simtrack_partition_new(memory);
    for (uint64_t tick = 0; tick < 17000; tick++) {
        simtrack_set_time(tracker, tick);
        simtrack_set_time(partition, tick);
        simtrack_object object = simtrack_object_new(cpu, "read", 8);
        simtrack_stay(memory, object, tick + 5, tick + 7);
        simtrack_object_end(cpu, object);
    }
    close_tracker(tracker);
    static const char *const inputs[] = {"trace.pftrace", "live.log"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        convert(textf("%s --stats-file again.json", inputs[i]));
        assert_same_text(file_read("again.json", NULL), file_read("live.json", NULL));
    }
}

static void an_entity_made_again_in_a_pause_has_lost_its_capacity(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *queue = simtrack_entity_new(simtrack_root(tracker), "queue");
    simtrack_capacity(queue, 256, "bytes");
    simtrack_pause(tracker);
    simtrack_entity_destroy(queue);
    queue = simtrack_entity_new(simtrack_root(tracker), "queue");
    simtrack_set_time(tracker, 5);
    simtrack_resume(tracker);
    simtrack_enter(queue, simtrack_object_new(queue, "read", 64));
    close_tracker(tracker);
    assert_contains(text_of("trace.pftrace"), "5 TRACE queue enter #1 read occupancy=1\n");
}

static void a_partition_made_in_a_pause_clips_spans_where_its_parent_stopped(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(LIVE_OUTPUTS);
    simtrack_entity *unit = simtrack_entity_new(simtrack_root(tracker), "unit");
    simtrack_lane *lane = simtrack_lane_new(unit, "lane");
    simtrack_set_time(tracker, 10);
    simtrack_pause(tracker);
    simtrack_set_time(tracker, 20);
    simtrack_partition_new(unit);
    simtrack_span(lane, "fill", 5, 15);
    close_tracker(tracker);
    assert_contains(file_read("live.log", NULL), "unit::lane span fill 5 10 clipped=yes\n");
    assert_replays_as_live("trace.pftrace", true);
}

/* What a window's start restates of the future: its spans and plans, in order. */
static const char *lines_ahead(const char *path)
{
    g_auto(GStrv) lines = g_strsplit(file_read(path, NULL), "\n", -1);
    const char *ahead = "";
    for (char **line = lines; *line && !g_str_has_suffix(*line, " started window"); line++)
        if (strstr(*line, " plan ") || strstr(*line, " span "))
            ahead = textf("%s%s\n", ahead, *line);
    return ahead;
}

static void a_cut_restates_recorded_plans_as_it_does_a_models(UNUSED void **state)
{
    size_t plans = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        random_run(open_tracker("--perfetto --text-level trace --text-file live.log --text-from 100"), seed,
                   0);
        assert_status(SIMTRACK("convert", "trace.pftrace", "--text-level=trace", "--text-file=replayed.log",
                               "--text-from=100"),
                      0);
        assert_same_text(lines_ahead("replayed.log"), lines_ahead("live.log"));
        plans += count_occurrences(lines_ahead("live.log"), " plan ");
    }
    assert_true(plans >= 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cut_restates_recorded_plans_as_it_does_a_models),
        TEST(any_form_of_trace_converts_to_the_live_text),
        TEST(a_trace_converts_to_the_same_bytes),
        TEST(filters_and_windows_give_what_they_give_live),
        TEST(pauses_and_changes_of_filter_are_replayed),
        TEST(parts_read_as_one_run_in_any_order),
        TEST(a_missing_part_reads_as_a_pause),
        TEST(parts_of_different_runs_are_refused),
        TEST(a_ring_that_wrapped_replays_as_perfetto_shows_it),
        TEST(partitions_replay_as_perfetto_shows_them),
        TEST(partitions_lose_no_event),
        TEST(partitions_with_pauses_give_the_live_calls_and_summary),
        TEST(waits_and_late_stays_cross_every_kind_of_cut),
        TEST(a_partition_made_before_the_window_records_none_of_that_time),
        TEST(an_object_that_ends_before_its_stay_elsewhere_counts_once),
        TEST(an_entity_made_again_in_a_pause_has_lost_its_capacity),
        TEST(a_partition_made_in_a_pause_clips_spans_where_its_parent_stopped),
    };
    return RUN_TESTS(tests);
}
