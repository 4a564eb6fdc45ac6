#include "command/export/nodes.h"

struct exported_node {
    const simtrack_node *node;
    bool is_traced, has_capacity, in_bytes;
    uint64_t capacity;
    uint64_t restarts; /* of the recording, when the node was last declared */
    uint64_t shown_at; /* the tick at which it last came into sight */
};

void export_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_level level)
{
    const struct export_stream *stream = self;
    bool is_traced = level == SIMTRACK_LEVEL_TRACE;
    if (!data || (!data->pointer && !is_traced))
        return;
    struct exported_node *known = data->pointer;
    if (!known) {
        known = data->pointer = g_new(struct exported_node, 1);
        /* One that the model makes was idle until now. One that a cut reveals has an unknown past. */
        *known = (struct exported_node){
            .node = node, .is_traced = !stream->is_cutting, .restarts = stream->time.restarts};
        g_ptr_array_add(stream->exporter->nodes, known);
    }
    /* A restart declares every node that is traced, so one that it left out has been hidden since. */
    if (!known->is_traced || known->restarts != stream->time.restarts)
        known->shown_at = tick;
    known->is_traced = is_traced;
    known->restarts = stream->time.restarts;
    /* If it still has a capacity, that comes next. */
    if (is_traced)
        known->has_capacity = known->in_bytes = false;
}

uint64_t export_node_in_sight_from(const struct export_stream *stream, const simtrack_data *data)
{
    return MAX(stream->time.started_at, ((const struct exported_node *)data->pointer)->shown_at);
}

void export_capacity(G_GNUC_UNUSED void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data,
                     G_GNUC_UNUSED uint64_t tick, uint64_t amount, bool in_bytes)
{
    struct exported_node *known = data->pointer;
    known->has_capacity = true;
    known->capacity = amount;
    known->in_bytes = in_bytes;
}

void export_connect(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                    G_GNUC_UNUSED uint64_t tick, const simtrack_node *to)
{
    const struct export_stream *stream = self;
    if (g_hash_table_add(stream->exporter->connections, g_strdup_printf("%u %u", node->id, to->id)))
        ADD_ROW(stream->tables, TABLE_CONNECTIONS, path_cell(node), path_cell(to));
}

static const char *unit_of(const struct exported_node *known)
{
    if (known->node->kind == SIMTRACK_NODE_ENTITY)
        return known->in_bytes ? "bytes" : "objects";
    return *known->node->unit ? known->node->unit : NULL;
}

void export_nodes_finish(struct exporter *exporter)
{
    static const char *const kind_names[] = {[SIMTRACK_NODE_ENTITY] = "entity",
                                             [SIMTRACK_NODE_LANE] = "lane",
                                             [SIMTRACK_NODE_MONITOR] = "monitor"};
    for (guint i = 0; i < exporter->nodes->len; i++) {
        const struct exported_node *known = exporter->nodes->pdata[i];
        ADD_ROW(&exporter->tables, TABLE_NODES, path_cell(known->node),
                text_cell(kind_names[known->node->kind]), path_cell(known->node->parent),
                text_cell(unit_of(known)), unsigned_cell_if(known->has_capacity, known->capacity));
    }
}
