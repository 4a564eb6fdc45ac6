/* `simtrack attach`: looks inside a run that listens, and steers it. */
#include <stdio.h>

#include "base/console.h"
#include "base/descriptors.h"
#include "base/errors.h"
#include "command/attach/client.h"
#include "command/command.h"
#include "command/shared/reporting.h"
#include "library/library.h"

enum { STATUS_PATIENCE_SECONDS = 2, PATIENCE_SECONDS = 60 };

static const char summary[] =
    "Looks inside a run that has --simtrack-listen. With no PID it lists your runs that listen.\n\n"
    "  report [FLAG...]    the summary so far; `simtrack attach PID report --help` has its flags\n"
    "  dump                write the ring to the next numbered file\n"
    "  pause, resume       stop and start recording\n"
    "  filter REGEX=LEVEL  put this before the other filters";

static void print_line(GString *line)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    console_append_escaped(escaped, line->str);
    puts(escaped->str);
    g_string_free(line, true);
}

static const char *cell(const struct message *reply, const char *key)
{
    const char *text = message_get(reply, key);
    return text ? text : "-";
}

static void print_run(const char *name, const struct message *reply)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%-9s %-16s %19s %15s  %s", name, cell(reply, "program"), cell(reply, "tick"),
                    cell(reply, "rate"),
                    message_get(reply, "text") ? cell(reply, "text") : "gives no answer");
    print_line(line);
}

static bool list(GError **error)
{
    g_autoptr(GPtrArray) names = list_runs(error);
    if (!names)
        return false;
    if (names->len)
        printf("%-9s %-16s %19s %15s  %s\n", "PID", "PROGRAM", "TICK", "TICKS/S", "STATE");
    else
        puts("No run of yours listens on this machine. One does if it has --simtrack-listen.");
    struct message request = MESSAGE_INIT;
    message_add(&request, "command", "status");
    for (guint i = 0; i < names->len; i++) {
        struct message reply = MESSAGE_INIT;
        if (!ask_run(names->pdata[i], &request, STATUS_PATIENCE_SECONDS, &reply, NULL))
            message_clear(&reply);
        print_run(names->pdata[i], &reply);
        message_clear(&reply);
    }
    message_clear(&request);
    return true;
}

static bool write_report(struct reporting *reporting, const struct message *reply, GError **error)
{
    const char *parts = message_get(reply, "parts"), *trace = message_get(reply, "trace");
    g_autoptr(GPtrArray) paths =
        parts ? library_numbered_traces(parts) : g_ptr_array_new_with_free_func(g_free);
    if (!parts)
        g_ptr_array_add(paths, g_strdup(trace ? trace : proc_path("/proc/self/fd/", reply->file, "").text));
    if (!paths->len)
        return fail(error, "no part of '%s' is there", parts);
    g_ptr_array_add(paths, NULL);
    reporting->running = message_get(reply, "text");
    reporting->is_fleeting = !parts && !trace;
    return reporting_write(reporting, (const char *const *)paths->pdata, error);
}

/* What the command line asks of a run. */
struct asking {
    struct reporting reporting;
    gboolean keeps_waiting;
    char *backend, *from, *length;
};

static bool check_words(const struct asking *asking, int argc, char *const *argv, GError **error)
{
    static const char *const commands[] = {"report", "dump", "pause", "resume", "filter", NULL};
    if (!is_run_name(argv[1]))
        return fail(error, "'%s' is not a process id; `simtrack attach` lists the runs that listen", argv[1]);
    if (argc < 3 || !g_strv_contains(commands, argv[2]))
        return fail(error, "after the process id, give report, dump, pause, resume or filter");
    if (argc != (strcmp(argv[2], "filter") ? 3 : 4))
        return fail(error, "filter takes one REGEX=LEVEL, and the other commands take only flags");
    if ((asking->from || asking->length) && strcmp(argv[2], "resume") != 0)
        return fail(error, "--from and --for are for resume");
    return !asking->backend || (strcmp(argv[2], "dump") != 0 && strcmp(argv[2], "report") != 0) ||
           fail(error, "--backend is for pause, resume and filter");
}

static bool ask(struct asking *asking, int argc, char *const *argv, GError **error)
{
    if (!check_words(asking, argc, argv, error))
        return false;
    bool reports = !strcmp(argv[2], "report");
    if (reports && !reporting_choose_view(&asking->reporting, error))
        return false;
    struct message request = MESSAGE_INIT, reply = MESSAGE_INIT;
    message_add(&request, "command", argv[2]);
    message_add(&request, "filter", argc > 3 ? argv[3] : NULL);
    message_add(&request, "backend", asking->backend);
    message_add(&request, "from", asking->from);
    message_add(&request, "for", asking->length);
    message_add(&request, "keep-waiting", asking->keeps_waiting ? "" : NULL);
    bool is_done = ask_run(argv[1], &request, PATIENCE_SECONDS, &reply, error) &&
                   (!reports || write_report(&asking->reporting, &reply, error));
    if (is_done && !reports)
        print_line(g_string_new(message_get(&reply, "text")));
    message_clear(&request);
    message_clear(&reply);
    return is_done;
}

int command_attach(int argc, char **argv)
{
    struct asking asking = {0};
    const GOptionEntry entries[] = {
        {"keep-waiting", 0, 0, G_OPTION_ARG_NONE, &asking.keeps_waiting,
         "do not let a run with --simtrack-wait start yet", NULL},
        {"backend", 0, 0, G_OPTION_ARG_FILENAME, &asking.backend, "pause, resume or filter only this one",
         "NAME"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &asking.from, "resume at this time of the model's", "TIME"},
        {"for", 0, 0, G_OPTION_ARG_FILENAME, &asking.length, "resume, and pause again after this long",
         "TIME"},
        {0},
    };
    reporting_init(&asking.reporting, entries);
    bool reports = argc > 2 && !strcmp(argv[2], "report");
    int status = STATUS_ERROR;
    GError *error = NULL;
    if (command_parse(&argc, &argv, "[PID COMMAND]", summary,
                      reports ? stats_flags_entries(&asking.reporting.flags) : entries, NULL))
        status = (argc < 2 ? list(&error) : ask(&asking, argc, argv, &error)) ? STATUS_OK
                                                                              : command_fail_with(error);
    reporting_clear(&asking.reporting);
    g_free(asking.backend);
    g_free(asking.from);
    g_free(asking.length);
    return status;
}
