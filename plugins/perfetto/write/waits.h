/* Waits. Each slot has a track, and the UI shows those of one name as one. */
#ifndef PERFETTO_WRITE_WAITS_H
#define PERFETTO_WRITE_WAITS_H

#include "perfetto/write/calls.h"

DECLARE_CALL(wait_begin);
DECLARE_CALL(wait_end);

#endif
