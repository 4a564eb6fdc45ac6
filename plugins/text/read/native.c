/* Reads simtrack's own format, which docs/text.md defines: its directives, and how each line starts. */
#include "base/units.h"
#include "text/format.h"
#include "text/read/dialect.h"
#include "text/read/verbs.h"

#include <inttypes.h>
#include <string.h>

struct native {
    struct text_input *input;
    struct source *source;
    struct verbs *verbs;
    bool has_passed_header, awaits_end_line, has_ended, has_decimal_times;
    uint64_t ticks[TEXT_MAX_PARTITIONS];
};

/* ---- Whose line it is */

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* To just after a bare or a quoted path, with its colon if it has one. */
static const char *skip_path(const char *text)
{
    if (*text == '"')
        for (text++; *text && *text != '"'; text++)
            text += *text == '\\' && text[1];
    return text + strcspn(text, SCAN_BLANKS);
}

static bool verb_follows_path(const char *path)
{
    const char *verb = skip_blanks(skip_path(path));
    return verb_exists(verb, strcspn(verb, SCAN_BLANKS));
}

/* The level that follows the line's first word, and the path after it. OFF if there is none. */
static simtrack_level find_level(const char *line, const char **path)
{
    const char *after_level = skip_blanks(line + strcspn(line, SCAN_BLANKS));
    simtrack_level level = scan_level(&after_level);
    *path = skip_blanks(after_level);
    return *path == after_level ? SIMTRACK_LEVEL_OFF : level;
}

static bool claims(const char *line)
{
    if (*line == '#')
        return g_str_has_prefix(line, TEXT_HEADER) || g_str_has_prefix(line, TEXT_DIRECTIVE "partition ") ||
               g_str_has_prefix(line, TEXT_DIRECTIVE "end ") || strcmp(line, TEXT_DIRECTIVE "end") == 0 ||
               strcmp(line, TEXT_SAVED) == 0 || strcmp(line, TEXT_CLOCK_END) == 0;
    if (!g_ascii_isdigit(line[*line == '-']))
        return false;
    const char *path;
    simtrack_level level = find_level(line, &path);
    if (level == SIMTRACK_LEVEL_OFF)
        return false;
    /* Other loggers start their lines with a time and a level too. */
    if (strspn(line, SCAN_DIGITS) != strcspn(line, SCAN_BLANKS))
        return level == SIMTRACK_LEVEL_TRACE && verb_follows_path(path);
    return level == SIMTRACK_LEVEL_TRACE || skip_path(path)[-1] == ':';
}

/* Once an event's time has had a point or an exponent, such a time is no longer the mark of another logger.
 */
static bool claims_by_now(void *state, const char *line)
{
    const struct native *self = state;
    if (!self->has_decimal_times || decimal_length(line) != strcspn(line, SCAN_BLANKS))
        return false;
    const char *path;
    simtrack_level level = find_level(line, &path);
    return level == SIMTRACK_LEVEL_TRACE || (level != SIMTRACK_LEVEL_OFF && skip_path(path)[-1] == ':');
}

bool text_hides_event(const char *line)
{
    const char *level = strstr(line, " TRACE ");
    return level && level > line && g_ascii_isdigit(level[-1]) &&
           verb_follows_path(level + strlen(" TRACE "));
}

/* ---- Directives */

/* *unit has no text if the header names none. */
static bool read_header(struct native *self, char *line, simtrack_time_unit *unit)
{
    struct words words;
    struct word word;
    char *fields = line + strlen(TEXT_HEADER);
    uint64_t version = g_ascii_strtoull(fields, NULL, 10);
    if (g_ascii_isdigit(*fields) && version > TEXT_FORMAT_VERSION)
        return text_input_refuse(self->input,
                                 "this is text format version %" PRIu64
                                 ", but this simtrack reads up to version %d; use a newer simtrack",
                                 version, TEXT_FORMAT_VERSION);
    if (!scan_words(&words, self->input, fields) ||
        !words_need_number(&words, "the format's version", &version) ||
        !words_flag_field(&words, "end-line", &self->awaits_end_line))
        return false;
    /* The text backend promises one, and declares every node that it shows. */
    self->input->recording->omits_declarations = !self->awaits_end_line;
    g_autoptr(GError) error = NULL;
    if (words_take_field(&words, "time-unit", &word) && !parse_time_unit(word.text, unit, &error))
        return text_input_refuse(self->input, "time-unit: %s", error->message);
    return version ? words_end(&words) : text_input_bad_line(self->input, "the format's versions start at 1");
}

static void pass_header(struct native *self, char *line)
{
    simtrack_time_unit unit = {0};
    const struct recording *recording = self->input->recording;
    if (self->has_passed_header)
        text_input_bad_line(self->input, "a second run starts here; keep each run in a file of its own");
    else if (read_header(self, line, &unit) && *unit.text && !recording->time_unit &&
             strcmp(unit.text, recording->replay_unit.text) != 0)
        text_input_refuse(self->input, "the header comes too late to set the time unit; give --time-unit %s",
                          unit.text);
    self->has_passed_header = true;
}

static bool read_caveats(struct native *self, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", 0);
    for (char **name = names; *name; name++) {
        int bit = text_to_index(*name, text_caveat_names);
        if (bit < 0)
            return text_input_bad_line(self->input, "'%.40s' is no caveat", *name);
        self->input->recording->caveats |= 1U << bit;
    }
    return true;
}

static void read_end_line(struct native *self, struct words *words)
{
    struct recording *recording = self->input->recording;
    struct word caveats = {.text = ""};
    uint64_t mistakes = 0, signal_number = 0;
    bool has_exited = false;
    words_take_field(words, "caveats", &caveats);
    if (!words_number_field(words, "mistakes", &mistakes) ||
        !words_number_field(words, "open-activities", &recording->open_activities) ||
        !words_number_field(words, "signal", &signal_number) ||
        !words_flag_field(words, "exit", &has_exited) || !read_caveats(self, caveats.text) ||
        !words_end(words))
        return;
    self->has_ended = true;
    recording->mistakes += mistakes;
    recording->holds_last_call = signal_number || has_exited;
    if (recording->holds_last_call)
        recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    if (recording->caveats & SIMTRACK_CAVEAT_UNFINISHED)
        recording->ending = signal_number ? g_strdup_printf("killed by signal %" PRIu64, signal_number)
                                          : g_strdup("it was not closed");
}

static void read_directive(struct native *self, char *line)
{
    struct words words;
    const char *name;
    uint64_t partition = 0;
    if (!scan_words(&words, self->input, line + strlen(TEXT_DIRECTIVE)) ||
        !words_need_text(&words, "a word", &name))
        return;
    if (strcmp(name, "end") == 0)
        read_end_line(self, &words);
    else if (strcmp(name, "saved") == 0)
        self->input->recording->holds_last_call = true;
    else if (words_need_number(&words, "the partition", &partition) && partition >= TEXT_MAX_PARTITIONS)
        text_input_bad_line(self->input, "a partition's number must be below %d", TEXT_MAX_PARTITIONS);
    else if (words_end(&words))
        self->source->partition = (uint32_t)partition;
}

/* ---- Lines with a time */

static bool read_tick(struct native *self, char **cursor, uint64_t *tick)
{
    struct word word;
    char after;
    uint64_t *last = &self->ticks[self->source->partition];
    if (!scan_word(self->input, cursor, SCAN_BLANKS, &word, &after) ||
        !scan_time(self->input, "the time", word.text, tick))
        return false;
    self->has_decimal_times |= decimal_length(word.text) > strspn(word.text, SCAN_DIGITS);
    if (*tick < *last)
        return text_input_bad_line(self->input, "time goes back from %" PRIu64 " to %" PRIu64, *last, *tick);
    *last = *tick;
    return true;
}

static bool read_event(struct native *self, char *line, struct event *event)
{
    self->input->recording->holds_last_call = false;
    if (!read_tick(self, &line, &event->tick))
        return false;
    const char *after_level = skip_blanks(line);
    simtrack_level level = scan_level(&after_level);
    line += skip_blanks(after_level) - line;

    struct word path;
    char after = '\0', *path_start = line;
    if (!scan_word(self->input, &line, SCAN_BLANKS, &path, &after))
        return false;
    bool is_message = path.is_quoted ? after == ':' : g_str_has_suffix(path.text, ":");
    if (!is_message && (level != SIMTRACK_LEVEL_TRACE || (after && after != ' ' && after != '\t')))
        return text_input_bad_line(self->input, "expected a space or a colon after the path");
    if (!is_message)
        return verbs_parse(self->verbs, &path, line, event);
    if (path.is_quoted)
        line += *line == ' ';
    else
        path_start[strlen(path_start) - 1] = '\0';
    scan_message(line);
    event->kind = EVENT_LOG;
    event->log.level = level;
    event->log.text = line;
    return (event->node = verbs_entity(self->verbs, &path));
}

static bool read_clock_end(const struct native *self, struct event *event)
{
    event->kind = EVENT_CLOCK_END;
    event->tick = self->ticks[self->source->partition];
    return true;
}

static bool parse(void *state, char *line, struct event *event)
{
    struct native *self = state;
    if (g_str_has_prefix(line, TEXT_HEADER))
        pass_header(self, line);
    else if (self->has_ended)
        text_input_bad_line(self->input, "it comes after the end line");
    else if (self->awaits_end_line && !self->input->lines.has_newline &&
             !g_str_has_prefix(line, TEXT_DIRECTIVE "end "))
        text_input_bad_line(self->input, "the file is cut short in the middle of it");
    else if (strcmp(line, TEXT_CLOCK_END) == 0)
        return read_clock_end(self, event);
    else if (*line == '#')
        read_directive(self, line);
    else
        return read_event(self, line, event);
    return false;
}

static void *open_native(struct text_input *input, struct source *source, char *header)
{
    struct native *self = g_new0(struct native, 1);
    simtrack_time_unit unit = {0};
    self->input = input;
    self->source = source;
    self->verbs = verbs_new(input);
    input->recording->format = "text";
    input->recording->format_version = TEXT_FORMAT_VERSION;
    input->recording->omits_declarations = true;
    input->recording->scales_times = true;
    if (header && read_header(self, header, &unit) && *unit.text)
        input->recording->time_unit = g_strdup(unit.text);
    return self;
}

static void finish(void *state)
{
    struct native *self = state;
    struct recording *recording = self->input->recording;
    if (!self->awaits_end_line || self->has_ended)
        return;
    recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    recording->ending = g_strdup_printf("no end line follows line %" PRIu64, self->input->lines.number);
}

static void free_native(void *state)
{
    struct native *self = state;
    verbs_free(self->verbs);
    g_free(self);
}

const struct text_dialect text_native_dialect = {
    .claims = claims,
    .claims_by_now = claims_by_now,
    .open = open_native,
    .parse = parse,
    .finish = finish,
    .free = free_native,
};
