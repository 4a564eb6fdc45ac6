/* Opens a run's files with the reader for their format, and keeps what the reader finds. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "core/errors.h"
#include "replay/replay.h"

#define MAX_WARNINGS 100

struct replay_node *recording_node(struct recording *recording, const char *path, simtrack_node_kind kind,
                                   const char *unit)
{
    struct replay_node *node = g_hash_table_lookup(recording->nodes, path);
    if (node && node->kind != kind) {
        recording_refuse(recording, "%s: %.200s is used as two kinds of node", recording->name, path);
        return NULL;
    }
    if (node)
        return node;
    if (g_hash_table_size(recording->nodes) >= REPLAY_MAX_NODES) {
        recording_refuse(recording, "%s: it has more than the limit of %u nodes", recording->name,
                         REPLAY_MAX_NODES);
        return NULL;
    }
    unit = unit ? unit : "";
    node = g_malloc0(sizeof *node + strlen(path) + strlen(unit) + 2);
    char *own_path = (char *)(node + 1), *own_unit = stpcpy(own_path, path) + 1;
    stpcpy(own_unit, unit);
    *node = (struct replay_node){.path = own_path, .kind = kind, .unit = own_unit};
    g_hash_table_insert(recording->nodes, own_path, node);
    return node;
}

G_GNUC_PRINTF(2, 0)
static void add_warning(struct recording *recording, const char *format, va_list arguments)
{
    if (recording->warnings->len < MAX_WARNINGS)
        g_ptr_array_add(recording->warnings, g_strdup_vprintf(format, arguments));
}

void recording_warn(struct recording *recording, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(recording, format, arguments);
    va_end(arguments);
}

void recording_damage(struct recording *recording, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(recording, format, arguments);
    va_end(arguments);
    recording->caveats |= SIMTRACK_CAVEAT_DAMAGED;
    recording->has_damage = true;
}

void recording_refuse(struct recording *recording, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&recording->refusal, format, arguments);
    va_end(arguments);
}

void recording_warn_of_ending(struct recording *recording)
{
    const char *name = recording->name;
    if (recording->has_damage)
        recording_warn(recording, "%s is damaged; %" PRIu64 " %s recovered", name, recording->events,
                       recording->events == 1 ? "event was" : "events were");
    else if (recording->ending)
        recording_warn(recording, "%s is unfinished: %s", name, recording->ending);
    else if (recording->caveats & (SIMTRACK_CAVEAT_UNFINISHED | SIMTRACK_CAVEAT_DAMAGED))
        recording_warn(recording, "%s was made from an unfinished or damaged recording", name);
    if (recording->caveats & SIMTRACK_CAVEAT_DROPPED)
        recording_warn(recording, "%s lacks events that were dropped after a write error", name);
}

static bool unreadable(const char *name, GError **error)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot read '%s': %s", name,
                g_strerror(errno));
    return false;
}

bool recording_input_open(struct input *input, const char *path, GError **error)
{
    bool is_standard = !strcmp(path, "-");
    input->name = (char *)(is_standard ? "standard input" : path);
    input->fd = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->fd < 0)
        return unreadable(input->name, error);
    for (ssize_t count = 1; count && input->head_size < sizeof input->head;) {
        count = read(input->fd, input->head + input->head_size, sizeof input->head - input->head_size);
        if (count < 0 && errno != EINTR) {
            unreadable(input->name, error);
            close(input->fd);
            return false;
        }
        input->head_size += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static void free_source(gpointer source)
{
    ((struct source *)source)->free(source);
}

static struct recording *recording_new(const struct input *inputs, size_t count)
{
    struct recording *recording = g_new0(struct recording, 1);
    recording->name = count > 1 ? g_strdup_printf("the run in %s and %zu more", inputs->name, count - 1)
                                : g_strdup(inputs->name);
    recording->sources = g_ptr_array_new_with_free_func(free_source);
    recording->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    recording->warnings = g_ptr_array_new_with_free_func(g_free);
    recording->replay_unit = (simtrack_time_unit){1, 1, "1ns"};
    return recording;
}

/* A run that is killed as it opens a part leaves an empty one. */
static bool are_parts(const struct input *inputs, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (inputs[i].head_size && !perfetto_recognises(&inputs[i]))
            return fail(error,
                        "%s is not a part of a rolled-over trace; `simtrack merge` joins different runs",
                        inputs[i].name);
    return true;
}

struct recording *recording_open(const char *const *paths, size_t path_count, GError **error)
{
    if (!path_count) {
        fail(error, "there is no file to read");
        return NULL;
    }
    struct recording *recording = NULL;
    struct input *inputs = g_new0(struct input, path_count);
    size_t count = 0;
    while (count < path_count && recording_input_open(&inputs[count], paths[count], error))
        count++;
    if (count < path_count || (count > 1 && !are_parts(inputs, count, error))) {
        while (count)
            close(inputs[--count].fd);
    } else {
        recording = recording_of_inputs(inputs, count, error);
    }
    g_free(inputs);
    return recording;
}

struct recording *recording_of_inputs(struct input *inputs, size_t count, GError **error)
{
    struct recording *recording = recording_new(inputs, count);
    if (count > 1 || perfetto_recognises(inputs))
        perfetto_read(recording, inputs, count);
    else
        text_read(recording, inputs);
    if (!recording->refusal)
        return recording;
    g_propagate_error(error, g_steal_pointer(&recording->refusal));
    recording_free(recording);
    return NULL;
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    g_ptr_array_unref(recording->sources);
    if (recording->free_reader)
        recording->free_reader(recording->reader);
    g_hash_table_unref(recording->nodes);
    g_ptr_array_unref(recording->warnings);
    g_clear_error(&recording->refusal);
    g_free(recording->name);
    g_free(recording->time_unit);
    g_free(recording->settings);
    g_free(recording->ending);
    g_free(recording);
}
