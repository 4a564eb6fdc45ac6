#include "command/export/tables.h"

#include "summary/summary.h"

void tables_add_row(struct tables *tables, enum table_id table, struct cell *cells, size_t count)
{
    g_assert(count == export_schema[table].column_count);
    if (tables->error)
        return;
    /* A name that is not UTF-8 is spelled as a summary spells it, so that the two can be joined. */
    GSList *spelled = NULL;
    for (struct cell *cell = cells; cell < cells + count; cell++) {
        if (cell->type != CELL_TEXT || g_utf8_validate(cell->text, -1, NULL))
            continue;
        spelled = g_slist_prepend(spelled, spell_as_utf8(cell->text));
        cell->text = spelled->data;
    }
    if (!tables->format->add_row(tables->writer, table, cells, &tables->error))
        tables->host->write_failed(tables->host, "%s", tables->error->message);
    g_slist_free_full(spelled, g_free);
}
