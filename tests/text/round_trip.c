/* Seeded runs, recorded live and converted again. */
#include "text/common.h"

#define SEEDS 25

static const char *converted(const char *input)
{
    struct outcome outcome = SIMTRACK("convert", input, "--text-level", "trace", "--strict");
    assert_status(outcome, 0);
    return outcome.out;
}

static const char *record(const char *options, uint64_t seed, unsigned features)
{
    static const char *const units[] = {"1ns", "3GHz", "cycle", "250ps"};
    stderr_capture(); /* some filters may match nothing */
    random_run(open_tracker(textf("--strict --text-file live.log --text-level trace --time-unit %s %s",
                                  units[seed % G_N_ELEMENTS(units)], options)),
               seed, features);
    stderr_release();
    return file_read("live.log", NULL);
}

static void text_converts_to_the_same_text(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const char *live = record(seed % 3 ? "" : "--monitor-window-ticks 16", seed,
                                  RUN_ODD_NAMES | RUN_DESTROYING | RUN_WAITS_AND_LATE);
        assert_same_text(converted("live.log"), live);
    }
}

static void a_trace_converts_to_the_live_text(UNUSED void **state)
{
    static const char *const options[] = {"--perfetto", "--perfetto-compress",
                                          "--perfetto --monitor-window-ticks 16"};
    for (uint64_t seed = 101; seed <= 100 + SEEDS; seed++) {
        const char *live = record(options[seed % G_N_ELEMENTS(options)], seed,
                                  RUN_ODD_NAMES | RUN_DESTROYING | RUN_WAITS_AND_LATE);
        assert_same_text(converted("trace.pftrace"), live);
    }
}

static void text_with_cuts_converts_to_the_same_events(UNUSED void **state)
{
    static const char *const options[] = {"", "--text-from 40 --text-until 150", "--text-filter unit2=warn"};
    for (uint64_t seed = 201; seed <= 200 + SEEDS; seed++) {
        const char *live = record(options[seed % G_N_ELEMENTS(options)], seed,
                                  RUN_WITH_CUTS | (seed % 2 ? RUN_WAITS_AND_LATE : 0));
        assert_same_text(events_of(converted("live.log")), events_of(live));
    }
}

static void other_backends_change_nothing_in_the_text(UNUSED void **state)
{
    for (uint64_t seed = 301; seed <= 300 + SEEDS; seed++) {
        const char *alone = record("", seed, RUN_DESTROYING);
        assert_same_text(
            record("--perfetto-objects 3 --perfetto-from 50 --null-level info", seed, RUN_DESTROYING), alone);
    }
}

static void check_trace_from_text(uint64_t seed, unsigned features)
{
    const char *slices = "SELECT path, name, ts, dur, object FROM timeline ORDER BY 1, 2, 3, 4, 5";
    const char *samples = "SELECT path, ts, value FROM samples ORDER BY path, id";
    const char *arrows = "SELECT * FROM arrows ORDER BY 1, 2, 3, 4, 5, 6";
    record("--perfetto-file live.pftrace", seed, features);
    assert_status(SIMTRACK("convert", "live.log", "--perfetto", "--strict"), 0);
    perfetto_allow_groups(true);
    const char *const *live = PERFETTO_QUERY("live.pftrace", slices, samples, arrows);
    assert_true(count_occurrences(live[0], "\n") > 100 && count_occurrences(live[2], "\n") > 10);
    assert_perfetto("trace.pftrace", slices, live[0], samples, live[1], arrows, live[2]);
}

static void text_gives_the_same_trace_as_the_live_run(UNUSED void **state)
{
    check_trace_from_text(400, RUN_DESTROYING | RUN_WAITS_AND_LATE);
    check_trace_from_text(401, RUN_PARTITIONED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_converts_to_the_same_text),
        TEST(a_trace_converts_to_the_live_text),
        TEST(text_with_cuts_converts_to_the_same_events),
        TEST(other_backends_change_nothing_in_the_text),
        TEST(text_gives_the_same_trace_as_the_live_run),
    };
    return RUN_TESTS(tests);
}
