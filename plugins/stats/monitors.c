#include "stats/monitors.h"

#include "stats/intervals.h"
#include "stats/streams.h"

struct monitor *monitor_new(void)
{
    struct monitor *monitor = aligned_new(sizeof *monitor);
    monitor->value = monitor->last = monitor->increase = NAN;
    monitor->min = INFINITY;
    monitor->max = -INFINITY;
    return monitor;
}

static inline void set_value(struct monitor *monitor, uint64_t clock, double value)
{
    monitor_accumulate(monitor, clock);
    monitor->value = value;
    monitor->min = MIN(monitor->min, value);
    monitor->max = MAX(monitor->max, value);
}

void monitor_doubt(struct monitor *monitor, uint64_t clock)
{
    if (!monitor->is_doubted)
        monitor->doubted_from = clock;
    monitor->is_doubted = true;
}

void monitor_lose_value(struct monitor *monitor, uint64_t clock)
{
    if (monitor->is_doubted)
        clock = MIN(clock, monitor->doubted_from);
    monitor->is_doubted = false;
    if (isnan(monitor->value) && !monitor->count)
        return; /* a first value may yet reach back, to the start of its window */
    monitor_accumulate(monitor, MAX(clock, monitor->since));
    if (!isnan(monitor->value))
        monitor->last = monitor->value;
    monitor->value = NAN;
}

static void amend_value(const struct stats_stream *stream, struct monitor *monitor, double value,
                        uint64_t since)
{
    uint64_t clock = MAX(stream_clock_at(stream, since), monitor->since);
    if (monitor->is_doubted && clock > monitor->doubted_from)
        monitor_lose_value(monitor, clock);
    monitor->is_doubted = false;
    if (!stream->cutting) {
        monitor->count++;
        monitor->not_finite += isfinite(value) ? 0U : 1U;
    }
    if (!isfinite(value))
        monitor_lose_value(monitor, clock);
    else if (!stream->cutting ||
             value != monitor->value) /* so that a cut does not even change the rounding */
        set_value(monitor, clock, value);
    intervals_amend(stream, monitor, clock);
}

void monitor_on_value_slowly(struct stats_stream *stream, struct monitor *monitor, uint64_t tick,
                             double value, uint64_t since)
{
    uint64_t clock = stream_clock(stream, tick);
    if (since != tick || stream->cutting || !stream->is_recording || !isfinite(value) ||
        monitor->is_doubted) {
        amend_value(stream, monitor, value, since);
        return;
    }
    monitor->count++;
    set_value(monitor, clock, value);
}

void monitor_on_add(struct stats_stream *stream, struct monitor *monitor, uint64_t tick, double value,
                    double amount)
{
    monitor_on_value(stream, monitor, tick, value, tick);
    monitor->increase = (isnan(monitor->increase) ? 0 : monitor->increase) + (isfinite(amount) ? amount : 0);
}

void monitor_on_sample(struct stats_stream *stream, struct monitor *monitor, uint64_t tick, double value)
{
    stream_clock(stream, tick);
    if (!monitor->samples)
        monitor->samples = g_new0(struct samples, 1);
    if (isfinite(value))
        samples_add(monitor->samples, value);
    else
        monitor->not_finite++;
}

void monitor_free(struct monitor *monitor)
{
    if (monitor->samples)
        cells_clear(&monitor->samples->buckets);
    g_free(monitor->samples);
    free(monitor);
}

void monitor_sums(const struct monitor *monitor, uint64_t clock, double sums[MONITOR_SUMS])
{
    struct monitor ended = *monitor;
    monitor_lose_value(&ended, clock);
    sums[MONITOR_AREA] = ended.area;
    sums[MONITOR_TICKS] = (double)ended.ticks;
    sums[MONITOR_INCREASE] = isnan(ended.increase) ? 0 : ended.increase;
    sums[MONITOR_SAMPLE_SUM] = ended.samples ? ended.samples->sum : 0;
    sums[MONITOR_SAMPLES] = ended.samples ? (double)ended.samples->count : 0;
}

simtrack_monitor_stats monitor_figures(const struct monitor *monitor, uint64_t clock)
{
    struct monitor ended = *monitor;
    monitor_lose_value(&ended, clock);
    bool has_values = ended.min <= ended.max;
    return (simtrack_monitor_stats){
        .count = ended.count,
        .not_finite = ended.not_finite,
        .ticks = ended.ticks,
        .min = has_values ? ended.min : (double)NAN,
        .max = has_values ? ended.max : (double)NAN,
        .mean = ended.ticks ? CLAMP(ended.area / (double)ended.ticks, ended.min, ended.max) : (double)NAN,
        .last = ended.last,
    };
}
