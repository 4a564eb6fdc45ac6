/* What the stats backend offers the `simtrack` command. */
#ifndef STATS_HAND_OVER_H
#define STATS_HAND_OVER_H

#include "stats/summary.h"

/* When the tracker closes, its stats backend writes nothing and leaves a summary in *destination. */
void stats_hand_over(simtrack_tracker *tracker, struct summary **destination);

#endif
