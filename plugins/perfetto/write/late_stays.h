/* Stays that are told late. A record says what was told; the slices beside it are only there to be seen. */
#ifndef PERFETTO_WRITE_LATE_STAYS_H
#define PERFETTO_WRITE_LATE_STAYS_H

#include "perfetto/write/calls.h"

DECLARE_CALL(late);

#endif
