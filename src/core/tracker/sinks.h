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
    uint64_t from, recording_until; /* its window; the second is 0 while it is stopped */
    struct filter_set *filters;
    GByteArray *declared;            /* a bit per node id, since the last cut */
    uint64_t started_era;            /* the partition's era at that cut */
    uint64_t alarm;                  /* see `wake` in its backend's traits */
    uint64_t started_at, stopped_at; /* the ticks of its last cuts for a window or a pause */
};

static inline struct sink *sinks_of(const simtrack_tracker *partition)
{
    return (struct sink *)(partition + 1);
}

#define FOR_EACH_SINK(sink, partition, mask) \
    for (uint64_t sink##_left = (mask); \
         sink##_left && ((sink) = &sinks_of(partition)[__builtin_ctzll(sink##_left)]); \
         sink##_left &= sink##_left - 1)

/* A sink as the compiler knows it. The first two need no lock and no search for their words. */
enum seat { FIRST_SEAT, SECOND_SEAT, ANY_SEAT };
enum { BOTH_SEATS = 1 << FIRST_SEAT | 1 << SECOND_SEAT };

#define SEAT_CALL(sink, seat, function, ...) \
    do { \
        if (LIKELY((sink)->ops->function)) { \
            sink_lock_at(sink, seat); \
            (sink)->ops->function((sink)->stream, __VA_ARGS__); \
            sink_unlock_at(sink, seat); \
        } \
    } while (0)

#define SINK_CALL(sink, function, ...) SEAT_CALL(sink, ANY_SEAT, function, __VA_ARGS__)

#define IN_SEAT(which, ...) \
    do { \
        G_GNUC_UNUSED const enum seat seat = (which); \
        __VA_ARGS__; \
    } while (0)

/* Runs the last argument for each sink in `mask`, as `sink`, where it can use the TOLD macros. The loop is
 * unrolled for the sinks that the partition has `seated`. */
#define TELL_SINKS(partition, mask, ...) \
    do { \
        simtrack_tracker *teller = (partition); \
        uint64_t told = (mask); \
        struct sink *sink; \
        if (UNLIKELY(told > teller->seated)) { \
            FOR_EACH_SINK (sink, teller, told) \
                IN_SEAT(ANY_SEAT, __VA_ARGS__); \
            break; \
        } \
        sink = sinks_of(teller); \
        if (LIKELY(told & 1)) \
            IN_SEAT(FIRST_SEAT, __VA_ARGS__); \
        sink = sinks_of(teller) + 1; \
        if (told & 2) \
            IN_SEAT(SECOND_SEAT, __VA_ARGS__); \
    } while (0)

/* A caller that has found this out gets TELL_SINKS with no test and no loop. */
ALWAYS_INLINE bool is_both_seats(const simtrack_tracker *partition, uint64_t sinks)
{
    return LIKELY(sinks == BOTH_SEATS && partition->seated == BOTH_SEATS);
}

#define TOLD_CALL(function, ...) SEAT_CALL(sink, seat, function, __VA_ARGS__)
#define TOLD_WORD(owner) SEAT_WORD(sink, seat, owner)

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

ALWAYS_INLINE unsigned seat_index(const struct sink *sink, enum seat seat)
{
    return seat == ANY_SEAT ? sink->index : (unsigned)seat;
}

ALWAYS_INLINE void sink_lock_at(const struct sink *sink, enum seat seat)
{
    if (seat == ANY_SEAT)
        sink_lock(sink);
}

ALWAYS_INLINE void sink_unlock_at(const struct sink *sink, enum seat seat)
{
    if (seat == ANY_SEAT)
        sink_unlock(sink);
}

/* Sets `*words` to new ones, and returns them. */
simtrack_data *sink_make_words(const struct sink *sink, simtrack_data **words) __attribute__((cold));

ALWAYS_INLINE simtrack_data *sink_word(const struct sink *sink, enum seat seat, simtrack_data *first,
                                       simtrack_data *second, simtrack_data **others)
{
    unsigned index = seat_index(sink, seat);
    if (index < ANY_SEAT)
        return index ? second : first;
    return (LIKELY(*others) ? *others : sink_make_words(sink, others)) + index - ANY_SEAT;
}

/* A node, slot or object has a word for each backend. Few runs trace into more than two, so `other_words` are
 * made on demand. */
#define SEAT_WORD(sink, seat, owner) \
    sink_word(sink, seat, &(owner)->word, &(owner)->second_word, &(owner)->other_words)
#define SINK_WORD(sink, owner) SEAT_WORD(sink, ANY_SEAT, owner)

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
/* Updates what is derived from who is recording, and from the requests for cuts. */
void sinks_refresh(simtrack_tracker *partition);
/* Wakes those whose alarm the clock is about to reach, on its way to `next`; or all, if that is now. */
void sinks_wake(simtrack_tracker *partition, uint64_t next);
/* A bit for the backend of that name, or for each if it is NULL. */
uint64_t sinks_named(const struct run *run, const char *backend);
void sinks_free(simtrack_tracker *partition);

#endif
