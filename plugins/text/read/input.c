#include "text/read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"

struct complaint {
    const char *text;
    uint64_t first_place, count;
};

struct bookmark {
    struct lines lines;
    off_t offset;
    char buffer[];
};

void text_input_init(struct text_input *input, struct recording *recording, const struct input *from)
{
    *input = (struct text_input){.recording = recording,
                                 .name = g_strdup(from->name),
                                 .complaints = g_array_new(false, false, sizeof(struct complaint))};
    lines_init(&input->lines, from);
}

void text_input_clear(struct text_input *input)
{
    lines_clear(&input->lines);
    g_array_unref(input->complaints);
    g_free(input->name);
}

/* ---- Reading */

static void note_progress(struct text_input *input)
{
    input->recording->position = input->lines.position;
    if (input->lines.error == LINE_TOO_LONG)
        text_input_refuse(input, "the line is longer than the limit of %u bytes", MAX_LINE_SIZE);
    else if (input->lines.error)
        text_input_refuse(input, "cannot read: %s", g_strerror(input->lines.error));
}

char *text_input_line(struct text_input *input)
{
    char *line = input->has_failed ? NULL : lines_next(&input->lines);
    input->place = input->lines.number;
    note_progress(input);
    /* Half of a line may read as another event. */
    return input->is_interrupted && !input->lines.has_newline ? NULL : line;
}

const char *text_input_with_indent(const struct text_input *input, const char *line)
{
    while (line > input->lines.buffer && (line[-1] == ' ' || line[-1] == '\t'))
        line--;
    return line;
}

size_t text_input_bytes(struct text_input *input, const uint8_t **bytes)
{
    size_t size = lines_take_bytes(&input->lines, bytes);
    note_progress(input);
    return input->has_failed ? 0 : size;
}

/* Puts a temporary file in the place of what a pipe has yet to give. */
static void spool(struct text_input *input)
{
    struct lines *lines = &input->lines;
    struct input rest = {.name = input->name, .fd = lines->fd};
    ssize_t size = input_read(rest.fd, rest.head, sizeof rest.head);
    if (size < 0) {
        lines->error = errno;
        return;
    }
    rest.head_size = (size_t)size;
    int stream = fcntl(rest.fd, F_DUPFD_CLOEXEC, 0);
    g_autoptr(GError) error = NULL;
    if (!input_make_regular(&rest, &error)) {
        recording_refuse(input->recording, "%s", error->message);
        input->has_failed = true;
    }
    input->is_interrupted = input_is_ended_early(stream);
    close(stream);
    lines->fd = rest.fd;
    lseek(lines->fd, 0, SEEK_SET);
}

void text_input_rehearse(struct text_input *input)
{
    struct lines *lines = &input->lines;
    if (!lines->at_end && !lines->parked && !descriptor_is_regular(lines->fd))
        spool(input);
    struct bookmark *mark = input->rehearsed_from = g_malloc(sizeof *mark + lines->end);
    mark->lines = *lines;
    mark->offset = lseek(lines->fd, 0, SEEK_CUR);
    memcpy(mark->buffer, lines->buffer, lines->end);
}

void text_input_rewind(struct text_input *input)
{
    g_autofree struct bookmark *mark = g_steal_pointer(&input->rehearsed_from);
    struct lines *lines = &input->lines;
    *lines = mark->lines;
    memcpy(lines->buffer, mark->buffer, lines->end);
    if (!lines->at_end && !lines->parked && lseek(lines->fd, mark->offset, SEEK_SET) < 0)
        lines->error = errno;
    input->has_failed = input->recording->refusal;
}

/* ---- Complaints */

static char *name_place(const struct text_input *input, uint64_t place)
{
    return g_strdup_printf("%s:%s%" PRIu64, input->name, input->is_binary ? " byte " : "", place);
}

static const char *item_name(const struct text_input *input)
{
    return input->is_binary ? "event" : "line";
}

bool text_input_bad_line(struct text_input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = name_place(input, input->place);
    if (!input->has_failed && !input->rehearsed_from)
        recording_damage(input->recording, "%s: bad %s: %s", place, item_name(input), cause);
    input->has_failed = true;
    return false;
}

bool text_input_refuse(struct text_input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = name_place(input, input->place);
    if (!input->has_failed)
        recording_refuse(input->recording, "%s: %s", place, cause);
    input->has_failed = true;
    return false;
}

bool text_input_end_early(struct text_input *input, const char *reason)
{
    if (!input->has_failed && !input->rehearsed_from) {
        input->recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
        input->recording->ending =
            g_strdup_printf("%s, at %s %" PRIu64, reason, input->is_binary ? "byte" : "line", input->place);
    }
    input->has_failed = true;
    return false;
}

bool text_input_complain(struct text_input *input, const char *complaint)
{
    if (input->rehearsed_from)
        return false;
    guint i = 0;
    while (i < input->complaints->len &&
           g_array_index(input->complaints, struct complaint, i).text != complaint)
        i++;
    if (i == input->complaints->len)
        g_array_append_vals(input->complaints, &(struct complaint){complaint, input->place, 0}, 1);
    g_array_index(input->complaints, struct complaint, i).count++;
    return false;
}

void text_input_pass_over(struct text_input *input, bool hides_event)
{
    text_input_complain(input, hides_event
                                   ? "ignored: an event after other text; end each print with a newline"
                                   : "ignored: not an event");
}

void text_input_report_complaints(struct text_input *input)
{
    for (guint i = 0; i < input->complaints->len; i++) {
        const struct complaint *complaint = &g_array_index(input->complaints, struct complaint, i);
        g_autofree char *place = name_place(input, complaint->first_place);
        recording_warn(input->recording, "%s: %s (%" PRIu64 " %s%s)", place, complaint->text,
                       complaint->count, item_name(input), complaint->count == 1 ? "" : "s in all");
    }
    g_array_set_size(input->complaints, 0);
}
