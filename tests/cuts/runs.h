/* Opens, closes and replays runs, for the tests of cuts, endings and threads. */
#ifndef TESTS_RUNS_H
#define TESTS_RUNS_H

#include <simtrack/reader.h>

#include "support/support.h"

#define PATHS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* These fail the test on an error. A run is opened with --strict, so a mistake is one. */
simtrack_tracker *open_run(const char *options);
void close_run(simtrack_tracker *tracker);
/* The message with which an open is refused. */
const char *refusal_of(const char *options);
/* Frees the error. */
const char *message_of(simtrack_error *error);

/* Fails the test on damage, or on a mistake. Returns the caveats. */
uint32_t replay_into(const char *const *paths, const simtrack_backend *backend, void *user);
/* What `simtrack convert` prints for the file at level trace. */
const char *text_of(const char *path);

/* The files called STEM.NNNNNN.pftrace in this folder, sorted by name, and then NULL. */
const char *const *numbered_files(const char *stem);
size_t count_paths(const char *const *paths);
uint64_t file_size(const char *path);
/* For a text that was cut off in the middle of a write: a reader rightly calls that line damage. */
void drop_unfinished_line(const char *path);
/* Removes every file in this folder. */
void remove_files(void);

/* How many seeds a property test tries: `usual`, times $SEED_FACTOR if that is set. */
uint64_t seed_count(uint64_t usual);

#endif
