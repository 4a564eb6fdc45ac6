#include "core/tracker/cuts.h"

#include "core/entities/declarations.h"
#include "core/entities/keepers.h"
#include "core/events/events.h"
#include "core/tracker/timers.h"

static void restate_node(struct node *node, struct sink *sink, enum restatement restatement)
{
    if (!node->is_destroyed)
        keepers_restate(node, sink, restatement, node->traced_by & sink->bit);
}

static bool is_restated(const struct timer *timer, const void *only)
{
    return timer->type->restate && (!only || timer->node == only);
}

static void restate_timers(struct sink *sink, const simtrack_cut *cut)
{
    const struct node *only = cut->reason == SIMTRACK_CUT_FILTER ? node_of(cut->node) : NULL;
    g_autoptr(GArray) timers = timers_select(sink->partition, is_restated, only);
    for (guint i = 0; i < timers->len; i++) {
        const struct timer *timer = &g_array_index(timers, struct timer, i);
        timer->type->restate(timer, sink, cut);
    }
}

static void mark(struct sink *sink, simtrack_cut cut, simtrack_cut_step step)
{
    cut.step = step;
    cut.tick = sink->partition->now;
    SINK_CALL(sink, cut, &cut);
}

static void stop(struct sink *sink, simtrack_cut cut, const GPtrArray *nodes)
{
    sink_lock(sink);
    mark(sink, cut, SIMTRACK_CUT_STOPPING);
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        restate_node(node, sink, RESTATE_ENDS);
        if (cut.reason == SIMTRACK_CUT_REQUEST && (node->traced_by & sink->bit))
            KEEPERS_CALL(leave, node, sink);
    }
    mark(sink, cut, SIMTRACK_CUT_STOPPED);
    sink_unlock(sink);
}

static void start(struct sink *sink, simtrack_cut cut)
{
    simtrack_tracker *partition = sink->partition;
    const GPtrArray *nodes = partition->nodes, *metadata = partition->metadata;
    partition->recording |= sink->bit;
    sink->started_era = ++partition->era;
    g_byte_array_set_size(sink->declared, 0);
    sink_lock(sink);
    mark(sink, cut, SIMTRACK_CUT_STARTING);
    for (guint i = 0; i < metadata->len; i += 2)
        SINK_CALL(sink, metadata, partition->now, metadata->pdata[i], metadata->pdata[i + 1]);
    sink_declare(sink, partition->root);
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        if ((node->traced_by & sink->bit) && !node->is_destroyed)
            sink_declare(sink, node);
    }
    events_introduce_families(sink);
    for (guint i = 0; i < nodes->len; i++) {
        sink_restate_connections(sink, nodes->pdata[i]);
        restate_node(nodes->pdata[i], sink, RESTATE_STARTS);
    }
    restate_timers(sink, &cut);
    mark(sink, cut, SIMTRACK_CUT_STARTED);
    sink_unlock(sink);
}

static bool should_record(const struct sink *sink)
{
    const simtrack_tracker *partition = sink->partition;
    const struct backend_config *config = sink->backend->config;
    bool is_following = sink->ops == config->following;
    return config->from <= partition->now && (partition->now < config->until || is_following) &&
           !(partition->paused & sink->bit);
}

static void stop_for_window(struct sink *sink, const GPtrArray *nodes)
{
    simtrack_tracker *partition = sink->partition;
    const struct backend_config *config = sink->backend->config;
    stop(sink, (simtrack_cut){.reason = SIMTRACK_CUT_WINDOW}, nodes);
    partition->recording &= ~sink->bit;
    sink->stopped_at = partition->now < config->from ? 0 : MIN(partition->now, config->until);
    sink->backend->caveats |= SIMTRACK_CAVEAT_PARTIAL;
}

static void apply_window(struct sink *sink)
{
    simtrack_tracker *partition = sink->partition;
    bool is_recording = partition->recording & sink->bit;
    if (is_recording == should_record(sink))
        return;
    if (is_recording) {
        stop_for_window(sink, partition->nodes);
    } else {
        if (sink->ops == sink->backend->ops)
            sink->started_at = partition->now;
        sink->backend->has_restarted = true;
        start(sink, (simtrack_cut){.reason = SIMTRACK_CUT_WINDOW});
    }
    sinks_refresh(partition);
}

void cuts_apply_windows(simtrack_tracker *partition)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, all_sinks(partition->run)) {
        const struct backend_config *config = sink->backend->config;
        apply_window(sink);
        if (config->following && partition->now >= config->until) {
            sink->ops = config->following;
            apply_window(sink);
        }
    }
}

void cuts_apply_requests(simtrack_tracker *partition)
{
    uint64_t due = partition->cut_requests & partition->recording;
    if (!due && !partition->interrupted)
        return;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, due) {
        stop(sink, (simtrack_cut){.reason = SIMTRACK_CUT_REQUEST}, partition->nodes);
        start(sink, (simtrack_cut){.reason = SIMTRACK_CUT_REQUEST});
        /* The backend may keep the cut apart, so what follows must not rely on the objects that it brought.
         */
        sink->started_era = ++partition->era;
    }
    partition->cut_requests &= ~due;
    partition->interrupted = false;
    sinks_refresh(partition);
}

bool partition_settle(simtrack_tracker *partition)
{
    if (partition->run->is_forked_copy)
        return false;
    cuts_apply_requests(partition);
    return true;
}

void cut_node(struct node *node, struct sink *sink, simtrack_level level)
{
    bool starting = level == SIMTRACK_LEVEL_TRACE;
    simtrack_cut cut = {.reason = SIMTRACK_CUT_FILTER, .node = &node->info, .data = SINK_WORD(sink, node)};
    sink_lock(sink);
    sink_declare(sink, node);
    if (!starting)
        KEEPERS_CALL(leave, node, sink);
    mark(sink, cut, starting ? SIMTRACK_CUT_STARTING : SIMTRACK_CUT_STOPPING);
    restate_node(node, sink, RESTATE_ENDS);
    node_set_level(node, sink, level);
    sink_declare_anew(sink, node);
    sink_restate_connections(sink, node);
    restate_node(node, sink, RESTATE_STARTS);
    if (starting && node->has_timers)
        restate_timers(sink, &cut);
    mark(sink, cut, starting ? SIMTRACK_CUT_STARTED : SIMTRACK_CUT_STOPPED);
    sink_unlock(sink);
}

static simtrack_cut partition_cut(const struct node *root, uint32_t index)
{
    return (simtrack_cut){.reason = SIMTRACK_CUT_PARTITION, .node = &root->info, .partition = index};
}

void cut_subtree_out(struct node *root, const GPtrArray *nodes, uint32_t new_index)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, root->partition, root->partition->recording) {
        sink_declare(sink, root);
        stop(sink, partition_cut(root, new_index), nodes);
    }
}

void cut_subtree_in(simtrack_tracker *partition)
{
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, all_sinks(partition->run)) {
        uint64_t stopped_at = sink->stopped_at; /* its parent's */
        if (should_record(sink))
            start(sink, partition_cut(partition->root, partition->index));
        else
            stop_for_window(sink, nothing);
        sink->stopped_at = stopped_at;
    }
    sinks_refresh(partition);
}

void cuts_set_paused(simtrack_tracker *partition, uint64_t sinks, bool paused)
{
    if (!partition_ready(partition))
        return;
    sinks &= partition->run->model_sinks;
    partition->paused = paused ? partition->paused | sinks : partition->paused & ~sinks;
    cuts_apply_windows(partition);
}

void simtrack_pause(simtrack_tracker *tracker)
{
    cuts_set_paused(tracker, UINT64_MAX, true);
}

void simtrack_resume(simtrack_tracker *tracker)
{
    cuts_set_paused(tracker, UINT64_MAX, false);
}
