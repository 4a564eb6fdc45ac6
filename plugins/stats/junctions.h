/* A junction waits for several. Its waiting, and that of its tree, is shared equally among its waits and then
 * among each wait's targets.
 *
 * That takes a pass over all junctions before each change. Where there are so many that it would outweigh the
 * events, passes are spaced evenly in time instead, and each stands for the time since the last. */
#ifndef STATS_JUNCTIONS_H
#define STATS_JUNCTIONS_H

#include "stats/wait_graph.h"

/* Shares out all that has reached junctions by `clock`. */
void junctions_spread(struct wait_graph *graph, uint64_t clock);
/* The same if it can be afforded, before so many roles change. */
void junctions_spread_if_affordable(struct wait_graph *graph, guint changes, uint64_t clock);

/* A role that now waits for several; and one whose waits are about to change. */
void junctions_add(struct role *role, uint64_t clock);
void junctions_remove(const struct role *role);

#endif
