#include "vcd/map.h"

#include <inttypes.h>
#include <string.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "base/regex.h"
#include "base/text.h"
#include "vcd/lookup.h"
#include "vcd/survey.h"

struct map_line {
    uint64_t number;
    char **words;
};

struct mapping {
    const struct vcd_header *header;
    struct vcd_clocks *clocks;
    struct vcd_choice *choice;
    GHashTable *opened, *shown;
};

/* ---- The file */

static void clear_line(gpointer line)
{
    g_strfreev(((struct map_line *)line)->words);
}

static bool read_lines(const char *path, GArray *into, GError **error)
{
    struct input input;
    if (!input_open(&input, path, error))
        return false;
    struct lines lines;
    lines_init(&lines, &input);
    bool is_text = true;
    for (char *line; (line = lines_next(&lines)) && (is_text = !lines.has_nul);) {
        g_auto(GStrv) pieces = g_strsplit_set(line, " \t", -1);
        GPtrArray *words = g_ptr_array_new();
        for (char **piece = pieces; *piece && **piece != '#'; piece++)
            if (**piece)
                g_ptr_array_add(words, g_strdup(*piece));
        g_array_append_vals(into, &(struct map_line){lines.number, array_to_strv(words)}, 1);
    }
    bool is_read = is_text && !lines.error;
    if (!is_read)
        fail(error, "cannot read '%s': %s", path,
             lines.error > 0 ? g_strerror(lines.error) : "a map is short lines of UTF-8 text");
    lines_clear(&lines);
    return is_read;
}

/* ---- Lines that name a port */

/* A name that is no scope is an entity beside the port. */
static char *path_of(const struct vcd_header *header, const struct vcd_scope *beside, const char *name)
{
    const struct vcd_scope *scope = vcd_find_scope(header, beside, name);
    if (scope)
        return vcd_path(scope, NULL);
    const char *rest;
    scope = vcd_scope_around(header, name, &rest);
    return vcd_path(scope->parent ? scope : beside, rest);
}

static struct vcd_term **term_named(struct vcd_port *port, const char *key, bool *is_one_bit)
{
    struct rtl_pin pin;
    *is_one_bit = true;
    if (!strcmp(key, "clock") || !strcmp(key, "reset"))
        return *key == 'c' ? &port->clock : &port->reset;
    if (port->spec.protocol == RTL_FIFO && !strcmp(key, "pop_clock"))
        return &port->pop_clock;
    if (!rtl_pin_named(port->spec.protocol, key, &pin))
        return NULL;
    *is_one_bit = pin.field <= RTL_READY || pin.field == RTL_LAST;
    return &port->pins[pin.channel][pin.field];
}

/* "m_axi_" takes every signal of the protocol that starts so; "m_axi_[1]" one port's share of each. */
static bool take_prefixed(const struct mapping *mapping, struct vcd_port *port,
                          const struct vcd_scope *beside, const char *value, GError **error)
{
    g_autofree char *prefix = g_strdup(value);
    char *range = strrchr(prefix, '[');
    int32_t ends[2] = {0};
    bool is_packed = range && vcd_parse_range(range, ends) == 1;
    if (is_packed)
        *range = '\0';
    uint32_t ports = 0;
    for (struct rtl_pin pin = {0}; pin.channel < RTL_CHANNEL_COUNT; pin.channel++) {
        for (pin.field = 0; pin.field < RTL_FIELD_COUNT; pin.field++) {
            g_autofree char *own = rtl_pin_name(port->spec.protocol, pin);
            g_autofree char *name = g_strconcat(prefix, own, NULL);
            const struct vcd_variable *variable = rtl_has_pin(port->spec.protocol, pin)
                                                      ? vcd_find_variable(mapping->header, beside, name)
                                                      : NULL;
            if (!variable || variable->net->is_real || variable->net->is_text)
                continue;
            ports = ports ? ports : variable->net->width;
            if (ports > 1
                    ? !is_packed || ends[0] < 0 || (uint32_t)ends[0] >= ports || variable->net->width % ports
                    : ends[0] != 0)
                return fail(error, "%s holds %u ports; choose one, as in %s[0]", name, ports, prefix);
            struct vcd_term *term = vcd_term_new(variable);
            term->width /= ports;
            term->lsb = (uint32_t)ends[0] * term->width;
            vcd_term_set(&port->pins[pin.channel][pin.field], term);
        }
    }
    return ports || fail(error, "no signal of the protocol starts with '%s'", prefix);
}

static bool apply_setting(const struct mapping *mapping, struct vcd_port *port,
                          const struct vcd_scope *beside, const char *word, GError **error)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return fail(error, "'%s' is not KEY=VALUE, with no spaces", word);
    g_autofree char *key = g_strndup(word, (size_t)(equals - word));
    const char *value = equals + 1;
    bool is_one_bit;
    struct vcd_term **term = term_named(port, key, &is_one_bit);
    if (term) {
        vcd_term_set(term, vcd_parse_term(mapping->header, beside, value, error));
        if (*term && is_one_bit && (*term)->width > 1)
            return fail(error, "%s is one bit, and %s has %u", key, value, (*term)->width);
        return *term || !*value;
    }
    if (!*value)
        return fail(error, "%s= has no value", key);
    if (!strcmp(key, "signals"))
        return take_prefixed(mapping, port, beside, value, error);
    bool is_end = !strcmp(key, "from") || !strcmp(key, "to");
    g_autofree char *path = is_end ? path_of(mapping->header, beside, value) : text_replace(value, ".", "::");
    return rtl_spec_set(&port->spec, key, path, error);
}

static bool has_pair(const struct vcd_port *port, enum rtl_channel channel)
{
    return port->pins[channel][RTL_VALID] && port->pins[channel][RTL_READY];
}

static bool check_port(const struct vcd_port *port, GError **error)
{
    if (port->spec.protocol == RTL_FIFO)
        return has_pair(port, 0) || fail(error, "a fifo needs push= and pop=");
    if (port->spec.protocol != RTL_AXI)
        return vcd_port_valid(port) ||
               fail(error, "no %s called %s was found, so it needs signals=PREFIX, or its valid and ready",
                    rtl_protocol_names[port->spec.protocol], port->name);
    bool writes = port->pins[RTL_AW][RTL_VALID], reads = port->pins[RTL_AR][RTL_VALID];
    return ((reads || writes) && (!reads || (has_pair(port, RTL_AR) && has_pair(port, RTL_R))) &&
            (!writes || (has_pair(port, RTL_AW) && has_pair(port, RTL_W) && has_pair(port, RTL_B)))) ||
           fail(error, "%s needs signals=PREFIX, or a valid and a ready for ar and r, or for aw, w and b",
                port->name);
}

static bool same_bit(const struct vcd_term *a, const struct vcd_term *b)
{
    return a && b && !a->and &&!b->and &&a->variable->net == b->variable->net && a->lsb == b->lsb;
}

/* A port that the user names anew takes the place of one that was found on the same signals. */
static void remove_twins(GPtrArray *ports, const struct vcd_port *port)
{
    for (guint i = ports->len; port->spec.protocol != RTL_FIFO && i--;) {
        const struct vcd_port *other = ports->pdata[i];
        if (other != port && !other->is_mapped && same_bit(vcd_port_valid(port), vcd_port_valid(other)))
            g_ptr_array_remove_index(ports, i);
    }
}

static bool apply_port(const struct mapping *mapping, enum rtl_protocol protocol, char **words,
                       GError **error)
{
    GPtrArray *ports = mapping->choice->ports;
    const char *own_name;
    const struct vcd_scope *beside = vcd_scope_around(mapping->header, words[1], &own_name);
    g_autofree char *name = vcd_dotted(beside, own_name);
    struct vcd_port *port = NULL;
    for (guint i = 0; i < ports->len; i++)
        port = strcmp(((struct vcd_port *)ports->pdata[i])->name, name) ? port : ports->pdata[i];
    if (!*own_name || (port && port->spec.protocol != protocol))
        return fail(error, "'%s' cannot be the name of a %s", words[1], words[0]);
    bool is_new = !port, gives_reset = false;
    if (is_new) {
        g_autofree char *path = vcd_path(beside, own_name);
        g_ptr_array_add(ports, port = vcd_port_new(protocol, name, path));
    }
    port->is_mapped = true;
    for (char **word = words + 2; *word; word++) {
        gives_reset |= g_str_has_prefix(*word, "reset=");
        if (!apply_setting(mapping, port, beside, *word, error))
            return false;
    }
    if (!check_port(port, error))
        return false;
    if (is_new) {
        const struct vcd_variable *valid = vcd_port_valid(port)->variable;
        bool has_no_reset = gives_reset && !port->reset;
        vcd_clocks_choose(mapping->clocks, port, &(struct vcd_whereabouts){valid->scope, valid->name}, 1);
        if (has_no_reset)
            vcd_term_set(&port->reset, NULL);
        remove_twins(ports, port);
    }
    return port->clock ||
           fail(error, "there is no telling which clock %s has; give clock=SIGNAL", port->name);
}

/* ---- Other lines */

static guint show_matching(const struct mapping *mapping, const GRegex *regex, struct regex_memory *memory)
{
    guint count = 0;
    for (guint i = 0; i < mapping->header->scopes->len; i++) {
        const struct vcd_scope *scope = mapping->header->scopes->pdata[i];
        for (guint j = 0; j < scope->variables->len; j++) {
            struct vcd_variable *variable = scope->variables->pdata[j];
            char *name = vcd_dotted(scope, variable->name);
            bool matches = !variable->net->is_text && regex_search(regex, memory, name);
            count += matches;
            if (!matches)
                g_free(name);
            else if (g_hash_table_add(mapping->shown, name))
                g_ptr_array_add(mapping->choice->shown, variable);
        }
    }
    return count;
}

static guint ignore_matching(GPtrArray *ports, const GRegex *regex, struct regex_memory *memory)
{
    guint before = ports->len;
    for (guint i = before; i--;)
        if (regex_search(regex, memory, ((const struct vcd_port *)ports->pdata[i])->name))
            g_ptr_array_remove_index(ports, i);
    return before - ports->len;
}

static bool apply_line(const struct mapping *mapping, char **words, GError **error)
{
    enum rtl_protocol protocol = rtl_protocol_named(words[0]);
    bool shows = !strcmp(words[0], "show"), opens = !strcmp(words[0], "inside");
    if (protocol == RTL_PROTOCOL_COUNT && !shows && !opens && strcmp(words[0], "ignore"))
        return fail(error,
                    "a line starts with axi, stream, channel, fifo, show, ignore or inside, and not '%s'",
                    words[0]);
    if (protocol < RTL_PROTOCOL_COUNT)
        return words[1] ? apply_port(mapping, protocol, words, error)
                        : fail(error, "%s needs a name", words[0]);
    if (!words[1] || words[2])
        return fail(error, "%s takes one %s", words[0], opens ? "scope" : "regular expression");
    if (opens) {
        const struct vcd_scope *scope =
            vcd_find_scope(mapping->header, mapping->header->scopes->pdata[0], words[1]);
        g_hash_table_add(mapping->opened, (gpointer)scope);
        return scope || fail(error, "the dump has no scope called '%s'", words[1]);
    }
    g_autoptr(GRegex) regex = g_regex_new(words[1], G_REGEX_RAW, 0, error);
    struct regex_memory memory = {0};
    return regex && ((shows ? show_matching(mapping, regex, &memory)
                            : ignore_matching(mapping->choice->ports, regex, &memory)) ||
                     fail(error, "no %s matches '%s'", shows ? "signal" : "port", words[1]));
}

/* What is opened decides what is found, so those lines go first. */
static bool apply_lines(const struct mapping *mapping, const char *path, const GArray *lines,
                        bool is_survey_done, GError **error)
{
    for (guint i = 0; i < lines->len; i++) {
        const struct map_line *line = &g_array_index(lines, struct map_line, i);
        if (*line->words && (is_survey_done || !strcmp(*line->words, "inside")) &&
            !apply_line(mapping, line->words, error)) {
            g_prefix_error(error, "%s:%" PRIu64 ": ", path, line->number);
            return false;
        }
    }
    return true;
}

/* ---- The outcome */

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct vcd_port *const *)a)->name, (*(struct vcd_port *const *)b)->name);
}

static bool conclude(struct vcd_choice *choice, GPtrArray *remarks, struct recording *recording,
                     GError **error)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&choice->ports);
    choice->ports = g_ptr_array_new_with_free_func((GDestroyNotify)vcd_port_free);
    g_ptr_array_sort(all, by_name);
    for (guint i = 0; i < all->len; i++) {
        const struct vcd_port *port = all->pdata[i];
        g_autofree char *line = vcd_port_describe(port);
        if (!port->clock) {
            g_ptr_array_add(remarks, g_strconcat("# left out, for want of a clock=: ", line, NULL));
            continue;
        }
        g_ptr_array_add(recording->findings, g_steal_pointer(&line));
        g_ptr_array_add(choice->ports, g_steal_pointer(&all->pdata[i]));
    }
    if (choice->shown->len)
        g_ptr_array_add(recording->findings, g_strdup_printf("# signals shown: %u", choice->shown->len));
    for (guint i = 0; i < remarks->len; i++)
        g_ptr_array_insert(recording->findings, (gint)i, g_strdup(remarks->pdata[i]));
    if (choice->ports->len > VCD_MAX_PORTS)
        return fail(error, "%s has more than the limit of %u ports; `ignore` some in a map", recording->name,
                    VCD_MAX_PORTS);
    return choice->ports->len || choice->shown->len ||
           fail(error,
                "%s has no valid/ready pair or AXI port by the usual names, with a clock%s%s%s. Name one in "
                "a file "
                "for --map, as in 'channel top.requests valid=req ready=!busy clock=clk', or 'show REGEX' to "
                "see "
                "other signals",
                recording->name, remarks->len ? " (" : "",
                remarks->len ? (char *)remarks->pdata[0] + strlen("# ") : "", remarks->len ? ")" : "");
}

bool vcd_choose(const struct vcd_header *header, struct recording *recording, struct vcd_choice *choice)
{
    *choice =
        (struct vcd_choice){g_ptr_array_new_with_free_func((GDestroyNotify)vcd_port_free), g_ptr_array_new()};
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct map_line));
    g_array_set_clear_func(lines, clear_line);
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    struct mapping mapping = {header, vcd_clocks_new(), choice, opened, shown};
    const char *path = recording->map_path;
    if ((!path || read_lines(path, lines, &error)) && apply_lines(&mapping, path, lines, false, &error)) {
        vcd_survey(header, mapping.clocks, opened, choice->ports, remarks);
        if (apply_lines(&mapping, path, lines, true, &error))
            conclude(choice, remarks, recording, &error);
    }
    vcd_clocks_free(mapping.clocks);
    if (error)
        recording_refuse(recording, "%s", error->message);
    return !error;
}

void vcd_choice_clear(struct vcd_choice *choice)
{
    g_clear_pointer(&choice->ports, g_ptr_array_unref);
    g_clear_pointer(&choice->shown, g_ptr_array_unref);
}
