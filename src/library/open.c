/* Opens trackers, for a model and for a replay. */
#include <config.h>

#include "base/console.h"
#include "base/errors.h"
#include "core/tracker/run.h"
#include "core/tracker/tracker.h"
#include "library/library.h"
#include "library/listener.h"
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
           !backend->starts_paused && !output_path_is_stream(backend->file) &&
           !g_tree_lookup(backend->values, "ring") && !g_tree_lookup(backend->values, "rollover") &&
           !g_tree_lookup(backend->values, "objects");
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

static bool trim_dump(const char *path, char *const *words, const char *reason, GError **error)
{
    struct recording *recording = recording_open(built_in_readers, &path, 1, error);
    if (!recording)
        return false;
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options);
    options->supervisor.is_inside_a_call = true;
    for (; *words; words++)
        simtrack_options_set(options, *words, NULL);
    struct replay *replay = library_replay(&recording, NULL, 1, options, error);
    if (replay)
        simtrack_metadata(replay_tracker(replay), TRIGGER_KEY, reason);
    while (replay && replay_step(replay, SIZE_MAX))
        continue;
    bool is_trimmed = replay && replay_finish(replay, error) &&
                      (!recording->has_damage || fail(error, "it does not read back whole"));
    simtrack_options_free(options);
    recording_free(recording);
    return is_trimmed;
}

/* Takes over `config`. */
static simtrack_tracker *open_wired(struct config *config, GError **error)
{
    simtrack_tracker *tracker = tracker_open(config, error);
    for (guint i = 0; tracker && i < config->backends->len; i++) {
        struct offer *offer = &((struct backend_config *)config->backends->pdata[i])->offer;
        if (offer->original == &perfetto_backend)
            perfetto_arm(simtrack_backend_stream(tracker, perfetto_backend.name), &offer->ops, trim_dump);
    }
    return tracker;
}

static simtrack_tracker *open_for_model(struct config *config, GError **error)
{
    struct listener *listener = config->listens ? listener_new(error) : NULL;
    if (config->listens && !listener) {
        config_free(config);
        return NULL;
    }
    config_add_fallback(config, &stderr_backend);
    simtrack_tracker *tracker = open_wired(config, error);
    if (tracker)
        tell_stats_of_trace(tracker);
    if (listener)
        listener_start(listener, tracker);
    return tracker;
}

simtrack_tracker *simtrack_open_with(simtrack_options *options, simtrack_error **error)
{
    simtrack_options *own = options ? NULL : simtrack_options_new();
    GError *problem = NULL;
    struct config *config = config_new(options ? options : own, NULL, &problem);
    simtrack_tracker *tracker = config ? open_for_model(config, &problem) : NULL;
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

/* A replay pauses and resumes as its recording did. */
static bool suits_replay(const struct config *config, GError **error)
{
    bool is_steered = config->listens || config->starts_paused;
    for (guint i = 0; i < config->backends->len; i++)
        is_steered |= ((const struct backend_config *)config->backends->pdata[i])->starts_paused;
    return !is_steered || fail(error, "only a model's run can listen, wait or start paused; a replay cannot");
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
    if (!suits_replay(config, error) ||
        !replay_check_unit(recordings, count, &config->time_unit, needs_units, error)) {
        config_free(config);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        recordings[i]->map_path = options->map_path;
    simtrack_tracker *tracker = open_wired(config, error);
    return tracker ? replay_new(tracker, recordings, roots, count) : NULL;
}

const struct config *library_config(const simtrack_tracker *tracker)
{
    return tracker->run->config;
}
