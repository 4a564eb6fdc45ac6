/* Activities, spans, instants and log messages. */
#ifndef PERFETTO_WRITE_SLICES_H
#define PERFETTO_WRITE_SLICES_H

#include "perfetto/write/calls.h"

DECLARE_CALL(instant);
DECLARE_CALL(span);
DECLARE_CALL(group);
DECLARE_CALL(log);

#endif
