/* Makes and frees partitions, and keeps their fast path in step with their sinks. */
#include <string.h>

#include "builtin.h"
#include "core/aligned.h"
#include "core/errors.h"
#include "core/objects.h"

static void request_cut(const simtrack_partition_info *info, bool urgent)
{
    const struct sink *sink = (const struct sink *)info;
    simtrack_tracker *partition = sink->partition;
    partition->cut_requests |= sink->bit;
    partition->interrupted |= urgent;
    partition_refresh(partition);
}

void partition_refresh(simtrack_tracker *partition)
{
    const struct sink *first = partition->sinks;
    bool is_on = (partition->recording & 1) && !first->lock && !partition->interrupted;
    partition->fast = is_on ? (struct fast_path){first->ops, first->stream, NULL} : (struct fast_path){0};
    if (is_on && first->backend->config->offer.original == &perfetto_backend)
        partition->fast.encoder = first->stream;
    timers_update_due(partition);
}

bool partition_settle(simtrack_tracker *partition)
{
    if (partition->run->is_forked_copy)
        return false;
    cuts_apply_requests(partition);
    return true;
}

static simtrack_tracker *allocate(struct run *run)
{
    /* Aligned, so that two threads' clocks never share a cache line. */
    simtrack_tracker *partition = aligned_new(sizeof *partition);
    partition->run = run;
    partition->sinks = g_new0(struct sink, run->backend_count);
    partition->nodes = g_ptr_array_new();
    partition->metadata = g_ptr_array_new_with_free_func(g_free);
    partition->timers = g_array_new(false, false, sizeof(struct timer));
    label_cache_init(&partition->labels);
    g_rec_mutex_lock(&run->lock);
    partition->index = run->partitions->len;
    g_ptr_array_add(run->partitions, partition);
    g_rec_mutex_unlock(&run->lock);
    return partition;
}

static void open_sinks(simtrack_tracker *partition, simtrack_tracker *parent)
{
    struct run *run = partition->run;
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct backend *backend = &run->backends[i];
        struct sink *sink = &partition->sinks[i];
        *sink = (struct sink){
            .info = {partition->index, parent ? parent->index : 0, &partition->root->info, partition->now,
                     request_cut},
            .ops = backend->ops,
            .stream = backend->self,
            .backend = backend,
            .partition = partition,
            .index = i,
            .bit = UINT64_C(1) << i,
            .filters = g_ptr_array_new(),
            .declared = g_byte_array_new(),
            .stopped_at = parent ? parent->sinks[i].stopped_at : 0,
        };
        g_ptr_array_extend(sink->filters, parent ? parent->sinks[i].filters : backend->config->filters, NULL,
                           NULL);
        if (parent && !backend->ops->stream_open)
            sink->lock = parent->sinks[i].lock = &backend->lock;
        if (backend_config_traces(backend->config))
            partition->tracing |= sink->bit;
    }
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct sink *sink = &partition->sinks[i];
        if (!sink->ops->stream_open)
            continue;
        g_rec_mutex_lock(&sink->backend->lock);
        sink->stream = sink->ops->stream_open(sink->backend->self, &sink->info);
        g_rec_mutex_unlock(&sink->backend->lock);
    }
}

simtrack_tracker *partition_new_main(struct run *run)
{
    simtrack_tracker *partition = allocate(run);
    partition->root = tree_add_root(partition);
    open_sinks(partition, NULL);
    partition->recording = all_sinks(run);
    node_update_levels(partition->root, true);
    cuts_apply_windows(partition);
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, partition->recording)
        sink_declare(sink, partition->root);
    partition_refresh(partition);
    return partition;
}

/* Its objects now have a stay in the new partition, and may have others in the old one. */
static void share_residents(const struct node *entity)
{
    for (uint32_t i = 0; i < entity->entity.berth_count; i++) {
        struct object *object = entity->entity.berths[i].object;
        if (object)
            object->shared = true;
    }
}

static void move_nodes(simtrack_tracker *from, simtrack_tracker *to, GPtrArray *nodes)
{
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        node->partition = to;
        if (node->info.kind == SIMTRACK_NODE_ENTITY)
            share_residents(node);
    }
    g_ptr_array_extend(to->nodes, nodes, NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < from->nodes->len; i++)
        if (((struct node *)from->nodes->pdata[i])->partition == from)
            from->nodes->pdata[kept++] = from->nodes->pdata[i];
    g_ptr_array_set_size(from->nodes, (gint)kept);
    timers_move(from, to);
}

static bool has_room_for_partition(struct run *run)
{
    g_rec_mutex_lock(&run->lock);
    bool has_room = run->partitions->len < MAX_PARTITIONS;
    g_rec_mutex_unlock(&run->lock);
    return has_room;
}

simtrack_tracker *simtrack_partition_new(simtrack_entity *entity)
{
    struct node *root = (struct node *)entity;
    if (!node_usable(root, SIMTRACK_NODE_ENTITY))
        return NULL;
    simtrack_tracker *parent = root->partition;
    struct run *run = parent->run;
    if (root == parent->root) {
        mistake(parent, root, "it is the root of a tracker or partition already");
        return parent;
    }
    if (!has_room_for_partition(run)) {
        mistake(parent, root, "it is destroyed, since a tracker has at most %d partitions", MAX_PARTITIONS);
        node_destroy(root, SIMTRACK_NODE_ENTITY);
        return NULL;
    }
    run->has_partitions = true;
    simtrack_tracker *partition = allocate(run);
    partition->root = root;
    partition->now = parent->now;
    partition->paused = parent->paused;
    partition->tracing = parent->tracing;

    g_autoptr(GPtrArray) nodes = node_subtree(root);
    cut_subtree_out(root, nodes, partition->index);
    /* Events of one tick keep their order in a file, so the old stream's must be there first. */
    simtrack_flush(parent, NULL);
    open_sinks(partition, parent);
    move_nodes(parent, partition, nodes);
    partition_refresh(parent);
    cut_subtree_in(partition);
    return partition;
}

void partition_run_out(simtrack_tracker *partition)
{
    time_advance(partition, partition->horizon);
    const GPtrArray *nodes = partition->nodes;
    for (guint i = 0; i < nodes->len; i++) {
        const struct node *node = nodes->pdata[i];
        if (node->info.kind == SIMTRACK_NODE_MONITOR && bandwidth_needs_a_tick(node))
            time_advance(partition, MIN(partition->now + 1, partition->run->max_tick));
    }
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        if (node->info.kind == SIMTRACK_NODE_MONITOR)
            bandwidth_finish(node);
        else if (node->info.kind == SIMTRACK_NODE_LANE)
            lane_end_state(node);
    }
}

void partition_free(simtrack_tracker *partition)
{
    for (unsigned i = 0; i < partition->run->backend_count; i++) {
        g_ptr_array_unref(partition->sinks[i].filters);
        g_byte_array_unref(partition->sinks[i].declared);
    }
    for (guint i = 0; i < partition->timers->len; i++) {
        const struct timer *timer = &g_array_index(partition->timers, struct timer, i);
        if (timer->kind == TIMER_SPAN)
            span_free(timer->span);
    }
    g_free(partition->sinks);
    g_ptr_array_unref(partition->nodes);
    g_ptr_array_unref(partition->metadata);
    g_array_unref(partition->timers);
    label_cache_clear(&partition->labels);
    g_aligned_free(partition);
}

void *simtrack_backend_stream(simtrack_tracker *tracker, const char *name)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, tracker && name ? tracker->run->model_sinks : 0)
        if (!strcmp(sink->ops->name, name))
            return sink->stream;
    return NULL;
}
