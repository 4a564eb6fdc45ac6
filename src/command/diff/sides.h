/* The runs of A and of B. */
#ifndef COMMAND_DIFF_SIDES_H
#define COMMAND_DIFF_SIDES_H

#include "summary/summary.h"

struct sides {
    const struct summary *const *runs; /* A's, and then B's */
    size_t counts[2];
    bool is_paired; /* both have the same seeds, in the same order */
};

static inline size_t sides_total(const struct sides *sides)
{
    return sides->counts[0] + sides->counts[1];
}

/* The place of a side's first run. */
static inline size_t side_start(const struct sides *sides, size_t side)
{
    return side ? sides->counts[0] : 0;
}

static inline bool has_replicates(const struct sides *sides)
{
    return sides_total(sides) > 2;
}

#endif
