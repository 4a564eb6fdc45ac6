/* Options from a string, the environment, argv and files, and how bad ones are refused. */
#include "spy.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define assert_file(name) assert_saw("open", textf("0 open %s", name))

static void open_and_close(const char *text)
{
    start(text);
    finish_quietly();
}

/* Sets $SIMTRACK for one open only, so that a failure does not spread to other tests. */
static void start_in_environment(simtrack_options *options, const char *variable)
{
    setenv("SIMTRACK", variable, 1);
    stderr_capture();
    tracker = simtrack_open_with(options, NULL);
    unsetenv("SIMTRACK");
    simtrack_options_free(options);
    assert_non_null(tracker);
    root = simtrack_root(tracker);
}

static char **split(const char *line, int *argc)
{
    char **argv = until_teardown(g_strsplit(line, " ", -1));
    for (*argc = 0; argv[*argc]; ++*argc)
        until_teardown(argv[*argc]);
    return argv;
}

static void assert_left(char **argv, int argc, const char *line)
{
    assert_int_equal(g_strv_length(argv), argc);
    assert_string_equal(until_teardown(g_strjoinv(" ", argv)), line);
}

static void a_string_splits_as_in_a_shell_and_the_last_value_wins(void **state UNUSED)
{
    static const char *const cases[][2] = {
        {"", "default"},
        {"--spy-file a", "a"},
        {"--spy-file=a=b", "a=b"},
        {"--spy-file 'two words'", "two words"},
        {"--spy-file=\"it's\"\\ here", "it's here"},
        {"\t--spy-file a\n--spy-file b ", "b"},
        {"--spy-file port#2", "port#2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        open_and_close(cases[i][0]);
        assert_file(cases[i][1]);
    }
}

static void no_options_write_no_file(void **state UNUSED)
{
    assert_true(simtrack_close(simtrack_open(NULL, NULL), NULL));
    simtrack_tracker *blank = simtrack_open(" ", NULL);
    assert_non_null(blank);
    assert_false(simtrack_lane_on(simtrack_lane_new(simtrack_root(blank), "lane")));
    assert_true(simtrack_close(blank, NULL));
    assert_string_equal(RUN("ls").out, "");
}

static void the_environment_outranks_the_string_and_argv_outranks_both(void **state UNUSED)
{
    int argc = 0;
    char **argv = split("model --spy-file argv --spy-filter abc=trace", &argc);
    simtrack_options *options = spy_options("--spy-file string --twin-file string --spy-filter a=trace");
    simtrack_options_take_args(options, &argc, argv, NULL);
    start_in_environment(options, "--spy-file environment --twin-file environment --spy-filter ab=off");
    assert_true(simtrack_lane_on(simtrack_lane_new(root, "a")));
    simtrack_instant(simtrack_lane_at(root, "a"), "x");
    simtrack_instant(simtrack_lane_at(root, "ab"), "x");
    simtrack_instant(simtrack_lane_at(root, "abc"), "x");
    finish_quietly();
    assert_file("argv");
    assert_string_equal(seen(TWIN, "open"), "0 open environment");
    assert_saw("instant", "0 instant a x; 0 instant abc x");
}

static void a_bad_option_in_the_environment_says_where_it_came_from(void **state UNUSED)
{
    setenv("SIMTRACK", "--spy-level loud", 1);
    const char *message = refusal("");
    unsetenv("SIMTRACK");
    assert_contains(message, "$SIMTRACK: --spy-level: 'loud'");
}

static void the_environment_can_be_ignored(void **state UNUSED)
{
    simtrack_options *options = spy_options("--spy");
    simtrack_options_ignore_environment(options);
    start_in_environment(options, "--nonsense");
    finish_quietly();
    assert_file("default");
}

static void options_set_one_by_one_need_no_quoting(void **state UNUSED)
{
    simtrack_options *options = spy_options("");
    simtrack_options_set(options, "spy-file", "it's a \"name\"");
    simtrack_options_set(options, "twin", NULL);
    start_with(options);
    finish_quietly();
    assert_file("it's a \"name\"");
    assert_string_equal(seen(TWIN, "open"), "0 open default");
}

static void the_models_own_flags_stay_in_argv(void **state UNUSED)
{
    int argc = 0;
    char **argv = split(
        "model --seed 4 --perfetto-file out.pftrace in.txt --time-unit=1ps -v --texture -- --null", &argc);
    simtrack_tracker *opened = simtrack_open_args(NULL, &argc, argv, NULL);
    assert_non_null(opened);
    assert_true(simtrack_close(opened, NULL));
    assert_left(argv, argc, "model --seed 4 in.txt -v --texture -- --null");
    assert_true(file_exists("out.pftrace"));
}

static void a_prefix_leaves_a_host_its_flags_of_the_same_name(void **state UNUSED)
{
    int argc = 0;
    char **argv = split("host --spy-file theirs --track-spy-file ours --strict", &argc);
    simtrack_options *options = spy_options("");
    simtrack_options_take_args(options, &argc, argv, "track-");
    assert_contains(simtrack_options_help(options), "--track-time-unit");
    start_with(options);
    finish_quietly();
    assert_left(argv, argc, "host --spy-file theirs --strict");
    assert_file("ours");
}

static void argv_takes_an_options_file_and_refuses_a_mistyped_perfetto_flag(void **state UNUSED)
{
    int argc = 0;
    char **argv = split("model @options --stats-period 5", &argc);
    file_write("options", "--perfetto-file from-file.pftrace");
    assert_true(simtrack_close(simtrack_open_args(NULL, &argc, argv, NULL), NULL));
    assert_left(argv, argc, "model --stats-period 5");
    assert_true(file_exists("from-file.pftrace"));

    simtrack_error *error = NULL;
    argv = split("model --perfetto-flie x", &argc);
    assert_null(simtrack_open_args(NULL, &argc, argv, &error));
    assert_contains(take_message(error), "--perfetto-flie");
}

static void help_names_the_options(void **state UNUSED)
{
    static const char *const names[] = {
        "--perfetto", "--null",   "filter-regex",           "--time-unit",           "--plugin",
        "--off",      "--strict", "--monitor-window-ticks", "--perfetto-full-names", "@FILE"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(simtrack_options_help(NULL), names[i]);
    simtrack_options *options = spy_options("");
    assert_contains(simtrack_options_help(options), "writes down each call");
    simtrack_options_free(options);
}

static void an_options_file_works_as_people_save_it(void **state UNUSED)
{
    static const char *const files[] = {
        "# a comment's quote\n--spy-level off # trailing\n\n--spy-filter 'port#2=trace'\n--spy-file 'a b'\n",
        "\xef\xbb\xbf--spy-level off\r\n# comment\r\n--spy-filter port#2=trace\r\n--spy-file \"a b\"\r\n",
        "--spy-level off \\\r\n  --spy-filter=port#2=trace \\\r\n  --spy-file a\\ b",
        "--spy-level\toff\r# comment\r--spy-filter port#2=trace\r@inner\r",
    };
    file_write("inner", "--spy-file 'a b' # no last newline");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        file_write("options", files[i]);
        start("--spy-file earlier @options");
        assert_false(simtrack_lane_on(simtrack_lane_new(root, "port")));
        assert_true(simtrack_lane_on(simtrack_lane_new(root, "port")));
        finish_quietly();
        assert_file("a b");
    }
    file_write("options", "# nothing but a comment\n");
    open_and_close("@options");

    /* As Windows PowerShell writes it. */
    gsize size = 0;
    const char *utf16 =
        until_teardown(g_convert("--spy-file größe\r\n", -1, "UTF-16", "UTF-8", NULL, &size, NULL));
    assert_true(g_file_set_contents("options", utf16, (gssize)size, NULL));
    open_and_close("@options");
    assert_file("größe");
}

static void off_turns_off_the_backends_named_so_far(void **state UNUSED)
{
    start("--perfetto --off --twin");
    SIMTRACK_INFO(simtrack_entity_new(root, "e"), "hello");
    finish_quietly();
    assert_saw("open log", "");
    assert_string_equal(seen(TWIN, "log"), "0 log e I hello");
    assert_false(file_exists("trace.pftrace"));
}

static void warnings_and_errors_go_to_standard_error_unless_off_is_given(void **state UNUSED)
{
    start("");
    simtrack_entity *e = simtrack_entity_at(root, "top::dram");
    SIMTRACK_ERROR(e, "on fire");
    SIMTRACK_WARN(e, "warm");
    SIMTRACK_INFO(e, "fine");
    const char *printed = finish();
    assert_contains(printed, "on fire");
    assert_contains(printed, "warm");
    assert_int_equal(count_occurrences(printed, "top::dram"), 2);

    start("--off");
    SIMTRACK_ERROR(simtrack_entity_new(root, "e"), "on fire");
    finish_quietly();
}

static void the_null_backend_is_off_until_given_a_level(void **state UNUSED)
{
    start("--off --null");
    assert_false(simtrack_lane_on(simtrack_lane_new(root, "l")));
    finish_quietly();
    start("--off --null-level trace");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    assert_int_not_equal(simtrack_begin(lane, "dropped"), 0);
    finish_quietly();
    assert_string_equal(RUN("ls").out, "");
}

static void time_units_are_exact_fractions_of_a_nanosecond(void **state UNUSED)
{
    static const char *const cases[][2] = {
        {"1ns", "1/1"},   {"1ps", "1/1000"}, {"250ps", "1/4"},     {"1fs", "1/1000000"},
        {"2.5ns", "5/2"}, {"1us", "1000/1"}, {"1ms", "1000000/1"}, {"1s", "1000000000/1"},
        {"3GHz", "1/3"},  {"1.6GHz", "5/8"}, {"100MHz", "10/1"},   {"32kHz", "31250/1"},
        {"cycle", "0/0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        open_and_close(textf("--time-unit %s", cases[i][0]));
        assert_saw("unit", textf("0 unit %s", cases[i][1]));
    }
}

static void a_window_takes_ticks_or_a_time_and_leaves_out_its_end(void **state UNUSED)
{
    start("--spy-from 1ns --spy-until 7 --time-unit 250ps");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    for (uint64_t tick = 0; tick < 10; tick++) {
        at(tick);
        simtrack_instant(lane, "x");
    }
    finish_quietly();
    assert_saw("instant", "4 instant l x; 5 instant l x; 6 instant l x");
}

static void a_file_name_can_hold_the_process_id_and_the_rank(void **state UNUSED)
{
    open_and_close("--spy-file run-%p.out");
    assert_file(textf("run-%d.out", getpid()));
    setenv("OMPI_COMM_WORLD_RANK", "12", 1);
    open_and_close("--spy-file %r-100%%");
    unsetenv("OMPI_COMM_WORLD_RANK");
    assert_file("12-100%");
}

static void bad_options_are_named_and_touch_no_file(void **state UNUSED)
{
    static const char *const cases[][2] = {
        {"--prefetto", "--prefetto"},
        {"--perfetto-flie x", "--perfetto-flie"},
        {"stray", "stray"},
        {"--spy-level", "--spy-level"},
        {"--strict=maybe", "--strict"},
        {"--spy-file 'unclosed", "quot"},
        {"--spy-level loud", "loud"},
        {"--spy-filter cpu", "cpu"},
        {"--spy-filter cpu=loud", "loud"},
        {"--spy-filter 'cpu(=info'", "cpu("},
        {"--spy-filter-regex '*cpu'", "*cpu"},
        {"--monitor-window-ticks 5 --monitor-filter-regex '[a'", "[a"},
        {"--monitor-window-ticks often", "often"},
        {"--time-unit 3parsecs", "3parsecs"},
        {"--time-unit 0ns", "0ns"},
        {"--time-unit=-1ns", "-1ns"},
        {"--time-unit 5", "--time-unit"},
        {"--spy-from soon", "soon"},
        {"--spy-from 99999999999999999999", "99999999999999999999"},
        {"--spy-from 1us --time-unit cycle", "1us"},
        {"--spy-from 9 --spy-until 3", "--spy-until"},
        {"--perfetto-time fake", "fake"},
        {"--perfetto-time real --time-unit cycle", "cycle"},
        {"--perfetto-objects -1", "-1"},
        {"--perfetto-ring 1X", "1X"},
        {"--signals maybe", "maybe"},
        {"--plugin ./missing.so", "missing.so"},
        {"--plugin ./old.pftrace", "old.pftrace"},
        {"@missing", "missing"},
        {"@folder", "folder"},
        {"@loop", "loop"},
        {"@typo", "typo"},
        {"--text-file no/such/folder.txt", "no/such/folder.txt"},
        {"--text-file folder", "folder"},
        {"--perfetto-file - --text", "standard output with --text"},
        {"--stats --perfetto-file -", "standard output with --stats"},
        {"--text-file old.pftrace", "old.pftrace"},
        {"--stats-file no/such/folder.json", "no/such/folder.json"},
    };
    file_write("old.pftrace", "precious");
    file_write("loop", "@loop");
    file_write("typo", "--spy\n--spy-levle info\n");
    assert_int_equal(mkdir("folder", 0777), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(refusal(textf("--perfetto-file old.pftrace %s", cases[i][0])), cases[i][1]);
        assert_string_equal(file_read("old.pftrace", NULL), "precious");
    }
    assert_contains(refusal("--perfetto-file no/such/folder.pftrace"), "no/such/folder.pftrace");
    refusal("--perfetto-file new.pftrace --text-file no/such/folder.txt");
    assert_string_equal(RUN("ls").out, "folder\nloop\nold.pftrace\ntypo\n");
}

static void a_failed_open_is_printed_only_if_the_model_takes_no_error(void **state UNUSED)
{
    stderr_capture();
    refusal("--taken");
    assert_null(simtrack_open("--prefetto", NULL));
    assert_string_equal(stderr_release(), "simtrack: unknown option --prefetto\n");
}

static void a_window_that_the_run_never_reached_is_named_at_close(void **state UNUSED)
{
    start("--spy-from 1us --twin-from 999");
    at(999);
    assert_string_equal(finish(),
                        "simtrack: warning: the run ended at tick 999, before --spy-from (tick 1000)\n");
}

static void a_bad_filter_in_mid_run_is_named_and_changes_nothing(void **state UNUSED)
{
    start("");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    simtrack_error *regex = NULL, *backend = NULL;
    assert_false(simtrack_filter(tracker, NULL, "l(=off", &regex));
    assert_false(simtrack_filter(tracker, "spie", "l=off", &backend));
    assert_contains(take_message(regex), "l(");
    assert_contains(take_message(backend), "spie");
    assert_true(simtrack_lane_on(lane));
    finish_quietly();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_string_splits_as_in_a_shell_and_the_last_value_wins),
        TEST(no_options_write_no_file),
        TEST(the_environment_outranks_the_string_and_argv_outranks_both),
        TEST(a_bad_option_in_the_environment_says_where_it_came_from),
        TEST(the_environment_can_be_ignored),
        TEST(options_set_one_by_one_need_no_quoting),
        TEST(the_models_own_flags_stay_in_argv),
        TEST(a_prefix_leaves_a_host_its_flags_of_the_same_name),
        TEST(argv_takes_an_options_file_and_refuses_a_mistyped_perfetto_flag),
        TEST(help_names_the_options),
        TEST(an_options_file_works_as_people_save_it),
        TEST(off_turns_off_the_backends_named_so_far),
        TEST(warnings_and_errors_go_to_standard_error_unless_off_is_given),
        TEST(the_null_backend_is_off_until_given_a_level),
        TEST(time_units_are_exact_fractions_of_a_nanosecond),
        TEST(a_window_takes_ticks_or_a_time_and_leaves_out_its_end),
        TEST(a_file_name_can_hold_the_process_id_and_the_rank),
        TEST(bad_options_are_named_and_touch_no_file),
        TEST(a_failed_open_is_printed_only_if_the_model_takes_no_error),
        TEST(a_window_that_the_run_never_reached_is_named_at_close),
        TEST(a_bad_filter_in_mid_run_is_named_and_changes_nothing),
    };
    return RUN_TESTS(tests);
}
