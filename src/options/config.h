/* Options after they are checked and resolved. */
#ifndef OPTIONS_CONFIG_H
#define OPTIONS_CONFIG_H

#include "options/filter.h"
#include "options/options.h"

#define MAX_BACKENDS 64

struct backend_config {
    struct offer offer;
    bool on, starts_paused;
    bool is_fallback; /* see config_add_fallback; no pause stops it, and no call can name it */
    char *file, *settings;
    GPtrArray *more_files;          /* see the trait of that name */
    simtrack_level level;           /* as given */
    simtrack_level unmatched_level; /* for a node that no filter matches */
    GPtrArray *filters;             /* owned, in the order they are searched */
    uint64_t from, until;
    const simtrack_backend *following; /* that of its traits if the options ask for it, or NULL */
    GTree *values;                     /* option name to its last value, for all but `filter` */

    guint filter_counts[SOURCE_COUNT];
    struct filter *only; /* --B-filter-regex, which is among `filters` */
    enum option_source only_source;
};

struct config {
    GPtrArray *backends;  /* those that are on, tracing ones first */
    char **backend_names; /* of all that options could have named */
    simtrack_time_unit time_unit;
    bool has_time_unit, saw_off, strict, leaves_signals;
    bool listens, starts_paused;
    uint64_t wait_seconds;
    uint64_t monitor_window; /* 0 for no bandwidth monitors */
    struct filter *monitor_filter;
    GPtrArray *watch_filters; /* owned */
    char *output_dir, *open_log;
    struct supervisor supervisor;
};

/* `default_unit` stands unless the options give --time-unit; NULL means 1ns. */
struct config *config_new(simtrack_options *options, const simtrack_time_unit *default_unit, GError **error);
/* Adds `printer`, for warnings and errors, unless the options say --off or name a backend that prints them.
 */
void config_add_fallback(struct config *config, const simtrack_backend *printer);
void config_free(struct config *config);

/* Counts through its outputs, of which `file` is the first. NULL after the last. */
const char *backend_config_output(const struct backend_config *backend, guint index);
/* Whether it may take events from any node. */
bool backend_config_traces(const struct backend_config *backend);

#endif
