/* Objects and their stays. */
#include "perfetto/write/calls.h"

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

void encode_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_stay_info *stay, uint64_t occupancy)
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
    draft_name(&draft, object->kind);
    draft_flow(&draft, object->id);
    draft_own_number(&draft, OWN_BYTES, object->bytes);
    if (object->parent)
        draft_own_number(&draft, OWN_PARENT, object->parent);
    draft_args(&draft, TRACK_EVENT_ANNOTATION, object->args, object->arg_count);
    finish_stay(&draft, tick, counter, occupancy, tick - stay->since);
}

void encode_exit(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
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

ALWAYS_INLINE void draft_object_record(struct draft *draft, Pftrace__Record__Kind kind, uint64_t tick,
                                       const simtrack_object_info *object, const simtrack_node *node)
{
    draft_record(draft, kind, tick);
    draft_number(draft, RECORD_NODE, node->id);
    draft_number(draft, RECORD_ID, object->id);
}

void encode_object(void *stream, const simtrack_object_info *object, G_GNUC_UNUSED simtrack_data *data,
                   uint64_t tick, const simtrack_origin *origin)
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

void encode_object_end(void *stream, const simtrack_object_info *object, G_GNUC_UNUSED simtrack_data *data,
                       uint64_t tick, const simtrack_node *node, simtrack_outcome outcome, uint64_t token)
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
