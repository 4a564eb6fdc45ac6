/* Live objects. A handle is an index and a generation, so a stale one is caught and memory is reused. */
#ifndef CORE_OBJECTS_H
#define CORE_OBJECTS_H

#include "core/events.h"

enum object_life { OBJECT_LIVE, OBJECT_ENDING, OBJECT_ENDED };

struct object {
    _Atomic uint32_t generation; /* odd while in use */
    uint32_t index;
    /* Only its home partition touches an object, with no lock, unless it was handed over while another
     * partition still had a stay or a timer for it. Then it is `shared`. */
    _Atomic(simtrack_tracker *) home;
    atomic_bool shared, locked;
    enum object_life life;
    uint32_t timer_count;

    struct stay *stays;
    uint64_t known_to, ever_known_to; /* a bit per sink */
    uint64_t era;                     /* its home's, when `known_to` was last checked */
    simtrack_origin last_use;
    simtrack_data word, *other_words;
    simtrack_object_info info;

    simtrack_tracker *scheduled_in;
    uint64_t scheduled_until;
    simtrack_outcome outcome;
    uint64_t export_token;
    struct object *next_free;
};

/* object_table.c */
struct object_table *object_table_new(void);
void object_table_free(struct object_table *table);
/* NULL at the limit. */
struct object *object_allocate(simtrack_tracker *partition);
void object_recycle(simtrack_tracker *partition, struct object *object);
/* NULL if the handle is stale or was never one. */
struct object *object_find(const struct run *run, simtrack_object handle);
void objects_for_each(const struct run *run, void (*visit)(struct object *object));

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

void sink_introduce_anew(struct sink *sink, struct object *object);

/* Makes sure that the sink has been told of the object since its last cut. */
static inline void sink_introduce(struct sink *sink, struct object *object)
{
    if (UNLIKELY(!(object->known_to & sink->bit) || object->era != sink->partition->era))
        sink_introduce_anew(sink, object);
}

#endif
