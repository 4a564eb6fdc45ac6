#include "stats/debts.h"

#include "stats/blame.h"
#include "stats/entities.h"

/* A debt is at most this many times a role's longest spell of waiting, and lapses if left alone for as long.
 */
#define MEMORY 64
/* How many roles an explanation may pass through, before it takes what each one last waited for. */
#define FUEL 16U

/* 0 for one that has never held anything, such as an arbiter. */
static uint64_t empty_ticks_of(const struct waiter *waiter, uint64_t clock)
{
    return waiter && waiter->entity && waiter->entity->peak ? entity_empty_ticks(waiter->entity, clock) : 0;
}

void debt_look_at(struct waiter *waiter, uint64_t clock)
{
    const struct entity *entity = waiter->entity;
    if (!entity)
        return;
    uint64_t empty_ticks = entity_empty_ticks(entity, clock);
    if (empty_ticks > waiter->empty_ticks && entity->peak)
        waiter->emptied_at = clock;
    waiter->empty_ticks = empty_ticks;
    waiter->was_empty = entity->peak && !entity->level && !entity->is_unknown && entity->presence.is_active;
}

/* ---- Causes */

static void add_cause(struct causes *causes, struct role *role, double share)
{
    if (share <= 0)
        return;
    unsigned least = 0;
    for (unsigned i = 0; i < causes->count; i++) {
        if (causes->roles[i] == role) {
            causes->shares[i] += share;
            return;
        }
        least = causes->shares[i] < causes->shares[least] ? i : least;
    }
    if (causes->count < KEPT_CAUSES)
        least = causes->count++;
    else if (causes->shares[least] >= share)
        return;
    causes->roles[least] = role;
    causes->shares[least] = share;
}

static void add_causes(struct causes *causes, const struct causes *more, double weight)
{
    for (unsigned i = 0; i < more->count; i++)
        add_cause(causes, more->roles[i], more->shares[i] * weight);
}

/* Makes the shares add up to 1, and returns the greatest one's role. */
static const struct role *normalize(struct causes *causes)
{
    double total = 0;
    unsigned most = 0;
    for (unsigned i = 0; i < causes->count; i++) {
        total += causes->shares[i];
        most = causes->shares[i] > causes->shares[most] ? i : most;
    }
    for (unsigned i = 0; i < causes->count; i++)
        causes->shares[i] /= total;
    return causes->count ? causes->roles[most] : NULL;
}

struct inquiry {
    struct wait_graph *graph;
    unsigned kind;
    uint64_t clock;
    struct causes *causes;
};

static void explain_waiting_on(const struct inquiry *inquiry, struct role *role, uint64_t ticks,
                               double weight, unsigned fuel);

/* Of the last `ticks`, in all of which the role had the waits that it has now. */
static void explain_waits(const struct inquiry *inquiry, struct role *role, uint64_t ticks, double weight,
                          unsigned fuel)
{
    if (role->on) {
        explain_waiting_on(inquiry, role->on, ticks, weight, fuel - 1);
        return;
    }
    FOR_EACH_WAIT(wait, role->waiter)
    {
        double share = weight / role->waits / wait->count;
        for (uint32_t i = 0; !wait->is_new && wait->kind == inquiry->kind && i < wait->count; i++) {
            if (wait->on[i])
                explain_waiting_on(inquiry, wait->on[i]->roles[wait->kind], ticks, share,
                                   (fuel - 1) / role->edges);
            else
                add_cause(inquiry->causes, role, (double)ticks * share);
        }
    }
}

static void explain_by_root(const struct inquiry *inquiry, struct role *role, uint64_t ticks, double weight)
{
    struct role *root = role_root(role);
    if (role_closes_cycle(root))
        add_cause(inquiry->causes, &inquiry->graph->cycle, (double)ticks * weight);
    else if (!root->edges)
        explain_waiting_on(inquiry, root, ticks, weight, 0);
    else if (root->edges > 1 && root->debt.causes.count)
        add_causes(inquiry->causes, &root->debt.causes, (double)ticks * weight);
    else
        add_cause(inquiry->causes, root, (double)ticks * weight);
}

/* Going back in time, the role has its present waits, then worked, and before that passed waiting on. */
static void explain_waiting_on(const struct inquiry *inquiry, struct role *role, uint64_t ticks,
                               double weight, unsigned fuel)
{
    if (!role->edges)
        blame_charge(inquiry->graph, role, inquiry->clock);
    uint64_t worked_until = role->edges ? role->changed_at : inquiry->clock;
    uint64_t waited = MIN(ticks, inquiry->clock - worked_until), own = ticks - waited;
    if (waited && fuel)
        explain_waits(inquiry, role, waited, weight, fuel);
    else if (waited)
        explain_by_root(inquiry, role, waited, weight);
    if (own && role->debt.causes.count) {
        own = MIN(own, worked_until - role->debt.own_from);
        add_causes(inquiry->causes, &role->debt.causes, (double)(ticks - waited - own) * weight);
    }
    add_cause(inquiry->causes, role, (double)own * weight);
}

void debt_explain(struct wait_graph *graph, struct role *role, unsigned kind, uint64_t clock,
                  struct causes *causes)
{
    causes->count = 0;
    if (role->edges)
        explain_waits(&(struct inquiry){graph, kind, clock, causes}, role, clock - role->changed_at, 1, FUEL);
}

/* ---- Growing and lapsing */

/* Whether it has had nothing to do, or for a starved role too much, while nobody waited on it. */
static bool has_caught_up(const struct role *role, unsigned kind, uint64_t clock)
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
    const struct waiter *waiter = cause ? cause->waiter : NULL;
    uint64_t empty_ticks = empty_ticks_of(waiter, clock);
    bool is_same = debt->last_cause == cause && debt->cause_empty_ticks == empty_ticks;
    debt->last_cause = cause;
    debt->cause_empty_ticks = empty_ticks;
    return is_same && kind == SIMTRACK_WAIT_STALLED && waiter && waiter->entity && waiter->entity->peak;
}

static void end_spell(struct debt *debt, struct causes *spell, uint64_t length, unsigned kind, uint64_t clock)
{
    add_causes(spell, &debt->causes, (double)debt->ticks_before);
    bool has_time_to_spare = cause_never_rested(debt, normalize(spell), kind, clock) || debt->has_rivals;
    debt->causes = *spell;
    debt->own_from = clock;
    debt->longest = MAX(debt->longest, length);
    if (has_time_to_spare)
        debt->ticks = MAX(debt->ticks, MIN(debt->ticks + length, debt->margin));
    if (debt->ticks / MEMORY >= debt->longest)
        debt->ticks = debt->longest * MEMORY;
    debt->has_rivals = false;
}

void debt_change(struct waits *waits, struct role *role, unsigned kind, struct causes *spell)
{
    struct debt *debt = &role->debt;
    if (spell->count)
        end_spell(debt, spell, waits->clock - role->changed_at, kind, waits->clock);
    else if (has_caught_up(role, kind, waits->clock))
        lapse(debt);
    else if (!role->edges)
        debt->margin = debt->gap / 2 <= debt->longest ? MAX(debt->margin, debt->gap) : 0;
    debt->gap = 0;
    debt->ticks_before = debt->ticks;
    role->changed_at = waits->clock;
}

void debt_follow(struct waits *waits, struct role *role, unsigned kind, bool begins)
{
    const struct waiter *waiter = role->waiter;
    uint64_t clock = waits->clock;
    bool was_followed = role->followers || role->debt.followed_until == clock;
    blame_charge(&waits->graphs[kind], role, clock);
    if (!begins) {
        role->debt.followed_until = clock;
        role->debt.has_rivals |= role->followers-- > 1;
        return;
    }
    role->followers++;
    if (was_followed || !role->debt.longest)
        return;
    bool is_empty = kind == SIMTRACK_WAIT_STALLED && waiter->was_empty && !waiter->open &&
                    empty_ticks_of(waiter, clock + 1) > waiter->empty_ticks;
    if (is_empty || has_caught_up(role, kind, clock))
        lapse(&role->debt);
}
