/* `simtrack report`: the stats backend's views, of a recording or of a saved summary. */
#include <errno.h>

#include "base/errors.h"
#include "command/command.h"
#include "command/shared/staging.h"
#include "command/shared/summaries.h"

static const char summary[] =
    "Says who causes back-pressure and why objects were slow, with figures for each node.\n"
    "FILE is a trace, its rolled-over parts, a text log or a JSON summary.";

static bool choose_view(struct view *view, const struct stats_flags *flags, bool json, bool html,
                        GError **error)
{
    if (json && html)
        return fail(error, "give --json or --html, not both");
    if (!stats_flags_set_view(flags, view, error))
        return false;
    if (json || html)
        view->format = json ? FORMAT_JSON : FORMAT_HTML;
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
    return words_for_recording(paths, stats_flags_value(flags, "time-unit"));
}

/* The output is claimed first, so that a bad name fails at once, and emptied only when there is a summary. */
static bool report(const char *const *paths, size_t count, const char *output, struct view *view,
                   const struct stats_flags *flags, GError **error)
{
    if (!command_check_output(output, paths, error))
        return false;
    struct output_file file;
    struct run_input input = {0};
    int problem = output_file_claim(&file, output);
    bool has_summary = !problem && run_input_open(&input, paths, count, error) &&
                       (input.recording || check_no_replay_flags(flags, error)) &&
                       run_input_start(&input, flags, NULL, NULL, error) && run_input_finish(&input, error);
    if (has_summary && input.recording)
        view->recording = words_for_open(paths, flags);
    if (has_summary)
        problem = view_write(view, input.summary, &file);
    run_input_close(&input);
    int close_problem = output_file_close(&file);
    if (problem == EPIPE)
        return true; /* as into `head` */
    if (problem || close_problem)
        return fail(error, "cannot write '%s': %s", output,
                    output_error_text(problem ? problem : close_problem));
    return has_summary;
}

int command_report(int argc, char **argv)
{
    gboolean json = false, html = false;
    g_autofree char *given_output = NULL;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "write the summary as JSON", NULL},
        {"html", 0, 0, G_OPTION_ARG_NONE, &html, "write one self-contained HTML page", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given_output,
         "write here; .json and .html choose the format", "FILE"},
        {"stats-file", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &given_output, NULL, NULL},
        {0},
    };
    struct stats_flags flags;
    stats_flags_init(&flags, own, true);
    int status = STATUS_ERROR;
    if (command_parse(&argc, &argv, "FILE...", summary, stats_flags_entries(&flags), NULL)) {
        const char *output = given_output ? given_output : "-";
        struct view view = view_for_file(output);
        GError *error = NULL;
        if (argc < 2)
            command_fail("report needs a trace or a summary; see 'simtrack report --help'");
        else if (choose_view(&view, &flags, json, html, &error) &&
                 report((const char *const *)argv + 1, (size_t)argc - 1, output, &view, &flags, &error))
            status = STATUS_OK;
        else
            command_fail_with(error);
        view_clear(&view);
    }
    stats_flags_clear(&flags);
    return status;
}
