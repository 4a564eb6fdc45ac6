/* The perfetto backend's own options. */
#ifndef PERFETTO_SETTINGS_H
#define PERFETTO_SETTINGS_H

#include <simtrack/backend.h>

struct settings {
    bool full_names, compress, durable;
    uint64_t ns_per_tick;  /* as shown; 0 if times are rounded to real nanoseconds */
    uint64_t object_share; /* one object in this many has a journey */
    uint64_t rollover, keep, ring, dumps;
    char time_scale[160]; /* in words */
};

extern const simtrack_backend_option perfetto_options[];

bool settings_read(const simtrack_host *host, struct settings *settings);
/* The option that needs a regular file, if one is given. */
const char *settings_file_option(const struct settings *settings);

#endif
