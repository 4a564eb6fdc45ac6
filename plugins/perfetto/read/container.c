#include "perfetto/read/container.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "perfetto/read/payload.h"
#include "perfetto/read/seek.h"
#include "perfetto/read/survey.h"

static void part_free(gpointer data)
{
    struct part *part = data;
    close(part->fd);
    g_free(part->parked);
    g_free(part->name);
    g_free(part->tail);
    g_array_unref(part->restarts);
    g_hash_table_unref(part->holes);
    g_free(part->time_unit);
    g_free(part->settings);
    g_free(part);
}

static struct part *part_new(struct container *container, struct input *input)
{
    /* Streams are read side by side, which a pipe does not allow. */
    g_autoptr(GError) error = NULL;
    if (!input_make_regular(input, &error))
        recording_refuse(container->recording, "%s", error->message);
    struct part *part = g_new0(struct part, 1);
    part->name = g_strdup(input->name);
    part->fd = input->fd;
    part->parked = input->parked;
    part->restarts = g_array_new(false, false, sizeof(struct place));
    part->holes = g_hash_table_new(NULL, NULL);
    struct stat status;
    if (part->parked)
        part->size = (uint64_t)part->parked->status.st_size;
    else if (!fstat(input->fd, &status))
        part->size = (uint64_t)status.st_size;
    container->recording->size += part->size;
    return part;
}

static int by_number(gconstpointer a, gconstpointer b)
{
    uint64_t first = (*(struct part *const *)a)->number, second = (*(struct part *const *)b)->number;
    return (first > second) - (first < second);
}

static void check_neighbours(struct recording *recording, const struct part *before, const struct part *after)
{
    bool are_adjacent = after->number == before->number + 1;
    if (!before->number || before->number == after->number ||
        strcmp(before->settings, after->settings) != 0 || before->ns_per_tick != after->ns_per_tick ||
        (are_adjacent && before->link_on && before->link_on != after->link_back))
        recording_refuse(recording,
                         "%s and %s are not parts of one run; `simtrack merge` joins different runs",
                         before->name, after->name);
    else if (!are_adjacent)
        recording_warn(recording, "the parts between %s and %s are missing, and read as a pause",
                       before->name, after->name);
}

static void order_parts(struct container *container)
{
    struct recording *recording = container->recording;
    GPtrArray *parts = container->parts;
    /* A run that was killed as it opened a part leaves one with nothing in it. */
    for (guint i = parts->len; i--;)
        if (!((struct part *)parts->pdata[i])->time_unit)
            g_ptr_array_remove_index(parts, i);
    if (!parts->len) {
        const GPtrArray *warnings = recording->warnings;
        recording_refuse(recording, "%s",
                         warnings->len ? (char *)warnings->pdata[0] : "there is no manifest");
        return;
    }
    g_ptr_array_sort(parts, by_number);
    for (guint i = 1; i < parts->len; i++)
        check_neighbours(recording, parts->pdata[i - 1], parts->pdata[i]);
    const struct part *first = parts->pdata[0];
    recording->time_unit = g_strdup(first->time_unit);
    recording->settings = g_strdup(first->settings);
    recording->part = parts->len == 1 ? first->number : 0;
}

struct container *container_open(struct recording *recording, struct input *inputs, size_t input_count)
{
    struct container *container = g_new0(struct container, 1);
    container->recording = recording;
    container->parts = g_ptr_array_new_with_free_func(part_free);
    container->backlogs = g_array_new(false, true, sizeof(struct backlog));
    for (size_t i = 0; i < input_count; i++) {
        struct part *part = part_new(container, &inputs[i]);
        g_ptr_array_add(container->parts, part);
        if (!recording->refusal)
            part_survey(container, part);
    }
    if (!recording->refusal)
        order_parts(container);
    if (!recording->refusal)
        return container;
    container_free(container);
    return NULL;
}

void container_free(struct container *container)
{
    for (uint32_t i = 0; i < container->backlogs->len; i++) {
        g_list_free_full(container_backlog(container, i)->places.head, g_free);
        g_list_free_full(container_backlog(container, i)->turns.head, g_free);
    }
    g_array_unref(container->backlogs);
    g_ptr_array_unref(container->parts);
    g_clear_pointer(&container->decompressor, libdeflate_free_decompressor);
    g_free(container->stored);
    g_free(container);
}

static bool scan(struct container *container, struct place *place)
{
    for (; container->next_part < container->parts->len; container->next_part++) {
        const struct part *part = container->parts->pdata[container->next_part];
        *place = (struct place){.part = part, .offset = MAX(container->next_offset, part->start)};
        for (gpointer size; (size = g_hash_table_lookup(part->holes, GSIZE_TO_POINTER(place->offset)));)
            place->offset += GPOINTER_TO_SIZE(size);
        uint8_t frame[HEADER_SIZE];
        if (place->offset >= part->end) {
            container->next_offset = 0;
            continue;
        }
        if (!part_read(container->recording, place->part, place->offset, frame, sizeof frame))
            return false;
        if (!header_decode(frame, &place->header) || place->header.size > MAX_CHUNK_SIZE) {
            recording_refuse(container->recording, "%s changed while it was being read", place->part->name);
            return false;
        }
        container->next_offset = place->offset + HEADER_SIZE + place->header.size;
        container->recording->position += HEADER_SIZE + place->header.size;
        return true;
    }
    return false;
}

bool container_next(struct container *container, uint32_t stream, struct place *place)
{
    if (!container->has_checked_restarts)
        seek_plan(container, 0, UINT64_MAX);
    struct backlog *own = container_backlog(container, stream);
    while (!own->places.head && (own->chunks || own->turns.head || own->pieces) && scan(container, place)) {
        if (place->header.stream >= container->backlogs->len)
            continue;
        struct backlog *backlog = container_backlog(container, place->header.stream);
        backlog->chunks -= place->header.form != CHUNK_RESTART;
        if (seek_wants(backlog, place))
            g_queue_push_tail(&backlog->places, memory_copy(place, sizeof *place));
    }
    g_autofree struct place *queued = g_queue_pop_head(&own->places);
    if (queued)
        *place = *queued;
    return queued;
}

bool container_holds(const struct container *container, uint64_t number, uint32_t stream)
{
    const struct part *wanted = &(struct part){.number = number};
    const struct part *const *found =
        (const struct part *const *)bsearch((const void *)&wanted, (const void *)container->parts->pdata,
                                            container->parts->len, sizeof(gpointer), by_number);
    return found && (*found)->streams[stream / 8] >> stream % 8 & 1;
}
