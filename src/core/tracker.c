/* Opens, flushes and closes a run. */
#include <config.h>

#include <inttypes.h>

#include "core/errors.h"
#include "core/objects.h"
#include "core/units.h"
#include "output/console.h"

static void run_free(struct run *run)
{
    backends_free(run);
    g_ptr_array_unref(run->partitions);
    object_table_free(run->objects);
    tree_free(run->tree);
    label_table_clear(&run->labels);
    g_ptr_array_unref(run->clocks);
    g_ptr_array_unref(run->added_filters);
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
    run->tree = tree_new();
    run->objects = object_table_new();
    run->opener = pthread_self();
    label_table_init(&run->labels);
    g_rec_mutex_init(&run->lock);
    if (!backends_open(run, error)) {
        run_free(run);
        return NULL;
    }
    run->main = partition_new_main(run);
    endings_add(run);
    return run->main;
}

simtrack_tracker *simtrack_open_with(simtrack_options *options, simtrack_error **error)
{
    simtrack_options *own = options ? NULL : simtrack_options_new();
    GError *problem = NULL;
    struct config *config = config_new(options ? options : own, NULL, &problem);
    if (config)
        config_add_stderr(config);
    simtrack_tracker *tracker = config ? tracker_open(config, &problem) : NULL;
    simtrack_options_free(own);
    if (problem && !error)
        console_report("%s", problem->message);
    error_hand_over(problem, error);
    return tracker;
}

simtrack_tracker *simtrack_open_args(const char *options, int *argc, char **argv, simtrack_error **error)
{
    simtrack_options *all = simtrack_options_new();
    simtrack_options_add(all, options);
    simtrack_options_take_args(all, argc, argv, NULL);
    simtrack_tracker *tracker = simtrack_open_with(all, error);
    simtrack_options_free(all);
    return tracker;
}

simtrack_tracker *simtrack_open(const char *options, simtrack_error **error)
{
    return simtrack_open_args(options, NULL, NULL, error);
}

static bool ask_streams(simtrack_tracker *tracker, bool dumping, simtrack_error **error)
{
    GError *problem = NULL;
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, partition_ready(tracker) ? all_sinks(tracker->run) : 0) {
        bool (*ask)(void *) = dumping ? sink->ops->dump : sink->ops->flush;
        sink_lock(sink);
        if (ask && !ask(sink->stream))
            backend_failed(sink->backend, dumping ? "dump" : "flush", &problem);
        sink_unlock(sink);
    }
    return error_hand_over(problem, error);
}

bool simtrack_flush(simtrack_tracker *tracker, simtrack_error **error)
{
    return ask_streams(tracker, false, error);
}

bool simtrack_dump(simtrack_tracker *tracker, simtrack_error **error)
{
    return ask_streams(tracker, true, error);
}

simtrack_run run_describe(const struct run *run, const struct backend *backend, simtrack_ending ending,
                          bool quiet)
{
    simtrack_run result = {.ending = ending,
                           .caveats = run->caveats | backend->caveats,
                           .quiet = quiet,
                           .mistakes = run->mistakes + run->earlier_mistakes};
    uint64_t bit = UINT64_C(1) << (backend - run->backends);
    for (guint i = 0; quiet && i < run->partitions->len; i++) {
        const simtrack_tracker *partition = run->partitions->pdata[i];
        result.tick = MAX(result.tick, partition->now);
        for (guint j = 0; j < partition->nodes->len; j++) {
            struct node *node = partition->nodes->pdata[j];
            if (node->info.kind == SIMTRACK_NODE_LANE && (node_sinks(node) & bit))
                result.open_activities += lane_open_count(node);
        }
    }
    return result;
}

static void let_go_at_home(struct object *object)
{
    object_let_go(object->home, object);
}

/* An idle partition may have been left in an old part of the output. A flush makes it ask to move on. */
static void catch_up(simtrack_tracker *partition)
{
    partition->cut_requests = 0;
    simtrack_flush(partition, NULL);
    cuts_apply_requests(partition);
}

static void close_streams(struct run *run)
{
    for (guint i = 0; i < run->partitions->len; i++)
        partition_run_out(run->partitions->pdata[i]);
    for (guint i = 0; run->has_partitions && i < run->partitions->len; i++)
        catch_up(run->partitions->pdata[i]);
    objects_for_each(run, let_go_at_home);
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
}

static void warn_of_unreached_window(const struct backend *backend, uint64_t last_tick)
{
    if (last_tick < backend->config->from)
        console_report("warning: the run ended at tick %" PRIu64 ", before --%s-from (tick %" PRIu64 ")",
                       last_tick, backend->ops->name, backend->config->from);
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
    run->is_closing = true;
    close_streams(run);
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct backend *backend = &run->backends[i];
        simtrack_run ending = run_describe(run, backend, SIMTRACK_ENDING_CLOSE, true);
        if (backend->ops->close && !backend->ops->close(backend->self, &ending))
            backend_failed(backend, "close", &problem);
        backend->is_closed = true;
        warn_of_unreached_window(backend, ending.tick);
    }
    endings_remove(run);
    warn_of_unused_filters(run);
    mistakes_report(run, &problem);
    run_free(run);
    return error_hand_over(problem, error);
}

const char *simtrack_version(void)
{
    return PACKAGE_VERSION;
}
