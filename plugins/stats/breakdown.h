/* Where the objects of a kind spend their lives.
 *
 * Own time is summed by entity, by class and by band of lifetime, so that the slowest 1% can be picked out at
 * the end. If that takes too much memory, the bands that lie far below the slowest are merged. */
#ifndef STATS_BREAKDOWN_H
#define STATS_BREAKDOWN_H

#include "stats/collect.h"

void breakdown_add(struct stats_stream *stream, const struct journey *journey);
/* Fills in the row's breakdowns and, unless it is NULL, each class's in `by_value`. */
void breakdown_describe(struct summary *summary, const struct collector *collector, unsigned place,
                        struct kind_row *row, GArray **by_value);

#endif
