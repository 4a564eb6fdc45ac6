/* Signals on a slow disk and in a container. This program's writev, poll and getpid stand in for the C
 * library's, so that the seconds which a handler waits pass at once. */
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "endings/ticker.h"

#define TRACE "trace.pftrace"
#define TICKS 5000
#define MANY_BUFFERS_OF_TICKS 100000

static atomic_int ms_per_write, ms_left;
static atomic_bool is_first_process;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    for (ms_left = ms_per_write; ms_left > 0;)
        sched_yield();
    return syscall(SYS_writev, fd, pieces, count);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC int poll(struct pollfd *fds, nfds_t count, int ms)
{
    if (count || ms_left <= 0)
        return ppoll(fds, count, ms < 0 ? NULL : &(struct timespec){ms / 1000, ms % 1000 * 1000000L}, NULL);
    ms_left -= ms;
    return 0;
}

REPLACES_LIBC pid_t getpid(void)
{
    return is_first_process ? 1 : (pid_t)syscall(SYS_getpid);
}

static void abort_on_a_slow_disk(void *ms)
{
    struct ticker ticker = ticker_new(open_run("--perfetto-ring 64K"), 0);
    ticker_run_until(&ticker, TICKS);
    ms_per_write = GPOINTER_TO_INT(ms);
    abort();
}

static void a_crash_waits_for_a_ring_that_is_slow_to_write(void **state UNUSED)
{
    assert_int_equal(run_function(abort_on_a_slow_disk, GINT_TO_POINTER(3000)).signal, SIGABRT);
    assert_int_equal(tally_of_replay(PATHS(TRACE)).units[0].end, TICKS);
}

static void a_crash_does_not_wait_for_a_disk_that_has_stopped(void **state UNUSED)
{
    assert_int_equal(run_function(abort_on_a_slow_disk, GINT_TO_POINTER(INT32_MAX)).signal, SIGABRT);
}

/* `docker stop` sends SIGTERM, which the first process ignores, and later SIGKILL. */
static void be_stopped_in_a_container(void *argument UNUSED)
{
    struct ticker ticker = ticker_new(open_run("--perfetto --text-file trace.txt --text-level trace"), 0);
    for (uint64_t round = 1; round <= 2; round++) {
        ticker_run_until(&ticker, round * MANY_BUFFERS_OF_TICKS);
        sigset_t terminate;
        sigemptyset(&terminate);
        sigaddset(&terminate, SIGTERM);
        sigprocmask(SIG_BLOCK, &terminate, NULL);
        raise(SIGTERM);
        is_first_process = true;
        sigprocmask(SIG_UNBLOCK, &terminate, NULL);
        is_first_process = false;
    }
    raise(SIGKILL);
}

static void a_containers_first_process_is_saved_by_sigterm_and_goes_on(void **state UNUSED)
{
    assert_int_equal(run_function(be_stopped_in_a_container, NULL).signal, SIGKILL);
    assert_int_equal(tally_of_replay(PATHS(TRACE)).units[0].end, 2 * MANY_BUFFERS_OF_TICKS);
    assert_int_equal(tally_of_replay(PATHS("trace.txt")).units[0].end, 2 * MANY_BUFFERS_OF_TICKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_crash_waits_for_a_ring_that_is_slow_to_write),
        TEST(a_crash_does_not_wait_for_a_disk_that_has_stopped),
        TEST(a_containers_first_process_is_saved_by_sigterm_and_goes_on),
    };
    return RUN_TESTS(tests);
}
