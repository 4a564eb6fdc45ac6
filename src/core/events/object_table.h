/* Memory for objects: blocks that never move, and a free list for each partition. A handle is an index and a
 * generation, so a stale one is caught and memory is reused. */
#ifndef CORE_EVENTS_OBJECT_TABLE_H
#define CORE_EVENTS_OBJECT_TABLE_H

#include "core/tracker/run.h"

enum object_life { OBJECT_LIVE, OBJECT_ENDING, OBJECT_ENDED };

/* The slot of a stay in an entity that is filtered out. Only its place in the object's list counts. */
#define UNSEEN_SLOT UINT32_MAX

/* An object's time inside one entity. Unless it is unseen it is a slot of that entity, which the next stay
 * takes over. With the words of two sinks it is one cache line. */
struct stay {
    struct node *entity;
    struct stay *next;     /* of the same object; or the next free slot */
    struct object *object; /* NULL while the slot is free */
    uint64_t since;
    uint32_t slot, arg_changes;
    bool in_bytes; /* as the entity was when the object entered */
    bool is_late;  /* the slot is for stays that begin in the past, and so is in no list of free ones */
    simtrack_data words[]; /* by sink, for those of the model */
};

/* What a stay touches fills the first three cache lines. */
struct object {
    _Alignas(CACHE_LINE) _Atomic simtrack_object handle; /* its generation is odd while it is in use */
    /* As `era`, if it was last used at home, is live and not `shared`, and has no `stay_links`; or else 0. */
    _Atomic uint64_t plain_in;
    uint64_t known_to; /* a bit per sink */
    uint64_t era;      /* its home's, when `known_to` was last checked */
    simtrack_origin last_use;
    struct stay *stays;
    GHashTable *stay_links; /* NULL unless `stays` is long: by entity, the pointer that leads to its stay */

    simtrack_data word, second_word;
    simtrack_object_info info; /* its `args` are a block of args.h, which the next object takes over */
    /* Only its home partition touches an object, with no lock, unless it was handed over while another
     * partition still had a stay or a plan for it. Then it is `shared`. */
    atomic_bool shared, locked;
    uint8_t life;    /* an object_life */
    uint8_t outcome; /* once it is ending */
    uint32_t holds;  /* by plans, and by a replay: it outlasts its end until these are gone */
    union {
        uint64_t scheduled_until;
        struct object *next_free;
    };

    simtrack_tracker *scheduled_in;
    _Atomic(simtrack_tracker *) home;
    uint64_t ever_known_to;
    simtrack_origin *origins; /* by sink: where it last heard of the object, if that was in an earlier home */
    uint64_t export_token;
    simtrack_data *other_words;
    struct stay *spare_stay; /* for the next that is unseen; or NULL */
};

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

static inline simtrack_object object_handle(const struct object *object)
{
    return atomic_load_explicit(&object->handle, memory_order_relaxed);
}

static inline void object_next_generation(struct object *object)
{
    atomic_store_explicit(&object->handle, object_handle(object) + (UINT64_C(1) << 32), memory_order_relaxed);
}

/* Sends its next use, or the release that ends this one, the general way. */
static inline void object_needs_care(struct object *object)
{
    atomic_store_explicit(&object->plain_in, 0, memory_order_relaxed);
}

static inline bool handle_is_in_use(simtrack_object handle)
{
    return handle >> 32 & 1;
}

/* The object that has this handle, which may be a free one; or NULL. */
ALWAYS_INLINE struct object *object_with(const struct object_table *table, simtrack_object handle)
{
    struct object *block = atomic_load_explicit(
        &table->blocks[handle / OBJECT_BLOCK_SIZE % MAX_OBJECT_BLOCKS], memory_order_acquire);
    if (UNLIKELY(!block))
        return NULL;
    struct object *object = &block[handle % OBJECT_BLOCK_SIZE];
    __builtin_prefetch((const char *)object + CACHE_LINE);
    __builtin_prefetch((const char *)object + CACHE_LINE + CACHE_LINE);
    return LIKELY(object_handle(object) == handle) ? object : NULL;
}

/* NULL if the handle is stale or was never one. */
static inline struct object *object_find(const struct run *run, simtrack_object handle)
{
    return handle_is_in_use(handle) ? object_with(run->objects, handle) : NULL;
}

#endif
