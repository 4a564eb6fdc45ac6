/* A simulator whose second thread touches 8192 pages, but only if tracking is on.
 * With an argument it only says, by its exit status, whether this machine has software counters. */
#include <linux/perf_event.h>
#include <pthread.h>
#include <simtrack.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGES = 8192 };

static void *touch_pages(void *unused)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++)
        memory[i * page] = 1;
    return unused;
}

static bool has_counters(void)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_PAGE_FAULTS,
                                    .exclude_kernel = 1};
    return syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) >= 0;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        return !has_counters();
    simtrack_tracker *tracker = simtrack_open("", NULL);
    pthread_t thread;
    if (simtrack_entity_on(simtrack_entity_new(simtrack_root(tracker), "top"), SIMTRACK_LEVEL_TRACE) &&
        pthread_create(&thread, NULL, touch_pages, NULL) == 0)
        pthread_join(thread, NULL);
    return !tracker || !simtrack_close(tracker, NULL);
}
