/* Plays one or more recordings into a tracker, in time order, one event per step. */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "replay/source.h"

struct replay;

/* Opens one run: a file, or the rolled-over parts of one. An unreadable path gives a G_FILE_ERROR. */
struct recording *recording_open(const char *const *paths, size_t path_count, GError **error);
/* The same in two steps, for a caller that looks at the first bytes between. The second takes the
 * descriptors. */
bool recording_input_open(struct input *input, const char *path, GError **error);
struct recording *recording_of_inputs(struct input *inputs, size_t count, GError **error);
void recording_free(struct recording *recording);
/* Once it is read: adds a warning if the run was cut short or lost events. */
void recording_warn_of_ending(struct recording *recording);

/* Opens a tracker with `options`, in a time unit that holds every recording's ticks exactly. Recordings
 * share one hierarchy, unless `roots` names a top-level entity for each. They must outlive the replay. */
struct replay *replay_new(struct recording *const *recordings, const char *const *roots, size_t count,
                          simtrack_options *options, GError **error);
simtrack_tracker *replay_tracker(const struct replay *replay);
/* Plays up to `limit` events. False once there are no more. */
bool replay_step(struct replay *replay, size_t limit);
/* Closes the tracker and frees the replay. Fails on a refusal or a backend's error. */
bool replay_finish(struct replay *replay, GError **error);

#endif
