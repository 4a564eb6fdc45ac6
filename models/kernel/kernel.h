/* A deterministic event kernel. It counts cycles of one clock, and keeps the tracker's time in step. */
#ifndef KERNEL_H
#define KERNEL_H

#include <simtrack.h>

#define NEVER UINT64_MAX

/* Within a cycle all that is due arrives before anyone decides, so that a decision sees every contender. */
enum phase { PHASE_ARRIVE, PHASE_DECIDE };

struct callback {
    void (*call)(void *self);
    void *self;
};

/* Processes that wake in one cycle run by phase, then in the order they were made. Who woke them first plays
 * no part, so a piece of a model behaves the same whatever else shares its kernel. */
struct process {
    struct kernel *kernel;
    struct callback body;
    uint64_t order;
};

/* A model keeps its own time and never reads the tracker's, or its results would depend on --time-unit. */
struct clock_domain {
    uint32_t megahertz;
    simtrack_clock *clock;
};

struct kernel {
    simtrack_tracker *tracker;
    struct clock_domain domain;
    uint64_t now;
    uint32_t process_count;
    struct wakeup *heap;
    size_t heap_count, heap_room;
    struct allocation *allocations;
};

struct clock_domain clock_domain_new(simtrack_tracker *tracker, uint32_t megahertz);
/** The first cycle of @p to that starts no earlier than @p cycle of @p from. */
uint64_t clock_domain_cross(const struct clock_domain *from, const struct clock_domain *to, uint64_t cycle);

void kernel_init(struct kernel *kernel, simtrack_tracker *tracker, uint32_t megahertz);
/** Frees all that kernel_alloc gave out. */
void kernel_clear(struct kernel *kernel);
/** Zeroed memory that lasts until kernel_free or kernel_clear. Exits if there is none. */
void *kernel_alloc(struct kernel *kernel, size_t size);
void kernel_free(void *memory);

/** The tracker's tick for a cycle, for calls that take a time. */
uint64_t kernel_ticks(const struct kernel *kernel, uint64_t cycle);
/** The cycle of the earliest wake-up, or NEVER. */
uint64_t kernel_next(const struct kernel *kernel);
/** Runs every wake-up before cycle @p limit. */
void kernel_run(struct kernel *kernel, uint64_t limit);
/** Moves time on to @p cycle, before which nothing may be due. */
void kernel_advance(struct kernel *kernel, uint64_t cycle);

void process_init(struct process *process, struct kernel *kernel, enum phase phase, struct callback body);
/** Runs the process at @p cycle, which is now or later. Several wake-ups for one cycle count as one. */
void process_wake(struct process *process, uint64_t cycle);
/** Runs it in this cycle. It takes a struct process, and fits a callback. */
void process_wake_now(void *process);

#endif
