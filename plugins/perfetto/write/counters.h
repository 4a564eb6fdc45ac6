/* Occupancy and values. The commonest are in short_events.h. */
#ifndef PERFETTO_WRITE_COUNTERS_H
#define PERFETTO_WRITE_COUNTERS_H

#include "perfetto/write/calls.h"

DECLARE_CALL(add);
DECLARE_CALL(sample);

#endif
