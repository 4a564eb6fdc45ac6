#include "core/entities/filters.h"

#include "base/errors.h"
#include "core/entities/keepers.h"
#include "core/entities/levels.h"
#include "core/entities/names.h"
#include "core/tracker/cuts.h"

/* Makes a sink follow objects and blocks from now on. */
static void start_tracing(struct sink *sink)
{
    simtrack_tracker *partition = sink->partition;
    if (partition->tracing & sink->bit)
        return;
    partition->tracing |= sink->bit;
    for (guint i = 0; i < partition->nodes->len; i++) {
        if (partition->recording & sink->bit)
            keepers_restate(partition->nodes->pdata[i], sink, RESTATE_STARTS, false);
        node_update_gate(partition->nodes->pdata[i]);
    }
}

/* A model may switch between the same few filters all run long, so equal ones are shared. */
static struct filter *keep_filter(struct run *run, struct filter *filter)
{
    char *text = g_strdup_printf("%s=%d", g_regex_get_pattern(filter->regex), (int)filter->level);
    g_rec_mutex_lock(&run->lock);
    struct filter *kept = g_hash_table_lookup(run->filters_by_text, text);
    if (kept)
        filter_free(filter);
    else
        g_ptr_array_add(run->added_filters, kept = filter);
    g_hash_table_insert(run->filters_by_text, text, kept);
    g_rec_mutex_unlock(&run->lock);
    return kept;
}

/* It beats the other filters wherever it matches, and changes nothing elsewhere. */
static guint put_in_front(simtrack_tracker *partition, uint64_t sinks, struct filter *filter)
{
    g_autoptr(GPtrArray) nodes = names_search(partition, filter);
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, sinks) {
        filter_verdict verdict = filter_set_put_in_front(sink->filters, filter);
        for (guint i = 0; i < nodes->len; i++)
            node_set_verdict(nodes->pdata[i], sink, verdict);
        if (filter->level == SIMTRACK_LEVEL_TRACE)
            start_tracing(sink);
    }
    for (guint i = 0; i < nodes->len; i++)
        node_apply_verdicts(nodes->pdata[i], false);
    return nodes->len;
}

guint filter_add(simtrack_tracker *partition, uint64_t sinks, struct filter *filter)
{
    return put_in_front(partition, sinks, keep_filter(partition->run, filter));
}

bool simtrack_filter(simtrack_tracker *tracker, const char *backend, const char *filter,
                     simtrack_error **error)
{
    if (!partition_ready(tracker))
        return true;
    struct run *run = tracker->run;
    GError *problem = NULL;
    struct filter *parsed = filter_parse(filter ? filter : "", &problem);
    uint64_t sinks = sinks_named(run, backend);
    /* A backend that is merely off is no error: the model must run the same with tracking off. */
    if (parsed && backend && !sinks &&
        !g_strv_contains((const char *const *)run->config->backend_names, backend))
        fail(&problem, "there is no backend called '%s'", backend);
    if (!parsed || problem || !sinks) {
        filter_free(parsed);
        return error_hand_over(problem, error);
    }
    filter_add(tracker, sinks, parsed);
    return true;
}

bool simtrack_watches(simtrack_tracker *tracker, const char *path)
{
    const GPtrArray *filters = tracker && path ? tracker->run->config->watch_filters : NULL;
    bool matches = false;
    /* Each is tried, or one that another hides would be reported as never matching. */
    for (guint i = 0; filters && i < filters->len; i++)
        matches |= filter_matches(filters->pdata[i], (const char *[]){path, NULL});
    return matches;
}
