/* How many objects went from one entity to the next, and which pairs the model declared as connected. */
#ifndef STATS_TRAFFIC_H
#define STATS_TRAFFIC_H

#include "stats/collect.h"

void traffic_count(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to,
                   uint64_t bytes);
void traffic_on_connect(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_node *to);
void summarize_traffic(struct summary *summary, const struct collector *collector);

#endif
