/* <simtrack/testing.h> */
#include "text/common.h"

#include <simtrack/testing.h>
#include <string.h>

static void each_look_gives_the_events_since_the_last(UNUSED void **state)
{
    simtrack_tracker *tracker = simtrack_test_open(NULL, NULL);
    assert_string_equal(simtrack_test_events(tracker), "");
    simtrack_entity *fifo = simtrack_entity_new(simtrack_root(tracker), "fifo");
    assert_string_equal(simtrack_test_events(tracker), "0 TRACE fifo entity\n");
    simtrack_enter_at(fifo, SIMTRACK_NO_OBJECT, 3);
    simtrack_test_events(tracker);
    simtrack_set_time(tracker, 7);
    stderr_capture();
    SIMTRACK_ERROR(fifo, "two\nlines");
    assert_string_equal(simtrack_test_events(tracker),
                        "3 TRACE fifo enter occupancy=1\n7 ERROR fifo: two\\nlines\n");
    assert_string_equal(stderr_release(), "");
    for (int i = 0; i < 20000; i++)
        simtrack_enter(fifo, SIMTRACK_NO_OBJECT);
    assert_int_equal(count_occurrences(simtrack_test_events(tracker), "\n"), 20000);
    assert_string_equal(simtrack_test_events(tracker), "");
    close_tracker(tracker);
}

static void an_expectation_holds_only_for_the_same_lines_in_order(UNUSED void **state)
{
    static const struct {
        const char *expected;
        int first_wrong; /* or 0 */
    } cases[] = {
        {"0 INFO e: a.b\n0 INFO e: abab\n", 0},
        {"0 INFO e: a.b\n0 INFO e: abab", 0},
        {"*\n* e: *ab**", 0},
        {"*a.b\n*aba", 2},
        {"*a?b\n*", 1},
        {"*abab\n*a.b", 1},
        {"*", 2},
        {"*\n*\n*", 3},
        {"", 1},
        {NULL, 1},
    };
    simtrack_tracker *tracker = simtrack_test_open("--text-level info", NULL);
    simtrack_entity *entity = simtrack_entity_new(simtrack_root(tracker), "e");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SIMTRACK_INFO(entity, "a.b");
        SIMTRACK_INFO(entity, "abab");
        stderr_capture();
        bool holds = simtrack_test_expect(tracker, cases[i].expected);
        const char *report = stderr_release();
        assert_int_equal(holds, !cases[i].first_wrong);
        if (holds)
            assert_string_equal(report, "");
        else
            assert_contains(report, textf("event %d since the last look", cases[i].first_wrong));
        if (cases[i].first_wrong == 2)
            assert_contains(report, "recorded:\n    0 INFO e: a.b\n  > 0 INFO e: abab\n");
    }
    close_tracker(tracker);
}

static void options_choose_the_events_and_other_outputs_go_on(UNUSED void **state)
{
    simtrack_tracker *tracker = simtrack_test_open("--text-filter-regex b --text-file out --perfetto", NULL);
    simtrack_enter(simtrack_entity_new(simtrack_root(tracker), "a"), SIMTRACK_NO_OBJECT);
    simtrack_entity *entity = simtrack_entity_new(simtrack_root(tracker), "b");
    assert_true(simtrack_test_expect(tracker, "0 TRACE (root) entity filtered=yes\n0 TRACE b entity"));
    simtrack_tracker *partition = simtrack_partition_new(entity);
    simtrack_test_events(tracker);
    simtrack_set_time(partition, 2);
    simtrack_enter(entity, SIMTRACK_NO_OBJECT);
    assert_true(simtrack_test_expect(tracker, "2 TRACE b enter occupancy=1"));
    close_tracker(tracker);
    assert_contains(file_read("out", NULL), "2 TRACE b enter occupancy=1\n");
    assert_contains(SIMTRACK("convert", "trace.pftrace", "--text-level", "trace").out, "0 TRACE a enter");
}

static void a_tracker_that_keeps_nothing_meets_no_expectation(UNUSED void **state)
{
    simtrack_tracker *trackers[] = {simtrack_test_open("--off", NULL), open_tracker("--text-file out"), NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(trackers); i++) {
        stderr_capture();
        bool holds = simtrack_test_expect(trackers[i], "");
        assert_contains(stderr_release(), "simtrack_test_open");
        assert_false(holds);
        close_tracker(trackers[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_look_gives_the_events_since_the_last),
        TEST(an_expectation_holds_only_for_the_same_lines_in_order),
        TEST(options_choose_the_events_and_other_outputs_go_on),
        TEST(a_tracker_that_keeps_nothing_meets_no_expectation),
    };
    return RUN_TESTS(tests);
}
