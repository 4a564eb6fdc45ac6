#include "stats/blame.h"

void blame_causes(const struct role *role, double ticks)
{
    const struct causes *causes = &role->debt.causes;
    for (unsigned i = 0; i < causes->count; i++)
        causes->roles[i]->partial_blame += ticks * causes->shares[i];
}

/* It waits for nothing, so those who wait on it draw on its debt, and then it is to blame itself. */
static void charge_worker(struct role *role, uint64_t from, uint64_t ticks)
{
    struct debt *debt = &role->debt;
    uint64_t drawn = MIN(ticks, debt->ticks);
    if (drawn) {
        debt->ticks -= drawn;
        debt->own_from = from + drawn;
        blame_causes(role, (double)drawn * (double)role->vertex.below);
    }
    debt->gap += ticks;
    role->blame += (uint128)(ticks - drawn) * role->vertex.below;
}

void blame_charge_slowly(struct role *role, uint64_t clock)
{
    uint64_t from = role->charged_until, ticks = clock - from;
    role->charged_until = clock;
    role->debt.quiet_from = clock;
    if (!role->edges) {
        charge_worker(role, from, ticks);
        return;
    }
    role->debt.ticks += role->followers ? 0 : ticks;
    if (role->vertex.up)
        return;
    uint128 total = (uint128)ticks * (role->vertex.below + 1);
    if (role->edges > 1)
        role->graph->junction_ticks += total;
    else
        (role->on ? &role->graph->cycle : role)->blame += total;
}

/* `role` is a root, charged up to now. */
ALWAYS_INLINE void link_unless_cycle(struct role *role, uint64_t clock)
{
    struct role *root = role_root(role->on);
    if (UNLIKELY(root == role)) {
        role->graph->cycles++;
        return;
    }
    blame_charge(root, clock);
    forest_link(&role->vertex, &role->on->vertex);
}

void blame_detach_waiting(struct role *role, uint64_t clock)
{
    struct role *root = role_root(role);
    blame_charge(root, clock);
    blame_charge(role, clock);
    role->graph->waiting--;
    if (UNLIKELY(role->edges > 1)) {
        g_ptr_array_remove_index_fast(role->graph->junctions, role->junction);
        if (role->junction < role->graph->junctions->len)
            ((struct role *)role->graph->junctions->pdata[role->junction])->junction = role->junction;
    }
    bool had_cycle = role_closes_cycle(root);
    if (root != role)
        forest_cut(&role->vertex);
    role->on = NULL;
    if (LIKELY(!had_cycle))
        return;
    role->graph->cycles--;
    if (root != role)
        link_unless_cycle(root, clock);
}

void blame_attach(struct role *role, uint64_t clock)
{
    role->graph->waiting++;
    if (UNLIKELY(role->edges > 1)) {
        role->junction = role->graph->junctions->len;
        g_ptr_array_add(role->graph->junctions, role);
        return;
    }
    const struct wait *wait = role->waiter->waits;
    while (wait->kind != role->graph->kind)
        wait = wait->next;
    role->on = role_of(wait->on[0], role->graph->kind);
    if (role->on)
        link_unless_cycle(role, clock);
}

void blame_reset(struct role *role)
{
    *role = (struct role){.waiter = role->waiter,
                          .graph = role->graph,
                          .charged_until = role->charged_until,
                          .blame = role->blame,
                          .partial_blame = role->partial_blame,
                          .marks = role->marks};
}
