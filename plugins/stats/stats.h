/* The backend that sums a run up. */
#ifndef STATS_STATS_H
#define STATS_STATS_H

#include <simtrack/backend.h>

#include "summary/summary.h"

extern const simtrack_backend stats_backend, stats_following;

/* Given one of the backend's streams: at the close it writes nothing, and leaves a summary in *destination.
 */
void stats_hand_over(void *stream, struct summary **destination);
/* Whether a summary could be made from a signal handler at this moment. */
bool stats_can_rescue(void *self);

#endif
