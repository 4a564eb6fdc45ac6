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

void blame_reset(struct role *role)
{
    *role = (struct role){.waiter = role->waiter,
                          .graph = role->graph,
                          .charged_until = role->charged_until,
                          .blame = role->blame,
                          .partial_blame = role->partial_blame,
                          .marks = role->marks};
}
