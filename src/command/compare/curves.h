/* The page's charts: each figure against the first axis, with a curve for each choice of the others. */
#ifndef COMMAND_COMPARE_CURVES_H
#define COMMAND_COMPARE_CURVES_H

#include "command/compare/views.h"

/* The sweep must have an axis. */
void print_curves(struct printer *printer, const struct results *results);

#endif
