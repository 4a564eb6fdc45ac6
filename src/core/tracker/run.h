/* A run and its partitions: what all of the core works on. */
#ifndef CORE_TRACKER_RUN_H
#define CORE_TRACKER_RUN_H

#include <pthread.h>

#include "base/ids.h"
#include "core/entities/labels.h"
#include "options/config.h"

struct keeper;
struct node;
struct object;
struct timer;

/* The first sink, for nodes that it alone traces. */
struct fast_path {
    const simtrack_backend *ops; /* NULL sends every event the general way */
    void *stream;
    void *encoder; /* the stream again, if its backend is the one that the core inlines */
};

#define LATEST_TIMER_BITS 5

/* See timers.h. */
struct timers {
    struct timer_batch *batches; /* a heap */
    uint32_t batch_count, batch_room;
    struct timer *standing, *spare; /* lists */
    uint64_t added;
    uint64_t horizon;                             /* the last tick that anything is scheduled for */
    struct timer *latest[1 << LATEST_TIMER_BITS]; /* by a hash of its tick: the last of a batch, or NULL */
};

/* A partition. The tracker that a model opens is partition 0. Its sinks follow it in memory. */
struct simtrack_tracker {
    /* Another thread may read the first of these and clear the second, so see the functions below. */
    uint64_t now;
    uint64_t next_due; /* the first tick at which more happens than a change of `now` */
    struct fast_path fast;
    uint64_t recording;           /* a bit per sink */
    uint64_t seated;              /* see TELL_SINKS */
    struct object_table *objects; /* the run's */
    /* The one that sinks are being told of. It is here so that the call needs no stack frame. */
    simtrack_stay_info stay;
    struct run *run;
    struct node *root;
    uint32_t index;
    uint64_t calm_until; /* as `next_due`, but for the timers */
    uint64_t cut_requests;
    uint64_t era;                 /* counts cuts. It is never 0, nor another partition's */
    uint64_t tracing;             /* a bit per sink that follows objects and waits */
    uint64_t block_only;          /* and one for each that knows no wait but a block */
    atomic_uint_least64_t paused; /* a bit per sink */
    uint64_t alarm;               /* the first of its sinks' */
    atomic_bool is_hailed;        /* see steering.h */
    bool clock_has_ended;         /* sinks have been told so, at `clock_end` */
    uint64_t clock_end;
    bool has_run;      /* its clock has moved, so the thread that runs it is known */
    bool is_advancing; /* its clock is on the move, so what is due now may not have happened yet */
    bool interrupted;  /* an urgent cut is due, or this is a forked child */

    struct node_block *node_block; /* that new nodes go in */
    size_t nodes_made;
    GPtrArray *nodes;    /* in creation order */
    GPtrArray *metadata; /* keys and values, in turn */
    struct timers timers;

    struct object *free_objects;
    uint32_t free_object_count;
    uint64_t object_count, group_count; /* ever */
    uint64_t unseen_enters;             /* of objects, into entities that are filtered out */
    bool has_moves;

    GHashTable *metadata_places; /* by key, where its value is in `metadata` */
    GHashTable *nodes_by_suffix; /* NULL until a filter needs it */
    struct label_cache labels;
};

static inline void partition_set_now(simtrack_tracker *partition, uint64_t tick)
{
    __atomic_store_n(&partition->now, tick, __ATOMIC_RELAXED);
}

static inline uint64_t partition_due(const simtrack_tracker *partition)
{
    return __atomic_load_n(&partition->next_due, __ATOMIC_RELAXED);
}

static inline void partition_set_due(simtrack_tracker *partition, uint64_t tick)
{
    __atomic_store_n(&partition->next_due, tick, __ATOMIC_RELAXED);
}

/* What a higher layer keeps beside a run. It hears of each ending before any backend does. */
struct companion {
    /* Async-signal-safe, unless the run is being closed. */
    void (*end)(struct companion *companion, simtrack_ending ending);
    void (*forked)(struct companion *companion);
    void (*free)(struct companion *companion);
};

/* What partitions share. */
struct run {
    struct config *config;
    struct backend *backends;
    unsigned backend_count;
    uint64_t model_sinks; /* a bit for each but the fallback, which prints messages */
    uint64_t max_tick;
    uint64_t
        clock_end; /* the furthest that the model moved any clock; known from the first time_run_out on */
    simtrack_tracker *main;
    struct steering *steering;                  /* NULL unless it listens */
    _Atomic(struct companion *) companion;      /* or NULL */
    const struct keeper *const *const *keepers; /* a list for each kind of node, which ends with NULL */

    GRecMutex lock; /* for the next six, and every node's list of children */
    GPtrArray *partitions, *clocks, *added_filters;
    GHashTable *filters_by_text; /* the added ones */
    struct tree *tree;
    struct object_table *objects;
    struct label_table labels;

    atomic_uint_least64_t mistakes;
    uint64_t earlier_mistakes; /* those of the run that is being replayed */
    atomic_uint caveats;
    atomic_bool has_partitions, is_closing;
    bool is_running_out;
    bool is_forked_copy, saves_on_signals;
    pthread_t opener;
    _Atomic(struct run *) next_open;
};

#define MAX_PARTITIONS 4096

#endif
