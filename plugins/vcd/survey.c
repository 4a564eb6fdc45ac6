#include "vcd/survey.h"

#include <string.h>

#include "vcd/ends.h"

struct survey {
    const struct vcd_header *header;
    GPtrArray *sightings, *links, *remarks;
    GHashTable *pairs;  /* the keys of those that are in a link */
    GHashTable *scopes; /* by net, for those pairs: the set of scopes that have it */
    GHashTable *components, *opened;
};

/* ---- One link for all the sightings of a port */

static void free_link(gpointer data)
{
    struct vcd_link *link = data;
    g_ptr_array_unref(link->sightings);
    g_array_unref(link->sharers);
    g_free(link);
}

static unsigned channel_count(const struct vcd_sighting *sighting)
{
    unsigned count = 0;
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++)
        count += sighting->pins[channel][RTL_VALID] != NULL;
    return count;
}

static int widest_then_outermost(gconstpointer a, gconstpointer b)
{
    const struct vcd_sighting *first = *(struct vcd_sighting *const *)a,
                              *second = *(struct vcd_sighting *const *)b;
    int order = (int)channel_count(second) - (int)channel_count(first);
    order = order ? order : (int)second->protocol - (int)first->protocol;
    return order ? order : (int)first->scope->depth - (int)second->scope->depth;
}

static char *pair_key(const struct vcd_variable *const *pins)
{
    return pins[RTL_VALID]
               ? g_strdup_printf("%p%p", (void *)pins[RTL_VALID]->net, (void *)pins[RTL_READY]->net)
               : g_strdup("");
}

/* The read half of an AXI port is often a module of its own. */
static void add_to_link(struct survey *survey, GHashTable *links, struct vcd_sighting *sighting)
{
    g_autoptr(GString) key = g_string_new(NULL);
    bool has_new_pair = false;
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++) {
        char *pair = pair_key(sighting->pins[channel]);
        g_string_append(key, pair);
        has_new_pair |= g_hash_table_add(survey->pairs, pair) && sighting->pins[channel][RTL_VALID];
    }
    struct vcd_link *link = g_hash_table_lookup(links, key->str);
    if (!link && has_new_pair) {
        link = g_new(struct vcd_link, 1);
        *link = (struct vcd_link){.sightings = g_ptr_array_new(),
                                  .sharers = g_array_new(false, false, sizeof(struct vcd_sharer))};
        g_ptr_array_add(survey->links, link);
        g_hash_table_insert(links, g_strdup(key->str), link);
    }
    if (link)
        g_ptr_array_add(link->sightings, sighting);
}

/* Another scope may show which of the two it is. */
static void settle_doubt(GHashTable *links, struct vcd_sighting *sighting)
{
    const struct vcd_variable **pins = sighting->pins[0];
    const struct vcd_variable *readies[] = {pins[RTL_READY], sighting->other_ready};
    for (size_t i = 0; sighting->protocol != RTL_AXI && sighting->doubt && i < G_N_ELEMENTS(readies); i++) {
        pins[RTL_READY] = readies[i];
        g_autofree char *key = pair_key(pins);
        struct vcd_link *link = g_hash_table_lookup(links, key);
        if (link) {
            sighting->doubt = VCD_NO_DOUBT;
            g_ptr_array_add(link->sightings, sighting);
        }
    }
}

#define FOR_EACH_HANDSHAKE_NET(net, sighting) \
    for (unsigned pin_ = 0; pin_ < 2 * RTL_CHANNEL_COUNT; pin_++) \
        if ((sighting)->pins[pin_ / 2][pin_ % 2] && ((net) = (sighting)->pins[pin_ / 2][pin_ % 2]->net))

static void index_scopes(struct survey *survey)
{
    struct vcd_net *net;
    for (guint i = 0; i < survey->links->len; i++)
        FOR_EACH_HANDSHAKE_NET (net, vcd_link_sighting(survey->links->pdata[i]))
            g_hash_table_insert(survey->scopes, net, g_hash_table_new(NULL, NULL));
    for (guint i = 0; i < survey->header->scopes->len; i++) {
        struct vcd_scope *scope = survey->header->scopes->pdata[i];
        for (guint j = 0; j < scope->variables->len; j++) {
            GHashTable *set =
                g_hash_table_lookup(survey->scopes, ((struct vcd_variable *)scope->variables->pdata[j])->net);
            if (set)
                g_hash_table_add(set, scope);
        }
    }
}

static int deepest_first(gconstpointer a, gconstpointer b)
{
    const struct vcd_scope *first = ((const struct vcd_sharer *)a)->scope;
    const struct vcd_scope *second = ((const struct vcd_sharer *)b)->scope;
    return first->depth != second->depth ? (int)second->depth - (int)first->depth
                                         : strcmp(first->dotted, second->dotted);
}

static void find_sharers(const struct survey *survey, struct vcd_link *link)
{
    GHashTable *fewest = NULL;
    struct vcd_net *net;
    FOR_EACH_HANDSHAKE_NET (net, vcd_link_sighting(link)) {
        GHashTable *set = g_hash_table_lookup(survey->scopes, net);
        fewest = fewest && g_hash_table_size(fewest) < g_hash_table_size(set) ? fewest : set;
    }
    g_autoptr(GList) scopes = g_hash_table_get_keys(fewest);
    for (const GList *each = scopes; each; each = each->next) {
        struct vcd_sharer sharer = {.scope = each->data};
        bool has_all = true;
        FOR_EACH_HANDSHAKE_NET (net, vcd_link_sighting(link))
            has_all =
                has_all && g_hash_table_contains(g_hash_table_lookup(survey->scopes, net), sharer.scope);
        for (guint i = 0; has_all && i < link->sightings->len; i++) {
            const struct vcd_sighting *sighting = link->sightings->pdata[i];
            if (sighting->scope != sharer.scope)
                continue;
            sharer.sighting = sharer.sighting && sighting->has_odd_suffix ? sharer.sighting : sighting;
            sharer.side |= sighting->side;
        }
        if (has_all)
            g_array_append_val(link->sharers, sharer);
    }
    g_array_sort(link->sharers, deepest_first);
}

/* ---- What is left out */

static bool is_inside_component(const struct survey *survey, const struct vcd_scope *scope)
{
    while (scope && !g_hash_table_contains(survey->components, scope))
        scope = scope->parent;
    return scope;
}

/* A crossbar whose ports are packed into vectors is a component, although it is the end of no port. */
static void add_packed_components(struct survey *survey)
{
    g_autoptr(GHashTable) sides = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->sightings->len; i++) {
        const struct vcd_sighting *sighting = survey->sightings->pdata[i];
        if (sighting->doubt != VCD_VECTOR || sighting->protocol != RTL_AXI || sighting->scope->depth < 2)
            continue;
        guint both = GPOINTER_TO_UINT(g_hash_table_lookup(sides, sighting->scope)) | sighting->side;
        g_hash_table_insert(sides, (gpointer)sighting->scope, GUINT_TO_POINTER(both));
        if (both == VCD_PASSES_ON && !g_hash_table_contains(survey->opened, sighting->scope))
            g_hash_table_add(survey->components, (gpointer)sighting->scope);
    }
}

static void remark_on_doubt(const struct survey *survey, const struct vcd_sighting *sighting)
{
    const struct vcd_variable *valid = vcd_first_channel(sighting)[RTL_VALID];
    if (is_inside_component(survey, sighting->scope))
        return;
    g_autofree char *name = vcd_dotted(sighting->scope, valid->name);
    g_ptr_array_add(survey->remarks, g_strdup_printf("# left out: %s, %s", name,
                                                     sighting->doubt == VCD_VECTOR
                                                         ? "which packs several ports; a map can take one"
                                                         : "which could go with either of two readies"));
}

static void remark_on_hidden(const struct survey *survey)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->links->len; i++) {
        gpointer scope = (gpointer)((const struct vcd_link *)survey->links->pdata[i])->hidden_in;
        g_hash_table_insert(counts, scope,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, scope)) + 1));
    }
    for (guint i = 0; i < survey->header->scopes->len; i++) {
        const struct vcd_scope *scope = survey->header->scopes->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, scope));
        if (count)
            g_ptr_array_add(survey->remarks,
                            g_strdup_printf("# left out: %u within an AXI component; to take them: "
                                            "inside %s",
                                            count, scope->dotted));
    }
}

/* ---- Ports */

/* It is named as its receiver names it, so that the time spent in it counts as that module's. */
static const struct vcd_sighting *namesake(const struct vcd_link *link)
{
    const struct vcd_sighting *chosen = vcd_link_sighting(link);
    const struct vcd_scope *ends[] = {link->from, link->to};
    for (size_t end = 0; end < G_N_ELEMENTS(ends); end++) {
        for (guint i = 0; i < link->sharers->len; i++) {
            const struct vcd_sharer *sharer = &g_array_index(link->sharers, struct vcd_sharer, i);
            if (sharer->scope == ends[end] && sharer->sighting && i + 1 < link->sharers->len)
                chosen = sharer->sighting;
        }
    }
    return chosen;
}

static struct vcd_port *name_port(const struct vcd_link *link, GHashTable *names)
{
    const struct vcd_sighting *sighting = namesake(link);
    enum rtl_protocol protocol = vcd_link_sighting(link)->protocol;
    const char *plain = *sighting->name ? sighting->name : rtl_protocol_names[protocol];
    g_autofree char *first = vcd_dotted(sighting->scope, plain);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(names, first));
    g_hash_table_insert(names, g_strdup(first), GUINT_TO_POINTER(earlier + 1));
    g_autofree char *name = earlier ? g_strdup_printf("%s~%u", plain, earlier + 1) : g_strdup(plain);
    g_autofree char *dotted = vcd_dotted(sighting->scope, name);
    g_autofree char *path = vcd_path(sighting->scope, name);
    return vcd_port_new(protocol, dotted, path);
}

static struct vcd_port *make_port(const struct vcd_link *link, struct vcd_clocks *clocks, GHashTable *names)
{
    struct vcd_port *port = name_port(link, names);
    port->spec.from = link->from ? vcd_path(link->from, NULL) : NULL;
    port->spec.to = link->to ? vcd_path(link->to, NULL) : NULL;
    for (guint i = 0; i < link->sightings->len; i++) {
        const struct vcd_sighting *sighting = link->sightings->pdata[i];
        for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++)
            for (enum rtl_field field = 0; field < RTL_FIELD_COUNT; field++)
                if (!port->pins[channel][field])
                    port->pins[channel][field] = vcd_term_new(sighting->pins[channel][field]);
    }
    struct vcd_whereabouts *places = g_new(struct vcd_whereabouts, link->sharers->len);
    for (guint i = 0; i < link->sharers->len; i++) {
        const struct vcd_sharer *sharer = &g_array_index(link->sharers, struct vcd_sharer, i);
        places[i] = (struct vcd_whereabouts){sharer->scope, sharer->sighting ? sharer->sighting->name : ""};
    }
    vcd_clocks_choose(clocks, port, places, link->sharers->len);
    g_free(places);
    return port;
}

/* valid_next and ready_next are a pair only if they leave their scope. */
static bool is_plausible(const struct vcd_link *link)
{
    bool has_usual_name = false;
    for (guint i = 0; i < link->sightings->len; i++)
        has_usual_name |= !((const struct vcd_sighting *)link->sightings->pdata[i])->has_odd_suffix;
    return has_usual_name || link->sharers->len > 1;
}

static void find_links(struct survey *survey)
{
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < survey->header->scopes->len; i++)
        vcd_sight(survey->header->scopes->pdata[i], survey->sightings);
    g_ptr_array_sort(survey->sightings, widest_then_outermost);
    for (guint i = 0; i < survey->sightings->len; i++)
        if (!((struct vcd_sighting *)survey->sightings->pdata[i])->doubt)
            add_to_link(survey, links, survey->sightings->pdata[i]);
    for (guint i = 0; i < survey->sightings->len; i++)
        if (((struct vcd_sighting *)survey->sightings->pdata[i])->doubt == VCD_TWO_READIES)
            settle_doubt(links, survey->sightings->pdata[i]);
    index_scopes(survey);
    for (guint i = survey->links->len; i--;) {
        find_sharers(survey, survey->links->pdata[i]);
        if (!is_plausible(survey->links->pdata[i]))
            g_ptr_array_remove_index(survey->links, i);
    }
}

void vcd_survey(const struct vcd_header *header, struct vcd_clocks *clocks, GHashTable *opened,
                GPtrArray *ports, GPtrArray *remarks)
{
    g_autoptr(GPtrArray) sightings = vcd_sightings_new();
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(free_link);
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) scopes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) components = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct survey survey = {header, sightings, links, remarks, pairs, scopes, components, opened};
    find_links(&survey);
    add_packed_components(&survey);
    vcd_find_ends(links, components, opened);
    for (guint i = 0; i < links->len; i++)
        if (!((const struct vcd_link *)links->pdata[i])->hidden_in)
            g_ptr_array_add(ports, make_port(links->pdata[i], clocks, names));
    remark_on_hidden(&survey);
    for (guint i = 0; i < sightings->len; i++)
        if (((const struct vcd_sighting *)sightings->pdata[i])->doubt)
            remark_on_doubt(&survey, sightings->pdata[i]);
}
