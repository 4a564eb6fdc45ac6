/* The activities, spans and instants of each lane, by name. */
#ifndef STATS_LANES_H
#define STATS_LANES_H

#include "stats/collect.h"

struct lane *lane_new(void);
void lane_free(struct lane *lane);
/* `object` is the id of the one that it is tied to, or 0. */
void lane_on_begin(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot,
                   const simtrack_label *name, uint64_t object);
void lane_on_end(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot);
void lane_on_instant(struct stats_stream *stream, struct lane *lane, uint64_t tick,
                     const simtrack_label *name, uint64_t object);
struct tally_view lane_activities(const struct stats_stream *stream, struct lane *lane, uint64_t tick);

#endif
