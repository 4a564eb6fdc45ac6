/* The terminal's view. A table that is too wide comes in blocks, each with the keys. */
#include <string.h>

#include "base/console.h"
#include "command/compare/culprits.h"
#include "command/compare/views.h"

enum { GAP = 3 };

static void escape_texts(GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        GString *escaped = g_string_new(NULL);
        console_append_escaped(escaped, texts->pdata[i]);
        g_free(texts->pdata[i]);
        texts->pdata[i] = g_string_free(escaped, false);
    }
}

static int letters_from_margin(const char *text)
{
    const char *margin = strstr(text, " ±");
    return margin ? (int)g_utf8_strlen(margin, -1) : 0;
}

/* Pads the margins, so that the means end in one column. */
static void align_means(GPtrArray *texts)
{
    int widest = 0;
    for (guint i = 1; i < texts->len; i++)
        widest = MAX(widest, letters_from_margin(texts->pdata[i]));
    for (guint i = 1; i < texts->len; i++) {
        g_autofree char *text = texts->pdata[i];
        texts->pdata[i] = g_strdup_printf("%s%*s", text, widest - letters_from_margin(text), "");
    }
}

static int width_of(const struct table_column *column)
{
    glong width = 0;
    for (guint i = 0; i < column->texts->len; i++)
        width = MAX(width, g_utf8_strlen(column->texts->pdata[i], -1));
    return (int)width;
}

static void print_block(struct printer *printer, const GArray *table, const int *widths, guint first,
                        guint end)
{
    g_autoptr(GString) line = g_string_new(NULL);
    print_to(printer, "\n");
    for (guint row = 0; row < ITEM(table, struct table_column, 0)->texts->len; row++) {
        g_string_truncate(line, 0);
        for (guint i = 0; i < end; i++) {
            const struct table_column *column = ITEM(table, struct table_column, i);
            const char *text = column->texts->pdata[row];
            int padding = widths[i] - (int)g_utf8_strlen(text, -1);
            if (column->is_key || i >= first)
                g_string_append_printf(line, "%*s%s%*s", column->is_number ? padding : 0, "", text,
                                       GAP + (column->is_number ? 0 : padding), "");
        }
        print_to(printer, "%s\n", g_strchomp(line->str));
    }
}

static void print_table(struct printer *printer, const GArray *table)
{
    int *widths = g_new0(int, table->len);
    int key_width = 0;
    guint first = 0;
    for (guint i = 0; i < table->len; i++) {
        const struct table_column *column = ITEM(table, struct table_column, i);
        escape_texts(column->texts);
        if (column->is_number)
            align_means(column->texts);
        widths[i] = width_of(column);
        key_width += column->is_key ? widths[i] + GAP : 0;
        first += column->is_key;
    }
    for (guint end = first; first < table->len; first = end) {
        int used = key_width + widths[end++];
        while (end < table->len && (used += GAP + widths[end]) <= SCREEN_WIDTH)
            end++;
        print_block(printer, table, widths, first, end);
    }
    g_free(widths);
}

void print_sweep_text(struct printer *printer, const struct results *results)
{
    g_autoptr(GPtrArray) notes = list_notes(results);
    for (guint i = 0; i < notes->len; i++)
        print_wrapped(printer, 2, "Note: %s", (const char *)notes->pdata[i]);
    g_autofree char *introduction = describe_sweep(results->sweep);
    print_to(printer, "%s", notes->len ? "\n" : "");
    print_wrapped(printer, 2, "%s", introduction);
    g_autoptr(GArray) table = tabulate(results);
    print_table(printer, table);
    print_to(printer, "\n");
    g_autoptr(GPtrArray) changes = describe_culprit_changes(results->sweep);
    for (guint i = 0; i < changes->len; i++)
        print_wrapped(printer, 2, "%s", (const char *)changes->pdata[i]);
}
