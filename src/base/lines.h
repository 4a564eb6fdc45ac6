/* The lines of a text input, however it was saved: with any line ends, colours or a byte order mark. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/input.h"

#define MAX_LINE_SIZE (1U << 20)
#define LINE_TOO_LONG (-1)

struct lines {
    int fd;
    struct parked_file *parked; /* in place of `fd`, or NULL */
    char *buffer;
    size_t start, end; /* of what is not yet taken */
    uint64_t position; /* bytes read so far */
    int error;         /* that ended the reading: an errno value, LINE_TOO_LONG or 0 */
    bool at_end, follows_return, has_line_feeds;
    /* Of the line that was taken last: */
    uint64_t number;
    bool has_newline, has_nul;
};

/* Takes over the input's descriptor. */
void lines_init(struct lines *lines, const struct input *input);
void lines_clear(struct lines *lines);
/* The next line that is not blank, trimmed and without colours. It may be changed in place, and lasts until
 * the next call. NULL at the end or after an error. */
char *lines_next(struct lines *lines);
/* For an input that is not text: the next bytes, as they are. 0 at the end or after an error. */
size_t lines_take_bytes(struct lines *lines, const uint8_t **bytes);
/* A copy of the first line that starts with `prefix`, among the next MAX_LINE_SIZE bytes; or NULL. */
char *lines_look_ahead(struct lines *lines, const char *prefix);

#endif
