/* The rows that small runs give. */
#include "export/database.h"
#include "text/common.h"

#define TIMING "begin_tick, end_tick, ticks, seen_from, seen_until"

static void record_a_miss(void)
{
    simtrack_tracker *tracker = open_tracker("--perfetto --time-unit 250ps");
    simtrack_entity *core = simtrack_entity_at(simtrack_root(tracker), "core");
    simtrack_entity *cache = simtrack_entity_at(simtrack_root(tracker), "cache");
    simtrack_entity *dram = simtrack_entity_at(simtrack_root(tracker), "dram");
    simtrack_lane *lane = simtrack_lane_new(cache, "lookup");
    simtrack_monitor *hits = simtrack_monitor_new(cache, "hits", "times");
    simtrack_metadata(tracker, "seed", "007");
    simtrack_capacity(cache, 4, "objects");
    simtrack_set_time(tracker, 10);
    simtrack_object load = simtrack_object_new(core, "load", 8);
    simtrack_object_arg(core, load, simtrack_arg_string("state", "new"));
    simtrack_move(cache, load);
    simtrack_arg way = simtrack_arg_int("way", -1), hit = simtrack_arg_bool("hit", false);
    simtrack_activity tag = simtrack_begin_with(
        lane, "tag", &(simtrack_details){simtrack_group_new(core, "access"), load, &way, 1});
    simtrack_add(hits, 2);
    simtrack_set_time(tracker, 20);
    simtrack_object fill = simtrack_object_new_child(cache, "fill", 64, load);
    simtrack_move(dram, fill);
    simtrack_wait wait =
        simtrack_wait_begin(cache, SIMTRACK_WAIT_STALLED, (simtrack_entity *[]){dram, NULL, core}, 3, "miss");
    simtrack_log(cache, SIMTRACK_LEVEL_WARN, "slow");
    simtrack_set_time(tracker, 40);
    simtrack_wait_end(cache, wait);
    simtrack_end_with(lane, tag, &hit, 1);
    simtrack_object_arg(core, load, simtrack_arg_string("state", "served"));
    simtrack_object_end(core, load);
    simtrack_sample(hits, 0.5);
    simtrack_enter_amount(core, 3);
    simtrack_set_time(tracker, 50);
    close_tracker(tracker);
}

static void every_event_has_its_row(void **state UNUSED)
{
    record_a_miss();
    export_to_database("trace.pftrace");
    assert_rows("SELECT * FROM objects ORDER BY id", "1|load|-|core|8|10|40|done|30|core|0|1\n"
                                                     "2|fill|1|cache|64|20|-|unfinished|-|-|0|2");
    assert_rows("SELECT * FROM args", "1|state|served|string|served");
    assert_rows("SELECT * FROM stays ORDER BY object",
                "1|cache|10|40|30|10|40|core\n2|dram|20|-|-|20|50|cache");
    assert_rows("SELECT * FROM counts", "core|40|3|3");
    assert_rows("SELECT * FROM activities", "1|cache::lookup|tag|10|40|30|10|40|0|1|1");
    assert_rows("SELECT * FROM activity_args", "1|way|-1|int|-1\n1|hit|0|bool|false");
    assert_rows("SELECT * FROM activity_groups", "1|core|access|10");
    assert_rows("SELECT * FROM waits", "1|cache|stalled|miss|dram or core|20|40|20|20|40");
    assert_rows("SELECT * FROM wait_targets", "1|dram\n1|-\n1|core");
    assert_rows("SELECT * FROM \"values\"", "cache::hits|10|2.0|add|2.0\ncache::hits|40|0.5|sample|-");
    assert_rows("SELECT * FROM messages", "cache|20|warn|slow");
    assert_rows("SELECT * FROM nodes WHERE path LIKE 'cache%' ORDER BY path",
                "cache|entity||objects|4\ncache::hits|monitor|cache|times|-\ncache::lookup|lane|cache|-|-");
    assert_rows("SELECT time_unit, tick_ns, from_tick, until_tick, ticks FROM run", "250ps|0.25|0|50|50");
    assert_rows("SELECT name, value, typeof(value) FROM metadata", "seed|007|text");
    assert_rows("SELECT * FROM caveats", "");
}

static void a_window_shows_nothing_from_outside_it(void **state UNUSED)
{
    record_a_miss();
    export_to_database("trace.pftrace --from 15 --until 7.5ns");
    assert_rows("SELECT id, begin_tick, end_tick, outcome FROM objects ORDER BY id",
                "1|10|-|unfinished\n2|20|-|unfinished");
    assert_rows("SELECT value FROM args", "new");
    assert_rows("SELECT * FROM stays ORDER BY object", "1|cache|-|-|-|15|30|-\n2|dram|20|-|-|20|30|cache");
    assert_rows("SELECT " TIMING " FROM activities", "-|-|-|15|30");
    assert_rows("SELECT " TIMING " FROM waits", "20|-|-|20|30");
    assert_rows("SELECT * FROM \"values\"", "cache::hits|15|2.0|restated|-");
    assert_rows("SELECT name FROM caveats", "partial");
}

static void a_filter_keeps_only_the_nodes_that_match(void **state UNUSED)
{
    record_a_miss();
    export_to_database("trace.pftrace --filter dram");
    assert_rows(
        "SELECT path FROM stays UNION ALL SELECT path FROM waits UNION ALL SELECT path FROM activities "
        "UNION ALL SELECT path FROM messages UNION ALL SELECT path FROM \"values\"",
        "dram");
    assert_rows("SELECT name FROM caveats", "filtered");
    export_to_database("trace.pftrace --export-level warn");
    assert_rows("SELECT path FROM stays UNION ALL SELECT text FROM messages", "slow");
}

static void a_pause_splits_a_stay_and_a_new_partition_does_not(void **state UNUSED)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *queue = simtrack_entity_at(simtrack_root(tracker), "queue");
    simtrack_object object = simtrack_object_new(queue, "flit", 4);
    simtrack_enter(queue, object);
    simtrack_set_time(tracker, 5);
    simtrack_tracker *partition = simtrack_partition_new(queue);
    simtrack_set_time(partition, 10);
    simtrack_pause(partition);
    simtrack_set_time(partition, 20);
    simtrack_resume(partition);
    simtrack_set_time(partition, 30);
    simtrack_object_end(queue, object);
    close_tracker(tracker);
    export_to_database("trace.pftrace");
    assert_rows("SELECT " TIMING " FROM stays ORDER BY seen_from", "0|-|-|0|10\n-|30|-|20|30");
    assert_rows("SELECT begin_tick, end_tick, outcome, lifetime FROM objects", "0|30|done|-");
}

static void a_late_stay_from_before_its_entity_came_into_sight_is_not_whole(void **state UNUSED)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *queue = simtrack_entity_at(simtrack_root(tracker), "queue");
    simtrack_pause(tracker);
    assert_true(simtrack_filter(tracker, NULL, "queue=off", NULL));
    simtrack_set_time(tracker, 10);
    simtrack_resume(tracker);
    simtrack_set_time(tracker, 20);
    assert_true(simtrack_filter(tracker, NULL, "queue=trace", NULL));
    simtrack_set_time(tracker, 30);
    simtrack_stay(queue, simtrack_object_new_at(queue, "flit", 4, 15), 15, 25);
    simtrack_stay(queue, simtrack_object_new_at(queue, "flit", 4, 21), 21, 26);
    close_tracker(tracker);
    export_to_database("trace.pftrace");
    assert_rows("SELECT " TIMING " FROM stays ORDER BY object", "15|25|-|20|25\n21|26|5|21|26");
}

static void record_args(const simtrack_arg *args, size_t count, uint64_t bytes)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *core = simtrack_entity_at(simtrack_root(tracker), "core");
    simtrack_object object = simtrack_object_new(core, "load", bytes);
    for (size_t i = 0; i < count; i++)
        simtrack_object_arg(core, object, args[i]);
    close_tracker(tracker);
}

static void integers_are_exact_in_both_formats(void **state UNUSED)
{
    const simtrack_arg args[] = {simtrack_arg_uint("a", UINT64_MAX),
                                 simtrack_arg_hex("b", 0xffff800000001001), simtrack_arg_uint("c", INT64_MAX),
                                 simtrack_arg_int("d", INT64_MIN), simtrack_arg_double("e", 0.1)};
    record_args(args, G_N_ELEMENTS(args), UINT64_MAX - 1);
    export_to_database("trace.pftrace");
    assert_rows("SELECT value, typeof(value), text FROM args ORDER BY name",
                "18446744073709551615|text|18446744073709551615\n"
                "18446603336221200385|text|0xffff800000001001\n"
                "9223372036854775807|integer|9223372036854775807\n"
                "-9223372036854775808|integer|-9223372036854775808\n"
                "0.1|real|0.1");
    assert_rows("SELECT bytes FROM objects", "18446744073709551614");
    struct outcome outcome = SIMTRACK("export", "trace.pftrace", "-o", "csv");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "import these columns as text: objects.bytes, args.value\n");
    assert_string_equal(file_read("csv/args.csv", NULL),
                        "object,name,value,type,text\n"
                        "1,a,18446744073709551615,uint,'18446744073709551615\n"
                        "1,b,18446603336221200385,hex,0xffff800000001001\n"
                        "1,c,9223372036854775807,uint,'9223372036854775807\n"
                        "1,d,-9223372036854775808,int,'-9223372036854775808\n"
                        "1,e,0.1,double,'0.1\n");
}

static void names_stay_text_in_both_formats(void **state UNUSED)
{
    static const struct {
        const char *name, *field;
    } cases[] = {
        {"=1+1", "'=1+1"},
        {"+1", "'+1"},
        {"-x", "'-x"},
        {"@SUM(A1)", "'@SUM(A1)"},
        {" =1", "' =1"},
        {"\t=1", "\"'\t=1\""},
        {"\r=1", "\"'\r=1\""},
        {"\xef\xbc\x9d"
         "1",
         "'\xef\xbc\x9d"
         "1"},
        {"=A(\"x\",1)", "\"'=A(\"\"x\"\",1)\""},
        {"007", "'007"},
        {"1e5", "'1e5"},
        {"1-2", "'1-2"},
        {"3pm", "'3pm"},
        {"dec1", "'dec1"},
        {"2Mar", "'2Mar"},
        {"TRUE", "'TRUE"},
        {"'quoted", "''quoted"},
        {"", "\"\""},
        {"a;=1", "\"a;=1\""},
        {"two\nlines", "\"two\nlines\""},
        {"decoder1", "decoder1"},
        {"dec1::in", "dec1::in"},
        {"250ps", "250ps"},
        {"_x", "_x"},
        {"\xc3\xa9t\xc3\xa9", "\xc3\xa9t\xc3\xa9"},
    };
    simtrack_arg args[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        args[i] = simtrack_arg_string(textf("n%zu", i), cases[i].name);
    record_args(args, G_N_ELEMENTS(args), 0);
    export_to_database("trace.pftrace");
    assert_status(SIMTRACK("export", "trace.pftrace", "-o", "csv"), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_rows(textf("SELECT typeof(value), value FROM args WHERE name = 'n%zu'", i),
                    textf("text|%s", cases[i].name));
        assert_contains(file_read("csv/args.csv", NULL),
                        textf("\n1,n%zu,%s,string,%s\n", i, cases[i].field, cases[i].field));
    }
}

static void an_id_that_a_log_uses_again_joins_no_journeys(void **state UNUSED)
{
    file_write("in.log", "1 TRACE a object #7 read\n1 TRACE a enter #7\n2 TRACE a finish #7\n"
                         "3 TRACE b object #7 write\n3 TRACE b enter #7\n9 TRACE b finish #7\n"
                         "9 TRACE c object #0x8000000000000001 big\n9 TRACE c enter #0x8000000000000001\n");
    export_to_database("in.log");
    assert_rows("SELECT id, recorded_id, kind, path FROM objects JOIN stays ON object = id ORDER BY path",
                "7|7|read|a\n-1|7|write|b\n9223372036854775809|9223372036854775809|big|c");
    assert_rows("SELECT name FROM caveats", "renumbered");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_event_has_its_row),
        TEST(a_window_shows_nothing_from_outside_it),
        TEST(a_filter_keeps_only_the_nodes_that_match),
        TEST(a_pause_splits_a_stay_and_a_new_partition_does_not),
        TEST(a_late_stay_from_before_its_entity_came_into_sight_is_not_whole),
        TEST(integers_are_exact_in_both_formats),
        TEST(names_stay_text_in_both_formats),
        TEST(an_id_that_a_log_uses_again_joins_no_journeys),
    };
    return RUN_TESTS(tests);
}
