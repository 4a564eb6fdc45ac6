/* A seeded model that makes mostly plain calls, and enough of them to reach every fast path. */
#ifndef TESTS_CORE_BUSY_MODEL_H
#define TESTS_CORE_BUSY_MODEL_H

#include "support/support.h"

#include <simtrack.h>

/* Odd seeds make a partition. All pause, change filters, destroy nodes, ask the stats backend for figures,
 * and make a few mistakes. Returns the answers to those questions. */
const char *run_busy_model(simtrack_tracker *tracker, uint64_t seed);

#endif
