/* A stall that is passed on late still belongs to its cause. So each tick for which a role waits, with nobody
 * waiting on it, is a debt that those who wait on it later draw on first. docs/verdicts.md has the rules. */
#ifndef STATS_DEBTS_H
#define STATS_DEBTS_H

#include "stats/blame.h"
#include "stats/entities.h"

/* Notes whether the entity has been empty. Call it at each end of a wait that begins or ends. */
ALWAYS_INLINE void debt_look_at(struct waiter *waiter, uint64_t clock)
{
    const struct entity *entity = waiter->entity;
    if (UNLIKELY(!entity))
        return;
    uint64_t empty_ticks = entity->empty_ticks;
    waiter->was_empty = false;
    if (entity_is_empty(entity)) {
        empty_ticks += clock - entity->since;
        waiter->was_empty = entity->peak;
    }
    if (empty_ticks > waiter->empty_ticks && entity->peak)
        waiter->emptied_at = clock;
    waiter->empty_ticks = empty_ticks;
}

/* The out-of-line parts of those below. A respite is a time in which it waited for nothing. */
void debt_end_spell(struct role *role, uint64_t clock, struct causes *spell);
void debt_end_respite(struct role *role, uint64_t clock);
void debt_lapse_if_caught_up(struct role *role, uint64_t clock);

/* What the role's waiting since its last change was due to, in ticks. The graph is as it was before `clock`.
 */
void debt_explain(struct role *role, uint64_t clock, struct causes *causes);

/* Its waits are about to change. It is charged up to now. `spell` is NULL if it had none. */
static inline void debt_change(struct role *role, uint64_t clock, struct causes *spell)
{
    if (spell && LIKELY(spell->count))
        debt_end_spell(role, clock, spell);
    else
        debt_end_respite(role, clock);
    role->debt.gap = 0;
    role->debt.ticks_before = role->debt.ticks;
    role->changed_at = clock;
}

/* A wait on it begins. */
static inline void debt_begin_following(struct role *role, uint64_t clock)
{
    blame_charge(role, clock);
    if (!role->followers++ && role->debt.longest && role->debt.followed_until != clock)
        debt_lapse_if_caught_up(role, clock);
}

static inline void debt_end_following(struct role *role, uint64_t clock)
{
    blame_charge(role, clock);
    role->debt.followed_until = clock;
    role->debt.has_rivals |= role->followers-- > 1;
}

#endif
