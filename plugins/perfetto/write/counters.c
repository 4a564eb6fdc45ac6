/* Occupancy and values. */
#include "perfetto/write/calls.h"

NEVER_INLINE void encode_any_occupancy(struct encoder *encoder, const simtrack_node *node,
                                       simtrack_data *data, uint64_t tick, uint64_t occupancy, int64_t change)
{
    bool is_known = occupancy != SIMTRACK_UNKNOWN_OCCUPANCY;
    uint64_t track = is_known ? data_track(encoder, node, data, ROLE(OCCUPANCY), 0) : 0;
    struct draft draft = draft_start(encoder);
    if (is_known) {
        draft_event(&draft, tick, EVENT_TYPE(COUNTER), track);
        draft_number(&draft, TRACK_EVENT_COUNT, occupancy);
    }
    if (!change || !is_known) {
        draft_record(&draft, RECORD_KIND(STATED), tick);
        draft_number(&draft, RECORD_NODE, node->id);
    }
    draft_commit(&draft, 1);
}

void encode_occupancy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      uint64_t occupancy, int64_t change)
{
    struct encoder *encoder = stream;
    uint64_t track = track_in(encoder, data);
    if (UNLIKELY(!is_short(encoder, tick, track) || occupancy >= SHORT_NUMBERS || !change)) {
        encode_any_occupancy(encoder, node, data, tick, occupancy, change);
        return;
    }
    size_t size =
        put_short_count(stream_cursor(&encoder->stream), event_head(encoder, tick), track, occupancy);
    stream_commit(&encoder->stream, size, 1);
}

NEVER_INLINE void encode_any_value(struct encoder *encoder, const simtrack_node *node, simtrack_data *data,
                                   uint64_t tick, double value, uint64_t since)
{
    uint64_t track = data_track(encoder, node, data, ROLE(MONITOR), 0);
    struct draft draft = draft_start(encoder);
    if (since == tick)
        draft_event(&draft, tick, EVENT_TYPE(COUNTER), track);
    else
        draft_event_at(&draft, since, EVENT_TYPE(COUNTER), track);
    draft.at = put_fixed(draft.at, TRACK_EVENT_REAL, bits_of(value));
    if (since != tick)
        draft_stamp(&draft, RECORD_KIND(LATE), tick, since);
    draft_commit(&draft, 1);
}

void encode_value(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                  uint64_t since)
{
    struct encoder *encoder = stream;
    uint64_t track = track_in(encoder, data);
    if (UNLIKELY(!is_short(encoder, tick, track) || since != tick)) {
        encode_any_value(encoder, node, data, tick, value, since);
        return;
    }
    uint8_t *at = stream_cursor(&encoder->stream);
    size_t size = put_short_event(at, event_head(encoder, tick), EVENT_TYPE(COUNTER), track,
                                  TWO_BYTE_TAG(TRACK_EVENT_REAL, WIRE_FIXED64), 2 + sizeof value);
    put_word(at + size - sizeof value, bits_of(value));
    stream_commit(&encoder->stream, size, 1);
}
