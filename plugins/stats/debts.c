#include "stats/debts.h"

/* A debt is at most this many times a role's longest spell of waiting, and lapses if left alone for as long.
 */
#define MEMORY 64
/* How many roles an explanation may pass through, before it takes what each one last waited for. */
#define FUEL 16U

/* 0 for one that has never held anything, such as an arbiter. */
static inline uint64_t empty_ticks_of(const struct waiter *waiter, uint64_t clock)
{
    return waiter && waiter->entity && waiter->entity->peak ? entity_empty_ticks(waiter->entity, clock) : 0;
}

/* There are fewer than 2^63, and a signed number converts in one step. */
static inline double as_double(uint64_t ticks)
{
    return (double)(int64_t)ticks;
}

/* ---- Causes */

/* It takes the place of the least, if it is greater. */
NEVER_INLINE void add_cause_to_full(struct causes *causes, struct role *role, double share)
{
    unsigned least = 0;
    for (unsigned i = 1; i < KEPT_CAUSES; i++)
        least = causes->shares[i] < causes->shares[least] ? i : least;
    if (causes->shares[least] >= share)
        return;
    causes->roles[least] = role;
    causes->shares[least] = share;
}

ALWAYS_INLINE void add_cause(struct causes *causes, struct role *role, double share)
{
    if (share <= 0)
        return;
    size_t count = causes->count;
    for (size_t i = 0; i < count; i++) {
        if (causes->roles[i] == role) {
            causes->shares[i] += share;
            return;
        }
    }
    if (count == KEPT_CAUSES) {
        add_cause_to_full(causes, role, share);
        return;
    }
    causes->roles[count] = role;
    causes->shares[count] = share;
    causes->count++;
}

ALWAYS_INLINE void add_causes(struct causes *causes, const struct causes *more, double weight)
{
    for (size_t i = 0, count = more->count; i < count; i++)
        add_cause(causes, more->roles[i], more->shares[i] * weight);
}

/* Keeps them with shares that add up to 1, and returns the greatest one's role. There is at least one. */
static inline const struct role *keep_normalized(struct causes *kept, const struct causes *causes)
{
    size_t most = 0, count = kept->count = causes->count;
    if (count == 1) {
        kept->shares[0] = 1;
        return kept->roles[0] = causes->roles[0];
    }
    double total = causes->shares[0];
    for (size_t i = 1; i < count; i++) {
        total += causes->shares[i];
        most = causes->shares[i] > causes->shares[most] ? i : most;
    }
    memcpy((void *)kept->roles, (const void *)causes->roles, sizeof kept->roles);
    for (size_t i = 0; i < count; i++)
        kept->shares[i] = causes->shares[i] / total;
    return causes->roles[most];
}

struct inquiry {
    uint64_t clock;
    struct causes *causes;
};

static void explain_waiting_on(struct inquiry inquiry, struct role *role, uint64_t ticks, double weight,
                               unsigned fuel);

NEVER_INLINE void explain_each_wait(struct inquiry inquiry, struct role *role, uint64_t ticks, double weight,
                                    unsigned fuel)
{
    FOR_EACH_WAIT(wait, role->waiter)
    {
        double share = weight / role->waits / wait->count;
        for (uint32_t i = 0; !wait->is_new && wait->kind == role->graph->kind && i < wait->count; i++) {
            if (wait->on[i])
                explain_waiting_on(inquiry, wait->on[i]->roles[wait->kind], ticks, share,
                                   (fuel - 1) / role->edges);
            else
                add_cause(inquiry.causes, role, as_double(ticks) * share);
        }
    }
}

/* Of the last `ticks`, in all of which the role had the waits that it has now. */
static inline void explain_waits(struct inquiry inquiry, struct role *role, uint64_t ticks, double weight,
                                 unsigned fuel)
{
    if (LIKELY(role->on))
        explain_waiting_on(inquiry, role->on, ticks, weight, fuel - 1);
    else
        explain_each_wait(inquiry, role, ticks, weight, fuel);
}

NEVER_INLINE void explain_by_root(struct inquiry inquiry, struct role *role, uint64_t ticks, double weight)
{
    struct role *root = role_root(role);
    if (role_closes_cycle(root))
        add_cause(inquiry.causes, &role->graph->cycle, as_double(ticks) * weight);
    else if (!root->edges)
        explain_waiting_on(inquiry, root, ticks, weight, 0);
    else if (root->edges > 1 && root->debt.causes.count)
        add_causes(inquiry.causes, &root->debt.causes, as_double(ticks) * weight);
    else
        add_cause(inquiry.causes, root, as_double(ticks) * weight);
}

/* Of the `ticks` before `until`, when it last had no waits. At first it may have passed waiting on. */
ALWAYS_INLINE void explain_work(struct inquiry inquiry, struct role *role, uint64_t ticks, uint64_t until,
                                double weight)
{
    uint64_t own = role->debt.causes.count ? MIN(ticks, until - role->debt.own_from) : ticks;
    if (own < ticks)
        add_causes(inquiry.causes, &role->debt.causes, as_double(ticks - own) * weight);
    add_cause(inquiry.causes, role, as_double(own) * weight);
}

/* Going back in time, the role has its present waits, and before that it worked. */
static void explain_waiting_on(struct inquiry inquiry, struct role *role, uint64_t ticks, double weight,
                               unsigned fuel)
{
    /* A chain that has stood all the while only leads to its end. */
    for (; role->on && fuel && inquiry.clock - role->changed_at >= ticks && ticks; fuel--)
        role = role->on;
    if (!role->edges) {
        blame_charge(role, inquiry.clock);
        explain_work(inquiry, role, ticks, inquiry.clock, weight);
        return;
    }
    uint64_t waited = MIN(ticks, inquiry.clock - role->changed_at);
    if (waited && fuel)
        explain_waits(inquiry, role, waited, weight, fuel);
    else if (waited)
        explain_by_root(inquiry, role, waited, weight);
    if (waited < ticks)
        explain_work(inquiry, role, ticks - waited, role->changed_at, weight);
}

void debt_explain(struct role *role, uint64_t clock, struct causes *causes)
{
    causes->count = 0;
    explain_waits((struct inquiry){clock, causes}, role, clock - role->changed_at, 1, FUEL);
}

/* ---- Growing and lapsing */

/* Whether it has had nothing to do, or for a starved role too much, while nobody waited on it. */
ALWAYS_INLINE bool has_caught_up(const struct role *role, unsigned kind, uint64_t clock)
{
    const struct waiter *waiter = role->waiter;
    const struct role *opposite = waiter->roles[!kind];
    uint64_t quiet_from = role->debt.quiet_from;
    if ((clock - quiet_from) / MEMORY > role->debt.longest)
        return true;
    if (opposite && quiet_from < clock &&
        (opposite->edges ? opposite->changed_at < clock : opposite->changed_at > quiet_from))
        return true;
    return kind == SIMTRACK_WAIT_STALLED && waiter->emptied_at > quiet_from;
}

static void lapse(struct debt *debt)
{
    debt->ticks = debt->longest = debt->margin = 0;
}

/* Whether what holds the role up had work all the time between this spell and the last. */
static bool cause_never_rested(struct debt *debt, const struct role *cause, unsigned kind, uint64_t clock)
{
    const struct waiter *waiter = cause->waiter;
    uint64_t empty_ticks = empty_ticks_of(waiter, clock);
    bool is_same = debt->last_cause == cause && debt->cause_empty_ticks == empty_ticks;
    debt->last_cause = cause;
    debt->cause_empty_ticks = empty_ticks;
    return is_same && kind == SIMTRACK_WAIT_STALLED && waiter && waiter->entity && waiter->entity->peak;
}

void debt_end_spell(struct role *role, uint64_t clock, struct causes *spell)
{
    struct debt *debt = &role->debt;
    uint64_t length = clock - role->changed_at;
    if (debt->ticks_before)
        add_causes(spell, &debt->causes, as_double(debt->ticks_before));
    const struct role *cause = keep_normalized(&debt->causes, spell);
    bool has_time_to_spare = cause_never_rested(debt, cause, role->graph->kind, clock) || debt->has_rivals;
    debt->own_from = clock;
    debt->longest = MAX(debt->longest, length);
    if (has_time_to_spare)
        debt->ticks = MAX(debt->ticks, MIN(debt->ticks + length, debt->margin));
    if (debt->ticks / MEMORY >= debt->longest)
        debt->ticks = debt->longest * MEMORY;
    debt->has_rivals = false;
}

void debt_end_respite(struct role *role, uint64_t clock)
{
    struct debt *debt = &role->debt;
    if (has_caught_up(role, role->graph->kind, clock))
        lapse(debt);
    else if (!role->edges)
        debt->margin = debt->gap / 2 <= debt->longest ? MAX(debt->margin, debt->gap) : 0;
}

void debt_lapse_if_caught_up(struct role *role, uint64_t clock)
{
    const struct waiter *waiter = role->waiter;
    bool is_empty = role->graph->kind == SIMTRACK_WAIT_STALLED && waiter->was_empty && !waiter->open &&
                    empty_ticks_of(waiter, clock + 1) > waiter->empty_ticks;
    if (is_empty || has_caught_up(role, role->graph->kind, clock))
        lapse(&role->debt);
}
