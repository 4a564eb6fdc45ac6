#include "command/open/prepare.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/units.h"
#include "command/shared/progress.h"
#include "command/shared/replaying.h"
#include "command/shared/summaries.h"

/* Few, so that a pipeline stops soon after it is full. */
enum { EVENTS_PER_STEP = 256 };

struct job {
    const struct view_request *request;
    struct trace_view *view;
    struct summary *summary;
    struct tick_range window; /* in ticks, once a replay has read it */
    bool has_window, can_seek;
    int status;
};

static struct recording *open_run(const struct view_request *request, GError **error)
{
    if (!request->lone)
        return recording_open(built_in_readers, request->paths, g_strv_length((GStrv)request->paths), error);
    struct input input = *request->lone;
    input.fd = fcntl(input.fd, F_DUPFD_CLOEXEC, 0);
    lseek(input.fd, (off_t)input.head_size, SEEK_SET);
    return recording_of_inputs(built_in_readers, &input, 1, error);
}

static void set_if_given(simtrack_options *options, const char *backend, const char *name, const char *value)
{
    g_autofree char *flag = g_strconcat(backend, "-", name, NULL);
    if (value)
        simtrack_options_set(options, flag, value);
}

static void select_for(simtrack_options *options, const char *backend, const struct view_request *request,
                       const struct tick_range *window, const char *filter)
{
    g_autofree char *from = window ? g_strdup_printf("%" PRIu64, window->from) : g_strdup(request->from);
    g_autofree char *until = window ? g_strdup_printf("%" PRIu64, window->until) : g_strdup(request->until);
    simtrack_options_set(options, backend, NULL);
    set_if_given(options, backend, "from", from);
    set_if_given(options, backend, "until", window && window->until == UINT64_MAX ? NULL : until);
    set_if_given(options, backend, "filter-regex", filter);
}

/* A message about an option should name the flag that the user typed. */
static void reword(GError *error)
{
    g_autoptr(GRegex) flags = g_regex_new("--(?:view|stats)-(from|until|filter)(?:-regex)?", 0, 0, NULL);
    char *message = g_utf8_validate(error->message, -1, NULL)
                        ? g_regex_replace(flags, error->message, -1, 0, "--\\1", 0, NULL)
                        : NULL;
    if (message) {
        g_free(error->message);
        error->message = message;
    }
}

static void play(struct job *job, struct replay *replay, struct recording *recording, bool draws_model)
{
    const struct backend_config *first = library_config(replay_tracker(replay))->backends->pdata[0];
    if (!job->has_window)
        job->window = (struct tick_range){first->from, first->until};
    job->has_window = true;
    job->can_seek = recording->can_seek;
    if (draws_model) {
        library_hand_over_summary(replay_tracker(replay), &job->summary);
        library_mark_only_blame(replay_tracker(replay));
    }
    struct progress progress = {0};
    while (replay_step(replay, EVENTS_PER_STEP) && (draws_model || !trace_view_is_full(job->view)))
        progress_update(&progress, &recording, 1);
    progress_clear(&progress);
}

/* With no `window`, the one that the user gave. */
static bool replay_into(struct job *job, const simtrack_backend *backend, const struct tick_range *window,
                        const char *filter, GError **error)
{
    struct recording *recording = open_run(job->request, error);
    if (!recording)
        return false;
    bool draws_model = backend == &view_model_backend;
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options);
    simtrack_options_set(options, "signals", "off");
    if (job->request->time_unit)
        simtrack_options_set(options, "time-unit", job->request->time_unit);
    options->map_path = job->request->map;
    simtrack_options_add_backend(options, backend, job->view);
    select_for(options, backend->name, job->request, window, filter);
    if (draws_model) {
        select_for(options, library_stats_backend()->name, job->request, window, filter);
        set_if_given(options, library_stats_backend()->name, "interval", "1");
    }
    GError *problem = NULL;
    struct replay *replay = library_replay(&recording, NULL, 1, options, &problem);
    if (replay) {
        play(job, replay, recording, draws_model);
        replay_finish(replay, &problem);
    }
    if (replay && draws_model) {
        command_print_warnings(recording);
        job->status = command_replay_status(&recording, 1);
    }
    simtrack_options_free(options);
    recording_free(recording);
    if (problem) {
        reword(problem);
        g_propagate_error(error, problem);
    }
    return !problem;
}

/* Journeys that lie apart are read one by one, if the run can seek. */
static bool draw_notable_journeys(struct job *job, GError **error)
{
    g_autoptr(GArray) times = trace_view_follow_notable(job->view, job->summary);
    for (guint next = 0; next < times->len && !trace_view_is_full(job->view);) {
        struct tick_range window = *ITEM(times, struct tick_range, next++);
        for (; next < times->len &&
               (!job->can_seek || ITEM(times, struct tick_range, next)->from < window.until);
             next++)
            window.until = MAX(window.until, ITEM(times, struct tick_range, next)->until);
        window =
            (struct tick_range){MAX(window.from, job->window.from), MIN(window.until, job->window.until)};
        if (window.from < window.until &&
            !replay_into(job, &view_journeys_backend, &window, job->request->filter, error))
            return false;
    }
    return true;
}

/* The model is then drawn for the time of those journeys, unless the user has chosen one that they fit in. */
static bool draw_chosen_journeys(struct job *job, GError **error)
{
    const struct view_request *request = job->request;
    uint64_t id = 0;
    const char *digits = request->object ? request->object + (*request->object == '#') : NULL;
    if (digits && !(parse_count(digits, &id, NULL) && id))
        return fail(error, "--object takes an object's id, as `simtrack report` prints it, not '%s'",
                    request->object);
    trace_view_follow(job->view, id, request->pipeline);
    if (!replay_into(job, &view_journeys_backend, NULL, id ? NULL : request->filter, error))
        return false;
    struct tick_range extent;
    const char *where = request->from || request->until ? "in that time" : "in this run";
    if (!trace_view_extent(job->view, &extent))
        return id ? fail(error, "there is no object %" PRIu64 " %s; was the trace filtered or sampled?", id,
                         where)
                  : fail(error, "--pipeline: no object stays in an entity %s%s", where,
                         request->filter ? " that the filter keeps" : "");
    if (id && !request->from)
        job->window.from = extent.from;
    if ((id && !request->until) || trace_view_is_full(job->view))
        job->window.until = MIN(extent.until, job->window.until);
    return true;
}

static char *zoom_command(const struct view_request *request)
{
    bool is_gone = path_is_standard_input(*request->paths) || input_path_is_stream(*request->paths);
    g_autofree char *words = words_for_recording(
        is_gone ? (const char *const[]){"FILE", NULL} : request->paths, request->time_unit, request->map);
    return g_strconcat("simtrack open ", words, NULL);
}

static bool draw(struct job *job, struct view_outcome *outcome, GError **error)
{
    const struct view_request *request = job->request;
    bool has_choice = request->object || request->pipeline;
    if ((has_choice && !draw_chosen_journeys(job, error)) ||
        !replay_into(job, &view_model_backend, has_choice ? &job->window : NULL, request->filter, error) ||
        (!has_choice && !draw_notable_journeys(job, error)))
        return false;
    g_autofree char *zoom = zoom_command(request);
    int cause = trace_view_finish(job->view, job->summary, zoom, outcome);
    return !cause ||
           fail(error, "cannot write the view to a file in %s: %s", g_get_tmp_dir(), g_strerror(cause));
}

struct trace_view *prepare_view(const struct view_request *request, struct view_outcome *outcome, int *status,
                                GError **error)
{
    struct job job = {.request = request, .view = trace_view_new(error)};
    if (job.view && !draw(&job, outcome, error))
        g_clear_pointer(&job.view, trace_view_free);
    summary_free(job.summary);
    *status = job.status;
    return job.view;
}
