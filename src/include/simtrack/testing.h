/* For a model's unit tests: the events since a test last looked, as lines of the text format.
 *
 *     simtrack_tracker *tracker = simtrack_test_open("--strict", NULL);
 *     simtrack_enter(simtrack_entity_new(simtrack_root(tracker), "fifo"), SIMTRACK_NO_OBJECT);
 *     assert(simtrack_test_expect(tracker, "0 TRACE fifo entity\n0 TRACE fifo enter *\n"));
 *
 * One thread at a time may look. With SIMTRACK_DISABLE there are never any events. */
#ifndef SIMTRACK_TESTING_H
#define SIMTRACK_TESTING_H

#include <simtrack.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef SIMTRACK_DISABLE

/** As simtrack_open, but it ignores $SIMTRACK, and keeps the text backend's lines for the calls below. That
 * backend starts out at level trace, with no file; @p options may change either. */
SIMTRACK_API simtrack_tracker *simtrack_test_open(const char *options, simtrack_error **error);
/** The lines since the last look, each with its newline; valid until the next look or the close. NULL, with
 * the cause on standard error, if they were not kept. */
SIMTRACK_API const char *simtrack_test_events(simtrack_tracker *tracker);
/** Looks, and tells whether there is just one event for each line of @p expected, in order. In those, `*`
 * stands for any text. If not, it prints both lists on standard error. */
SIMTRACK_API bool simtrack_test_expect(simtrack_tracker *tracker, const char *expected);

#else

static inline simtrack_tracker *simtrack_test_open(const char *options, simtrack_error **error)
{
    return simtrack_open(options, error);
}

static inline const char *simtrack_test_events(simtrack_tracker *tracker)
{
    (void)tracker;
    return "";
}

static inline bool simtrack_test_expect(simtrack_tracker *tracker, const char *expected)
{
    (void)tracker;
    return !expected || !*expected;
}

#endif

#ifdef __cplusplus
}
#endif

#endif
