#include "stats/branches.h"

#include "stats/waits.h"

/* It is made, with those of its ancestors, if need be. */
static GPtrArray *children_of(GHashTable *branches, const simtrack_node *node)
{
    GPtrArray *children = g_hash_table_lookup(branches, node);
    if (children)
        return children;
    if (node->parent)
        g_ptr_array_add(children_of(branches, node->parent), (gpointer)node);
    children = g_ptr_array_new();
    g_hash_table_insert(branches, (gpointer)node, children);
    return children;
}

void branches_add(struct stats_stream *stream, const simtrack_node *node)
{
    if (stream->branches)
        children_of(stream->branches, node);
}

static void add_presence(gpointer node, G_GNUC_UNUSED gpointer presence, gpointer stream)
{
    branches_add(stream, node);
}

void branches_hand_over(struct stats_stream *from, struct stats_stream *to, const simtrack_node *root)
{
    if (!from->branches) {
        from->branches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_foreach(from->presences, add_presence, from);
    }
    gpointer presence = g_hash_table_lookup(from->presences, root);
    if (g_hash_table_steal(from->presences, root))
        g_hash_table_insert(to->presences, (gpointer)root, presence);
    struct waiter *waiter = waiter_of(&from->waits, root);
    if (waiter)
        waiter->entity = NULL;
    const GPtrArray *children = g_hash_table_lookup(from->branches, root);
    for (guint i = 0; children && i < children->len; i++)
        branches_hand_over(from, to, children->pdata[i]);
    g_hash_table_remove(from->branches, root);
}
