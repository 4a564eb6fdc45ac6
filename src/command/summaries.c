#include "command/summaries.h"

#include <errno.h>
#include <unistd.h>

#include "core/errors.h"
#include "output/console.h"
#include "stats/hand_over.h"
#include "stats/view.h"

enum { EVENTS_PER_STEP = 65536 };

GOptionEntry *replay_flags_entries(const GOptionEntry *own, struct replay_flags *flags)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME; /* taken as it is, in any locale */
    const GOptionEntry shared[] = {
        {"stats-from", 0, 0, text, &flags->from, "Leave out what precedes this: ticks, or with a unit",
         "TIME"},
        {"stats-until", 0, 0, text, &flags->until, "Leave out this time and what follows", "TIME"},
        {"from", 0, G_OPTION_FLAG_HIDDEN, text, &flags->from, NULL, NULL},
        {"until", 0, G_OPTION_FLAG_HIDDEN, text, &flags->until, NULL, NULL},
        {"stats-filter-regex", 0, 0, text, &flags->filter_regex, "Measure only matching nodes", "REGEX"},
        {"stats-filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->filters,
         "Set the level of matching nodes", "REGEX=LEVEL"},
        {"stats-level", 0, 0, text, &flags->level, "Set the level of all others", "LEVEL"},
        {"stats-slowest", 0, 0, text, &flags->slowest, "Keep the N slowest journeys (10)", "N"},
        {"stats-names", 0, 0, text, &flags->names, "Pool a lane's names beyond N (64)", "N"},
        {"time-unit", 0, 0, text, &flags->time_unit, "Count in ticks of this length", "UNIT"},
        {"monitor-window-ticks", 0, 0, text, &flags->monitor_window, "Add bandwidth monitors", "N"},
        {"monitor-filter-regex", 0, 0, text, &flags->monitor_filter, "Add them only here", "REGEX"},
    };
    GArray *entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    return (GOptionEntry *)(void *)g_array_free(entries, false);
}

void replay_flags_clear(struct replay_flags *flags)
{
    char *texts[] = {flags->from,         flags->until,          flags->level,
                     flags->filter_regex, flags->slowest,        flags->names,
                     flags->time_unit,    flags->monitor_window, flags->monitor_filter};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(flags->filters);
}

/* Sets those that were given, for `backend` unless it is NULL. Returns the name of the last, or NULL. */
static const char *set_options(simtrack_options *options, const char *backend,
                               const struct named_text *settings, size_t count)
{
    const char *given = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!settings[i].text)
            continue;
        given = settings[i].name;
        g_autofree char *name = backend ? g_strconcat(backend, strchr(given, '-'), NULL) : g_strdup(given);
        simtrack_options_set(options, name, settings[i].text);
    }
    return given;
}

/* The window and the filters, which an observer shares with the stats backend. */
static const char *set_selection(simtrack_options *options, const char *backend,
                                 const struct replay_flags *flags)
{
    const struct named_text settings[] = {{"stats-from", flags->from},
                                          {"stats-until", flags->until},
                                          {"stats-level", flags->level},
                                          {"stats-filter-regex", flags->filter_regex}};
    const char *filtered = NULL;
    simtrack_options_set(options, backend, NULL);
    for (char **filter = flags->filters; filter && *filter; filter++)
        filtered = set_options(options, backend, &(struct named_text){"stats-filter", *filter}, 1);
    const char *given = set_options(options, backend, settings, G_N_ELEMENTS(settings));
    return given ? given : filtered;
}

static const char *apply_flags(simtrack_options *options, const struct replay_flags *flags)
{
    const struct named_text settings[] = {{"stats-slowest", flags->slowest},
                                          {"stats-names", flags->names},
                                          {"time-unit", flags->time_unit},
                                          {"monitor-window-ticks", flags->monitor_window},
                                          {"monitor-filter-regex", flags->monitor_filter}};
    const char *selected = set_selection(options, "stats", flags);
    const char *given = set_options(options, NULL, settings, G_N_ELEMENTS(settings));
    return selected ? selected : given;
}

static bool is_summary(const struct input *file)
{
    g_autofree char *head = g_strndup((const char *)file->head, file->head_size);
    const char *start = head + (g_str_has_prefix(head, "\xef\xbb\xbf") ? 3 : 0);
    return start[strspn(start, " \t\r\n")] == '{' || view_for_file(file->name).format == FORMAT_JSON ||
           g_str_has_prefix(start, "<!DOCTYPE html>");
}

static struct summary *read_summary(const struct input *file, GError **error)
{
    g_autoptr(GString) text = g_string_new_len((const char *)file->head, (gssize)file->head_size);
    char piece[65536];
    for (ssize_t count; (count = read(file->fd, piece, sizeof piece));) {
        if (count > 0) {
            g_string_append_len(text, piece, count);
        } else if (errno != EINTR) {
            fail(error, "cannot read '%s': %s", file->name, g_strerror(errno));
            return NULL;
        }
    }
    struct summary *summary = summary_parse(text->str, text->len, error);
    if (!summary)
        g_prefix_error(error, "%s: ", file->name);
    return summary;
}

/* A lone file is opened only once, since it may be a pipe. */
bool run_input_open(struct run_input *input, const char *const *paths, size_t path_count, GError **error)
{
    *input = (struct run_input){0};
    struct input file = {0};
    if (path_count > 1) {
        input->recording = recording_open(paths, path_count, error);
    } else if (!recording_input_open(&file, paths[0], error)) {
        return false;
    } else if (is_summary(&file)) {
        input->summary = read_summary(&file, error);
        close(file.fd);
    } else {
        input->recording = recording_of_inputs(&file, 1, error);
    }
    return input->recording || input->summary;
}

bool replay_flags_check_unused(const struct replay_flags *flags, GError **error)
{
    simtrack_options *options = simtrack_options_new();
    const char *given = apply_flags(options, flags);
    simtrack_options_free(options);
    return !given || fail(error, "--%s needs a trace: the figures of a summary are fixed", given);
}

bool run_input_start(struct run_input *input, const struct replay_flags *flags,
                     const simtrack_backend *observer, void *user, GError **error)
{
    if (!input->recording)
        return true;
    input->options = simtrack_options_new();
    simtrack_options_ignore_environment(input->options);
    simtrack_options_set(input->options, "signals", "off");
    apply_flags(input->options, flags);
    if (observer) {
        simtrack_options_add_backend(input->options, observer, user);
        set_selection(input->options, observer->name, flags);
    }
    input->replay = replay_new(&input->recording, NULL, 1, input->options, error);
    if (input->replay)
        stats_hand_over(replay_tracker(input->replay), &input->summary);
    return input->replay;
}

bool run_input_finish(struct run_input *input, GError **error)
{
    if (!input->replay)
        return true;
    struct progress progress = {0};
    while (replay_step(input->replay, EVENTS_PER_STEP))
        progress_update(&progress, &input->recording, 1);
    progress_clear(&progress);
    bool finished = replay_finish(g_steal_pointer(&input->replay), error);
    for (guint i = 0; i < input->recording->warnings->len; i++)
        console_report("warning: %s", (const char *)input->recording->warnings->pdata[i]);
    return finished;
}

void run_input_close(struct run_input *input)
{
    if (input->replay)
        replay_finish(input->replay, NULL);
    if (input->recording)
        recording_free(input->recording);
    simtrack_options_free(input->options);
    summary_free(input->summary);
}
