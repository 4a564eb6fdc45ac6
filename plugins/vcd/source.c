/* Reads a dump's values, one time step for each batch of events. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "vcd/sampler.h"
#include "vcd/vcd.h"

#define DIGITS "01xXzZuUwWlLhH-"

struct vcd_source {
    struct source source; /* first, so that it can be cast back */
    struct vcd_words words;
    struct vcd_header header;
    struct vcd_queue queue;
    struct vcd_sampler sampler;
    GString *value; /* a copy of one whose code is on the next line */
    bool has_chosen, has_begun, has_finished;
};

static bool could_be_longer(const struct vcd_header *header, const char *code)
{
    for (guint i = 0; i < header->nets->len; i++) {
        const char *other = ((const struct vcd_net *)header->nets->pdata[i])->code;
        if (other && g_str_has_prefix(other, code) && strcmp(other, code))
            return true;
    }
    return false;
}

static struct vcd_net *find_net(struct vcd_source *reader, const char *code, size_t length)
{
    struct vcd_net *net = vcd_net_of(&reader->header, code, length);
    if (UNLIKELY(!net))
        vcd_bad_line(&reader->words, "no $var has the code '%.40s'", code);
    else if (UNLIKELY(vcd_word_may_be_cut(&reader->words)) && could_be_longer(&reader->header, code))
        vcd_cut_short(&reader->words);
    return reader->words.has_failed ? NULL : net;
}

static void set_bits(struct vcd_source *reader, const struct vcd_net *net, const char *digits, size_t count)
{
    if (net && net->wire)
        vcd_wire_set(&reader->sampler.wires, net->wire, net->is_real ? "x" : digits,
                     net->is_real ? 1 : count);
}

static void read_value_and_code(struct vcd_source *reader, const char *word)
{
    struct vcd_words *words = &reader->words;
    size_t count = words->length - 1;
    if (UNLIKELY(!*words->rest))
        word = g_string_assign(reader->value, word)->str;
    const char *code = vcd_word(words), *value = word + 1;
    const struct vcd_net *net = code ? find_net(reader, code, words->length) : NULL;
    char form = g_ascii_tolower(*word), *end;
    if (!net) {
        vcd_cut_short(words);
    } else if (form == 'b') {
        if ((count || !net->is_text) && (!count || strspn(value, DIGITS) != count))
            vcd_bad_line(words, "'%.40s' is not a binary value", word);
        else
            set_bits(reader, net, value, count);
    } else if (form == 'r') {
        double real = g_ascii_strtod(value, &end);
        if (*end || !count)
            vcd_bad_line(words, "'%.40s' is not a real value", word);
        else if (net->wire && net->is_real)
            vcd_wire_set_real(&reader->sampler.wires, net->wire, real);
    }
}

static void read_time(struct vcd_source *reader, const char *word)
{
    uint64_t tick = 0;
    const char *digit = word + 1;
    for (; g_ascii_isdigit(*digit) && tick <= INT64_MAX / 10; digit++)
        tick = tick * 10 + (uint64_t)(*digit - '0');
    if (*digit || digit == word + 1 || tick > INT64_MAX) {
        vcd_bad_line(&reader->words, "'%.40s' is not a time from 0 to 2^63 - 1", word);
    } else if (tick < reader->queue.tick) {
        vcd_bad_line(&reader->words, "time goes back from %" PRIu64 " to %" PRIu64, reader->queue.tick, tick);
    } else if (tick > reader->queue.tick) {
        if (reader->has_begun)
            vcd_sampler_step(&reader->sampler);
        reader->queue.tick = tick;
    }
}

static void read_keyword(struct vcd_source *reader, const char *word)
{
    if (!strcmp(word, "$dumpoff") || !strcmp(word, "$dumpon"))
        vcd_sampler_set_paused(&reader->sampler, !strcmp(word, "$dumpoff"));
    else if (!strcmp(word, "$comment") || !strcmp(word, "$vcdclose"))
        (void)(vcd_words_until_end(&reader->words, NULL) || vcd_cut_short(&reader->words));
    else if (strcmp(word, "$end") && strcmp(word, "$dumpvars") && strcmp(word, "$dumpall"))
        vcd_bad_line(&reader->words, "'%.40s' has no place among the values", word);
}

/* Until there are events, or the dump has ended. */
static bool read_values(struct vcd_source *reader)
{
    struct vcd_words *words = &reader->words;
    for (const char *word; !reader->queue.count && (word = vcd_word(words));) {
        bool is_keyword = *word == '$';
        if (*word == '0' || *word == '1' || strchr(DIGITS, *word))
            set_bits(reader, find_net(reader, word + 1, words->length - 1), word, 1);
        else if (*word == 'b' || strchr("BrRsS", *word))
            read_value_and_code(reader, word);
        else if (*word == '#')
            read_time(reader, word);
        else if (is_keyword)
            read_keyword(reader, word);
        else
            vcd_bad_line(words, "'%.40s' is no time, value or keyword", word);
        reader->has_begun |= !is_keyword;
    }
    return reader->queue.count;
}

/* The map is known only once the replay has begun. */
static bool choose(struct vcd_source *reader)
{
    struct vcd_choice choice;
    reader->has_chosen = true;
    bool is_ready = vcd_choose(&reader->header, reader->queue.recording, &choice) &&
                    vcd_sampler_watch(&reader->sampler, &choice);
    vcd_choice_clear(&choice);
    return is_ready;
}

static bool next_event(struct source *source, struct event *event)
{
    struct vcd_source *reader = (struct vcd_source *)source;
    if (LIKELY(vcd_queue_take(&reader->queue, event)))
        return true;
    if (reader->has_finished || reader->queue.recording->refusal || (!reader->has_chosen && !choose(reader)))
        return false;
    if (!read_values(reader)) {
        reader->has_finished = true;
        vcd_sampler_finish(&reader->sampler);
    }
    return !reader->queue.recording->refusal && vcd_queue_take(&reader->queue, event);
}

static void free_source(struct source *source)
{
    struct vcd_source *reader = (struct vcd_source *)source;
    vcd_sampler_clear(&reader->sampler);
    vcd_queue_clear(&reader->queue);
    vcd_header_clear(&reader->header);
    lines_clear(&reader->words.lines);
    g_string_free(reader->value, true);
    g_free(reader);
}

/* Its first block is a header of 329 bytes. */
static bool is_fst(const struct input *input)
{
    static const uint8_t start[] = {0, 0, 0, 0, 0, 0, 0, 1, 0x49};
    return g_str_has_suffix(input->name, ".fst") ||
           (input->head_size >= sizeof start && !memcmp(input->head, start, sizeof start));
}

static bool recognises(const struct input *input)
{
    static const char *const keywords[] = {"$date", "$version", "$timescale", "$comment", "$scope", "$var"};
    g_autofree char *head = g_strndup((const char *)input->head, input->head_size);
    const char *first = g_strchug(text_skip_bom(head));
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (g_str_has_prefix(first, keywords[i]) && g_ascii_isspace(first[strlen(keywords[i])]))
            return true;
    return is_fst(input);
}

static void open_dump(struct recording *recording, struct input *input, G_GNUC_UNUSED size_t input_count)
{
    struct vcd_source *reader = g_new0(struct vcd_source, 1);
    reader->source = (struct source){.next = next_event, .free = free_source};
    reader->value = g_string_new(NULL);
    vcd_words_init(&reader->words, recording, input);
    vcd_queue_init(&reader->queue, recording);
    vcd_sampler_init(&reader->sampler, &reader->queue);
    g_ptr_array_add(recording->sources, reader);
    recording->format = "vcd";
    struct stat status;
    if (!fstat(input->fd, &status) && S_ISREG(status.st_mode))
        recording->size = (uint64_t)status.st_size;
    if (is_fst(input))
        recording_refuse(recording, "%s is an FST dump; pipe it in: fst2vcd FILE | simtrack report -",
                         input->name);
    else
        vcd_header_read(&reader->header, &reader->words);
}

const struct reader vcd_reader = {.recognises = recognises, .open = open_dump, .is_written_by_hand = true};
