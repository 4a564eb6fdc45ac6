#include "command/compare/culprits.h"

#include <string.h>

#include "command/shared/flaws.h"

struct culprit culprit_of(const struct sweep *sweep, const struct row *row)
{
    /* One that has so many votes is among the first fifth. */
    for (guint i = 0; i <= row->count / 5; i++) {
        struct culprit culprit = {.path = run_at(sweep->runs, row->runs[i])->culprit};
        for (guint j = 0; j < row->count; j++) {
            const struct run *run = run_at(sweep->runs, row->runs[j]);
            if (!strcmp(run->culprit, culprit.path)) {
                culprit.votes++;
                culprit.share += run->culprit_share;
            }
        }
        if (5 * culprit.votes >= 4 * row->count) {
            culprit.share /= culprit.votes;
            return culprit;
        }
    }
    return (struct culprit){DISPUTED_CULPRIT, 0, NAN};
}

bool sweep_has_culprits(const struct sweep *sweep)
{
    FOR_EACH_ITEM (const struct run, run, sweep->runs->list)
        if (strcmp(run->culprit, NO_CULPRIT) != 0)
            return true;
    return false;
}

static void describe_line(GPtrArray *sentences, const struct sweep *sweep, const struct axis *axis,
                          const struct line *line)
{
    g_autofree char *flaws = describe_flaws(line->flaws);
    for (guint i = 1; i < line->rows->len; i++) {
        const struct row *from = line->rows->pdata[i - 1], *to = line->rows->pdata[i];
        const char *before = culprit_of(sweep, from).path, *after = culprit_of(sweep, to).path;
        if (!strcmp(before, after))
            continue;
        g_ptr_array_add(sentences,
                        g_strdup_printf("From %s %s to %s%s%s%s%s, the top culprit changes from %s to %s.",
                                        axis->key, level_of_row(axis, from)->text,
                                        level_of_row(axis, to)->text, *line->settings ? ", with " : "",
                                        line->settings, *flaws ? ", in runs that are " : "", flaws, before,
                                        after));
    }
}

static char *describe_constancy(const struct sweep *sweep)
{
    const char *first = culprit_of(sweep, ITEM(sweep->rows, struct row, 0)).path;
    FOR_EACH_ITEM (const struct row, row, sweep->rows)
        if (strcmp(culprit_of(sweep, row).path, first) != 0)
            return g_strdup("The top culprit differs, but not between rows that are one setting apart.");
    if (!strcmp(first, DISPUTED_CULPRIT))
        return g_strdup("The top culprit varies with the seed throughout.");
    if (!strcmp(first, NO_CULPRIT))
        return g_strdup(sweep_has_culprits(sweep) ? "Few runs recorded any back-pressure."
                                                  : "No back-pressure was recorded.");
    return g_strdup_printf("The top culprit is %s throughout.", first);
}

GPtrArray *describe_culprit_changes(const struct sweep *sweep)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_ITEM (const struct axis, axis, sweep->axes) {
        g_autoptr(GArray) lines = axis->is_echo ? NULL : sweep_lines(sweep, axis);
        FOR_EACH_ITEM (const struct line, line, lines)
            describe_line(sentences, sweep, axis, line);
    }
    if (!sentences->len)
        g_ptr_array_add(sentences, describe_constancy(sweep));
    return sentences;
}
