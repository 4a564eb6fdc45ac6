/* Opens trackers, for a model and for a replay. */
#include <config.h>

#include "base/console.h"
#include "base/errors.h"
#include "core/tracker/run.h"
#include "core/tracker/tracker.h"
#include "library/library.h"
#include "perfetto/perfetto.h"
#include "stats/stats.h"
#include "text/text.h"

simtrack_options *simtrack_options_new(void)
{
    return options_new(built_in_backends);
}

const char *simtrack_options_help(simtrack_options *options)
{
    if (options)
        return options_help(options);
    simtrack_options *plain = simtrack_options_new();
    simtrack_options_ignore_environment(plain);
    const char *help = g_intern_string(options_help(plain));
    simtrack_options_free(plain);
    return help;
}

static bool is_whole_trace(const struct backend_config *backend)
{
    return backend->offer.original == &perfetto_backend && backend->unmatched_level == SIMTRACK_LEVEL_TRACE &&
           !backend->filters->len && !backend->from && backend->until == UINT64_MAX &&
           !output_path_is_stream(backend->file) && !g_tree_lookup(backend->values, "ring") &&
           !g_tree_lookup(backend->values, "rollover") && !g_tree_lookup(backend->values, "objects");
}

/* With a trace of the same run, a summary need not advise a second run. */
static void tell_stats_of_trace(simtrack_tracker *tracker)
{
    const GPtrArray *backends = library_config(tracker)->backends;
    void *stats = simtrack_backend_stream(tracker, stats_backend.name);
    for (guint i = 0; stats && i < backends->len; i++)
        if (is_whole_trace(backends->pdata[i]))
            stats_know_of_trace(stats, ((const struct backend_config *)backends->pdata[i])->file);
}

simtrack_tracker *simtrack_open_with(simtrack_options *options, simtrack_error **error)
{
    simtrack_options *own = options ? NULL : simtrack_options_new();
    GError *problem = NULL;
    struct config *config = config_new(options ? options : own, NULL, &problem);
    if (config)
        config_add_fallback(config, &stderr_backend);
    simtrack_tracker *tracker = config ? tracker_open(config, &problem) : NULL;
    if (tracker)
        tell_stats_of_trace(tracker);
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

const char *simtrack_version(void)
{
    return PACKAGE_VERSION;
}

struct replay *library_replay(struct recording *const *recordings, const char *const *roots, size_t count,
                              simtrack_options *options, GError **error)
{
    simtrack_time_unit common;
    if (!replay_common_unit(recordings, count, &common, error))
        return NULL;
    struct config *config = config_new(options, *common.text ? &common : NULL, error);
    if (!config)
        return NULL;
    bool needs_units = *common.text && !config->has_time_unit;
    if (!replay_check_unit(recordings, count, &config->time_unit, needs_units, error)) {
        config_free(config);
        return NULL;
    }
    simtrack_tracker *tracker = tracker_open(config, error);
    return tracker ? replay_new(tracker, recordings, roots, count) : NULL;
}

const struct config *library_config(const simtrack_tracker *tracker)
{
    return tracker->run->config;
}
