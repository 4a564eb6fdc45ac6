#include "text/gwr_encoder.h"

#include <string.h>

/* One segment, after its table. */
struct message {
    uint64_t words[16384];
    size_t count;
};

void gwr_pack(GString *file, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t tag_at = file->len;
        unsigned tag = 0;
        g_string_append_c(file, 0);
        for (unsigned byte = 0; byte < 8; byte++) {
            if (words[i] >> 8 * byte & 0xff) {
                tag |= 1U << byte;
                g_string_append_c(file, (char)(words[i] >> 8 * byte));
            }
        }
        file->str[tag_at] = (char)tag;
        if (!tag || tag == 0xff)
            g_string_append_c(file, 0); /* no like words follow */
    }
}

/* Points the word at `from` to a new struct. Returns where that one's pointers are. */
static size_t add_struct(struct message *message, size_t from, const uint64_t *data, size_t data_words,
                         size_t pointers)
{
    message->words[from] = STRUCT_AT(message->count - from - 1, data_words, pointers);
    for (size_t i = 0; i < data_words + pointers; i++)
        message->words[message->count++] = i < data_words ? data[i] : 0;
    return message->count - pointers;
}

static void add_text(struct message *message, size_t from, const char *text)
{
    size_t size = strlen(text) + 1, words = (size + 7) / 8;
    message->words[from] = TEXT_AT(message->count - from - 1, size);
    memset(message->words + message->count, 0, words * 8);
    for (size_t i = 0; i < size; i++)
        message->words[message->count + i / 8] |= (uint64_t)(uint8_t)text[i] << 8 * (i % 8);
    message->count += words;
}

static uint64_t number(const char *text)
{
    return g_ascii_strtoull(text, NULL, 10);
}

/* Moves *text past the first of `starts` that it has, and gives that one's index. */
static uint64_t take_start(const char **text, const char *const *starts)
{
    uint64_t index = 0;
    while (!g_str_has_prefix(*text, starts[index]))
        index++;
    *text += strlen(starts[index]);
    return index;
}

static void add_creation(struct message *message, size_t from, const char *text)
{
    uint64_t tag = take_start(&text, (const char *[]){"entity ", "monitor ", "object ", "lane ", "group "});
    g_auto(GStrv) parts = g_strsplit(text, ", ", tag == 2 ? 5 : 2);
    from = add_struct(message, from, (uint64_t[]){number(parts[0]), tag}, 2, 1);
    if (tag != 2) {
        add_text(message, add_struct(message, from, NULL, 0, 1), parts[1]);
        return;
    }
    from = add_struct(message, from, (uint64_t[]){number(parts[2]), number(parts[1])}, 2, 2);
    add_text(message, from, parts[3]);
    add_text(message, from + 1, parts[4]);
}

static void add_word_and_text(struct message *message, size_t from, uint64_t word, const char *text)
{
    add_text(message, add_struct(message, from, &word, 1, 1), text);
}

static void add_event(struct message *message, const char *record)
{
    static const char *const verbs[] = {" created ",     " destroyed ",      " exit ",
                                        " enter ",       " set time to ",    " connect to ",
                                        " value ",       " capacity ",       " activity begin ",
                                        " activity end", " added to group ", " removed from group "};
    const char *rest = strchr(record, ':') + 1;
    uint64_t tag = *rest == ' ' ? 1 + take_start(&rest, verbs) : 0, operand = number(rest);
    if (tag == 5 || tag == 7)
        memcpy(&operand, &(double){g_ascii_strtod(rest, NULL)}, sizeof operand);
    size_t from = add_struct(message, 1, (uint64_t[]){number(record), tag, operand}, 3, 1);
    if (tag == 0) {
        uint64_t level =
            take_start(&rest, (const char *[]){"ERROR: ", "WARN: ", "INFO: ", "DEBUG: ", "TRACE: "});
        add_word_and_text(message, from, level, rest);
    } else if (tag == 1) {
        add_creation(message, from, rest);
    } else if (tag == 8) {
        add_word_and_text(message, from, operand, strchr(rest, ' ') + 1);
    } else if (tag == 9) {
        g_autofree char *name = g_strndup(rest, (size_t)(g_strrstr(rest, " on lane ") - rest));
        add_word_and_text(message, from, number(strrchr(rest, ' ')), name);
    }
}

void gwr_encode(GString *file, const char *log)
{
    static struct message message;
    for (const char *end; *log; log = end + 1) {
        for (end = log; *end != '\n' || (end[1] && !g_ascii_isdigit(end[1]));)
            end++;
        g_autofree char *record = g_strndup(log, (size_t)(end - log));
        message.count = 2;
        add_event(&message, record);
        message.words[0] = (uint64_t)(message.count - 1) << 32;
        gwr_pack(file, message.words, message.count);
    }
}
