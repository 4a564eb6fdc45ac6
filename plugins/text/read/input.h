/* The lines of a text input, however it was saved, and complaints that say where they are. */
#ifndef TEXT_INPUT_H
#define TEXT_INPUT_H

#include "replay/source.h"

#define TEXT_MAX_LINE (1U << 20)

struct text_input {
    struct recording *recording;
    char *name;
    int fd;
    char *buffer;
    size_t start, end; /* of what is not yet taken */
    bool at_end, has_failed;
    bool follows_return, has_line_feeds;
    GArray *tallies;
    /* Of the line that was taken last: */
    uint64_t line_number;
    bool has_newline, has_nul;
};

/* Takes over the descriptor. */
void text_input_init(struct text_input *input, struct recording *recording, const struct input *from);
void text_input_clear(struct text_input *input);

/* The next line that is not blank, trimmed and without colours. It may be changed in place, and lasts until
 * the next call. NULL at the end or after a failure. */
char *text_input_line(struct text_input *input);
/* A copy of the first line that starts with `prefix`, among the next TEXT_MAX_LINE bytes; or NULL. */
char *text_input_look_ahead(struct text_input *input, const char *prefix);

/* These stop the reading at this line, and return false. After a bad line, what came before it stands. */
bool text_input_bad_line(struct text_input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool text_input_refuse(struct text_input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Counts this line towards one warning for all with the same `complaint`, a constant. Returns false. */
bool text_input_tally(struct text_input *input, const char *complaint);
void text_input_report_tallies(struct text_input *input);

#endif
