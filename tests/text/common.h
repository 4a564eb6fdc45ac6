/* What the tests of the text backend and its readers share. */
#ifndef TESTS_TEXT_COMMON_H
#define TESTS_TEXT_COMMON_H

#include "support/support.h"

#include <simtrack.h>

#define HEADER "# simtrack text 1 time-unit=1ns end-line=yes\n"
#define END_LINE "# simtrack end mistakes=0\n"

simtrack_tracker *open_tracker(const char *options);
void close_tracker(simtrack_tracker *tracker);
/* Saves `text` as in.log and converts it to our own text, at level trace. */
struct outcome convert_text(const char *text);
/* Says which line differs, which cmocka cannot for long texts. */
void assert_same_text(const char *actual, const char *expected);
/* The lines, sorted, less what a replay may say differently after a cut: slots and restated objects. */
const char *events_of(const char *text);

enum {
    RUN_WITH_CUTS = 1, /* pauses and changes of filter */
    RUN_ODD_NAMES = 2, /* quotes, controls, separators and invalid UTF-8 */
    RUN_DESTROYING = 4,
    RUN_PARTITIONED = 8,
    RUN_LEFT_OPEN = 16,
    RUN_WAITS_AND_LATE = 32, /* waits on several, late stays, moves, adds and samples */
};

/* Makes calls of every kind, with no mistake among them, and closes the tracker unless told not to. */
void random_run(simtrack_tracker *tracker, uint64_t seed, unsigned features);

#endif
