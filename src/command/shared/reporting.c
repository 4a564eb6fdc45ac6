#include "command/shared/reporting.h"

#include <errno.h>

#include "base/errors.h"
#include "command/shared/staging.h"
#include "command/shared/summaries.h"

void reporting_init(struct reporting *reporting, const GOptionEntry *more)
{
    *reporting = (struct reporting){0};
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &reporting->json, "write the summary as JSON", NULL},
        {"html", 0, 0, G_OPTION_ARG_NONE, &reporting->html, "write one self-contained HTML page", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &reporting->output,
         "write here; .json and .html choose the format", "FILE"},
        {"stats-file", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &reporting->output, NULL, NULL},
        more ? *more : (GOptionEntry){0},
        {0},
    };
    stats_flags_init(&reporting->flags, own, true);
}

void reporting_clear(struct reporting *reporting)
{
    view_clear(&reporting->view);
    stats_flags_clear(&reporting->flags);
    g_free(reporting->output);
}

static const char *output_of(const struct reporting *reporting)
{
    return reporting->output ? reporting->output : "-";
}

bool reporting_choose_view(struct reporting *reporting, GError **error)
{
    struct view *view = &reporting->view;
    *view = view_for_file(output_of(reporting));
    if (reporting->json && reporting->html)
        return fail(error, "give --json or --html, not both");
    if (!stats_flags_set_view(&reporting->flags, view, error))
        return false;
    if (reporting->json || reporting->html)
        view->format = reporting->json ? FORMAT_JSON : FORMAT_HTML;
    if (view->format != FORMAT_TEXT && view->is_shaped)
        return fail(error,
                    "--sort, --depth, --limit and --filter shape only the terminal's view; to leave nodes "
                    "out of JSON or HTML, use --stats-filter-regex");
    return true;
}

/* NULL if they cannot be read again. */
static char *words_for_open(const char *const *paths, const struct stats_flags *flags)
{
    for (const char *const *path = paths; *path; path++)
        if (path_is_standard_input(*path) || input_path_is_stream(*path))
            return NULL;
    return words_for_recording(paths, stats_flags_value(flags, "time-unit"), flags->map);
}

/* The output is claimed first, so that a bad name fails at once, and emptied only when there is a summary. */
bool reporting_write(struct reporting *reporting, const char *const *paths, GError **error)
{
    const char *output = output_of(reporting);
    const struct stats_flags *flags = &reporting->flags;
    if (!command_check_output(output, paths, error))
        return false;
    struct output_file file;
    struct run_input input = {0};
    int problem = output_file_claim(&file, output);
    bool has_summary = !problem && run_input_open(&input, paths, g_strv_length((char **)paths), error) &&
                       (input.recording || check_no_replay_flags(flags, error)) &&
                       run_input_start(&input, flags, NULL, NULL, error) && run_input_finish(&input, error);
    if (has_summary && input.recording && !reporting->is_fleeting)
        reporting->view.recording = words_for_open(paths, flags);
    if (has_summary && reporting->running)
        summary_note_running(input.summary, reporting->running);
    if (has_summary)
        problem = view_write(&reporting->view, input.summary, &file);
    run_input_close(&input);
    int close_problem = output_file_close(&file);
    if (problem == EPIPE)
        return true; /* as into `head` */
    if (problem || close_problem)
        return fail(error, "cannot write '%s': %s", output,
                    output_error_text(problem ? problem : close_problem));
    return has_summary;
}
