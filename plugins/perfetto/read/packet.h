/* Decodes the packets that are encoded by hand. protobuf-c reads the rare ones. */
#ifndef PERFETTO_PACKET_H
#define PERFETTO_PACKET_H

#include <simtrack.h>

#include "perfetto/schema.h"

struct bytes {
    const uint8_t *at, *end;
};

struct track_event {
    uint64_t type; /* 0 if the packet has no event */
    uint64_t track, name_iid, value, flow, group;
    const char *name, *level;
};

struct record {
    uint32_t fields; /* a bit for each that is there; the rest is set only if this is not 0 */
    uint64_t number[RECORD_FIELD_COUNT];
    const char *text, *detail;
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

/* Takes the next packet from `chunk`, passing over padding. */
enum packet_status packet_read(struct bytes *chunk, struct packet *packet);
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
