/* A line for each row, in units that do not depend on the values. */
#include <string.h>

#include "base/console.h"
#include "base/digits.h"
#include "command/compare/culprits.h"
#include "command/compare/views.h"
#include "command/shared/flaws.h"
#include "command/shared/spreadsheet.h"

static void add_text(GString *line, const char *text)
{
    spreadsheet_append_text(line, text);
    g_string_append_c(line, ',');
}

static void add_number(GString *line, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE + SPELL_SLACK];
    if (isfinite(number))
        g_string_append_len(line, digits, spell_double(digits, number) - digits);
    g_string_append_c(line, ',');
}

static void add_level(GString *line, const struct axis *axis, const char *text)
{
    if (axis->is_numeric && !text[strspn(text, G_CSET_DIGITS "+-.eE")] &&
        g_ascii_isdigit(text[strlen(text) - 1]))
        g_string_append_printf(line, "%s,", text);
    else
        add_text(line, text);
}

static void end_line(struct printer *printer, GString *line)
{
    print_to(printer, "%s\n", g_string_truncate(line, line->len - 1)->str);
    g_string_truncate(line, 0);
}

static void add_headings(GString *line, const struct results *results)
{
    static const char *const endings[] = {"", " low", " high", " runs"};
    FOR_EACH_ITEM (const struct axis, axis, results->sweep->axes)
        add_text(line, axis->key);
    add_text(line, "runs");
    add_text(line, "flaws");
    for (guint i = 0; i < results->shown; i++) {
        const struct column *column = results->columns->pdata[i];
        g_autofree char *title = title_with_unit(column, own_unit(results->sweep, column));
        for (size_t j = 0; j < G_N_ELEMENTS(endings); j++) {
            g_autofree char *heading = g_strconcat(title, endings[j], NULL);
            add_text(line, heading);
        }
    }
    add_text(line, "top culprit");
    add_text(line, "top culprit share");
    add_text(line, "top culprit runs");
}

static void add_row(GString *line, const struct results *results, const struct row *row)
{
    FOR_EACH_ITEM (const struct axis, axis, results->sweep->axes)
        add_level(line, axis, level_of_row(axis, row)->text);
    add_number(line, row->count);
    g_autofree char *flaws = describe_flaws(row->flaws | results->sweep->common_coverage);
    add_text(line, flaws);
    for (guint i = 0; i < results->shown; i++) {
        struct cell cell = cell_of(results->sweep, row, results->columns->pdata[i]);
        add_number(line, cell.mean);
        add_number(line, cell.mean - cell.margin);
        add_number(line, cell.mean + cell.margin);
        add_number(line, cell.count);
    }
    struct culprit culprit = culprit_of(results->sweep, row);
    add_text(line, culprit.path);
    add_number(line, culprit.share);
    add_number(line, culprit.votes);
}

void print_sweep_csv(struct printer *printer, const struct results *results)
{
    g_autoptr(GString) line = g_string_new(NULL);
    add_headings(line, results);
    end_line(printer, line);
    FOR_EACH_ITEM (const struct row, row, results->sweep->rows) {
        add_row(line, results, row);
        end_line(printer, line);
    }
    /* The table has no place for them. */
    g_autoptr(GPtrArray) notes = list_notes(results);
    for (guint i = 0; i < notes->len; i++)
        console_report("note: %s", (const char *)notes->pdata[i]);
}
