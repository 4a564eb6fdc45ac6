/* What the real Perfetto makes of a trace. */
#include "spy.h"

#include <math.h>

#define TRACE "trace.pftrace"
#define TIMELINE "SELECT path, name, ts, dur FROM timeline ORDER BY path, ts, name"

static void overlapping_activities_on_one_lane_keep_their_lengths(void **state UNUSED)
{
    start("--perfetto");
    simtrack_lane *lane = simtrack_lane_at(root, "dma::transfers");
    at(200);
    simtrack_activity first = simtrack_begin(lane, "first");
    at(280);
    simtrack_activity second = simtrack_begin(lane, "second");
    at(300);
    simtrack_end(lane, first);
    at(350);
    simtrack_end(lane, second);
    finish_quietly();
    assert_perfetto(TRACE, TIMELINE, "dma::transfers,first,200,100\ndma::transfers,second,280,70",
                    "SELECT max(depth) FROM slice", "0");
}

static void record_back_to_back_cycles(const char *options)
{
    start(textf("--perfetto %s", options));
    simtrack_lane *lane = simtrack_lane_new(root, "pipe");
    for (uint64_t cycle = 0; cycle < 300; cycle++) {
        simtrack_activity activity = simtrack_begin(lane, textf("%d", (int)cycle));
        at(cycle + 1);
        simtrack_end(lane, activity);
    }
    finish_quietly();
}

static void one_tick_activities_are_never_empty_nested_or_early(void **state UNUSED)
{
    static const char *const units[] = {"--time-unit 1GHz", "--time-unit 3GHz"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        record_back_to_back_cycles(units[i]);
        assert_perfetto(TRACE,
                        "SELECT count(*), sum(dur = 1), sum(depth = 0), sum(ts = CAST(name AS INT)), "
                        "count(DISTINCT track_id) FROM slice",
                        "300,300,300,300,1");
    }
}

static void whole_nanoseconds_show_in_real_time_and_other_ticks_on_request(void **state UNUSED)
{
    static const char *const cases[][3] = {
        {"--time-unit 100MHz", "2990,10", "ns"},
        {"--time-unit 250ps", "299,1", "250"},
        {"--time-unit cycle", "299,1", "cycle"},
        {"--time-unit 2.5ns --perfetto-time real", "748,2", "ns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        record_back_to_back_cycles(cases[i][0]);
        const char *const *rows = PERFETTO_QUERY(TRACE, "SELECT ts, dur FROM slice WHERE name = '299'",
                                                 "SELECT name FROM track WHERE parent_id IS NULL");
        assert_string_equal(rows[0], cases[i][1]);
        assert_contains(rows[1], cases[i][2]);
        assert_lacks(rows[1], "\n");
    }
}

static void a_deep_leaf_loads_whole_when_all_else_is_off(void **state UNUSED)
{
    start("--perfetto-level off --perfetto-filter ^a::b::c::d::leaf=trace");
    static const char *const paths[] = {"a::b::c::d::leaf", "a::b::c::d::other", "a::b"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        simtrack_entity *entity = simtrack_entity_at(root, paths[i]);
        simtrack_stay(entity, simtrack_object_new(entity, "packet", 0), 1, 4);
        simtrack_span(simtrack_lane_new(entity, "lane"), "work", 2, 5);
        simtrack_span(simtrack_lane_at(entity, "lane"), "more", 3, 9);
        simtrack_value(simtrack_monitor_new(entity, "rate", ""), 7);
        simtrack_block(entity, NULL, "waiting");
        SIMTRACK_INFO(entity, "hello");
    }
    finish_quietly();
    assert_perfetto(
        TRACE, TIMELINE,
        "a::b::c::d::leaf::blocked,waiting,0,-1\na::b::c::d::leaf::lane,work,2,3\n"
        "a::b::c::d::leaf::lane,more,3,6\na::b::c::d::leaf::log,hello,0,0\n"
        "a::b::c::d::leaf::objects,packet,1,3",
        "SELECT path, ts, value FROM samples WHERE ts > 0 OR value > 0 ORDER BY ts",
        "a::b::c::d::leaf::rate,0,7\na::b::c::d::leaf::occupancy,1,1\na::b::c::d::leaf::occupancy,4,0",
        "SELECT count(*) FROM tracks WHERE path GLOB '*other*'", "0");
}

static void arrows_follow_each_object_in_order_and_never_join_two(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *hops[] = {simtrack_entity_new(root, "a"), simtrack_entity_new(root, "b"),
                               simtrack_entity_new(root, "c")};
    /* The first two overlap; the third reuses what the first has freed. */
    static const uint64_t starts[] = {0, 5, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        at(starts[i]);
        simtrack_object packet = simtrack_object_new(hops[0], "packet", 0);
        for (uint64_t hop = 0; hop < 3; hop++)
            simtrack_stay(hops[hop], packet, starts[i] + 10 * hop, starts[i] + 10 * hop + 10);
        simtrack_object_end(hops[2], packet);
    }
    finish_quietly();
    assert_perfetto(TRACE,
                    "SELECT from_path, from_ts, to_path, to_ts FROM arrows ORDER BY from_object, from_ts",
                    "a::objects,0,b::objects,10\nb::objects,10,c::objects,20\n"
                    "a::objects,5,b::objects,15\nb::objects,15,c::objects,25\n"
                    "a::objects,100,b::objects,110\nb::objects,110,c::objects,120",
                    "SELECT sum(from_object = to_object), count(DISTINCT from_object) FROM arrows", "6,3",
                    "SELECT count(*), min(dur), max(dur), max(depth) FROM slice", "9,10,10,0");
}

static void hops_within_one_tick_keep_their_order(void **state UNUSED)
{
    start("--perfetto");
    simtrack_object packet = simtrack_object_new(root, "packet", 0);
    static const char *const hops[] = {"c", "a", "b"};
    for (size_t i = 0; i < G_N_ELEMENTS(hops); i++) {
        simtrack_enter(simtrack_entity_at(root, hops[i]), packet);
        simtrack_exit(simtrack_entity_at(root, hops[i]), packet);
    }
    finish_quietly();
    assert_perfetto(TRACE, "SELECT from_path, to_path FROM arrows ORDER BY from_path",
                    "a::objects,b::objects\nc::objects,a::objects");
}

static void siblings_of_one_name_stay_apart(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *router = simtrack_entity_new(root, "router");
    simtrack_span(simtrack_lane_new(simtrack_entity_new(router, "port"), "tx"), "first", 0, 10);
    simtrack_span(simtrack_lane_new(simtrack_entity_new(router, "port"), "tx"), "second", 5, 15);
    finish_quietly();
    assert_perfetto(TRACE, TIMELINE, "router::port#2::tx,second,5,10\nrouter::port::tx,first,0,10");
}

static void a_monitors_values_land_on_its_own_track_unsummed(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *cpu = simtrack_entity_new(root, "cpu");
    simtrack_monitor *ipc = simtrack_monitor_new(cpu, "ipc", ""),
                     *heat = simtrack_monitor_new(cpu, "heat", "K");
    static const double values[] = {5, 0, 7, 7, -3, 0.1, 1e300, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        at(i);
        simtrack_value(ipc, values[i]);
        simtrack_value(heat, 300 + (double)i);
    }
    finish_quietly();
    assert_perfetto(TRACE, "SELECT ts, value FROM samples WHERE path = 'cpu::ipc' ORDER BY ts",
                    "0,5\n1,0\n2,7\n3,7\n4,-3\n5,0.1\n6,1e+300\n7,Infinity",
                    "SELECT path, count(*), sum(value = 300 + ts) FROM samples WHERE path != 'cpu::ipc'",
                    "cpu::heat,8,8");
}

static void occupancy_is_absolute_and_written_only_on_a_change(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *queue = simtrack_entity_new(root, "queue");
    at(1);
    simtrack_enter_amount(queue, 5);
    at(2);
    simtrack_set_occupancy(queue, 5);
    simtrack_enter_amount(queue, 0);
    at(3);
    simtrack_enter(queue, simtrack_object_new(queue, "packet", 0));
    at(4);
    simtrack_exit_amount(queue, 2);
    finish_quietly();
    assert_perfetto(TRACE, "SELECT path, ts, value FROM samples WHERE ts > 0 ORDER BY ts",
                    "queue::occupancy,1,5\nqueue::occupancy,3,6\nqueue::occupancy,4,4");
}

#define ANNOTATIONS(name) \
    "SELECT key, coalesce(int_value, real_value, string_value) FROM timeline JOIN args USING (arg_set_id) " \
    "WHERE name = '" name "' AND key GLOB 'debug.*' ORDER BY key"

static void stays_and_activities_show_their_arguments(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *cache = simtrack_entity_new(root, "cache");
    simtrack_object fill =
        simtrack_object_new_child(cache, "fill", 64, simtrack_object_new(cache, "miss", 0));
    /* v47's WebAssembly build keeps only the low 32 bits of a hex value. encoding.c checks all 64. */
    simtrack_object_arg(cache, fill, simtrack_arg_hex("address", UINT32_MAX));
    simtrack_enter(cache, fill);
    simtrack_object_arg(cache, fill, simtrack_arg_string("response", "OK"));
    simtrack_exit(cache, fill);

    simtrack_lane *lane = simtrack_lane_new(cache, "lookups");
    simtrack_arg args[] = {simtrack_arg_int("way", INT64_MIN), simtrack_arg_double("energy", 0.5),
                           simtrack_arg_uint("set", (UINT64_C(1) << 53) + 1), simtrack_arg_bool("hit", true)};
    simtrack_details details = {.args = args, .arg_count = 3};
    simtrack_end_with(lane, simtrack_begin_with(lane, "lookup", &details), args + 3, 1);
    finish_quietly();
    assert_perfetto(TRACE, ANNOTATIONS("fill"),
                    "debug.address,4294967295\ndebug.bytes,64\ndebug.object,2\ndebug.parent,1\n"
                    "debug.response,OK",
                    ANNOTATIONS("lookup"),
                    "debug.energy,0.5\ndebug.hit,1\ndebug.set,9007199254740993\n"
                    "debug.way,-9223372036854775808");
}

static void messages_are_instants_and_blocks_are_slices(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *port = simtrack_entity_new(root, "port");
    SIMTRACK_DEBUG(port, "retry %d", 2);
    simtrack_block(port, NULL, "no credit");
    at(4);
    simtrack_block(port, NULL, "arbitration");
    at(6);
    simtrack_unblock(port);
    finish_quietly();
    assert_perfetto(TRACE, TIMELINE,
                    "port::blocked,no credit,0,4\nport::blocked,arbitration,4,2\nport::log,retry 2,0,0",
                    ANNOTATIONS("retry 2"), "debug.level,debug");
}

static void touching_spans_given_out_of_order_stay_whole(void **state UNUSED)
{
    start("--perfetto");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    at(25);
    simtrack_span(lane, "b", 20, 30);
    simtrack_span(lane, "a", 10, 20);
    simtrack_span(lane, "d", 1000, 1001);
    simtrack_instant(lane, "c");
    finish_quietly();
    assert_perfetto(TRACE, TIMELINE, "l,a,10,10\nl,b,20,10\nl,c,25,0\nl,d,1000,1",
                    "SELECT max(depth) FROM slice", "0");
}

static void full_names_label_tracks_by_path(void **state UNUSED)
{
    start("--perfetto-full-names");
    simtrack_instant(simtrack_lane_at(root, "top::cpu::alu"), "add");
    simtrack_enter(simtrack_entity_at(root, "top::cpu"), SIMTRACK_NO_OBJECT);
    finish_quietly();
    assert_perfetto(TRACE, "SELECT name FROM track WHERE parent_id IS NOT NULL ORDER BY name",
                    "top\ntop::cpu\ntop::cpu::alu\ntop::cpu::occupancy");
}

/* Perfetto guesses a file's format from words near its start. */
static void no_text_of_the_models_makes_the_file_look_like_another_format(void **state UNUSED)
{
    start("--perfetto");
    simtrack_metadata(tracker, "# tracer", "TRACE:\n");
    simtrack_instant(simtrack_lane_new(root, "# tracer"), "TRACE:\n");
    finish_quietly();
    assert_perfetto(TRACE, "SELECT path, name FROM timeline", "# tracer,\"TRACE:\n\"");
}

static void a_run_with_no_events_loads(void **state UNUSED)
{
    start("--perfetto");
    finish_quietly();
    assert_perfetto(TRACE, "SELECT count(*) FROM slice", "0");
}

static void names_stay_right_when_there_are_very_many(void **state UNUSED)
{
    start_with(spy_options("--perfetto"));
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    for (uint64_t tick = 0; tick < 150000; tick++) {
        at(tick);
        simtrack_end(lane, simtrack_begin(lane, textf("op%d", (int)tick)));
    }
    finish_quietly();
    assert_perfetto(TRACE, "SELECT count(*), sum(name = 'op' || ts) FROM slice", "150000,150000");
}

/* ---- Traces that the UI loads badly */

static const char *printed_for_lanes(int count)
{
    start_with(spy_options("--perfetto-file /dev/null"));
    for (int i = 0; i < count; i++)
        simtrack_instant(simtrack_lane_new(root, textf("lane%d", i)), "x");
    return finish();
}

static void more_than_ten_thousand_tracks_get_one_warning_with_advice(void **state UNUSED)
{
    assert_string_equal(printed_for_lanes(9990), "");
    const char *printed = printed_for_lanes(10100);
    assert_contains(printed, "tracks");
    assert_contains(printed, "--perfetto-filter");
    assert_int_equal(count_occurrences(printed, "\n"), 1);
}

static void more_than_twenty_million_events_get_one_warning_with_advice(void **state UNUSED)
{
    start_with(spy_options("--perfetto-file /dev/null"));
    simtrack_monitor *monitor = simtrack_monitor_new(root, "m", "");
    for (int i = 0; i < 19900000; i++)
        simtrack_value(monitor, i & 1);
    assert_true(simtrack_flush(tracker, NULL));
    assert_string_equal(stderr_release(), "");
    stderr_capture();
    for (int i = 0; i < 300000; i++)
        simtrack_value(monitor, i & 1);
    const char *printed = finish();
    assert_contains(printed, "events");
    assert_contains(printed, "--perfetto-");
    assert_int_equal(count_occurrences(printed, "\n"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(overlapping_activities_on_one_lane_keep_their_lengths),
        TEST(one_tick_activities_are_never_empty_nested_or_early),
        TEST(whole_nanoseconds_show_in_real_time_and_other_ticks_on_request),
        TEST(a_deep_leaf_loads_whole_when_all_else_is_off),
        TEST(arrows_follow_each_object_in_order_and_never_join_two),
        TEST(hops_within_one_tick_keep_their_order),
        TEST(siblings_of_one_name_stay_apart),
        TEST(a_monitors_values_land_on_its_own_track_unsummed),
        TEST(occupancy_is_absolute_and_written_only_on_a_change),
        TEST(stays_and_activities_show_their_arguments),
        TEST(messages_are_instants_and_blocks_are_slices),
        TEST(touching_spans_given_out_of_order_stay_whole),
        TEST(full_names_label_tracks_by_path),
        TEST(no_text_of_the_models_makes_the_file_look_like_another_format),
        TEST(a_run_with_no_events_loads),
        TEST(names_stay_right_when_there_are_very_many),
        TEST(more_than_ten_thousand_tracks_get_one_warning_with_advice),
        TEST(more_than_twenty_million_events_get_one_warning_with_advice),
    };
    return RUN_TESTS(tests);
}
