/* Observations that are not weighted by time: exact count, mean and extremes, and percentiles within 1%. */
#ifndef STATS_SAMPLES_H
#define STATS_SAMPLES_H

#include "stats/cells.h"
#include "summary/summary.h"

/* All zeros is empty. */
struct samples {
    uint64_t count;
    double sum, min, max;
    struct cells buckets;
};

/* `value` is finite. */
void samples_add(struct samples *samples, double value);
struct sample_figures samples_figures(const struct samples *samples);

#endif
