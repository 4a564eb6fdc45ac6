/* simtrack merge, judged by Perfetto. */
#include "text/common.h"

#define PACKETS 30

/* Packets go from rank 0 to rank 1, and every third comes back within the tick that it leaves. */
static void record_ranks(const char *options0, const char *options1, uint64_t ticks1)
{
    simtrack_tracker *rank0 = open_tracker(textf("--perfetto-file rank0.pftrace %s", options0));
    simtrack_tracker *rank1 = open_tracker(textf("--perfetto-file rank1.pftrace %s", options1));
    simtrack_entity *west = simtrack_entity_at(simtrack_root(rank0), "chip::west");
    simtrack_entity *east = simtrack_entity_at(simtrack_root(rank1), "chip::east");
    for (uint64_t i = 0; i < PACKETS; i++) {
        simtrack_set_time(rank0, 100 * i);
        simtrack_object packet = simtrack_object_new(west, "packet", 8);
        simtrack_enter(west, packet);
        simtrack_set_time(rank0, 100 * i + 10);
        uint64_t token = simtrack_object_export(west, packet);

        simtrack_set_time(rank1, (100 * i + 10) * ticks1);
        simtrack_object_end(east, simtrack_object_new(east, "local", 0)); /* its id is one of rank 0's */
        packet = simtrack_object_import(east, "packet", 8, token);
        simtrack_enter(east, packet);
        simtrack_set_time(rank1, (100 * i + 30) * ticks1);
        if (i % 3) {
            simtrack_object_end(east, packet);
            continue;
        }
        simtrack_set_time(rank0, 100 * i + 30);
        packet = simtrack_object_import(west, "packet", 8, simtrack_object_export(east, packet));
        simtrack_enter(west, packet);
        simtrack_set_time(rank0, 100 * i + 35);
        simtrack_object_end(west, packet);
    }
    close_tracker(rank0);
    close_tracker(rank1);
}

static struct outcome merge(const char *arguments)
{
    return RUN("sh", "-c", textf("exec \"$0\" merge --strict %s", arguments), build_path("simtrack"));
}

static const char *merged_text(const char *arguments)
{
    struct outcome outcome = merge(textf("%s --text-level trace", arguments));
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void assert_refused(const char *arguments, const char *reason)
{
    struct outcome outcome = merge(textf("%s --perfetto", arguments));
    assert_status(outcome, 2);
    assert_contains(outcome.err, reason);
    assert_false(file_exists("trace.pftrace"));
}

static void ranks_join_into_one_hierarchy_with_whole_journeys(UNUSED void **state)
{
    record_ranks("", "--perfetto-compress", 1);
    merged_text("rank0.pftrace rank1.pftrace --perfetto");
    assert_status(SIMTRACK("verify", "trace.pftrace"), 0);
    assert_perfetto("trace.pftrace", "SELECT DISTINCT path FROM tracks WHERE depth IN (1, 2) ORDER BY 1",
                    "chip\nchip::east\nchip::west",
                    "SELECT path, ts % 100, dur, count(*) FROM timeline GROUP BY 1, 2, 3",
                    "chip::east::objects,10,20,30\nchip::west::objects,0,10,30\nchip::west::objects,30,5,10",
                    "SELECT from_path, to_ts - from_ts, from_object = to_object, count(*) FROM arrows "
                    "GROUP BY 1, 2, 3",
                    "chip::east::objects,20,1,10\nchip::west::objects,10,1,30",
                    "SELECT count(DISTINCT object) FROM timeline", "30");
}

static void assert_journeys_are_joined(const char *text)
{
    assert_int_equal(count_occurrences(text, " packet bytes=8"), PACKETS);
    assert_int_equal(count_occurrences(text, " finish #"), 2 * PACKETS);
    assert_lacks(text, " export #");
}

static void order_form_and_parts_make_no_difference(UNUSED void **state)
{
    record_ranks("--text-level trace --text-file rank0.log", "--perfetto-rollover 1K", 1);
    assert_true(file_exists("rank1.000003.pftrace"));
    assert_journeys_are_joined(merged_text("rank0.pftrace rank1.0*.pftrace"));
    assert_journeys_are_joined(merged_text("rank1.0*.pftrace rank0.pftrace"));
    assert_journeys_are_joined(merged_text("rank0.log rank1.0*.pftrace"));
}

static void a_missing_rank_is_noticed(UNUSED void **state)
{
    record_ranks("", "", 1);
    file_write("other.log", "# simtrack text 1 time-unit=1ns\n5 INFO chip::north: idle\n");
    struct outcome outcome = merge("rank0.pftrace other.log --text-level trace");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "30 exported objects were never imported; is a file missing?");
    assert_int_equal(count_occurrences(outcome.out, " export #"), PACKETS);
}

static void a_damaged_rank_is_rescued_with_a_warning(UNUSED void **state)
{
    record_ranks("", "", 1);
    assert_status(RUN("truncate", "--size=-500", "rank1.pftrace"), 0);
    struct outcome outcome = merge("rank0.pftrace rank1.pftrace --text-level trace");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "rank1.pftrace is unfinished");
    assert_contains(outcome.out, "caveats=unfinished");
    assert_int_equal(count_occurrences(outcome.out, "chip::west enter"), PACKETS + PACKETS / 3);
}

static void different_ticks_merge_exactly(UNUSED void **state)
{
    record_ranks("--time-unit 1ns", "--time-unit 250ps", 4);
    const char *text = merged_text("rank0.pftrace rank1.pftrace --perfetto-time real");
    assert_contains(text, "time-unit=250ps");
    assert_journeys_are_joined(text);
    assert_perfetto("trace.pftrace", "SELECT ts % 100, dur, count(*) FROM timeline GROUP BY 1, 2",
                    "0,10,30\n10,20,30\n30,5,10");

    file_write("a.log", "# simtrack text 1 time-unit=3GHz\n3 INFO a: one\n4 INFO a: four thirds\n");
    file_write("b.log", "# simtrack text 1 time-unit=2GHz\n2 INFO b: one\n3 INFO b: three halves\n");
    text = merged_text("a.log b.log");
    assert_contains(text, "time-unit=6GHz");
    assert_contains(text, "6 INFO a: one\n");
    assert_contains(text, "6 INFO b: one\n8 INFO a: four thirds\n9 INFO b: three halves\n");
}

static void ticks_that_cannot_be_exact_are_refused(UNUSED void **state)
{
    record_ranks("--time-unit 1ns", "--time-unit cycle", 1);
    assert_refused("rank0.pftrace rank1.pftrace", "no time unit holds both exactly");
    record_ranks("--time-unit 1ns", "--time-unit 250ps", 4);
    assert_refused("rank0.pftrace rank1.pftrace --time-unit 1ns", "--time-unit 1ns cannot hold exactly");
    file_write("bare.log", "5 INFO a: text\n");
    assert_refused("rank0.pftrace bare.log", "bare.log does not say how long a tick is");
    file_write("late.log", "# simtrack text 1 time-unit=1s\n9000000000 INFO a: text\n");
    assert_refused("rank1.pftrace late.log", "late.log:2: the time is '9000000000', which is past the limit");
}

static void two_runs_of_one_model_are_not_joined(UNUSED void **state)
{
    random_run(open_tracker("--perfetto-file old.pftrace --text-file /dev/null"), 1, 0);
    random_run(open_tracker("--perfetto-file new.pftrace --text-file /dev/null"), 2, 0);
    assert_refused("old.pftrace new.pftrace", "so they are not parts of one model; use --side-by-side");
    assert_refused("old.pftrace new.pftrace --names a", "--names has 1 names for 2 runs");
    assert_refused("old.pftrace new.pftrace --names a,", "is empty or too long");
    assert_contains(merged_text("old.pftrace new.pftrace --names a,b"), " b::top::unit0 ");
    assert_contains(merged_text("old.pftrace old.pftrace --side-by-side"), " old#2::top::unit0 ");
}

static const char *slices_under(const char *root)
{
    return textf("SELECT substr(path, length('%s') + 1), name, ts, dur FROM timeline WHERE path GLOB '%s*' "
                 "ORDER BY 1, 2, 3, 4",
                 root, root);
}

static const char *arrows_under(const char *root)
{
    return textf("SELECT from_ts, to_ts FROM arrows WHERE from_path GLOB '%s*' AND to_path GLOB '%s*' "
                 "ORDER BY 1, 2",
                 root, root);
}

static void side_by_side_each_run_is_as_it_was(UNUSED void **state)
{
    random_run(open_tracker("--perfetto-file old.pftrace --text-file /dev/null"), 1, RUN_DESTROYING);
    random_run(open_tracker("--perfetto-file new.pftrace --text-file /dev/null"), 2, RUN_PARTITIONED);
    assert_status(merge("--side-by-side old.pftrace new.pftrace --perfetto"), 0);
    perfetto_allow_groups(true);
    const char *const *old = PERFETTO_QUERY("old.pftrace", slices_under(""), arrows_under(""));
    const char *const *new = PERFETTO_QUERY("new.pftrace", slices_under(""), arrows_under(""));
    assert_true(count_occurrences(old[1], "\n") > 10 && count_occurrences(new[1], "\n") > 10);
    assert_perfetto("trace.pftrace", "SELECT path FROM tracks WHERE depth = 1 ORDER BY 1", "new\nold",
                    slices_under("old::"), old[0], arrows_under("old::"), old[1], slices_under("new::"),
                    new[0], arrows_under("new::"), new[1],
                    "SELECT count(*) FROM arrows WHERE substr(from_path, 1, 3) != substr(to_path, 1, 3)",
                    "0");
}

static void a_stay_outlasts_its_object_s_end_in_another_partition(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *cpu = simtrack_entity_new(simtrack_root(tracker), "cpu");
    simtrack_entity *memory = simtrack_entity_new(simtrack_root(tracker), "memory");
    simtrack_partition_new(memory);
    simtrack_object object = simtrack_object_new(cpu, "read", 0);
    simtrack_stay(memory, object, 5, 9);
    simtrack_set_time(tracker, 6);
    simtrack_object_end(cpu, object);
    close_tracker(tracker);
    file_write("other.log", HEADER "0 TRACE other enter\n" END_LINE);
    struct outcome outcome =
        SIMTRACK("merge", "trace.pftrace", "other.log", "--text-level", "trace", "--strict");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\n9 TRACE memory exit #");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ranks_join_into_one_hierarchy_with_whole_journeys),
        TEST(order_form_and_parts_make_no_difference),
        TEST(a_missing_rank_is_noticed),
        TEST(a_damaged_rank_is_rescued_with_a_warning),
        TEST(different_ticks_merge_exactly),
        TEST(ticks_that_cannot_be_exact_are_refused),
        TEST(two_runs_of_one_model_are_not_joined),
        TEST(side_by_side_each_run_is_as_it_was),
        TEST(a_stay_outlasts_its_object_s_end_in_another_partition),
    };
    return RUN_TESTS(tests);
}
