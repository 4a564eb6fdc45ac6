#include "base/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define READ_SIZE (64U << 10)
#define BUFFER_SIZE (MAX_LINE_SIZE + 2 * READ_SIZE)

void lines_init(struct lines *lines, const struct input *input)
{
    *lines = (struct lines){.fd = input->fd,
                            .parked = input->parked,
                            .buffer = g_malloc(BUFFER_SIZE),
                            .end = input->head_size,
                            .position = input->head_size};
    memcpy(lines->buffer, input->head, input->head_size);
}

void lines_clear(struct lines *lines)
{
    close(lines->fd);
    g_free(lines->parked);
    g_free(lines->buffer);
}

static ssize_t read_some(const struct lines *lines)
{
    char *room = lines->buffer + lines->end;
    return lines->parked ? parked_file_read(lines->parked, room, READ_SIZE, lines->position)
                         : input_read(lines->fd, room, READ_SIZE);
}

static void read_more(struct lines *lines)
{
    if (lines->start) {
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
        lines->end -= lines->start;
        lines->start = 0;
    }
    ssize_t size = read_some(lines);
    if (size < 0) {
        lines->error = errno;
        size = 0;
    }
    lines->at_end = !size;
    lines->end += (size_t)size;
    lines->position += (uint64_t)size;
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
static size_t measure_line(struct lines *lines, bool *has_escape)
{
    for (size_t length = 0;;) {
        char *line = lines->buffer + lines->start;
        size_t size = lines->end - lines->start;
        line[size] = '\n';
        length += strcspn(line + length, "\n\r\033");
        if (length == size && !lines->at_end && length <= MAX_LINE_SIZE) {
            read_more(lines);
        } else if (line[length] == '\n' || line[length] == '\r') {
            return length;
        } else {
            *(line[length] ? has_escape : &lines->has_nul) = true;
            length++;
        }
    }
}

/* A lone CR ends a line too. Where there are line feeds it belongs to a progress bar, and is not counted. */
static void count_line(struct lines *lines, size_t length, char ending)
{
    bool completes_crlf = lines->follows_return && !length && ending == '\n';
    if (!completes_crlf && !(lines->follows_return && lines->has_line_feeds))
        lines->number++;
    lines->follows_return = ending == '\r';
    lines->has_line_feeds |= ending == '\n';
}

static char *trim(char *line, size_t length)
{
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    line[length] = '\0';
    line = text_skip_bom(line);
    while (*line == ' ' || *line == '\t')
        line++;
    return line;
}

char *lines_next(struct lines *lines)
{
    while (!lines->error && !(lines->at_end && lines->start == lines->end)) {
        bool has_escape = lines->has_nul = false;
        size_t length = measure_line(lines, &has_escape);
        char *line = lines->buffer + lines->start;
        lines->has_newline = lines->start + length < lines->end;
        /* Half of a line may read as another event. */
        if (!lines->has_newline && (!length || (lines->at_end && input_is_ended_early(lines->fd))))
            break;
        lines->start += length + lines->has_newline;
        count_line(lines, length, line[length]);
        if (length > MAX_LINE_SIZE)
            lines->error = LINE_TOO_LONG;
        line[length] = '\0';
        line = trim(line, has_escape ? remove_colours(line, length) : length);
        if (!lines->error && (*line || lines->has_nul))
            return line;
    }
    return NULL;
}

size_t lines_take_bytes(struct lines *lines, const uint8_t **bytes)
{
    if (lines->start == lines->end && !lines->at_end)
        read_more(lines);
    size_t size = lines->end - lines->start;
    *bytes = (const uint8_t *)lines->buffer + lines->start;
    lines->start = lines->end;
    return size;
}

char *lines_look_ahead(struct lines *lines, const char *prefix)
{
    while (!lines->at_end && lines->end - lines->start < MAX_LINE_SIZE)
        read_more(lines);
    char *first = lines->buffer + lines->start, *end = lines->buffer + lines->end;
    *end = '\0';
    for (char *found = first; (found = memmem(found, (size_t)(end - found), prefix, strlen(prefix))); found++)
        if (found == first || found[-1] == '\n' || found[-1] == '\r')
            return g_strchomp(g_strndup(found, strcspn(found, "\r\n")));
    return NULL;
}
