#include "core/tracker/tracker.h"

#include <inttypes.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/units.h"
#include "core/entities/tree.h"
#include "core/events/events.h"
#include "core/tracker/cuts.h"
#include "core/tracker/endings.h"
#include "core/tracker/mistakes.h"
#include "core/tracker/partitions.h"
#include "core/tracker/steering.h"
#include "core/tracker/time.h"

static void run_free(struct run *run)
{
    if (run->companion)
        run->companion->free(run->companion);
    steering_free(run->steering);
    backends_free(run);
    tree_free(run->tree);
    g_ptr_array_unref(run->partitions);
    events_free(run);
    label_table_clear(&run->labels);
    g_ptr_array_unref(run->clocks);
    g_ptr_array_unref(run->added_filters);
    g_hash_table_unref(run->filters_by_text);
    g_rec_mutex_clear(&run->lock);
    config_free(run->config);
    g_free(run);
}

simtrack_tracker *tracker_open(struct config *config, GError **error)
{
    struct run *run = g_new0(struct run, 1);
    run->config = config;
    run->max_tick = time_unit_max_tick(&config->time_unit);
    run->partitions = g_ptr_array_new_with_free_func((GDestroyNotify)partition_free);
    run->clocks = g_ptr_array_new_with_free_func(g_free);
    run->added_filters = g_ptr_array_new_with_free_func((GDestroyNotify)filter_free);
    run->filters_by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    run->tree = tree_new();
    events_open(run);
    run->opener = pthread_self();
    label_table_init(&run->labels);
    g_rec_mutex_init(&run->lock);
    if (!backends_open(run, error)) {
        run_free(run);
        return NULL;
    }
    run->main = partition_new_main(run);
    run->steering = config->listens ? steering_new() : NULL;
    steering_add(run->main, NULL);
    if (!config->supervisor.is_inside_a_call)
        endings_add(run);
    return run->main;
}

/* An idle partition may have been left in an old part of the output. A flush makes it ask to move on. */
static void catch_up(simtrack_tracker *partition)
{
    partition->cut_requests = 0;
    simtrack_flush(partition, NULL);
    cuts_apply_requests(partition);
}

/* Whether the tracker's own clock never moved, while a partition's reached a window. */
static bool has_missed_window(const struct run *run, uint64_t furthest)
{
    for (unsigned i = 0; i < run->backend_count && !run->main->has_run; i++)
        if (run->backends[i].config->from && run->backends[i].config->from <= furthest)
            return true;
    return false;
}

/* A partition whose clock has stood is paused for the same ticks as the others, and what the tracker itself
 * holds, such as metadata, is in their windows. */
static void bring_up_idlers(const struct run *run)
{
    uint64_t furthest = 0, tick;
    for (guint i = 0; i < run->partitions->len; i++)
        furthest = MAX(furthest, simtrack_now(run->partitions->pdata[i]));
    for (guint i = 0; steering_has_orders(run->steering) && i < run->partitions->len; i++) {
        simtrack_tracker *partition = run->partitions->pdata[i];
        for (; steering_owes(partition, &tick); steering_obey_next(partition))
            simtrack_set_time(partition, MAX(tick, partition->now));
        simtrack_set_time(partition, furthest);
    }
    if (has_missed_window(run, furthest))
        simtrack_set_time(run->main, furthest);
}

static void close_streams(struct run *run)
{
    for (guint i = 0; i < run->partitions->len; i++)
        time_run_out(run->partitions->pdata[i]);
    for (guint i = 0; run->has_partitions && i < run->partitions->len; i++)
        catch_up(run->partitions->pdata[i]);
    events_close(run);
    /* The first comes last, so that a backend can end its output with it. */
    for (guint i = run->partitions->len; i--;) {
        simtrack_tracker *partition = run->partitions->pdata[i];
        struct sink *sink;
        FOR_EACH_SINK (sink, partition, all_sinks(run))
            SINK_CALL(sink, stream_close, partition->now);
    }
}

static void warn_of_unused_filters(const struct run *run)
{
    for (unsigned i = 0; i < run->backend_count; i++) {
        const struct backend *backend = &run->backends[i];
        for (guint j = 0; j < backend->config->filters->len; j++)
            filter_warn_if_unused(backend->config->filters->pdata[j], backend->ops->name);
    }
    for (guint i = 0; i < run->added_filters->len; i++)
        filter_warn_if_unused(run->added_filters->pdata[i], "added");
    filter_warn_if_unused(run->config->monitor_filter, "monitor");
    for (guint i = 0; i < run->config->watch_filters->len; i++)
        filter_warn_if_unused(run->config->watch_filters->pdata[i], "--simtrack-watch");
}

static void warn_of_unreached_window(const struct backend *backend, uint64_t last_tick)
{
    if (last_tick < backend->config->from)
        console_report("warning: the run ended at tick %" PRIu64 ", before --%s-from (tick %" PRIu64 ")",
                       last_tick, backend->ops->name, backend->config->from);
    else if (backend->config->starts_paused && !backend->has_restarted)
        console_report("warning: the %s backend was paused for the whole run", backend->ops->name);
}

bool simtrack_close(simtrack_tracker *tracker, simtrack_error **error)
{
    /* A forked copy is left as it is: its backends' threads and files are the parent's. */
    if (!partition_ready(tracker))
        return true;
    if (tracker->index)
        return simtrack_flush(tracker, error);
    struct run *run = tracker->run;
    GError *problem = NULL;
    if (run->companion)
        run->companion->end(run->companion, SIMTRACK_ENDING_CLOSE);
    bring_up_idlers(run);
    run->is_closing = true;
    close_streams(run);
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct backend *backend = &run->backends[i];
        simtrack_run ending = backend_describe_run(run, backend, SIMTRACK_ENDING_CLOSE, true);
        if (backend->ops->close && !backend->ops->close(backend->self, &ending))
            backend_failed(backend, "close", &problem);
        backend->is_closed = true;
        warn_of_unreached_window(backend, ending.tick);
    }
    if (!run->config->supervisor.is_inside_a_call)
        endings_remove(run);
    warn_of_unused_filters(run);
    mistakes_report(run, &problem);
    run_free(run);
    return error_hand_over(problem, error);
}
