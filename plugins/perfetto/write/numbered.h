/* The names of parts and dumps: trace.pftrace gives trace.000001.pftrace. */
#ifndef PERFETTO_NUMBERED_H
#define PERFETTO_NUMBERED_H

#include <glib.h>
#include <stdint.h>

char *numbered_path(const char *path, uint64_t number);
/* The traces of ours that have such names. */
GPtrArray *numbered_traces(const char *path);

#endif
