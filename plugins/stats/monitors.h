/* The extremes and the time-weighted mean of each monitor, what was added to it, and its samples. */
#ifndef STATS_MONITORS_H
#define STATS_MONITORS_H

#include <math.h>

#include "stats/collect.h"

struct monitor *monitor_new(void);
/* It may have lost its value while nothing was recorded. */
void monitor_doubt(struct monitor *monitor, uint64_t clock);
void monitor_lose_value(struct monitor *monitor, uint64_t clock);
void monitor_on_add(struct stats_stream *stream, struct monitor *monitor, uint64_t tick, double value,
                    double amount);
void monitor_on_sample(struct stats_stream *stream, struct monitor *monitor, uint64_t tick, double value);
void monitor_free(struct monitor *monitor);

enum { MONITOR_AREA, MONITOR_TICKS, MONITOR_INCREASE, MONITOR_SAMPLE_SUM, MONITOR_SAMPLES, MONITOR_SUMS };

void monitor_sums(const struct monitor *monitor, uint64_t clock, double sums[MONITOR_SUMS]);
simtrack_monitor_stats monitor_figures(const struct monitor *monitor, uint64_t clock);

/* The general half of monitor_on_value. */
void monitor_on_value_slowly(struct stats_stream *stream, struct monitor *monitor, uint64_t tick,
                             double value, uint64_t since);

static inline void monitor_accumulate(struct monitor *monitor, uint64_t clock)
{
    uint64_t ticks = clock - monitor->since;
    monitor->since = clock;
    if (UNLIKELY(isnan(monitor->value)))
        return;
    monitor->area += monitor->value * (double)(int64_t)ticks;
    monitor->ticks += ticks;
}

ALWAYS_INLINE void monitor_on_value(struct stats_stream *stream, struct monitor *monitor, uint64_t tick,
                                    double value, uint64_t since)
{
    /* One that is no new extreme is finite, too. */
    if (UNLIKELY(since != tick || !stream_is_plain(stream, tick) || monitor->is_doubted ||
                 !isgreaterequal(value, monitor->min) || !islessequal(value, monitor->max))) {
        monitor_on_value_slowly(stream, monitor, tick, value, since);
        return;
    }
    monitor->count++;
    monitor_accumulate(monitor, stream_clock_plainly(stream, tick));
    monitor->value = value;
}

#endif
