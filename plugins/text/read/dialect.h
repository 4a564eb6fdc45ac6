/* What the reader needs from each of the two text formats. */
#ifndef TEXT_DIALECT_H
#define TEXT_DIALECT_H

#include "text/read/input.h"

struct text_dialect {
    /* Whether the line is meant as one of this format's, be it right or wrong. */
    bool (*claims)(const char *line);
    /* The same, for a line that only the lines before it can show to be so. May be NULL. */
    bool (*claims_by_now)(void *self, const char *line);
    /* Describes the recording, and returns the state that the other functions take. `header` is the line
     * that starts with TEXT_HEADER, if there is one. A dialect with `next` gets its first line instead. */
    void *(*open)(struct text_input *input, struct source *source, char *header);
    /* Reads a line that it claims into a zeroed event. False if that gives no event. */
    bool (*parse)(void *self, char *line, struct event *event);
    /* In place of `parse`, for one that reads the input itself: as a source's. */
    bool (*next)(void *self, struct event *event);
    /* After the last line. May be NULL. */
    void (*finish)(void *self);
    void (*free)(void *self);
};

extern const struct text_dialect text_native_dialect, text_gwr_dialect;

/* Whether one of our own lines seems to follow other text, as after a print with no newline. */
bool text_hides_event(const char *line);

#endif
