#include "base/threads.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"

#define THREAD_NAME "simtrack"

void bell_ring(struct bell *bell)
{
    if (!atomic_exchange(&bell->has_rung, 1))
        syscall(SYS_futex, &bell->has_rung, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void bell_wait(struct bell *bell, int64_t microseconds)
{
    struct timespec limit = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    if (microseconds > 0 && !bell->has_rung)
        syscall(SYS_futex, &bell->has_rung, FUTEX_WAIT_PRIVATE, 0, &limit, NULL, 0);
    atomic_exchange(&bell->has_rung, 0);
}

pid_t thread_enlist(void)
{
    prctl(PR_SET_NAME, THREAD_NAME);
    return (pid_t)syscall(SYS_gettid);
}

/* Whether /proc/ID/NAME starts with `text`. */
static bool proc_file_starts_with(pid_t id, const char *name, const char *text)
{
    char found[32];
    int fd = open(proc_path("/proc/", id, name).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, found, sizeof found);
    close(fd);
    return size >= (ssize_t)strlen(text) && !memcmp(found, text, strlen(text));
}

static bool is_main_or_enlisted(const char *entry)
{
    pid_t id = 0;
    for (; g_ascii_isdigit(*entry); entry++)
        id = id * 10 + (*entry - '0');
    return !id || id == getpid() || proc_file_starts_with(id, "/comm", THREAD_NAME "\n");
}

bool only_enlisted_threads_remain(void)
{
    /* This link goes when main's thread does. */
    char first;
    if (readlink("/proc/self/exe", &first, 1) >= 0 || errno != ENOENT)
        return false;
    int folder = open("/proc/self/task", O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    if (folder < 0)
        return false;
    _Alignas(struct dirent64) char entries[4096];
    bool are_ours = true;
    long size = 0;
    while (are_ours && (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long at = 0; are_ours && at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            are_ours = is_main_or_enlisted(entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(folder);
    return are_ours && !size;
}

void thread_await_end(pid_t thread, int patience_ms)
{
    while (patience_ms-- && thread != syscall(SYS_gettid) && !syscall(SYS_tgkill, getpid(), thread, 0))
        poll(NULL, 0, 1);
}

bool process_awaits_lock(pid_t id)
{
    return proc_file_starts_with(id, "/syscall", G_STRINGIFY(SYS_futex) " ");
}
