/* simtrack export */
#include <config.h>

#include <signal.h>

#include "base/errors.h"
#include "base/format_names.h"
#include "command/command.h"
#include "command/export/backend.h"
#include "command/shared/replaying.h"
#include "command/shared/summaries.h"

static const char summary[] =
    "Writes a recording as tables: objects, args, stays, activities, waits, values, messages and more.\n"
    "FILE is a trace, its rolled-over parts, a text log or a VCD dump; - is standard input.\n\n"
    "  simtrack export run.pftrace -o run.sqlite\n"
    "  simtrack export run.pftrace -o tables --filter l2 --from 1us --until 2us";

/* The tracker's options that shape the tables, in the order in which `report` applies them. */
static const struct shaping_flag {
    enum flag_id id;
    const char *short_name; /* as `simtrack open` has it, or NULL */
} shaping_flags[] = {
    {FLAG_FROM, "from"},         {FLAG_UNTIL, "until"},         {FLAG_LEVEL, NULL},
    {FLAG_FILTER, NULL},         {FLAG_FILTER_REGEX, "filter"}, {FLAG_TIME_UNIT, NULL},
    {FLAG_MONITOR_WINDOW, NULL}, {FLAG_MONITOR_FILTER, NULL},
};

struct request {
    char *output, *map;
    struct given_flag {
        char *name, **values;
    } given[G_N_ELEMENTS(shaping_flags)];
};

static GArray *list_entries(struct request *request)
{
    const GOptionEntry own[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
                                 "NAME.sqlite for a database, or a folder for CSV files", "OUT"},
                                MAP_ENTRY(&request->map)};
    GArray *entries = g_array_append_vals(g_array_new(true, true, sizeof *own), own, G_N_ELEMENTS(own));
    for (size_t i = 0; i < G_N_ELEMENTS(shaping_flags); i++) {
        const struct shaping_flag *flag = &shaping_flags[i];
        const simtrack_backend_option *option = flag_option(flag->id);
        struct given_flag *given = &request->given[i];
        given->name = flag->id < FLAG_FILE ? g_strdup(option->name)
                                           : g_strconcat(export_backend.name, "-", option->name, NULL);
        GOptionEntry entry = {
            flag->short_name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->values, option->help, option->value};
        if (flag->short_name)
            g_array_append_val(entries, entry);
        entry.long_name = given->name;
        entry.flags = flag->short_name ? G_OPTION_FLAG_HIDDEN : 0;
        g_array_append_val(entries, entry);
    }
    return entries;
}

static void request_clear(struct request *request)
{
    g_free(request->output);
    g_free(request->map);
    for (size_t i = 0; i < G_N_ELEMENTS(request->given); i++) {
        g_free(request->given[i].name);
        g_strfreev(request->given[i].values);
    }
}

static bool choose_format(struct export_target *target, GError **error)
{
    const char *path = target->path;
    const char *suggested = g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : format_suggested_by(path);
    target->format = &csv_format;
    if (!suggested && strcmp(path, "-") != 0)
        return true;
    if (g_strcmp0(suggested, SQLITE_FORMAT_NAME) != 0)
        return fail(
            error, "-o %s: one such file cannot hold the tables; give NAME.sqlite, or a folder for CSV files",
            path);
#if HAVE_SQLITE
    target->format = &sqlite_format;
    return true;
#else
    return fail(
        error,
        "a database needs libsqlite3, which this simtrack was built without; give a folder for CSV files");
#endif
}

static simtrack_options *options_for(const struct request *request, struct export_target *target)
{
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options);
    simtrack_options_add_backend(options, &export_backend, target);
    simtrack_options_set(options, export_backend.name, NULL);
    simtrack_options_set(options, "signals", "off");
    options->map_path = request->map;
    for (size_t i = 0; i < G_N_ELEMENTS(request->given); i++)
        for (char **value = request->given[i].values; value && *value; value++)
            simtrack_options_set(options, request->given[i].name, *value);
    return options;
}

static int export_run(const struct request *request, const char *const *paths, size_t path_count)
{
    struct staging staging;
    struct export_target target = {.path = request->output, .staging = &staging};
    struct run_input input = {0};
    GError *error = NULL;
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */
    command_guard_streams(paths);
    bool is_done = choose_format(&target, &error) && run_input_open(&input, paths, path_count, &error) &&
                   (input.recording ||
                    fail(&error, "%s is a summary, which has no events to export; give the trace", *paths));
    if (is_done) {
        input.options = options_for(request, &target);
        staging_init(&staging, paths);
        is_done = command_replay_staged(&input.recording, NULL, 1, &staging, input.options, &error);
    }
    int status = is_done ? command_replay_status(&input.recording, 1) : command_fail_with(error);
    run_input_close(&input);
    return status;
}

int command_export(int argc, char **argv)
{
    struct request request = {0};
    g_autoptr(GArray) entries = list_entries(&request);
    int status = STATUS_ERROR;
    if (command_parse(&argc, &argv, "FILE... -o OUT", summary, &g_array_index(entries, GOptionEntry, 0),
                      NULL))
        status = argc > 1 && request.output
                     ? export_run(&request, (const char *const *)argv + 1, (size_t)argc - 1)
                     : command_fail("export needs a FILE and -o OUT; see `simtrack export --help`");
    request_clear(&request);
    return status;
}
