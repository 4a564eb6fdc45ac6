
#include "replay/events.h"

#include <inttypes.h>

#include "replay/clock_end.h"
#include "replay/cuts.h"
#include "replay/objects.h"
#include "replay/plans.h"
#include "replay/waits.h"

/* Two inputs that both move one occupancy, value or wait would each undo the other. */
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

static struct playback_slice describe_slice(struct player *player, const struct slice_event *slice)
{
    struct playback_slice described = {
        .name = slice->name,
        .details = {player_id(player, slice->group), 0, slice->args.items, slice->args.count}};
    if (!slice->object)
        return described;
    simtrack_object handle = player_handle(player, slice->object);
    if (playback_object(player->stage->tracker, handle).is_live) {
        described.details.object = handle;
    } else {
        /* A restated activity may be tied to an object that has ended. */
        described.ended_id = player_id(player, slice->object);
        described.ended_sequence = (uint32_t)slice->object;
    }
    return described;
}

static void play_begin(struct strand *strand, struct node *lane, const struct slice_event *slice)
{
    if (LIKELY(!slice->group && !slice->object && !slice->args.count && strand->mode != STRAND_RESTATING)) {
        *slice->activity = simtrack_begin((simtrack_lane *)lane, slice->name);
        return;
    }
    struct playback_slice described = describe_slice(strand->player, slice);
    *slice->activity = playback_begin(lane, &described, strand_age(strand, slice->age));
}

static void play_end(simtrack_lane *lane, const struct slice_event *slice)
{
    if (slice->args.count)
        simtrack_end_with(lane, *slice->activity, slice->args.items, slice->args.count);
    else
        simtrack_end(lane, *slice->activity);
    *slice->activity = 0;
}

static void play_span_or_instant(struct strand *strand, struct node *lane, const struct event *event)
{
    const struct slice_event *slice = &event->slice;
    reveal_if_stopped(strand, lane);
    struct playback_slice described = describe_slice(strand->player, slice);
    if (event->kind == EVENT_SPAN)
        playback_span(lane, &described, slice->begin, slice->end, slice->is_clipped);
    else
        playback_instant(lane, &described);
}

static void play_value(struct strand *strand, struct node *monitor, const struct event *event)
{
    /* This replay's own bandwidth monitor takes the place of the recorded one. */
    if (UNLIKELY(strand->player->stage->terms.adds_monitors) && playback_feeds(monitor))
        return;
    if (LIKELY(event->value.since == event->tick)) {
        if (LIKELY(strand->mode != STRAND_SKIPPING))
            simtrack_value((simtrack_monitor *)monitor, event->value.number);
        return;
    }
    reveal_if_stopped(strand, monitor);
    if (strand->mode != STRAND_PLAYING)
        hold_late_value(strand, monitor, event);
    else
        playback_value(monitor, event->value.number, event->value.since);
}

static void play_occupancy(struct node *entity, const struct event *event)
{
    if (!event->occupancy.is_stated && event->occupancy.amount <= INT64_MAX)
        simtrack_set_occupancy((simtrack_entity *)entity, event->occupancy.amount);
    else
        playback_state_occupancy(entity, event->occupancy.amount);
}

static void play_add(const struct strand *strand, struct node *monitor, const struct event *event)
{
    if (UNLIKELY(strand->player->stage->terms.adds_monitors) && playback_feeds(monitor))
        return;
    if (event->add.has_value)
        playback_add(monitor, event->add.value, event->add.amount);
    else
        simtrack_add((simtrack_monitor *)monitor, event->add.amount);
}

/* One of EVENT_CHANGES. */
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
        play_begin(strand, node, &event->slice);
        break;
    case EVENT_END:
        play_end((simtrack_lane *)node, &event->slice);
        break;
    case EVENT_ADD:
        play_add(strand, node, event);
        break;
    case EVENT_LATE:
        play_late(strand, node, event);
        break;
    case EVENT_WAIT:
    case EVENT_WAIT_END:
        play_wait(strand, event);
        break;
    default:
        play_stay(strand, node, event);
    }
}

static void play_other(struct strand *strand, struct node *node, const struct event *event)
{
    simtrack_entity *entity = (simtrack_entity *)node;
    switch (event->kind) {
    case EVENT_DESTROY:
        if (node != strand->player->base)
            playback_destroy(node);
        break;
    case EVENT_ALIAS:
        simtrack_alias(entity, event->alias);
        break;
    case EVENT_CAPACITY:
        simtrack_capacity(entity, event->capacity.amount, event->capacity.in_bytes ? "bytes" : "objects");
        break;
    case EVENT_CONNECT:
        simtrack_connect(entity, player_other_entity(strand->player, event->connected_to));
        break;
    case EVENT_LOG:
        simtrack_log(entity, event->log.level, event->log.text);
        break;
    case EVENT_SAMPLE:
        simtrack_sample((simtrack_monitor *)node, event->value.number);
        break;
    case EVENT_GROUP:
        playback_group(node, player_id(strand->player, event->group.id), event->group.name);
        break;
    case EVENT_OBJECT_ARG:
        play_object_args(strand, node, event);
        break;
    case EVENT_OBJECT_END:
        play_object_end(strand, node, &event->object_end);
        break;
    default:
        play_span_or_instant(strand, node, event);
    }
}

static void play_on_node(struct strand *strand, const struct event *event)
{
    struct node *node = UNLIKELY(event->kind == EVENT_OBJECT_END)
                            ? player_node_as_it_is(strand->player, event->node, SIMTRACK_LEVEL_TRACE)
                            : player_node(strand->player, event->node, SIMTRACK_LEVEL_TRACE);
    if (UNLIKELY(!node))
        return;
    if (!event_is_among(event, EVENT_CHANGES))
        play_other(strand, node, event);
    else if (LIKELY(event->node->mover == strand) || take_over(strand, event))
        play_change(strand, node, event);
}

/* Runs that are side by side would have the same keys. */
static void play_metadata(const struct strand *strand, const struct event *event)
{
    const char *run = strand->player->name;
    g_autofree char *key = run ? g_strconcat(run, "::", event->metadata.key, NULL) : NULL;
    simtrack_metadata(strand->partition, key ? key : event->metadata.key, event->metadata.value);
}

static bool move_time(struct strand *strand, uint64_t tick)
{
    struct recording *recording = strand->player->recording;
    uint64_t now = simtrack_now(strand->partition);
    if (tick == now)
        return true;
    if (strand->is_past_clock_end)
        clock_end_before(strand, tick);
    if (tick < now)
        recording_refuse(recording,
                         "%s: tick %" PRIu64 " comes after tick %" PRIu64 "; convert a text log of several "
                         "partitions to a trace first",
                         recording->name, tick, now);
    else
        simtrack_set_time(strand->partition, tick);
    return !recording->refusal;
}

/* A stop restates ends, which the tracker makes itself. A value in it is news: the bandwidth so far. And a
 * wait goes on behind a filter. */
static bool is_skipped(const struct strand *strand, const struct event *event)
{
    bool is_news = event->kind == EVENT_VALUE || (event->kind == EVENT_WAIT && strand->filtered);
    return event->kind == EVENT_TIME || (strand->mode == STRAND_SKIPPING && !is_news);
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
    if (!move_time(strand, event->tick))
        return;
    if (strand->agenda)
        plans_cross_off(strand, event);
    if (UNLIKELY(strand->player->stage->stopped_strands) && !strand->is_stopped)
        strand->player->unseen_events += strand->mode == STRAND_PLAYING && event_is_call(event);
    if (event->kind == EVENT_CLOCK_END)
        clock_end_play(strand);
    else if (event->kind == EVENT_NODE)
        play_declaration(strand, event);
    else if (event->kind == EVENT_OBJECT)
        play_object(strand, event->node, &event->object);
    else if (event->kind == EVENT_PLAN)
        play_plan(strand, event);
    else if (is_skipped(strand, event))
        return;
    else if (event->kind == EVENT_METADATA)
        play_metadata(strand, event);
    else
        play_on_node(strand, event);
}

void strand_play(struct strand *strand, const struct event *event)
{
    const struct recorded_node *node = event->node;
    /* Most events change a node that this strand changed last, and need none of play_any's care. */
    if (UNLIKELY(!event_is_among(event, EVENT_CHANGES) || strand->mode != STRAND_PLAYING ||
                 strand->filtered || strand->is_past_clock_end || strand->player->stage->stopped_strands ||
                 node->mover != strand || !playback_glide(strand->partition, event->tick, node->live))) {
        play_any(strand, event);
        return;
    }
    if (UNLIKELY(strand->agenda))
        plans_cross_off(strand, event);
    play_change(strand, node->live, event);
}
