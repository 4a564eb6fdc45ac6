/* Applies a tick's changes to the graph of waits, all at once, so that their order does not matter. */
#ifndef STATS_SETTLING_H
#define STATS_SETTLING_H

#include "stats/wait_graph.h"

void waits_settle(struct waits *waits);
void waits_make_room_for_changes(struct waits *waits);

#endif
