/* Finds the figures in which two sides differ, and ranks them. */
#ifndef COMMAND_DIFF_FIGURES_H
#define COMMAND_DIFF_FIGURES_H

#include "command/diff/noise.h"

struct change {
    const char *path;          /* "" for the run as a whole */
    const char *figure;        /* keys, joined by dots: "entities.residence.p99" */
    const char *name;          /* of an activity or a reason, or NULL */
    long double before, after; /* each side's mean; NaN for none */
    const char *texts[2];      /* in their place, for a unit */
    bool is_presence;          /* the figures are the share of a side's runs that have the row or figure */
    double noise;              /* how large a change chance can make; NaN if it plays no part */
    double weight;
    /* These two give the weight and the noise, once every row is seen. */
    const double *scale;
    const struct scatter *scatter;
};

/* Every selected figure that differs, weightiest first, as struct change. Their text goes into `strings`.
 * `selected` is how many were looked at. */
GArray *compare_sides(const struct sides *sides, const struct selection *selection, bool is_one_sided,
                      GStringChunk *strings, size_t *selected);

#endif
