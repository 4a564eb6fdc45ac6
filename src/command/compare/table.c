/* The table that the terminal and the page both show. */
#include "command/compare/culprits.h"
#include "command/compare/views.h"
#include "command/shared/flaws.h"

static void clear_column(gpointer column)
{
    g_ptr_array_unref(((struct table_column *)column)->texts);
}

/* Returns its texts, to be filled in. */
static GPtrArray *add_column(GArray *table, const char *heading, bool is_key, bool is_number)
{
    struct table_column column = {g_ptr_array_new_with_free_func(g_free), is_key, is_number};
    g_ptr_array_add(column.texts, g_strdup(heading));
    g_array_append_val(table, column);
    return column.texts;
}

static void add_keys(GArray *table, const struct sweep *sweep)
{
    FOR_EACH_ITEM (const struct axis, axis, sweep->axes) {
        GPtrArray *levels = add_column(table, axis->key, true, axis->is_numeric);
        FOR_EACH_ITEM (const struct row, row, sweep->rows)
            g_ptr_array_add(levels, g_strdup(level_of_row(axis, row)->text));
    }
    GPtrArray *counts = add_column(table, "runs", true, !sweep_has_flaws(sweep));
    FOR_EACH_ITEM (const struct row, row, sweep->rows) {
        g_autofree char *flaws = describe_flaws(row->flaws);
        g_ptr_array_add(counts, g_strconcat(NUMBER(row->count), *flaws ? " " : "", flaws, NULL));
    }
}

static void add_figure(GArray *table, const struct sweep *sweep, const struct column *column)
{
    struct unit unit = fitting_unit(sweep, column);
    g_autofree char *title = title_with_unit(column, unit);
    GPtrArray *cells = add_column(table, title, false, true);
    FOR_EACH_ITEM (const struct row, row, sweep->rows)
        g_ptr_array_add(cells, describe_cell(cell_of(sweep, row, column), row, unit));
}

static void add_culprits(GArray *table, const struct sweep *sweep)
{
    GPtrArray *texts = add_column(table, "top culprit", false, false);
    FOR_EACH_ITEM (const struct row, row, sweep->rows) {
        struct culprit culprit = culprit_of(sweep, row);
        GString *text = g_string_new(culprit.path);
        if (!isnan(culprit.share))
            g_string_append_printf(text, ", %s", PERCENT(culprit.share, 1));
        if (culprit.votes && culprit.votes < row->count)
            g_string_append_printf(text, " (%u)", culprit.votes);
        g_ptr_array_add(texts, g_string_free(text, false));
    }
}

GArray *tabulate(const struct results *results)
{
    GArray *table = g_array_new(false, false, sizeof(struct table_column));
    g_array_set_clear_func(table, clear_column);
    add_keys(table, results->sweep);
    for (guint i = 0; i < results->shown; i++)
        add_figure(table, results->sweep, results->columns->pdata[i]);
    if (sweep_has_culprits(results->sweep))
        add_culprits(table, results->sweep);
    return table;
}
