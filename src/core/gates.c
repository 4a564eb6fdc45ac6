/* A node's level for each backend, and the gate that caches them for the inline test. */
#include <string.h>

#include "core/errors.h"
#include "core/events.h"

static const char *const kind_names[] = {"an entity", "a lane", "a monitor"};

bool node_usable_slowly(struct node *node, simtrack_node_kind kind)
{
    if (!partition_ready(node->partition))
        return false;
    if (UNLIKELY(node->info.kind != kind))
        mistake(node->partition, node, "it is %s, but was given as %s", kind_names[node->info.kind],
                kind_names[kind]);
    else if (UNLIKELY(node->is_destroyed))
        mistake(node->partition, node, "it is used after it was destroyed");
    else
        return true;
    return false;
}

bool node_can_be_named(const struct node *node, const struct node *other)
{
    if (other->info.kind == SIMTRACK_NODE_ENTITY && other->partition->run == node->partition->run)
        return true;
    mistake(node->partition, node, "%s is not an entity of this tracker", other->info.path);
    return false;
}

/* A filtered-out node lets one event through its gate. So a node that is turned on later, having missed
 * nothing, is still exact. */
static void forget(struct node *node)
{
    node->missed_events = true;
    node->gate.events = false;
    if (node->info.kind == SIMTRACK_NODE_ENTITY) {
        entity_clear(node, true);
        if (node->entity.bandwidth)
            bandwidth_forget(node->entity.bandwidth);
    } else if (node->info.kind == SIMTRACK_NODE_LANE) {
        lane_clear(node, true);
    } else {
        node->monitor.value = 0;
        node->has_level = false;
    }
}

bool node_accepts_slowly(struct node *node, simtrack_node_kind kind)
{
    if (!node_usable(node, kind))
        return false;
    if (!node->keeps_state)
        forget(node);
    return node->keeps_state;
}

void node_update_gate(struct node *node)
{
    const simtrack_tracker *partition = node->partition;
    const struct entity_state *entity = node->info.kind == SIMTRACK_NODE_ENTITY ? &node->entity : NULL;
    bool was_keeping = node->keeps_state;
    node->gate.level = SIMTRACK_LEVEL_OFF;
    for (unsigned i = 0; i < partition->run->backend_count; i++)
        node->gate.level = MAX(node->gate.level, node->levels[i]);
    node->gate.tracing = partition->tracing != 0;
    node->keeps_state =
        !node->is_destroyed &&
        (node->passes_a_filter || (entity && entity->bandwidth && entity->bandwidth->passes_a_filter));
    if (entity && entity->bandwidth && node->keeps_state && !node->gate.events)
        bandwidth_restart(entity->bandwidth);
    node->gate.events |= node->keeps_state || was_keeping;
    bool is_special = node->is_destroyed || (entity && (entity->is_unknown || entity->bandwidth));
    node->fast_kind = node->traced_by == 1 && !is_special ? (uint8_t)FAST_KIND(node->info.kind) : 0;
}

GPtrArray *node_names(const struct node *node)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, true);
    g_ptr_array_add(names, g_strdup(node->info.path));
    /* An ancestor in another partition is not changing: its names were set before the split. */
    for (const struct node *above = node; above; above = node_parent(above)) {
        const GPtrArray *aliases = above->info.kind == SIMTRACK_NODE_ENTITY ? above->entity.aliases : NULL;
        for (guint i = 0; aliases && i < aliases->len; i++)
            g_ptr_array_add(names,
                            g_strconcat(aliases->pdata[i], node->info.path + strlen(above->info.path), NULL));
    }
    return names;
}

void node_set_level(struct node *node, const struct sink *sink, simtrack_level level)
{
    node->levels[sink->index] = (uint8_t)level;
    node->traced_by &= ~sink->bit;
    if (level == SIMTRACK_LEVEL_TRACE)
        node->traced_by |= sink->bit;
}

void node_update_levels(struct node *node, bool is_new)
{
    simtrack_tracker *partition = node->partition;
    g_autoptr(GPtrArray) names = NULL;
    struct sink *sink;
    node->passes_a_filter = false;
    FOR_EACH_SINK (sink, partition, all_sinks(partition->run)) {
        simtrack_level level = sink->backend->config->unmatched_level;
        if (sink->filters->len) {
            names = names ? names : node_names(node);
            level = filters_level(sink->filters, (const char *const *)names->pdata, level);
        }
        node->passes_a_filter |= level == SIMTRACK_LEVEL_TRACE;
        if (level != SIMTRACK_LEVEL_TRACE && node->info.parent)
            sink->backend->caveats |= SIMTRACK_CAVEAT_FILTERED;
        level = MIN(level, node->ceiling);
        bool changes = (level == SIMTRACK_LEVEL_TRACE) != ((node->traced_by & sink->bit) != 0);
        if (changes && !is_new && !node->is_destroyed && (partition->recording & sink->bit))
            cut_node(node, sink, level);
        else
            node_set_level(node, sink, level);
    }
    node_update_gate(node);
    struct node *parent = node_parent(node);
    if (parent && parent->entity.bandwidth == node)
        node_update_gate(parent);
}

/* Makes a sink follow objects and blocks from now on. */
static void start_tracing(struct sink *sink)
{
    simtrack_tracker *partition = sink->partition;
    if (partition->tracing & sink->bit)
        return;
    partition->tracing |= sink->bit;
    for (guint i = 0; i < partition->nodes->len && (partition->recording & sink->bit); i++) {
        struct node *node = partition->nodes->pdata[i];
        if (node->info.kind == SIMTRACK_NODE_ENTITY)
            block_restate(node, sink, RESTATE_STARTS);
    }
}

static uint64_t sinks_named(const simtrack_tracker *tracker, const char *backend)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, backend ? tracker->run->model_sinks : 0)
        if (!strcmp(sink->ops->name, strcmp(backend, "stdout") ? backend : "text"))
            return sink->bit;
    return backend ? 0 : tracker->run->model_sinks;
}

/* A model may switch between the same few filters all run long, so equal ones are shared. */
static struct filter *keep_filter(struct run *run, struct filter *filter)
{
    struct filter *kept = NULL;
    g_rec_mutex_lock(&run->lock);
    for (guint i = 0; i < run->added_filters->len && !kept; i++) {
        struct filter *other = run->added_filters->pdata[i];
        if (other->level == filter->level &&
            !strcmp(g_regex_get_pattern(other->regex), g_regex_get_pattern(filter->regex)))
            kept = other;
    }
    if (kept)
        filter_free(filter);
    else
        g_ptr_array_add(run->added_filters, kept = filter);
    g_rec_mutex_unlock(&run->lock);
    return kept;
}

bool simtrack_filter(simtrack_tracker *tracker, const char *backend, const char *filter,
                     simtrack_error **error)
{
    if (!partition_ready(tracker))
        return true;
    struct run *run = tracker->run;
    GError *problem = NULL;
    struct filter *parsed = filter_parse(filter ? filter : "", &problem);
    uint64_t sinks = sinks_named(tracker, backend);
    /* A backend that is merely off is no error: the model must run the same with tracking off. */
    if (parsed && backend && !sinks &&
        !g_strv_contains((const char *const *)run->config->backend_names, backend))
        fail(&problem, "there is no backend called '%s'", backend);
    if (!parsed || problem || !sinks) {
        filter_free(parsed);
        return error_hand_over(problem, error);
    }
    parsed = keep_filter(run, parsed);
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, sinks) {
        g_ptr_array_remove(sink->filters, parsed);
        g_ptr_array_insert(sink->filters, 0, parsed);
        if (parsed->level == SIMTRACK_LEVEL_TRACE)
            start_tracing(sink);
    }
    for (guint i = 0; i < tracker->nodes->len; i++)
        node_update_levels(tracker->nodes->pdata[i], false);
    return true;
}

bool(simtrack_entity_on)(const simtrack_entity *entity, simtrack_level level)
{
    return simtrack_gated_entity_on(entity, level);
}

bool(simtrack_lane_on)(const simtrack_lane *lane)
{
    return simtrack_gated_lane_on(lane);
}

bool(simtrack_monitor_on)(const simtrack_monitor *monitor)
{
    return simtrack_gated_monitor_on(monitor);
}
