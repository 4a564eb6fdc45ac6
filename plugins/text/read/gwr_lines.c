#include "text/read/gwr_lines.h"

#include <string.h>

#include "text/read/scan.h"

struct gwr_lines {
    struct text_input *input;
    bool joins_lines;
    char *first_line; /* a copy, since a line is taken apart in place */
    char *held;       /* the line that comes next, if it has been read already */
    GString *message;
    char *rest; /* of this line */
    bool is_malformed;
};

/* ---- Parts of a line. After one that is wrong, the others give nothing and the line is malformed. */

static void take_text(struct gwr_lines *self, const char *text)
{
    self->is_malformed |= !g_str_has_prefix(self->rest, text);
    self->rest += self->is_malformed ? 0 : strlen(text);
}

static void take_comma(struct gwr_lines *self)
{
    take_text(self, ",");
    self->rest += *self->rest == ' ';
}

static uint64_t take_number(struct gwr_lines *self)
{
    uint64_t number = 0;
    self->is_malformed |= !g_ascii_isdigit(*self->rest);
    for (; g_ascii_isdigit(*self->rest); self->rest++)
        self->is_malformed |= __builtin_mul_overflow(number, 10U, &number) ||
                              __builtin_add_overflow(number, (unsigned)(*self->rest - '0'), &number);
    return number;
}

static const char *take_rest(struct gwr_lines *self)
{
    const char *rest = self->rest;
    self->rest += strlen(rest);
    return rest;
}

/* ---- Kinds of line */

static void read_other(struct gwr_lines *self, struct gwr_record *record)
{
    record->other = take_number(self);
}

static void read_time(struct gwr_lines *self, struct gwr_record *record)
{
    record->amount = take_number(self);
    if (*self->rest == '.') {
        self->rest++;
        for (uint64_t place = GWR_TIME_SCALE / 10; g_ascii_isdigit(*self->rest); place /= 10)
            record->fraction += (uint64_t)(*self->rest++ - '0') * place;
    }
    take_text(self, "ns");
}

static void read_named(struct gwr_lines *self, struct gwr_record *record)
{
    record->other = take_number(self);
    take_comma(self);
    record->text = take_rest(self);
}

static void read_object(struct gwr_lines *self, struct gwr_record *record)
{
    uint64_t *numbers[] = {&record->other, &record->type, &record->amount};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        *numbers[i] = take_number(self);
        take_comma(self);
    }
    record->units = self->rest;
    char *units_end = self->rest += strcspn(self->rest, ",");
    take_comma(self);
    *units_end = '\0';
    record->text = take_rest(self);
}

static void read_value(struct gwr_lines *self, struct gwr_record *record)
{
    self->is_malformed = !text_to_double(take_rest(self), &record->value);
}

static void read_capacity(struct gwr_lines *self, struct gwr_record *record)
{
    record->amount = take_number(self);
    if (*self->rest)
        take_text(self, " ");
    record->units = take_rest(self);
}

static void read_begin(struct gwr_lines *self, struct gwr_record *record)
{
    char *name_end = g_strrstr(self->rest, " on lane ");
    record->text = self->rest;
    self->rest = name_end ? name_end : self->rest;
    take_text(self, " on lane ");
    record->other = take_number(self);
    if (name_end)
        *name_end = '\0';
}

static const struct line_kind {
    const char *words, *shape;
    void (*read)(struct gwr_lines *self, struct gwr_record *record); /* or NULL */
    enum gwr_verb verb;
    simtrack_node_kind kind;
} line_kinds[] = {
    {"enter", " ID", read_other, .verb = GWR_ENTER},
    {"exit", " ID", read_other, .verb = GWR_EXIT},
    {"set time to", " 2.5ns", read_time, .verb = GWR_TIME},
    {"value", " NUMBER", read_value, .verb = GWR_VALUE},
    {"created object", " ID, TYPE, SIZE, UNITS, DETAILS", read_object, .verb = GWR_OBJECT},
    {"destroyed", " ID", read_other, .verb = GWR_DESTROY},
    {"activity begin", " NAME on lane ID", read_begin, .verb = GWR_BEGIN},
    {"activity end", "", NULL, .verb = GWR_END},
    {"added to group", " ID", read_other, .verb = GWR_JOIN},
    {"removed from group", " ID", read_other, .verb = GWR_LEAVE},
    {"created entity", " ID, NAME", read_named, GWR_NODE, SIMTRACK_NODE_ENTITY},
    {"created lane", " ID, NAME", read_named, GWR_NODE, SIMTRACK_NODE_LANE},
    {"created monitor", " ID, NAME", read_named, GWR_NODE, SIMTRACK_NODE_MONITOR},
    {"created group", " ID, NAME", read_named, .verb = GWR_GROUP},
    {"capacity", " NUMBER UNITS", read_capacity, .verb = GWR_CAPACITY},
    {"connect to", " ID", read_other, .verb = GWR_CONNECT},
};

/* `text` follows "ID:". */
static const struct line_kind *find_kind(const char *text)
{
    if (*text++ != ' ')
        return NULL;
    for (const struct line_kind *kind = line_kinds; kind < line_kinds + G_N_ELEMENTS(line_kinds); kind++) {
        if (*text != *kind->words || !g_str_has_prefix(text, kind->words))
            continue;
        const char *rest = text + strlen(kind->words);
        /* "3: enter the main loop" is the model's own print. */
        bool is_prose =
            *rest && kind->verb != GWR_BEGIN && !g_ascii_isdigit(rest[1]) && strchr(rest + 1, ' ');
        return (!*rest || *rest == ' ') && !is_prose ? kind : NULL;
    }
    return NULL;
}

bool gwr_claims_line(const char *line)
{
    const char *rest = line + strspn(line, SCAN_DIGITS);
    if (rest == line || *rest++ != ':')
        return false;
    return find_kind(rest) || (scan_level(&rest) != SIMTRACK_LEVEL_OFF && *rest == ':');
}

/* Of a line that is not claimed, and not empty. */
static bool hides_record(const char *line)
{
    for (const char *colon = line; *line && (colon = strchr(colon + 1, ':'));)
        if (g_ascii_isdigit(colon[-1]) && gwr_claims_line(colon - 1))
            return true;
    return false;
}

/* ---- Records */

/* gwr prints a message's newlines as they are, so the message runs up to the next record. */
static void join_lines(struct gwr_lines *self)
{
    struct text_input *input = self->input;
    uint64_t first = input->place;
    for (uint64_t last = first; (self->held = text_input_line(input)); last = input->place) {
        if (input->lines.has_nul || gwr_claims_line(self->held) || hides_record(self->held))
            break;
        for (uint64_t blank = last + 1; blank < input->place && self->message->len <= SIMTRACK_MAX_MESSAGE;
             blank++)
            g_string_append_c(self->message, '\n');
        if (self->message->len <= SIMTRACK_MAX_MESSAGE)
            g_string_append_printf(self->message, "\n%s", text_input_with_indent(input, self->held));
    }
    input->place = first;
}

static void read_message(struct gwr_lines *self, struct gwr_record *record)
{
    const char *text = self->rest;
    record->verb = GWR_MESSAGE;
    record->level = scan_level(&text);
    g_string_assign(self->message, text + 1 + (text[1] == ' '));
    if (self->joins_lines)
        join_lines(self);
    record->text = self->message->str;
}

static bool parse(struct gwr_lines *self, char *line, struct gwr_record *record)
{
    if (self->input->lines.has_nul)
        return text_input_bad_line(self->input, "it holds a zero byte");
    self->rest = line;
    record->id = take_number(self);
    take_text(self, ":");
    if (self->is_malformed)
        return text_input_bad_line(self->input, "its id is past 2^64");
    const struct line_kind *kind = find_kind(self->rest);
    if (!kind) {
        read_message(self, record);
        return true;
    }
    record->verb = kind->verb;
    record->kind = kind->kind;
    self->rest += 1 + strlen(kind->words);
    self->rest += *self->rest == ' ';
    if (kind->read)
        kind->read(self, record);
    return (!self->is_malformed && !*self->rest) ||
           text_input_bad_line(self->input, "expected 'ID: %s%s'", kind->words, kind->shape);
}

static bool next_record(void *state, struct gwr_record *record)
{
    struct gwr_lines *self = state;
    struct text_input *input = self->input;
    input->place = input->lines.number;
    for (char *line; (line = self->held ? g_steal_pointer(&self->held) : text_input_line(input));) {
        if (gwr_claims_line(line))
            return parse(self, line, record);
        text_input_pass_over(input, hides_record(line));
    }
    return false;
}

static void *open_lines(struct text_input *input, const char *first_line, bool joins_lines)
{
    struct gwr_lines *self = g_new(struct gwr_lines, 1);
    *self = (struct gwr_lines){input, joins_lines, g_strdup(first_line), .message = g_string_new(NULL)};
    self->held = self->first_line;
    return self;
}

static void free_lines(void *state)
{
    struct gwr_lines *self = state;
    g_string_free(self->message, TRUE);
    g_free(self->first_line);
    g_free(self);
}

const struct gwr_form gwr_lines_form = {"gwr", open_lines, next_record, free_lines};
