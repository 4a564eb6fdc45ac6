#include "command/compare/runs.h"

#include <string.h>

#include "base/errors.h"
#include "base/units.h"
#include "command/shared/flaws.h"
#include "command/shared/run_keys.h"
#include "summary/view.h"

void runs_init(struct runs *runs)
{
    *runs = (struct runs){.list = g_array_new(false, false, sizeof(struct run)),
                          .metadata = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                          .remarks = g_array_new(false, false, sizeof(struct remark))};
}

void runs_clear(struct runs *runs)
{
    FOR_EACH_ITEM (struct run, run, runs->list)
        g_free(run->culprit);
    FOR_EACH_ITEM (struct remark, remark, runs->remarks) {
        g_free(remark->name);
        g_free(remark->text);
    }
    g_array_unref(runs->list);
    g_ptr_array_unref(runs->metadata);
    g_array_unref(runs->remarks);
}

static void add_remark(struct runs *runs, const char *name, const char *text)
{
    FOR_EACH_ITEM (struct remark, remark, runs->remarks) {
        if (!strcmp(remark->name, name)) {
            remark->run_count++;
            return;
        }
    }
    g_array_append_vals(runs->remarks, &(struct remark){g_strdup(name), g_strdup(text), 1}, 1);
}

static void find_culprit(struct run *run, const struct summary *summary)
{
    const char *culprit = summary->cycle_ticks ? "(a wait cycle)" : NO_CULPRIT;
    uint64_t ticks = summary->cycle_ticks;
    const struct time_row *worst =
        list_length(summary->blame) ? ITEM(summary->blame, struct time_row, 0) : NULL;
    if (worst && worst->ticks && worst->ticks >= ticks) {
        culprit = path_or_root(worst->path);
        ticks = worst->ticks;
    }
    run->culprit = g_strdup(culprit);
    run->culprit_share =
        ticks ? (double)ticks / (time_in_rows(summary->blame) + (double)summary->cycle_ticks) : NAN;
}

const struct run *runs_add(struct runs *runs, const struct summary *summary, const char *file)
{
    struct run run = {.file = file,
                      .flaws = flaws_of(summary),
                      .lacks_keys = summary->lacking && g_hash_table_size(summary->lacking)};
    simtrack_time_unit unit;
    if (parse_time_unit(summary->time_unit, &unit, NULL) && unit.numerator)
        run.tick_nanoseconds = (double)unit.numerator / (double)unit.denominator;
    find_culprit(&run, summary);
    FOR_EACH_ITEM (const struct named_text, caveat, summary->caveats)
        add_remark(runs, caveat->name, caveat->text);
    if (summary->error_count)
        add_remark(runs, "errors", "The model logged errors.");
    g_ptr_array_add(runs->metadata, metadata_of(summary));
    g_array_append_val(runs->list, run);
    return run_at(runs, runs->list->len - 1);
}

bool runs_check_clocks(const struct runs *runs, GError **error)
{
    const struct run *timed = NULL, *untimed = NULL;
    FOR_EACH_ITEM (const struct run, run, runs->list)
        *(run->tick_nanoseconds > 0 ? &timed : &untimed) = run;
    return !timed || !untimed ||
           fail(error, "a tick has a length in '%s' but none in '%s', so their times cannot be compared",
                timed->file, untimed->file);
}
