/* Stops a child in every way, at many seeded points, in every mode, and counts what its files hold. */
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "endings/ticker.h"

#define POINTS 6
#define LATEST_POINT 30000
/* No tick takes fewer than 12 bytes, and a stream has four buffers of 256K. */
#define BUFFERED_TICKS (4 * 256 * 1024 / 12)
/* Three quarters of a 64K ring, at no more than 64 bytes a tick. */
#define RING_TICKS (48 * 1024 / 64)

struct ending {
    const char *name;
    void (*happen)(void); /* NULL if a timer sends the signal, which then lands anywhere */
    int signal;
};

struct trial {
    const struct ending *ending;
    const struct mode *mode;
    uint64_t point, delay_ns;
    unsigned threads;
    /* The child fills these in. */
    _Atomic uint64_t done[MAX_TICKERS];
    uint64_t flushed;
};

static void call_exit(void)
{
    exit(3);
}

static void touch_forbidden_page(void)
{
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static volatile bool goes_deeper = true;

static __attribute__((noinline)) void overflow_stack(void)
{
    volatile char frame[4096];
    frame[0] = 0;
    if (goes_deeper)
        overflow_stack();
    frame[1] = frame[0];
}

static void send_signal_later(int signal_number, uint64_t delay_ns)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    assert_int_equal(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = (long)delay_ns}, NULL),
                     0);
}

static void record_alone(void *argument)
{
    struct trial *trial = argument;
    simtrack_tracker *tracker = open_run(trial->mode->options);
    struct ticker ticker = ticker_new(tracker, 0);
    if (trial->ending->signal == SIGKILL) {
        ticker_run_until(&ticker, trial->flushed = trial->point / 4 + 1);
        assert_true(simtrack_flush(tracker, NULL));
    }
    ticker_run_until(&ticker, trial->point);
    trial->done[0] = ticker.done;
    if (trial->ending->happen)
        trial->ending->happen();
    send_signal_later(trial->ending->signal, trial->delay_ns);
    for (;;) {
        ticker_step(&ticker);
        trial->done[0] = ticker.done;
    }
}

static void wait_for_the_end(void)
{
    for (;;)
        pause();
}

struct worker {
    struct trial *trial;
    struct ticker ticker;
    _Atomic uint64_t done;
    struct worker *all;
};

/* The others go on while the ending is handled, so what counts is how far they were just before it. */
static void *work(void *argument)
{
    struct worker *worker = argument;
    struct trial *trial = worker->trial;
    bool ends_it = worker == worker->all;
    while (worker->done < (ends_it ? trial->point : LATEST_POINT)) {
        ticker_step(&worker->ticker);
        worker->done = worker->ticker.done;
    }
    if (!ends_it)
        wait_for_the_end();
    for (unsigned i = 0; i < trial->threads; i++)
        trial->done[i] = worker->all[i].done;
    if (trial->ending->happen)
        trial->ending->happen();
    kill(getpid(), trial->ending->signal);
    return NULL;
}

static void record_in_threads(void *argument)
{
    struct trial *trial = argument;
    simtrack_tracker *tracker = open_run(trial->mode->options);
    static struct worker workers[MAX_TICKERS];
    for (unsigned i = 0; i < trial->threads; i++) {
        workers[i] = (struct worker){trial, ticker_new(tracker, i), 0, workers};
        simtrack_partition_new(workers[i].ticker.entity);
    }
    pthread_t thread;
    for (unsigned i = trial->threads; i--;)
        assert_int_equal(pthread_create(&thread, NULL, work, &workers[i]), 0);
    wait_for_the_end();
}

static void check_stretch(const struct trial *trial, struct stretch found, uint64_t done)
{
    const struct mode *mode = trial->mode;
    uint64_t least = done, most = trial->threads ? LATEST_POINT : done + !trial->ending->happen;
    if (trial->ending->signal == SIGKILL && !mode->is_durable)
        least = mode->is_ring ? 0 : MAX(trial->flushed, done - MIN(done, BUFFERED_TICKS));
    bool starts_right = mode->is_ring ? !found.first || found.end - found.first >= RING_TICKS : !found.first;
    if (found.end < least || found.end > most || !starts_right)
        fail_msg("%s after tick %" PRIu64 " with %s: the file has %" PRIu64 " to %" PRIu64,
                 trial->ending->name, done, mode->options, found.first, found.end);
}

static void run_trial(struct trial plan, bool by_perfetto)
{
    struct trial *trial = mmap(NULL, sizeof plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(trial != MAP_FAILED);
    *trial = plan;
    remove_files();
    struct outcome outcome = run_function(plan.threads ? record_in_threads : record_alone, trial);
    assert_status(outcome, plan.ending->signal ? 128 + plan.ending->signal : 3);
    assert_int_equal(outcome.signal, plan.ending->signal);
    assert_string_equal(outcome.err, "");

    const char *const *files = files_of(plan.mode);
    if (plan.mode->is_text && plan.ending->signal == SIGKILL)
        drop_unfinished_line(files[0]);
    struct tally tally = tally_of_replay(files);
    assert_true(tally.caveats & SIMTRACK_CAVEAT_UNFINISHED);
    for (unsigned i = 0; i < MAX(plan.threads, 1); i++)
        check_stretch(trial, tally.units[i], trial->done[i]);
    if (by_perfetto && plan.mode->file && !plan.mode->is_text) {
        struct tally seen = tally_of_perfetto(files[0]);
        for (unsigned i = 0; i < MAX(plan.threads, 1); i++)
            check_stretch(trial, seen.units[i], trial->done[i]);
    } else if (by_perfetto && !plan.mode->is_text) {
        /* The newest part may have been cut off before its first event. */
        size_t count = count_paths(files);
        uint64_t end = tally_of_perfetto(files[count - 1]).units[0].end;
        assert_true(end >= tally.units[0].end || (!end && count > 1));
    }
    munmap(trial, sizeof plan);
}

/* Perfetto reads one point of one mode. Between them, the endings cover every mode. */
static void try_everywhere(struct ending ending, unsigned threads, int perfetto_mode)
{
    struct rng rng = {g_str_hash(ending.name) + threads};
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        for (uint64_t i = 0; i < seed_count(threads ? POINTS / 3 : POINTS); i++) {
            uint64_t point = 2 + rng_below(&rng, i % 3 == 1 ? 100 : LATEST_POINT);
            run_trial(
                (struct trial){&ending, &modes[mode], point, 1 + rng_below(&rng, 300000), threads, {0}, 0},
                mode == perfetto_mode && !i);
        }
    }
}

static void exit_without_close_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"exit", call_exit, 0}, 0, MODE_DURABLE);
}

static void abort_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"abort", abort, SIGABRT}, 0, MODE_RING);
}

static void a_segfault_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"segfault", touch_forbidden_page, SIGSEGV}, 0, MODE_COMPRESSED);
}

static void a_stack_overflow_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"stack overflow", overflow_stack, SIGSEGV}, 0, MODE_ROLLOVER);
}

static void sigint_at_any_instruction_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"SIGINT", NULL, SIGINT}, 0, MODE_PLAIN);
}

static void sigterm_at_any_instruction_loses_nothing(void **state UNUSED)
{
    try_everywhere((struct ending){"SIGTERM", NULL, SIGTERM}, 0, MODE_COUNT);
}

static void sigkill_loses_only_the_buffers(void **state UNUSED)
{
    struct ending ending = {"SIGKILL", NULL, SIGKILL};
    try_everywhere(ending, 0, MODE_PLAIN);
    run_trial((struct trial){&ending, &modes[MODE_COMPRESSED], 2 * BUFFERED_TICKS, 1, 0, {0}, 0}, false);
}

static void sigkill_loses_nothing_from_a_durable_file(void **state UNUSED)
{
    struct ending ending = {"SIGKILL", NULL, SIGKILL};
    struct rng rng = {9};
    for (uint64_t i = 0; i < seed_count(30); i++)
        run_trial((struct trial){&ending,
                                 &modes[MODE_DURABLE],
                                 1 + rng_below(&rng, LATEST_POINT / 2),
                                 1 + rng_below(&rng, 500000),
                                 0,
                                 {0},
                                 0},
                  !i);
}

static void an_ending_on_one_thread_saves_every_partition(void **state UNUSED)
{
    try_everywhere((struct ending){"exit", call_exit, 0}, 3, MODE_COUNT);
    try_everywhere((struct ending){"abort", abort, SIGABRT}, 3, MODE_PLAIN);
    try_everywhere((struct ending){"stack overflow", overflow_stack, SIGSEGV}, 3, MODE_COUNT);
    try_everywhere((struct ending){"SIGTERM", NULL, SIGTERM}, 3, MODE_COUNT);
    try_everywhere((struct ending){"SIGKILL", NULL, SIGKILL}, 3, MODE_DURABLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(exit_without_close_loses_nothing),
        TEST(abort_loses_nothing),
        TEST(a_segfault_loses_nothing),
        TEST(a_stack_overflow_loses_nothing),
        TEST(sigint_at_any_instruction_loses_nothing),
        TEST(sigterm_at_any_instruction_loses_nothing),
        TEST(sigkill_loses_only_the_buffers),
        TEST(sigkill_loses_nothing_from_a_durable_file),
        TEST(an_ending_on_one_thread_saves_every_partition),
    };
    return RUN_TESTS(tests);
}
