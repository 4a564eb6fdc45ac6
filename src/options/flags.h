/* The names that options can have, and their help. */
#ifndef OPTIONS_FLAGS_H
#define OPTIONS_FLAGS_H

#include "options/registry.h"

enum flag_id {
    FLAG_TIME_UNIT,
    FLAG_MONITOR_WINDOW,
    FLAG_MONITOR_FILTER,
    FLAG_PLUGIN,
    FLAG_OFF,
    FLAG_STRICT,
    FLAG_SIGNALS,
    FLAG_OUTPUT_DIR,
    FLAG_OPEN_LOG,
    FLAG_LISTEN,
    FLAG_WAIT,
    FLAG_WATCH,
    FLAG_ALL_PAUSED,
    /* Those that every backend has. */
    FLAG_FILE,
    FLAG_LEVEL,
    FLAG_FILTER,
    FLAG_FILTER_REGEX,
    FLAG_FROM,
    FLAG_UNTIL,
    FLAG_PAUSED,
    FLAG_BACKEND_ON,
    FLAG_BACKEND_OWN,
};

struct flag {
    enum flag_id id;
    const struct offer *offer; /* NULL for a general option */
    const simtrack_backend_option *option;
};

/* `name` has no leading dashes. */
bool flag_find(const GPtrArray *registry, const char *name, struct flag *flag);
/* The name and help of any but FLAG_BACKEND_OWN. */
const simtrack_backend_option *flag_option(enum flag_id id);
char *flags_help(const GPtrArray *registry, const char *prefix);

#endif
