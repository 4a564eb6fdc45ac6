#include "stats/settling.h"

#include "stats/deadlocks.h"
#include "stats/debts.h"
#include "stats/junctions.h"

/* What a role's waiting was due to, as a change ends it. */
struct spell {
    struct role *role;
    struct causes causes;
};

void waits_make_room_for_changes(struct waits *waits)
{
    uint32_t room = 2 * waits->changed_room + 1;
    waits->changed = g_renew(struct waiter *, waits->changed, room);
    waits->spells = g_renew(struct spell, waits->spells, (size_t)room * WAIT_KINDS);
    waits->changed_room = room;
}

/* `role` is a root, charged up to now. */
ALWAYS_INLINE void link_unless_cycle(struct role *role, struct role *on, uint64_t clock)
{
    struct role *root = role_root(on);
    if (UNLIKELY(root == role)) {
        role->graph->cycles++;
        return;
    }
    blame_charge(root, clock);
    forest_link(&role->vertex, &on->vertex);
}

/* Takes a role that waits out of the graph, before its waits change. */
static inline void detach(struct role *role, uint64_t clock)
{
    struct role *root = role_root(role);
    blame_charge(root, clock);
    blame_charge(role, clock);
    role->graph->waiting--;
    if (UNLIKELY(role->edges > 1))
        junctions_remove(role);
    if (UNLIKELY(root->on))
        role->graph->cycles--;
    role->on = NULL;
    if (root == role)
        return;
    forest_cut(&role->vertex);
    if (UNLIKELY(root->on))
        link_unless_cycle(root, root->on, clock);
}

static inline void attach(struct role *role, uint64_t clock)
{
    struct wait_graph *graph = role->graph;
    graph->waiting++;
    if (UNLIKELY(role->edges > 1)) {
        junctions_add(role, clock);
        return;
    }
    const struct wait *wait = role->waiter->waits;
    while (UNLIKELY(wait->kind != graph->kind))
        wait = wait->next;
    if (LIKELY(wait->on[0]))
        link_unless_cycle(role, role->on = wait->on[0]->roles[wait->kind], clock);
}

static inline void prepare_junctions(struct waits *waits, unsigned kind, uint64_t clock)
{
    guint count = 0;
    for (uint32_t i = 0; i < waits->changed_count; i++)
        count += waits->changed[i]->changes >> kind & 1;
    if (count)
        junctions_spread_if_affordable(&waits->graphs[kind], count, clock);
}

/* There is one for each role that changes. Returns their end. */
static inline struct spell *explain_spells(struct waits *waits, uint64_t clock)
{
    struct spell *spell = waits->spells;
    for (struct waiter **each = waits->changed, **end = each + waits->changed_count; each < end; each++) {
        struct waiter *waiter = *each;
#pragma GCC unroll 2
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
            if (!(waiter->changes >> kind & 1))
                continue;
            struct role *role = spell->role = waiter->roles[kind];
            waits->graphs[kind].changes++;
            if (role->edges)
                debt_explain(role, clock, &spell->causes);
            spell++;
        }
    }
    return spell;
}

static inline void begin_following(struct waiter *target, unsigned kind, uint64_t clock)
{
    debt_begin_following(target->roles[kind], clock);
}

static inline void end_following(struct waiter *target, unsigned kind, uint64_t clock)
{
    debt_end_following(target->roles[kind], clock);
}

static inline void apply_edges(struct waits *waits, uint64_t clock)
{
    for (struct waiter **each = waits->changed, **end = each + waits->changed_count; each < end; each++) {
        struct waiter *waiter = *each;
        waiter->changes = 0;
        for (struct wait *wait; (wait = waiter->changed);) {
            waiter->changed = wait->next_changed;
            atomic_signal_fence(memory_order_seq_cst); /* a rescue must not apply one twice */
            struct role *role = waiter->roles[wait->kind];
            if (wait->is_new) {
                wait_visit_targets(wait, begin_following, clock);
                role->waits++;
                role->edges += wait->count;
                wait->is_new = false;
            } else {
                wait_visit_targets(wait, end_following, clock);
                role->waits--;
                role->edges -= wait->count;
                wait_free(waits, wait);
            }
        }
    }
}

void waits_settle(struct waits *waits)
{
    uint64_t clock = waits->clock;
    if (deadlocks_are_possible(waits))
        deadlocks_look_for_cleared(waits);
#pragma GCC unroll 2
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        if (waits->graphs[kind].junctions->len)
            prepare_junctions(waits, kind, clock);
    struct spell *spells = waits->spells, *end = explain_spells(waits, clock);
    for (struct spell *spell = spells; spell < end; spell++) {
        struct role *role = spell->role;
        if (role->edges) {
            detach(role, clock);
            debt_change(role, clock, &spell->causes);
        } else {
            blame_charge(role, clock);
            debt_change(role, clock, NULL);
        }
    }
    apply_edges(waits, clock);
    for (struct spell *spell = spells; spell < end; spell++)
        if (spell->role->edges)
            attach(spell->role, clock);
    waits->changed_count = 0;
}
