#include "perfetto/write/journeys.h"

/* One in each block of `share`, at a place that varies, so that no period of the model's is favoured. */
bool is_among_sample(uint64_t share, uint64_t sequence)
{
    if (!share)
        return false;
    uint64_t hash = (sequence - 1) / share * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    return (sequence - 1) % share == (hash ^ hash >> 29) % share;
}

static bool moves_counter(const simtrack_stay_info *stay, uint64_t occupancy)
{
    return stay->amount && occupancy != SIMTRACK_UNKNOWN_OCCUPANCY;
}

/* Ends the stay's slice, and adds the occupancy to the same commit. `counter` is 0 if there is none. */
ALWAYS_INLINE void finish_stay(struct draft *draft, uint64_t tick, uint64_t counter, uint64_t occupancy,
                               uint64_t age)
{
    if (UNLIKELY(!counter)) {
        draft_record(draft, RECORD_KIND(ALONE), tick);
        draft_nonzero(draft, RECORD_AMOUNT, age);
    } else {
        draft_end_packet(draft);
        draft_event(draft, tick, EVENT_TYPE(COUNTER), counter);
        draft_number(draft, TRACK_EVENT_COUNT, occupancy);
    }
    draft_commit(draft, 1);
}

NEVER_INLINE void encode_any_enter(void *stream, const simtrack_node *node, simtrack_data *data,
                                   uint64_t tick, const simtrack_stay_info *stay, uint64_t occupancy)
{
    const simtrack_object_info *object = stay->object;
    if (!has_journey(stream, object->sequence)) {
        if (moves_counter(stay, occupancy))
            encode_occupancy(stream, node, data, tick, occupancy, (int64_t)stay->amount);
        return;
    }
    uint64_t counter =
        moves_counter(stay, occupancy) ? data_track(stream, node, data, ROLE(OCCUPANCY), 0) : 0;
    uint64_t track = data_track(stream, node, stay->slot_data, ROLE(OBJECTS), stay->slot);
    intern_name(stream, object->kind);
    struct draft draft = draft_start(stream);
    draft_event(&draft, tick, EVENT_TYPE(BEGIN), track);
    draft_stay(&draft, object);
    if (UNLIKELY(draft.encoder->in_cut))
        note_shown_begin(stream, track, tick);
    finish_stay(&draft, tick, counter, occupancy, tick - stay->since);
}

NEVER_INLINE void encode_any_exit(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                                  const simtrack_stay_info *stay, uint64_t occupancy)
{
    const simtrack_object_info *object = stay->object;
    if (!has_journey(stream, object->sequence)) {
        if (moves_counter(stay, occupancy))
            encode_occupancy(stream, node, data, tick, occupancy, -(int64_t)stay->amount);
        return;
    }
    uint64_t counter =
        moves_counter(stay, occupancy) ? data_track(stream, node, data, ROLE(OCCUPANCY), 0) : 0;
    uint64_t track = data_track(stream, node, stay->slot_data, ROLE(OBJECTS), stay->slot);
    struct draft draft = draft_start(stream);
    draft_event(&draft, tick, EVENT_TYPE(END), track);
    if (object->arg_changes != stay->arg_changes)
        draft_args(&draft, TRACK_EVENT_ANNOTATION, object->args, object->arg_count);
    finish_stay(&draft, tick, counter, occupancy, 0);
}

/* Objects need a track for each slot, so those get three bytes. */
ALWAYS_INLINE bool is_short_stay(const struct encoder *encoder, const simtrack_data *data, uint64_t tick,
                                 const simtrack_stay_info *stay, uint64_t occupancy)
{
    return LIKELY(encoder->object_share == 1 && is_short(encoder, tick, track_in(encoder, data)) &&
                  track_in(encoder, stay->slot_data) < THREE_BYTE_TRACKS && stay->amount &&
                  occupancy < SHORT_NUMBERS);
}

void encode_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct encoder *encoder = stream;
    const simtrack_object_info *object = stay->object;
    if (UNLIKELY(!is_short_stay(encoder, data, tick, stay, occupancy) ||
                 !has_short_name(encoder, object->kind))) {
        encode_any_enter(encoder, node, data, tick, stay, occupancy);
        return;
    }
    uint64_t counter = track_in(encoder, data), track = track_in(encoder, stay->slot_data);
    uint8_t *start = stream_cursor(&encoder->stream), *event = start + EVENT_HEAD_SIZE;
    uint8_t *at =
        put_word(event, event_start(EVENT_TYPE(BEGIN)) + (three_byte_track(track) << 24) +
                            (NUMBER_TAG(TRACK_EVENT_NAME_IID) << 48) + ((uint64_t)object->kind->id << 56));
    at = put_own_number(put_flow(at, object->id), OWN_BYTES, object->bytes);
    if (object->parent)
        at = put_own_number(at, OWN_PARENT, object->parent);
    if (object->arg_count)
        at = put_args(at, TRACK_EVENT_ANNOTATION, object->args, object->arg_count);
    if (UNLIKELY(at - start - 2 >= SHORT_NUMBERS)) {
        encode_any_enter(encoder, node, data, tick, stay, occupancy);
        return;
    }
    put_word(start, event_head(encoder, tick) + event_sizes((uint64_t)(at - event)));
    at += put_short_count(at, encoder->packet_start, counter, occupancy);
    stream_commit(&encoder->stream, (size_t)(at - start), 1);
}

void encode_exit(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct encoder *encoder = stream;
    if (UNLIKELY(!is_short_stay(encoder, data, tick, stay, occupancy) ||
                 stay->object->arg_changes != stay->arg_changes)) {
        encode_any_exit(encoder, node, data, tick, stay, occupancy);
        return;
    }
    enum { EVENT_SIZE = 6, SLICE_SIZE = EVENT_HEAD_SIZE + EVENT_SIZE };
    uint64_t counter = track_in(encoder, data), track = track_in(encoder, stay->slot_data);
    uint8_t *start = stream_cursor(&encoder->stream);
    put_word(put_word(start, event_head(encoder, tick) + event_sizes(EVENT_SIZE)),
             event_start(EVENT_TYPE(END)) + (three_byte_track(track) << 24));
    size_t size = put_short_count(start + SLICE_SIZE, encoder->packet_start, counter, occupancy);
    stream_commit(&encoder->stream, SLICE_SIZE + size, 1);
}

ALWAYS_INLINE void draft_object_record(struct draft *draft, Pftrace__Record__Kind kind, uint64_t tick,
                                       const simtrack_object_info *object, const simtrack_node *node)
{
    draft_record(draft, kind, tick);
    draft_number(draft, RECORD_NODE, node->id);
    draft_number(draft, RECORD_ID, object->id);
}

NEVER_INLINE void encode_any_object(void *stream, const simtrack_object_info *object,
                                    G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                                    const simtrack_origin *origin)
{
    if (!has_journey(stream, object->sequence))
        return;
    intern_name(stream, object->kind);
    struct draft draft = draft_start(stream);
    draft_object_record(&draft, RECORD_KIND(OBJECT), tick, object, object->creator);
    draft_nonzero(&draft, RECORD_AMOUNT, object->bytes);
    draft_label(&draft, RECORD_NAME_IID, RECORD_TEXT, object->kind);
    if (object->created != tick)
        draft_number(&draft, RECORD_STAMP, object->created);
    draft_nonzero(&draft, RECORD_PARENT, object->parent);
    if (object->sequence != (uint32_t)object->id)
        draft_number(&draft, RECORD_SEQUENCE, object->sequence);
    draft_nonzero(&draft, RECORD_TOKEN, object->token);
    draft_args(&draft, RECORD_ARG, object->args, object->arg_count);
    if (origin->restated) {
        draft_number(&draft, RECORD_PARTITION, origin->partition);
        draft_number(&draft, RECORD_LAST_USE, origin->tick);
    }
    draft_commit(&draft, !origin->restated);
}

ALWAYS_INLINE bool is_short_record(const struct encoder *encoder, uint64_t tick, const simtrack_node *node)
{
    return LIKELY(encoder->object_share == 1 && is_soon(encoder, tick) && node->id < TWO_BYTE_NUMBERS);
}

/* The packet's sizes are left for commit_short_record. */
ALWAYS_INLINE uint8_t *put_short_record(const struct encoder *encoder, uint8_t *at,
                                        Pftrace__Record__Kind kind, uint64_t tick,
                                        const simtrack_object_info *object, const simtrack_node *node)
{
    uint64_t ahead = tick - encoder->clock, id = object->id, node_id = node->id;
    at = put_word(at, MESSAGE_TAG(TRACE_PACKET) | (uint64_t)TWO_BYTE_TAG(PACKET_RECORD, WIRE_BYTES) << 16 |
                          NUMBER_TAG(RECORD_KIND) << 40 | (uint64_t)kind << 48 |
                          NUMBER_TAG(RECORD_AHEAD) << 56);
    *at = (uint8_t)ahead;
    at += 2 * (ahead != 0) - 1; /* with no branch, which would be a coin toss */
    put_word(at, NUMBER_TAG(RECORD_NODE) + (two_byte_varint(node_id) << 8) + (NUMBER_TAG(RECORD_ID) << 24));
    return put_varint(at + 4, id);
}

ALWAYS_INLINE void commit_short_record(struct encoder *encoder, uint8_t *start, const uint8_t *end)
{
    size_t size = (size_t)(end - start);
    start[1] = (uint8_t)(size - 2);
    start[4] = (uint8_t)(size - 5);
    stream_commit(&encoder->stream, size, 1);
}

void encode_object(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                   const simtrack_origin *origin)
{
    struct encoder *encoder = stream;
    if (UNLIKELY(!is_short_record(encoder, tick, object->creator) || !has_short_name(encoder, object->kind) ||
                 origin->restated || object->created != tick || object->sequence != (uint32_t)object->id ||
                 object->token || object->arg_count)) {
        encode_any_object(encoder, object, data, tick, origin);
        return;
    }
    uint8_t *start = stream_cursor(&encoder->stream);
    uint8_t *at = put_short_record(encoder, start, RECORD_KIND(OBJECT), tick, object, object->creator);
    at = put_nonzero(at, RECORD_AMOUNT, object->bytes);
    put_word(at, NUMBER_TAG(RECORD_NAME_IID) + ((uint64_t)object->kind->id << 8));
    commit_short_record(encoder, start, put_nonzero(at + 2, RECORD_PARENT, object->parent));
}

void encode_object_arg(void *stream, const simtrack_object_info *object, G_GNUC_UNUSED simtrack_data *data,
                       uint64_t tick, const simtrack_node *node, const simtrack_arg *arg)
{
    if (!has_journey(stream, object->sequence))
        return;
    struct draft draft = draft_start(stream);
    draft_object_record(&draft, RECORD_KIND(OBJECT_ARG), tick, object, node);
    draft_args(&draft, RECORD_ARG, arg, 1);
    draft_commit(&draft, 1);
}

static void show_drop(struct encoder *encoder, const simtrack_object_info *object, uint64_t tick,
                      const simtrack_node *node)
{
    char name[SIMTRACK_MAX_NAME + sizeof " dropped"];
    g_snprintf(name, sizeof name, "%s dropped", object->kind->text);
    uint64_t track = entity_track(encoder, node, ROLE(LOG));
    struct draft draft = draft_start(encoder);
    draft_event(&draft, tick, EVENT_TYPE(INSTANT), track);
    draft.at = put_text(draft.at, TRACK_EVENT_NAME, name);
    draft_own_number(&draft, OWN_OBJECT, object->id);
    draft_record(&draft, RECORD_KIND(NOTICE), tick);
    draft_commit(&draft, 0);
}

NEVER_INLINE void encode_any_object_end(void *stream, const simtrack_object_info *object,
                                        G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                                        const simtrack_node *node, simtrack_outcome outcome, uint64_t token)
{
    if (!has_journey(stream, object->sequence))
        return;
    if (UNLIKELY(outcome == SIMTRACK_OUTCOME_DROPPED) && entity_notes(stream, node)->is_traced)
        show_drop(stream, object, tick, node);
    struct draft draft = draft_start(stream);
    draft_object_record(&draft, RECORD_KIND(OBJECT_END), tick, object, node);
    draft_nonzero(&draft, RECORD_VARIANT, outcome);
    draft_nonzero(&draft, RECORD_TOKEN, token);
    draft_commit(&draft, 1);
}

void encode_object_end(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, simtrack_outcome outcome, uint64_t token)
{
    struct encoder *encoder = stream;
    if (UNLIKELY(!is_short_record(encoder, tick, node) || outcome != SIMTRACK_OUTCOME_DONE)) {
        encode_any_object_end(encoder, object, data, tick, node, outcome, token);
        return;
    }
    uint8_t *start = stream_cursor(&encoder->stream);
    commit_short_record(encoder, start,
                        put_short_record(encoder, start, RECORD_KIND(OBJECT_END), tick, object, node));
}

/* A sampled trace has none: without the other objects' plans, those that it has would give a wrong occupancy.
 */
void encode_plan(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                 const simtrack_plan *plan)
{
    struct encoder *encoder = stream;
    if (encoder->object_share != 1)
        return;
    struct draft draft = draft_start(encoder);
    draft_record(&draft, RECORD_KIND(PLAN), tick);
    draft_number(&draft, RECORD_NODE, node->id);
    draft_nonzero(&draft, RECORD_ID, plan->object ? plan->object->id : 0);
    draft_nonzero(&draft, RECORD_AMOUNT, plan->due - tick);
    draft_nonzero(&draft, RECORD_VARIANT, (uint64_t)plan->kind + plan->outcome);
    draft_nonzero(&draft, RECORD_TOKEN, plan->token);
    draft_commit(&draft, 0);
}
