#include "text/read/gwr_binary.h"

#include <string.h>

#include "text/read/capnp.h"

/* The words of an event. Its one pointer leads to the details, for the kinds that have any. */
enum { WORD_ID, WORD_TAG, WORD_OPERAND, EVENT_WORDS };

struct gwr_binary {
    struct text_input *input;
    struct capnp *messages;
    GString *text; /* the last record's */
};

/* The file has no mark of its own. It starts with the packed size of one segment, in one byte or two, and
 * then the tag of a pointer to the struct that follows. */
bool gwr_is_binary(const struct input *input)
{
    const uint8_t *head = input->head;
    return input->head_size > 3 &&
           ((head[0] == 0x10 && head[2] == 0x50) || (head[0] == 0x30 && head[3] == 0x50));
}

static bool unknown(struct text_input *input, const char *what, unsigned number)
{
    return text_input_bad_line(input, "gwr-track 0.13 has no %s %u", what, number);
}

/* A log's reader never sees blanks at the end of a line, and the two forms of one run must be equal. */
static const char *trim_lines(GString *trimmed, const char *text)
{
    g_string_truncate(trimmed, 0);
    for (;; text++) {
        bool ends_line = !*text || *text == '\n';
        while (ends_line && trimmed->len &&
               strchr(*text ? " \t\r" : " \t\r\n", trimmed->str[trimmed->len - 1]))
            g_string_truncate(trimmed, trimmed->len - 1);
        if (!*text)
            return trimmed->str;
        g_string_append_c(trimmed, *text);
    }
}

static bool read_message(struct text_input *input, struct capnp_struct details, struct gwr_record *record)
{
    uint16_t level = (uint16_t)capnp_word(details, 0);
    if (level > SIMTRACK_LEVEL_TRACE - SIMTRACK_LEVEL_ERROR)
        return unknown(input, "level", level);
    record->level = (simtrack_level)(SIMTRACK_LEVEL_ERROR + level);
    record->text = capnp_text(details, 0);
    return true;
}

static bool read_creation(struct text_input *input, struct capnp_struct details, struct gwr_record *record)
{
    static const struct {
        enum gwr_verb verb;
        simtrack_node_kind kind;
    } by_tag[] = {{GWR_NODE, SIMTRACK_NODE_ENTITY},
                  {GWR_NODE, SIMTRACK_NODE_MONITOR},
                  {.verb = GWR_OBJECT},
                  {GWR_NODE, SIMTRACK_NODE_LANE},
                  {.verb = GWR_GROUP}};
    uint16_t tag = (uint16_t)capnp_word(details, 1);
    if (tag >= G_N_ELEMENTS(by_tag))
        return unknown(input, "creation of kind", tag);
    struct capnp_struct created = capnp_child(details, 0);
    record->verb = by_tag[tag].verb;
    record->kind = by_tag[tag].kind;
    record->other = capnp_word(details, 0);
    record->text = capnp_text(created, record->verb == GWR_OBJECT);
    if (record->verb == GWR_OBJECT) {
        record->amount = capnp_word(created, 0);
        record->type = (uint8_t)capnp_word(created, 1);
        record->units = capnp_text(created, 0);
    }
    return true;
}

static bool read_time(struct text_input *input, struct gwr_record *record)
{
    if (!(record->value >= 0 && record->value < 0x1p64))
        return text_input_bad_line(input, "%g ns is no time", record->value);
    record->amount = (uint64_t)record->value;
    record->fraction = (uint64_t)((record->value - (double)record->amount) * (double)GWR_TIME_SCALE);
    return true;
}

static bool read_event(struct text_input *input, struct capnp_struct event, struct gwr_record *record)
{
    static const enum gwr_verb by_tag[] = {GWR_MESSAGE, GWR_NODE,    GWR_DESTROY, GWR_EXIT,     GWR_ENTER,
                                           GWR_TIME,    GWR_CONNECT, GWR_VALUE,   GWR_CAPACITY, GWR_BEGIN,
                                           GWR_END,     GWR_JOIN,    GWR_LEAVE};
    uint16_t tag = (uint16_t)capnp_word(event, WORD_TAG);
    if (event.data_words < EVENT_WORDS || !event.pointer_count)
        return text_input_bad_line(input, "it is too small to be one of gwr's");
    if (tag >= G_N_ELEMENTS(by_tag))
        return unknown(input, "event of kind", tag);
    struct capnp_struct details = capnp_child(event, 0);
    record->verb = by_tag[tag];
    record->id = capnp_word(event, WORD_ID);
    record->other = capnp_word(event, WORD_OPERAND);
    memcpy(&record->value, &record->other, sizeof record->value);
    switch (record->verb) {
    case GWR_MESSAGE:
        return read_message(input, details, record);
    case GWR_NODE:
        return read_creation(input, details, record);
    case GWR_TIME:
        return read_time(input, record);
    case GWR_CAPACITY:
        record->amount = capnp_word(details, 0);
        record->units = capnp_text(details, 0);
        return true;
    case GWR_BEGIN:
        record->other = capnp_word(details, 0);
        record->text = capnp_text(details, 0);
        return true;
    default:
        return true;
    }
}

static bool next_record(void *state, struct gwr_record *record)
{
    const struct gwr_binary *self = state;
    struct capnp_struct event;
    if (!capnp_next(self->messages, &event))
        return self->input->is_interrupted &&
               text_input_end_early(self->input, "its reading was interrupted");
    if (read_event(self->input, event, record) && record->text)
        record->text = trim_lines(self->text, record->text);
    return !self->input->has_failed;
}

static void *open_binary(struct text_input *input, const char *first_line, bool joins_lines)
{
    (void)first_line, (void)joins_lines;
    struct gwr_binary *self = g_new(struct gwr_binary, 1);
    *self = (struct gwr_binary){input, capnp_new(input), g_string_new(NULL)};
    return self;
}

static void free_binary(void *state)
{
    struct gwr_binary *self = state;
    capnp_free(self->messages);
    g_string_free(self->text, TRUE);
    g_free(self);
}

const struct gwr_form gwr_binary_form = {"gwr binary", open_binary, next_record, free_binary};
