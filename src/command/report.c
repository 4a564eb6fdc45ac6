/* `simtrack report`: the stats backend's views, of a recording or of a saved summary. */
#include <errno.h>

#include "command/summaries.h"
#include "core/errors.h"
#include "stats/view.h"

struct report_flags {
    gboolean json, html;
    char *output, *format, *sort, *depth, *limit, *filter;
    struct replay_flags replay;
};

static bool parse_flags(int *argc, char ***argv, struct report_flags *flags)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry own[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &flags->json, "Write the summary as JSON", NULL},
        {"html", 0, 0, G_OPTION_ARG_NONE, &flags->html, "Write one self-contained HTML page", NULL},
        {"output", 'o', 0, text, &flags->output, "Write here; .json and .html choose the format", "FILE"},
        {"sort", 0, 0, text, &flags->sort, "Rank the tree by " SORT_KEY_NAMES, "KEY"},
        {"depth", 0, 0, text, &flags->depth, "Show N levels of the tree", "N"},
        {"limit", 0, 0, text, &flags->limit, "Show N rows of the tree and of each table (30); 0 shows all",
         "N"},
        {"filter", 0, 0, text, &flags->filter, "Show only matching paths, and their ancestors", "REGEX"},
        /* As a model's command line spells them. */
        {"stats-file", 0, G_OPTION_FLAG_HIDDEN, text, &flags->output, NULL, NULL},
        {"stats-format", 0, G_OPTION_FLAG_HIDDEN, text, &flags->format, NULL, NULL},
        {"stats-sort", 0, G_OPTION_FLAG_HIDDEN, text, &flags->sort, NULL, NULL},
        {"stats-depth", 0, G_OPTION_FLAG_HIDDEN, text, &flags->depth, NULL, NULL},
        {"stats-limit", 0, G_OPTION_FLAG_HIDDEN, text, &flags->limit, NULL, NULL},
        {"stats-match", 0, G_OPTION_FLAG_HIDDEN, text, &flags->filter, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree GOptionEntry *entries = replay_flags_entries(own, &flags->replay);
    return command_parse(
        argc, argv, "FILE...",
        "Says who causes back-pressure and why objects were slow, with figures for each node.\n"
        "FILE is a trace, its rolled-over parts, a text log or a JSON summary.",
        entries, NULL);
}

static bool choose_view(struct view *view, const struct report_flags *flags, GError **error)
{
    if (flags->json && flags->html)
        return fail(error, "give --json or --html, not both");
    const struct {
        const char *flag, *option, *value;
    } settings[] = {
        {"stats-format", "format",
         flags->json   ? "json"
         : flags->html ? "html"
                       : flags->format},
        {"sort", "sort", flags->sort},
        {"depth", "depth", flags->depth},
        {"limit", "limit", flags->limit},
        {"filter", "match", flags->filter},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (!view_set(view, settings[i].option, settings[i].value, error)) {
            g_prefix_error(error, "--%s: ", settings[i].flag);
            return false;
        }
    }
    if (view->format != FORMAT_TEXT && (flags->sort || flags->depth || flags->limit || flags->filter))
        return fail(error,
                    "--sort, --depth, --limit and --filter shape only the terminal's view; to leave nodes "
                    "out of JSON or HTML, use --stats-filter-regex");
    return true;
}

/* The output is claimed first, so that a bad name fails at once, and emptied only when there is a summary. */
static bool report(const char *const *paths, size_t count, const char *output, const struct view *view,
                   const struct replay_flags *flags, GError **error)
{
    if (!command_check_output(output, paths, error))
        return false;
    struct output_file file;
    struct run_input input = {0};
    int problem = output_file_claim(&file, output);
    bool has_summary = !problem && run_input_open(&input, paths, count, error) &&
                       (input.recording || replay_flags_check_unused(flags, error)) &&
                       run_input_start(&input, flags, NULL, NULL, error) && run_input_finish(&input, error);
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
    struct report_flags flags = {0};
    int status = STATUS_ERROR;
    if (parse_flags(&argc, &argv, &flags)) {
        const char *output = flags.output ? flags.output : "-";
        struct view view = view_for_file(output);
        GError *error = NULL;
        if (argc < 2)
            command_fail("report needs a trace or a summary; see 'simtrack report --help'");
        else if (choose_view(&view, &flags, &error) && report((const char *const *)argv + 1, (size_t)argc - 1,
                                                              output, &view, &flags.replay, &error))
            status = STATUS_OK;
        else
            command_fail_with(error);
        view_clear(&view);
    }
    char *texts[] = {flags.output, flags.format, flags.sort, flags.depth, flags.limit, flags.filter};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    replay_flags_clear(&flags.replay);
    return status;
}
