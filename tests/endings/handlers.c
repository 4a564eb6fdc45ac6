/* Which signals simtrack takes, and how it lives with a model's own handlers. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "endings/ticker.h"

#define TICKS 1000
#define HANDLED 42

static struct ticker start_ticking(const char *options)
{
    struct ticker ticker = ticker_new(open_run(options), 0);
    ticker_run_until(&ticker, TICKS);
    return ticker;
}

static uint64_t ticks_in(const char *path)
{
    return tally_of_replay(PATHS(path)).units[0].end;
}

static void (*handler_of(int signal_number))(int)
{
    struct sigaction action;
    assert_int_equal(sigaction(signal_number, NULL, &action), 0);
    return action.sa_handler;
}

static void do_nothing(int signal_number UNUSED) {}

static void check_dispositions(void *argument UNUSED)
{
    signal(SIGINT, do_nothing);
    signal(SIGHUP, SIG_IGN);
    simtrack_tracker *first = open_run("--perfetto"), *second = open_run("--text-file log.txt");
    assert_true(handler_of(SIGINT) == do_nothing && handler_of(SIGHUP) == SIG_IGN);
    assert_true(handler_of(SIGTERM) != SIG_DFL && handler_of(SIGCHLD) == SIG_DFL);
    signal(SIGUSR1, do_nothing);
    close_run(first);
    assert_true(handler_of(SIGTERM) != SIG_DFL);
    close_run(second);
    assert_true(handler_of(SIGTERM) == SIG_DFL && handler_of(SIGSEGV) == SIG_DFL);
    assert_true(handler_of(SIGINT) == do_nothing && handler_of(SIGUSR1) == do_nothing);
}

static void only_default_signals_are_taken_and_close_gives_them_back(void **state UNUSED)
{
    assert_status(run_function(check_dispositions, NULL), 0);
}

static void check_nothing_is_taken(void *options)
{
    simtrack_tracker *tracker = open_run(options);
    for (int number = 1; number <= SIGSYS; number++)
        assert_true(number == SIGKILL || number == SIGSTOP || handler_of(number) == SIG_DFL);
    close_run(tracker);
}

static void no_signal_is_taken_with_signals_off_or_nothing_to_save(void **state UNUSED)
{
    assert_status(run_function(check_nothing_is_taken, (void *)"--perfetto --signals off"), 0);
    assert_status(run_function(check_nothing_is_taken, (void *)""), 0);
}

static void tick_and_raise(void *signal_number)
{
    start_ticking("--perfetto --text-file trace.txt --text-level trace");
    struct ticker other = ticker_new(open_run("--perfetto-file other.pftrace"), 0);
    ticker_run_until(&other, TICKS / 2);
    raise(GPOINTER_TO_INT(signal_number));
}

static void a_batch_systems_signals_save_every_backend_of_every_tracker(void **state UNUSED)
{
    static const int signals[] = {SIGHUP,  SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
                                  SIGALRM, SIGPIPE, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        assert_int_equal(run_function(tick_and_raise, GINT_TO_POINTER(signals[i])).signal, signals[i]);
        assert_int_equal(ticks_in("trace.pftrace"), TICKS);
        assert_int_equal(ticks_in("trace.txt"), TICKS);
        assert_int_equal(ticks_in("other.pftrace"), TICKS / 2);
    }
}

static void verify_names_the_signal_that_ended_a_run(void **state UNUSED)
{
    run_function(tick_and_raise, GINT_TO_POINTER(SIGSEGV));
    struct outcome outcome = RUN(build_path("simtrack"), "verify", "trace.pftrace");
    assert_contains(textf("%s%s", outcome.out, outcome.err), "SIGSEGV");
}

static void flush_and_leave(int signal_number)
{
    simtrack_flush_from_signal(signal_number);
    _exit(HANDLED);
}

static void leave_by_exit(int signal_number UNUSED)
{
    exit(HANDLED); /* NOLINT(bugprone-signal-handler,cert-sig30-c): models do it all the same */
}

static void (*earlier_handler)(int);

static void chain_and_leave(int signal_number)
{
    earlier_handler(signal_number);
    _exit(HANDLED);
}

struct handling {
    const struct mode *mode;
    void (*handler)(int);
};

static void tick_with_own_handler(void *argument)
{
    const struct handling *handling = argument;
    start_ticking(textf("%s --signals %s", handling->mode->options,
                        handling->handler == flush_and_leave ? "off" : "on"));
    earlier_handler = handler_of(SIGTERM);
    assert_int_equal(sigaction(SIGTERM, &(struct sigaction){.sa_handler = handling->handler}, NULL), 0);
    raise(SIGTERM);
}

static void a_models_handler_saves_the_run_by_the_flush_by_exit_or_by_chaining(void **state UNUSED)
{
    void (*const handlers[])(int) = {flush_and_leave, leave_by_exit, chain_and_leave};
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++) {
            remove_files();
            assert_status(run_function(tick_with_own_handler, &(struct handling){mode, handlers[i]}),
                          HANDLED);
            struct tally tally = tally_of_replay(files_of(mode));
            assert_int_equal(tally.units[0].end, TICKS);
            assert_true(tally.caveats & SIMTRACK_CAVEAT_UNFINISHED);
        }
    }
}

#define LONG_RUN 40000

static void tick_under_a_rain_of_flushes(void *options)
{
    timer_t timer;
    struct sigaction action = {.sa_handler = simtrack_flush_from_signal};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    assert_int_equal(sigaction(SIGUSR1, &action, NULL), 0);
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    simtrack_tracker *tracker = open_run(options);
    struct ticker ticker = ticker_new(tracker, 0);
    struct rng rng = {1};
    while (ticker.done < LONG_RUN) {
        struct itimerspec soon = {.it_value.tv_nsec = 1 + (long)rng_below(&rng, 40000)};
        assert_int_equal(timer_settime(timer, 0, &soon, NULL), 0);
        ticker_run_until(&ticker, ticker.done + LONG_RUN / 40);
    }
    assert_int_equal(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 50000}, NULL), 0);
    close_run(tracker);
}

static void a_run_goes_on_unharmed_after_a_flush_from_a_handler(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        remove_files();
        assert_status(run_function(tick_under_a_rain_of_flushes, (void *)mode->options), 0);
        struct tally tally = tally_of_replay(files_of(mode));
        assert_true(mode->is_ring || tally.units[0].first == 0);
        assert_int_equal(tally.units[0].end, LONG_RUN);
        assert_false(tally.caveats & SIMTRACK_CAVEAT_UNFINISHED);
        if (mode->is_durable)
            assert_int_equal(tally_of_perfetto(mode->file).units[0].end, LONG_RUN);
    }
}

static void *do_nothing_in_thread(void *argument)
{
    return argument;
}

/* glibc finds the damage, and aborts, while it holds the heap's lock. */
static void damage_the_heap(void *argument UNUSED)
{
    pthread_t thread;
    start_ticking("--perfetto-compress --text-file trace.txt --text-level trace");
    assert_int_equal(pthread_create(&thread, NULL, do_nothing_in_thread, NULL), 0);
    pthread_join(thread, NULL);
    void *volatile block = malloc(20000), *volatile guard = malloc(20000);
    free(block);
    free(block); /* NOLINT(clang-analyzer-unix.Malloc) */
    free(guard);
}

static void a_crash_inside_malloc_is_saved_too(void **state UNUSED)
{
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer's heap ends the process by itself, so only a plain abort can be tried. */
    (void)damage_the_heap;
    assert_int_equal(run_function(tick_and_raise, GINT_TO_POINTER(SIGABRT)).signal, SIGABRT);
#else
    assert_int_equal(run_function(damage_the_heap, NULL).signal, SIGABRT);
#endif
    assert_int_equal(ticks_in("trace.pftrace"), TICKS);
    assert_int_equal(ticks_in("trace.txt"), TICKS);
}

static simtrack_tracker *closed_at_exit;

static void close_at_exit(void)
{
    simtrack_close(closed_at_exit, NULL);
}

static void leave_closing_to_atexit(void *argument UNUSED)
{
    atexit(close_at_exit);
    closed_at_exit = simtrack_entity_tracker(start_ticking("--perfetto").entity);
}

static void a_close_from_atexit_is_a_proper_close(void **state UNUSED)
{
    assert_status(run_function(leave_closing_to_atexit, NULL), 0);
    struct tally tally = tally_of_replay(PATHS("trace.pftrace"));
    assert_int_equal(tally.units[0].end, TICKS);
    assert_int_equal(tally.caveats, 0);
}

static void schedule_and_exit(void *argument UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto --time-unit cycle --monitor-window-ticks 100");
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    simtrack_stay(link, simtrack_object_new(link, "packet", 64), 10, 32);
    simtrack_begin(simtrack_lane_new(link, "lane"), "open");
}

static void exit_plays_what_is_scheduled_and_leaves_activities_open(void **state UNUSED)
{
    assert_status(run_function(schedule_and_exit, NULL), 0);
    assert_perfetto("trace.pftrace", "SELECT name, ts, dur FROM timeline ORDER BY ts",
                    "open,0,-1\npacket,10,22",
                    "SELECT ts, value FROM samples WHERE path = 'link::bandwidth' ORDER BY ts", "0,2\n32,0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_default_signals_are_taken_and_close_gives_them_back),
        TEST(no_signal_is_taken_with_signals_off_or_nothing_to_save),
        TEST(a_batch_systems_signals_save_every_backend_of_every_tracker),
        TEST(verify_names_the_signal_that_ended_a_run),
        TEST(a_models_handler_saves_the_run_by_the_flush_by_exit_or_by_chaining),
        TEST(a_run_goes_on_unharmed_after_a_flush_from_a_handler),
        TEST(a_crash_inside_malloc_is_saved_too),
        TEST(a_close_from_atexit_is_a_proper_close),
        TEST(exit_plays_what_is_scheduled_and_leaves_activities_open),
    };
    return RUN_TESTS(tests);
}
