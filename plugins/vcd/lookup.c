#include "vcd/lookup.h"

#include <string.h>

#include "base/errors.h"

static const char *without_top(const char *name)
{
    return name + (g_str_has_prefix(name, "TOP.") ? strlen("TOP.") : 0);
}

const struct vcd_scope *vcd_find_scope(const struct vcd_header *header, const struct vcd_scope *beside,
                                       const char *name)
{
    const struct vcd_scope *found = NULL;
    for (; beside && !found && *name; beside = beside->parent) {
        g_autofree char *dotted = vcd_dotted(beside, without_top(name));
        found = g_hash_table_lookup(header->scopes_by_name, dotted);
    }
    return found;
}

const struct vcd_scope *vcd_scope_around(const struct vcd_header *header, const char *name, const char **rest)
{
    *rest = name = without_top(name);
    const struct vcd_scope *found = header->scopes->pdata[0];
    for (const char *dot = name; (dot = strchr(dot, '.')) && dot - name < SIMTRACK_MAX_PATH; dot++) {
        g_autofree char *start = g_strndup(name, (size_t)(dot - name));
        const struct vcd_scope *scope = g_hash_table_lookup(header->scopes_by_name, start);
        found = scope ? scope : found;
        *rest = scope ? dot + 1 : *rest;
    }
    return found;
}

const struct vcd_variable *vcd_find_variable(const struct vcd_header *header, const struct vcd_scope *beside,
                                             const char *name)
{
    for (; beside; beside = beside->parent) {
        g_autofree char *dotted = vcd_dotted(beside, name);
        const char *rest;
        const GPtrArray *variables = vcd_scope_around(header, dotted, &rest)->variables;
        for (guint i = 0; i < variables->len; i++)
            if (!strcmp(((const struct vcd_variable *)variables->pdata[i])->name, rest))
                return variables->pdata[i];
    }
    return NULL;
}

static bool narrow(struct vcd_term *term, const int32_t ends[2])
{
    int64_t sign = term->variable->is_ascending ? -1 : 1, lowest = term->variable->lowest_index;
    int64_t msb = sign * (ends[0] - lowest), lsb = sign * (ends[1] - lowest);
    if (lsb < 0 || msb < lsb || msb >= term->width)
        return false;
    term->lsb = (uint32_t)lsb;
    term->width = (uint32_t)(msb - lsb + 1);
    return true;
}

static bool parse_one(const struct vcd_header *header, const struct vcd_scope *beside, char *text,
                      bool is_joined, struct vcd_term **term, GError **error)
{
    bool is_inverted = *text == '!';
    char *name = text + is_inverted, *range = strrchr(name, '[');
    int32_t ends[2];
    *term = vcd_term_new(vcd_find_variable(header, beside, name));
    if (!*term && range && vcd_parse_range(range, ends)) {
        *range = '\0';
        *term = vcd_term_new(vcd_find_variable(header, beside, name));
        *range = '[';
        if (*term && !narrow(*term, ends))
            return fail(error, "%s lies outside its signal", name);
    }
    if (!*term)
        return fail(error, "the dump has no signal called '%s'", name);
    (*term)->is_inverted = is_inverted;
    if ((*term)->width > 1 && (is_joined || is_inverted))
        return fail(error, "! and & take single bits, and %s has %u", text, (*term)->width);
    const struct vcd_net *net = (*term)->variable->net;
    return !(net->is_real || net->is_text) || fail(error, "%s is not made of bits", name);
}

struct vcd_term *vcd_parse_term(const struct vcd_header *header, const struct vcd_scope *beside,
                                const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "&", -1);
    struct vcd_term *first = NULL, **next = &first;
    for (char **part = parts; *part; part++, next = &(*next)->and) {
        if (!parse_one(header, beside, *part, parts[1] != NULL, next, error) || !*next) {
            vcd_term_set(&first, NULL);
            break;
        }
    }
    return first;
}
