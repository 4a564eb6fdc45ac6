/* A model that makes random calls, right and wrong, and works out in the plainest way what must be shown. */
#ifndef TESTS_CORE_REFERENCE_H
#define TESTS_CORE_REFERENCE_H

#include "spy.h"

/* Rows, in no order. They live until the test ends. */
struct picture {
    GPtrArray *slices;  /* PATH,NAME,BEGIN,LENGTH; the length is -1 if it never ends */
    GPtrArray *samples; /* PATH,NUMBER,TICK,VALUE; numbered from 1 on each track */
    GPtrArray *arrows;  /* FROM_PATH,FROM_TICK,TO_PATH,TO_TICK */
    uint64_t mistakes;
};

struct picture picture_new(void);
/** Sorts the rows, and joins them with newlines. */
const char *rows_join(GPtrArray *rows);

/** Calls the open `tracker`, in which every path that holds "hidden" must be off. */
struct picture run_random_model(uint64_t seed, unsigned steps);

#endif
