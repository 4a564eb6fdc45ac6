#include "text/read/gwr_nodes.h"

#include <inttypes.h>
#include <string.h>

#include "base/paths.h"

struct gwr_nodes {
    struct gwr_output *output;
    struct text_input *input;
    GHashTable *by_id;
    GHashTable *repeats; /* path to the last number after its '#' */
};

static void node_free(gpointer node)
{
    g_free(((struct gwr_node *)node)->name);
    g_free(node);
}

struct gwr_nodes *gwr_nodes_new(struct gwr_output *output)
{
    struct gwr_nodes *nodes = g_new(struct gwr_nodes, 1);
    *nodes = (struct gwr_nodes){output, output->input, gwr_table_new(node_free),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return nodes;
}

void gwr_nodes_free(struct gwr_nodes *nodes)
{
    g_hash_table_unref(nodes->by_id);
    g_hash_table_unref(nodes->repeats);
    g_free(nodes);
}

struct gwr_node *gwr_node_find(const struct gwr_nodes *nodes, uint64_t id)
{
    return gwr_find(nodes->by_id, id);
}

/* The part of `name` below the creator's own name, or NULL if it lies elsewhere. */
static const char *name_below(const struct gwr_node *creator, const char *name)
{
    if (!creator || !g_str_has_prefix(name, creator->name))
        return NULL;
    name += strlen(creator->name);
    return g_str_has_prefix(name, "::") ? name + 2 : NULL;
}

static GString *path_for(const struct gwr_node *creator, const char *name)
{
    const char *below =
        creator && creator->node->kind == SIMTRACK_NODE_ENTITY ? name_below(creator, name) : NULL;
    GString *path = g_string_new(below ? creator->node->path : "");
    g_auto(GStrv) parts = g_strsplit(below ? below : name, "::", 0);
    for (char **part = parts; *part; part++)
        path_append(path, **part ? *part : "unnamed");
    if (!parts[0])
        path_append(path, "unnamed");
    return path;
}

static bool is_taken(const struct gwr_nodes *nodes, const char *path, simtrack_node_kind kind)
{
    const struct recorded_node *node = g_hash_table_lookup(nodes->input->recording->nodes, path);
    return node && (node->reader_data || node->kind != kind);
}

static struct recorded_node *add_unique(struct gwr_nodes *nodes, GString *path, simtrack_node_kind kind,
                                        const char *unit)
{
    if (path->len > SIMTRACK_MAX_PATH) {
        text_input_bad_line(nodes->input, "the name is longer than the limit of %d bytes", SIMTRACK_MAX_PATH);
        return NULL;
    }
    if (is_taken(nodes, path->str, kind)) {
        char *first = g_strdup(path->str);
        guint number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(nodes->repeats, first)), 2);
        for (; g_string_printf(path, "%s#%u", first, number), is_taken(nodes, path->str, kind);)
            number++;
        g_hash_table_insert(nodes->repeats, first, GUINT_TO_POINTER(number));
    }
    struct recorded_node *node = recording_node(nodes->input->recording, path->str, kind, unit);
    nodes->input->has_failed |= !node;
    return node;
}

static struct gwr_node *add_node(struct gwr_nodes *nodes, uint64_t creator, simtrack_node_kind kind,
                                 uint64_t id, const char *name)
{
    g_autoptr(GString) path = id ? path_for(gwr_node_find(nodes, creator), name) : g_string_new("");
    struct recorded_node *node = add_unique(nodes, path, kind, "");
    if (!node)
        return NULL;
    struct gwr_node *added = g_new(struct gwr_node, 1);
    *added = (struct gwr_node){.id = id,
                               .creator = creator,
                               .node = node,
                               .name = g_strdup(name),
                               .window_start = nodes->output->tick};
    node->reader_data = added;
    g_hash_table_add(nodes->by_id, added);
    return added;
}

/* A log that was filtered, or has lost its start, uses ids that it never explains. */
struct gwr_node *gwr_node_need(struct gwr_nodes *nodes, uint64_t id, simtrack_node_kind kind)
{
    static const char *const kinds[] = {"entity", "lane", "monitor"};
    struct gwr_node *found = gwr_node_find(nodes, id);
    if (found)
        return found;
    if (!id)
        return add_node(nodes, 0, SIMTRACK_NODE_ENTITY, 0, "");
    text_input_complain(nodes->input, "an id that the log never created; it is named by its number");
    g_autofree char *name = g_strdup_printf("%s %" PRIu64, kinds[kind], id);
    return add_node(nodes, 0, kind, id, name);
}

struct gwr_node *gwr_entity(struct gwr_nodes *nodes, uint64_t id)
{
    struct gwr_node *found = gwr_node_need(nodes, id, SIMTRACK_NODE_ENTITY);
    if (found && found->node->kind != SIMTRACK_NODE_ENTITY)
        found = gwr_node_need(nodes, found->creator, SIMTRACK_NODE_ENTITY);
    if (!found || found->node->kind == SIMTRACK_NODE_ENTITY)
        return found;
    text_input_bad_line(nodes->input, "%" PRIu64 " is no entity", id);
    return NULL;
}

struct recorded_node *gwr_extra_monitor(struct gwr_nodes *nodes, const struct gwr_node *entity,
                                        const char *name, const char *unit)
{
    g_autoptr(GString) path = g_string_new(entity->node->path);
    path_append(path, name);
    return add_unique(nodes, path, SIMTRACK_NODE_MONITOR, unit);
}

/* A filtered log lacks the creation of the highest entity that it keeps, but a child's name tells its path.
 */
static void name_creator(struct gwr_nodes *nodes, const struct gwr_record *child)
{
    const char *last = child->kind == SIMTRACK_NODE_ENTITY ? g_strrstr(child->text, "::") : NULL;
    if (!last || !child->id || child->id == child->other || gwr_node_find(nodes, child->id))
        return;
    g_autofree char *name = g_strndup(child->text, (gsize)(last - child->text));
    if (!is_taken(nodes, name, SIMTRACK_NODE_ENTITY))
        add_node(nodes, 0, SIMTRACK_NODE_ENTITY, child->id, name);
}

void gwr_read_node(struct gwr_nodes *nodes, const struct gwr_record *record)
{
    struct gwr_node *node = gwr_node_find(nodes, record->other);
    if (node && node->node->kind == record->kind && strcmp(node->name, record->text) == 0)
        return;
    if (node || !record->other) {
        text_input_bad_line(nodes->input, "the id %" PRIu64 " is in use already", record->other);
        return;
    }
    name_creator(nodes, record);
    struct gwr_node *parent = gwr_node_find(nodes, record->id);
    if (!(node = add_node(nodes, record->id, record->kind, record->other, record->text)))
        return;
    node->last_naming = record->number;
    if (parent && record->kind == SIMTRACK_NODE_MONITOR)
        parent->monitor = parent->monitor_count++ ? NULL : node->node;
    gwr_emit(nodes->output, EVENT_NODE, node->node)->level = SIMTRACK_LEVEL_TRACE;
}

void gwr_read_group(struct gwr_nodes *nodes, const struct gwr_record *record)
{
    const struct gwr_node *entity = gwr_entity(nodes, record->id);
    if (!entity)
        return;
    const char *below = name_below(entity, record->text);
    struct event *event = gwr_emit(nodes->output, EVENT_GROUP, entity->node);
    event->group.id = record->other;
    event->group.name = below ? below : record->text;
}

void gwr_node_destroy(struct gwr_nodes *nodes, struct gwr_node *node)
{
    struct gwr_node *parent = gwr_node_find(nodes, node->creator);
    if (parent && node->node->kind == SIMTRACK_NODE_MONITOR && parent->monitor == node->node) {
        parent->monitor = NULL;
        parent->monitor_count = 0;
    }
    gwr_emit(nodes->output, EVENT_DESTROY, node->node);
    node->node->reader_data = NULL;
    g_hash_table_remove(nodes->by_id, node);
}

/* A destruction would make what is stuck in the entity, or below it, seem to have left. */
static void tear_down(struct gwr_nodes *nodes, struct gwr_node *entity)
{
    struct gwr_node *parent = gwr_node_find(nodes, entity->creator);
    if (nodes->output->findings.is_ours || (!entity->inside && !entity->is_kept))
        gwr_node_destroy(nodes, entity);
    else if (parent)
        parent->is_kept = true;
}

/* An entity's is written backwards. A group's needs no event. */
void gwr_read_teardown(struct gwr_nodes *nodes, const struct gwr_record *record)
{
    struct gwr_node *first = gwr_node_find(nodes, record->id), *second = gwr_node_find(nodes, record->other);
    if (record->id && first && first->node->kind == SIMTRACK_NODE_ENTITY && first->creator == record->other)
        tear_down(nodes, first);
    else if (second && second->node->kind != SIMTRACK_NODE_ENTITY)
        gwr_node_destroy(nodes, second);
}
