/* A span is told whole, but a pause, a filter or the end of the model's clock may yet fall inside it. So one
 * that has not ended is kept, and is given its time as that passes. */
#ifndef STATS_SPANS_H
#define STATS_SPANS_H

#include "stats/collect.h"

struct told_span {
    const simtrack_label *name;
    uint64_t object; /* the id of one that it is tied to, or 0 */
    uint64_t begin, end;
    bool is_clipped;
};

void lane_on_span(struct stats_stream *stream, struct lane *lane, uint64_t tick,
                  const struct told_span *told);
/* Brings the lane's spans up to `tick`. Do so before it becomes active or inactive, and before each stop. */
void spans_settle(const struct stats_stream *stream, struct lane *lane, uint64_t tick);

#endif
