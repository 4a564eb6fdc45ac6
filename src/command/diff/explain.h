/* Says where a change in a kind's mean lifetime was spent, in parts that add up to it. */
#ifndef COMMAND_DIFF_EXPLAIN_H
#define COMMAND_DIFF_EXPLAIN_H

#include "command/diff/sides.h"
#include "summary/view.h"

/* Prints nothing if a summary is older than the breakdown. `in_full` gives each entity a row of its own. */
void explain_lifetime(struct printer *printer, const struct sides *sides, const char *kind, bool in_full);

#endif
