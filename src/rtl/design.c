#include "rtl/design.h"

#include <string.h>

#include "base/errors.h"
#include "base/paths.h"
#include "rtl/items.h"

struct rtl_design {
    GPtrArray *watchers, *due;
    struct rtl_waits waits;
    uint64_t last_serial;
    bool is_due_in_order;
};

static void free_watcher(gpointer data)
{
    struct rtl_watcher *watcher = data;
    if (watcher->output)
        watcher->decoder->clear(watcher);
    rtl_items_clear(watcher);
    g_ptr_array_unref(watcher->upstream);
    rtl_spec_clear(&watcher->spec);
    g_free(watcher);
}

struct rtl_design *rtl_design_new(void)
{
    struct rtl_design *design = g_new0(struct rtl_design, 1);
    design->watchers = g_ptr_array_new_with_free_func(free_watcher);
    design->due = g_ptr_array_new();
    rtl_waits_init(&design->waits);
    return design;
}

void rtl_design_free(struct rtl_design *design)
{
    g_ptr_array_unref(design->watchers);
    g_ptr_array_unref(design->due);
    rtl_waits_clear(&design->waits);
    g_free(design);
}

struct rtl_watcher *rtl_design_add(struct rtl_design *design, const struct rtl_spec *spec)
{
    static const struct rtl_decoder *const decoders[] = {[RTL_CHANNEL] = &rtl_channel_decoder,
                                                         [RTL_STREAM] = &rtl_channel_decoder,
                                                         [RTL_AXI] = &rtl_axi_decoder,
                                                         [RTL_FIFO] = &rtl_fifo_decoder};
    struct rtl_watcher *watcher = g_malloc0(decoders[spec->protocol]->size);
    watcher->spec = *spec;
    watcher->decoder = decoders[spec->protocol];
    watcher->upstream = g_ptr_array_new();
    g_ptr_array_add(design->watchers, watcher);
    return watcher;
}

struct rtl_spec *rtl_watcher_spec(struct rtl_watcher *watcher)
{
    return &watcher->spec;
}

const struct rtl_tally *rtl_watcher_tally(const struct rtl_watcher *watcher)
{
    return &watcher->tally;
}

bool rtl_watcher_is_steady(const struct rtl_watcher *watcher)
{
    return watcher->is_steady;
}

/* ---- Joining up */

/* As Verilog finds a name: in the nearest scope that has it. */
static struct rtl_watcher *find_beside(GHashTable *named, const struct rtl_watcher *watcher, const char *name)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    g_autoptr(GString) part = g_string_new(NULL);
    struct rtl_watcher *found = NULL;
    for (const char *rest = watcher->spec.name; rest;) {
        g_autofree char *path = g_strconcat(scope->str, scope->len ? "::" : "", name, NULL);
        struct rtl_watcher *nearer = g_hash_table_lookup(named, path);
        found = nearer && nearer != watcher ? nearer : found;
        rest = path_next(rest, part);
        path_append(scope, part->str);
    }
    return found;
}

static void add_upstream(struct rtl_watcher *watcher, struct rtl_watcher *upstream)
{
    if (!g_ptr_array_find(watcher->upstream, upstream, NULL))
        g_ptr_array_add(watcher->upstream, upstream);
}

static bool join(struct rtl_watcher *first, struct rtl_watcher *second, GError **error)
{
    const struct rtl_spec *from = &first->spec, *to = &second->spec;
    if (g_ptr_array_find(second->upstream, first, NULL))
        return true;
    if (!from->key_width != !to->key_width)
        return fail(error, "%s follows %s, but only one of them has a key", to->name, from->name);
    if (!to->key_width && (first->has_downstream || second->upstream->len))
        return fail(error, "%s follows %s, where items fork or merge and so keep no order; give each a key",
                    to->name, from->name);
    add_upstream(second, first);
    first->has_downstream = true;
    return true;
}

static void join_named(GHashTable *named, struct rtl_watcher *watcher, const GPtrArray *names, GError **error)
{
    bool come_first = names == watcher->spec.after;
    for (guint i = 0; i < names->len; i++) {
        struct rtl_watcher *other = find_beside(named, watcher, names->pdata[i]);
        if (other)
            join(come_first ? other : watcher, come_first ? watcher : other, error);
        else
            fail(error, "%s comes %s '%s', but no other channel, stream or FIFO has that name",
                 watcher->spec.name, come_first ? "after" : "before", (const char *)names->pdata[i]);
    }
}

static void join_items(const GPtrArray *watchers, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < watchers->len; i++) {
        struct rtl_watcher *watcher = watchers->pdata[i];
        const struct rtl_spec *spec = &watcher->spec;
        if (spec->protocol != RTL_AXI)
            g_hash_table_insert(named, spec->name, watcher);
        if (spec->place)
            g_hash_table_insert(named, spec->place, watcher);
        if (spec->signals[0][RTL_DATA].width > RTL_MAX_WIDTH)
            fail(error, "%s has more than the limit of %u bits of data", spec->name, RTL_MAX_WIDTH);
        if (spec->key_lsb + spec->key_width > spec->signals[0][RTL_DATA].width)
            fail(error, "the key of %s lies beyond its %u bits of data", spec->name,
                 spec->signals[0][RTL_DATA].width);
    }
    for (guint i = 0; i < watchers->len; i++) {
        struct rtl_watcher *watcher = watchers->pdata[i];
        join_named(named, watcher, watcher->spec.after, error);
        join_named(named, watcher, watcher->spec.before, error);
    }
}

/* What leaves a component may have come in at any of its slave ports. */
static void join_axi_ports(const GPtrArray *watchers)
{
    g_autoptr(GHashTable) by_slave =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < watchers->len; i++) {
        struct rtl_watcher *port = watchers->pdata[i];
        if (port->spec.protocol != RTL_AXI || !port->spec.to)
            continue;
        if (!g_hash_table_contains(by_slave, port->spec.to))
            g_hash_table_insert(by_slave, port->spec.to, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_slave, port->spec.to), port);
    }
    for (guint i = 0; i < watchers->len; i++) {
        struct rtl_watcher *port = watchers->pdata[i];
        bool has_master = port->spec.protocol == RTL_AXI && port->spec.from;
        const GPtrArray *ways_in = has_master ? g_hash_table_lookup(by_slave, port->spec.from) : NULL;
        for (guint j = 0; ways_in && j < ways_in->len; j++)
            if (ways_in->pdata[j] != port)
                add_upstream(port, ways_in->pdata[j]);
    }
}

static void rank_upstream_first(struct rtl_watcher *watcher, uint32_t *last_rank)
{
    if (watcher->rank)
        return;
    watcher->rank = UINT32_MAX;
    for (guint i = 0; i < watcher->upstream->len; i++)
        rank_upstream_first(watcher->upstream->pdata[i], last_rank);
    watcher->rank = ++*last_rank;
}

#define WATCHER_AT(pointer) (*(struct rtl_watcher *const *)(pointer))

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(WATCHER_AT(a)->spec.name, WATCHER_AT(b)->spec.name);
}

static int by_rank(gconstpointer a, gconstpointer b)
{
    return (WATCHER_AT(a)->rank > WATCHER_AT(b)->rank) - (WATCHER_AT(a)->rank < WATCHER_AT(b)->rank);
}

static void start_watcher(struct rtl_design *design, struct rtl_watcher *watcher)
{
    watcher->output = design->waits.output;
    watcher->waits = &design->waits;
    watcher->last_serial = &design->last_serial;
    watcher->decoder->start(watcher);
}

/* The module between two watchers holds what is on its way, unless it is a FIFO, which says so itself. */
static void choose_between(struct rtl_watcher *first, const struct rtl_watcher *second)
{
    const char *path = first->spec.to ? first->spec.to : second->spec.from;
    struct recorded_node *module = path ? rtl_entity(first->output, path) : NULL;
    first->between = module == first->place || module == second->place ? NULL : module;
}

bool rtl_design_start(struct rtl_design *design, struct rtl_output *output, GError **error)
{
    GPtrArray *watchers = design->watchers;
    GError *problem = NULL;
    design->waits.output = output;
    g_ptr_array_sort(watchers, by_name);
    join_items(watchers, &problem);
    join_axi_ports(watchers);
    uint32_t last_rank = 0;
    for (guint i = 0; i < watchers->len; i++)
        WATCHER_AT(&watchers->pdata[i])->rank = 0;
    for (guint i = 0; i < watchers->len; i++)
        rank_upstream_first(watchers->pdata[i], &last_rank);
    g_ptr_array_sort(watchers, by_rank);
    design->is_due_in_order = false;
    for (guint i = 0; i < watchers->len; i++)
        if (!WATCHER_AT(&watchers->pdata[i])->output)
            start_watcher(design, watchers->pdata[i]);
    for (guint i = 0; i < watchers->len; i++) {
        const struct rtl_watcher *watcher = watchers->pdata[i];
        for (guint j = 0; watcher->spec.protocol != RTL_AXI && j < watcher->upstream->len; j++)
            choose_between(watcher->upstream->pdata[j], watcher);
    }
    if (problem)
        g_propagate_error(error, problem);
    return !problem;
}

/* ---- Edges */

void rtl_design_edge(struct rtl_design *design, struct rtl_watcher *watcher, unsigned clocks)
{
    GPtrArray *due = design->due;
    if (!watcher->due_clocks) {
        design->is_due_in_order &= !due->len || WATCHER_AT(&due->pdata[due->len - 1])->rank < watcher->rank;
        g_ptr_array_add(due, watcher);
    }
    watcher->due_clocks |= clocks;
}

void rtl_design_settle(struct rtl_design *design)
{
    GPtrArray *due = design->due;
    if (!design->is_due_in_order)
        g_ptr_array_sort(due, by_rank);
    for (guint i = 0; i < due->len; i++) {
        struct rtl_watcher *watcher = due->pdata[i];
        bool in_reset = watcher->spec.reset.width && rtl_level(&watcher->spec.reset) != RTL_LOW;
        watcher->tally.has_left_reset |= !in_reset;
        watcher->decoder->edge(watcher, watcher->due_clocks, in_reset);
        watcher->due_clocks = 0;
    }
    g_ptr_array_set_size(due, 0);
    design->is_due_in_order = true;
    rtl_waits_review(&design->waits);
}

void rtl_design_forget(struct rtl_design *design)
{
    for (guint i = 0; i < design->watchers->len; i++) {
        struct rtl_watcher *watcher = design->watchers->pdata[i];
        watcher->decoder->edge(watcher, RTL_ONE_CLOCK, true);
    }
    rtl_waits_review(&design->waits);
}
