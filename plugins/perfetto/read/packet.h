/* Decodes the packets that are encoded by hand. protobuf-c reads the rare ones. */
#ifndef PERFETTO_PACKET_H
#define PERFETTO_PACKET_H

#include <endian.h>
#include <simtrack.h>
#include <string.h>

#include "base/hints.h"
#include "perfetto/schema.h"

struct bytes {
    const uint8_t *at, *end;
};

struct track_event {
    uint64_t type; /* 0 if the packet has no event */
    uint64_t track, name_iid, value, flow, group;
    const char *name, *level;
    bool has_outcome; /* at the end of a stay, that of a drop */
};

struct record {
    uint32_t fields; /* a bit for each that is there; the rest is set only if this is not 0 */
    uint64_t number[RECORD_FIELD_COUNT];
    const char *text, *detail;
    struct bytes on;
};

struct packet {
    struct bytes body;
    bool has_time, is_absolute;
    bool has_more; /* fields that are left to protobuf-c */
    uint64_t timestamp, sequence;
    struct track_event event;
    size_t arg_count;
    char *strings; /* where the next one is copied, to end it with a NUL; it has room for the body */
    struct record record;
    simtrack_arg args[SIMTRACK_MAX_ARGS];
};

enum packet_status { PACKET_READ, PACKET_NONE, PACKET_CUT_SHORT, PACKET_MALFORMED };

static inline uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* Takes the next packet from `chunk`, passing over padding. */
enum packet_status packet_read(struct bytes *chunk, struct packet *packet);
/* Most events have a fixed shape: a head, and then five bytes that give the type and the track. */
#define SHORT_EVENT_ROOM 24
/* Whether the packet at `at` has it; SHORT_EVENT_ROOM bytes must follow. Gives the bytes after the head. */
ALWAYS_INLINE bool packet_is_short_event(const uint8_t *at, uint64_t *event)
{
    uint64_t head = word_at(at);
    *event = word_at(at + sizeof head);
    const uint64_t head_tags = MESSAGE_TAG(TRACE_PACKET) | NUMBER_TAG(PACKET_TIMESTAMP) << 16 |
                               NUMBER_TAG(PACKET_SEQUENCE) << 32 | MESSAGE_TAG(PACKET_EVENT) << 48;
    const uint64_t event_tags =
        NUMBER_TAG(TRACK_EVENT_TYPE) | NUMBER_TAG(TRACK_EVENT_TRACK) << 16 | UINT64_C(0x80) << 24;
    return (head & UINT64_C(0x80ff80ff80ff80ff)) == head_tags &&
           (*event & UINT64_C(0x8080ff80ff)) == event_tags;
}

ALWAYS_INLINE uint64_t short_event_track(uint64_t event)
{
    return (event >> 24 & 0x7f) | (event >> 25 & 0x3f80);
}

bool packet_take_varint(struct bytes *from, uint64_t *value);
/* Finds the zlib stream in a compressed chunk. */
bool packet_unwrap(struct bytes chunk, struct bytes *deflated);

static inline bool record_has(const struct record *record, enum record_field field)
{
    return record->fields >> field & 1;
}

static inline uint64_t record_kind(const struct record *record)
{
    return record->fields ? record->number[RECORD_KIND] : 0;
}

#endif
