/* A signal that comes when no true summary can be made waits until one can. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "stats/collect.h"
#include "stats/common.h"
#include "stats/copier.h"

enum { ENTERS = 100, TRAP_SIZE = 4096 };

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;
static bool writes_need_lock;
static clock_t least_clock;

/* Stands for any library that a summary calls, such as an allocator with a lock for each size of block. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    if (writes_need_lock) {
        pthread_mutex_lock(&library_lock);
        pthread_mutex_unlock(&library_lock);
    }
    while (clock() < least_clock)
        continue;
    return syscall(SYS_writev, fd, pieces, count);
}

static simtrack_tracker *tracker;
static simtrack_entity *fifo;

static void enter(unsigned count)
{
    while (count--) {
        simtrack_set_time(tracker, simtrack_now(tracker) + 1);
        simtrack_enter(fifo, simtrack_object_new(fifo, "packet", 1));
    }
}

static gboolean is_fifo(void *node, UNUSED void *presence, UNUSED void *argument)
{
    return !strcmp(((const simtrack_node *)node)->path, "fifo");
}

/* Returns the figures of `fifo`, up to date. */
static struct entity *start(const char *options)
{
    tracker = open_tracker(textf("--stats-file s.json %s", options));
    fifo = entity_in(tracker, "fifo");
    enter(ENTERS);
    struct stats_stream *stream = simtrack_backend_stream(tracker, "stats");
    relay_catch_up(&stream->relay);
    return OWNER_OF(g_hash_table_find(stream->presences, is_fifo, NULL), struct entity);
}

static _Noreturn void await_signal(void)
{
    for (;;)
        pause();
}

static uint64_t enters_in(const struct summary *summary)
{
    const struct entity_row *row = row_of(summary->entities, "fifo");
    return row->figures.entered;
}

static void assert_saved(void (*model)(void *argument), uint64_t enters)
{
    struct outcome outcome = run_function(model, NULL);
    assert_status(outcome, 128 + SIGTERM);
    assert_string_equal(outcome.err, "");
    assert_int_equal(enters_in(load_summary("s.json")), enters);
}

static void be_killed_with_the_lock(UNUSED void *argument)
{
    start("");
    writes_need_lock = true;
    pthread_mutex_lock(&library_lock);
    (void)raise(SIGTERM);
    pthread_mutex_unlock(&library_lock);
    await_signal();
}

static void it_waits_for_any_lock_that_the_summary_needs(UNUSED void **state)
{
    assert_saved(be_killed_with_the_lock, ENTERS);
}

static struct inside *new_trap(void)
{
    return mmap(NULL, TRAP_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void be_killed_with_a_wild_pointer(UNUSED void *argument)
{
    struct entity *figures = start("");
    struct inside *residents = figures->residents;
    figures->residents = new_trap();
    (void)raise(SIGTERM);
    figures->residents = residents;
    await_signal();
}

static void it_waits_while_the_summary_would_crash(UNUSED void **state)
{
    assert_saved(be_killed_with_a_wild_pointer, ENTERS);
}

static struct inside *trap;

static void open_trap_and_be_killed(UNUSED int number)
{
    mprotect(trap, TRAP_SIZE, PROT_READ | PROT_WRITE);
    (void)raise(SIGTERM);
}

static void be_killed_inside_a_call(UNUSED void *argument)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);
    struct entity *figures = start("");
    assert_true(figures->resident_slots > ENTERS && figures->resident_slots * sizeof *trap <= TRAP_SIZE);
    figures->residents = trap = new_trap();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = open_trap_and_be_killed}, NULL);
    enter(1);
    await_signal();
}

static void it_waits_for_a_call_on_the_models_thread(UNUSED void **state)
{
    assert_saved(be_killed_inside_a_call, ENTERS + 1);
}

static void be_killed_with_a_slow_summary(UNUSED void *argument)
{
    start("");
    least_clock = CLOCKS_PER_SEC / 2;
    (void)raise(SIGTERM);
    _exit(1);
}

static void it_does_not_wait_for_a_summary_that_is_only_slow(UNUSED void **state)
{
    assert_saved(be_killed_with_a_slow_summary, ENTERS);
}

static void be_killed_beyond_hope(UNUSED void *argument)
{
    start("--perfetto")->residents = new_trap();
    (void)raise(SIGTERM);
    await_signal();
}

static void assert_only_trace_saved(void (*model)(void *argument))
{
    struct outcome outcome = run_function(model, NULL);
    assert_status(outcome, 128 + SIGTERM);
    assert_contains(outcome.err, "its statistics could not be saved");
    assert_int_equal(enters_in(report_on("trace.pftrace")), ENTERS);
}

static void it_gives_up_in_the_end(UNUSED void **state)
{
    assert_only_trace_saved(be_killed_beyond_hope);
}

static void be_killed_with_no_copier(UNUSED void *argument)
{
    start("--perfetto");
    const struct stats_stream *stream = simtrack_backend_stream(tracker, "stats");
    copier_stop(stream->collector->copier);
    (void)raise(SIGTERM);
    _exit(1);
}

static void it_does_not_wait_where_no_copy_can_be_made(UNUSED void **state)
{
    assert_only_trace_saved(be_killed_with_no_copier);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_waits_for_any_lock_that_the_summary_needs),
        TEST(it_waits_while_the_summary_would_crash),
        TEST(it_waits_for_a_call_on_the_models_thread),
        TEST(it_does_not_wait_for_a_summary_that_is_only_slow),
        TEST(it_gives_up_in_the_end),
        TEST(it_does_not_wait_where_no_copy_can_be_made),
    };
    return RUN_TESTS(tests);
}
