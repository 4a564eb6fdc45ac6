#include "perfetto/write/waits.h"

/* 0 if it is not shown. */
static uint64_t track_of(struct encoder *encoder, const simtrack_node *node, const simtrack_wait_info *wait)
{
    if (!wait->shown)
        return 0;
    if (!wait->slot)
        return entity_track(encoder, node, ROLE(BLOCKED));
    return data_track(encoder, node, wait->slot_data,
                      wait->kind == SIMTRACK_WAIT_STALLED ? ROLE(BLOCKED) : ROLE(STARVED), wait->slot);
}

static uint8_t *put_targets(uint8_t *at, const simtrack_wait_info *wait)
{
    uint8_t *body = at = open_message(at, RECORD_ON);
    for (uint32_t i = 0; i < wait->on_count; i++)
        at = put_varint(at, wait->on[i] ? (uint64_t)wait->on[i]->id + 1 : 0);
    return close_message(body, at);
}

void encode_wait_begin(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                       uint64_t tick, const simtrack_wait_info *wait)
{
    uint64_t track = track_of(stream, node, wait);
    intern_name(stream, wait->reason);
    struct draft draft = draft_start(stream);
    if (track) {
        draft_event(&draft, tick, EVENT_TYPE(BEGIN), track);
        draft_name(&draft, wait->reason);
    }
    draft_record(&draft, RECORD_KIND(WAIT), tick);
    if (wait->slot) {
        draft_number(&draft, RECORD_ID, wait->slot);
        draft_nonzero(&draft, RECORD_VARIANT, wait->kind);
        draft.at = put_targets(draft.at, wait);
    } else if (wait->on[0]) {
        draft_number(&draft, RECORD_OTHER, wait->on[0]->id);
    }
    if (!track) {
        draft_number(&draft, RECORD_NODE, node->id);
        draft_label(&draft, RECORD_NAME_IID, RECORD_TEXT, wait->reason);
    }
    draft_commit(&draft, 1);
}

void encode_wait_end(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                     uint64_t tick, const simtrack_wait_info *wait)
{
    uint64_t track = track_of(stream, node, wait);
    struct draft draft = draft_start(stream);
    if (track) {
        draft_event(&draft, tick, EVENT_TYPE(END), track);
    } else {
        draft_record(&draft, RECORD_KIND(WAIT_END), tick);
        draft_number(&draft, RECORD_NODE, node->id);
        draft_nonzero(&draft, RECORD_ID, wait->slot);
    }
    draft_commit(&draft, 1);
}
