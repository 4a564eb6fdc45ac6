/* The parts of a line in simtrack's own format, and the header and declarations that must come before it. */
#ifndef TEXT_LINE_H
#define TEXT_LINE_H

#include "text/write/output.h"

/* Writes the header, if no stream has yet, and the lines that were held back for it. */
void line_start_tracing(struct text_stream *stream, uint64_t tick);
/* Writes `text`, a line without its stamp, at once or else when tracing starts. */
void line_write_or_hold(struct text_stream *stream, uint64_t tick, const char *text, size_t subject_length,
                        bool is_cut);
void line_forget_held_cuts(struct text_stream *stream);

void line_declare(struct text_stream *stream, struct text_node *node, uint64_t tick, bool is_filtered);
/* The node, for use in a line. One that is filtered out is declared only now, so that the rest stay unseen.
 */
struct text_node *line_mention(struct text_stream *stream, const simtrack_node *node, uint64_t tick);

void line_set_tick(struct text_stream *stream, uint64_t tick);

static inline char *line_path(char *out, const struct text_node *node)
{
    if (G_UNLIKELY(node->length > SPELL_SLACK))
        return spell_bytes(out, node->path, node->length);
    memcpy(out, node->path, SPELL_SLACK);
    return out + node->length;
}

static inline char *line_stamp(struct text_stream *stream, uint64_t tick)
{
    if (tick != stream->tick)
        line_set_tick(stream, tick);
    char *out = text_cursor(stream);
    memcpy(out, stream->stamp, sizeof stream->stamp);
    return out + stream->stamp_length;
}

/* Writes "TICK TRACE PATH". A node's `data` holds its text_node once it is declared. */
static inline char *line_start(struct text_stream *stream, const simtrack_node *node, simtrack_data *data,
                               uint64_t tick)
{
    const struct text_node *known = data ? data->pointer : NULL;
    if (G_UNLIKELY(!known))
        known = line_mention(stream, node, tick);
    return line_path(line_stamp(stream, tick), known);
}

char *line_label(struct text_stream *stream, char *out, const simtrack_label *label);
/* Writes " NAME=VALUE" for each. */
char *line_args(char *out, const simtrack_arg *args, size_t count);

#endif
