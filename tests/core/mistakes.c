/* A model's mistakes, limits included: each is ignored, printed and counted, and the trace stays sound. */
#include "spy.h"

#include <string.h>

static const char *letters(size_t count)
{
    return until_teardown(g_strnfill(count, 'x'));
}

static void an_exit_without_an_enter_is_ignored(void **state UNUSED)
{
    start("");
    simtrack_entity *queue = simtrack_entity_at(root, "top::queue");
    simtrack_object inside = simtrack_object_new(queue, "inside", 0);
    at(7);
    simtrack_exit(queue, SIMTRACK_NO_OBJECT);
    simtrack_enter(queue, inside);
    simtrack_exit(queue, simtrack_object_new(queue, "outside", 0));
    simtrack_exit_amount(queue, 2);
    simtrack_enter(queue, inside);
    simtrack_exit(queue, inside);
    assert_contains(finish_with_mistakes(4), "simtrack: mistake at tick 7 in top::queue: ");
    assert_saw("enter exit occupancy", "7 enter top::queue inside =1; 7 exit top::queue inside =0");
}

static void occupancy_never_wraps_around(void **state UNUSED)
{
    start("");
    simtrack_entity *pool = simtrack_entity_new(root, "pool");
    simtrack_enter_amount(pool, 5);
    simtrack_enter_amount(pool, UINT64_MAX - 2);
    simtrack_exit_amount(pool, UINT64_MAX);
    simtrack_set_occupancy(pool, UINT64_MAX);
    simtrack_exit_amount(pool, 5);
    finish_with_mistakes(3);
    assert_saw("occupancy", "0 occupancy pool +5 =5; 0 occupancy pool -5 =0");
}

static void a_second_end_does_not_end_the_activity_that_took_the_slot(void **state UNUSED)
{
    start("");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    simtrack_activity first = simtrack_begin(lane, "first");
    simtrack_end(lane, first);
    simtrack_end(lane, first);
    simtrack_begin(lane, "second");
    simtrack_end(lane, first);
    simtrack_end(lane, 0x123456789);
    finish_with_mistakes(3);
    assert_saw("end", "0 end l first");
}

static void an_activity_cannot_be_ended_on_another_lane(void **state UNUSED)
{
    start("");
    simtrack_lane *left = simtrack_lane_new(root, "left"), *right = simtrack_lane_new(root, "right");
    simtrack_activity activity = simtrack_begin(left, "a");
    simtrack_begin(right, "b");
    simtrack_end(right, activity);
    finish_with_mistakes(1);
    assert_saw("end", "");
}

static void a_stale_object_is_not_taken_for_the_one_that_followed_it(void **state UNUSED)
{
    start("");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_object stale = simtrack_object_new(e, "stale", 0);
    simtrack_object_end(e, stale);
    simtrack_enter(e, simtrack_object_new(e, "fresh", 0));
    simtrack_enter(e, stale);
    simtrack_exit(e, stale);
    simtrack_stay(e, stale, 1, 2);
    simtrack_object_arg(e, stale, simtrack_arg_int("n", 1));
    simtrack_object_end(e, stale);
    simtrack_object_drop(e, stale);
    assert_int_equal(simtrack_object_export(e, stale), 0);
    simtrack_enter(e, UINT64_MAX);
    finish_with_mistakes(8);
    assert_saw("enter exit arg done dropped exported", "0 done e stale; 0 enter e fresh =1");
}

static void time_never_goes_back(void **state UNUSED)
{
    start("");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_lane *lane = simtrack_lane_new(e, "l");
    at(10);
    at(9);
    assert_int_equal(simtrack_now(tracker), 10);
    simtrack_exit_at(e, SIMTRACK_NO_OBJECT, 9);
    simtrack_stay(e, SIMTRACK_NO_OBJECT, 9, 8);
    simtrack_stay(e, SIMTRACK_NO_OBJECT, 12, 11);
    simtrack_span(lane, "backwards", 5, 4);
    simtrack_instant(lane, "now");
    finish_with_mistakes(5);
    assert_saw("occupancy span instant", "10 instant e::l now");
}

static void a_bad_wait_move_or_late_exit_is_named_and_ignored(void **state UNUSED)
{
    start("");
    simtrack_entity *e = simtrack_entity_new(root, "e"), *far = simtrack_entity_new(root, "far");
    simtrack_entity *many[SIMTRACK_MAX_TARGETS + 1] = {(simtrack_entity *)simtrack_lane_new(e, "lane")};
    assert_int_equal(simtrack_wait_begin(e, SIMTRACK_WAIT_STALLED, many, 1, NULL), 0);
    assert_int_equal(simtrack_wait_begin(e, SIMTRACK_WAIT_STALLED, many, G_N_ELEMENTS(many), NULL), 0);
    assert_int_equal(simtrack_wait_begin(e, SIMTRACK_WAIT_STALLED, NULL, 1, NULL), 0);
    simtrack_wait wait = simtrack_wait_begin(e, SIMTRACK_WAIT_STALLED, &far, 1, NULL);
    simtrack_wait_begin(far, SIMTRACK_WAIT_STARVED, NULL, 0, NULL);
    simtrack_wait_end(far, wait);
    simtrack_wait_end(e, wait);
    simtrack_wait_end(e, wait);
    simtrack_wait_end(e, 0);
    at(5);
    simtrack_object object = simtrack_object_new(e, "packet", 0);
    simtrack_enter(far, object);
    simtrack_exit_at(far, object, 4);
    simtrack_partition_new(far);
    simtrack_move(e, object);
    const char *printed = finish_with_mistakes(7);
    assert_contains(printed, "a wait on 1025 entities; the limit is 1024");
    assert_contains(printed, "an end of a wait that is not open");
    assert_contains(printed, "an exit at tick 4 goes back before tick 5");
    assert_contains(printed, "a move cannot exit far, which is another partition's");
    assert_saw("block unblock", "0 block e on far: blocked; 0 unblock e");
}

static void a_bad_name_gives_a_node_that_is_off(void **state UNUSED)
{
    start("");
    simtrack_entity *nameless = simtrack_entity_new(root, NULL), *empty = simtrack_entity_new(root, "");
    simtrack_entity *gap = simtrack_entity_at(root, "a::::b");
    simtrack_entity_new(root, "taken");
    simtrack_lane *lane = simtrack_lane_at(root, "taken");
    simtrack_monitor *monitor = simtrack_monitor_new(nameless, "below", "");
    assert_true(nameless && empty && gap && lane && monitor);
    simtrack_enter(nameless, SIMTRACK_NO_OBJECT);
    simtrack_enter(empty, SIMTRACK_NO_OBJECT);
    simtrack_enter(gap, SIMTRACK_NO_OBJECT);
    simtrack_instant(lane, "x");
    simtrack_value(monitor, 1);
    finish_with_mistakes(4);
    assert_saw("occupancy instant value", "");
}

static void a_destroyed_node_or_one_of_another_kind_or_tracker_is_refused(void **state UNUSED)
{
    start("");
    simtrack_tracker *other = simtrack_open("--off", NULL);
    simtrack_entity *gone = simtrack_entity_new(root, "gone"), *live = simtrack_entity_new(root, "live");
    simtrack_lane *lane = simtrack_lane_new(gone, "l");
    simtrack_entity_destroy(gone);
    simtrack_entity_destroy(gone);
    simtrack_enter(gone, SIMTRACK_NO_OBJECT);
    simtrack_instant(lane, "x");
    assert_false(simtrack_lane_on(simtrack_lane_new(gone, "new")));
    simtrack_entity_destroy(root);
    /* Through DPI, every handle has the same type. */
    simtrack_value((simtrack_monitor *)live, 1);
    simtrack_begin((simtrack_lane *)live, "x");
    simtrack_connect(live, simtrack_entity_new(simtrack_root(other), "foreign"));
    assert_true(simtrack_close(other, NULL));
    finish_with_mistakes(8);
    assert_saw("occupancy instant value begin connect", "");
}

static void bad_values_are_named(void **state UNUSED)
{
    start("");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_capacity(e, 4, "flits");
    simtrack_clock_ticks(simtrack_clock_new(tracker, "fast"), 3);
    simtrack_begin_named(simtrack_lane_new(e, "l"), 4242);
    const char *printed = finish_with_mistakes(3);
    assert_contains(printed, "flits");
    assert_contains(printed, "fast");
    assert_saw("capacity begin", "");
}

static void null_strings_never_crash(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_lane *lane = simtrack_lane_new(e, "l");
    simtrack_arg args[] = {simtrack_arg_string("s", NULL), simtrack_arg_int(NULL, 1)};
    simtrack_object object = simtrack_object_new(e, "kind", 0);
    simtrack_object_new(e, NULL, 0);
    simtrack_object_arg(e, object, args[0]);
    simtrack_object_arg(e, object, args[1]);
    simtrack_end(lane, simtrack_begin(lane, NULL));
    simtrack_instant_with(lane, "i", &(simtrack_details){.args = args, .arg_count = 2});
    simtrack_instant_with(lane, "i", &(simtrack_details){.arg_count = 2});
    simtrack_span(lane, NULL, 1, 2);
    simtrack_block(e, NULL, NULL);
    simtrack_group_new(e, NULL);
    simtrack_intern(tracker, NULL);
    simtrack_log(e, SIMTRACK_LEVEL_INFO, NULL);
    simtrack_metadata(tracker, NULL, NULL);
    simtrack_alias(e, NULL);
    simtrack_capacity(e, 1, NULL);
    simtrack_clock_new(tracker, NULL);
    simtrack_entity_at(e, NULL);
    assert_null(simtrack_entity_find(e, NULL));
    simtrack_enter(e, object);
    assert_contains(finish(), "simtrack: mistake at tick 0 in e");
    assert_perfetto("trace.pftrace", "SELECT name FROM timeline WHERE path = 'e::objects'", "kind");
}

static void the_first_ten_are_printed_and_all_are_counted(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *queue = simtrack_entity_new(root, "queue");
    for (uint64_t tick = 0; tick < 137; tick++) {
        at(tick);
        simtrack_exit(queue, SIMTRACK_NO_OBJECT);
    }
    simtrack_enter(queue, SIMTRACK_NO_OBJECT);
    const char *printed = finish();
    assert_int_equal(count_occurrences(printed, "mistake at tick"), 10);
    assert_contains(printed, "137");
    assert_saw("close", "136 close mistakes=137 open=0");
    assert_perfetto("trace.pftrace", "SELECT ts, value FROM samples WHERE value != 0", "136,1");
}

static void strict_makes_close_fail_for_a_mistake_and_keeps_the_trace(void **state UNUSED)
{
    start("--strict");
    finish_quietly();

    start("--strict --perfetto");
    simtrack_instant(simtrack_lane_new(root, "l"), "kept");
    simtrack_exit(simtrack_entity_new(root, "queue"), SIMTRACK_NO_OBJECT);
    simtrack_error *error = NULL;
    assert_false(simtrack_close(tracker, &error));
    stderr_release();
    assert_contains(take_message(error), "1 mistake");
    assert_perfetto("trace.pftrace", "SELECT name FROM timeline", "kept");
}

/* ---- Limits: what is at the limit works, and one more is refused with the limit in the message. */

static void the_deepest_entity_loads_and_a_deeper_one_is_refused(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *entity = root;
    for (int depth = 0; depth < SIMTRACK_MAX_DEPTH; depth++)
        entity = simtrack_entity_new(entity, "n");
    simtrack_instant(simtrack_lane_new(entity, "lane"), "deepest");
    simtrack_instant(simtrack_lane_new(simtrack_entity_new(entity, "n"), "lane"), "too deep");
    assert_contains(finish_with_mistakes(1), G_STRINGIFY(SIMTRACK_MAX_DEPTH));
    /* v58 loads 99 levels of tracks: the root, the entities and the lane are fewer. */
    assert_perfetto("trace.pftrace", "SELECT name FROM timeline", "deepest",
                    "SELECT max(depth) + 1 FROM tracks", "98");
}

static void names_have_a_limit(void **state UNUSED)
{
    const char *longest = letters(SIMTRACK_MAX_NAME), *too_long = letters(SIMTRACK_MAX_NAME + 1);
    start("--perfetto");
    simtrack_lane *lane = simtrack_lane_new(root, longest);
    simtrack_arg arg = simtrack_arg_string(longest, longest);
    simtrack_instant_with(lane, longest, &(simtrack_details){.args = &arg, .arg_count = 1});
    assert_false(simtrack_lane_on(simtrack_lane_new(root, too_long)));
    simtrack_instant(lane, too_long);
    simtrack_object_new(root, too_long, 0);
    simtrack_block(simtrack_entity_new(root, "e"), NULL, too_long);
    assert_false(simtrack_monitor_on(simtrack_monitor_new(root, "m", too_long)));
    assert_contains(finish_with_mistakes(5), G_STRINGIFY(SIMTRACK_MAX_NAME));
    assert_perfetto("trace.pftrace", "SELECT length(path), length(name) FROM timeline", "1024,1024",
                    "SELECT length(string_value) FROM args WHERE key GLOB 'debug.x*'", "1024");
}

static void paths_have_a_limit(void **state UNUSED)
{
    start("");
    simtrack_entity *entity = root;
    for (int depth = 0; depth < 4; depth++)
        entity = simtrack_entity_new(entity, letters(1000));
    size_t room = SIMTRACK_MAX_PATH - strlen(simtrack_entity_path(entity)) - strlen("::");
    assert_true(simtrack_lane_on(simtrack_lane_new(entity, letters(room))));
    assert_false(simtrack_lane_on(simtrack_lane_new(entity, letters(room + 1))));
    simtrack_alias(entity, letters(SIMTRACK_MAX_PATH + 1));
    assert_contains(finish_with_mistakes(2), G_STRINGIFY(SIMTRACK_MAX_PATH));
}

static void messages_have_a_limit(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    SIMTRACK_INFO(e, "%s", letters(SIMTRACK_MAX_MESSAGE));
    SIMTRACK_INFO(e, "%s", letters(SIMTRACK_MAX_MESSAGE + 1));
    simtrack_metadata(tracker, "longest", letters(SIMTRACK_MAX_MESSAGE));
    simtrack_metadata(tracker, "too long", letters(SIMTRACK_MAX_MESSAGE + 1));
    assert_contains(finish_with_mistakes(2), G_STRINGIFY(SIMTRACK_MAX_MESSAGE));
    assert_perfetto("trace.pftrace", "SELECT max(length(name)) FROM timeline", "65536");
}

static void arguments_have_a_limit(void **state UNUSED)
{
    simtrack_arg args[SIMTRACK_MAX_ARGS + 1];
    start("--perfetto");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_lane *lane = simtrack_lane_new(e, "l");
    simtrack_object object = simtrack_object_new(e, "full", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(args); i++) {
        args[i] = simtrack_arg_string(textf("a%zu%s", i, letters(1000)), letters(SIMTRACK_MAX_NAME));
        simtrack_object_arg(e, object, args[i]);
    }
    simtrack_enter(e, object);
    simtrack_instant_with(lane, "most", &(simtrack_details){.args = args, .arg_count = SIMTRACK_MAX_ARGS});
    simtrack_instant_with(lane, "more", &(simtrack_details){.args = args, .arg_count = G_N_ELEMENTS(args)});
    assert_contains(finish_with_mistakes(2), G_STRINGIFY(SIMTRACK_MAX_ARGS));
    assert_perfetto("trace.pftrace",
                    "SELECT name, count(*) FROM timeline JOIN args USING (arg_set_id) "
                    "WHERE key GLOB 'debug.a*' GROUP BY name ORDER BY name",
                    "full,32\nmost,32");
}

static void time_stops_at_the_last_tick_that_perfetto_can_show(void **state UNUSED)
{
    const uint64_t last = INT64_MAX / 1000;
    start("--perfetto --time-unit 1us");
    simtrack_entity *e = simtrack_entity_new(root, "e");
    simtrack_lane *lane = simtrack_lane_new(e, "l");
    at(last + 1);
    simtrack_span(lane, "beyond", 0, last + 1);
    simtrack_stay(e, SIMTRACK_NO_OBJECT, 0, last + 1);
    at(last);
    simtrack_instant(lane, "last");
    assert_contains(finish_with_mistakes(3), "9223372036854775");
    assert_perfetto("trace.pftrace", "SELECT name, ts FROM timeline", "last,9223372036854775000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_exit_without_an_enter_is_ignored),
        TEST(occupancy_never_wraps_around),
        TEST(a_second_end_does_not_end_the_activity_that_took_the_slot),
        TEST(an_activity_cannot_be_ended_on_another_lane),
        TEST(a_stale_object_is_not_taken_for_the_one_that_followed_it),
        TEST(time_never_goes_back),
        TEST(a_bad_wait_move_or_late_exit_is_named_and_ignored),
        TEST(a_bad_name_gives_a_node_that_is_off),
        TEST(a_destroyed_node_or_one_of_another_kind_or_tracker_is_refused),
        TEST(bad_values_are_named),
        TEST(null_strings_never_crash),
        TEST(the_first_ten_are_printed_and_all_are_counted),
        TEST(strict_makes_close_fail_for_a_mistake_and_keeps_the_trace),
        TEST(the_deepest_entity_loads_and_a_deeper_one_is_refused),
        TEST(names_have_a_limit),
        TEST(paths_have_a_limit),
        TEST(messages_have_a_limit),
        TEST(arguments_have_a_limit),
        TEST(time_stops_at_the_last_tick_that_perfetto_can_show),
    };
    return RUN_TESTS(tests);
}
