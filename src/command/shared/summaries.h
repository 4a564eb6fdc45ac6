/* How `report`, `diff` and `compare` get a summary: from a JSON file, or by replaying a recording. */
#ifndef COMMAND_SHARED_SUMMARIES_H
#define COMMAND_SHARED_SUMMARIES_H

#include "command/shared/stats_flags.h"
#include "library/library.h"

/* For when there is nothing to replay: fails if a flag that shapes a replay was given. */
bool check_no_replay_flags(const struct stats_flags *flags, GError **error);

/* How a later command names the same run. `time_unit` may be NULL. The caller frees the result. */
char *words_for_recording(const char *const *paths, const char *time_unit, const char *map);

/* One run. All zeros may be closed. */
struct run_input {
    struct summary *summary; /* NULL until a replay is finished */
    struct recording *recording;
    struct replay *replay; /* NULL if the input was a summary */
    simtrack_options *options;
};

/* Reads a summary, or opens a recording. */
bool run_input_open(struct run_input *input, const char *const *paths, size_t path_count, GError **error);
/* Starts to replay a recording into the stats backend, and into `observer` if that is not NULL. */
bool run_input_start(struct run_input *input, const struct stats_flags *flags,
                     const simtrack_backend *observer, void *user, GError **error);
/* Plays what is left and prints the recording's warnings. */
bool run_input_finish(struct run_input *input, GError **error);
void run_input_close(struct run_input *input);

/* Takes a file's summary, and must free it. */
typedef void summary_taker(struct summary *summary, const char *path, void *data);
/* Reads the files one at a time, each as a run of its own. Fails if the flags shape a replay and none is a
 * recording. */
bool read_each_run(const char *const *paths, size_t count, const struct stats_flags *flags,
                   summary_taker *take, void *data, GError **error);

#endif
