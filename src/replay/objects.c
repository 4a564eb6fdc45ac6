#include "replay/objects.h"

#include <string.h>

#include "base/ids.h"

#define LOW_BITS ((UINT64_C(1) << ID_RANGE_SHIFT) - 1)
/* The last range is for objects that cannot keep their ids. */
#define RENAMED_RANGE (STAND_IN_IDS >> ID_RANGE_SHIFT)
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
    gpointer key = GSIZE_TO_POINTER(id >> ID_RANGE_SHIFT);
    struct id_range *range = g_hash_table_lookup(player->id_ranges, key);
    if (range)
        return range;
    range = g_new0(struct id_range, 1);
    range->high_bits = stage->renumbers ? ++stage->id_ranges << ID_RANGE_SHIFT : id & ~LOW_BITS;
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

simtrack_object player_handle(const struct player *player, uint64_t id)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(player->objects, GSIZE_TO_POINTER(id)));
}

static simtrack_object handle_or_stale(const struct player *player, uint64_t id)
{
    simtrack_object handle = player_handle(player, id);
    return handle ? handle : STALE_HANDLE;
}

static bool exists(const struct player *player, simtrack_object handle)
{
    return playback_has_object(player->stage->tracker, handle);
}

/* A hand-written log may use an id again, which would join two journeys. Ours only ever count up. */
static uint64_t id_for_new_object(struct player *player, uint64_t id)
{
    struct id_range *range = range_of(player, id);
    if (id <= range->last_made)
        return STAND_IN_IDS | ++player->stage->renamed_objects;
    range->last_made = id;
    return player_id(player, id);
}

static bool same_arg(const simtrack_arg *a, const simtrack_arg *b)
{
    return a->type == b->type && !strcmp(a->name, b->name) &&
           (a->type == SIMTRACK_ARG_STRING ? !strcmp(a->as.string, b->as.string)
                                           : a->as.natural == b->as.natural);
}

static void update_args(struct strand *strand, const simtrack_object_info *info, simtrack_object handle,
                        struct arg_list given)
{
    for (size_t i = 0; i < given.count; i++)
        if (i >= info->arg_count || !same_arg(&given.items[i], &info->args[i]))
            simtrack_object_arg(simtrack_root(strand->partition), handle, given.items[i]);
}

static void find_family(struct player *player, const struct object_event *object, simtrack_object_info *info)
{
    uint64_t id = object->parent;
    const simtrack_object_info *parent =
        id ? playback_object(player->stage->tracker, player_handle(player, id)).info : NULL;
    info->parent = parent ? parent->id : player_id(player, id);
    info->family = object->family ? object->family
                   : parent       ? parent->family
                                  : usual_family(id, info->sequence);
}

static simtrack_object create(struct strand *strand, struct recorded_node *creator,
                              const struct object_event *object)
{
    struct player *player = strand->player;
    bool is_restated = object->origin.restated;
    struct node *live = is_restated ? player_node_as_it_is(player, creator, NAMED_ONLY)
                                    : player_node(player, creator, SIMTRACK_LEVEL_TRACE);
    if (!live)
        return SIMTRACK_NO_OBJECT;
    simtrack_object_info info = {
        .id = is_restated ? player_id(player, object->id) : id_for_new_object(player, object->id),
        .sequence = object->sequence,
        .token = object->token,
        .bytes = object->bytes,
        .created = object->created,
        .args = object->args.items,
        .arg_count = (uint32_t)object->args.count,
    };
    if (info.id >= STAND_IN_IDS && object->id < STAND_IN_IDS)
        info.sequence = object->id;
    find_family(player, object, &info);
    return playback_object_new(strand->partition, live, object->kind, info, is_restated);
}

static simtrack_object take_exported(struct stage *stage, uint64_t token)
{
    gpointer handle = token ? g_hash_table_lookup(stage->exported, GSIZE_TO_POINTER(token)) : NULL;
    if (handle)
        g_hash_table_remove(stage->exported, GSIZE_TO_POINTER(token));
    return GPOINTER_TO_SIZE(handle);
}

void play_object(struct strand *strand, struct recorded_node *creator, const struct object_event *object)
{
    struct player *player = strand->player;
    if (!player->stage->terms.follows_objects || !object->id)
        return;
    simtrack_object handle = player_handle(player, object->id);
    struct object_state known =
        handle ? playback_object(strand->partition, handle) : (struct object_state){0};
    bool is_new = !object->origin.restated;
    bool reuses_id = is_new && known.has_ended && object->id <= range_of(player, object->id)->last_made;
    if (!known.info || reuses_id) {
        if ((handle = take_exported(player->stage, object->token)) ||
            (handle = create(strand, creator, object)))
            g_hash_table_insert(player->objects, GSIZE_TO_POINTER(object->id), GSIZE_TO_POINTER(handle));
    } else if (is_new && player->strands->len == 1) {
        playback_mistake(strand->partition, "an object is made with the id of one that has not ended");
    } else if (known.is_live) {
        update_args(strand, known.info, handle, object->args);
    }
}

void play_object_args(struct strand *strand, struct node *entity, const struct event *event)
{
    simtrack_object handle = handle_or_stale(strand->player, event->object_args.object);
    struct object_state known = playback_object(strand->partition, handle);
    /* Within a tick, the partition that ended it may have been played first. That one restated these. */
    if (known.has_ended && known.tick == event->tick)
        return;
    for (size_t i = 0; i < event->object_args.args.count; i++)
        simtrack_object_arg((simtrack_entity *)entity, handle, event->object_args.args.items[i]);
}

/* An object that has ended may still have a stay in another partition. */
static void forget_if_gone(struct player *player, uint64_t id, simtrack_object handle)
{
    if (!exists(player, handle))
        g_hash_table_remove(player->objects, GSIZE_TO_POINTER(id));
}

static void stop_holding(struct player *player, const struct ended_object *ended)
{
    playback_drop_hold(player->stage->tracker, ended->handle);
    forget_if_gone(player, ended->id, player_handle(player, ended->id));
}

/* Another partition may have scheduled a stay for it, which a sampled trace shows only once it starts. If the
 * object were gone by then, it would be made and counted again. So it is held, as that plan held it. */
static void hold_past_its_end(struct player *player, uint64_t id, simtrack_object handle)
{
    if (!exists(player, handle))
        return;
    playback_hold(player->stage->tracker, handle);
    if (!player->ended)
        player->ended = g_new0(struct ended_object, ENDED_OBJECTS_KEPT);
    struct ended_object *oldest = &player->ended[player->ended_count++ % ENDED_OBJECTS_KEPT];
    stop_holding(player, oldest);
    *oldest = (struct ended_object){id, handle};
}

void player_free_ended(struct player *player)
{
    for (uint64_t i = 0; i < MIN(player->ended_count, ENDED_OBJECTS_KEPT); i++)
        stop_holding(player, &player->ended[i]);
    g_free(player->ended);
}

void play_object_end(struct strand *strand, struct node *entity, const struct object_end_event *end)
{
    struct player *player = strand->player;
    struct stage *stage = player->stage;
    simtrack_object handle = handle_or_stale(player, end->object);
    uint64_t token = end->outcome == SIMTRACK_OUTCOME_EXPORTED ? end->token : 0;
    if (token && stage->is_one_run && exists(player, handle) &&
        !g_hash_table_contains(stage->exported, GSIZE_TO_POINTER(token))) {
        g_hash_table_insert(stage->exported, GSIZE_TO_POINTER(token), GSIZE_TO_POINTER(handle));
        g_hash_table_remove(player->objects, GSIZE_TO_POINTER(end->object));
        return;
    }
    bool has_partitions = player->strands->len > 1;
    if (has_partitions)
        hold_past_its_end(player, end->object, handle);
    /* Its own partition's exits have been played, so the stays that it has are other partitions', and go on.
     * A merge puts all on one clock, where the end would close them. */
    playback_object_end(entity, handle, end->outcome, token, !(has_partitions && stage->is_one_run));
    forget_if_gone(player, end->object, handle);
}

/* A hand-written log need not make its objects. */
static simtrack_object find_or_make(struct strand *strand, const struct event *event, uint64_t id,
                                    uint64_t tick)
{
    simtrack_object handle = handle_or_stale(strand->player, id);
    if (exists(strand->player, handle))
        return handle;
    play_object(
        strand, event->node,
        &(struct object_event){.id = id, .kind = "object", .created = tick, .sequence = (uint32_t)id});
    return handle_or_stale(strand->player, id);
}

void play_late(struct strand *strand, struct node *entity, const struct event *event)
{
    const struct late_event *late = &event->late;
    simtrack_entity *place = (simtrack_entity *)entity;
    if (late->kind == SIMTRACK_LATE_EXIT) {
        simtrack_exit_at(place, late->object ? handle_or_stale(strand->player, late->object) : 0,
                         late->until);
        return;
    }
    simtrack_object handle = late->object ? find_or_make(strand, event, late->object, late->since) : 0;
    if (late->kind == SIMTRACK_LATE_ENTER)
        simtrack_enter_at(place, handle, late->since);
    else
        simtrack_stay(place, handle, late->since, late->until);
}

void play_stay(struct strand *strand, struct node *entity, const struct event *event)
{
    struct player *player = strand->player;
    const struct move_event *move = &event->move;
    simtrack_entity *place = (simtrack_entity *)entity;
    if (!move->object) {
        (event->kind == EVENT_ENTER ? simtrack_enter_amount : simtrack_exit_amount)(place, move->amount);
        return;
    }
    if (event->kind == EVENT_EXIT) {
        simtrack_object handle = handle_or_stale(player, move->object);
        if (UNLIKELY(move->is_dropped))
            playback_drop_stay(entity, handle);
        else
            simtrack_exit(place, handle);
        forget_if_gone(player, move->object, handle);
        return;
    }
    simtrack_object handle = find_or_make(strand, event, move->object, event->tick);
    if (move->exits_latest)
        simtrack_move(place, handle);
    else
        playback_enter(entity, handle, strand->mode == STRAND_RESTATING, strand_age(strand, move->age));
}
