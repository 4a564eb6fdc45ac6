#include "kernel/kernel.h"

#include <assert.h>
#include <inttypes.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

struct wakeup {
    uint64_t cycle;
    struct process *process;
};

/* Stands in front of the memory that kernel_alloc returns. */
struct allocation {
    alignas(max_align_t) struct allocation *next;
    struct allocation **back;
};

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

struct clock_domain clock_domain_new(simtrack_tracker *tracker, uint32_t megahertz)
{
    char rate[32];
    snprintf(rate, sizeof rate, "%" PRIu32 "MHz", megahertz);
    return (struct clock_domain){megahertz, simtrack_clock_new(tracker, rate)};
}

uint64_t clock_domain_cross(const struct clock_domain *from, const struct clock_domain *to, uint64_t cycle)
{
    return (cycle * to->megahertz + from->megahertz - 1) / from->megahertz;
}

void kernel_init(struct kernel *kernel, simtrack_tracker *tracker, uint32_t megahertz)
{
    *kernel = (struct kernel){.tracker = tracker, .domain = clock_domain_new(tracker, megahertz)};
}

void kernel_clear(struct kernel *kernel)
{
    for (struct allocation *allocation = kernel->allocations, *next; allocation; allocation = next) {
        next = allocation->next;
        free(allocation);
    }
    free(kernel->heap);
    *kernel = (struct kernel){0};
}

void *kernel_alloc(struct kernel *kernel, size_t size)
{
    struct allocation *allocation = or_exit(calloc(1, sizeof *allocation + size));
    *allocation = (struct allocation){kernel->allocations, &kernel->allocations};
    if (allocation->next)
        allocation->next->back = &allocation->next;
    kernel->allocations = allocation;
    return allocation + 1;
}

void kernel_free(void *memory)
{
    struct allocation *allocation = (struct allocation *)memory - 1;
    *allocation->back = allocation->next;
    if (allocation->next)
        allocation->next->back = allocation->back;
    free(allocation);
}

static bool before(struct wakeup a, struct wakeup b)
{
    return a.cycle != b.cycle ? a.cycle < b.cycle : a.process->order < b.process->order;
}

static void heap_push(struct kernel *kernel, struct wakeup wakeup)
{
    if (kernel->heap_count == kernel->heap_room) {
        kernel->heap_room = 2 * kernel->heap_room + 64;
        kernel->heap = or_exit(realloc(kernel->heap, kernel->heap_room * sizeof wakeup));
    }
    size_t hole = kernel->heap_count++;
    for (; hole > 0 && before(wakeup, kernel->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        kernel->heap[hole] = kernel->heap[(hole - 1) / 2];
    kernel->heap[hole] = wakeup;
}

static void heap_pop(struct kernel *kernel)
{
    struct wakeup *heap = kernel->heap;
    struct wakeup last = heap[--kernel->heap_count];
    size_t hole = 0;
    for (size_t child = 1; child < kernel->heap_count; child = 2 * hole + 1) {
        if (child + 1 < kernel->heap_count && before(heap[child + 1], heap[child]))
            child++;
        if (!before(heap[child], last))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
}

uint64_t kernel_ticks(const struct kernel *kernel, uint64_t cycle)
{
    return simtrack_clock_ticks(kernel->domain.clock, cycle);
}

uint64_t kernel_next(const struct kernel *kernel)
{
    return kernel->heap_count > 0 ? kernel->heap[0].cycle : NEVER;
}

/* The one place where time moves, so the only one that tells the tracker. */
void kernel_advance(struct kernel *kernel, uint64_t cycle)
{
    assert(kernel->now <= cycle && cycle <= kernel_next(kernel));
    kernel->now = cycle;
    simtrack_set_time(kernel->tracker, kernel_ticks(kernel, cycle));
}

void kernel_run(struct kernel *kernel, uint64_t limit)
{
    while (kernel_next(kernel) < limit) {
        struct wakeup first = kernel->heap[0];
        if (first.cycle > kernel->now)
            kernel_advance(kernel, first.cycle);
        do
            heap_pop(kernel);
        while (kernel->heap_count > 0 && !before(first, kernel->heap[0]));
        first.process->body.call(first.process->body.self);
    }
}

void process_init(struct process *process, struct kernel *kernel, enum phase phase, struct callback body)
{
    *process = (struct process){kernel, body, (uint64_t)phase << 32 | kernel->process_count++};
}

void process_wake(struct process *process, uint64_t cycle)
{
    assert(cycle >= process->kernel->now);
    heap_push(process->kernel, (struct wakeup){cycle, process});
}

void process_wake_now(void *process)
{
    struct process *sleeper = process;
    process_wake(sleeper, sleeper->kernel->now);
}
