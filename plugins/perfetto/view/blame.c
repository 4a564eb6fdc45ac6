#include "perfetto/view/blame.h"

enum { BLAME_EVENTS = 500000 };

static void add_up(struct subject *subject, const GArray *values)
{
    for (; subject; subject = subject->parent) {
        if (!subject->all_blame)
            subject->all_blame = g_new0(double, values->len);
        for (guint i = 0; i < values->len; i++)
            subject->all_blame[i] += g_array_index(values, double, i);
    }
}

uint64_t blame_gather(struct trace_view *view, struct summary *summary)
{
    for (guint i = 0; i < view->subjects->len; i++) {
        struct subject *subject = view->subjects->pdata[i];
        if (subject)
            g_hash_table_insert(view->by_path, (gpointer)summary_text(summary, subject->path), subject);
    }
    FOR_EACH_ITEM (const struct time_row, row, summary->blame) {
        struct subject *culprit = g_hash_table_lookup(view->by_path, row->path);
        for (struct subject *subject = culprit; subject; subject = subject->parent)
            *(subject == culprit ? &subject->blame : &subject->blame_below) += row->ticks;
    }
    FOR_EACH_ITEM (const struct series_row, series, summary->series) {
        struct subject *culprit = g_hash_table_lookup(view->by_path, series->name);
        if (culprit)
            culprit->own_blame = series->values;
        add_up(culprit, series->values);
    }
    uint64_t rows = 0;
    for (guint i = 0; i < view->subjects->len; i++)
        rows += view->subjects->pdata[i] && ((struct subject *)view->subjects->pdata[i])->all_blame;
    uint64_t samples = MIN(rows, MOST_ROWS) * list_length(summary->interval_starts);
    view->blame_stride = (guint)(samples / BLAME_EVENTS + 1);
    return samples / view->blame_stride + 2 * (uint64_t)MOST_ROWS;
}

void blame_draw(struct trace_view *view, const struct summary *summary, const struct subject *subject,
                bool with_all_below, struct row row)
{
    row.unit = "waiting";
    row.scale = "blame";
    row.description = "blame: how many entities are waiting because of this one, or of one inside it";
    sheet_put_row(&view->sheet, &row);
    const double *own = subject->own_blame ? ITEM(subject->own_blame, double, 0) : NULL;
    const double *blame = with_all_below ? subject->all_blame : own;
    guint count = blame ? list_length(summary->interval_starts) : 0;
    double shown = NAN;
    for (guint first = 0; first < count; first += view->blame_stride) {
        double sum = 0;
        guint end = MIN(count, first + view->blame_stride);
        for (guint i = first; i < end; i++)
            sum += blame[i];
        uint64_t ticks = MIN(summary->ticks, end * summary->interval_ticks) - first * summary->interval_ticks;
        if (sum / (double)ticks != shown)
            sheet_put_value(&view->sheet, row.id, *ITEM(summary->interval_starts, uint64_t, first),
                            shown = sum / (double)ticks);
    }
    if (shown != 0)
        sheet_put_value(&view->sheet, row.id, count ? summary->until : summary->from, 0);
}
