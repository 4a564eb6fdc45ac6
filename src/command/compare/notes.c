/* What every view says in words. */
#include "command/compare/views.h"

#include <string.h>

#include "command/shared/flaws.h"

#define NOTE(...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

static char *join_keys(const GPtrArray *keys)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)keys->pdata[i]);
    return g_string_free(text, false);
}

char *describe_sweep(const struct sweep *sweep)
{
    guint runs = sweep->runs->list->len, rows = sweep->rows->len;
    g_autofree char *seeds = join_keys(sweep->keys.seeds);
    if (runs == rows)
        return g_strdup_printf("%s run%s with no replicates, so the noise is unknown.", NUMBER(runs),
                               runs > 1 ? "s" : "");
    return g_strdup_printf(
        "%s runs in %s row%s. A figure is the mean over %s, ± its 95%% confidence interval.", NUMBER(runs),
        NUMBER(rows), rows > 1 ? "s" : "", seeds);
}

static void note_flaws(GPtrArray *notes, const struct sweep *sweep)
{
    unsigned all = 0;
    FOR_EACH_ITEM (const struct row, row, sweep->rows)
        all |= row->flaws;
    for (unsigned flaw = 1; flaw <= all; flaw <<= 1) {
        guint count = 0;
        FOR_EACH_ITEM (const struct row, row, sweep->rows)
            count += row->flaws & flaw ? row->count : 0;
        g_autofree char *words = describe_flaws(flaw);
        if (count)
            NOTE("Runs that are %s: %s of %s. They are averaged only with each other.", words, NUMBER(count),
                 NUMBER(sweep->runs->list->len));
    }
}

static void note_axes(GPtrArray *notes, const struct sweep *sweep)
{
    g_autofree char *labels = join_keys(sweep->keys.labels);
    if (*labels)
        NOTE("Taken as no setting, though it differs: %s. --axis KEY makes one an axis.", labels);
    if (sweep->file_key)
        NOTE("No setting or seed tells some runs apart, so the axis %s does. simtrack_metadata records a "
             "setting, and --seed-key KEY names what replicates differ in.",
             sweep->file_key);
    FOR_EACH_ITEM (const struct axis, axis, sweep->axes) {
        if (!strcmp(axis->key, TIME_UNIT_KEY))
            NOTE("A tick's length differs among the runs. All times are converted to real time.");
        else if (!strcmp(axis->key, WINDOW_KEY))
            NOTE("The runs were recorded from different ticks, which the axis " WINDOW_KEY " gives.");
        else if (sweep->keys.seeds->len && axis->levels->len == sweep->runs->list->len &&
                 axis->key != sweep->file_key)
            NOTE("Each run has its own %s. If that is no setting, --ignore it to get replicates.", axis->key);
    }
}

static bool has_gaps(const struct results *results)
{
    for (guint i = 0; i < results->shown; i++) {
        FOR_EACH_ITEM (const struct row, row, results->sweep->rows) {
            guint count = cell_of(results->sweep, row, results->columns->pdata[i]).count;
            if (count && count < row->count)
                return true;
        }
    }
    return false;
}

GPtrArray *list_notes(const struct results *results)
{
    const struct sweep *sweep = results->sweep;
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    note_flaws(notes, sweep);
    FOR_EACH_ITEM (const struct remark, remark, sweep->runs->remarks)
        NOTE("In %s of %s runs: %s", NUMBER(remark->run_count), NUMBER(sweep->runs->list->len), remark->text);
    note_axes(notes, sweep);
    if (has_gaps(results))
        NOTE("Some runs lack a figure that their replicates have. Its mean is then of fewer runs, whose "
             "number "
             "follows it.");
    if (results->shown < results->columns->len)
        NOTE("Figures that are not shown: %s. --limit 0 shows all.",
             NUMBER(results->columns->len - results->shown));
    return notes;
}
