/* One side of a chart: where a value lies on it, and what is written along it. */
#ifndef COMMAND_COMPARE_SCALE_H
#define COMMAND_COMPARE_SCALE_H

#include "command/compare/axis.h"

struct mark {
    double value;
    char *label;
};

struct scale {
    double low, high;
    bool is_logarithmic;
    GArray *marks; /* of struct mark, lowest first */
};

/* From 0, or from below it, to a round number. */
struct scale scale_for_range(double least, double most);
/* With a mark at each level. */
struct scale scale_for_axis(const struct axis *axis);
void scale_clear(struct scale *scale);
/* From 0 at its low end to 1 at its high one, and never beyond. */
double scale_position(const struct scale *scale, double value);

#endif
