/* Keeps the graph of waits in step with the events. */
#ifndef STATS_WAITS_H
#define STATS_WAITS_H

#include "stats/collect.h"

/* One of the core's slots for waits. Its waits are mostly alike, so it remembers what the last one needed. */
struct wait_slot {
    struct wait *wait;
    const struct stats_stream *stream; /* with `entity`, what the rest was looked up for */
    const struct entity *entity;
    struct waiter *waiter;
    struct waiting *waiting;
    const simtrack_label *reason;
    struct tally *tally;
    const simtrack_node *first_on;
    struct waiter *first_target;

    const simtrack_node *node;
    uint32_t number;
    uint8_t kind;
    uint8_t changes; /* what a change here adds to its waiter's */
};

struct told_wait {
    struct entity *entity; /* NULL if it is filtered out */
    const simtrack_label *reason;
};

void waits_init(struct waits *waits);
void waits_clear(struct waits *waits);
/* The parts of the two below. */
void waits_start_tick(struct stats_stream *stream, uint64_t tick);
void waits_begin(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                 const struct told_wait *told, const simtrack_node *const *on, uint32_t count);
void waits_end(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick, bool is_shown);

ALWAYS_INLINE void waits_on_begin(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                                  const struct told_wait *told, const simtrack_node *const *on,
                                  uint32_t count)
{
    if (tick != stream->waits.tick)
        waits_start_tick(stream, tick);
    waits_begin(stream, slot, tick, told, on, count);
}

/* A stop leaves the waits in place: if nothing follows, they are those that stand at the end. */
ALWAYS_INLINE void waits_on_end(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick,
                                bool is_shown)
{
    if (tick != stream->waits.tick && !stream->is_stopping)
        waits_start_tick(stream, tick);
    waits_end(stream, slot, tick, is_shown);
}

/* Brings the blame of every role up to `clock`. */
void waits_charge(struct waits *waits, uint64_t clock);
/* Recording starts again, and will restate the waits that still stand. */
void waits_forget(struct waits *waits, uint64_t clock);

#endif
