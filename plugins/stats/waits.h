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
    simtrack_wait_kind kind;
};

struct told_wait {
    struct entity *entity; /* NULL if it is filtered out */
    const simtrack_label *reason;
};

void waits_init(struct waits *waits);
void waits_clear(struct waits *waits);
void waits_on_begin(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                    const struct told_wait *told, const simtrack_node *const *on, uint32_t count);
void waits_on_end(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick, bool is_shown);
/* Brings the blame of every role up to `clock`. */
void waits_charge(struct waits *waits, uint64_t clock);
/* Recording starts again, and will restate the waits that still stand. */
void waits_forget(struct waits *waits, uint64_t clock);

#endif
