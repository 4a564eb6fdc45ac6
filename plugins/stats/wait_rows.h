/* What a summary says of waits: blame, starvation, deadlocks, and the chains around a stuck object. */
#ifndef STATS_WAIT_ROWS_H
#define STATS_WAIT_ROWS_H

#include "stats/collect.h"

void summarize_waits(struct summary *summary, const struct collector *collector);

/* For each simtrack_node, the waits that stand at the end and are its own or on it. */
GHashTable *waits_by_node(const struct collector *collector);
/* Of struct member_row: the waits that lead on from these nodes, and then those that lead to them. */
GArray *describe_chains(struct summary *summary, const struct collector *collector, GHashTable *by_node,
                        const GPtrArray *nodes);

#endif
