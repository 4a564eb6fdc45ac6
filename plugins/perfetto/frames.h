/* The fixed-size packets that frame a file: its signature, and a header before each chunk. */
#ifndef PERFETTO_FRAMES_H
#define PERFETTO_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FORMAT_VERSION 2
/* A signature ends with room for a notice, which version 1 lacks. */
#define NOTICE_AT 52
#define MAX_NOTICE_SIZE 131
#define SIGNATURE_SIZE 192
#define HEADER_SIZE 36
/* Stored or inflated. It is the limit on a packet too. */
#define MAX_CHUNK_SIZE (1U << 20)
/* A writer changes nothing but headers further than this from the end of a file that is not durable. */
#define MAX_TAIL_SIZE MAX_CHUNK_SIZE
/* The stream of the manifest and the endings. */
#define CONTROL_STREAM UINT32_MAX

struct trace_uuid {
    uint64_t high, low;
};

/* With no `uuid` its place holds an unknown field. The notice is whole packets, and may be empty. */
void signature_encode(uint8_t bytes[SIGNATURE_SIZE], const struct trace_uuid *uuid, const uint8_t *notice,
                      size_t notice_size);
/* Whether the bytes are a signature or the start of one, give or take one damaged byte. */
bool signature_is_ours(const uint8_t *bytes, size_t size);

struct signature {
    uint32_t version, size;
    bool is_damaged;
    bool is_final; /* no run will change the file any more */
};

/* If the file is shorter than the `size` that this finds, the rest of the result means nothing. */
struct signature signature_decode(const uint8_t bytes[SIGNATURE_SIZE]);

enum chunk_form {
    CHUNK_PLAIN,
    CHUNK_COMPRESSED,
    CHUNK_OPEN,   /* still being filled: it has no checksum and no count yet */
    CHUNK_RESTART /* a piece of a restart point. It has the index of the next chunk, and counts as none */
};

struct chunk_header {
    uint32_t index, stream, form, size, events, checksum;
};

static inline bool chunk_is_deflated(const struct chunk_header *header)
{
    return header->form == CHUNK_COMPRESSED || header->form == CHUNK_RESTART;
}

void header_encode(uint8_t bytes[HEADER_SIZE], const struct chunk_header *header);
/* False if it is damaged. */
bool header_decode(const uint8_t bytes[HEADER_SIZE], struct chunk_header *header);

/* A restart point's pieces each start with this, inside a padding field. A zlib stream of packets follows. */
struct restart_label {
    uint32_t number; /* in its stream, from 1 */
    uint32_t piece, pieces;
    /* Of the stream since the point before: whether no reader may pass over it, and the
     * earliest tick of a span or a value in it. */
    bool is_vital;
    uint64_t reach;
    uint64_t tick;
};

#define RESTART_LABEL_SIZE 37
void restart_label_encode(uint8_t bytes[RESTART_LABEL_SIZE], const struct restart_label *label,
                          uint32_t chunk_size);
struct restart_label restart_label_decode(const uint8_t bytes[RESTART_LABEL_SIZE]);

/* What a file's chunks add up to. */
struct chunk_count {
    struct trace_uuid digest;
    uint64_t events;
    uint32_t chunks;
};

/* Adds a final header to the digest and the events. */
void chunk_count_add(struct chunk_count *count, const struct chunk_header *header);

/* A tag, and a length of three bytes. */
#define PADDING_START_SIZE 5U
/* Starts a field of `room` bytes in all, which every reader passes over. */
void padding_encode(uint8_t bytes[PADDING_START_SIZE], uint32_t room);

uint32_t checksum_of(const void *bytes, size_t size);
/* Finds the one bit whose flip explains a wrong checksum, counted from the first byte's lowest. */
bool find_flipped_bit(const uint8_t *bytes, size_t size, uint32_t checksum, size_t *bit);

#endif
