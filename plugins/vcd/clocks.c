#include "vcd/clocks.h"

#include <string.h>

enum { CLOCK, RESET, KINDS };

struct candidate {
    const struct vcd_variable *variable;
    char *domain; /* "m" of m_clk or clk_m; "" if it is plain */
    bool is_active_low;
};

struct vcd_clocks {
    GRegex *patterns[KINDS];
    GHashTable *candidates[KINDS]; /* scope to GArray */
};

struct vcd_clocks *vcd_clocks_new(void)
{
    static const char *const patterns[] = {
        [CLOCK] = "^(?:i_)?(?:(?<before>.*)_)?[a-z]{0,3}(?:clk|clock)(?<after>\\d+|_(?!en|in?$)[a-z0-9]+)?"
                  "(?:_in?)?$",
        [RESET] = "^(?:i_|sys_)?(?:(?<before>.*)_)?(?:[ahps]|(?<not>n))?(?:rst|reset)(?<low>_?[nbl])?(?:_?i|_"
                  "in)?$"};
    struct vcd_clocks *clocks = g_new(struct vcd_clocks, 1);
    for (int kind = 0; kind < KINDS; kind++) {
        clocks->patterns[kind] = g_regex_new(patterns[kind], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        clocks->candidates[kind] = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    }
    return clocks;
}

void vcd_clocks_free(struct vcd_clocks *clocks)
{
    for (int kind = 0; kind < KINDS; kind++) {
        g_regex_unref(clocks->patterns[kind]);
        g_hash_table_unref(clocks->candidates[kind]);
    }
    g_free(clocks);
}

static char *either(const GMatchInfo *match, const char *first, const char *second)
{
    g_autofree char *one = g_match_info_fetch_named(match, first);
    g_autofree char *other = g_match_info_fetch_named(match, second);
    return g_strdup(one && *one ? one : other ? other + (*other == '_') : "");
}

static void clear_candidate(gpointer candidate)
{
    g_free(((struct candidate *)candidate)->domain);
}

static const GArray *candidates_in(struct vcd_clocks *clocks, int kind, const struct vcd_scope *scope)
{
    GArray *found = g_hash_table_lookup(clocks->candidates[kind], scope);
    if (found)
        return found;
    found = g_array_new(false, false, sizeof(struct candidate));
    g_array_set_clear_func(found, clear_candidate);
    for (guint i = 0; i < scope->variables->len; i++) {
        const struct vcd_variable *variable = scope->variables->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        if (variable->net->width != 1 || !g_regex_match(clocks->patterns[kind], variable->name, 0, &match))
            continue;
        g_autofree char *negation = either(match, "not", "low");
        struct candidate candidate = {variable, either(match, "before", "after"), *negation};
        g_array_append_val(found, candidate);
    }
    g_hash_table_insert(clocks->candidates[kind], (gpointer)scope, found);
    return found;
}

/* 0 for another port's; 1 for a plain one; more for each letter that it shares with the port. */
static size_t fitness(const struct candidate *candidate, const char *port)
{
    size_t length = strlen(candidate->domain);
    bool fits = !g_ascii_strncasecmp(candidate->domain, port, length) && !g_ascii_isalpha(port[length]);
    return !length ? 1 : fits ? 1 + length : 0;
}

/* NULL if two are equally good. A scope's only clock will do whatever its name; a soft_reset will not. */
static const struct candidate *best_in(const GArray *candidates, int kind, const char *port)
{
    const struct candidate *best = NULL;
    bool is_tied = false;
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *each = &g_array_index(candidates, struct candidate, i);
        if (!best || fitness(each, port) > fitness(best, port)) {
            best = each;
            is_tied = false;
        } else if (fitness(each, port) == fitness(best, port)) {
            is_tied |= kind == CLOCK && each->variable->net != best->variable->net;
        }
    }
    return best && !is_tied && (kind == CLOCK || fitness(best, port)) ? best : NULL;
}

static struct vcd_term *choose(struct vcd_clocks *clocks, int kind, const struct vcd_whereabouts *places,
                               size_t count)
{
    const struct candidate *best = NULL;
    bool has_any = false;
    for (size_t i = 0; !best && i < count; i++) {
        const GArray *candidates = candidates_in(clocks, kind, places[i].scope);
        has_any |= candidates->len;
        best = best_in(candidates, kind, places[i].name);
    }
    for (const struct vcd_scope *scope = places[count - 1].scope->parent; scope && !has_any;
         scope = scope->parent) {
        const GArray *candidates = candidates_in(clocks, kind, scope);
        has_any = candidates->len;
        best = best_in(candidates, kind, "");
    }
    struct vcd_term *term = best ? vcd_term_new(best->variable) : NULL;
    if (term)
        term->is_inverted = best->is_active_low;
    return term;
}

void vcd_clocks_choose(struct vcd_clocks *clocks, struct vcd_port *port, const struct vcd_whereabouts *places,
                       size_t count)
{
    if (!port->clock)
        port->clock = choose(clocks, CLOCK, places, count);
    if (!port->reset)
        port->reset = choose(clocks, RESET, places, count);
}
