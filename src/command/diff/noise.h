/* How far apart chance alone can put the two sides' means of a figure. Measure every figure first: each one's
 * margin depends on how many there are, and on how the others scatter. */
#ifndef COMMAND_DIFF_NOISE_H
#define COMMAND_DIFF_NOISE_H

#include "command/diff/sides.h"
#include "command/shared/figure_walk.h"

/* With fewer runs on a side, a gate that takes in headline figures is judged on those alone. */
enum { FEWEST_RUNS_FOR_DETAILS = 3 };

struct noise;
struct scatter;

/* `is_one_sided` if only rises count, or only falls. */
struct noise *noise_new(const struct sides *sides, bool is_one_sided);
void noise_free(struct noise *noise);

/* `values` has one for each run, or NaN. With `is_presence` they are 0 and 1, for whether the run has the
 * figure. NULL if they are all equal. */
const struct scatter *noise_measure(struct noise *noise, const struct figure *figure,
                                    const long double *values, bool is_presence);
/* A change must exceed this. It is infinite if too few runs have the figure. */
double noise_margin(struct noise *noise, const struct scatter *scatter);
/* Whether it is one of the few figures that sum up a run, and are judged most keenly. */
bool is_headline(const char *key);

#endif
