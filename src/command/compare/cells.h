/* What a row's replicates say of a figure, and the unit in which to show it. */
#ifndef COMMAND_COMPARE_CELLS_H
#define COMMAND_COMPARE_CELLS_H

#include "command/compare/columns.h"
#include "command/compare/sweep.h"

struct cell {
    double mean;   /* NaN if no run has the figure */
    double margin; /* half the width of its 95% confidence interval; NaN with one run */
    guint count;   /* of the runs that have it */
};

struct unit {
    const char *name; /* "" for none */
    double size;      /* in the column's own unit */
};

struct cell cell_of(const struct sweep *sweep, const struct row *row, const struct column *column);
/* The one that the values are in, whatever their size. */
struct unit own_unit(const struct sweep *sweep, const struct column *column);
/* The one in which the column is easiest to read. */
struct unit fitting_unit(const struct sweep *sweep, const struct column *column);

/* The caller frees these. "read mean latency (ns)" */
char *title_with_unit(const struct column *column, struct unit unit);
/* "105.7 ± 3.2", and then "(3)" if only three of the row's runs have the figure. */
char *describe_cell(struct cell cell, const struct row *row, struct unit unit);

#endif
