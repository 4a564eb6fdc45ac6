#include "core/events/objects.h"

#include <inttypes.h>
#include <sched.h>
#include <string.h>

#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/events/args.h"
#include "core/events/fast.h"
#include "core/tracker/mistakes.h"

#define RELAXED memory_order_relaxed

static void take_lock(struct object *object)
{
    while (atomic_exchange_explicit(&object->locked, true, memory_order_acquire))
        sched_yield();
}

/* A replay orders partitions by an object's origin. A home in which only other backends saw the object must
 * not count as one, or it would wait for a partition in which the trace shows nothing. */
static void note_origins(const simtrack_tracker *partition, struct object *object)
{
    if (!object->origins)
        object->origins = g_new0(simtrack_origin, partition->run->backend_count);
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, object->ever_known_to)
        if (!object->origins[sink->index].restated)
            object->origins[sink->index] = object->last_use;
}

/* The lock is held. */
static void move_home(simtrack_tracker *partition, struct object *object)
{
    if (atomic_load_explicit(&object->home, RELAXED) == partition)
        return;
    note_origins(partition, object);
    if (object->stays || object->holds)
        atomic_store_explicit(&object->shared, true, RELAXED);
    atomic_store_explicit(&object->home, partition, RELAXED);
    object->known_to = 0;
}

void object_lock(simtrack_tracker *partition, struct object *object)
{
    if (!atomic_load_explicit(&partition->run->has_partitions, RELAXED))
        return;
    take_lock(object);
    /* The model may be using it elsewhere only after a handover, which has made it shared. */
    move_home(partition, object);
}

struct object *object_acquire(struct node *node, simtrack_object handle, const char *verb)
{
    simtrack_tracker *partition = node->partition;
    struct object *object = object_find(partition->run, handle);
    if (object && (atomic_load_explicit(&object->home, RELAXED) != partition ||
                   atomic_load_explicit(&object->shared, RELAXED))) {
        take_lock(object);
        move_home(partition, object);
    }
    if (LIKELY(object && (object->life == OBJECT_LIVE || !verb)))
        return object;
    if (object)
        object_release(partition, object);
    if (verb)
        mistake(partition, node, "%s a stale object: it has ended, or was never made", verb);
    return NULL;
}

void object_let_go(simtrack_tracker *partition, struct object *object)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, object->ever_known_to) {
        simtrack_data *data = SINK_WORD(sink, object);
        if (data->word)
            SINK_CALL(sink, object_release, &object->info, data);
        data->word = 0;
        if (object->origins)
            object->origins[sink->index].restated = false;
    }
}

static inline bool is_over(const struct object *object)
{
    return object->life == OBJECT_ENDED && !object->stays && !object->holds;
}

void object_release(simtrack_tracker *partition, struct object *object)
{
    bool frees_it = is_over(object);
    object_note_use(partition, object);
    if (frees_it)
        object_let_go(partition, object);
    object_unlock(object);
    if (frees_it)
        object_recycle(partition, object);
}

void object_drop_hold(struct object *object)
{
    object->holds--;
    if (is_over(object))
        object_release(object->home, object);
}

static void announce(struct sink *sink, struct object *object, const simtrack_origin *origin)
{
    sink_declare(sink, node_of(object->info.creator));
    object->known_to |= sink->bit;
    object->ever_known_to |= sink->bit;
    SINK_CALL(sink, object, &object->info, SINK_WORD(sink, object), sink->partition->now, origin);
}

void sink_introduce_anew(struct sink *sink, struct object *object)
{
    simtrack_tracker *partition = sink->partition;
    struct sink *other;
    FOR_EACH_SINK (other, partition, object->known_to)
        if (object->era < other->started_era)
            object->known_to &= ~other->bit;
    object->era = partition->era;
    if (object->known_to & sink->bit)
        return;
    simtrack_origin *own = object->origins ? &object->origins[sink->index] : NULL;
    announce(sink, object, own && own->restated ? own : &object->last_use);
    if (own)
        own->restated = false;
}

static const simtrack_origin fresh = {false, 0, 0};

/* Takes one from the free list, which is not empty. */
ALWAYS_INLINE struct object *object_start(simtrack_tracker *partition)
{
    struct object *object = partition->free_objects;
    partition->free_objects = object->next_free;
    partition->free_object_count--;
    object_next_generation(object);
    atomic_store_explicit(&object->home, partition, RELAXED);
    atomic_store_explicit(&object->shared, false, RELAXED);
    object->life = OBJECT_LIVE;
    object->known_to = object->ever_known_to = object->scheduled_until = 0;
    object->era = partition->era;
    object_note_use(partition, object);
    return object;
}

static inline uint64_t next_id(simtrack_tracker *partition)
{
    return (uint64_t)partition->index << ID_RANGE_SHIFT | ++partition->object_count;
}

simtrack_object object_create(struct node *creator, simtrack_tracker *partition,
                              const simtrack_object_info *info, const simtrack_origin *origin)
{
    if (!partition->free_objects && !objects_refill(partition)) {
        mistake(partition, creator, "more than 67 million objects are live; are they ever ended?");
        return SIMTRACK_NO_OBJECT;
    }
    struct object *object = object_start(partition);
    object->info = *info;
    object->info.kind = label_keep(info->kind);
    object->info.creator = &creator->info;
    object->info.args = info->arg_count ? args_copy(0, info->args, info->arg_count) : NULL;
    object_schedule(partition, object, info->created);
    if (!info->id) {
        object->info.id = next_id(partition);
        if (!info->token && !info->sequence)
            object->info.sequence = (uint32_t)partition->object_count;
        if (!info->parent)
            object->info.family = object->info.sequence;
    }
    struct sink *sink;
    if (origin)
        object->last_use = *origin;
    else
        FOR_EACH_SINK (sink, partition, node_sinks(creator))
            announce(sink, object, &fresh);
    return object_handle(object);
}

static simtrack_object create_for_model(struct node *creator, const char *kind, simtrack_object_info *info)
{
    simtrack_label scratch;
    info->kind = label_for_text(creator, "an object's kind", kind, &scratch);
    simtrack_object handle = info->kind ? object_create(creator, creator->partition, info, NULL) : 0;
    info->kind = NULL;
    return handle;
}

NEVER_INLINE simtrack_object create_slowly(struct node *creator, const char *kind, uint64_t bytes)
{
    if (!entity_follows(creator))
        return SIMTRACK_NO_OBJECT;
    return create_for_model(creator, kind,
                            &(simtrack_object_info){.bytes = bytes, .created = creator->partition->now});
}

simtrack_object(simtrack_object_new)(simtrack_entity *creator, const char *kind, uint64_t bytes)
{
    struct node *node = (struct node *)creator;
    simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    const simtrack_label *label = partition ? label_if_recent(&partition->labels, kind) : NULL;
    if (UNLIKELY(!label || !partition->free_objects))
        return create_slowly(node, kind, bytes);
    struct object *object = object_start(partition);
    uint64_t id = next_id(partition);
    object->info = (simtrack_object_info){.id = id,
                                          .sequence = (uint32_t)id,
                                          .family = (uint32_t)id,
                                          .bytes = bytes,
                                          .created = partition->now,
                                          .kind = label,
                                          .creator = &node->info};
    object->known_to = object->ever_known_to = 1;
    FAST_CALL(partition, object, &object->info, &object->word, partition->now, &fresh);
    return object_handle(object);
}

simtrack_object(simtrack_object_new_at)(simtrack_entity *creator, const char *kind, uint64_t bytes,
                                        uint64_t tick)
{
    struct node *node = (struct node *)creator;
    if (!entity_follows(node) || !tick_is_valid(node->partition, node, "an object made", tick, 0))
        return SIMTRACK_NO_OBJECT;
    return create_for_model(node, kind, &(simtrack_object_info){.bytes = bytes, .created = tick});
}

simtrack_object(simtrack_object_new_child)(simtrack_entity *creator, const char *kind, uint64_t bytes,
                                           simtrack_object parent)
{
    struct node *node = (struct node *)creator;
    if (!entity_follows(node))
        return SIMTRACK_NO_OBJECT;
    /* An id never changes, so the parent need not be this partition's. */
    const struct object *found = object_find(node->partition->run, parent);
    if (parent && !found)
        mistake(node->partition, node, "a child of a stale object; it is made with no parent");
    return create_for_model(node, kind,
                            &(simtrack_object_info){.bytes = bytes,
                                                    .created = node->partition->now,
                                                    .parent = found ? found->info.id : 0,
                                                    .family = found ? found->info.family : 0});
}

simtrack_object(simtrack_object_import)(simtrack_entity *entity, const char *kind, uint64_t bytes,
                                        uint64_t token)
{
    struct node *node = (struct node *)entity;
    if (!entity_follows(node))
        return SIMTRACK_NO_OBJECT;
    return create_for_model(
        node, kind,
        &(simtrack_object_info){
            .bytes = bytes, .created = node->partition->now, .token = token, .sequence = (uint32_t)token});
}

static bool set_arg(struct object *object, const simtrack_arg *arg)
{
    simtrack_object_info *info = &object->info;
    simtrack_arg args[SIMTRACK_MAX_ARGS];
    uint32_t place = info->arg_count;
    for (uint32_t i = 0; i < info->arg_count; i++) {
        args[i] = info->args[i];
        if (!strcmp(args[i].name, arg->name))
            place = i;
    }
    if (place == SIMTRACK_MAX_ARGS)
        return false;
    args[place] = *arg;
    const simtrack_arg *old = info->args;
    info->arg_count = MAX(info->arg_count, place + 1);
    info->args = args_copy(0, args, info->arg_count);
    info->arg_changes++;
    g_free((gpointer)old);
    return true;
}

void(simtrack_object_arg)(simtrack_entity *entity, simtrack_object object, simtrack_arg arg)
{
    struct node *node = (struct node *)entity;
    if (!object || !entity_follows(node) || !args_are_valid(node, &arg, 1))
        return;
    struct object *found = object_acquire(node, object, "an argument for");
    if (!found)
        return;
    simtrack_tracker *partition = node->partition;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, object_followers(partition, found)) {
        sink_introduce(sink, found);
        sink_declare(sink, node);
    }
    found->info.is_shared = found->shared && partition->run->has_partitions;
    if (set_arg(found, &arg))
        FOR_EACH_SINK (sink, partition, object_followers(partition, found))
            SINK_CALL(sink, object_arg, &found->info, SINK_WORD(sink, found), partition->now, &node->info,
                      &arg);
    else
        mistake(partition, node, "an object has more than %d arguments", SIMTRACK_MAX_ARGS);
    object_release(partition, found);
}

void object_tell_of_end(struct node *entity, struct object *object)
{
    simtrack_tracker *partition = entity->partition;
    object->life = OBJECT_ENDED;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, object_followers(partition, object) | live_node_sinks(entity)) {
        sink_introduce(sink, object);
        sink_declare(sink, entity);
        SINK_CALL(sink, object_end, &object->info, SINK_WORD(sink, object), partition->now, &entity->info,
                  (simtrack_outcome)object->outcome, object->export_token);
    }
}
