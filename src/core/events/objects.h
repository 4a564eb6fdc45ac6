/* Live objects: their making, their arguments, and which partition and sinks have them. */
#ifndef CORE_EVENTS_OBJECTS_H
#define CORE_EVENTS_OBJECTS_H

#include "core/entities/declarations.h"
#include "core/events/object_table.h"

/* Makes an object. An `id` of 0 takes the next one. No sink is told yet of one that `is_older` than now. */
simtrack_object object_create(struct node *creator, simtrack_tracker *partition,
                              const simtrack_object_info *info, bool is_older);

/* The general halves of the functions below. */
struct object *object_acquire_slowly(struct node *node, simtrack_object handle, const char *verb);
void object_lock_slowly(simtrack_tracker *partition, struct object *object);
void object_release_slowly(simtrack_tracker *partition, struct object *object);
void object_introduce_anew(simtrack_tracker *partition, struct object *object, uint64_t sinks);

/* Whether the partition can use it with no lock, and trust its `known_to`. */
ALWAYS_INLINE bool object_is_plain(const struct object *object, const simtrack_tracker *partition)
{
    return LIKELY(atomic_load_explicit(&object->plain_in, memory_order_relaxed) == partition->era);
}

/* NULL unless it is. */
ALWAYS_INLINE struct object *object_if_plain(const simtrack_tracker *partition, simtrack_object handle)
{
    struct object *object = object_with(partition->objects, handle);
    return LIKELY(object) && object_is_plain(object, partition) ? object : NULL;
}

/* The same, if the sinks know it too. It needs no release. */
ALWAYS_INLINE struct object *object_if_known(const simtrack_tracker *partition, simtrack_object handle,
                                             uint64_t sinks)
{
    struct object *object = object_if_plain(partition, handle);
    if (UNLIKELY(!object || (sinks & ~object->known_to)))
        return NULL;
    object->last_use.tick = partition->now;
    return object;
}

/* From now on each use takes its lock. */
static inline void object_share(struct object *object)
{
    atomic_store_explicit(&object->shared, true, memory_order_relaxed);
    object_needs_care(object);
}

/* For a call from the model: finds the object and makes it the partition's. If it is stale or has
 * ended, reports a mistake and returns NULL; with a NULL `verb` it is silent, and lets an ended one pass.
 * Every use ends with object_release. */
ALWAYS_INLINE struct object *object_acquire(struct node *node, simtrack_object handle, const char *verb)
{
    struct object *object = object_if_plain(node->partition, handle);
    return LIKELY(object) ? object : object_acquire_slowly(node, handle, verb);
}

/* Makes the object the partition's, for timers and cuts, which the model's synchronisation does not cover. */
static inline void object_lock(simtrack_tracker *partition, struct object *object)
{
    if (UNLIKELY(atomic_load_explicit(&partition->run->has_partitions, memory_order_relaxed)))
        object_lock_slowly(partition, object);
}

static inline void object_unlock(struct object *object)
{
    atomic_store_explicit(&object->locked, false, memory_order_release);
}

/* Keeps the object from ending before `tick`. */
static inline void object_schedule(simtrack_tracker *partition, struct object *object, uint64_t tick)
{
    if (object->scheduled_until < tick || object->scheduled_in != partition)
        object->scheduled_until = tick;
    object->scheduled_in = partition;
}

/* Unlocks the object, and frees it if it has ended and nothing refers to it. */
ALWAYS_INLINE void object_release(simtrack_tracker *partition, struct object *object)
{
    if (object_is_plain(object, partition))
        object->last_use.tick = partition->now;
    else
        object_release_slowly(partition, object);
}

/* Takes away one of its `holds` with no lock, and so is only for a replay. It counts as no use. */
void object_drop_hold(struct object *object);
/* Calls each backend's object_release, so that it can free what it keeps for this object. */
void object_let_go(simtrack_tracker *partition, struct object *object);

/* The sinks that will hear more of an object that they have heard of at all. */
static inline uint64_t object_followers(const simtrack_tracker *partition, const struct object *object)
{
    return object->ever_known_to & partition->recording;
}

/* Makes sure that each of the sinks has been told of the object since its last cut. */
ALWAYS_INLINE void object_introduce(simtrack_tracker *partition, struct object *object, uint64_t sinks)
{
    if (UNLIKELY((sinks & ~object->known_to) || object->era != partition->era))
        object_introduce_anew(partition, object, sinks);
}

/* Marks one that needs care as ended by `entity`, with its `outcome`, and tells the sinks. Its stays go on.
 */
ALWAYS_INLINE void object_tell_of_end(struct node *entity, struct object *object)
{
    simtrack_tracker *partition = entity->partition;
    uint64_t sinks = object_followers(partition, object) | live_node_sinks(entity);
    object->life = OBJECT_ENDED;
    object_introduce(partition, object, sinks);
    node_declare(entity, sinks);
    TELL_SINKS(partition, sinks,
               TOLD_CALL(object_end, &object->info, TOLD_WORD(object), partition->now, &entity->info,
                         (simtrack_outcome)object->outcome, object->export_token));
}

#endif
