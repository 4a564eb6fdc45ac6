/* The backend that sums a run up. */
#ifndef STATS_STATS_H
#define STATS_STATS_H

#include <simtrack/backend.h>

#include "base/file.h"
#include "summary/summary.h"

extern const simtrack_backend stats_backend, stats_following;

/* Given one of the backend's streams: at the close it writes nothing, and leaves a summary in *destination.
 */
void stats_hand_over(void *stream, struct summary **destination);
/* Before any event. Its figures over time are then the blame alone, and of every culprit. */
void stats_mark_only_blame(void *stream);
/* Its advice will name this trace of the run. */
void stats_know_of_trace(void *stream, const char *path);

/* A summary of a run that goes on, which a copy of the process makes, so that no figure changes. */
struct snapshot {
    void (*in_copy)(struct snapshot *snapshot); /* before the summary is made */
    void (*copied)(struct snapshot *snapshot);  /* the run may go on. It does not come after every failure */
    struct output_file *file;                   /* for the JSON */
    void *stream;
};

/* For any thread. It can fail if another is in the middle of a call. */
bool stats_take_snapshot(struct snapshot *snapshot, const simtrack_run *run);
/* Whether a summary could be made from a signal handler at this moment. */
bool stats_can_rescue(void *self);
/* Brings the figures up to date, for a child that asks for them. */
void stats_prepare_to_fork(void *self);

#endif
