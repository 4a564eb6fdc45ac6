#include "core/fast.h"

#include <inttypes.h>
#include <sched.h>
#include <string.h>

#define RELAXED memory_order_relaxed

static void take_lock(struct object *object)
{
    while (atomic_exchange_explicit(&object->locked, true, memory_order_acquire))
        sched_yield();
}

/* The lock is held. */
static void move_home(simtrack_tracker *partition, struct object *object)
{
    if (atomic_load_explicit(&object->home, RELAXED) == partition)
        return;
    if (object->stays || object->timer_count)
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
    }
}

void object_release(simtrack_tracker *partition, struct object *object)
{
    bool is_over = object->life == OBJECT_ENDED && !object->stays && !object->timer_count;
    object_note_use(partition, object);
    if (is_over)
        object_let_go(partition, object);
    object_unlock(object);
    if (is_over)
        object_recycle(partition, object);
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
    if (!(object->known_to & sink->bit))
        announce(sink, object, &object->last_use);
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
    return (uint64_t)partition->index << PARTITION_ID_SHIFT | ++partition->object_count;
}

static inline simtrack_object handle_of(const struct object *object)
{
    return (uint64_t)atomic_load_explicit(&object->generation, RELAXED) << 32 | object->index;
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
    }
    struct sink *sink;
    if (origin)
        object->last_use = *origin;
    else
        FOR_EACH_SINK (sink, partition, node_sinks(creator))
            announce(sink, object, &fresh);
    return handle_of(object);
}

static bool takes_objects(struct node *entity)
{
    return entity && entity->gate.tracing && node_usable(entity, SIMTRACK_NODE_ENTITY);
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
    if (!takes_objects(creator))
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
                                          .bytes = bytes,
                                          .created = partition->now,
                                          .kind = label,
                                          .creator = &node->info};
    object->known_to = object->ever_known_to = 1;
    FAST_CALL(partition, object, &object->info, &object->word, partition->now, &fresh);
    return handle_of(object);
}

simtrack_object(simtrack_object_new_at)(simtrack_entity *creator, const char *kind, uint64_t bytes,
                                        uint64_t tick)
{
    struct node *node = (struct node *)creator;
    if (!takes_objects(node) ||
        !tick_is_valid(node->partition, node, "an object made", tick, node->partition->now))
        return SIMTRACK_NO_OBJECT;
    return create_for_model(node, kind, &(simtrack_object_info){.bytes = bytes, .created = tick});
}

simtrack_object(simtrack_object_new_child)(simtrack_entity *creator, const char *kind, uint64_t bytes,
                                           simtrack_object parent)
{
    struct node *node = (struct node *)creator;
    if (!takes_objects(node))
        return SIMTRACK_NO_OBJECT;
    /* An id never changes, so the parent need not be this partition's. */
    const struct object *found = object_find(node->partition->run, parent);
    if (parent && !found)
        mistake(node->partition, node, "a child of a stale object; it is made with no parent");
    return create_for_model(node, kind,
                            &(simtrack_object_info){.bytes = bytes,
                                                    .created = node->partition->now,
                                                    .parent = found ? found->info.id : 0});
}

simtrack_object(simtrack_object_import)(simtrack_entity *entity, const char *kind, uint64_t bytes,
                                        uint64_t token)
{
    struct node *node = (struct node *)entity;
    if (!takes_objects(node))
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
    if (!object || !takes_objects(node) || !args_are_valid(node, &arg, 1))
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
    if (set_arg(found, &arg))
        FOR_EACH_SINK (sink, partition, object_followers(partition, found))
            SINK_CALL(sink, object_arg, &found->info, SINK_WORD(sink, found), partition->now, &node->info,
                      &arg);
    else
        mistake(partition, node, "an object has more than %d arguments", SIMTRACK_MAX_ARGS);
    object_release(partition, found);
}

void object_end_now(struct node *entity, struct object *object)
{
    simtrack_tracker *partition = entity->partition;
    for (struct stay *stay = object->stays, *next; stay; stay = next) {
        next = stay->next;
        if (stay->entity->partition == partition)
            stay_end(object, stay);
    }
    object->life = OBJECT_ENDED;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, object_followers(partition, object) | node_sinks(entity)) {
        sink_introduce(sink, object);
        sink_declare(sink, entity);
        SINK_CALL(sink, object_end, &object->info, SINK_WORD(sink, object), partition->now, &entity->info,
                  (simtrack_outcome)object->outcome, object->export_token);
    }
}

void object_finish(struct node *entity, simtrack_object handle, simtrack_outcome outcome, uint64_t token)
{
    if (!handle || !takes_objects(entity))
        return;
    struct object *object = object_acquire(entity, handle, "an end of");
    if (!object)
        return;
    simtrack_tracker *partition = entity->partition;
    object->outcome = (uint8_t)outcome;
    object->export_token = token;
    if (UNLIKELY(object->scheduled_in == partition && object->scheduled_until > partition->now)) {
        object->life = OBJECT_ENDING;
        plan_add(entity, object, TIMER_OBJECT_END, object->scheduled_until);
    } else {
        object_end_now(entity, object);
    }
    object_release(partition, object);
}

void(simtrack_object_end)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    struct object *found = partition ? object_find_quickly(partition, object) : NULL;
    if (UNLIKELY(!found || found->stays || found->timer_count || found->ever_known_to != 1 ||
                 found->scheduled_until > partition->now)) {
        object_finish(node, object, SIMTRACK_OUTCOME_DONE, 0);
        return;
    }
    FAST_CALL(partition, object_end, &found->info, &found->word, partition->now, &node->info,
              SIMTRACK_OUTCOME_DONE, 0);
    if (found->word.word)
        object_let_go(partition, found);
    object_recycle(partition, found);
}

void(simtrack_object_drop)(simtrack_entity *entity, simtrack_object object)
{
    object_finish((struct node *)entity, object, SIMTRACK_OUTCOME_DROPPED, 0);
}

uint64_t(simtrack_object_export)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    const struct object *found =
        node && node->gate.tracing ? object_find(node->partition->run, object) : NULL;
    uint64_t token = 0;
    if (found) {
        /* Processes share no counter, but each has its own paths. The low half keeps sampling in step. */
        uint64_t hash = found->info.id ^ node->partition->now << 20;
        for (const char *c = node->info.path; *c; c++)
            hash = (hash ^ hash >> 29 ^ (unsigned char)*c) * UINT64_C(0x9e3779b97f4a7c15);
        token = ((hash * UINT64_C(0xbf58476d1ce4e5b9)) >> 32 | 1) << 32 | (uint32_t)found->info.sequence;
    }
    object_finish(node, object, SIMTRACK_OUTCOME_EXPORTED, token);
    return token;
}
