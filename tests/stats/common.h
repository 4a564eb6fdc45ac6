/* What the tests of the stats backend share. */
#ifndef TESTS_STATS_COMMON_H
#define TESTS_STATS_COMMON_H

#include "summary/summary.h"
#include "support/support.h"

simtrack_tracker *open_tracker(const char *options);
void close_tracker(simtrack_tracker *tracker);

/* These live until the next is loaded, or the program ends. */
const struct summary *load_summary(const char *path);
/* Closes a tracker that was opened with `--stats-file s.json`. */
const struct summary *close_and_load(simtrack_tracker *tracker);

#define EVERY_OUTPUT "--stats-file s.json --perfetto --text-file trace.log --text-level trace "
/* Closes a tracker that was opened with EVERY_OUTPUT, and takes the live summary and those of its two
 * recordings. */
#define FOR_EACH_SUMMARY(summary, tracker) \
    close_tracker(tracker); \
    for (const char *const *file = every_output; *file && ((summary) = report_on(*file)); file++)

extern const char *const every_output[];
const struct summary *report_on(const char *file);
simtrack_entity *entity_in(simtrack_tracker *tracker, const char *path);

/* The row with this path or name, or NULL. */
const void *find_row(const GArray *list, const char *name);
/* The same, but a missing row fails the test. */
const void *row_of(const GArray *list, const char *name);
/* In a list of struct time_row; 0 if it has no row. */
uint64_t time_of_row(const GArray *rows, const char *path);
uint64_t blame_of(const struct summary *summary, const char *path);

/* `tolerance` is relative. */
#define assert_near(found, expected, tolerance) \
    check_near((double)(found), (double)(expected), tolerance, #found, __FILE__, __LINE__)
void check_near(double found, double expected, double tolerance, const char *what, const char *file,
                int line);
/* Holds the figures to a list of uint64_t, which it sorts. */
void assert_durations(const simtrack_durations *found, GArray *samples);

#endif
