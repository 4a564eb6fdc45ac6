/* Traces for the Perfetto UI: their backend and their reader. */
#ifndef PERFETTO_PERFETTO_H
#define PERFETTO_PERFETTO_H

#include "import/recording.h"

extern const simtrack_backend perfetto_backend;
extern const struct reader perfetto_reader;

/* Whether the input is a Perfetto trace that is no recording of ours. */
bool perfetto_is_foreign(const struct input *input);

/* Replays the trace at `path` with these options, which lack their dashes, and with why it was dumped. */
typedef bool perfetto_trimmer(const char *path, char *const *options, const char *reason, GError **error);

/* ---- Each of these takes one of the backend's streams. */

/* Before any event. `table` is the run's own copy, which is changed if triggers need to see objects. */
void perfetto_arm(void *stream, simtrack_backend *table, perfetto_trimmer *trim);
/* See `wake` in the backend's traits. */
uint64_t perfetto_wake(void *stream, uint64_t tick, uint64_t next);
/* For any thread. The first brings the file up to date. The second needs a ring, and writes it to `path` or,
 * if that is NULL, to the next numbered file. It returns the name, which the caller frees; or NULL. */
void perfetto_catch_up(void *stream);
char *perfetto_dump(void *stream, const char *path, GError **error);

#endif
