/* Tells the two text formats apart, and sets aside the lines that belong to neither. gwr's binary files hold
 * the same records as its logs, and so are read by the same dialect. */
#include <string.h>

#include "text/format.h"
#include "text/read/dialect.h"
#include "text/read/gwr_binary.h"
#include "text/text.h"

struct text_source {
    struct source source; /* first, so that it can be cast back */
    struct text_input input;
    const struct text_dialect *dialect;
    void *state;
    char *first_line; /* a copy, since looking ahead moves the buffer */
    bool has_begun, has_finished, is_in_cut;
};

/* A cut's events restate what the model did earlier. */
static bool is_call(struct text_source *reader, const struct event *event)
{
    if (event->kind == EVENT_CUT)
        reader->is_in_cut =
            event->cut.step == SIMTRACK_CUT_STOPPING || event->cut.step == SIMTRACK_CUT_STARTING;
    return !reader->is_in_cut && event_is_call(event);
}

static bool read_event(struct text_source *reader, struct event *event)
{
    const struct text_dialect *dialect = reader->dialect;
    struct text_input *input = &reader->input;
    if (dialect->next)
        return dialect->next(reader->state, event);
    while (!input->has_failed) {
        memset(event, 0, sizeof *event);
        char *line = reader->has_begun ? text_input_line(input) : reader->first_line;
        reader->has_begun = true;
        if (!line)
            break;
        if (!dialect->claims(line) &&
            !(dialect->claims_by_now && dialect->claims_by_now(reader->state, line)))
            text_input_pass_over(input, text_hides_event(line));
        else if (input->lines.has_nul)
            text_input_bad_line(input, "it holds a zero byte");
        else if (dialect->parse(reader->state, line, event) && !input->has_failed)
            return true;
    }
    return false;
}

static bool next_event(struct source *source, struct event *event)
{
    struct text_source *reader = (struct text_source *)source;
    if (reader->has_finished)
        return false;
    if (read_event(reader, event)) {
        reader->input.recording->events += is_call(reader, event);
        return true;
    }
    reader->has_finished = true;
    text_input_report_complaints(&reader->input);
    if (reader->dialect->finish && !reader->input.has_failed)
        reader->dialect->finish(reader->state);
    return false;
}

static void free_source(struct source *source)
{
    struct text_source *reader = (struct text_source *)source;
    if (reader->state)
        reader->dialect->free(reader->state);
    text_input_clear(&reader->input);
    g_free(reader->first_line);
    g_free(reader);
}

/* Names a kind of file that is often given by mistake. */
static const char *wrong_kind(const struct input *input)
{
    static const struct {
        const char *start, *advice;
    } kinds[] = {
        {"\xff\xfe", "it is UTF-16; pipe it through 'iconv -f UTF-16 -t UTF-8'"},
        {"\xfe\xff", "it is UTF-16; pipe it through 'iconv -f UTF-16 -t UTF-8'"},
        {"\x1f\x8b", "it is compressed; pipe it through 'gzip -dc'"},
        {"\x28\xb5\x2f\xfd", "it is compressed; pipe it through 'zstd -dc'"},
        {"\3757zXZ", "it is compressed; pipe it through 'xz -dc'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (input->head_size >= strlen(kinds[i].start) &&
            memcmp(input->head, kinds[i].start, strlen(kinds[i].start)) == 0)
            return kinds[i].advice;
    return input->head_size ? NULL : "it is empty";
}

static char *find_first_line(struct text_input *input)
{
    for (char *line; (line = text_input_line(input)); text_input_pass_over(input, text_hides_event(line)))
        if (text_native_dialect.claims(line) || text_gwr_dialect.claims(line))
            return g_strdup(line);
    return NULL;
}

static struct text_source *source_new(struct recording *recording, const struct input *input)
{
    struct text_source *reader = g_new0(struct text_source, 1);
    reader->source = (struct source){.next = next_event, .free = free_source};
    text_input_init(&reader->input, recording, input);
    return reader;
}

static void start(struct text_source *reader, const struct text_dialect *dialect, char *header)
{
    reader->dialect = dialect;
    reader->state = dialect->open(&reader->input, &reader->source, header);
    g_ptr_array_add(reader->input.recording->sources, reader);
}

static void open_text(struct recording *recording, struct input *input, G_GNUC_UNUSED size_t input_count)
{
    struct text_source *reader = source_new(recording, input);
    const char *problem = wrong_kind(input);
    if (problem || !(reader->first_line = find_first_line(&reader->input))) {
        if (!reader->input.has_failed)
            recording_refuse(
                recording, "%s: not a simtrack recording: %s", input->name,
                problem ? problem
                        : "it is no trace or dump, and has no line such as '10 TRACE top::fifo enter' "
                          "or gwr's '6: enter 11'");
        free_source(&reader->source);
        return;
    }
    /* Log messages, and prints that look like events, may come before the header. */
    g_autofree char *header = g_str_has_prefix(reader->first_line, TEXT_HEADER)
                                  ? g_strdup(reader->first_line)
                                  : lines_look_ahead(&reader->input.lines, TEXT_HEADER);
    if (header || text_native_dialect.claims(reader->first_line))
        start(reader, &text_native_dialect, header);
    else
        start(reader, &text_gwr_dialect, reader->first_line);
}

static void open_binary(struct recording *recording, struct input *input, G_GNUC_UNUSED size_t input_count)
{
    struct text_source *reader = source_new(recording, input);
    reader->input.is_binary = true;
    start(reader, &text_gwr_dialect, NULL);
}

const struct reader text_reader = {.open = open_text, .is_written_by_hand = true};
const struct reader gwr_binary_reader = {.recognises = gwr_is_binary, .open = open_binary};
