/* Linked into a copy of the command in place of perf_event_open. $FAKE_PMU names the machine to imitate. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SYSCALL_ARGUMENTS = 6, COUNT = 1000, TIME_ENABLED = 1000 };

long __real_syscall(long number, ...);
long __wrap_syscall(long number, ...);

static bool imitates(const char *machine)
{
    const char *chosen = getenv("FAKE_PMU");
    return chosen && strcmp(chosen, machine) == 0;
}

static bool is_hardware(const struct perf_event_attr *event, uint64_t config)
{
    return event->type == PERF_TYPE_HARDWARE && event->config == config;
}

static int refusal(const struct perf_event_attr *event, bool in_group)
{
    if (imitates("denied") || (imitates("user-only") && !event->exclude_kernel))
        return EACCES;
    if (imitates("software-only") && event->type != PERF_TYPE_SOFTWARE)
        return ENOENT;
    if (imitates("no-stalls") && is_hardware(event, PERF_COUNT_HW_STALLED_CYCLES_BACKEND))
        return ENOENT;
    return imitates("no-groups") && in_group ? EINVAL : 0;
}

static uint64_t time_running(const struct perf_event_attr *event, bool in_group, bool of_command)
{
    if (imitates("stuck-groups") && in_group)
        return 0;
    if (imitates("multiplexed") && of_command) {
        if (is_hardware(event, PERF_COUNT_HW_CPU_CYCLES))
            return 250;
        if (is_hardware(event, PERF_COUNT_HW_INSTRUCTIONS))
            return 900;
        if (is_hardware(event, PERF_COUNT_HW_BRANCH_MISSES))
            return 0;
    }
    return TIME_ENABLED;
}

static long open_counter(const struct perf_event_attr *event, pid_t pid, int leader)
{
    errno = refusal(event, leader >= 0);
    if (errno)
        return -1;
    uint64_t running = time_running(event, leader >= 0, pid != 0);
    const uint64_t reading[] = {running ? COUNT : 0, TIME_ENABLED, running};
    int fd = memfd_create("counter", MFD_CLOEXEC);
    return pwrite(fd, reading, sizeof reading, 0) == sizeof reading ? fd : -1;
}

long __wrap_syscall(long number, ...)
{
    long given[SYSCALL_ARGUMENTS];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < SYSCALL_ARGUMENTS; i++)
        given[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_perf_event_open)
        return open_counter((const struct perf_event_attr *)given[0], (pid_t)given[1], (int)given[3]);
    return __real_syscall(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
