/* Our own format, as people print it and save it. */
#include "text/common.h"

#include <string.h>

static const char *sample(void)
{
    return file_read(source_path("tests/data/text-version-1.log"), NULL);
}

static const char *replaced(const char *text, const char *old, const char *new)
{
    g_auto(GStrv) parts = g_strsplit(text, old, 0);
    return until_teardown(g_strjoinv(new, parts));
}

static void assert_converts_quietly(const char *text, const char *expected)
{
    struct outcome outcome = convert_text(text);
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    assert_same_text(outcome.out, expected);
}

static void a_file_of_version_1_opens_whole(UNUSED void **state)
{
    assert_converts_quietly(sample(), sample());
    struct outcome outcome = SIMTRACK("verify", "in.log");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "events: 20\n");
}

static void an_entity_that_another_names_first_keeps_its_own_events(UNUSED void **state)
{
    const char *out = convert_text("1 TRACE a block busy on=x::b\n2 TRACE a connect c\n3 TRACE x::b enter\n"
                                   "4 TRACE c enter\n5 TRACE x enter\n")
                          .out;
    assert_contains(
        out, "3 TRACE x::b enter occupancy=1\n4 TRACE c enter occupancy=1\n5 TRACE x enter occupancy=1\n");
}

static void lines_printed_by_hand_become_a_trace(UNUSED void **state)
{
    file_write("in.log", "# simtrack text 1 time-unit=2ns\n"
                         "0 TRACE soc::cpu object #1 load bytes=64 address=0x80 hot=true note=first\n"
                         "0 TRACE soc::cpu enter #1\n"
                         "100 TRACE soc::cpu::alu begin mul\n"
                         "140 TRACE soc::cpu::alu begin add\n"
                         "150 TRACE soc::cpu::alu end mul\n"
                         "175 TRACE soc::cpu::alu end\n"
                         "180 TRACE soc::cpu::alu begin div key=a\n"
                         "181 TRACE soc::cpu::alu begin div key=b\n"
                         "182 TRACE soc::cpu::alu end key=b\n"
                         "190 TRACE soc::cpu::alu end div key=a\n"
                         "200 TRACE soc::cpu exit #1\n"
                         "200 TRACE soc::l2 enter #1\n"
                         "210 TRACE soc::l2::hits value 2.5\n"
                         "220 WARN soc::l2: parity: bank 3\n"
                         "230 TRACE soc::l2 finish #1\n");
    assert_status(SIMTRACK("convert", "in.log", "--perfetto", "--strict"), 0);
    assert_perfetto("trace.pftrace", "SELECT path, name, ts, dur FROM timeline ORDER BY ts",
                    "soc::cpu::objects,load,0,400\nsoc::cpu::alu,mul,200,100\nsoc::cpu::alu,add,280,70\n"
                    "soc::cpu::alu,div,360,20\nsoc::cpu::alu,div,362,2\nsoc::l2::objects,load,400,60\n"
                    "soc::l2::log,parity: bank 3,440,0",
                    "SELECT from_path, to_path FROM arrows", "soc::cpu::objects,soc::l2::objects",
                    "SELECT ts, value FROM samples WHERE path = 'soc::l2::hits'", "420,2.5",
                    "SELECT extract_arg(arg_set_id, 'debug.note') FROM timeline WHERE ts = 0", "first");
}

static void arguments_get_the_type_that_they_look_like(UNUSED void **state)
{
    struct outcome outcome =
        convert_text("0 TRACE l instant i a=-1 b=2u c=0XfF d=false e=1E3 f=word g=\"7\" h= "
                     "i=18446744073709551615 j=18446744073709551616 k=a=b bytes=3 \"group\"=4\n");
    assert_contains(outcome.out,
                    " i a=-1 b=2u c=0xff d=false e=1000.0 f=\"word\" g=\"7\" h=\"\" "
                    "i=18446744073709551615u j=\"18446744073709551616\" k=\"a=b\" \"bytes\"=3 \"group\"=4\n");
}

static void it_reads_the_same_however_it_was_saved(UNUSED void **state)
{
    const char *text = sample();
    assert_converts_quietly(replaced(text, "\n", "\r\n"), text);
    assert_converts_quietly(replaced(text, "\n", "\r"), text);
    assert_converts_quietly(textf("\xef\xbb\xbf%s", text), text);
    assert_converts_quietly(textf("\n\n%s", replaced(text, "\n", " \t\n\n   ")), text);
    assert_converts_quietly(textf("%.*s", (int)strlen(text) - 1, text), text);
    assert_converts_quietly(replaced(text, " TRACE ", "\t TRACE\t"), text);
    assert_converts_quietly(replaced(text, "WARN", "\033[1;33mWARN\033[0m"), text);
    assert_converts_quietly("5 TRACE a enter",
                            HEADER "5 TRACE a entity\n5 TRACE a enter occupancy=1\n" END_LINE);
}

static void a_pipe_may_deliver_a_byte_at_a_time(UNUSED void **state)
{
    file_write("in.log", replaced(sample(), "\n", "\r\n"));
    struct outcome outcome =
        RUN("sh", "-c", "dd if=in.log bs=1 status=none | \"$0\" convert - --text-level trace",
            build_path("simtrack"));
    assert_status(outcome, 0);
    assert_same_text(outcome.out, sample());
}

static void the_simulators_prints_are_counted_and_never_taken_for_events(UNUSED void **state)
{
    const char *prints = "Starting the simulation\n3: enter 4\n12 INFO loading the kernel\n# a comment\n"
                         "2024-05-01T10:00:00 INFO main: ready\n1.5 WARN slow: yes\n10%\r20%\r";
    struct outcome outcome = convert_text(
        textf("%s%s%s", prints, replaced(sample(), "\n25 INFO", "\n7 cycles\n25 INFO"), "Bye\n"));
    assert_status(outcome, 0);
    assert_same_text(outcome.out, sample());
    assert_contains(outcome.err, "in.log:1: ignored: not an event (10 lines in all)");
}

static void an_event_that_follows_a_print_on_its_line_is_reported(UNUSED void **state)
{
    struct outcome outcome = convert_text("1 TRACE a enter\nworking...2 TRACE a enter\n");
    assert_contains(outcome.err, "in.log:2: ignored: an event after other text");
    assert_lacks(outcome.out, "occupancy=2");
}

static void an_end_without_a_begin_is_a_mistake(UNUSED void **state)
{
    struct outcome outcome = convert_text("1 TRACE l begin a\n2 TRACE l end b\n3 TRACE l end a\n");
    assert_contains(outcome.err, "in.log:2: ignored: an end, but no activity");
    assert_contains(outcome.out, "3 TRACE l end a\n# simtrack end mistakes=1\n");
}

static void a_bad_line_is_located_and_what_came_before_is_kept(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"9 TRACE a entre", "not 'entre'"},
        {"9 TRACE a", "expected an event"},
        {"4 TRACE a enter", "time goes back from 5 to 4"},
        {"9.5 TRACE a enter", "the time is '9.5'"},
        {"-1 TRACE a enter", "the time is '-1'"},
        {"18446744073709551616 TRACE a enter", "whole number of ticks"},
        {"9 TRACE a enter 7", "'7' is no object"},
        {"9 TRACE a object #0 packet", "'#0' is no object"},
        {"9 TRACE a object #1", "the object's kind is missing"},
        {"9 TRACE a enter amount=-1", "amount is '-1'"},
        {"9 TRACE a enter colour=red", "'colour=' does not belong here"},
        {"9 TRACE a value 1", "a is an entity, and cannot also be a monitor"},
        {"9 TRACE m value 1,5", "the value is '1,5'"},
        {"9 TRACE m value 1e999", "the value is '1e999'"},
        {"9 TRACE l begin two words", "'words' is one word too many"},
        {"9 TRACE l begin \"open", "a quote is not closed"},
        {"9 TRACE l span s 8 7", "ends before it begins"},
        {"9 TRACE a capacity 4 flits", "expected objects or bytes"},
        {"# simtrack text 1", "a second run starts here"},
        {"# simtrack partition 4096", "must be below 4096"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = convert_text(
            textf("# simtrack text 1\r\n\r\n5 TRACE a enter\r\n%s\r\n10 TRACE a exit\r\n", cases[i][0]));
        assert_contains(outcome.err, "in.log:4: bad line: ");
        assert_contains(outcome.err, cases[i][1]);
        assert_contains(outcome.out, "5 TRACE a enter occupancy=1\n");
        assert_lacks(outcome.out, "exit");
    }
    assert_status(SIMTRACK("verify", "in.log"), 1);
}

static void a_zero_byte_in_an_event_is_a_bad_line(UNUSED void **state)
{
    static const char text[] = "1 TRACE m value 1\n\0\0\n2 TRACE m value 2\0005\n";
    assert_true(g_file_set_contents("in.log", text, sizeof text - 1, NULL));
    struct outcome outcome = SIMTRACK("convert", "in.log", "--text-level", "trace");
    assert_contains(outcome.err, "in.log:3: bad line: it holds a zero byte");
    assert_lacks(outcome.out, "value 2");
}

static void any_cut_in_a_recording_is_found(UNUSED void **state)
{
    const char *text = sample();
    for (size_t size = strlen(HEADER); size < strlen(text) - 1; size += size + 40 < strlen(text) ? 17 : 1) {
        file_write("in.log", textf("%.*s", (int)size, text));
        assert_status(SIMTRACK("verify", "in.log"), 1);
    }
    assert_lacks(convert_text(HEADER "1 TRACE m value 12").out, "value");
}

static void what_cannot_be_read_is_refused_with_the_reason(UNUSED void **state)
{
    const char *const cases[][2] = {
        {"", "it is empty"},
        {"hello\nworld\n", "not a simtrack recording"},
        {"\xff\xfe#", "UTF-16"},
        {"\x1f\x8b\x08", "gzip -dc"},
        {"# simtrack text 2 future=\"\n1 TRACE a enter\n",
         "version 2, but this simtrack reads up to version 1"},
        {"# simtrack text 1 time-unit=3parsecs\n", "3parsecs"},
        {textf("1 TRACE a enter\n%s\n", (char *)until_teardown(g_strnfill((1 << 20) + 1, 'x'))),
         "in.log:2: the line is longer than the limit of 1048576 bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        file_write("in.log", cases[i][0]);
        file_write("out.log", "kept");
        struct outcome outcome = SIMTRACK("convert", "in.log", "--text-file", "out.log");
        assert_int_not_equal(outcome.status, 0);
        assert_contains(outcome.err, cases[i][1]);
        assert_string_equal(file_read("out.log", NULL), "kept");
    }
    assert_contains(SIMTRACK("verify", "/dev/zero").err, "longer than the limit");
}

static void the_time_unit_comes_from_the_header_or_else_the_options(UNUSED void **state)
{
    assert_contains(convert_text("1 INFO a: early\n# simtrack text 1 time-unit=cycle\n").out,
                    "time-unit=cycle");
    file_write("in.log", "7 TRACE a enter\n");
    const char *text = SIMTRACK("convert", "in.log", "--text-level", "trace", "--time-unit", "1us").out;
    assert_contains(text, "time-unit=1us");
    assert_contains(text, "\n7 TRACE a enter");

    GString *late = g_string_new(NULL);
    while (late->len < 2 << 20)
        g_string_append(late, "1 DEBUG a: a message that comes before the header\n");
    file_write("in.log", until_teardown(g_string_free(
                             g_string_append(late, "# simtrack text 1 time-unit=cycle\n"), false)));
    assert_contains(SIMTRACK("convert", "in.log", "--null").err, "give --time-unit cycle");
    assert_status(SIMTRACK("convert", "in.log", "--null", "--time-unit", "cycle"), 0);
}

static const char *with_unit(const char *unit, const char *lines)
{
    return textf("# simtrack text 1 time-unit=%s\n%s", unit, lines);
}

static void fractional_times_are_exact_in_a_finer_unit(UNUSED void **state)
{
    file_write("in.log", with_unit("1us", "0.1 TRACE apb::bus begin write\n"
                                          "0.30000000000000004 TRACE apb::bus end\n"
                                          "0.312 WARN apb: parity\n"
                                          "5e-1 TRACE apb::dma span read 0.25E0 1\n"
                                          "2 TRACE apb object #1 late created=0.015\n"
                                          "2. TRACE apb stay #1 0.015 0.025\n"
                                          "2.5 TRACE dram enter #1 at=1.5\n"
                                          "3.000 TRACE dram finish #1\n"));
    struct outcome outcome = SIMTRACK("convert", "in.log", "--perfetto", "--strict", "--time-unit", "1ns");
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    assert_perfetto("trace.pftrace", "SELECT name, ts, dur FROM timeline ORDER BY ts",
                    "late,15,10\nwrite,100,200\nread,250,750\nparity,312,0\nlate,1500,1500");
}

static void a_fraction_of_a_tick_is_refused_with_the_unit_to_give(UNUSED void **state)
{
    const char *const cases[][2] = {
        {"112.5 TRACE a enter\n", "the header '# simtrack text 1 time-unit=1ns', and give --time-unit 100ps"},
        {with_unit("cycle", "0.5 TRACE a enter\n"), "if the log counts in 1ns"},
        {with_unit("1ns", "112.5 TRACE a enter\n"), "ticks of 1ns; give --time-unit 100ps"},
        {with_unit("1ns", "1.0 TRACE a enter\n1.25 WARN a: late\n"), "give --time-unit 10ps"},
        {with_unit("1s", "2e-9 TRACE a enter\n"), "give --time-unit 1ns"},
        {with_unit("1ns", "0.3333333333333333 TRACE a enter\n"), "give --time-unit 3GHz"},
        {with_unit("1ns", "9000000000000000000.25 TRACE a enter\n"), "give --time-unit 10ps"},
        {with_unit("1ns", "1 TRACE l span s 0 0.5\n"), "the span's end is '0.5', which is no whole"},
        {with_unit("1ns", "0.7071067811865476 TRACE a enter\n"), "round it"},
        {with_unit("1ns", "1e20 TRACE a enter\n"), "expected a whole number of ticks from 0"},
        {with_unit("1ns", "0e99999999999999999999 TRACE a enter\n"), "expected a whole number"},
        {with_unit("1ns", "1.5.0 TRACE a enter\n"), "expected a whole number"},
        {with_unit("1ns", "-0.25 TRACE a enter\n"), "expected a whole number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = convert_text(cases[i][0]);
        assert_int_not_equal(outcome.status, 0);
        assert_contains(outcome.err, cases[i][1]);
    }
}

static void the_drift_of_a_long_sum_is_forgiven_and_reported(UNUSED void **state)
{
    /* 0.1 added up a million times. */
    file_write("in.log", with_unit("1ns", "100000.00000133288 TRACE a enter\n"));
    struct outcome outcome = SIMTRACK("convert", "in.log", "--text-level", "trace", "--time-unit", "100ps");
    assert_contains(outcome.out, "\n1000000 TRACE a enter");
    assert_string_equal(outcome.err, "");
    outcome = SIMTRACK("convert", "in.log", "--text-level", "trace", "--time-unit", "1ps");
    assert_contains(outcome.out, "\n100000000 TRACE a enter");
    assert_contains(outcome.err, "in.log:2: a time is over 1/1024 of a tick off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_file_of_version_1_opens_whole),
        TEST(lines_printed_by_hand_become_a_trace),
        TEST(an_entity_that_another_names_first_keeps_its_own_events),
        TEST(arguments_get_the_type_that_they_look_like),
        TEST(it_reads_the_same_however_it_was_saved),
        TEST(a_pipe_may_deliver_a_byte_at_a_time),
        TEST(the_simulators_prints_are_counted_and_never_taken_for_events),
        TEST(an_event_that_follows_a_print_on_its_line_is_reported),
        TEST(an_end_without_a_begin_is_a_mistake),
        TEST(a_bad_line_is_located_and_what_came_before_is_kept),
        TEST(a_zero_byte_in_an_event_is_a_bad_line),
        TEST(any_cut_in_a_recording_is_found),
        TEST(what_cannot_be_read_is_refused_with_the_reason),
        TEST(the_time_unit_comes_from_the_header_or_else_the_options),
        TEST(fractional_times_are_exact_in_a_finer_unit),
        TEST(a_fraction_of_a_tick_is_refused_with_the_unit_to_give),
        TEST(the_drift_of_a_long_sum_is_forgiven_and_reported),
    };
    return RUN_TESTS(tests);
}
