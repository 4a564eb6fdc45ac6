/* gwr-track's text, in and out. */
#include "text/common.h"

#include <string.h>

#define ENTITY "0: created entity 1, e\n"

static const char *sample_path(void)
{
    return source_path("tests/data/gwr-switch.log");
}

static void a_log_becomes_a_true_trace(UNUSED void **state)
{
    struct outcome outcome =
        SIMTRACK("convert", sample_path(), "--perfetto", "--strict", "--text-file", "out");
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    perfetto_allow_groups(true);
    assert_perfetto("trace.pftrace", "SELECT path, name, ts, dur FROM timeline WHERE dur ORDER BY ts, path",
                    "switch::port::rx::objects,Frame,0,3000\n"
                    "switch::port::crc,check on lane (fast),1200,2900\n"
                    "switch::port::rx::objects,Ack,1200,4800\n"
                    "switch::port::crc,strip,3000,3000\n"
                    "switch::uplink::objects,Frame,3000,1100",
                    "SELECT path, ts FROM timeline WHERE NOT dur ORDER BY ts",
                    "switch::log,0\nswitch::port::rx::log,1200", "SELECT from_path, to_path FROM arrows",
                    "switch::port::rx::objects,switch::uplink::objects",
                    "SELECT ts, value FROM samples WHERE path = 'switch::port::rx::load'", "3000,0.75",
                    "SELECT ts, cast(value AS int) FROM samples WHERE path = 'switch::port::rx::occupancy'",
                    "0,1\n1200,2\n3000,1\n6000,0",
                    "SELECT count() FROM samples WHERE path GLOB 'switch::host*'", "0");
}

static void details_groups_and_destruction_are_kept(UNUSED void **state)
{
    const char *text = convert_text(file_read(sample_path(), NULL)).out;
    assert_contains(text, "0 TRACE switch::host object #20 Frame bytes=128 sequence=1 details=\"Frame "
                          "to=0x2a, vlan 7\" type=3u\n");
    assert_contains(text, "object #22 Ack sequence=2 size=2u units=\"flits\"\n");
    assert_contains(text, "0 TRACE switch::port group 9 \"burst 1\"\n");
    assert_contains(text, "begin \"check on lane (fast)\" group=9\n");
    assert_contains(text, "4100 TRACE switch::uplink finish #20\n");
    assert_contains(text, "9000 TRACE switch::port::crc destroy\n9000 TRACE switch::uplink destroy\n");
    assert_contains(text, "9000 TRACE switch destroy\n" END_LINE);
}

static void it_reads_from_a_pipe_however_it_was_saved(UNUSED void **state)
{
    const char *expected = convert_text(file_read(sample_path(), NULL)).out;
    struct outcome outcome = RUN("sh", "-c",
                                 "{ printf '\\357\\273\\277Compiling switch\\r\\n'; sed 's/$/\\r\\n/; 9i3: "
                                 "enter the main loop' in.log;"
                                 "printf 'Done'; } | \"$0\" convert - --text-level trace",
                                 build_path("simtrack"));
    assert_status(outcome, 0);
    assert_same_text(outcome.out, expected);
    assert_contains(outcome.err, ":1: ignored: not an event (3 lines in all)");
}

static void times_are_exact_or_their_rounding_is_reported(UNUSED void **state)
{
    file_write(
        "in.log", ENTITY
        "1: set time to 0.3333333333333333ns\n1:INFO: a\n1: set time to 9007199254740.993ns\n1:INFO: b\n");
    struct outcome outcome = SIMTRACK("convert", "in.log", "--text");
    assert_string_equal(outcome.out, "333 INFO e: a\n9007199254740993 INFO e: b\n");
    assert_contains(outcome.err, "in.log:2: a time is rounded");
    file_write("in.log", ENTITY "1: set time to 0.6666666666666666ns\n1:INFO: a\n");
    outcome = SIMTRACK("convert", "in.log", "--text", "--time-unit", "3GHz");
    assert_string_equal(outcome.out, "2 INFO e: a\n");
    assert_string_equal(outcome.err, "");
}

static void ambiguous_lines_are_not_guessed_at(UNUSED void **state)
{
    struct outcome outcome =
        convert_text(ENTITY "1: created monitor 2, e::a\n1: created monitor 3, e::b\n1: value 5\n3: value 6\n"
                            "0: created entity 4, e\n4: created lane 5, e::a\n4:INFO: twin\n77: enter 0\n");
    assert_contains(outcome.out, "0 TRACE e::value value 5\n0 TRACE e::b value 6\n");
    assert_contains(outcome.err, "in.log:4: a value for an entity with several monitors");
    assert_contains(outcome.out, "0 TRACE e#2::a lane\n0 INFO e#2: twin\n");
    assert_contains(outcome.out, "\"entity 77\" enter occupancy=1\n");
    assert_contains(outcome.err, "in.log:9: an id that the log never created");
}

static void an_id_may_enter_unannounced_and_twice(UNUSED void **state)
{
    struct outcome outcome = convert_text(ENTITY "1: enter 5\n1: enter 5\n1: exit 5\n1: exit 5\n1: exit 5\n");
    assert_contains(
        outcome.out,
        "0 TRACE e enter #5 object occupancy=1\n0 TRACE e enter occupancy=2\n"
        "0 TRACE e exit occupancy=1\n0 TRACE e exit #5 object occupancy=0\n0 TRACE e finish #5\n" END_LINE);
}

static void a_bad_line_is_located_and_what_came_before_is_kept(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"1: enter x", "expected 'ID: enter ID'"},
        {"1: exit 5 now", "expected 'ID: exit ID'"},
        {"1: set time to 6,5ns", "expected 'ID: set time to 2.5ns'"},
        {"1: set time to 1.0ns", "time goes back"},
        {"1: set time to 99999999999999999.0ns", "too large"},
        {"1: created object 9, 0, 64", "TYPE, SIZE, UNITS, DETAILS"},
        {"9: activity begin x on lane 1", "1 is no lane"},
        {"0: created lane 1, l", "the id 1 is in use"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = convert_text(
            textf(ENTITY "1: set time to 2.0ns\n1:INFO: before\n%s\n1:INFO: after\n", cases[i][0]));
        assert_contains(outcome.err, "in.log:4: bad line: ");
        assert_contains(outcome.err, cases[i][1]);
        assert_contains(outcome.out, "before");
        assert_lacks(outcome.out, "after");
    }
}

static void the_backend_writes_gwrs_lines(UNUSED void **state)
{
    struct outcome outcome = SIMTRACK("convert", source_path("tests/data/text-version-1.log"),
                                      "--text-format", "gwr", "--text-level", "trace");
    assert_same_text(outcome.out, "0: created entity 10, top\n"
                                  "10: created entity 20, top::fifo\n"
                                  "10: created lane 30, top::alu\n"
                                  "10: created monitor 40, top::heat\n"
                                  "20: capacity 4 objects\n"
                                  "10: connect to 20\n"
                                  "0: set time to 10.0ns\n"
                                  "10: created object 11, 0, 64, bytes, read\n"
                                  "20: enter 11\n"
                                  "20: enter 0\n"
                                  "10: created group 12, top::task\n"
                                  "23: added to group 12\n"
                                  "23: activity begin mul on lane 30\n"
                                  "33: activity begin add one on lane 30\n"
                                  "10:TRACE: blocked on top::fifo: full\n"
                                  "20:WARN: 2 of 4\n"
                                  "20:DEBUG: detail\n"
                                  "0: set time to 25.0ns\n"
                                  "10:TRACE: unblocked\n"
                                  "23: activity end\n"
                                  "23: removed from group 12\n"
                                  "33: activity end\n"
                                  "30:TRACE: fetch from 30.0ns to 40.0ns\n"
                                  "43: activity begin flush on lane 30\n"
                                  "43: activity end\n"
                                  "40: value 0.1\n"
                                  "20: exit 11\n"
                                  "20: created monitor 24, top::fifo::amount held\n"
                                  "24: value 3\n"
                                  "10: destroyed 11\n"
                                  "10: destroyed 40\n"
                                  "0:INFO: done\n");
}

static void any_run_gives_only_gwrs_kinds_of_line_and_reads_back(UNUSED void **state)
{
    /* gwr-spotter searches each line for "ID: " and "ID:LEVEL: ", so a name must hold neither. */
    g_autoptr(GRegex) kinds = g_regex_new(
        "^\\d+:((ERROR|WARN|INFO|DEBUG|TRACE): .*| (?!.*: )((enter|exit|destroyed|connect to|added to "
        "group|removed from group) \\d+"
        "|created (entity|lane|monitor|group) \\d+, .+|created object \\d+, \\d+, \\d+, bytes, .+|capacity "
        "\\d+ (objects|bytes)"
        "|set time to \\d+\\.\\d+ns|value [-+.e\\dinfa]+|activity begin .+ on lane \\d+|activity end))$",
        0, 0, NULL);
    for (uint64_t seed = 1; seed <= 12; seed++) {
        stderr_capture();
        random_run(open_tracker("--text-format gwr --text-level trace --text-file out --time-unit 250ps"),
                   seed, RUN_ODD_NAMES | RUN_DESTROYING | (seed % 2 ? RUN_WITH_CUTS : 0));
        stderr_release();
        const char *text = file_read("out", NULL);
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        for (char **line = lines; line[1]; line++)
            if (!g_regex_match(kinds, *line, 0, NULL))
                fail_msg("not one of gwr's lines: %s", *line);
        struct outcome outcome = SIMTRACK("convert", "out", "--text-level", "trace", "--strict");
        assert_status(outcome, 0);
        assert_string_equal(outcome.err, "");
        assert_int_equal(count_occurrences(outcome.out, " enter "), count_occurrences(text, ": enter "));
        assert_int_equal(count_occurrences(outcome.out, " begin "),
                         count_occurrences(text, ": activity begin "));
    }
}

static void our_own_logs_are_taken_at_their_word(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--text-format gwr --text-level trace --text-file out");
    simtrack_entity *entity = simtrack_entity_new(simtrack_root(tracker), "e");
    SIMTRACK_TRACE(entity, "aka f");
    simtrack_enter(entity, simtrack_object_new(entity, "lost", 8));
    simtrack_set_time(tracker, 4);
    simtrack_value(simtrack_monitor_new(entity, "gflops", ""), 2);
    SIMTRACK_INFO(entity, "last");
    close_tracker(tracker);
    struct outcome outcome = convert_text(textf("%sa print\n", file_read("out", NULL)));
    assert_contains(outcome.out, "0 TRACE e: aka f\n");
    assert_contains(outcome.out, "enter #11 lost occupancy=1\n4000 TRACE e::gflops monitor\n"
                                 "4000 TRACE e::gflops value 2\n4000 INFO e: last\n" END_LINE);
}

static void an_empty_filter_regex_is_no_filter(UNUSED void **state)
{
    const char *expected = convert_text(file_read(sample_path(), NULL)).out;
    struct outcome outcome = SIMTRACK("convert", "in.log", "--stdout-level", "trace", "--stdout-filter-regex",
                                      "port", "--stdout-filter-regex", "", "--monitor-filter-regex=");
    assert_string_equal(outcome.err, "");
    assert_same_text(outcome.out, expected);
    assert_contains(SIMTRACK("convert", "in.log", "--text-filter-regex").err, "needs a value");
    assert_contains(SIMTRACK("convert", "in.log", "--text-file", "").err, "needs a value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_log_becomes_a_true_trace),
        TEST(details_groups_and_destruction_are_kept),
        TEST(it_reads_from_a_pipe_however_it_was_saved),
        TEST(times_are_exact_or_their_rounding_is_reported),
        TEST(ambiguous_lines_are_not_guessed_at),
        TEST(an_id_may_enter_unannounced_and_twice),
        TEST(a_bad_line_is_located_and_what_came_before_is_kept),
        TEST(the_backend_writes_gwrs_lines),
        TEST(any_run_gives_only_gwrs_kinds_of_line_and_reads_back),
        TEST(our_own_logs_are_taken_at_their_word),
        TEST(an_empty_filter_regex_is_no_filter),
    };
    return RUN_TESTS(tests);
}
