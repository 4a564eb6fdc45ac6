/* The names of parts and dumps: trace.pftrace gives trace.000001.pftrace. */
#ifndef PERFETTO_NUMBERED_H
#define PERFETTO_NUMBERED_H

#include <glib.h>
#include <simtrack/backend.h>

char *numbered_path(const char *path, uint64_t number);
/* The traces with such names that an earlier run left. NULL, after host->fail, if a live run has one. */
GPtrArray *numbered_leftovers(const simtrack_host *host);

#endif
