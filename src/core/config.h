/* Options after they are checked and resolved. */
#ifndef CORE_CONFIG_H
#define CORE_CONFIG_H

#include "core/filter.h"
#include "core/options.h"

#define MAX_BACKENDS 64

struct backend_config {
    struct offer offer;
    bool on;
    char *file, *settings;
    simtrack_level level;           /* as given */
    simtrack_level unmatched_level; /* for a node that no filter matches */
    GPtrArray *filters;             /* owned, in the order they are searched */
    uint64_t from, until;
    GTree *values; /* option name to its last value, for all but `filter` */

    guint filter_counts[SOURCE_COUNT];
    struct filter *only; /* --B-filter-regex, which is among `filters` */
    enum option_source only_source;
};

struct config {
    GPtrArray *backends;  /* those that are on, tracing ones first */
    char **backend_names; /* of all that options could have named */
    simtrack_time_unit time_unit;
    bool has_time_unit, saw_off, strict, leaves_signals;
    uint64_t monitor_window; /* 0 for no bandwidth monitors */
    struct filter *monitor_filter;
    char *output_dir, *open_log;
};

/* `default_unit` stands unless the options give --time-unit; NULL means 1ns. */
struct config *config_new(simtrack_options *options, const simtrack_time_unit *default_unit, GError **error);
/* Adds the backend that prints warnings and errors, unless the options have made it needless. */
void config_add_stderr(struct config *config);
void config_free(struct config *config);

/* Whether it may take events from any node. */
bool backend_config_traces(const struct backend_config *backend);

#endif
