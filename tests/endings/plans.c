/* What is scheduled ahead of the clock outlasts a crash. The same run, whole and closed, is the reference. */
#include <signal.h>
#include <string.h>

#include "cuts/runs.h"
#include "text/common.h"

#define PLACES 3
#define FAR 1000

struct trial {
    const char *options, *file; /* no file for numbered parts */
    int signal_number;          /* 0 to close */
    unsigned features;
    uint64_t seed;
};

static int fuse_signal;
static uint64_t moves_left = UINT64_MAX;

/* It goes off inside simtrack_set_time, with some of a tick's plans played and others not. */
static void burn_fuse(void)
{
    if (!moves_left--)
        (void)raise(fuse_signal);
}

static void on_stay(void *self UNUSED, const simtrack_node *node UNUSED, simtrack_data *data UNUSED,
                    uint64_t tick UNUSED, const simtrack_stay_info *stay UNUSED, uint64_t occupancy UNUSED)
{
    burn_fuse();
}

static void on_occupancy(void *self UNUSED, const simtrack_node *node UNUSED, simtrack_data *data UNUSED,
                         uint64_t tick UNUSED, uint64_t occupancy UNUSED, int64_t change UNUSED)
{
    burn_fuse();
}

static simtrack_tracker *open_with_fuse(const char *text)
{
    static const simtrack_backend fuse = {.size = sizeof fuse,
                                          .abi = SIMTRACK_BACKEND_ABI,
                                          .name = "fuse",
                                          .default_level = SIMTRACK_LEVEL_TRACE,
                                          .occupancy = on_occupancy,
                                          .enter = on_stay,
                                          .exit = on_stay};
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add_backend(options, &fuse, NULL);
    simtrack_options_add(options, textf("--strict %s --fuse", text));
    simtrack_tracker *tracker = simtrack_open_with(options, NULL);
    simtrack_options_free(options);
    return tracker;
}

static void schedule_one(struct rng *rng, simtrack_entity *const *places)
{
    simtrack_entity *place = places[rng_below(rng, PLACES)];
    simtrack_entity *ender =
        simtrack_entity_tracker(place) == simtrack_entity_tracker(*places) ? *places : place;
    uint64_t begin = FAR + rng_below(rng, 6), end = begin + rng_below(rng, 4), choice = rng_below(rng, 5);
    simtrack_object object = choice ? simtrack_object_new(place, "late", 8) : SIMTRACK_NO_OBJECT;
    if (choice == 1)
        simtrack_enter_at(place, object, begin);
    else
        simtrack_stay(place, object, begin, end);
    if (choice == 2)
        simtrack_object_drop(ender, object);
    else if (choice == 3)
        simtrack_object_export(ender, object);
    else
        simtrack_object_end(ender, object);
}

static void run_trial(void *argument)
{
    const struct trial *trial = argument;
    struct rng rng = {trial->seed};
    simtrack_tracker *tracker = open_with_fuse(trial->options);
    /* The random run's filters match the second. */
    simtrack_entity *root = simtrack_root(tracker), *doomed = simtrack_entity_new(root, "doomed"),
                    *places[PLACES] = {simtrack_entity_new(root, "near"), simtrack_entity_new(root, "unit1"),
                                       simtrack_entity_new(root, "apart")};
    simtrack_capacity(places[0], 4096, "bytes");
    simtrack_stay(doomed, SIMTRACK_NO_OBJECT, FAR + 1, FAR + 3);
    for (int i = 0; i < 8; i++)
        schedule_one(&rng, places);
    if (trial->features & RUN_PARTITIONED)
        simtrack_partition_new(places[2]);
    random_run(tracker, trial->seed, trial->features | RUN_LEFT_OPEN);
    simtrack_resume(tracker);
    simtrack_set_time(simtrack_entity_tracker(places[2]), simtrack_now(tracker));
    simtrack_entity_destroy(doomed);
    for (int i = 0; i < 8; i++)
        schedule_one(&rng, places);
    if (!trial->signal_number) {
        close_tracker(tracker);
        return;
    }
    fuse_signal = trial->signal_number;
    moves_left = rng_below(&rng, 20);
    if (rng_below(&rng, 4))
        simtrack_set_time(tracker, FAR + rng_below(&rng, 10));
    (void)raise(fuse_signal);
}

/* The enters, exits and ends from tick FAR on, as a replay prints them. */
static const char *late_moves(struct trial trial)
{
    remove_files();
    assert_int_equal(run_function(run_trial, &trial).signal, trial.signal_number);
    struct outcome outcome = RUN("sh", "-c", "exec \"$0\" convert $1 --text-level trace --strict",
                                 build_path("simtrack"), trial.file ? trial.file : "trace.0*");
    assert_status(outcome, 0);
    g_autoptr(GString) moves = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(outcome.out, "\n", -1);
    for (char **line = lines; *line; line++) {
        /* A change of filter may reorder the plans of one tick. */
        char *occupancy = trial.features & RUN_WITH_CUTS ? strstr(*line, " occupancy=") : NULL;
        if (occupancy)
            *occupancy = '\0';
        if (g_regex_match_simple("^\\d{4} TRACE \\S+ (enter|exit|finish|drop|export)", *line, G_REGEX_RAW, 0))
            g_string_append_printf(moves, "%s\n", *line);
    }
    return trial.features & (RUN_PARTITIONED | RUN_WITH_CUTS) ? events_of(moves->str)
                                                              : textf("%s", moves->str);
}

static void check_trials(struct trial trial)
{
    static const unsigned features[] = {RUN_DESTROYING, RUN_WITH_CUTS, RUN_PARTITIONED};
    for (trial.seed = 1; trial.seed <= seed_count(9); trial.seed++) {
        trial.features = features[trial.seed % G_N_ELEMENTS(features)];
        const char *expected =
            late_moves((struct trial){"--perfetto", "trace.pftrace", 0, trial.features, trial.seed});
        assert_true(count_occurrences(expected, "\n") > 15);
        assert_same_text(late_moves(trial), expected);
    }
}

static void a_trace_keeps_every_plan(void **state UNUSED)
{
    check_trials((struct trial){"--perfetto", "trace.pftrace", .signal_number = SIGABRT});
    check_trials((struct trial){"--perfetto-compress", "trace.pftrace", .signal_number = SIGTERM});
}

static void a_durable_trace_keeps_every_plan_through_sigkill(void **state UNUSED)
{
    check_trials((struct trial){"--perfetto-durable", "trace.pftrace", .signal_number = SIGKILL});
}

static void a_text_keeps_every_plan(void **state UNUSED)
{
    check_trials(
        (struct trial){"--text-file trace.txt --text-level trace", "trace.txt", .signal_number = SIGINT});
}

static void every_cut_restates_the_plans_from_before_it(void **state UNUSED)
{
    check_trials((struct trial){"--perfetto-from 60", "trace.pftrace", .signal_number = SIGABRT});
    check_trials((struct trial){"--perfetto-ring 16K", "trace.pftrace", .signal_number = SIGABRT});
    check_trials((struct trial){"--perfetto-rollover 8K", .signal_number = SIGABRT});
    check_trials((struct trial){"--perfetto-rollover 8K --perfetto-keep 2", .signal_number = SIGABRT});
}

static void schedule_and_abort(void *options)
{
    simtrack_tracker *tracker = open_run(options);
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link"),
                    *dram = simtrack_entity_new(simtrack_root(tracker), "dram");
    simtrack_object read = simtrack_object_new(link, "read", 64);
    simtrack_stay(link, read, 10, 32);
    simtrack_enter_at(dram, read, 32);
    (void)raise(SIGABRT);
}

static void perfetto_shows_them_in_a_converted_copy(void **state UNUSED)
{
    run_function(schedule_and_abort, (void *)"--perfetto");
    struct outcome outcome =
        SIMTRACK("convert", "trace.pftrace", "--perfetto-file", "whole.pftrace", "--strict");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "3 scheduled events fall after the run's end");
    assert_perfetto("whole.pftrace", "SELECT path, name, ts, dur FROM timeline ORDER BY ts",
                    "link::objects,read,10,22\ndram::objects,read,32,-1",
                    "SELECT from_path, to_path FROM arrows", "link::objects,dram::objects");
}

static void a_window_or_a_sample_leaves_out_the_plans_that_it_would_not_record(void **state UNUSED)
{
    run_function(schedule_and_abort, (void *)"--perfetto-until 20");
    assert_int_equal(count_occurrences(text_of("trace.pftrace"), "enter #1"), 2);
    assert_int_equal(count_occurrences(text_of("trace.pftrace"), "exit #1"), 0);
    run_function(schedule_and_abort, (void *)"--perfetto-objects 2");
    assert_int_equal(count_occurrences(text_of("trace.pftrace"), "enter"), 0);
}

static void the_samples_of_version_1_play_their_plans(void **state UNUSED)
{
    const char *samples[] = {"trace-version-1-cut-short.pftrace", "text-version-1-cut-short.log"};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++)
        assert_contains(text_of(source_path(textf("tests/data/%s", samples[i]))),
                        "2 TRACE link enter #1 read occupancy=1\n"
                        "# simtrack clock-end\n"
                        "6 TRACE link enter occupancy=2\n"
                        "10 TRACE link exit #1 read occupancy=1\n"
                        "10 TRACE link finish #1\n"
                        "11 TRACE link exit occupancy=0\n"
                        "12 TRACE link enter #2 write occupancy=1\n"
                        "12 TRACE link exit #2 write occupancy=0 dropped=yes\n"
                        "12 TRACE link drop #2\n"
                        "13 TRACE link enter #3 snoop occupancy=1\n"
                        "14 TRACE link exit #3 snoop occupancy=0\n"
                        "14 TRACE link export #3 token=0x24b0949f00000003\n");
}

static void a_text_plays_its_plans_only_if_it_holds_the_last_call(void **state UNUSED)
{
    static const struct {
        const char *end;
        bool plays;
    } cases[] = {
        {"# simtrack end signal=6\n", true},
        {"# simtrack end exit=yes\n", true},
        {"# simtrack saved\n", true},
        {"# simtrack saved\n1 TRACE link time\n", false},
        {"# simtrack saved\n" END_LINE, false},
        {"", false},
        {"1 TRACE link wrong\n", false},
        {"# simtrack end caveats=unfinished\n", false}, /* a copy of a crashed run */
        {"# simtrack end caveats=unfinished,dropped signal=6\n", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = convert_text(textf(HEADER "0 TRACE link plan 10 enter\n%s", cases[i].end)).out;
        assert_contains(text, " plan 10 enter\n");
        assert_int_equal(count_occurrences(text, "\n10 TRACE link enter"), cases[i].plays);
    }
}

enum fate { KILLED_AFTER_A_FLUSH, SAVED_BY_A_HANDLER, KILLED_LONG_AFTER_A_HANDLER, EXITED_WITH_PARTITIONS };

static void schedule_and_meet(void *argument)
{
    enum fate fate = *(const enum fate *)argument;
    simtrack_tracker *tracker = open_run("--perfetto --text-file trace.txt --text-level trace");
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    simtrack_enter_at(link, SIMTRACK_NO_OBJECT, 10);
    if (fate == EXITED_WITH_PARTITIONS) {
        simtrack_partition_new(link);
        return;
    }
    if (fate != KILLED_AFTER_A_FLUSH)
        simtrack_flush_from_signal(SIGTERM);
    if (fate != SAVED_BY_A_HANDLER) {
        simtrack_log(link, SIMTRACK_LEVEL_DEBUG, "going on");
        simtrack_flush(tracker, NULL);
    }
    (void)raise(SIGKILL);
}

static void plans_are_not_played_where_calls_may_have_been_lost(void **state UNUSED)
{
    for (enum fate fate = KILLED_AFTER_A_FLUSH; fate <= EXITED_WITH_PARTITIONS; fate++) {
        run_function(schedule_and_meet, &fate);
        bool plays = fate == SAVED_BY_A_HANDLER || fate == EXITED_WITH_PARTITIONS;
        assert_int_equal(count_occurrences(text_of("trace.pftrace"), "\n10 TRACE link enter"), plays);
        assert_int_equal(count_occurrences(text_of("trace.txt"), "\n10 TRACE link enter"), plays);
    }
}

static void a_bad_plan_is_a_bad_line(void **state UNUSED)
{
    assert_contains(convert_text("5 TRACE link plan 4 enter\n").err, "due before the line's time");
    assert_contains(convert_text("5 TRACE link plan 9 block\n").err, "'block' cannot be planned");
    assert_contains(convert_text("5 TRACE link plan 9 finish\n").err, "the object is missing");
    assert_contains(convert_text("5 TRACE link plan 9 exit 7\n").err, "'7' is no object");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_trace_keeps_every_plan),
        TEST(a_durable_trace_keeps_every_plan_through_sigkill),
        TEST(a_text_keeps_every_plan),
        TEST(every_cut_restates_the_plans_from_before_it),
        TEST(perfetto_shows_them_in_a_converted_copy),
        TEST(a_window_or_a_sample_leaves_out_the_plans_that_it_would_not_record),
        TEST(the_samples_of_version_1_play_their_plans),
        TEST(a_text_plays_its_plans_only_if_it_holds_the_last_call),
        TEST(plans_are_not_played_where_calls_may_have_been_lost),
        TEST(a_bad_plan_is_a_bad_line),
    };
    return RUN_TESTS(tests);
}
