#include "perfetto/write/counters.h"

void encode_any_occupancy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                          uint64_t occupancy, int64_t change)
{
    struct encoder *encoder = stream;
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

void encode_any_value(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      double value, uint64_t since)
{
    struct encoder *encoder = stream;
    uint64_t track = data_track(encoder, node, data, ROLE(MONITOR), 0);
    note_reach(encoder, since);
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

static struct draft draft_value(struct encoder *encoder, const simtrack_node *node, simtrack_data *data,
                                uint64_t tick, double value, Pftrace__Record__Kind kind)
{
    uint64_t track = data_track(encoder, node, data, ROLE(MONITOR), 0);
    struct draft draft = draft_start(encoder);
    draft_event(&draft, tick, EVENT_TYPE(COUNTER), track);
    draft.at = put_fixed(draft.at, TRACK_EVENT_REAL, bits_of(value));
    draft_record(&draft, kind, tick);
    return draft;
}

void encode_add(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                double amount)
{
    struct draft draft = draft_value(stream, node, data, tick, value, RECORD_KIND(ADDED));
    if (amount != 1)
        draft_number(&draft, RECORD_AMOUNT, bits_of(amount));
    draft_commit(&draft, 1);
}

void encode_sample(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value)
{
    struct draft draft = draft_value(stream, node, data, tick, value, RECORD_KIND(SAMPLE));
    draft_commit(&draft, 1);
}
