/* The trace that `simtrack open` prepares: a run arranged so that its first screen shows the cause.
 * Replays of the run fill it in, through the two backends below. */
#ifndef PERFETTO_VIEW_TRACE_VIEW_H
#define PERFETTO_VIEW_TRACE_VIEW_H

#include "base/file.h"
#include "summary/summary.h"

struct trace_view;

/* NULL if there is no room for its temporary files. */
struct trace_view *trace_view_new(GError **error);
void trace_view_free(struct trace_view *view);

/* The user of each is the view. The first takes one replay, beside the statistics, and draws the model. */
extern const simtrack_backend view_model_backend;
/* This takes any number, and draws the journeys that have been asked for. */
extern const simtrack_backend view_journeys_backend;

struct tick_range {
    uint64_t from, until;
};

/* Asks for one object and its descendants or, with an id of 0, for all. A pipeline has one row for each. */
void trace_view_follow(struct trace_view *view, uint64_t id, bool as_pipeline);
/* Asks for the summary's slowest and stuck journeys. Returns their times in order, as struct tick_range. */
GArray *trace_view_follow_notable(struct trace_view *view, const struct summary *summary);
/* Whether there is no room for more journeys. */
bool trace_view_is_full(const struct trace_view *view);
/* The time of those that have been drawn. False if there are none. */
bool trace_view_extent(const struct trace_view *view, struct tick_range *extent);

struct view_outcome {
    char *notes;     /* lines that say what the view leaves out, and how to see it; "" for none */
    char *open_rows; /* a pattern for the paths of the rows that should be open */
};

/* `zoom` is a command that would open the same run. Returns 0 or an errno value. */
int trace_view_finish(struct trace_view *view, struct summary *summary, const char *zoom,
                      struct view_outcome *outcome);
/* A temporary file that holds the finished view. */
int trace_view_descriptor(const struct trace_view *view);

#endif
