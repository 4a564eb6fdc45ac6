/* The figures that are compared, each with its value in every run. */
#ifndef COMMAND_COMPARE_COLUMNS_H
#define COMMAND_COMPARE_COLUMNS_H

#include "command/compare/runs.h"
#include "command/shared/figure_walk.h"

#define LATENCY_KEY "kinds.lifetime.mean"
/* The one figure that is not in a summary: objects that finished, over the time recorded. */
#define THROUGHPUT_KEY "kinds.throughput"

/* Where a tick has a length, times are in nanoseconds and rates are per second. */
enum dimension { DIMENSION_NONE, DIMENSION_TIME, DIMENSION_RATE };

struct column {
    char *title, *path, *key;
    char *unit; /* without a dimension: a monitor's, or "" */
    enum dimension dimension;
    bool is_tally;
    guint arrival;
    double weight;       /* of its path: the time that a kind's objects lived */
    long double *values; /* for each run; NaN for none */
};

struct columns {
    GPtrArray *list;
    GHashTable *by_name, *weights;
    struct selection selection;
    bool is_default; /* the user chose no figures */
    size_t run_count;
};

/* Either pattern may be NULL. Clear it even if this fails. */
bool columns_init(struct columns *columns, size_t run_count, const char *filter, const char *figure,
                  GError **error);
void columns_clear(struct columns *columns);
void columns_add_run(struct columns *columns, const struct summary *summary, const struct run *run,
                     guint place);
/* Drops those that say nothing, and sorts the rest. Fails if none is left. */
bool columns_finish(struct columns *columns, GError **error);

#endif
