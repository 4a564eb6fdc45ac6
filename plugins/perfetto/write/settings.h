/* The perfetto backend's own options. */
#ifndef PERFETTO_SETTINGS_H
#define PERFETTO_SETTINGS_H

#include "perfetto/time_scale.h"

#define NO_TIME UINT64_MAX

struct settings {
    bool full_names, compress, durable;
    struct time_scale time;
    uint64_t object_share; /* one object in this many has a journey */
    uint64_t rollover, keep, ring, dumps;
    bool has_triggers, dumps_only;
    uint64_t before, after, trigger_age, trigger_hang; /* in ticks, or NO_TIME */
    const char *trigger_kind;                          /* or NULL for all */
    bool has_restarts;
    uint64_t restart_size; /* or 0, to choose by what they cost */
};

extern const simtrack_backend_option perfetto_options[];

bool settings_read(const simtrack_host *host, struct settings *settings);
/* The option that needs a regular file, if one is given. */
const char *settings_file_option(const struct settings *settings);

static inline bool settings_watch_objects(const struct settings *settings)
{
    return settings->trigger_age != NO_TIME || settings->trigger_hang != NO_TIME;
}

#endif
