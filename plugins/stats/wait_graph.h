/* Who waits for whom, in one partition.
 *
 * Calls come in any order within a tick, so the graph is settled only once the tick is over. Until then a
 * wait that has begun is `new`, and one that has ended is still there. */
#ifndef STATS_WAIT_GRAPH_H
#define STATS_WAIT_GRAPH_H

#include <glib.h>
#include <simtrack/backend.h>

#include "base/units.h"
#include "stats/cells.h"
#include "stats/forest.h"

enum { WAIT_KINDS = 2, KEPT_CAUSES = 4 };

struct wait {
    struct wait *next, **link_to_it; /* among its owner's; the first also among the spares */
    struct wait *next_changed;
    struct waiter *owner;
    const char *reason;
    uint64_t since; /* a tick */
    uint32_t count;
    uint8_t kind;
    bool owns_reason;
    bool is_restated; /* so it may have begun before `since` */
    bool is_new, is_ended;
    bool is_cleared; /* the model ended it, and no cut */
    bool is_dead;    /* as the last search for deadlocks found */
    struct waiter *on[];
};

/* Shares of some waiting. Those that are too small to keep go to the others. */
struct causes {
    struct role *roles[KEPT_CAUSES];
    double shares[KEPT_CAUSES];
    unsigned count;
};

/* A role's waiting that has yet to reach those who wait on it: see debts.h. Times are on the stream's clock.
 */
struct debt {
    uint64_t ticks, ticks_before; /* now, and when its waits last changed */
    struct causes causes;
    uint64_t own_from;       /* since then, waiting on it has been its own doing */
    uint64_t quiet_from;     /* since then it has neither waited nor been waited on */
    uint64_t followed_until; /* the last end of a wait on it */
    uint64_t longest;        /* of its spells of waiting, since the debt last lapsed */
    uint64_t gap, margin;    /* ticks for which it was waited on since its last spell; the most between two */
    bool has_rivals;         /* since that spell ended, one was let through while another waited on it */
    const struct role *last_cause;
    uint64_t cause_empty_ticks; /* that one's, as the spell ended */
};

/* An entity's part in the waits of one kind, as they were settled. Each tree of the forest leads to a root
 * that waits for nothing, for NULL or for several (a junction), or whose one wait would close a cycle. */
struct role {
    struct vertex vertex; /* first, so that it can be cast back */
    struct waiter *waiter;
    struct wait_graph *graph;
    struct role *on; /* if it has one edge */
    uint32_t waits, edges;
    uint32_t followers; /* edges that lead to it */
    uint32_t junction;  /* its place among the graph's */
    uint64_t charged_until, changed_at;
    uint128 blame;
    double partial_blame;
    struct debt debt;
    GArray *marks; /* see intervals.h */
};

enum { IS_LISTED = 1 << WAIT_KINDS /* among the changed */ };

struct waiter {
    const simtrack_node *node;
    struct entity *entity; /* NULL unless this stream measures it */
    struct role *roles[WAIT_KINDS];
    struct wait *waits, **end_of_waits; /* oldest first */
    struct wait *changed;               /* those that are new or ended */
    uint32_t open;                      /* those that are not ended */
    uint8_t changes;                    /* a bit for each kind among those, and IS_LISTED */
    bool was_empty;
    uint64_t empty_ticks, emptied_at; /* at the last look; and the last look that found more */
    uint64_t longest_cycle;           /* that an end of one of its waits has cleared, in ticks */
    uint64_t search;                  /* the last that came to it, */
    uint32_t place;                   /* and its number in that */
};

struct wait_graph {
    struct role cycle; /* takes the blame that goes round in one */
    unsigned kind;
    uint64_t waiting, cycles; /* roles; and those that close one */
    GPtrArray *junctions;
    uint128 junction_ticks; /* that have reached junctions, and have yet to be spread */
    uint64_t unchanged_from;
    uint64_t stride, next_spread; /* the first is 0 unless passes over the junctions are spaced out */
    uint64_t changes, work_done;  /* of roles, which earn it; and in edges that were followed */
    bool is_sampled;
};

struct waits {
    struct cells waiters;    /* by a node's id */
    struct waiter **changed; /* in this tick */
    uint32_t changed_count, changed_room;
    struct spell *spells; /* room for each role of those */
    uint64_t tick, clock;
    uint64_t charged_until; /* every role is, at least */
    struct wait *spares;
    struct wait_graph graphs[WAIT_KINDS];
    uint64_t searches;
    int64_t search_credit;
};

static inline struct role *role_root(struct role *role)
{
    return (struct role *)forest_root(&role->vertex);
}

static inline bool role_closes_cycle(const struct role *role)
{
    return role->on && !role->vertex.up;
}

static inline struct role *role_of(const struct waiter *waiter, unsigned kind)
{
    return waiter ? waiter->roles[kind] : NULL;
}

/* NULL if no wait has named the node. */
static inline struct waiter *waiter_of(const struct waits *waits, const simtrack_node *node)
{
    const struct cell *cell = cells_find(&waits->waiters, node->id);
    return cell ? cell->item : NULL;
}

/* A wait has room for at least so many targets, so that nearly all can take one another's place. */
enum { USUAL_TARGETS = 4 };

static inline void wait_drop_reason(struct wait *wait)
{
    if (UNLIKELY(wait->owns_reason))
        g_free((gpointer)wait->reason);
    wait->owns_reason = false;
}

static inline void wait_free(struct waits *waits, struct wait *wait)
{
    *wait->link_to_it = wait->next;
    *(wait->next ? &wait->next->link_to_it : &wait->owner->end_of_waits) = wait->link_to_it;
    wait_drop_reason(wait);
    if (UNLIKELY(wait->count > USUAL_TARGETS)) {
        g_free(wait);
        return;
    }
    wait->next = waits->spares;
    waits->spares = wait;
}

typedef void target_visitor(struct waiter *target, unsigned kind, uint64_t clock);

ALWAYS_INLINE void wait_visit_targets(const struct wait *wait, target_visitor *visit, uint64_t clock)
{
    if (LIKELY(wait->on[0]))
        visit(wait->on[0], wait->kind, clock);
    if (UNLIKELY(wait->count > 1))
        for (uint32_t i = 1; i < wait->count; i++)
            if (wait->on[i])
                visit(wait->on[i], wait->kind, clock);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration */
#define FOR_EACH_WAIT(each, waiter) for (struct wait *each = (waiter)->waits; each; each = each->next)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
