/* How `report` and `diff` get a summary: from a JSON file, or by replaying a recording. */
#ifndef COMMAND_SUMMARIES_H
#define COMMAND_SUMMARIES_H

#include "command/command.h"
#include "stats/summary.h"

/* summary_json.c */
struct summary *summary_parse(const char *text, size_t size, GError **error);

/* The flags that shape a replay, as the user gave them. */
struct replay_flags {
    char *from, *until, *level, *filter_regex, *slowest, *names, *time_unit, *monitor_window, *monitor_filter;
    char **filters;
};

/* `own`, and then entries that fill in `flags`. Free the result with g_free. */
GOptionEntry *replay_flags_entries(const GOptionEntry *own, struct replay_flags *flags);
/* For when there is nothing to replay: fails if any was given. */
bool replay_flags_check_unused(const struct replay_flags *flags, GError **error);
void replay_flags_clear(struct replay_flags *flags);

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
bool run_input_start(struct run_input *input, const struct replay_flags *flags,
                     const simtrack_backend *observer, void *user, GError **error);
/* Plays what is left and prints the recording's warnings. */
bool run_input_finish(struct run_input *input, GError **error);
void run_input_close(struct run_input *input);

#endif
