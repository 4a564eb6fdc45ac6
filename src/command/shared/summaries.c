#include "command/shared/summaries.h"

#include <config.h>

#include "base/errors.h"
#include "base/text.h"
#include "command/shared/progress.h"
#include "command/shared/replaying.h"
#include "summary/read_json.h"

enum { EVENTS_PER_STEP = 65536 };

static bool is_summary(const struct input *file)
{
    g_autofree char *head = g_strndup((const char *)file->head, file->head_size);
    const char *start = text_skip_bom(head);
    return start[strspn(start, " \t\r\n")] == '{' || view_for_file(file->name).format == FORMAT_JSON ||
           g_str_has_prefix(start, "<!DOCTYPE html>");
}

static struct summary *read_summary(struct input *file, GError **error)
{
    g_autoptr(GString) text = input_read_whole(file, SIZE_MAX, error);
    if (!text)
        return NULL;
#if HAVE_JSON_GLIB
    struct summary *summary = summary_parse(text->str, text->len, &summary_schema, error);
#else
    struct summary *summary = NULL;
    fail(error, "reading a summary needs json-glib, which this simtrack was built without; give the trace");
#endif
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
        input->recording = recording_open(built_in_readers, paths, path_count, error);
    } else if (!input_open(&file, paths[0], error)) {
        return false;
    } else if (is_summary(&file)) {
        input->summary = read_summary(&file, error);
    } else {
        input->recording = recording_of_inputs(built_in_readers, &file, 1, error);
    }
    return input->recording || input->summary;
}

bool check_no_replay_flags(const struct stats_flags *flags, GError **error)
{
    const char *given = stats_flags_for_replay(flags);
    return !given || fail(error, "--%s needs a trace: the figures of a summary are fixed", given);
}

bool run_input_start(struct run_input *input, const struct stats_flags *flags,
                     const simtrack_backend *observer, void *user, GError **error)
{
    if (!input->recording)
        return true;
    input->options = simtrack_options_new();
    simtrack_options_ignore_environment(input->options);
    simtrack_options_set(input->options, "signals", "off");
    if (observer)
        simtrack_options_add_backend(input->options, observer, user);
    stats_flags_set_options(flags, input->options, observer ? observer->name : NULL);
    input->replay = library_replay(&input->recording, NULL, 1, input->options, error);
    if (input->replay)
        library_hand_over_summary(replay_tracker(input->replay), &input->summary);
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
    command_print_warnings(input->recording);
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

static void name_file(GError **error, const char *path)
{
    if (error && *error && !strstr((*error)->message, path))
        g_prefix_error(error, "%s: ", path);
}

bool read_each_run(const char *const *paths, size_t count, const struct stats_flags *flags,
                   summary_taker *take, void *data, GError **error)
{
    const char *from = stats_flags_value(flags, "from");
    bool has_recording = false, has_time = false;
    for (size_t i = 0; i < count; i++) {
        struct run_input input;
        bool is_read = run_input_open(&input, &paths[i], 1, error) &&
                       run_input_start(&input, flags, NULL, NULL, error) && run_input_finish(&input, error);
        if (is_read) {
            has_recording |= input.recording != NULL;
            has_time |= input.summary->ticks > 0;
            take(g_steal_pointer(&input.summary), paths[i], data);
        }
        run_input_close(&input);
        if (!is_read) {
            name_file(error, paths[i]);
            return false;
        }
    }
    if (!has_recording)
        return check_no_replay_flags(flags, error);
    return !from || has_time || fail(error, "--stats-from %s leaves nothing of any run to compare", from);
}

char *words_for_recording(const char *const *paths, const char *time_unit, const char *map)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (; *paths; paths++)
        g_ptr_array_add(words, g_strconcat(**paths == '-' && (*paths)[1] ? "./" : "", *paths, NULL));
    if (time_unit)
        g_ptr_array_add(words, g_strconcat("--time-unit=", time_unit, NULL));
    if (map)
        g_ptr_array_add(words, g_strconcat("--map=", map, NULL));
    g_ptr_array_add(words, NULL);
    return words_for_shell((const char *const *)words->pdata);
}
