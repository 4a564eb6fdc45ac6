#include "perfetto/frames.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

#include "perfetto/schema.h"

#define CRC_POLYNOMIAL 0xedb88320U
#define UUID_VARINT_SIZE 8

enum {
    UUID_TAG_AT = 2,
    UUID_HIGH_AT = 6,
    UUID_LOW_AT = 15,
    FRAME_AT = 23,
    MARK_AT = 27,
    VERSION_AT = 41,
    CHECKSUM_AT = 45,
    GUARD_AT = 49,
    NOTICE_CHECKSUM_AT = SIGNATURE_SIZE - 4
};

/* A packet with a trace_uuid and a frame. */
static const uint8_t signature_start[] = {0x0a, 47, 0xca, 0x05, 18, 0x08, [UUID_LOW_AT - 1] = 0x10};
static const uint8_t frame_start[MARK_AT - FRAME_AT] = {0xaa, 0xb5, 0x0a, 22};
/* Every version has these bytes here, so that an older reader can name the version that it refuses. */
static const uint8_t mark[VERSION_AT - MARK_AT] = "\xfa\x7f\x13\xa2\x01\x10simtrack";
/* This empty field keeps Perfetto from seeing a pprof file. */
static const uint8_t guard[] = {0xc2, 0x3e, 0x00};
static const uint8_t unknown_field[FRAME_AT - UUID_TAG_AT] = {0xb2, 0xb5, 0x0a, 17};

/* By version: a packet with a frame that ends in seven words. */
static const uint8_t header_starts[][8] = {{0x0a, 34, 0xfa, 0x7f, 31, 0xa2, 0x01, 28},
                                           {0x0a, 34, 0xaa, 0xb5, 0x0a, 30, 0, 0}};

static void store_word(uint8_t *at, uint32_t word)
{
    word = htole32(word);
    memcpy(at, &word, sizeof word);
}

static uint32_t load_word(const uint8_t *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

static void store_uuid_half(uint8_t *at, uint64_t value)
{
    for (int i = 0; i < UUID_VARINT_SIZE; i++, value >>= 7)
        at[i] = (uint8_t)((value & 0x7f) | (i + 1 < UUID_VARINT_SIZE ? 0x80 : 0));
}

uint32_t checksum_of(const void *bytes, size_t size)
{
    return libdeflate_crc32(0, bytes, size);
}

static uint32_t notice_checksum(const uint8_t bytes[SIGNATURE_SIZE])
{
    return checksum_of(bytes + NOTICE_AT, NOTICE_CHECKSUM_AT - NOTICE_AT);
}

void signature_encode(uint8_t bytes[SIGNATURE_SIZE], const struct trace_uuid *uuid, const uint8_t *notice,
                      size_t notice_size)
{
    memset(bytes, 0, SIGNATURE_SIZE);
    memcpy(bytes, signature_start, sizeof signature_start);
    if (uuid) {
        store_uuid_half(bytes + UUID_HIGH_AT, uuid->high);
        store_uuid_half(bytes + UUID_LOW_AT, uuid->low);
    } else {
        memcpy(bytes + UUID_TAG_AT, unknown_field, sizeof unknown_field);
    }
    memcpy(bytes + FRAME_AT, frame_start, sizeof frame_start);
    memcpy(bytes + MARK_AT, mark, sizeof mark);
    store_word(bytes + VERSION_AT, FORMAT_VERSION);
    memcpy(bytes + GUARD_AT, guard, sizeof guard);
    store_word(bytes + CHECKSUM_AT, checksum_of(bytes, CHECKSUM_AT));
    if (notice_size)
        memcpy(bytes + NOTICE_AT, notice, notice_size);
    padding_encode(bytes + NOTICE_AT + notice_size, (uint32_t)(SIGNATURE_SIZE - NOTICE_AT - notice_size));
    store_word(bytes + NOTICE_CHECKSUM_AT, notice_checksum(bytes));
}

static bool is_near(const uint8_t *bytes, const uint8_t *wanted, size_t size)
{
    unsigned differences = 0;
    for (size_t i = 0; i < size; i++)
        differences += bytes[i] != wanted[i];
    return differences <= 1;
}

bool signature_is_ours(const uint8_t *bytes, size_t size)
{
    if (size < VERSION_AT)
        return size && !memcmp(bytes, signature_start, size < UUID_TAG_AT ? size : UUID_TAG_AT);
    return is_near(bytes + MARK_AT, mark, sizeof mark);
}

struct signature signature_decode(const uint8_t bytes[SIGNATURE_SIZE])
{
    bool is_first =
        !is_near(bytes + FRAME_AT, frame_start, sizeof frame_start); /* the version may be damaged */
    struct signature signature = {.version = is_first ? 1 : FORMAT_VERSION,
                                  .size = is_first ? NOTICE_AT : SIGNATURE_SIZE};
    signature.is_damaged = load_word(bytes + CHECKSUM_AT) != checksum_of(bytes, CHECKSUM_AT) ||
                           memcmp(bytes + GUARD_AT, guard, sizeof guard) != 0 ||
                           (!is_first && load_word(bytes + NOTICE_CHECKSUM_AT) != notice_checksum(bytes));
    if (signature.is_damaged)
        return signature;
    signature.version = load_word(bytes + VERSION_AT);
    signature.is_final = !is_first && bytes[UUID_TAG_AT] != *unknown_field && bytes[NOTICE_AT] == *guard;
    return signature;
}

void header_encode(uint8_t bytes[HEADER_SIZE], const struct chunk_header *header)
{
    const uint32_t words[] = {header->index, header->stream, header->form,
                              header->size,  header->events, header->checksum};
    memcpy(bytes, header_starts[FORMAT_VERSION - 1], sizeof *header_starts);
    uint8_t *at = bytes + sizeof *header_starts;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++, at += sizeof *words)
        store_word(at, words[i]);
    store_word(at, checksum_of(bytes, (size_t)(at - bytes)));
}

bool header_decode(const uint8_t bytes[HEADER_SIZE], struct chunk_header *header)
{
    uint32_t *const words[] = {&header->index, &header->stream, &header->form,
                               &header->size,  &header->events, &header->checksum};
    const uint8_t *at = bytes + sizeof *header_starts;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++, at += sizeof(uint32_t))
        *words[i] = load_word(at);
    return load_word(at) == checksum_of(bytes, (size_t)(at - bytes)) &&
           (!memcmp(bytes, header_starts[0], sizeof *header_starts) ||
            !memcmp(bytes, header_starts[1], sizeof *header_starts));
}

void restart_label_encode(uint8_t bytes[RESTART_LABEL_SIZE], const struct restart_label *label,
                          uint32_t chunk_size)
{
    const uint32_t words[] = {label->number,          label->piece,
                              label->pieces,          label->is_vital,
                              (uint32_t)label->reach, (uint32_t)(label->reach >> 32),
                              (uint32_t)label->tick,  (uint32_t)(label->tick >> 32)};
    padding_encode(bytes, chunk_size);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        store_word(bytes + PADDING_START_SIZE + i * sizeof *words, words[i]);
}

struct restart_label restart_label_decode(const uint8_t bytes[RESTART_LABEL_SIZE])
{
    uint32_t words[(RESTART_LABEL_SIZE - PADDING_START_SIZE) / sizeof(uint32_t)];
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = load_word(bytes + PADDING_START_SIZE + i * sizeof *words);
    return (struct restart_label){words[0],
                                  words[1],
                                  words[2],
                                  words[3],
                                  (uint64_t)words[5] << 32 | words[4],
                                  (uint64_t)words[7] << 32 | words[6]};
}

static uint64_t stir(uint64_t state, uint64_t input, uint64_t multiplier)
{
    state = (state ^ input) * multiplier;
    return state ^ state >> 29;
}

void chunk_count_add(struct chunk_count *count, const struct chunk_header *header)
{
    uint64_t input = (uint64_t)header->size << 32 | header->checksum;
    count->digest.high = stir(count->digest.high, input, UINT64_C(0x9e3779b97f4a7c15));
    count->digest.low = stir(count->digest.low, count->digest.high, UINT64_C(0xbf58476d1ce4e5b9));
    count->events += header->events;
}

void padding_encode(uint8_t bytes[PADDING_START_SIZE], uint32_t room)
{
    uint32_t size = room - PADDING_START_SIZE;
    bytes[0] = (uint8_t)(TRACE_PADDING << 3 | WIRE_BYTES | 0x80);
    bytes[1] = (uint8_t)(TRACE_PADDING >> 4);
    bytes[2] = (uint8_t)(size | 0x80);
    bytes[3] = (uint8_t)(size >> 7 | 0x80);
    bytes[4] = (uint8_t)(size >> 14);
}

/* A CRC is linear: a flip changes it by an amount that depends only on its distance from the end. */
bool find_flipped_bit(const uint8_t *bytes, size_t size, uint32_t checksum, size_t *bit)
{
    uint32_t difference = checksum ^ checksum_of(bytes, size), effect = 1;
    for (*bit = 8 * size; (*bit)--;) {
        effect = effect >> 1 ^ (effect & 1 ? CRC_POLYNOMIAL : 0);
        if (effect == difference)
            return true;
    }
    return false;
}
