/* Sets of entities that nothing can release.
 *
 * A wait can end if any one of its targets can move, and an entity can move if all of its waits can end. A
 * cycle is a group of the rest in which each waits, in the end, for every other, and at least one is stalled.
 */
#ifndef STATS_DEADLOCKS_H
#define STATS_DEADLOCKS_H

#include "stats/wait_graph.h"

struct cycle {
    GPtrArray *members; /* waiters */
    uint64_t since;
    bool or_earlier;
    uint64_t longest_before; /* for which one with any of these members stood and then cleared; or 0 */
};

/* The cycles that stand now, as struct cycle. The waits that hold them together
 * are marked as dead. */
GArray *deadlocks_find(struct waits *waits);
/* False if such cycles have cleared before, and this one has not stood for far longer. */
bool cycle_is_deadlock(const struct cycle *cycle, uint64_t now);
bool waiter_is_deadlocked(struct waits *waits, struct waiter *waiter, uint64_t now);
/* The model has ended some waits, which may have cleared cycles. The tick is about to be settled. */
void deadlocks_look_for_cleared(struct waits *waits);

/* If not, there is no need to look. Starving alone is no deadlock. */
static inline bool deadlocks_are_possible(const struct waits *waits)
{
    const struct wait_graph *stalled = &waits->graphs[SIMTRACK_WAIT_STALLED];
    return stalled->waiting &&
           (stalled->cycles || stalled->junctions->len || waits->graphs[SIMTRACK_WAIT_STARVED].waiting);
}

static inline void deadlocks_note_end(struct waits *waits)
{
    enum { CREDIT_PER_END = 32 }; /* edges that searches may follow */
    waits->search_credit += CREDIT_PER_END;
}

#endif
