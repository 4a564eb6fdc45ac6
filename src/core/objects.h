/* Live objects. A handle is an index and a generation, so a stale one is caught and memory is reused. */
#ifndef CORE_OBJECTS_H
#define CORE_OBJECTS_H

#include "core/events.h"

enum object_life { OBJECT_LIVE, OBJECT_ENDING, OBJECT_ENDED };

/* An object's time inside one entity. */
struct stay {
    struct node *entity;
    struct stay *next; /* of the same object */
    uint64_t since;
    uint32_t arg_changes, berth;
};

/* What the fast path touches fills the first three cache lines. */
struct object {
    _Alignas(CACHE_LINE) _Atomic uint32_t generation; /* odd while in use */
    uint32_t index;
    /* Only its home partition touches an object, with no lock, unless it was handed over while another
     * partition still had a stay or a timer for it. Then it is `shared`. */
    _Atomic(simtrack_tracker *) home;
    atomic_bool shared, locked;
    uint8_t life;    /* an object_life */
    uint8_t outcome; /* once it is ending */
    uint32_t timer_count;
    uint64_t known_to; /* a bit per sink */
    uint64_t era;      /* its home's, when `known_to` was last checked */
    simtrack_origin last_use;
    struct stay *stays;

    struct stay own_stay; /* few objects need more at once. Its entity is NULL while it is unused */
    uint64_t ever_known_to;
    union {
        uint64_t scheduled_until;
        struct object *next_free;
    };
    simtrack_data word;
    simtrack_object_info info;

    simtrack_data *other_words;
    simtrack_tracker *scheduled_in;
    uint64_t export_token;
};

/* object_table.c */
#define OBJECT_BLOCK_SIZE 256U
#define MAX_OBJECT_BLOCKS (1U << 18)

struct object_table {
    _Atomic(struct object *) blocks[MAX_OBJECT_BLOCKS];
    uint32_t block_count;
    GPtrArray *spare_batches;
};

struct object_table *object_table_new(void);
void object_table_free(struct object_table *table);
/* Fills an empty free list. False at the limit. */
bool objects_refill(simtrack_tracker *partition);
void object_recycle(simtrack_tracker *partition, struct object *object);
void objects_for_each(const struct run *run, void (*visit)(struct object *object));

static inline void object_next_generation(struct object *object)
{
    uint32_t generation = atomic_load_explicit(&object->generation, memory_order_relaxed);
    atomic_store_explicit(&object->generation, generation + 1, memory_order_relaxed);
}

/* NULL if the handle is stale or was never one. */
ALWAYS_INLINE struct object *object_find(const struct run *run, simtrack_object handle)
{
    uint32_t index = (uint32_t)handle, generation = (uint32_t)(handle >> 32);
    if (UNLIKELY(index / OBJECT_BLOCK_SIZE >= MAX_OBJECT_BLOCKS || generation % 2 == 0))
        return NULL;
    struct object *block =
        atomic_load_explicit(&run->objects->blocks[index / OBJECT_BLOCK_SIZE], memory_order_acquire);
    if (UNLIKELY(!block))
        return NULL;
    struct object *object = &block[index % OBJECT_BLOCK_SIZE];
    __builtin_prefetch((const char *)object + CACHE_LINE);
    __builtin_prefetch((const char *)object + CACHE_LINE + CACHE_LINE);
    return LIKELY(atomic_load_explicit(&object->generation, memory_order_relaxed) == generation) ? object
                                                                                                 : NULL;
}

/* For the fast path: a live object that needs no lock, and that the first sink knows. Otherwise NULL. */
ALWAYS_INLINE struct object *object_find_quickly(const simtrack_tracker *partition, simtrack_object handle)
{
    struct object *object = object_find(partition->run, handle);
    if (UNLIKELY(!object || atomic_load_explicit(&object->home, memory_order_relaxed) != partition ||
                 atomic_load_explicit(&object->shared, memory_order_relaxed) || object->life != OBJECT_LIVE ||
                 !(object->known_to & 1) || object->era != partition->era))
        return NULL;
    return object;
}

static inline void object_note_use(const simtrack_tracker *partition, struct object *object)
{
    object->last_use = (simtrack_origin){true, partition->index, partition->now};
}

/* objects.c */
/* Makes an object. An `id` of 0 takes the next one. `origin` is NULL unless it is known to be older. */
simtrack_object object_create(struct node *creator, simtrack_tracker *partition,
                              const simtrack_object_info *info, const simtrack_origin *origin);
void object_finish(struct node *entity, simtrack_object handle, simtrack_outcome outcome, uint64_t token);
void object_end_now(struct node *entity, struct object *object);

/* For a call from the model: finds the object and makes it the partition's. If it is stale or has
 * ended, reports a mistake and returns NULL; with a NULL `verb` it is silent, and lets an ended one pass.
 * Every use ends with object_release. */
struct object *object_acquire(struct node *node, simtrack_object handle, const char *verb);
/* For timers and cuts, which the model's synchronisation does not cover. */
void object_lock(simtrack_tracker *partition, struct object *object);

static inline void object_unlock(struct object *object)
{
    atomic_store_explicit(&object->locked, false, memory_order_release);
}

/* Keeps it from ending before `tick`. */
static inline void object_schedule(simtrack_tracker *partition, struct object *object, uint64_t tick)
{
    if (object->scheduled_in != partition || object->scheduled_until < tick)
        object->scheduled_until = tick;
    object->scheduled_in = partition;
}

/* Unlocks it, and frees it if it has ended and nothing refers to it. */
void object_release(simtrack_tracker *partition, struct object *object);
/* Gives backends their last word on it. */
void object_let_go(simtrack_tracker *partition, struct object *object);

/* The sinks that will hear more of an object that they have heard of at all. */
static inline uint64_t object_followers(const simtrack_tracker *partition, const struct object *object)
{
    return object->ever_known_to & partition->recording;
}

void sink_introduce_anew(struct sink *sink, struct object *object);

/* Makes sure that the sink has been told of the object since its last cut. */
static inline void sink_introduce(struct sink *sink, struct object *object)
{
    if (UNLIKELY(!(object->known_to & sink->bit) || object->era != sink->partition->era))
        sink_introduce_anew(sink, object);
}

#endif
