/* Means of a few runs, and how far chance moves them, by Student's t distribution. */
#ifndef COMMAND_SHARED_STUDENT_H
#define COMMAND_SHARED_STUDENT_H

#include <stddef.h>

struct moments {
    size_t count;
    long double mean;    /* NaN with no values */
    long double squares; /* of the distances from the mean, added up */
};

/* Values that are NaN are left out. */
struct moments moments_of(const long double *values, size_t count);
/* The t that is exceeded, one way or the other, with this chance. `freedom` is at least 1. */
double student_limit(double chance, size_t freedom);
/* Half the width of the mean's 95% confidence interval. NaN with fewer than two values. */
double margin_of_mean(struct moments moments);

#endif
