#include "perfetto/write/late_stays.h"

#include "perfetto/write/stays.h"

static void end_notice(struct draft *draft, uint64_t tick, uint64_t stamp)
{
    draft_stamp(draft, RECORD_KIND(NOTICE), tick, stamp);
    draft_end_packet(draft);
}

static void show_slice(struct draft *draft, uint64_t track, uint64_t tick, simtrack_late_kind kind,
                       const simtrack_stay_info *stay, uint64_t until)
{
    struct encoder *encoder = draft->encoder;
    uint64_t begin = MAX(stay->since, encoder->recorded_from);
    if (kind == SIMTRACK_LATE_EXIT) {
        begin = GPOINTER_TO_SIZE(g_hash_table_lookup(encoder->shown_begins, GSIZE_TO_POINTER(track)));
    } else {
        draft_event_at(draft, begin, EVENT_TYPE(BEGIN), track);
        draft_stay(draft, stay, begin);
        end_notice(draft, tick, begin);
    }
    if (kind != SIMTRACK_LATE_ENTER) {
        draft_event_at(draft, MAX(until, begin), EVENT_TYPE(END), track);
        draft_stay_end(draft, stay);
        end_notice(draft, tick, MAX(until, begin));
    } else if (begin != stay->since) {
        note_shown_begin(encoder, track, begin);
    }
}

void encode_late(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until, uint64_t occupancy)
{
    const simtrack_object_info *object = stay->object;
    bool moves_counter =
        kind != SIMTRACK_LATE_STAY && stay->amount && occupancy != SIMTRACK_UNKNOWN_OCCUPANCY;
    if (object && !has_journey(stream, object->family)) {
        if (moves_counter)
            encode_occupancy(stream, node, data, tick, occupancy,
                             kind == SIMTRACK_LATE_ENTER ? (int64_t)stay->amount : -(int64_t)stay->amount);
        return;
    }
    uint64_t counter = moves_counter ? data_track(stream, node, data, ROLE(OCCUPANCY), 0) : 0;
    uint64_t track = object ? data_track(stream, node, stay->slot_data, ROLE(OBJECTS), stay->slot) : 0;
    if (object)
        intern_name(stream, object->kind);
    struct draft draft = draft_start(stream);
    if (object)
        show_slice(&draft, track, tick, kind, stay, until);
    if (counter) {
        draft_event(&draft, tick, EVENT_TYPE(COUNTER), counter);
        draft_number(&draft, TRACK_EVENT_COUNT, occupancy);
        end_notice(&draft, tick, tick);
    }
    uint64_t since = kind == SIMTRACK_LATE_EXIT ? until : stay->since;
    draft_record(&draft, RECORD_KIND(TOLD_LATE), tick);
    draft_number(&draft, RECORD_NODE, node->id);
    draft_nonzero(&draft, RECORD_ID, object ? object->id : 0);
    draft_nonzero(&draft, RECORD_VARIANT, kind);
    draft_number(&draft, RECORD_STAMP, since);
    draft_nonzero(&draft, RECORD_AMOUNT, until - since);
    draft_commit(&draft, 1);
}
