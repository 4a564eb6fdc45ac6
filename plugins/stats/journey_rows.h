/* What a summary says of single objects: the slowest, the oldest that never ended, and whether those hang. */
#ifndef STATS_JOURNEY_ROWS_H
#define STATS_JOURNEY_ROWS_H

#include "stats/collect.h"

/* It needs the rows of the kinds. */
void summarize_journeys(struct summary *summary, const struct collector *collector);

#endif
