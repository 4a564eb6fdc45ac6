#include "import/recording.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/errors.h"

#define MAX_WARNINGS 100

struct recorded_node *recording_node(struct recording *recording, const char *path, simtrack_node_kind kind,
                                     const char *unit)
{
    struct recorded_node *node = g_hash_table_lookup(recording->nodes, path);
    if (node && node->kind != kind) {
        recording_refuse(recording, "%s: %.200s is used as two kinds of node", recording->name, path);
        return NULL;
    }
    if (node)
        return node;
    if (g_hash_table_size(recording->nodes) >= RECORDING_MAX_NODES) {
        recording_refuse(recording, "%s: it has more than the limit of %u nodes", recording->name,
                         RECORDING_MAX_NODES);
        return NULL;
    }
    unit = unit ? unit : "";
    node = g_malloc0(sizeof *node + strlen(path) + strlen(unit) + 2);
    char *own_path = (char *)(node + 1), *own_unit = stpcpy(own_path, path) + 1;
    stpcpy(own_unit, unit);
    *node = (struct recorded_node){.path = own_path, .kind = kind, .unit = own_unit};
    g_hash_table_insert(recording->nodes, own_path, node);
    return node;
}

static void node_free(gpointer data)
{
    struct recorded_node *node = data;
    g_clear_pointer(&node->waits, g_hash_table_unref);
    g_free(node);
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
    recording->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free);
    recording->warnings = g_ptr_array_new_with_free_func(g_free);
    recording->findings = g_ptr_array_new_with_free_func(g_free);
    recording->replay_unit = (simtrack_time_unit){1, 1, "1ns"};
    recording->scale = 1;
    return recording;
}

static bool takes(const struct reader *reader, const struct input *input)
{
    return !reader->recognises || reader->recognises(input);
}

/* The first input that is not empty decides, since a run that is killed as it opens a part leaves an empty
 * one.
 */
static const struct reader *choose_reader(const struct reader *const *readers, const struct input *inputs,
                                          size_t count, GError **error)
{
    const struct input *first = inputs, *end = inputs + count;
    while (first + 1 < end && !first->head_size)
        first++;
    while (*readers && !(count == 1 ? takes(*readers, first)
                                    : (*readers)->has_parts && (!first->head_size || takes(*readers, first))))
        readers++;
    const struct input *stranger = first;
    while (*readers && stranger < end && (!stranger->head_size || takes(*readers, stranger)))
        stranger++;
    if (stranger == end)
        return *readers;
    fail(error, "%s is not a part of a rolled-over trace; `simtrack merge` joins different runs",
         stranger->name);
    return NULL;
}

static void close_inputs(const struct input *inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        close(inputs[i].fd);
        g_free(inputs[i].parked);
    }
}

struct recording *recording_of_inputs(const struct reader *const *readers, struct input *inputs, size_t count,
                                      GError **error)
{
    const struct reader *reader = choose_reader(readers, inputs, count, error);
    if (!reader) {
        close_inputs(inputs, count);
        return NULL;
    }
    struct recording *recording = recording_new(inputs, count);
    recording->reader = reader;
    reader->open(recording, inputs, count);
    if (!recording->refusal)
        return recording;
    g_propagate_error(error, g_steal_pointer(&recording->refusal));
    recording_free(recording);
    return NULL;
}

struct recording *recording_open(const struct reader *const *readers, const char *const *paths,
                                 size_t path_count, GError **error)
{
    if (!path_count) {
        fail(error, "there is no file to read");
        return NULL;
    }
    g_autofree struct input *inputs = g_new0(struct input, path_count);
    for (size_t i = 0; i < path_count; i++) {
        if (!input_open(&inputs[i], paths[i], error)) {
            close_inputs(inputs, i);
            return NULL;
        }
        if (!path_is_standard_input(paths[i]))
            inputs[i].parked = file_park_if_crowded(&inputs[i].fd, paths[i]);
    }
    return recording_of_inputs(readers, inputs, path_count, error);
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    g_ptr_array_unref(recording->sources);
    if (recording->free_shared)
        recording->free_shared(recording->shared);
    g_hash_table_unref(recording->nodes);
    g_ptr_array_unref(recording->warnings);
    g_ptr_array_unref(recording->findings);
    g_clear_error(&recording->refusal);
    g_free(recording->name);
    g_free(recording->time_unit);
    g_free(recording->settings);
    g_free(recording->ending);
    g_free(recording);
}
