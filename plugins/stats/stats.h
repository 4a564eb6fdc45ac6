/* The backend that sums a run up. */
#ifndef STATS_STATS_H
#define STATS_STATS_H

#include <simtrack/backend.h>

#include "summary/summary.h"

extern const simtrack_backend stats_backend, stats_following;

/* Given one of the backend's streams: at the close it writes nothing, and leaves a summary in *destination.
 */
void stats_hand_over(void *stream, struct summary **destination);
/* Before any event. Its figures over time are then the blame alone, and of every culprit. */
void stats_mark_only_blame(void *stream);
/* Its advice will name this trace of the run. */
void stats_know_of_trace(void *stream, const char *path);
/* Whether a summary could be made from a signal handler at this moment. */
bool stats_can_rescue(void *self);

#endif
