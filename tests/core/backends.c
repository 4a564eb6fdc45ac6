/* The backend interface: several at once, their life and options, and plugins. */
#include "spy.h"

static void each_backend_has_its_own_filters_and_window(void **state UNUSED)
{
    start("--spy-filter ^b=off --twin-filter ^a=info --twin-from 5 --perfetto-filter-regex ^b");
    simtrack_entity *a = simtrack_entity_new(root, "a"), *b = simtrack_entity_new(root, "b");
    simtrack_lane *lanes[] = {simtrack_lane_new(a, "l"), simtrack_lane_new(b, "l")};
    for (uint64_t tick = 0; tick <= 5; tick += 5) {
        at(tick);
        simtrack_instant(lanes[0], "x");
        simtrack_instant(lanes[1], "x");
        SIMTRACK_INFO(a, "said");
    }
    finish_quietly();
    assert_saw("instant log", "0 instant a::l x; 0 log a I said; 5 instant a::l x; 5 log a I said");
    assert_string_equal(seen(TWIN, "instant log"), "5 instant b::l x; 5 log a I said");
    assert_perfetto("trace.pftrace", "SELECT path, ts FROM timeline", "b::l,0\nb::l,5");
}

static void a_backend_is_opened_started_flushed_closed_and_freed(void **state UNUSED)
{
    start("");
    assert_non_null(simtrack_backend_stream(tracker, "spy"));
    assert_null(simtrack_backend_stream(tracker, "twin"));
    assert_true(simtrack_flush(tracker, NULL));
    assert_saw("open start flush", "0 open default; 0 start; 0 flush");
    finish_quietly();
    assert_saw("close free", "0 close mistakes=0 open=0; 0 free");
}

static void two_trackers_share_a_process_and_nothing_else(void **state UNUSED)
{
    simtrack_tracker *trackers[] = {simtrack_open("--perfetto-file 0.pftrace", NULL),
                                    simtrack_open("--perfetto-file 1.pftrace", NULL)};
    simtrack_set_time(trackers[0], 50);
    simtrack_set_time(trackers[1], 7);
    simtrack_instant(simtrack_lane_new(simtrack_root(trackers[0]), "l"), "first");
    simtrack_lane *lane = simtrack_lane_new(simtrack_root(trackers[1]), "l");
    assert_true(simtrack_close(trackers[0], NULL));
    simtrack_instant(lane, "second");
    assert_true(simtrack_close(trackers[1], NULL));
    assert_perfetto("0.pftrace", "SELECT path, name, ts FROM timeline", "l,first,50");
    assert_perfetto("1.pftrace", "SELECT path, name, ts FROM timeline", "l,second,7");
}

/* ---- A backend that has options of its own, fails on request, and counts in its word on each node */

static struct {
    const simtrack_host *host;
    uint64_t size, instants;
    bool flag;
} picky;

static bool succeeds_at(const char *step)
{
    if (g_strcmp0(picky.host->option(picky.host, "fail"), step) != 0)
        return true;
    (picky.host->fail)(picky.host, "no %s today", step);
    return false;
}

static bool picky_open(const simtrack_host *host, void **self)
{
    *self = &picky;
    picky.host = host;
    picky.size = 1;
    picky.flag = host->option(host, "flag") != NULL;
    return host->number(host, "size", true, &picky.size) && succeeds_at("open");
}

static bool picky_start(void *self UNUSED)
{
    return succeeds_at("start");
}

static bool picky_flush(void *self UNUSED)
{
    return succeeds_at("flush");
}

static bool picky_close(void *self UNUSED, const simtrack_run *run UNUSED)
{
    return succeeds_at("close");
}

static void picky_instant(void *self UNUSED, const simtrack_node *node UNUSED, simtrack_data *data,
                          uint64_t tick UNUSED, const simtrack_slice *slice UNUSED,
                          simtrack_data *slot UNUSED)
{
    picky.instants = ++data->word;
}

static simtrack_options *with_picky(const char *text)
{
    static const simtrack_backend_option own[] = {
        {"size", "SIZE", "a size"}, {"flag", NULL, "a flag"}, {"fail", "STEP", "where to fail"}, {0}};
    static const simtrack_backend backend = {
        .size = sizeof backend,
        .abi = SIMTRACK_BACKEND_ABI,
        .name = "picky",
        .help = "fails on request",
        .default_level = SIMTRACK_LEVEL_TRACE,
        .options = own,
        .open = picky_open,
        .start = picky_start,
        .close = picky_close,
        .flush = picky_flush,
        .instant = picky_instant,
    };
    simtrack_options *options = spy_options(text);
    simtrack_options_add_backend(options, &backend, NULL);
    return options;
}

static const char *refusal_of(simtrack_options *options)
{
    simtrack_error *error = NULL;
    assert_null(simtrack_open_with(options, &error));
    simtrack_options_free(options);
    return take_message(error);
}

static void a_backend_reads_its_own_options(void **state UNUSED)
{
    start_with(with_picky("--picky"));
    finish_quietly();
    assert_true(picky.size == 1 && !picky.flag);
    start_with(with_picky("--picky-size 2K --picky-flag --picky-size=3G"));
    finish_quietly();
    assert_true(picky.size == UINT64_C(3) << 30 && picky.flag);
    assert_contains(refusal_of(with_picky("--picky-size huge")), "--picky-size");
    assert_contains(refusal_of(with_picky("--picky-size 99999999999G")), "99999999999G");
}

static void a_backend_keeps_a_word_on_each_node(void **state UNUSED)
{
    start_with(with_picky("--picky --perfetto"));
    simtrack_lane *busy = simtrack_lane_new(root, "busy");
    simtrack_instant(busy, "x");
    simtrack_instant(simtrack_lane_new(root, "other"), "x");
    assert_int_equal(picky.instants, 1);
    simtrack_instant(busy, "x");
    assert_int_equal(picky.instants, 2);
    finish_quietly();
}

static void when_one_backend_cannot_open_the_others_are_freed_unstarted(void **state UNUSED)
{
    assert_contains(refusal_of(with_picky("--spy --picky-fail open")), "no open today");
    assert_saw("open start close free", "0 open default; 0 free");
    assert_contains(refusal_of(with_picky("--spy --picky-fail start")), "no start today");
    assert_saw("free", "0 free");
}

static void flush_and_close_return_a_backends_error_and_still_serve_the_others(void **state UNUSED)
{
    simtrack_error *flush_error = NULL, *close_error = NULL;
    start_with(with_picky("--picky-fail flush --spy"));
    assert_false(simtrack_flush(tracker, &flush_error));
    assert_contains(take_message(flush_error), "no flush today");
    assert_saw("flush", "0 flush");
    simtrack_close(tracker, NULL);
    stderr_release();

    start_with(with_picky("--picky-fail close --spy"));
    assert_false(simtrack_close(tracker, &close_error));
    stderr_release();
    assert_contains(take_message(close_error), "no close today");
    assert_saw("close free", "0 close mistakes=0 open=0; 0 free");
}

static simtrack_options *offering(const simtrack_backend *backend)
{
    simtrack_options *options = spy_options("");
    simtrack_options_add_backend(options, backend, NULL);
    return options;
}

static void a_backend_with_a_bad_or_taken_name_is_refused(void **state UNUSED)
{
    static const char *const names[] = {"perfetto", "spy", "Two Words"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        simtrack_backend backend = spy_backend(names[i]);
        assert_contains(refusal_of(offering(&backend)), names[i]);
    }
}

static void a_table_from_a_later_release_is_used_as_far_as_it_is_known(void **state UNUSED)
{
    struct {
        simtrack_backend known;
        void (*later[4])(void);
    } longer = {.known = {.size = sizeof longer,
                          .abi = SIMTRACK_BACKEND_ABI,
                          .name = "later",
                          .default_level = SIMTRACK_LEVEL_TRACE,
                          .instant = picky_instant}};
    simtrack_options *options = offering(&longer.known);
    simtrack_options_add(options, "--later");
    picky.instants = 0;
    start_with(options);
    simtrack_instant(simtrack_lane_new(root, "l"), "x");
    finish_quietly();
    assert_int_equal(picky.instants, 1);
}

/* ---- Plugins, compiled here from the public headers and linked against nothing */

static void compile_plugin(const char *flag)
{
    assert_status(RUN("cc", "-shared", "-fPIC", "-Wl,--no-undefined", "-I", source_path("src/include"), flag,
                      source_path("tests/install/plugin.c"), "-o", "echo.so"),
                  0);
}

static void run_model(void *options)
{
    simtrack_tracker *own = simtrack_open(options, NULL);
    simtrack_entity *top = simtrack_entity_new(simtrack_root(own), "top");
    simtrack_set_time(own, 3);
    simtrack_value(simtrack_monitor_new(top, "shown", ""), 1.5);
    simtrack_value(simtrack_monitor_new(top, "hidden", ""), 2.5);
    simtrack_object_end(top, simtrack_object_new(top, "packet", 0));
    simtrack_close(own, NULL);
}

static const char *output_of_model(const char *options)
{
    struct outcome outcome = run_function(run_model, (void *)options);
    assert_status(outcome, 0);
    return outcome.out;
}

static void a_plugin_gets_events_filters_and_options_of_its_own(void **state UNUSED)
{
    compile_plugin("-O2");
    assert_string_equal(output_of_model("--plugin ./echo.so --echo-prefix '> ' --echo-filter hidden=off"),
                        "> top::shown 3 1.5\nnew packet\n");
    assert_contains(output_of_model("--echo --plugin echo.so"), "top::hidden 3 2.5");
}

static void a_plugins_flags_are_taken_from_argv_wherever_it_is_loaded(void **state UNUSED)
{
    compile_plugin("-O2");
    const char *argv[] = {"model", "--echo-prefix", "x", "--seed", "--plugin=./echo.so", NULL};
    int argc = 5;
    simtrack_tracker *own = simtrack_open_args(NULL, &argc, (char **)argv, NULL);
    assert_non_null(simtrack_backend_stream(own, "echo"));
    assert_true(simtrack_close(own, NULL));
    assert_int_equal(argc, 2);
    assert_string_equal(argv[1], "--seed");
}

static void a_plugin_with_a_shorter_table_loses_only_the_later_functions(void **state UNUSED)
{
    compile_plugin("-DTABLE_SIZE=offsetof(simtrack_backend, object)");
    assert_string_equal(output_of_model("--plugin ./echo.so --echo"),
                        "top::shown 3 1.5\ntop::hidden 3 2.5\n");
}

static void a_plugin_of_another_abi_is_refused_with_both_versions(void **state UNUSED)
{
    compile_plugin("-DTABLE_ABI=77");
    const char *message = refusal("--plugin ./echo.so --echo");
    assert_contains(message, "echo");
    assert_contains(message, "77");
    assert_contains(message, G_STRINGIFY(SIMTRACK_BACKEND_ABI));
}

static void a_library_that_is_no_plugin_is_refused(void **state UNUSED)
{
    compile_plugin("-Dsimtrack_plugin=something_else");
    assert_contains(refusal("--plugin ./echo.so"), "simtrack_plugin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_backend_has_its_own_filters_and_window),
        TEST(a_backend_is_opened_started_flushed_closed_and_freed),
        TEST(two_trackers_share_a_process_and_nothing_else),
        TEST(a_backend_reads_its_own_options),
        TEST(a_backend_keeps_a_word_on_each_node),
        TEST(when_one_backend_cannot_open_the_others_are_freed_unstarted),
        TEST(flush_and_close_return_a_backends_error_and_still_serve_the_others),
        TEST(a_backend_with_a_bad_or_taken_name_is_refused),
        TEST(a_table_from_a_later_release_is_used_as_far_as_it_is_known),
        TEST(a_plugin_gets_events_filters_and_options_of_its_own),
        TEST(a_plugins_flags_are_taken_from_argv_wherever_it_is_loaded),
        TEST(a_plugin_with_a_shorter_table_loses_only_the_later_functions),
        TEST(a_plugin_of_another_abi_is_refused_with_both_versions),
        TEST(a_library_that_is_no_plugin_is_refused),
    };
    return RUN_TESTS(tests);
}
