#include "text/read/capnp.h"

#include <string.h>

#define WORD_SIZE 8
#define MAX_SEGMENTS 512
#define MAX_MESSAGE_MIB 16
#define MAX_WORDS ((MAX_MESSAGE_MIB << 20) / WORD_SIZE)

enum pointer_kind { POINTER_STRUCT, POINTER_LIST, POINTER_FAR };
enum { LIST_OF_BYTES = 2 };

struct capnp {
    struct text_input *input;
    const uint8_t *next, *end; /* bytes that are not yet unpacked */
    uint64_t end_offset;
    bool has_run_out;
    unsigned zero_words, plain_words; /* that are left of a run */
    /* The message, unpacked, with its table of segments first. */
    uint64_t *words; /* as stored: little-endian */
    uint32_t word_count, word_room;
    uint32_t segment_count;
    uint32_t bounds[MAX_SEGMENTS + 1]; /* where each segment starts, and where the last ends */
};

struct capnp *capnp_new(struct text_input *input)
{
    struct capnp *reader = g_new0(struct capnp, 1);
    reader->input = input;
    return reader;
}

void capnp_free(struct capnp *reader)
{
    g_free(reader->words);
    g_free(reader);
}

/* ---- Unpacking */

static bool has_byte(struct capnp *reader)
{
    if (reader->next == reader->end && !reader->has_run_out) {
        size_t size = text_input_bytes(reader->input, &reader->next);
        reader->end = reader->next + size;
        reader->end_offset += size;
        reader->has_run_out = !size;
    }
    return !reader->has_run_out;
}

static inline uint8_t take_byte(struct capnp *reader)
{
    return LIKELY(reader->next != reader->end) || has_byte(reader) ? *reader->next++ : 0;
}

/* A tag has a bit for each byte that is not zero. A count of like words follows one with all bits or none. */
static uint64_t take_word(struct capnp *reader)
{
    if (reader->zero_words) {
        reader->zero_words--;
        return 0;
    }
    unsigned tag = reader->plain_words ? UINT8_MAX : take_byte(reader);
    uint64_t word = 0;
    for (unsigned bits = tag; bits; bits &= bits - 1)
        word |= (uint64_t)take_byte(reader) << 8 * __builtin_ctz(bits);
    if (reader->plain_words)
        reader->plain_words--;
    else if (tag == UINT8_MAX)
        reader->plain_words = take_byte(reader);
    else if (!tag)
        reader->zero_words = take_byte(reader);
    return word;
}

static bool unpack_up_to(struct capnp *reader, uint32_t count)
{
    if (count > reader->word_room)
        reader->words = g_renew(uint64_t, reader->words, reader->word_room = count);
    while (reader->word_count < count && !reader->has_run_out) {
        uint64_t word = take_word(reader);
        reader->words[reader->word_count++] = GUINT64_TO_LE(word);
    }
    if (reader->has_run_out)
        text_input_end_early(reader->input, "it ends inside an event");
    return !reader->has_run_out;
}

static uint64_t word_at(const struct capnp *reader, uint32_t place)
{
    return GUINT64_FROM_LE(reader->words[place]);
}

static uint32_t table_entry(const struct capnp *reader, uint32_t index)
{
    return (uint32_t)(word_at(reader, index / 2) >> 32 * (index % 2));
}

static bool read_table(struct capnp *reader)
{
    if (!unpack_up_to(reader, 1))
        return false;
    if (table_entry(reader, 0) >= MAX_SEGMENTS)
        return text_input_bad_line(reader->input, "it has more than the limit of %d segments", MAX_SEGMENTS);
    reader->segment_count = table_entry(reader, 0) + 1;
    reader->bounds[0] = reader->segment_count / 2 + 1;
    if (!unpack_up_to(reader, reader->bounds[0]))
        return false;
    for (uint32_t i = 0; i < reader->segment_count; i++) {
        if (table_entry(reader, i + 1) > MAX_WORDS - reader->bounds[i])
            return text_input_bad_line(reader->input, "it is larger than the limit of %d MiB",
                                       MAX_MESSAGE_MIB);
        reader->bounds[i + 1] = reader->bounds[i] + table_entry(reader, i + 1);
    }
    return table_entry(reader, 1) || text_input_bad_line(reader->input, "it is empty");
}

/* ---- Pointers */

/* What a pointer leads to. Its `size` is the pointer's upper half, which is 0 for one that is null or wrong.
 */
struct target {
    uint32_t segment, start, size;
};

static struct target wrong_pointer(const struct capnp *reader, const char *fault)
{
    text_input_bad_line(reader->input, "a pointer %s", fault);
    return (struct target){0};
}

static struct target follow(const struct capnp *reader, uint32_t segment, uint32_t place,
                            enum pointer_kind kind)
{
    uint64_t pointer = word_at(reader, place);
    if (!pointer)
        return (struct target){0};
    if ((pointer & 7) == POINTER_FAR) {
        uint32_t pad = (uint32_t)pointer >> 3;
        segment = (uint32_t)(pointer >> 32);
        if (segment >= reader->segment_count || pad >= reader->bounds[segment + 1] - reader->bounds[segment])
            return wrong_pointer(reader, "leads out of the event");
        place = reader->bounds[segment] + pad;
        pointer = word_at(reader, place);
    }
    uint32_t size = (uint32_t)(pointer >> 32);
    if ((pointer & 3) != kind || (kind == POINTER_LIST && (size & 7) != LIST_OF_BYTES))
        return wrong_pointer(reader, "is of the wrong kind");
    int64_t start = (int64_t)place + 1 + (int32_t)(pointer & ~UINT32_C(3)) / 4;
    uint32_t words = kind == POINTER_STRUCT ? (size & UINT16_MAX) + (size >> 16)
                                            : ((size >> 3) + WORD_SIZE - 1) / WORD_SIZE;
    if (start < reader->bounds[segment] || start + words > reader->bounds[segment + 1])
        return wrong_pointer(reader, "leads out of the event");
    return (struct target){segment, (uint32_t)start, size};
}

static struct target follow_field(struct capnp_struct from, uint32_t index, enum pointer_kind kind)
{
    return index < from.pointer_count
               ? follow(from.reader, from.segment, from.start + from.data_words + index, kind)
               : (struct target){0};
}

uint64_t capnp_word(struct capnp_struct from, uint32_t index)
{
    return index < from.data_words ? word_at(from.reader, from.start + index) : 0;
}

struct capnp_struct capnp_child(struct capnp_struct from, uint32_t index)
{
    struct target to = follow_field(from, index, POINTER_STRUCT);
    return (struct capnp_struct){from.reader, to.segment, to.start, to.size & UINT16_MAX, to.size >> 16};
}

const char *capnp_text(struct capnp_struct from, uint32_t index)
{
    struct target to = follow_field(from, index, POINTER_LIST);
    const char *text = (const char *)(from.reader->words + to.start);
    size_t size = to.size >> 3;
    if (!to.size)
        return "";
    if (!size || text[size - 1]) {
        text_input_bad_line(from.reader->input, "a text has no end");
        return "";
    }
    if (strlen(text) + 1 < size)
        text_input_complain(from.reader->input, "a text is cut at a zero byte");
    return text;
}

bool capnp_next(struct capnp *reader, struct capnp_struct *root)
{
    if (!has_byte(reader))
        return false;
    reader->input->place = reader->end_offset - (uint64_t)(reader->end - reader->next);
    reader->word_count = 0;
    if (!read_table(reader) || !unpack_up_to(reader, reader->bounds[reader->segment_count]))
        return false;
    if (reader->zero_words || reader->plain_words)
        return text_input_bad_line(reader->input, "its bytes run on past its end");
    *root = capnp_child((struct capnp_struct){reader, .start = reader->bounds[0], .pointer_count = 1}, 0);
    return !reader->input->has_failed;
}
