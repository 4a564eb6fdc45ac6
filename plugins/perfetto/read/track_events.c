#include "perfetto/read/track_events.h"

#include <inttypes.h>
#include <string.h>

#include "base/units.h"
#include "perfetto/read/records.h"

/* The tick at which a packet's event stands. */
static uint64_t stamp_of(const struct cursor *cursor, const struct packet *packet)
{
    if (!packet->is_absolute)
        return cursor->tick;
    if (cursor->ns_per_tick)
        return packet->timestamp / cursor->ns_per_tick;
    return packet->record.fields ? packet->record.number[RECORD_STAMP] : 0;
}

/* Perfetto loads slices that break these rules, and shows them wrongly without a word. */
static inline bool place_slice(struct cursor *cursor, struct track *track, uint64_t type, uint64_t stamp)
{
    bool is_end = type == EVENT_TYPE(END);
    if (UNLIKELY(track->is_open != is_end || stamp < track->free_from || type >= EVENT_TYPE(COUNTER))) {
        cursor_fault(cursor,
                     is_end && !track->is_open ? "%s has an end without a begin" : "slices of %s cross",
                     track->node->path);
        return false;
    }
    track->is_open = type == EVENT_TYPE(BEGIN);
    track->free_from = stamp;
    return true;
}

static enum yield misfit(struct cursor *cursor, const struct track *track)
{
    return cursor_fault(cursor, "an event does not fit its track in %s", track->node->path);
}

static double real_of(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static enum yield read_counter(struct cursor *cursor, const struct track *track, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    uint64_t stamp = stamp_of(cursor, packet);
    const struct record *record = &packet->record;
    if (UNLIKELY(record_kind(record) == RECORD_KIND(NOTICE)))
        return YIELD_NOTHING;
    if (track->role == ROLE(OCCUPANCY)) {
        event->kind = EVENT_OCCUPANCY;
        event->occupancy.amount = packet->event.value;
        event->occupancy.is_stated = record->fields;
    } else if (record_kind(record) == RECORD_KIND(ADDED)) {
        event->kind = EVENT_ADD;
        event->add.amount = record_has(record, RECORD_AMOUNT) ? real_of(record->number[RECORD_AMOUNT]) : 1;
        event->add.value = real_of(packet->event.value);
        event->add.has_value = true;
    } else {
        event->kind = record_kind(record) == RECORD_KIND(SAMPLE) ? EVENT_SAMPLE : EVENT_VALUE;
        event->value.number = real_of(packet->event.value);
        event->value.since = stamp;
    }
    return packet->event.type == EVENT_TYPE(COUNTER) && stamp <= event->tick ? YIELD_EVENT
                                                                             : misfit(cursor, track);
}

static uint64_t age_of(const struct packet *packet)
{
    return record_kind(&packet->record) == RECORD_KIND(ALONE) ? packet->record.number[RECORD_AMOUNT] : 0;
}

static enum yield read_span_end(struct cursor *cursor, struct track *track, struct event *event)
{
    const struct packet *end = &cursor->second;
    event->kind = EVENT_SPAN;
    event->slice.begin = stamp_of(cursor, &cursor->packet);
    event->slice.is_clipped = cursor->packet.record.number[RECORD_FLAG];
    if (!cursor_read_second(cursor))
        return YIELD_FAULT;
    if (end->event.type != EVENT_TYPE(END) || end->event.track != cursor->packet.event.track ||
        !end->is_absolute)
        return cursor_fault(cursor, "a span of %s has no end", track->node->path);
    event->slice.end = stamp_of(cursor, end);
    return place_slice(cursor, track, EVENT_TYPE(END), event->slice.end) ? YIELD_EVENT : YIELD_FAULT;
}

static enum yield read_activity(struct cursor *cursor, struct track *track, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    const struct track_event *slice = &packet->event;
    event->slice.group = slice->group;
    event->slice.object = slice->flow;
    event->slice.args = (struct arg_list){packet->args, packet->arg_count};
    event->slice.activity = track->activity;
    event->kind = EVENT_END;
    if (slice->type == EVENT_TYPE(END))
        return YIELD_EVENT;
    event->kind = slice->type == EVENT_TYPE(BEGIN) ? EVENT_BEGIN : EVENT_INSTANT;
    event->slice.age = age_of(packet);
    if (!(event->slice.name = cursor_name(cursor, slice->name, slice->name_iid)))
        return YIELD_FAULT;
    return record_kind(&packet->record) == RECORD_KIND(SPAN) ? read_span_end(cursor, track, event)
                                                             : YIELD_EVENT;
}

/* A replay works the occupancy out again, so the counter that follows is only checked. */
static enum yield read_stay(struct cursor *cursor, struct track *track, struct event *event)
{
    const struct packet *packet = &cursor->packet, *counter = &cursor->second;
    if (packet->event.type == EVENT_TYPE(BEGIN))
        track->object = packet->event.flow;
    event->kind = packet->event.type == EVENT_TYPE(BEGIN) ? EVENT_ENTER : EVENT_EXIT;
    event->move = (struct move_event){
        .object = track->object, .age = age_of(packet), .is_dropped = packet->event.has_outcome};
    if (!track->object || packet->event.type == EVENT_TYPE(INSTANT))
        return misfit(cursor, track);
    if (packet->record.fields)
        return record_kind(&packet->record) == RECORD_KIND(NOTICE) ? YIELD_NOTHING : YIELD_EVENT;
    if (!cursor_read_second(cursor))
        return YIELD_FAULT;
    const struct track *occupancy = number_map_get(&cursor->tracks, counter->event.track);
    if (counter->event.type != EVENT_TYPE(COUNTER) || counter->timestamp || !occupancy ||
        occupancy->node != track->node)
        return cursor_fault(cursor, "a stay in %s has no occupancy", track->node->path);
    return YIELD_EVENT;
}

static enum yield read_wait_slice(struct cursor *cursor, const struct track *track, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    event->kind = EVENT_WAIT_END;
    event->wait.key = track->slot;
    if (packet->event.type == EVENT_TYPE(END))
        return YIELD_EVENT;
    if (record_kind(&packet->record) != RECORD_KIND(WAIT) || packet->record.number[RECORD_ID] != track->slot)
        return misfit(cursor, track);
    event->kind = EVENT_WAIT;
    return read_wait(cursor, packet->event.name, packet->event.name_iid, event) ? YIELD_EVENT : YIELD_FAULT;
}

static enum yield read_message(struct cursor *cursor, const struct track *track, struct event *event)
{
    const struct track_event *instant = &cursor->packet.event;
    event->kind = EVENT_LOG;
    event->log.text = instant->name;
    return instant->name && instant->level && parse_level(instant->level, &event->log.level, NULL)
               ? YIELD_EVENT
               : misfit(cursor, track);
}

enum yield read_track_event(struct cursor *cursor, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    struct track *track = number_map_get(&cursor->tracks, packet->event.track);
    if (UNLIKELY(!track))
        return cursor_fault(cursor, "track %" PRIu64 " was never declared", packet->event.track);
    if (UNLIKELY(!packet->has_time || packet->sequence != cursor->source.partition + 1))
        return cursor_fault(cursor, "an event of %s lacks its time or its sequence", track->node->path);
    event->node = track->node;
    if (track->role == ROLE(OCCUPANCY) || track->role == ROLE(MONITOR))
        return read_counter(cursor, track, event);
    if (!place_slice(cursor, track, packet->event.type, stamp_of(cursor, packet)))
        return YIELD_FAULT;
    if (track->role == ROLE(LANE))
        return read_activity(cursor, track, event);
    if (track->role == ROLE(OBJECTS))
        return read_stay(cursor, track, event);
    if (record_kind(&packet->record) == RECORD_KIND(NOTICE))
        return YIELD_NOTHING;
    return track->role == ROLE(BLOCKED) || track->role == ROLE(STARVED)
               ? read_wait_slice(cursor, track, event)
               : read_message(cursor, track, event);
}
