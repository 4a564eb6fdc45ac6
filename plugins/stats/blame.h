/* Charges each tick of waiting to the end of its chain. A root is charged for its whole tree at once, so a
 * change costs one search for a root, and the passing of time costs nothing. */
#ifndef STATS_BLAME_H
#define STATS_BLAME_H

#include "stats/wait_graph.h"

void blame_charge_slowly(struct role *role, uint64_t clock);

/* Brings a role's blame and debt up to `clock`. */
static inline void blame_charge(struct role *role, uint64_t clock)
{
    if (role->charged_until >= clock)
        return;
    if (role->edges || role->followers)
        blame_charge_slowly(role, clock);
    else
        role->charged_until = clock;
}

/* Gives `ticks` to those whom the role's debt is due to. */
void blame_causes(const struct role *role, double ticks);
/* Leaves it with its blame alone. Do so to every role of the graph. */
void blame_reset(struct role *role);

static inline long double blame_ticks(const struct role *role)
{
    return role ? (long double)role->blame + role->partial_blame : 0;
}

#endif
