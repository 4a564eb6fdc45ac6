/* A run, its partitions, and the sinks through which each partition feeds each backend. */
#ifndef CORE_TRACKER_H
#define CORE_TRACKER_H

#include <pthread.h>

#include "core/config.h"
#include "core/labels.h"

struct node;
struct object;
struct run;

struct backend {
    simtrack_host host;
    const simtrack_backend *ops;
    const struct backend_config *config;
    void *self;
    atomic_bool is_closed;
    GRecMutex lock; /* for one that has no streams */
    GError *failure;
    atomic_uint caveats;
};

struct sink {
    simtrack_partition_info info;
    const simtrack_backend *ops;
    void *stream;
    GRecMutex *lock; /* if partitions share the stream */
    struct backend *backend;
    simtrack_tracker *partition;
    unsigned index;
    uint64_t bit;
    GPtrArray *filters;
    GByteArray *declared; /* a bit per node id, since the last cut */
    uint64_t started_era; /* the partition's era at that cut */
    uint64_t stopped_at;
};

/* The first sink, for nodes that it alone traces. */
struct fast_path {
    const simtrack_backend *ops; /* NULL sends every event the general way */
    void *stream;
    void *encoder; /* the stream again, if the backend is perfetto */
};

/* A partition. The tracker that a model opens is partition 0. */
struct simtrack_tracker {
    uint64_t now;
    uint64_t next_due; /* the first tick at which more happens than a change of `now` */
    struct fast_path fast;
    struct label_cache labels;

    struct run *run;
    struct node *root;
    uint32_t index;
    struct sink *sinks;
    uint64_t recording; /* a bit per sink */
    uint64_t cut_requests;
    uint64_t era;     /* counts cuts */
    uint64_t tracing; /* a bit per sink that follows objects and blocks */
    bool paused;
    bool has_run;     /* its clock has moved, so the thread that runs it is known */
    bool interrupted; /* an urgent cut is due, or this is a forked child */

    struct node_block *node_block; /* that new nodes go in */
    size_t nodes_made;
    GPtrArray *nodes;    /* in creation order */
    GPtrArray *metadata; /* keys and values, in turn */
    GArray *timers;
    uint64_t timer_count; /* ever */
    uint64_t horizon;     /* the last tick that anything is scheduled for */

    struct object *free_objects;
    uint32_t free_object_count;
    uint64_t object_count, group_count; /* ever */
};

/* In a replay it is the player that knows what is scheduled, so a cut asks it. */
struct replayed_plans {
    void *self;
    void (*restate)(void *self, struct sink *sink, const struct node *entity);
};

/* What partitions share. */
struct run {
    struct config *config;
    struct backend *backends;
    unsigned backend_count;
    uint64_t model_sinks; /* a bit for each but the one for standard error */
    uint64_t max_tick;
    simtrack_tracker *main;

    GRecMutex lock; /* for the next five, and every node's list of children */
    GPtrArray *partitions, *clocks, *added_filters;
    struct tree *tree;
    struct object_table *objects;
    struct label_table labels;

    atomic_uint_least64_t mistakes;
    uint64_t earlier_mistakes; /* those of the run that is being replayed */
    struct replayed_plans replayed_plans;
    atomic_uint caveats;
    atomic_bool has_partitions, is_closing;
    bool is_forked_copy;
    pthread_t opener;
    _Atomic(struct run *) next_open;
};

/* Object and group ids carry their partition in the bits above this. */
#define PARTITION_ID_SHIFT 48
#define MAX_PARTITIONS 4096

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
    return (UINT64_C(1) << run->backend_count) - 1;
}

/* tracker.c. Takes over `config`. */
simtrack_tracker *tracker_open(struct config *config, GError **error);
simtrack_run run_describe(const struct run *run, const struct backend *backend, simtrack_ending ending,
                          bool quiet);

/* backends.c */
bool backends_open(struct run *run, GError **error);
/* Reports the failure that `backend` described, or a general one. */
bool backend_failed(struct backend *backend, const char *action, GError **error);
void backends_free(struct run *run);

/* partitions.c */
simtrack_tracker *partition_new_main(struct run *run);
/* After a change to what is recording, or to the requests for cuts. */
void partition_refresh(simtrack_tracker *partition);
/* Deals with `interrupted`. False if no event may be recorded. */
bool partition_settle(simtrack_tracker *partition);
/* Moves the clock on through all that is scheduled, and ends states and bandwidth windows. */
void partition_run_out(simtrack_tracker *partition);
void partition_free(simtrack_tracker *partition);

/* Whether calls on this tracker do anything. */
static inline bool partition_ready(simtrack_tracker *partition)
{
    return partition && (LIKELY(!partition->interrupted) || partition_settle(partition));
}

/* mistakes.c. `node` may be NULL. */
void mistake(const simtrack_tracker *partition, const struct node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4) __attribute__((cold));
bool mistakes_report(const struct run *run, GError **error);
/* Reports text that is NULL or too long as a mistake. */
bool text_is_valid(const simtrack_tracker *partition, const struct node *node, const char *what,
                   const char *text, size_t limit);

/* endings.c: the list of open runs that an exit, a signal or a fork walks. */
void endings_add(struct run *run);
void endings_remove(struct run *run);
/* Lets a stack overflow on the calling thread be handled. */
void endings_guard_thread(const struct run *run);

#endif
