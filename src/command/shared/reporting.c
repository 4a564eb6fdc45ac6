#include "command/shared/reporting.h"

#include <errno.h>
#include <string.h>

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

/* The values of --also, up to a NULL. */
static const char *const *further_outputs(const struct reporting *reporting)
{
    static const char *const none[] = {NULL};
    const GPtrArray *flags = reporting->flags.flags;
    for (guint i = 0; i < flags->len; i++) {
        const struct stats_flag *flag = flags->pdata[i];
        if (flag->values && !strcmp(flag->option->name, "also"))
            return (const char *const *)flag->values;
    }
    return none;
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
    bool has_text = view->format == FORMAT_TEXT;
    for (const char *const *path = further_outputs(reporting); *path; path++)
        has_text |= view_for_file(*path).format == FORMAT_TEXT;
    if (!has_text && view->is_shaped)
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

struct output {
    const char *path;
    enum view_format format;
    struct output_file file;
};

static bool check_output(const struct output *output, int problem, GError **error)
{
    return !problem || fail(error, "cannot write '%s': %s", output->path, output_error_text(problem));
}

static bool claim(GArray *outputs, const char *path, enum view_format format, const char *const *inputs,
                  GError **error)
{
    struct output output = {.path = path, .format = format};
    if (!command_check_output(path, inputs, error) ||
        !check_output(&output, output_file_claim(&output.file, path), error))
        return false;
    g_array_append_val(outputs, output);
    return true;
}

/* With no summary it only lets go of the file. */
static bool write_and_close(struct output *output, struct view view, const struct summary *summary,
                            GError **error)
{
    view.format = output->format;
    int problem = summary ? view_write(&view, summary, &output->file) : 0;
    int close_problem = output_file_close(&output->file);
    if (summary && !problem)
        view_warn_of_name(output->format, output->path);
    /* A reader may leave, as `head` does. */
    return problem == EPIPE || check_output(output, problem ? problem : close_problem, error);
}

/* The outputs are claimed first, so that a bad name fails at once, and emptied only when there is a summary.
 */
bool reporting_write(struct reporting *reporting, const char *const *paths, GError **error)
{
    const struct stats_flags *flags = &reporting->flags;
    g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(struct output));
    bool is_claimed = claim(outputs, output_of(reporting), reporting->view.format, paths, error);
    for (const char *const *path = further_outputs(reporting); is_claimed && *path; path++)
        is_claimed = claim(outputs, *path, view_for_file(*path).format, paths, error);
    struct run_input input = {0};
    bool has_summary = is_claimed && run_input_open(&input, paths, g_strv_length((char **)paths), error) &&
                       (input.recording || check_no_replay_flags(flags, error)) &&
                       run_input_start(&input, flags, NULL, NULL, error) && run_input_finish(&input, error);
    if (has_summary && input.recording && !reporting->is_fleeting)
        reporting->view.recording = words_for_open(paths, flags);
    if (has_summary && reporting->running)
        summary_note_running(input.summary, reporting->running);
    bool is_done = has_summary;
    FOR_EACH_ITEM (struct output, output, outputs)
        is_done &= write_and_close(output, reporting->view, has_summary ? input.summary : NULL, error);
    run_input_close(&input);
    return is_done;
}
