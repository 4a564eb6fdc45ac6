/* The three ways to show a sweep: for a terminal, as CSV and as HTML. */
#ifndef COMMAND_COMPARE_VIEWS_H
#define COMMAND_COMPARE_VIEWS_H

#include "command/compare/cells.h"

struct results {
    const struct sweep *sweep;
    const GPtrArray *columns;
    guint shown; /* how many of them */
};

typedef void results_view(struct printer *printer, const struct results *results);
results_view print_sweep_text, print_sweep_csv, print_sweep_page;

/* ---- For the views themselves. The caller frees each result. */

/* How many runs there are, and what the cells mean. */
char *describe_sweep(const struct sweep *sweep);
/* Sentences on whatever a reader must know before trusting the figures. */
GPtrArray *list_notes(const struct results *results);

/* A column of the table that people read. */
struct table_column {
    GPtrArray *texts; /* the heading, and then one for each row */
    bool is_key;      /* it says which row this is */
    bool is_number;
};

/* Of struct table_column, with the keys first. */
GArray *tabulate(const struct results *results);

#endif
