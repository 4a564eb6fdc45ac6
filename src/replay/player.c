#include "replay/player.h"

#include <inttypes.h>

static void strand_free(gpointer data)
{
    struct strand *strand = data;
    if (strand && strand->late_values)
        g_array_unref(strand->late_values);
    if (strand && strand->plans)
        g_sequence_free(strand->plans);
    g_free(strand);
}

void player_init(struct player *player, struct stage *stage, struct recording *recording, struct node *base,
                 uint64_t scale)
{
    *player = (struct player){.stage = stage,
                              .recording = recording,
                              .base = base,
                              .scale = scale,
                              .strands = g_ptr_array_new_with_free_func(strand_free),
                              .objects = g_hash_table_new(NULL, NULL),
                              .id_ranges = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    player_strand(player, 0)->partition = base->partition;
}

void player_clear(struct player *player)
{
    player_free_ended(player);
    g_ptr_array_unref(player->strands);
    g_hash_table_unref(player->objects);
    g_hash_table_unref(player->id_ranges);
}

struct strand *player_strand(struct player *player, uint32_t partition)
{
    GPtrArray *strands = player->strands;
    if (partition >= strands->len)
        g_ptr_array_set_size(strands, (gint)partition + 1);
    if (!strands->pdata[partition]) {
        struct strand *strand = strands->pdata[partition] = g_new0(struct strand, 1);
        strand->player = player;
    }
    return strands->pdata[partition];
}

struct node *player_node_anew(struct player *player, struct replay_node *node, simtrack_level ceiling)
{
    struct node *live = node_at(player->base, node->path, node->kind, node->unit, ceiling);
    if (live->partition)
        return node->live = live;
    recording_refuse(player->recording,
                     "%s: %.200s cannot be made: its path is past a limit, has an empty name, or "
                     "is taken by another kind of node",
                     player->recording->name, node->path);
    return NULL;
}

/* Two inputs that both move one occupancy, value or block would each undo the other. */
static bool take_over(struct strand *strand, const struct event *event)
{
    struct player *player = strand->player;
    struct stage *stage = player->stage;
    event->node->mover = strand;
    if (!stage->is_one_run || event->node->kind == SIMTRACK_NODE_LANE)
        return true;
    const struct player *other = g_hash_table_lookup(stage->movers, event->node->live);
    if (other && other != player)
        recording_refuse(player->recording,
                         "%s and %s both record %s, so they are not parts of one model; use --side-by-side",
                         other->recording->name, player->recording->name, event->node->path);
    g_hash_table_insert(stage->movers, event->node->live, player);
    return !player->recording->refusal;
}

static const simtrack_annotations *annotate(struct player *player, struct node *lane,
                                            const struct event *event, simtrack_annotations *storage)
{
    const simtrack_annotations *given = &event->annotations;
    if (LIKELY(!given->group && !given->object && !given->arg_count))
        return NULL;
    simtrack_details details = {player_id(player, given->group), 0, given->args, given->arg_count};
    const struct object *object = player_object(player, given->object, &details.object);
    bool is_live = object && object->life == OBJECT_LIVE;
    if (!is_live)
        details.object = 0;
    const simtrack_annotations *annotations = lane_annotate(lane, &details, storage);
    if (is_live || !given->object)
        return annotations;
    /* A restated activity may be tied to an object that has ended. */
    storage->object = player_id(player, given->object);
    storage->object_sequence = (uint32_t)given->object;
    return storage;
}

static void play_slice(struct player *player, struct node *lane, const struct event *event)
{
    const simtrack_annotations *given = &event->annotations;
    if (LIKELY(event->kind == EVENT_BEGIN && !given->group && !given->object && !given->arg_count)) {
        *event->activity = simtrack_begin((simtrack_lane *)lane, event->text);
        return;
    }
    if (event->kind == EVENT_BEGIN)
        *event->activity = 0;
    simtrack_label scratch;
    const simtrack_label *name =
        node_accepts(lane, SIMTRACK_NODE_LANE) ? label_for_text(lane, "a name", event->text, &scratch) : NULL;
    if (!name)
        return;
    simtrack_annotations storage;
    const simtrack_annotations *annotations = annotate(player, lane, event, &storage);
    if (event->kind == EVENT_BEGIN)
        *event->activity = lane_begin(lane, name, annotations);
    else if (event->kind == EVENT_INSTANT)
        lane_instant(lane, name, annotations);
    else if (tick_is_valid(lane->partition, lane, "a span's end", event->end, event->begin))
        lane_span(lane, (simtrack_slice){name, annotations, event->begin, 0, event->flag}, event->end);
}

static void play_end(simtrack_lane *lane, const struct event *event)
{
    if (event->annotations.arg_count)
        simtrack_end_with(lane, *event->activity, event->annotations.args, event->annotations.arg_count);
    else
        simtrack_end(lane, *event->activity);
    *event->activity = 0;
}

static void play_value(struct strand *strand, struct node *monitor, const struct event *event)
{
    /* This replay's own bandwidth monitor takes the place of the recorded one. */
    if (UNLIKELY(monitor->partition->run->config->monitor_window) &&
        node_parent(monitor)->entity.bandwidth == monitor)
        return;
    if (UNLIKELY(strand->mode == STRAND_SKIPPING && event->begin == event->tick))
        return;
    if (LIKELY(event->begin == event->tick)) {
        simtrack_value((simtrack_monitor *)monitor, event->value);
        return;
    }
    reveal_if_stopped(strand, monitor);
    if (strand->mode != STRAND_PLAYING)
        hold_late_value(strand, monitor, event);
    else if (node_accepts(monitor, SIMTRACK_NODE_MONITOR))
        monitor_set(monitor, event->value, event->begin);
}

static void play_occupancy(struct node *entity, const struct event *event)
{
    if (!event->flag && event->amount <= INT64_MAX)
        simtrack_set_occupancy((simtrack_entity *)entity, event->amount);
    else if (node_accepts(entity, SIMTRACK_NODE_ENTITY))
        entity_state_occupancy(entity, event->amount);
}

static simtrack_entity *other_entity(struct player *player, const struct event *event)
{
    return event->other ? (simtrack_entity *)player_node(player, event->other, NAMED_ONLY) : NULL;
}

/* An event that changes what a cut would restate. */
static void play_change(struct strand *strand, struct node *node, const struct event *event)
{
    switch (event->kind) {
    case EVENT_OCCUPANCY:
        play_occupancy(node, event);
        break;
    case EVENT_VALUE:
        play_value(strand, node, event);
        break;
    case EVENT_BEGIN:
        play_slice(strand->player, node, event);
        break;
    case EVENT_END:
        play_end((simtrack_lane *)node, event);
        break;
    case EVENT_BLOCK:
        simtrack_block((simtrack_entity *)node, other_entity(strand->player, event), event->text);
        break;
    case EVENT_UNBLOCK:
        simtrack_unblock((simtrack_entity *)node);
        break;
    default:
        play_stay(strand, node, event);
    }
}

/* No backend sees these, so the clock can step back to give a stay or an activity its true start. */
static void play_restated_change(struct strand *strand, struct node *node, const struct event *event)
{
    simtrack_tracker *partition = node->partition;
    bool has_age = (event->kind == EVENT_ENTER || event->kind == EVENT_BEGIN) && !node_sinks(node) &&
                   !partition->interrupted && event->age <= partition->now / strand->player->scale;
    uint64_t age = has_age ? event->age * strand->player->scale : 0;
    struct node *bandwidth =
        node->info.kind == SIMTRACK_NODE_ENTITY ? g_steal_pointer(&node->entity.bandwidth) : NULL;
    partition->now -= age;
    play_change(strand, node, event);
    partition->now += age;
    if (bandwidth) {
        node->entity.bandwidth = bandwidth;
        node_update_gate(node);
    }
}

static void play_other(struct strand *strand, struct node *node, const struct event *event)
{
    simtrack_entity *entity = (simtrack_entity *)node;
    switch (event->kind) {
    case EVENT_DESTROY:
        if (node != strand->player->base)
            node_destroy(node, node->info.kind);
        break;
    case EVENT_ALIAS:
        simtrack_alias(entity, event->text);
        break;
    case EVENT_CAPACITY:
        simtrack_capacity(entity, event->amount, event->flag ? "bytes" : "objects");
        break;
    case EVENT_CONNECT:
        simtrack_connect(entity, other_entity(strand->player, event));
        break;
    case EVENT_LOG:
        simtrack_log(entity, event->level, event->text);
        break;
    case EVENT_GROUP:
        if (node_usable(node, SIMTRACK_NODE_ENTITY) &&
            text_is_valid(node->partition, node, "a group's name", event->text, SIMTRACK_MAX_NAME))
            group_announce(node, player_id(strand->player, event->annotations.group), event->text);
        break;
    case EVENT_OBJECT_ARG:
        play_object_args(strand, node, event);
        break;
    case EVENT_OBJECT_END:
        play_object_end(strand, node, event);
        break;
    default:
        reveal_if_stopped(strand, node);
        play_slice(strand->player, node, event);
    }
}

#define KIND(name) (1U << EVENT_##name)
#define CHANGES \
    (KIND(OCCUPANCY) | KIND(ENTER) | KIND(EXIT) | KIND(VALUE) | KIND(BEGIN) | KIND(END) | KIND(BLOCK) | \
     KIND(UNBLOCK))

static void play_on_node(struct strand *strand, const struct event *event)
{
    struct node *node = player_node(strand->player, event->node, SIMTRACK_LEVEL_TRACE);
    if (UNLIKELY(!node))
        return;
    if (!(CHANGES >> event->kind & 1))
        play_other(strand, node, event);
    else if (UNLIKELY(event->node->mover != strand) && !take_over(strand, event))
        return;
    else if (UNLIKELY(strand->mode == STRAND_RESTATING))
        play_restated_change(strand, node, event);
    else
        play_change(strand, node, event);
}

/* The cut ends the node's block and restates it, unless it is a text log's, which drops a hidden block. */
static void play_block_in_filter_cut(struct strand *strand, const struct event *event)
{
    if (event->node == strand->filtered)
        strand->loses_block = event->kind == EVENT_UNBLOCK;
    if (event->kind == EVENT_BLOCK)
        play_on_node(strand, event);
}

static bool move_time(struct strand *strand, uint64_t tick)
{
    struct recording *recording = strand->player->recording;
    if (tick < strand->partition->now)
        recording_refuse(recording,
                         "%s: tick %" PRIu64 " comes after tick %" PRIu64 "; convert a text log of several "
                         "partitions to a trace first",
                         recording->name, tick, strand->partition->now);
    else
        simtrack_set_time(strand->partition, tick);
    return !recording->refusal;
}

/* A stop restates ends, which the tracker makes itself. A value in it is news: the bandwidth so far. */
static bool is_skipped(const struct strand *strand, const struct event *event)
{
    return event->kind == EVENT_TIME || (strand->mode == STRAND_SKIPPING && event->kind != EVENT_VALUE);
}

NEVER_INLINE void play_any(struct strand *strand, const struct event *event)
{
    if (UNLIKELY(event->kind == EVENT_PARTITION || !strand->partition))
        play_partition(strand, event);
    if (UNLIKELY(event->kind == EVENT_PARTITION))
        return;
    if (UNLIKELY(event->kind == EVENT_CUT)) {
        play_cut(strand, event);
        return;
    }
    if (event->tick != strand->partition->now && !move_time(strand, event->tick))
        return;
    if (strand->plans)
        plans_cross_off(strand, event);
    if (UNLIKELY(strand->player->stage->stopped_strands) && !strand->is_stopped)
        strand->player->unseen_events += strand->mode == STRAND_PLAYING && event_is_call(event);
    if (event->kind == EVENT_NODE)
        play_declaration(strand, event);
    else if (event->kind == EVENT_OBJECT)
        play_object(strand, event);
    else if (event->kind == EVENT_PLAN)
        play_plan(strand, event);
    else if (UNLIKELY(strand->filtered) && (event->kind == EVENT_BLOCK || event->kind == EVENT_UNBLOCK))
        play_block_in_filter_cut(strand, event);
    else if (is_skipped(strand, event))
        return;
    else if (event->kind == EVENT_METADATA)
        simtrack_metadata(strand->partition, event->text, event->value_text);
    else
        play_on_node(strand, event);
}

void strand_play(struct strand *strand, const struct event *event)
{
    simtrack_tracker *partition = strand->partition;
    const struct replay_node *node = event->node;
    /* Most events change a node that this strand changed last, and need none of play_any's care. */
    if (UNLIKELY(!(CHANGES >> event->kind & 1) || strand->mode != STRAND_PLAYING || strand->filtered ||
                 strand->player->stage->stopped_strands || node->mover != strand ||
                 node->live->is_destroyed || event->tick < partition->now ||
                 event->tick >= partition->next_due)) {
        play_any(strand, event);
        return;
    }
    partition->now = event->tick;
    if (UNLIKELY(strand->plans))
        plans_cross_off(strand, event);
    play_change(strand, node->live, event);
}
