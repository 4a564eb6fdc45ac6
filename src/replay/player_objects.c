/* A recording's objects, under their own ids where that is safe. */
#include <string.h>

#include "replay/player.h"

#define LOW_BITS ((UINT64_C(1) << PARTITION_ID_SHIFT) - 1)
/* The last range is for objects that cannot keep their ids. */
#define RENAMED_RANGE (UINT64_MAX >> PARTITION_ID_SHIFT)
/* It names no object, so the core reports a mistake. */
#define STALE_HANDLE UINT64_MAX
#define ENDED_OBJECTS_KEPT 16384U

struct ended_object {
    uint64_t id;
    simtrack_object handle;
};

/* The ids that share their high bits: those of one partition. */
struct id_range {
    uint64_t high_bits; /* in the replay */
    uint64_t last_made;
};

static struct id_range *range_of(struct player *player, uint64_t id)
{
    struct stage *stage = player->stage;
    gpointer key = GSIZE_TO_POINTER(id >> PARTITION_ID_SHIFT);
    struct id_range *range = g_hash_table_lookup(player->id_ranges, key);
    if (range)
        return range;
    range = g_new0(struct id_range, 1);
    range->high_bits = stage->renumbers ? ++stage->id_ranges << PARTITION_ID_SHIFT : id & ~LOW_BITS;
    if (stage->id_ranges >= RENAMED_RANGE)
        recording_refuse(player->recording, "%s: its ids are too scattered to merge",
                         player->recording->name);
    g_hash_table_insert(player->id_ranges, key, range);
    return range;
}

uint64_t player_id(struct player *player, uint64_t id)
{
    return id && player->stage->renumbers ? range_of(player, id)->high_bits | (id & LOW_BITS) : id;
}

struct object *player_object(struct player *player, uint64_t id, simtrack_object *handle)
{
    *handle = GPOINTER_TO_SIZE(g_hash_table_lookup(player->objects, GSIZE_TO_POINTER(id)));
    return *handle ? object_find(player->stage->tracker->run, *handle) : NULL;
}

static simtrack_object handle_of(struct player *player, uint64_t id)
{
    simtrack_object handle;
    return player_object(player, id, &handle) ? handle : STALE_HANDLE;
}

/* A hand-written log may use an id again, which would join two journeys. Ours only ever count up. */
static uint64_t id_for_new_object(struct player *player, uint64_t id)
{
    struct id_range *range = range_of(player, id);
    if (id <= range->last_made)
        return RENAMED_RANGE << PARTITION_ID_SHIFT | ++player->stage->renamed_objects;
    range->last_made = id;
    return player_id(player, id);
}

static bool same_arg(const simtrack_arg *a, const simtrack_arg *b)
{
    return a->type == b->type && !strcmp(a->name, b->name) &&
           (a->type == SIMTRACK_ARG_STRING ? !strcmp(a->as.string, b->as.string)
                                           : a->as.natural == b->as.natural);
}

static void update_args(struct strand *strand, const struct object *object, simtrack_object handle,
                        const simtrack_annotations *given)
{
    for (size_t i = 0; i < given->arg_count && object->life == OBJECT_LIVE; i++)
        if (i >= object->info.arg_count || !same_arg(&given->args[i], &object->info.args[i]))
            simtrack_object_arg(simtrack_root(strand->partition), handle, given->args[i]);
}

static simtrack_object create(struct strand *strand, const struct event *event)
{
    struct player *player = strand->player;
    bool is_restated = event->origin.restated;
    /* A creator that has been destroyed since must not come back to life. */
    struct node *creator =
        is_restated && event->node->live
            ? event->node->live
            : player_node(player, event->node, is_restated ? NAMED_ONLY : SIMTRACK_LEVEL_TRACE);
    simtrack_label scratch;
    const simtrack_annotations *given = &event->annotations;
    const simtrack_label *kind =
        creator ? label_for_text(creator, "an object's kind", event->text, &scratch) : NULL;
    if (!kind || !partition_ready(strand->partition) ||
        !args_are_valid(creator, given->args, given->arg_count))
        return 0;
    simtrack_object parent_handle;
    const struct object *parent = event->parent ? player_object(player, event->parent, &parent_handle) : NULL;
    simtrack_object_info info = {
        .id = is_restated ? player_id(player, event->object) : id_for_new_object(player, event->object),
        .parent = parent ? parent->info.id : player_id(player, event->parent),
        .sequence = event->sequence,
        .token = event->token,
        .bytes = event->amount,
        .created = event->begin,
        .kind = kind,
        .args = given->args,
        .arg_count = (uint32_t)given->arg_count,
    };
    /* Its origin is a partition of the recording, which this tracker may number otherwise. */
    simtrack_origin origin = {true, strand->partition->index, strand->partition->now};
    bool is_at_home = !is_restated && creator->partition == strand->partition;
    return object_create(creator, strand->partition, &info, is_at_home ? NULL : &origin);
}

static simtrack_object take_exported(struct stage *stage, uint64_t token)
{
    gpointer handle = NULL;
    if (token && stage->is_one_run)
        g_hash_table_steal_extended(stage->exported, GSIZE_TO_POINTER(token), NULL, &handle);
    return GPOINTER_TO_SIZE(handle);
}

void play_object(struct strand *strand, const struct event *event)
{
    struct player *player = strand->player;
    simtrack_object handle;
    if (!strand->partition->tracing || !event->object)
        return;
    const struct object *object = player_object(player, event->object, &handle);
    if (object && !event->origin.restated && object->life == OBJECT_ENDED &&
        event->object <= range_of(player, event->object)->last_made)
        object = NULL; /* its id is used again */
    if (object && !event->origin.restated && player->strands->len == 1)
        mistake(strand->partition, NULL, "an object is made with the id of one that has not ended");
    else if (object)
        update_args(strand, object, handle, &event->annotations);
    else if ((handle = take_exported(player->stage, event->token)) || (handle = create(strand, event)))
        g_hash_table_insert(player->objects, GSIZE_TO_POINTER(event->object), GSIZE_TO_POINTER(handle));
}

void play_object_args(struct strand *strand, struct node *entity, const struct event *event)
{
    simtrack_object handle = handle_of(strand->player, event->object);
    const struct object *object = object_find(entity->partition->run, handle);
    /* Within a tick, the partition that ended it may have been played first. That one restated these. */
    if (object && object->life == OBJECT_ENDED && object->last_use.tick == event->tick)
        return;
    for (size_t i = 0; i < event->annotations.arg_count; i++)
        simtrack_object_arg((simtrack_entity *)entity, handle, event->annotations.args[i]);
}

/* An object that has ended may still have a stay in another partition. */
static void forget_if_gone(struct player *player, uint64_t id, simtrack_object handle)
{
    if (!object_find(player->stage->tracker->run, handle))
        g_hash_table_remove(player->objects, GSIZE_TO_POINTER(id));
}

static void stop_keeping(struct player *player, const struct ended_object *ended)
{
    struct object *object = object_find(player->stage->tracker->run, ended->handle);
    if (!object)
        return;
    object->timer_count--;
    object_release(object->home, object);
    simtrack_object handle;
    if (!player_object(player, ended->id, &handle))
        g_hash_table_remove(player->objects, GSIZE_TO_POINTER(ended->id));
}

/* Another partition may have scheduled a stay for it, which no recording shows until it starts. If the
 * object were gone by then, it would be made and counted again. So it is kept, as that timer kept it. */
static void keep_past_its_end(struct player *player, uint64_t id, simtrack_object handle)
{
    struct object *object = object_find(player->stage->tracker->run, handle);
    if (!object)
        return;
    object->timer_count++;
    if (!player->ended)
        player->ended = g_new0(struct ended_object, ENDED_OBJECTS_KEPT);
    struct ended_object *oldest = &player->ended[player->ended_count++ % ENDED_OBJECTS_KEPT];
    stop_keeping(player, oldest);
    *oldest = (struct ended_object){id, handle};
}

void player_free_ended(struct player *player)
{
    for (uint64_t i = 0; i < MIN(player->ended_count, ENDED_OBJECTS_KEPT); i++)
        stop_keeping(player, &player->ended[i]);
    g_free(player->ended);
}

/* Its own partition's exits have been played, so the stays that it has are other partitions', and go on.
 * A merge puts all on one clock, where the end would close them. */
static void end_among_partitions(struct player *player, struct node *entity, const struct event *event,
                                 simtrack_object handle, uint64_t token)
{
    struct object *object = player->stage->is_one_run ? object_find(entity->partition->run, handle) : NULL;
    keep_past_its_end(player, event->object, handle);
    /* A cut that is due comes first, since it looks for the stays. */
    struct stay *stays =
        object && partition_ready(entity->partition) ? g_steal_pointer(&object->stays) : NULL;
    object_finish(entity, handle, event->outcome, token);
    if (stays)
        object->stays = stays;
}

void play_object_end(struct strand *strand, struct node *entity, const struct event *event)
{
    struct player *player = strand->player;
    GHashTable *exported = player->stage->exported;
    simtrack_object handle = handle_of(player, event->object);
    uint64_t token = event->outcome == SIMTRACK_OUTCOME_EXPORTED ? event->token : 0;
    if (token && player->stage->is_one_run && handle != STALE_HANDLE &&
        !g_hash_table_contains(exported, GSIZE_TO_POINTER(token))) {
        g_hash_table_insert(exported, GSIZE_TO_POINTER(token), GSIZE_TO_POINTER(handle));
        g_hash_table_remove(player->objects, GSIZE_TO_POINTER(event->object));
        return;
    }
    if (player->strands->len > 1)
        end_among_partitions(player, entity, event, handle, token);
    else
        object_finish(entity, handle, event->outcome, token);
    forget_if_gone(player, event->object, handle);
}

void play_stay(struct strand *strand, struct node *entity, const struct event *event)
{
    struct player *player = strand->player;
    simtrack_entity *place = (simtrack_entity *)entity;
    if (!event->object) {
        (event->kind == EVENT_ENTER ? simtrack_enter_amount : simtrack_exit_amount)(place, event->amount);
        return;
    }
    simtrack_object handle = handle_of(player, event->object);
    if (event->kind == EVENT_EXIT) {
        simtrack_exit(place, handle);
        forget_if_gone(player, event->object, handle);
        return;
    }
    if (handle == STALE_HANDLE) {
        play_object(strand, &(struct event){.node = event->node,
                                            .object = event->object,
                                            .text = "object",
                                            .begin = event->tick,
                                            .sequence = (uint32_t)event->object});
        handle = handle_of(player, event->object);
    }
    /* One partition may end an object for which another has scheduled a stay. */
    struct object *object =
        node_accepts(entity, SIMTRACK_NODE_ENTITY) ? object_acquire(entity, handle, NULL) : NULL;
    if (!object)
        return;
    entity_pass(entity, object, true);
    object_release(entity->partition, object);
}
