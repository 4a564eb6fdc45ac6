/* A sink is where one partition's events go for one backend. */
#ifndef CORE_TRACKER_SINKS_H
#define CORE_TRACKER_SINKS_H

#include "core/tracker/backends.h"

struct sink {
    simtrack_partition_info info;
    const simtrack_backend *ops;
    void *stream;
    GRecMutex *lock; /* if partitions share the stream */
    struct backend *backend;
    simtrack_tracker *partition;
    unsigned index;
    uint64_t bit;
    struct filter_set *filters;
    GByteArray *declared;            /* a bit per node id, since the last cut */
    uint64_t started_era;            /* the partition's era at that cut */
    uint64_t alarm;                  /* see `wake` in its backend's traits */
    uint64_t started_at, stopped_at; /* the ticks of its last cuts for a window or a pause */
};

#define FOR_EACH_SINK(sink, partition, mask) \
    for (uint64_t sink##_left = (mask); \
         sink##_left && ((sink) = &(partition)->sinks[__builtin_ctzll(sink##_left)]); \
         sink##_left &= sink##_left - 1)

#define SINK_CALL(sink, function, ...) \
    do { \
        if ((sink)->ops->function) { \
            sink_lock(sink); \
            (sink)->ops->function((sink)->stream, __VA_ARGS__); \
            sink_unlock(sink); \
        } \
    } while (0)

static inline void sink_lock(const struct sink *sink)
{
    if (UNLIKELY(sink->lock))
        g_rec_mutex_lock(sink->lock);
}

static inline void sink_unlock(const struct sink *sink)
{
    if (UNLIKELY(sink->lock))
        g_rec_mutex_unlock(sink->lock);
}

static inline simtrack_data *sink_other_word(const struct sink *sink, simtrack_data **words)
{
    if (UNLIKELY(!*words))
        *words = g_new0(simtrack_data, sink->partition->run->backend_count - 1);
    return &(*words)[sink->index - 1];
}

/* A node, slot or object has a word for each backend. Most runs trace into one, so the first is `word`, and
 * `other_words` are made on demand. */
#define SINK_WORD(sink, owner) \
    (LIKELY(!(sink)->index) ? &(owner)->word : sink_other_word(sink, &(owner)->other_words))

static inline uint64_t all_sinks(const struct run *run)
{
    return run->backend_count ? UINT64_MAX >> (64 - run->backend_count) : 0;
}

/* The end of the time that the sink records, as far as is known now. */
static inline uint64_t sink_record_limit(const struct sink *sink)
{
    return sink->partition->recording & sink->bit ? sink->backend->config->until : sink->stopped_at;
}

/* Gives a new partition a sink for each backend. `parent` is NULL for the first. */
void sinks_open(simtrack_tracker *partition, simtrack_tracker *parent);
/* Updates the fast path after a change to what is recording, or to the requests for cuts. */
void sinks_refresh(simtrack_tracker *partition);
/* Wakes those whose alarm the clock is about to reach, on its way to `next`; or all, if that is now. */
void sinks_wake(simtrack_tracker *partition, uint64_t next);
/* A bit for the backend of that name, or for each if it is NULL. */
uint64_t sinks_named(const struct run *run, const char *backend);
void sinks_free(simtrack_tracker *partition);

#endif
