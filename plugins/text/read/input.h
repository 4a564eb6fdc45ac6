/* A text input that is being read into a recording, and complaints that say at which line they arose. */
#ifndef TEXT_INPUT_H
#define TEXT_INPUT_H

#include "base/lines.h"
#include "import/recording.h"

struct text_input {
    struct recording *recording;
    char *name;
    struct lines lines;
    uint64_t place; /* of what is being read: its line, or its first byte */
    bool is_binary, has_failed;
    bool is_interrupted;             /* a rehearsal found that a signal had ended its stream */
    struct bookmark *rehearsed_from; /* NULL but in a rehearsal */
    GArray *complaints;
};

/* Takes over the descriptor. */
void text_input_init(struct text_input *input, struct recording *recording, const struct input *from);
void text_input_clear(struct text_input *input);

/* As lines_next, but it refuses the recording at an error, and gives NULL after any failure. */
char *text_input_line(struct text_input *input);
/* The line that was taken last, with the blanks that it started with. */
const char *text_input_with_indent(const struct text_input *input, const char *line);
/* In place of lines: the next bytes, which last until the next call. 0 at the end or after any failure. */
size_t text_input_bytes(struct text_input *input, const uint8_t **bytes);

/* What is read between these two is read again, and only a refusal is reported the first time. The rest of a
 * pipe is copied to a temporary file for it. */
void text_input_rehearse(struct text_input *input);
void text_input_rewind(struct text_input *input);

/* These stop the reading at this line, and return false. After a bad line, what came before it stands. */
bool text_input_bad_line(struct text_input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool text_input_refuse(struct text_input *input, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The run is unfinished, for this reason. */
bool text_input_end_early(struct text_input *input, const char *reason);
/* Counts this line towards one warning for all with the same `complaint`, a constant. Returns false. */
bool text_input_complain(struct text_input *input, const char *complaint);
/* Complains of a line that is no event. */
void text_input_pass_over(struct text_input *input, bool hides_event);
void text_input_report_complaints(struct text_input *input);

#endif
