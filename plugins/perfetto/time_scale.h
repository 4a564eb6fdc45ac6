/* How ticks become the nanoseconds that Perfetto shows. */
#ifndef PERFETTO_TIME_SCALE_H
#define PERFETTO_TIME_SCALE_H

#include <simtrack/backend.h>

struct time_scale {
    uint64_t ns_per_tick; /* 0 if times are rounded to real nanoseconds */
    uint64_t numerator, denominator;
    char text[160]; /* in words */
};

/* `wants_real` needs a unit that has a length. */
struct time_scale time_scale_for(const simtrack_time_unit *unit, bool wants_real);
uint64_t time_scale_apply(const struct time_scale *scale, uint64_t tick);

#endif
