#include "core/tracker/partitions.h"

#include <string.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "base/memory.h"
#include "core/entities/declarations.h"
#include "core/entities/keepers.h"
#include "core/entities/levels.h"
#include "core/entities/tree.h"
#include "core/tracker/cuts.h"
#include "core/tracker/mistakes.h"
#include "core/tracker/steering.h"
#include "core/tracker/timers.h"

static simtrack_tracker *allocate(struct run *run)
{
    /* Aligned, so that two threads' clocks never share a cache line. */
    simtrack_tracker *partition = aligned_new(sizeof *partition + run->backend_count * sizeof(struct sink));
    partition->run = run;
    partition->objects = run->objects;
    partition->nodes = g_ptr_array_new();
    partition->metadata = g_ptr_array_new_with_free_func(g_free);
    partition->metadata_places = g_hash_table_new(g_str_hash, g_str_equal);
    label_cache_init(&partition->labels);
    g_rec_mutex_lock(&run->lock);
    partition->index = run->partitions->len;
    g_ptr_array_add(run->partitions, partition);
    g_rec_mutex_unlock(&run->lock);
    partition->era = (uint64_t)partition->index << ID_RANGE_SHIFT | 1;
    return partition;
}

simtrack_tracker *partition_new_main(struct run *run)
{
    simtrack_tracker *partition = allocate(run);
    partition->root = tree_add_root(partition);
    sinks_open(partition, NULL);
    partition->recording = all_sinks(run);
    node_update_levels(partition->root, true);
    cuts_apply_windows(partition);
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, partition->recording)
        sink_declare(sink, partition->root);
    sinks_refresh(partition);
    return partition;
}

static void move_nodes(simtrack_tracker *from, simtrack_tracker *to, GPtrArray *nodes)
{
    for (guint i = 0; i < nodes->len; i++) {
        struct node *node = nodes->pdata[i];
        node->partition = to;
        KEEPERS_CALL(hand_over, node);
    }
    array_extend(to->nodes, nodes);
    /* Both are in creation order, so no node that stays need be looked at. */
    guint kept = 0;
    for (guint i = 0; i < from->nodes->len; i++)
        if (i - kept == nodes->len || from->nodes->pdata[i] != nodes->pdata[i - kept])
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
    partition->has_moves = parent->has_moves;

    g_autoptr(GPtrArray) nodes = node_subtree(root);
    cut_subtree_out(root, nodes, partition->index);
    /* Events of one tick keep their order in a file, so the old stream's must be there first. */
    simtrack_flush(parent, NULL);
    sinks_open(partition, parent);
    move_nodes(parent, partition, nodes);
    sinks_refresh(parent);
    cut_subtree_in(partition);
    steering_add(partition, parent);
    return partition;
}

static bool ask_streams(simtrack_tracker *tracker, bool dumping, simtrack_error **error)
{
    GError *problem = NULL;
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, partition_ready(tracker) ? all_sinks(tracker->run) : 0) {
        bool (*ask)(void *) = dumping ? sink->ops->dump : sink->ops->flush;
        sink_lock(sink);
        if (ask && !ask(sink->stream))
            backend_failed(sink->backend, dumping ? "dump" : "flush", &problem);
        sink_unlock(sink);
    }
    return error_hand_over(problem, error);
}

bool simtrack_flush(simtrack_tracker *tracker, simtrack_error **error)
{
    return ask_streams(tracker, false, error);
}

bool simtrack_dump(simtrack_tracker *tracker, simtrack_error **error)
{
    if (partition_ready(tracker))
        sinks_wake(tracker, tracker->now);
    return ask_streams(tracker, true, error);
}

void partition_free(simtrack_tracker *partition)
{
    sinks_free(partition);
    timers_free(partition);
    g_ptr_array_unref(partition->nodes);
    g_ptr_array_unref(partition->metadata);
    g_hash_table_unref(partition->metadata_places);
    g_clear_pointer(&partition->nodes_by_suffix, g_hash_table_unref);
    label_cache_clear(&partition->labels);
    free(partition);
}
