/* The library as the command sees it: the built-in backends and readers, wired to the core and the replay. */
#ifndef LIBRARY_LIBRARY_H
#define LIBRARY_LIBRARY_H

#include "options/config.h"
#include "perfetto/view/trace_view.h"
#include "replay/replay.h"
#include "summary/summary.h"

/* The first ends with a NULL backend, and the second with NULL. */
extern const struct built_in built_in_backends[];
extern const struct reader *const built_in_readers[];

/* Opens a tracker with `options`, in a time unit that holds every recording's ticks exactly, and starts a
 * replay into it. The rest is as for replay_new. */
struct replay *library_replay(struct recording *const *recordings, const char *const *roots, size_t count,
                              simtrack_options *options, GError **error);
/* The options that an open tracker runs with. */
const struct config *library_config(const simtrack_tracker *tracker);

const simtrack_backend *library_stats_backend(void);
/* When the tracker closes, its stats backend writes nothing and leaves a summary in *destination. */
void library_hand_over_summary(simtrack_tracker *tracker, struct summary **destination);
/* Before any event: the summary's figures over time are to be the blame of every culprit, and no others. */
void library_mark_only_blame(simtrack_tracker *tracker);
/* Whether the input is a Perfetto trace that is no recording of ours. */
bool library_is_foreign_trace(const struct input *input);
/* The parts or dumps that a trace at `path` has left beside it. */
GPtrArray *library_numbered_traces(const char *path);

#endif
