/* The hierarchy: paths, finding, destroying, and the level that filters give each node. */
#include "spy.h"

#define assert_path(entity, path) assert_string_equal(simtrack_entity_path(entity), path)

static void paths_join_names_below_an_unnamed_root(void **state UNUSED)
{
    start("");
    simtrack_entity *top = simtrack_entity_new(root, "top"), *core = simtrack_entity_new(top, "core");
    simtrack_lane_new(core, "alu");
    simtrack_monitor_new(core, "power", "W");
    assert_path(root, "");
    assert_path(core, "top::core");
    assert_ptr_equal(simtrack_entity_tracker(core), tracker);
    finish_quietly();
    assert_saw("entity lane monitor",
               "0 entity top; 0 entity top::core; 0 lane top::core::alu; 0 monitor top::core::power W");
}

static void a_repeated_name_gets_a_number(void **state UNUSED)
{
    start("");
    assert_path(simtrack_entity_new(root, "port"), "port");
    assert_path(simtrack_entity_new(root, "port"), "port#2");
    assert_path(simtrack_entity_new(root, "port#3"), "port#3");
    assert_path(simtrack_entity_new(root, "port"), "port#4");
    assert_path(simtrack_entity_new(root, "port#2"), "port#2#2");
    simtrack_lane_new(root, "port");
    finish_quietly();
    assert_saw("lane", "0 lane port#5");
}

static void a_node_named_like_a_track_of_ours_gets_a_number(void **state UNUSED)
{
    static const char *const reserved[] = {"log", "objects", "blocked", "occupancy"};
    start("");
    simtrack_entity *top = simtrack_entity_new(root, "top"), *other = simtrack_entity_new(root, "other");
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++) {
        assert_path(simtrack_entity_new(top, reserved[i]), textf("top::%s#2", reserved[i]));
        simtrack_entity *found = simtrack_entity_at(other, reserved[i]);
        assert_path(found, textf("other::%s#2", reserved[i]));
        assert_ptr_equal(simtrack_entity_at(other, reserved[i]), found);
    }
    finish_quietly();
}

static void any_name_gives_a_path_that_finds_its_entity(void **state UNUSED)
{
    static const char *const cases[][2] = {
        {"a::b", "a\\:\\:b"}, {"a:b", "a:b"}, {":a", "\\:a"},     {"a:", "a\\:"},
        {"a\\b", "a\\b"},     {"\\", "\\\\"}, {"a b=c", "a b=c"}, {"größe", "größe"},
    };
    start("");
    simtrack_entity *top = simtrack_entity_new(root, "top");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        simtrack_entity *entity = simtrack_entity_new(top, cases[i][0]);
        simtrack_entity *leaf = simtrack_entity_new(entity, "leaf");
        assert_path(leaf, textf("top::%s::leaf", cases[i][1]));
        assert_ptr_equal(simtrack_entity_find(root, simtrack_entity_path(leaf)), leaf);
        assert_ptr_equal(simtrack_entity_at(top, cases[i][1]), entity);
    }
    assert_null(simtrack_entity_find(top, "a::b"));
    finish_quietly();
}

static void no_two_pairs_of_names_share_a_path(void **state UNUSED)
{
    GPtrArray *names = list_new();
    g_ptr_array_add(names, (gpointer) "");
    for (guint i = 0; names->len < 1 + 3 + 9 + 27 + 81; i++)
        for (const char *last = "a:\\"; *last; last++)
            g_ptr_array_add(names, (gpointer)textf("%s%c", (const char *)names->pdata[i], *last));
    start("--off");
    for (guint i = 1; i < names->len; i++) {
        simtrack_entity *parent = simtrack_entity_new(root, names->pdata[i]);
        for (guint j = 1; j < names->len; j++) {
            simtrack_entity *child = simtrack_entity_new(parent, names->pdata[j]);
            assert_lacks(simtrack_entity_path(child), "#");
            assert_ptr_equal(simtrack_entity_find(root, simtrack_entity_path(child)), child);
        }
    }
    finish_quietly();
}

static void a_path_finds_a_node_or_creates_it_with_its_ancestors(void **state UNUSED)
{
    start("");
    assert_null(simtrack_entity_find(root, "a::b"));
    simtrack_entity *b = simtrack_entity_at(root, "a::b");
    assert_ptr_equal(simtrack_entity_find(root, "a::b"), b);
    assert_ptr_equal(simtrack_entity_at(simtrack_entity_at(root, "a"), "b"), b);
    simtrack_lane *lane = simtrack_lane_at(root, "a::c::lane");
    assert_ptr_equal(simtrack_lane_at(root, "a::c::lane"), lane);
    simtrack_monitor *monitor = simtrack_monitor_at(b, "rate", "Hz");
    assert_ptr_equal(simtrack_monitor_at(root, "a::b::rate", "Hz"), monitor);
    assert_null(simtrack_entity_find(root, "a::b::rate"));
    finish_quietly();
    assert_saw("entity lane monitor",
               "0 entity a; 0 entity a::b; 0 entity a::c; 0 lane a::c::lane; 0 monitor a::b::rate Hz");
}

static void strings_are_read_during_the_call_and_never_kept(void **state UNUSED)
{
    char buffer[16];
#define REUSED(text) (g_strlcpy(buffer, text, sizeof buffer), buffer)
    start("");
    simtrack_entity *entity = simtrack_entity_new(root, REUSED("entity"));
    simtrack_lane *lane = simtrack_lane_new(entity, REUSED("lane"));
    simtrack_object object = simtrack_object_new(entity, REUSED("kind"), 0);
    simtrack_object_arg(entity, object, simtrack_arg_string("text", REUSED("value")));
    simtrack_object_arg(entity, object, simtrack_arg_int(REUSED("number"), 1));
    simtrack_activity first = simtrack_begin(lane, REUSED("first"));
    simtrack_activity second = simtrack_begin(lane, REUSED("other"));
    (void)REUSED("garbage");
    simtrack_end(lane, first);
    simtrack_end(lane, second);
    simtrack_object_end(entity, object);
    finish_quietly();
    assert_saw("end done", "0 end entity::lane first; 0 end entity::lane other slot=1; "
                           "0 done entity kind text='value' number=1");
}

static void capacity_and_connections_reach_the_backend(void **state UNUSED)
{
    start("");
    simtrack_entity *queue = simtrack_entity_new(root, "queue"), *fifo = simtrack_entity_new(root, "fifo");
    simtrack_capacity(queue, 8, "objects");
    simtrack_capacity(fifo, 4096, "bytes");
    simtrack_connect(queue, fifo);
    at(5);
    simtrack_capacity(queue, 16, "objects");
    finish_quietly();
    assert_saw("capacity connect",
               "0 capacity queue 8; 0 capacity fifo 4096 bytes; 0 connect queue fifo; 5 capacity queue 16");
}

static void destroying_ends_what_is_open_below(void **state UNUSED)
{
    start("");
    simtrack_entity *top = simtrack_entity_new(root, "top"), *queue = simtrack_entity_new(top, "queue");
    simtrack_object packet = simtrack_object_new(root, "packet", 0);
    simtrack_enter(queue, packet);
    simtrack_begin(simtrack_lane_new(queue, "lane"), "work");
    simtrack_block(queue, NULL, "full");
    at(9);
    simtrack_entity_destroy(top);
    assert_null(simtrack_entity_find(root, "top::queue"));
    simtrack_object_end(root, packet);
    finish_quietly();
    assert_saw("exit", "9 exit top::queue packet =0");
    assert_saw("end", "9 end top::queue::lane work");
    assert_saw("unblock", "9 unblock top::queue");
    assert_saw("destroy", "9 destroy top::queue::lane; 9 destroy top::queue; 9 destroy top");
}

static void the_same_name_continues_a_destroyed_node(void **state UNUSED)
{
    start("");
    simtrack_lane_destroy(simtrack_lane_new(root, "lane"));
    simtrack_monitor_destroy(simtrack_monitor_new(root, "monitor", ""));
    simtrack_entity *job = simtrack_entity_new(root, "job");
    simtrack_enter(job, SIMTRACK_NO_OBJECT);
    simtrack_entity_destroy(job);
    at(3);
    simtrack_instant(simtrack_lane_new(root, "lane"), "again");
    simtrack_value(simtrack_monitor_new(root, "monitor", ""), 2);
    simtrack_enter(simtrack_entity_new(root, "job"), SIMTRACK_NO_OBJECT);
    finish_quietly();
    assert_saw("instant value", "3 instant lane again; 3 value monitor 2");
    assert_contains(seen(SPY, "occupancy"), "3 occupancy job +1 =1");
}

static void what_was_scheduled_for_a_destroyed_entity_spares_its_next_life(void **state UNUSED)
{
    start("");
    simtrack_entity *job = simtrack_entity_new(root, "job");
    simtrack_stay(job, SIMTRACK_NO_OBJECT, 0, 10);
    at(5);
    simtrack_entity_destroy(job);
    simtrack_enter(simtrack_entity_new(root, "job"), SIMTRACK_NO_OBJECT);
    at(20);
    finish_quietly();
    assert_saw("occupancy", "0 occupancy job +1 =1; 5 occupancy job -1 =0; 5 occupancy job +1 =1");
}

/* ---- Filters */

static simtrack_level level_of(const char *path)
{
    simtrack_level level = SIMTRACK_LEVEL_TRACE;
    while (level > SIMTRACK_LEVEL_OFF && !simtrack_entity_on(simtrack_entity_at(root, path), level))
        level--;
    return level;
}

/* With the text backend on, warnings no longer go to standard error, so only `spy` sets a node's level. */
#define ALONE "--text-level off "

static void the_first_matching_filter_wins(void **state UNUSED)
{
    start(ALONE
          "--spy-level info --spy-filter 'cache$=DEBUG' --spy-filter ^cpu=Off --spy-filter 'a=b=trace'");
    assert_int_equal(level_of("cpu::cache"), SIMTRACK_LEVEL_DEBUG);
    assert_int_equal(level_of("cpu::cache::tags"), SIMTRACK_LEVEL_OFF);
    assert_int_equal(level_of("top::cpu"), SIMTRACK_LEVEL_INFO);
    assert_int_equal(level_of("data=bus"), SIMTRACK_LEVEL_TRACE);
    finish_quietly();
}

static void a_filter_regex_leaves_other_nodes_their_errors(void **state UNUSED)
{
    start(ALONE "--spy-filter-regex dram --spy-level debug");
    assert_int_equal(level_of("top::dram::bank"), SIMTRACK_LEVEL_DEBUG);
    assert_int_equal(level_of("top::cpu"), SIMTRACK_LEVEL_ERROR);
    finish_quietly();
}

static void lanes_and_monitors_are_filtered_by_their_own_paths(void **state UNUSED)
{
    start("--spy-level off --spy-filter '::(alu|ipc)$=trace'");
    simtrack_entity *cpu = simtrack_entity_new(root, "cpu");
    simtrack_lane *alu = simtrack_lane_new(cpu, "alu"), *fpu = simtrack_lane_new(cpu, "fpu");
    simtrack_monitor *ipc = simtrack_monitor_new(cpu, "ipc", ""),
                     *mpki = simtrack_monitor_new(cpu, "mpki", "");
    assert_true(simtrack_lane_on(alu) && simtrack_monitor_on(ipc));
    assert_false(simtrack_lane_on(fpu) || simtrack_monitor_on(mpki));
    assert_int_not_equal(simtrack_begin(alu, "add"), 0);
    assert_int_equal(simtrack_begin(fpu, "mul"), 0);
    simtrack_value(ipc, 1.5);
    simtrack_value(mpki, 7);
    simtrack_enter(cpu, SIMTRACK_NO_OBJECT);
    finish_quietly();
    assert_saw("begin value occupancy", "0 begin cpu::alu add; 0 value cpu::ipc 1.5");
}

static void filters_search_alternative_names_of_a_whole_subtree(void **state UNUSED)
{
    start("--spy-level off --spy-filter '^north(::.*)?$=trace'");
    simtrack_entity *port = simtrack_entity_at(root, "router::port0");
    simtrack_lane *before = simtrack_lane_new(port, "before");
    assert_false(simtrack_lane_on(before));
    simtrack_alias(port, "north");
    assert_ptr_equal(simtrack_entity_find(root, "north"), port);
    simtrack_instant(before, "x");
    simtrack_instant(simtrack_lane_new(port, "after"), "y");
    simtrack_instant(simtrack_lane_at(root, "router::port1::lane"), "z");
    simtrack_enter(port, SIMTRACK_NO_OBJECT);
    finish_quietly();
    assert_saw("instant", "0 instant router::port0::before x; 0 instant router::port0::after y");
    assert_saw("alias", "0 alias router::port0 north");
    assert_contains(seen(SPY, "occupancy"), "0 occupancy router::port0 +1 =1");
}

static void a_filter_that_never_matched_is_named_at_close(void **state UNUSED)
{
    start("--spy-filter cpu=info --spy-filter drma=trace --twin-filter-regex cahce");
    simtrack_entity_new(root, "cpu");
    const char *printed = finish();
    assert_contains(printed, "drma");
    assert_contains(printed, "cahce");
    assert_int_equal(count_occurrences(printed, "\n"), 2);
}

static void a_filtered_out_creator_or_link_breaks_no_journey_and_no_wait_chain(void **state UNUSED)
{
    start("--spy-level off --spy-filter ^sink$=trace");
    simtrack_entity *source = simtrack_entity_new(root, "source"), *link = simtrack_entity_new(root, "link");
    simtrack_entity *sink = simtrack_entity_new(root, "sink");
    simtrack_object packet = simtrack_object_new(source, "packet", 8);
    simtrack_enter(link, packet);
    simtrack_block(link, sink, "credit");
    at(4);
    simtrack_exit(link, packet);
    simtrack_enter(sink, packet);
    simtrack_unblock(link);
    at(6);
    simtrack_object_end(source, packet);
    finish_quietly();
    assert_saw("object enter exit done",
               "4 object packet by source bytes=8 (restated); 4 enter sink packet =1; "
               "6 exit sink packet =0; 6 done source packet");
    assert_saw("block unblock", "0 block link on sink: credit (hidden); 4 unblock link (hidden)");
}

static void a_stay_in_a_filtered_out_entity_still_delays_the_objects_end(void **state UNUSED)
{
    start("--spy-filter ^memory=off");
    simtrack_entity *cpu = simtrack_entity_new(root, "cpu"), *memory = simtrack_entity_new(root, "memory");
    simtrack_object first = simtrack_object_new(cpu, "first", 0),
                    second = simtrack_object_new(cpu, "second", 0);
    simtrack_stay(memory, first, 10, 50);
    simtrack_enter_at(memory, second, 10);
    simtrack_exit_at(memory, second, 60);
    simtrack_object_end(cpu, first);
    simtrack_object_end(cpu, second);
    finish_quietly();
    assert_saw("enter exit done", "50 done cpu first; 60 done cpu second");
}

static void an_entity_made_again_while_filtered_out_knows_what_it_missed(void **state UNUSED)
{
    start_with(spy_options("--text-level trace --text-file live.log --text-filter queue=off"));
    for (int life = 0; life < 2; life++) {
        simtrack_entity_destroy(simtrack_entity_find(root, "queue"));
        simtrack_enter(simtrack_entity_new(root, "queue"), SIMTRACK_NO_OBJECT);
    }
    assert_true(simtrack_filter(tracker, NULL, "queue=trace", NULL));
    simtrack_exit(simtrack_entity_find(root, "queue"), SIMTRACK_NO_OBJECT);
    finish_quietly();
    assert_contains(file_read("live.log", NULL), "queue occupancy unknown");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(paths_join_names_below_an_unnamed_root),
        TEST(a_repeated_name_gets_a_number),
        TEST(a_node_named_like_a_track_of_ours_gets_a_number),
        TEST(any_name_gives_a_path_that_finds_its_entity),
        TEST(no_two_pairs_of_names_share_a_path),
        TEST(a_path_finds_a_node_or_creates_it_with_its_ancestors),
        TEST(strings_are_read_during_the_call_and_never_kept),
        TEST(capacity_and_connections_reach_the_backend),
        TEST(destroying_ends_what_is_open_below),
        TEST(the_same_name_continues_a_destroyed_node),
        TEST(what_was_scheduled_for_a_destroyed_entity_spares_its_next_life),
        TEST(the_first_matching_filter_wins),
        TEST(a_filter_regex_leaves_other_nodes_their_errors),
        TEST(lanes_and_monitors_are_filtered_by_their_own_paths),
        TEST(filters_search_alternative_names_of_a_whole_subtree),
        TEST(a_filter_that_never_matched_is_named_at_close),
        TEST(a_filtered_out_creator_or_link_breaks_no_journey_and_no_wait_chain),
        TEST(a_stay_in_a_filtered_out_entity_still_delays_the_objects_end),
        TEST(an_entity_made_again_while_filtered_out_knows_what_it_missed),
    };
    return RUN_TESTS(tests);
}
