#include "vcd/map.h"

#include <inttypes.h>
#include <string.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "base/regex.h"
#include "vcd/amend.h"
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

/* ---- Its lines */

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
        return words[1] ? vcd_amend_port(mapping->header, mapping->clocks, mapping->choice->ports, protocol,
                                         words, error)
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
                "a file for --map, as in 'channel top.requests valid=req ready=!busy clock=clk', or 'show "
                "REGEX' to see other signals",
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
