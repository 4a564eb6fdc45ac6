/* Builds the packets of one commit in place. A packet holds an event, a record, or an event and a record. */
#ifndef PERFETTO_DRAFT_H
#define PERFETTO_DRAFT_H

#include "perfetto/write/recorder.h"
#include "perfetto/write/wire.h"

struct draft {
    struct encoder *encoder;
    uint8_t *start, *at;
    uint8_t *packet, *inner; /* the bodies that are open, or NULL */
};

/* The nanosecond that Perfetto shows for a tick. */
uint64_t shown_time(const struct encoder *encoder, uint64_t tick);
/* Where times are rounded, the tick needs a packet of its own. */
uint8_t *put_clock_record(uint8_t *at, uint64_t ahead);
/* Moves the stream's clock to `tick`. `is_end` says that the model's clock ended there. */
void commit_clock(struct encoder *encoder, uint64_t tick, bool is_end);
/* Resets Perfetto's state, and a reader's. */
uint8_t *put_section_start(uint8_t *at, const struct encoder *encoder, uint64_t tick);

/* A commit of its own, written by protobuf-c. */
void commit_packet(struct encoder *encoder, const Pftrace__TracePacket *packet);
/* The same for a track or a name, which a restart point must repeat. */
void commit_declaration(struct encoder *encoder, const Pftrace__TracePacket *packet);
void commit_record(struct encoder *encoder, Pftrace__Record *record, Pftrace__Record__Kind kind,
                   uint64_t tick);
void commit_name(struct encoder *encoder, const simtrack_label *label);

/* Tracks and names are commits of their own, so see to them before a draft starts. */
ALWAYS_INLINE void intern_name(struct encoder *encoder, const simtrack_label *label)
{
    if (UNLIKELY(label->id >= encoder->label_room || !encoder->is_named[label->id]) && label->id)
        commit_name(encoder, label);
}

ALWAYS_INLINE struct draft draft_start(struct encoder *encoder)
{
    uint8_t *cursor = stream_cursor(&encoder->stream);
    return (struct draft){encoder, cursor, cursor, NULL, NULL};
}

ALWAYS_INLINE void draft_end_packet(struct draft *draft)
{
    draft->at = close_message(draft->packet, close_message(draft->inner, draft->at));
    draft->packet = NULL;
}

ALWAYS_INLINE void draft_commit(struct draft *draft, uint32_t events)
{
    draft_end_packet(draft);
    stream_commit(&draft->encoder->stream, (size_t)(draft->at - draft->start), events);
}

ALWAYS_INLINE void draft_number(struct draft *draft, unsigned field, uint64_t value)
{
    draft->at = put_number(draft->at, field, value);
}

ALWAYS_INLINE void draft_nonzero(struct draft *draft, unsigned field, uint64_t value)
{
    draft->at = put_nonzero(draft->at, field, value);
}

ALWAYS_INLINE void draft_open_event(struct draft *draft, Pftrace__TrackEvent__Type type, uint64_t track)
{
    draft_number(draft, PACKET_SEQUENCE, draft->encoder->sequence);
    draft->at = draft->inner = open_message(draft->at, PACKET_EVENT);
    draft_number(draft, TRACK_EVENT_TYPE, type);
    draft_number(draft, TRACK_EVENT_TRACK, track);
}

/* Starts a packet with an event at the call's own tick, and moves the clock there. */
ALWAYS_INLINE void draft_event(struct draft *draft, uint64_t tick, Pftrace__TrackEvent__Type type,
                               uint64_t track)
{
    struct encoder *encoder = draft->encoder;
    uint64_t delta = tick - encoder->clock;
    if (UNLIKELY(!encoder->ns_per_tick) && delta) {
        draft->at = put_clock_record(draft->at, delta);
        delta = shown_time(encoder, tick) - shown_time(encoder, encoder->clock);
    }
    encoder->clock = tick;
    encoder->has_origin |= !tick;
    draft->at = draft->packet = open_message(draft->at, TRACE_PACKET);
    draft_number(draft, PACKET_TIMESTAMP, delta);
    draft_open_event(draft, type, track);
}

/* Starts a packet with an event at any tick. It needs draft_stamp. */
ALWAYS_INLINE void draft_event_at(struct draft *draft, uint64_t stamp, Pftrace__TrackEvent__Type type,
                                  uint64_t track)
{
    draft->at = draft->packet = open_message(draft->at, TRACE_PACKET);
    draft_number(draft, PACKET_TIMESTAMP, shown_time(draft->encoder, stamp));
    draft_number(draft, PACKET_CLOCK, CLOCK_ABSOLUTE);
    draft_open_event(draft, type, track);
}

/* Adds a record to the packet's event, or starts a packet with it. */
ALWAYS_INLINE void draft_record(struct draft *draft, Pftrace__Record__Kind kind, uint64_t tick)
{
    if (draft->packet)
        draft->at = close_message(draft->inner, draft->at);
    else
        draft->at = draft->packet = open_message(draft->at, TRACE_PACKET);
    draft->at = draft->inner = open_message(draft->at, PACKET_RECORD);
    draft_number(draft, RECORD_KIND, kind);
    draft_nonzero(draft, RECORD_AHEAD, tick - draft->encoder->clock);
}

ALWAYS_INLINE void draft_stamp(struct draft *draft, Pftrace__Record__Kind kind, uint64_t tick, uint64_t stamp)
{
    draft_record(draft, kind, tick);
    if (!draft->encoder->ns_per_tick)
        draft_number(draft, RECORD_STAMP, stamp);
}

ALWAYS_INLINE void draft_label(struct draft *draft, unsigned iid_field, unsigned text_field,
                               const simtrack_label *label)
{
    draft->at = LIKELY(label->id) ? put_number(draft->at, iid_field, label->id)
                                  : put_text(draft->at, text_field, label->text);
}

ALWAYS_INLINE void draft_name(struct draft *draft, const simtrack_label *label)
{
    draft_label(draft, TRACK_EVENT_NAME_IID, TRACK_EVENT_NAME, label);
}

ALWAYS_INLINE void draft_own_number(struct draft *draft, enum own_annotation name, uint64_t value)
{
    draft->at = put_own_number(draft->at, name, value);
}

ALWAYS_INLINE void draft_args(struct draft *draft, enum arg_place place, const simtrack_arg *args,
                              size_t count)
{
    if (count)
        draft->at = put_args(draft->at, place, args, count);
}

/* A word of ours keeps a track as a varint of two to four bytes, ready to be stored. */
ALWAYS_INLINE uint64_t track_bytes(uint64_t uuid)
{
    uint64_t bytes = (uuid & 0x7f) | (uuid << 1 & 0x7f00) | (uuid << 2 & 0x7f0000) | (uuid << 3 & 0x7f000000);
    return bytes | 0x80 | (uuid >> 14 ? 0x8000U : 0) | (uuid >> 21 ? 0x800000U : 0);
}

ALWAYS_INLINE uint64_t track_uuid(uint64_t bytes)
{
    return (bytes & 0x7f) | (bytes >> 1 & 0x3f80) | (bytes >> 2 & 0x1fc000) | (bytes >> 3 & 0xfe00000);
}

/* The bytes of the track that a word names. If this section has not declared it, the high half is not zero.
 */
ALWAYS_INLINE uint64_t track_in(const struct encoder *encoder, const simtrack_data *data)
{
    return data->word ^ encoder->section;
}

#endif
