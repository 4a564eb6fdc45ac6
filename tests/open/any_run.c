/* Any run has a view, whose slices are those of its trace. */
#include "text/common.h"

#define TRACE "trace.pftrace"
#define VIEW "view.pftrace"
#define SEEDS 16

static void record(uint64_t seed)
{
    unsigned features = (unsigned)seed % RUN_LEFT_OPEN | RUN_WAITS_AND_LATE;
    random_run(open_tracker("--off --perfetto"), seed, features);
}

static void every_kind_of_view_can_be_made(void **state UNUSED)
{
    static const char *const flags[] = {"--from=0", "--from=60", "--from=1000000", "--filter=unit1",
                                        "--pipeline"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        record(seed);
        for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
            assert_status(SIMTRACK("open", TRACE, flags[i], "--save", VIEW), 0);
    }
    close_tracker(open_tracker("--perfetto"));
    assert_status(SIMTRACK("open", TRACE, "--save", VIEW), 0);
    assert_perfetto(VIEW, "SELECT count(*) > 0 FROM timeline", "1");
}

/* A view ends what a trace leaves open, so only their beginnings can be compared for all. */
static void a_view_has_each_stay_wait_and_activity_once(void **state UNUSED)
{
    static const uint64_t seeds[] = {0, RUN_WITH_CUTS | RUN_DESTROYING, RUN_PARTITIONED};
    const char *const question =
        "SELECT path, count(*), sum(ts), max(depth), "
        "sum(iif(dur < 0 OR extract_arg(arg_set_id, 'debug.object outcome') = 'none', 0, dur)) FROM timeline "
        "WHERE path GLOB 'top::*' AND path NOT GLOB '*::log' AND track_id NOT IN (SELECT track.id FROM track "
        "JOIN track "
        "top ON track.parent_id = top.id WHERE top.name = 'findings') GROUP BY 1";
    perfetto_allow_groups(true);
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++) {
        record(seeds[i]);
        assert_status(SIMTRACK("open", TRACE, "--save", VIEW), 0);
        const char *slices = PERFETTO_QUERY(TRACE, question)[0];
        assert_contains(slices, "::objects");
        assert_perfetto(VIEW, question, slices, "SELECT count(*) FROM slice WHERE dur < 0", "0");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(every_kind_of_view_can_be_made),
                                       TEST(a_view_has_each_stay_wait_and_activity_once)};
    return RUN_TESTS(tests);
}
