/* Durations in bounded memory: exact count, sum and extremes, and percentiles within 1%. */
#ifndef STATS_HISTOGRAM_H
#define STATS_HISTOGRAM_H

#include <glib.h>
#include <simtrack/stats.h>

#include "base/hints.h"
#include "base/units.h"
#include "summary/summary.h"

enum { EXACT_BITS = 7, EXACT_BUCKETS = 1 << EXACT_BITS, BUCKETS_PER_OCTAVE = 40 };

/* One hexadecimal digit of the counts of a range of buckets, two to a byte. */
struct plane {
    struct plane *higher;
    uint16_t first, length;
    uint8_t digits[];
};

/* All zeros is empty. A model may have many thousands, with few durations in each, so it holds only the
 * digits that are in use. */
struct histogram {
    uint64_t low_sum, high_sum; /* as one number, each addition would go by way of the stack */
    uint64_t count, max;
    uint64_t inverted_min; /* so that zero means none */
    struct plane *lowest;  /* NULL while all durations are the same, as a fixed latency's are */
    /* More counts of the exact buckets, a byte each; NULL until one of them has proved busy. */
    uint8_t *recent;
};

/* Within an octave m(4 - m)/3 stands in for log2(1 + m), which makes no bucket wider than 1.9%. */
static inline unsigned histogram_step(uint64_t m)
{
    return (unsigned)(m * (4 * UINT64_C(65536) - m) * BUCKETS_PER_OCTAVE / 3 >> 32);
}

static inline unsigned histogram_bucket(uint64_t value)
{
    unsigned zeros = (unsigned)__builtin_clzll(value | EXACT_BUCKETS);
    unsigned step = histogram_step(value << zeros << 1 >> 48);
    unsigned bucket = EXACT_BUCKETS + (63 - EXACT_BITS - zeros) * BUCKETS_PER_OCTAVE + step;
    unsigned is_exact = -(unsigned)(value < EXACT_BUCKETS); /* a mask, since a branch would be a coin toss */
    return ((unsigned)value & is_exact) | (bucket & ~is_exact);
}

static inline uint128 histogram_sum(const struct histogram *histogram)
{
    return (uint128)histogram->high_sum << 64 | histogram->low_sum;
}

static inline void histogram_add_to_sum(struct histogram *histogram, uint64_t value)
{
    histogram->low_sum += value;
    histogram->high_sum += histogram->low_sum < value;
}

/* For any duration. */
void histogram_add_slowly(struct histogram *histogram, uint64_t value);

/* One that has been seen before is no new extreme. */
ALWAYS_INLINE void histogram_add(struct histogram *histogram, uint64_t value)
{
    uint8_t *recent = histogram->recent;
    if (LIKELY(recent && value < EXACT_BUCKETS &&
               (uint8_t)(recent[value] + 1) > 1)) { /* neither 0 nor full */
        recent[value]++;
    } else if (histogram->lowest || value != ~histogram->inverted_min) {
        histogram_add_slowly(histogram, value);
        return;
    }
    histogram->count++;
    histogram_add_to_sum(histogram, value);
}

void histogram_merge(struct histogram *into, const struct histogram *from);
void histogram_clear(struct histogram *histogram);
simtrack_durations histogram_durations(const struct histogram *histogram);
/* Of all of these together. */
simtrack_durations histograms_durations(const struct histogram *const *parts, size_t count);
/* A few dozen of struct bin on a log scale, for drawing. NULL if it is empty. */
GArray *histogram_bins(const struct histogram *histogram);

/* Totals stop at the largest integer that JSON readers take. */
static inline uint64_t saturate(uint128 total)
{
    return total > INT64_MAX ? INT64_MAX : (uint64_t)total;
}

#endif
