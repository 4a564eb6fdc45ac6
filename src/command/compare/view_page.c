/* One page that holds its style and its charts. It has no script, and may fetch nothing. */
#include <string.h>

#include "command/compare/chart.h"
#include "command/compare/culprits.h"
#include "command/compare/curves.h"

static const unsigned char style[] = {
#include "command/compare/page_style.inc"
    0};

static void print_element(struct printer *printer, const char *tag, const char *class, const char *text)
{
    print_to(printer, "<%s%s%s%s>", tag, class ? " class=\"" : "", class ? class : "", class ? "\"" : "");
    print_markup(printer, text);
    print_to(printer, "</%s>\n", tag);
}

static void print_list(struct printer *printer, const char *class, const GPtrArray *sentences)
{
    if (!sentences->len)
        return;
    print_to(printer, "<ul class=\"%s\">\n", class);
    for (guint i = 0; i < sentences->len; i++)
        print_element(printer, "li", NULL, sentences->pdata[i]);
    print_to(printer, "</ul>\n");
}

static char *title_of(const struct sweep *sweep)
{
    GString *title = g_string_new(sweep->axes->len ? "Sweep" : "Replicates of one configuration");
    const char *separator = " over ";
    FOR_EACH_ITEM (const struct axis, axis, sweep->axes) {
        if (axis->is_echo)
            continue;
        g_string_append_printf(title, "%s%s", separator, axis->key);
        separator = ", ";
    }
    return g_string_free(title, false);
}

static void print_table(struct printer *printer, const struct results *results)
{
    g_autoptr(GArray) table = tabulate(results);
    print_to(printer, "<h2>Figures</h2>\n<div class=\"table\" tabindex=\"0\" role=\"region\" "
                      "aria-label=\"Figures\">\n<table>\n");
    for (guint i = 0; i <= results->sweep->rows->len; i++) {
        bool is_flawed = i && ITEM(results->sweep->rows, struct row, i - 1)->flaws;
        print_to(printer, "<tr%s>\n", is_flawed ? " class=\"flawed\"" : "");
        FOR_EACH_ITEM (const struct table_column, column, table)
            print_element(printer, i ? "td" : "th", column->is_number ? "number" : NULL,
                          column->texts->pdata[i]);
        print_to(printer, "</tr>\n");
    }
    print_to(printer, "</table>\n</div>\n");
}

/* A model's command line or input file would give away a local path. */
static void print_fixed_settings(struct printer *printer, const struct sweep *sweep)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sweep->keys.fixed->len; i++) {
        const char *key = sweep->keys.fixed->pdata[i];
        const char *value = metadata_value(sweep->runs->metadata->pdata[0], key);
        if (!strchr(key, '/') && !strchr(value, '/'))
            g_ptr_array_add(settings, g_strconcat(key, ": ", value, NULL));
    }
    print_to(printer, "%s", settings->len ? "<h2>The same in every run</h2>\n" : "");
    print_list(printer, "settings", settings);
}

void print_sweep_page(struct printer *printer, const struct results *results)
{
    const struct sweep *sweep = results->sweep;
    g_autofree char *title = title_of(sweep);
    g_autofree char *introduction = describe_sweep(sweep);
    g_autoptr(GPtrArray) notes = list_notes(results);
    g_autoptr(GPtrArray) changes = describe_culprit_changes(sweep);
    print_to(printer,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; img-src data:\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n",
             (const char *)style);
    print_element(printer, "title", NULL, title);
    print_to(printer, "</head>\n<body>\n");
    print_element(printer, "h1", NULL, title);
    print_element(printer, "p", NULL, introduction);
    print_list(printer, "notes", notes);
    if (sweep->axes->len) {
        print_to(printer, "<div class=\"charts\">\n");
        print_curves(printer, results);
        print_to(printer, "</div>\n");
    }
    print_to(printer, "<h2>Who causes the back-pressure?</h2>\n");
    print_list(printer, "culprits", changes);
    print_table(printer, results);
    print_fixed_settings(printer, sweep);
    print_to(printer, "</body>\n</html>\n");
}
