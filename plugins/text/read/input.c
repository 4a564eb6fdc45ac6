#include "text/read/input.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define READ_SIZE (64U << 10)
#define BUFFER_SIZE (TEXT_MAX_LINE + 2 * READ_SIZE)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct tally {
    const char *complaint;
    uint64_t first_line, count;
};

void text_input_init(struct text_input *input, struct recording *recording, const struct input *from)
{
    *input = (struct text_input){
        .recording = recording,
        .name = g_strdup(from->name),
        .fd = from->fd,
        .buffer = g_malloc(BUFFER_SIZE),
        .end = from->head_size,
        .tallies = g_array_new(false, false, sizeof(struct tally)),
    };
    memcpy(input->buffer, from->head, from->head_size);
    recording->position = from->head_size;
}

void text_input_clear(struct text_input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    g_array_unref(input->tallies);
    g_free(input->buffer);
    g_free(input->name);
}

static void read_more(struct text_input *input)
{
    if (input->start) {
        memmove(input->buffer, input->buffer + input->start, input->end - input->start);
        input->end -= input->start;
        input->start = 0;
    }
    ssize_t size;
    while ((size = read(input->fd, input->buffer + input->end, READ_SIZE)) < 0) {
        if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            text_input_refuse(input, "cannot read: %s", g_strerror(errno));
            size = 0;
            break;
        }
    }
    input->at_end = !size;
    input->end += (size_t)size;
    input->recording->position += (uint64_t)size;
}

/* Returns the new length. */
static size_t remove_colours(char *line, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        size_t last =
            line[i] == '\033' && line[i + 1] == '[' ? i + 2 + strspn(line + i + 2, "0123456789;") : i;
        if (last > i && line[last] == 'm')
            i = last;
        else
            line[kept++] = line[i];
    }
    return kept;
}

/* The length of the next line, without its end. */
static size_t measure_line(struct text_input *input, bool *has_escape)
{
    for (size_t length = 0;;) {
        char *line = input->buffer + input->start;
        size_t size = input->end - input->start;
        line[size] = '\n';
        length += strcspn(line + length, "\n\r\033");
        if (length == size && !input->at_end && length <= TEXT_MAX_LINE) {
            read_more(input);
        } else if (line[length] == '\n' || line[length] == '\r') {
            return length;
        } else {
            *(line[length] ? has_escape : &input->has_nul) = true;
            length++;
        }
    }
}

/* A lone CR ends a line too. Where there are line feeds it belongs to a progress bar, and is not counted. */
static void count_line(struct text_input *input, size_t length, char ending)
{
    bool completes_crlf = input->follows_return && !length && ending == '\n';
    if (!completes_crlf && !(input->follows_return && input->has_line_feeds))
        input->line_number++;
    input->follows_return = ending == '\r';
    input->has_line_feeds |= ending == '\n';
}

static char *trim(char *line, size_t length)
{
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    line[length] = '\0';
    if (line[0] == BYTE_ORDER_MARK[0] && g_str_has_prefix(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    while (*line == ' ' || *line == '\t')
        line++;
    return line;
}

char *text_input_line(struct text_input *input)
{
    while (!input->has_failed && !(input->at_end && input->start == input->end)) {
        bool has_escape = input->has_nul = false;
        size_t length = measure_line(input, &has_escape);
        char *line = input->buffer + input->start;
        input->has_newline = input->start + length < input->end;
        if (!length && !input->has_newline)
            break;
        input->start += length + input->has_newline;
        count_line(input, length, line[length]);
        if (length > TEXT_MAX_LINE)
            text_input_refuse(input, "the line is longer than the limit of %u bytes", TEXT_MAX_LINE);
        line[length] = '\0';
        line = trim(line, has_escape ? remove_colours(line, length) : length);
        if (!input->has_failed && (*line || input->has_nul))
            return line;
    }
    return NULL;
}

char *text_input_look_ahead(struct text_input *input, const char *prefix)
{
    while (!input->at_end && input->end - input->start < TEXT_MAX_LINE)
        read_more(input);
    char *first = input->buffer + input->start, *end = input->buffer + input->end;
    *end = '\0';
    for (char *found = first; (found = memmem(found, (size_t)(end - found), prefix, strlen(prefix))); found++)
        if (found == first || found[-1] == '\n' || found[-1] == '\r')
            return g_strchomp(g_strndup(found, strcspn(found, "\r\n")));
    return NULL;
}

bool text_input_bad_line(struct text_input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!input->has_failed)
        recording_damage(input->recording, "%s:%" PRIu64 ": bad line: %s", input->name, input->line_number,
                         cause);
    input->has_failed = true;
    return false;
}

bool text_input_refuse(struct text_input *input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!input->has_failed)
        recording_refuse(input->recording, "%s:%" PRIu64 ": %s", input->name, input->line_number, cause);
    input->has_failed = true;
    return false;
}

bool text_input_tally(struct text_input *input, const char *complaint)
{
    guint i = 0;
    while (i < input->tallies->len && g_array_index(input->tallies, struct tally, i).complaint != complaint)
        i++;
    if (i == input->tallies->len)
        g_array_append_vals(input->tallies, &(struct tally){complaint, input->line_number, 0}, 1);
    g_array_index(input->tallies, struct tally, i).count++;
    return false;
}

void text_input_report_tallies(struct text_input *input)
{
    for (guint i = 0; i < input->tallies->len; i++) {
        const struct tally *tally = &g_array_index(input->tallies, struct tally, i);
        recording_warn(input->recording, "%s:%" PRIu64 ": %s (%" PRIu64 " %s)", input->name,
                       tally->first_line, tally->complaint, tally->count,
                       tally->count == 1 ? "line" : "lines in all");
    }
    g_array_set_size(input->tallies, 0);
}
