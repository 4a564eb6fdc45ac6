/* `simtrack open`: decides what to show, and then saves it or serves it. */
#include "command/command.h"

#include <config.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/text.h"
#include "command/open/browser.h"
#include "command/open/prepare.h"
#include "command/shared/replaying.h"
#include "command/shared/staging.h"

/* About 20 million events, at which a browser tab runs out of memory. */
enum { LARGE_TRACE_BYTES = 350 * 1000 * 1000 };

static const char summary[] = "Shows a run in the Perfetto UI, with its findings at the top and the path to "
                              "the worst entity open. A large\n"
                              "run opens as an overview. FILE is a trace, its rolled-over parts or a text "
                              "log. It stays on this machine.";

struct opening {
    struct view_request request;
    struct input file; /* if there is only one */
    gboolean raw, no_browser;
    char *save, *ui_folder, *port;
    struct output_file saved;
    struct server server;
};

static bool starts_json(const struct input *file, char bracket)
{
    g_autofree char *head = g_strndup((const char *)file->head, file->head_size);
    const char *start = text_skip_bom(head);
    return start[strspn(start, " \t\r\n")] == bracket;
}

static bool is_summary(const struct input *file)
{
    static const char key[] = "\"format_version\"", page[] = "<!DOCTYPE html>";
    return (starts_json(file, '{') && memmem(file->head, file->head_size, key, strlen(key))) ||
           memmem(file->head, file->head_size, page, strlen(page)) == file->head;
}

/* Perfetto also reads gzip, and Chrome's JSON. */
static bool is_foreign(const struct input *file)
{
    bool is_gzip = file->head_size >= 2 && file->head[0] == 0x1f && file->head[1] == 0x8b;
    return is_gzip || starts_json(file, '{') || library_is_foreign_trace(file);
}

static bool check_raw(const struct opening *opening, GError **error)
{
    const struct view_request *request = &opening->request;
    const struct input *file = request->lone;
    if (!file)
        return fail(error, "--raw takes one trace; `simtrack convert` joins the parts of a run");
    if (request->from || request->until || request->filter || request->object || request->pipeline ||
        request->time_unit || request->map)
        return fail(error, "%s, so no option can shape it",
                    opening->raw ? "--raw serves the file as it is"
                                 : "simtrack can only serve another writer's trace as it is");
    if (*file->head != '\n' && !is_foreign(file) && !starts_json(file, '['))
        return fail(error, "'%s' is not a Perfetto trace; leave out --raw", file->name);
    struct stat status;
    if (!fstat(file->fd, &status) && status.st_size > LARGE_TRACE_BYTES)
        console_report("warning: '%s' may be too large for a browser%s", file->name,
                       is_foreign(file) ? "" : "; without --raw it opens as an overview");
    return true;
}

static bool open_input(struct opening *opening, GError **error)
{
    const char *const *paths = opening->request.paths;
    struct input *file = &opening->file;
    const char *map = opening->request.map;
    if (map && (path_is_standard_input(map) || input_path_is_stream(map)))
        return fail(error, "open reads its --map more than once, so that must be a file");
    if (!paths[1]) {
        command_guard_streams(paths);
        bool is_open = input_open(file, *paths, error) && input_make_regular(file, error);
        command_forget_interrupt();
        if (!is_open)
            return false;
        if (!file->head_size)
            return fail(error, "'%s' is empty", file->name);
        if (is_summary(file))
            return fail(error,
                        "'%s' is a summary, which has no events; give the trace, or use `simtrack report`",
                        file->name);
        opening->request.lone = file;
    }
    bool is_raw = opening->raw || (!paths[1] && is_foreign(file));
    if (is_raw && !check_raw(opening, error))
        return false;
    opening->raw = is_raw;
    return true;
}

static bool cannot_save(const struct opening *opening, int cause, GError **error)
{
    return fail(error, "cannot write '%s': %s", opening->save, output_error_text(cause));
}

/* Before the work, so that a bad name or a busy port is told of at once. */
static bool claim_outlet(struct opening *opening, GError **error)
{
    if (!opening->save) {
        opening->server.ui_folder = opening->ui_folder;
#if HAVE_MICROHTTPD
        return browser_prepare(&opening->server, opening->port, error);
#else
        return fail(
            error,
            "open needs libmicrohttpd " MICROHTTPD_VERSION
            " or later, which this simtrack was built without; use --save, and drop that file on " PUBLIC_UI);
#endif
    }
    if (opening->ui_folder || opening->port)
        return fail(error, "--save serves nothing, so it takes no --ui or --port");
    if (!command_check_output(opening->save, opening->request.paths, error))
        return false;
    int cause = output_file_claim(&opening->saved, opening->save);
    if (!cause && opening->saved.is_standard_stream && isatty(opening->saved.fd))
        return fail(error, "--save: '%s' is a terminal, and a trace is binary; redirect it", opening->save);
    return !cause || cannot_save(opening, cause, error);
}

static bool deliver(struct opening *opening, int trace, G_GNUC_UNUSED const char *open_rows, GError **error)
{
#if HAVE_MICROHTTPD
    opening->server.trace = trace;
    if (!opening->save)
        return browser_show(&opening->server, *opening->request.paths, open_rows, !opening->no_browser,
                            error);
#endif
    int cause = output_file_start(&opening->saved);
    cause = cause ? cause : output_file_append_file(&opening->saved, trace);
    cause = cause ? cause : output_file_close(&opening->saved);
    return !cause || cannot_save(opening, cause, error);
}

static int show(struct opening *opening)
{
    GError *error = NULL;
    int status = STATUS_OK;
    if (!open_input(opening, &error) || !claim_outlet(opening, &error))
        return command_fail_with(error);
    if (opening->raw)
        return deliver(opening, opening->file.fd, NULL, &error) ? status : command_fail_with(error);
    struct view_outcome outcome = {0};
    struct trace_view *view = prepare_view(&opening->request, &outcome, &status, &error);
    if (view) {
        g_auto(GStrv) lines = g_strsplit(outcome.notes, "\n", -1);
        for (char **line = lines; *line && **line; line++)
            console_report("note: %s", *line);
        deliver(opening, trace_view_descriptor(view), outcome.open_rows, &error);
    }
    g_free(outcome.notes);
    g_free(outcome.open_rows);
    trace_view_free(view);
    return error ? command_fail_with(error) : status;
}

int command_open(int argc, char **argv)
{
    struct opening opening = {.file.fd = -1, .saved.fd = -1};
    struct view_request *request = &opening.request;
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &request->from, "show the run from this time", "TIME"},
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &request->until, "... and up to this one", "TIME"},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &request->filter, "show only the nodes that match", "REGEX"},
        {"object", 0, 0, G_OPTION_ARG_FILENAME, &request->object,
         "draw one journey hop by hop, with its children", "ID"},
        {"pipeline", 0, 0, G_OPTION_ARG_NONE, &request->pipeline,
         "give each object a row, and each stay a slice", NULL},
        {"time-unit", 0, 0, G_OPTION_ARG_FILENAME, &request->time_unit,
         "the length of a tick, as for `simtrack report`", "UNIT"},
        MAP_ENTRY(&request->map),
        {"raw", 0, 0, G_OPTION_ARG_NONE, &opening.raw, "serve the file as it is", NULL},
        {"save", 0, 0, G_OPTION_ARG_FILENAME, &opening.save, "write the view here, and serve nothing", "OUT"},
        {"ui", 0, 0, G_OPTION_ARG_FILENAME, &opening.ui_folder, "serve the build of the Perfetto UI in DIR",
         "DIR"},
        {"port", 0, 0, G_OPTION_ARG_FILENAME, &opening.port,
         "listen on port N (9001); 0 takes any that is free", "N"},
        {"no-browser", 0, 0, G_OPTION_ARG_NONE, &opening.no_browser, "only print the URL", NULL},
        {0},
    };
    int status = STATUS_ERROR;
    if (command_parse(&argc, &argv, "FILE...", summary, entries, NULL)) {
        request->paths = (const char *const *)argv + 1;
        status = argc < 2 ? command_fail("open needs a FILE; see `simtrack open --help`") : show(&opening);
    }
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        if (entry->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entry->arg_data);
    output_file_close(&opening.saved);
    if (opening.file.fd >= 0)
        close(opening.file.fd);
    return status;
}
