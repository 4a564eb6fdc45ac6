/* How many objects went from one entity to the next, and which pairs the model declared as connected. */
#ifndef STATS_TRAFFIC_H
#define STATS_TRAFFIC_H

#include "stats/collect.h"

void traffic_count_in_table(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to,
                            uint64_t bytes, struct route *usual);

/* `usual` is the route that `to` keeps, or NULL. */
static inline void traffic_count(struct stats_stream *stream, const simtrack_node *from,
                                 const simtrack_node *to, uint64_t bytes, struct route *usual)
{
    if (usual && usual->from == from)
        cell_add(&usual->moves, 1, bytes);
    else
        traffic_count_in_table(stream, from, to, bytes, usual);
}

void traffic_on_connect(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to);
void summarize_traffic(struct summary *summary, const struct collector *collector);

#endif
