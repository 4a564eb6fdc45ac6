#include "vcd/ends.h"

#include <string.h>

#define SHARER(link, index) (&g_array_index((link)->sharers, struct vcd_sharer, index))

static const struct vcd_scope *outermost(const struct vcd_link *link)
{
    return SHARER(link, link->sharers->len - 1)->scope;
}

static const struct vcd_scope *common_scope(const struct vcd_scope *a, const struct vcd_scope *b)
{
    while (a && !vcd_scope_holds(a, b))
        a = a->parent;
    return a ? a : b;
}

static const struct vcd_scope *home_of(const struct vcd_link *link)
{
    const struct vcd_scope *home = NULL;
    for (guint i = 0; i < link->sharers->len; i++)
        home = common_scope(home, SHARER(link, i)->scope);
    return home;
}

/* A SystemVerilog interface is dumped as a scope, inside each module that has it as a port. */
static bool is_interface(const struct vcd_sharer *sharer)
{
    return sharer->sighting && !*sharer->sighting->name && !sharer->scope->has_children &&
           sharer->scope->depth > 1 && vcd_side_of_name(sharer->scope->name);
}

static bool is_observer(const struct vcd_scope *scope)
{
    g_autofree char *name = g_ascii_strdown(scope->name, -1);
    return strstr(name, "mon") || strstr(name, "check") || strstr(name, "assert");
}

/* Of a scope with no sharer below it: what its own names say, or else those of a wrapper. The scope that
 * holds both ends names its wires after either, so it has no say. */
static enum vcd_side side_of(const struct vcd_link *link, guint index, const struct vcd_scope *home)
{
    const struct vcd_sharer *own = SHARER(link, index);
    if (is_interface(own))
        return vcd_side_of_name(own->scope->name);
    if (own->scope == home)
        return home->depth > 1 ? own->side : VCD_NO_SIDE;
    for (guint i = index; i < link->sharers->len; i++) {
        const struct vcd_sharer *sharer = SHARER(link, i);
        if (sharer->side && sharer->scope != home && vcd_scope_holds(sharer->scope, own->scope))
            return sharer->side;
    }
    return VCD_NO_SIDE;
}

/* The innermost scopes that send and receive. Where only one end is known, the other is the only scope left,
 * or else the one that holds them all. */
static void find_own_ends(struct vcd_link *link)
{
    const struct vcd_scope *home = home_of(link), *other = NULL;
    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);
    unsigned others = 0;
    for (guint i = 0; i < link->sharers->len; i++) {
        const struct vcd_scope *scope = SHARER(link, i)->scope;
        if (g_hash_table_contains(wrappers, scope) || (scope != home && is_observer(scope)))
            continue;
        for (const struct vcd_scope *above = scope->parent; above; above = above->parent)
            g_hash_table_add(wrappers, (gpointer)above);
        enum vcd_side side = side_of(link, i, home);
        scope = is_interface(SHARER(link, i)) ? scope->parent : scope;
        if (side == VCD_SENDS)
            link->from = common_scope(link->from, scope);
        else if (side == VCD_RECEIVES)
            link->to = common_scope(link->to, scope);
        else if (side == VCD_NO_SIDE && !others++)
            other = scope;
    }
    const struct vcd_scope *known = link->from ? link->from : link->to;
    if (known && !(link->from && link->to) && others <= 1)
        *(link->from ? &link->to : &link->from) = other ? other : known != home ? home : NULL;
}

/* An AXI component's inner channels do not reach all of its ports, so their wait chains would end inside it,
 * and blame the wrong part. */
static void add_component(GHashTable *components, GHashTable *opened, const struct vcd_scope *end,
                          const struct vcd_scope *other_end)
{
    if (end && end->depth > 1 && !(other_end && vcd_scope_holds(end, other_end)) &&
        !g_hash_table_contains(opened, end))
        g_hash_table_add(components, (gpointer)end);
}

static const struct vcd_scope *component_around(GHashTable *components, const struct vcd_scope *scope)
{
    const struct vcd_scope *found = NULL;
    for (; scope; scope = scope->parent)
        found = g_hash_table_contains(components, scope) ? scope : found;
    return found;
}

static const struct vcd_scope *lifted(GHashTable *components, const struct vcd_scope *end)
{
    const struct vcd_scope *component = component_around(components, end);
    return component ? component : end && end->parent ? end : NULL;
}

static void hide_or_lift(struct vcd_link *link, GHashTable *components)
{
    const struct vcd_scope *component = component_around(components, home_of(link));
    bool is_its_port = link->sharers->len == 1 && outermost(link) == component && (link->from || link->to);
    link->hidden_in = is_its_port ? NULL : component;
    link->from = lifted(components, link->from);
    link->to = lifted(components, link->to);
    if (link->from == link->to)
        link->from = link->to = NULL;
}

static void add_senders(GHashTable *into, const struct vcd_scope *scope, GHashTable *reaching)
{
    for (const GSList *each = g_hash_table_lookup(into, scope); each; each = each->next) {
        const struct vcd_link *link = each->data;
        if (link->from && g_hash_table_add(reaching, (gpointer)link->from))
            add_senders(into, link->from, reaching);
    }
}

/* A test bench that both feeds and drains a design is no ring of waits. */
static void part_sources_from_sinks(const GPtrArray *links)
{
    g_autoptr(GHashTable) into = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reaching =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < links->len; i++) {
        struct vcd_link *link = links->pdata[i];
        if (link->to && !link->hidden_in)
            g_hash_table_insert(into, (gpointer)link->to,
                                g_slist_prepend(g_hash_table_lookup(into, link->to), link));
    }
    for (guint i = 0; i < links->len; i++) {
        struct vcd_link *link = links->pdata[i];
        if (!link->from || !link->to || !vcd_scope_holds(link->from, link->to))
            continue;
        GHashTable *senders = g_hash_table_lookup(reaching, link->from);
        if (!senders) {
            g_hash_table_insert(reaching, (gpointer)link->from, senders = g_hash_table_new(NULL, NULL));
            add_senders(into, link->from, senders);
        }
        if (g_hash_table_contains(senders, link->to))
            link->from = NULL;
    }
    g_list_free_full(g_hash_table_get_values(into), (GDestroyNotify)g_slist_free);
}

void vcd_find_ends(const GPtrArray *links, GHashTable *components, GHashTable *opened)
{
    for (guint i = 0; i < links->len; i++) {
        struct vcd_link *link = links->pdata[i];
        find_own_ends(link);
        if (vcd_link_sighting(link)->protocol != RTL_AXI)
            continue;
        add_component(components, opened, link->from, link->to);
        add_component(components, opened, link->to, link->from);
    }
    for (guint i = 0; i < links->len; i++)
        hide_or_lift(links->pdata[i], components);
    part_sources_from_sinks(links);
}
