#include "replay/cuts.h"

#include "replay/clock_end.h"
#include "replay/waits.h"

struct late_value {
    struct node *monitor;
    double value;
    uint64_t since;
};

void hold_late_value(struct strand *strand, struct node *monitor, const struct event *event)
{
    if (!strand->late_values)
        strand->late_values = g_array_new(false, false, sizeof(struct late_value));
    g_array_append_vals(strand->late_values,
                        &(struct late_value){monitor, event->value.number, event->value.since}, 1);
}

static void play_late_values(struct strand *strand)
{
    g_autoptr(GArray) values = g_steal_pointer(&strand->late_values);
    for (guint i = 0; values && i < values->len; i++) {
        const struct late_value *late = &g_array_index(values, struct late_value, i);
        playback_value(late->monitor, late->value, late->since);
    }
}

void reveal_if_stopped(const struct strand *strand, struct node *node)
{
    if (strand->is_stopped && strand->mode == STRAND_PLAYING)
        playback_set_ceiling(node, SIMTRACK_LEVEL_TRACE);
}

void play_declaration(struct strand *strand, const struct event *event)
{
    bool is_traced = event->level == SIMTRACK_LEVEL_TRACE;
    struct node *node =
        player_node(strand->player, event->node, is_traced ? SIMTRACK_LEVEL_TRACE : NAMED_ONLY);
    event->node->is_restated |= is_traced;
    /* Another stream may have named it before its own declared it. */
    if (node && is_traced && strand->filtered != event->node)
        playback_declare(node);
}

static void make_partition(struct strand *strand, struct recorded_node *root)
{
    struct player *player = strand->player;
    if (strand->partition)
        return;
    bool keeps_it = root && root->kind == SIMTRACK_NODE_ENTITY && !player->stage->is_one_run;
    struct node *node = keeps_it ? player_node(player, root, NAMED_ONLY) : NULL;
    if (node && (simtrack_entity *)node != simtrack_root(partition_of(node)))
        strand->partition = simtrack_partition_new((simtrack_entity *)node);
    if (!strand->partition)
        strand->partition = partition_of(node ? node : player->base);
}

void play_partition(struct strand *strand, const struct event *event)
{
    if (event->kind == EVENT_PARTITION) {
        struct strand *child = player_strand(strand->player, event->partition.index);
        if (!child->partition)
            child->first_tick = event->tick + 1;
        make_partition(child, event->node);
    }
    make_partition(strand, NULL);
}

static void set_stopped(struct strand *strand, bool is_stopped)
{
    struct stage *stage = strand->player->stage;
    if (stage->is_one_run && strand->is_stopped != is_stopped)
        stage->stopped_strands = is_stopped ? stage->stopped_strands + 1 : stage->stopped_strands - 1;
    strand->is_stopped = is_stopped;
    if (is_stopped)
        simtrack_pause(strand->partition);
    else if (!stage->stopped_strands)
        simtrack_resume(strand->partition);
}

static bool owns(const struct strand *strand, const struct recorded_node *node)
{
    if (!recorded_node_is_live(node))
        return false;
    return strand->player->stage->is_one_run ? node->mover == strand
                                             : partition_of(node->live) == strand->partition;
}

static void wipe_if_owned(G_GNUC_UNUSED gpointer path, gpointer data, gpointer strand)
{
    struct recorded_node *node = data;
    if (!owns(strand, node))
        return;
    node->is_restated = false;
    playback_wipe(node->live);
    waits_end_all(node);
}

/* It was destroyed or filtered out while nothing was recorded. */
static void hide_unless_restated(G_GNUC_UNUSED gpointer path, gpointer data, gpointer strand)
{
    struct recorded_node *node = data;
    if (owns(strand, node) && !node->is_restated && *node->path)
        playback_set_ceiling(node->live, NAMED_ONLY);
}

static void cut_window(struct strand *strand, simtrack_cut_step step)
{
    GHashTable *nodes = strand->player->recording->nodes;
    if (step == SIMTRACK_CUT_STOPPING) {
        set_stopped(strand, true);
    } else if (step == SIMTRACK_CUT_STARTING) {
        g_hash_table_foreach(nodes, wipe_if_owned, strand);
    } else if (step == SIMTRACK_CUT_STARTED) {
        g_hash_table_foreach(nodes, hide_unless_restated, strand);
        set_stopped(strand, false);
    }
}

static void cut_filter(struct strand *strand, const struct event *event)
{
    struct node *node = player_node(strand->player, event->node, NAMED_ONLY);
    bool opens = event->cut.step == SIMTRACK_CUT_STOPPING || event->cut.step == SIMTRACK_CUT_STARTING;
    strand->filtered = opens ? event->node : NULL;
    (opens ? waits_doubt : waits_end_doubted)(strand, event->node);
    if (node && opens) {
        playback_set_ceiling(node, NAMED_ONLY);
        playback_wipe(node);
    } else if (node && event->cut.step == SIMTRACK_CUT_STARTED) {
        playback_set_ceiling(node, SIMTRACK_LEVEL_TRACE);
    }
}

/* The node whose plans a cut ends, alone or with all below it. NULL if it ends them all. */
static const struct node *narrowed_to(const struct event *event)
{
    bool has_node = event->cut.reason == SIMTRACK_CUT_FILTER || event->cut.reason == SIMTRACK_CUT_PARTITION;
    return has_node && event->node ? event->node->live : NULL;
}

void play_cut(struct strand *strand, const struct event *event)
{
    simtrack_cut_step step = event->cut.step;
    bool is_filter = event->cut.reason == SIMTRACK_CUT_FILTER && event->node;
    bool is_handover =
        event->cut.reason == SIMTRACK_CUT_PARTITION && (step <= SIMTRACK_CUT_STOPPED || strand->continues);
    bool starts_out_stopped = step == SIMTRACK_CUT_STOPPING && strand->first_tick == event->tick + 1 &&
                              !strand->player->stage->is_one_run;
    /* A recording that starts in the middle of a run knows nothing of the time before. Nor does a partition
     * that was made while nothing was recorded. */
    if ((step == SIMTRACK_CUT_STARTING || starts_out_stopped) && !is_filter && !is_handover)
        set_stopped(strand, true);
    if (strand->is_past_clock_end)
        clock_end_before(strand, event->tick);
    if (event->tick > simtrack_now(strand->partition))
        simtrack_set_time(strand->partition, event->tick);

    if (step == SIMTRACK_CUT_STARTING && event->cut.repeats_spans && !strand->player->stage->is_one_run)
        playback_forget_spans(strand->partition);
    if (is_filter) {
        cut_filter(strand, event);
    } else if (!is_handover) {
        cut_window(strand, step);
    } else if (step == SIMTRACK_CUT_STOPPING) {
        struct strand *child = player_strand(strand->player, event->cut.partition);
        make_partition(child, event->node);
        child->continues = true;
    }
    if (strand->agenda && (step == SIMTRACK_CUT_STOPPING || step == SIMTRACK_CUT_STARTING))
        agenda_cut(strand->agenda, event->cut.reason, narrowed_to(event));
    if (step == SIMTRACK_CUT_STOPPED || step == SIMTRACK_CUT_STARTED) {
        strand->mode = STRAND_PLAYING;
        play_late_values(strand);
    } else {
        strand->mode = step == SIMTRACK_CUT_STOPPING || is_handover ? STRAND_SKIPPING : STRAND_RESTATING;
    }
}
