/* A run under test, and a backend that writes down each call it gets as "TICK KIND PATH DETAILS". */
#ifndef TESTS_CORE_SPY_H
#define TESTS_CORE_SPY_H

#include "support/support.h"

#include <simtrack/backend.h>

/* Two copies of the backend, `spy` and `twin`, are on offer. Both are off until an option names them. */
enum spy_copy { SPY, TWIN };

extern simtrack_tracker *tracker;
extern simtrack_entity *root;

simtrack_backend spy_backend(const char *name);
/** Options that offer both copies and hold @p text. Forgets what they saw before. */
simtrack_options *spy_options(const char *text);

/** These open `tracker` and capture standard error. The first turns `spy` on; the second frees @p options. */
void start(const char *text);
void start_with(simtrack_options *options);
void at(uint64_t tick);
/** Closes the tracker, and returns what the run printed on standard error. */
const char *finish(void);
/** The same, for a run that must print nothing. */
#define finish_quietly() assert_string_equal(finish(), "")
/** The same, for a run in which the model made @p count mistakes, at most ten. */
#define finish_with_mistakes(count) check_mistakes(count, __FILE__, __LINE__)
const char *check_mistakes(size_t count, const char *file, int line);
/** The message with which an open fails. */
const char *refusal(const char *text);
const char *take_message(simtrack_error *error);

/** The calls of some kinds, such as "enter exit", each followed by "; " but the last. */
const char *seen(enum spy_copy copy, const char *kinds);
#define assert_saw(kinds, calls) assert_string_equal(seen(SPY, kinds), calls)

#endif
