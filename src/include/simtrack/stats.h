/* The figures of the stats backend, for a model to assert on while it runs.
 *
 * Times are ticks, and figures cover the recorded time up to now. Each call fills in the first @p size bytes
 * of a struct: pass its sizeof, since structs may grow at their end. It returns false, leaving zeros, if the
 * backend is off or has not recorded what is asked for. Call it on the thread that may use the node. */
#ifndef SIMTRACK_STATS_H
#define SIMTRACK_STATS_H

#include <simtrack.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Of things that both began and ended in one stretch of recording. With a count of 0, all else is 0. */
typedef struct simtrack_durations {
    uint64_t count, total, min, max;
    double mean;
    double p50, p99; /* nearest rank, within 1% */
} simtrack_durations;

typedef struct simtrack_entity_stats {
    uint64_t ticks;         /* for which it was recorded */
    uint64_t unknown_ticks; /* of those, with its occupancy unknown; occupancy figures leave them out */
    uint64_t entered, exited, bytes_entered, bytes_exited;
    double throughput, byte_throughput; /* of exits, per tick */
    double mean_occupancy;              /* NaN if it was never known */
    uint64_t max_occupancy;
    uint64_t empty_ticks, full_ticks;
    uint64_t blocked_ticks;       /* with any stalled wait open */
    simtrack_durations residence; /* of stays that had an object */
} simtrack_entity_stats;

typedef struct simtrack_activity_stats {
    uint64_t ticks;      /* in all, with the recorded part of incomplete ones */
    double share;        /* of the recorded time; above 1 if they overlap enough */
    uint64_t incomplete; /* still open, or cut by a window, pause or filter */
    uint64_t instants;
    simtrack_durations duration;
} simtrack_activity_stats;

typedef struct simtrack_monitor_stats {
    uint64_t count;              /* of values set */
    uint64_t not_finite;         /* of those, NaN or infinite; the other figures leave them out */
    uint64_t ticks;              /* for which it had a value */
    double min, max, mean, last; /* NaN if there is none; the mean is weighted by time */
} simtrack_monitor_stats;

typedef struct simtrack_kind_stats {
    uint64_t count, bytes; /* of the objects seen */
    uint64_t dropped, exported, imported;
    uint64_t incomplete; /* ended, but were imported or lived across a cut */
    uint64_t unfinished; /* have no recorded end */
    simtrack_durations lifetime;
} simtrack_kind_stats;

typedef struct simtrack_wait_stats {
    uint64_t blame;  /* blocked ticks charged to it */
    bool deadlocked; /* it is in a deadlock now */
} simtrack_wait_stats;

#ifndef SIMTRACK_DISABLE

SIMTRACK_API bool simtrack_stats_entity(const simtrack_entity *entity, simtrack_entity_stats *stats,
                                        size_t size);
/** The times it was blocked for @p reason, or for any if that is NULL. */
SIMTRACK_API bool simtrack_stats_blocked(const simtrack_entity *entity, const char *reason,
                                         simtrack_activity_stats *stats, size_t size);
/** The activities called @p name, or all if that is NULL. False for a name that was pooled. */
SIMTRACK_API bool simtrack_stats_lane(const simtrack_lane *lane, const char *name,
                                      simtrack_activity_stats *stats, size_t size);
SIMTRACK_API bool simtrack_stats_monitor(const simtrack_monitor *monitor, simtrack_monitor_stats *stats,
                                         size_t size);
/** Given a partition, these two tell what it saw. Given the tracker they add up every partition, so no other
 * thread may be using one. */
SIMTRACK_API bool simtrack_stats_kind(simtrack_tracker *tracker, const char *kind, simtrack_kind_stats *stats,
                                      size_t size);
SIMTRACK_API bool simtrack_stats_waits(simtrack_tracker *tracker, const simtrack_entity *entity,
                                       simtrack_wait_stats *stats, size_t size);

#else

static inline bool simtrack_disabled_stats(const void *subject, const void *detail, void *stats, size_t size)
{
    (void)subject;
    (void)detail;
    if (stats)
        memset(stats, 0, size);
    return false;
}

/* clang-format off */
static inline bool simtrack_stats_entity(const simtrack_entity *entity, simtrack_entity_stats *stats,
    size_t size) { return simtrack_disabled_stats(entity, entity, stats, size); }
static inline bool simtrack_stats_blocked(const simtrack_entity *entity, const char *reason,
    simtrack_activity_stats *stats, size_t size) { return simtrack_disabled_stats(entity, reason, stats, size); }
static inline bool simtrack_stats_lane(const simtrack_lane *lane, const char *name,
    simtrack_activity_stats *stats, size_t size) { return simtrack_disabled_stats(lane, name, stats, size); }
static inline bool simtrack_stats_monitor(const simtrack_monitor *monitor, simtrack_monitor_stats *stats,
    size_t size) { return simtrack_disabled_stats(monitor, monitor, stats, size); }
static inline bool simtrack_stats_kind(simtrack_tracker *tracker, const char *kind, simtrack_kind_stats *stats,
    size_t size) { return simtrack_disabled_stats(tracker, kind, stats, size); }
static inline bool simtrack_stats_waits(simtrack_tracker *tracker, const simtrack_entity *entity,
    simtrack_wait_stats *stats, size_t size) { return simtrack_disabled_stats(tracker, entity, stats, size); }
/* clang-format on */

#endif

#ifdef __cplusplus
}
#endif

#endif
