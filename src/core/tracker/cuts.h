/* The one way in which recording stops and starts: for windows, pauses, filters, parts and partitions. */
#ifndef CORE_TRACKER_CUTS_H
#define CORE_TRACKER_CUTS_H

#include "core/tracker/sinks.h"

/* Starts or stops each sink as its window and the pause demand. */
void cuts_apply_windows(simtrack_tracker *partition);
void cuts_set_paused(simtrack_tracker *partition, uint64_t sinks, bool paused);
/* Makes the cuts that backends have asked for. */
void cuts_apply_requests(simtrack_tracker *partition);
/* Changes a node's level to or from trace. */
void cut_node(struct node *node, struct sink *sink, simtrack_level level);
/* The two halves of a move into a new partition: call them before and after the nodes change hands. */
void cut_subtree_out(struct node *root, const GPtrArray *nodes, uint32_t new_index);
void cut_subtree_in(simtrack_tracker *partition);

/* Makes the urgent cut for which the partition is `interrupted`. False in a forked child, which is silent. */
bool partition_settle(simtrack_tracker *partition);

/* Whether calls on this tracker do anything. */
static inline bool partition_ready(simtrack_tracker *partition)
{
    return partition && (LIKELY(!partition->interrupted) || partition_settle(partition));
}

#endif
