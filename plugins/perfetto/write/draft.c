#include "perfetto/write/draft.h"

__extension__ typedef unsigned __int128 wide;

uint64_t shown_time(const struct encoder *encoder, uint64_t tick)
{
    if (encoder->ns_per_tick)
        return tick * encoder->ns_per_tick;
    const simtrack_time_unit *unit = &encoder->recorder->host->time_unit;
    return (uint64_t)(((wide)tick * unit->numerator + unit->denominator / 2) / unit->denominator);
}

uint8_t *put_clock_record(uint8_t *at, uint64_t ahead)
{
    uint8_t *packet = open_message(at, TRACE_PACKET), *record = open_message(packet, PACKET_RECORD);
    at = put_number(put_number(record, RECORD_KIND, RECORD_KIND(CLOCK)), RECORD_AHEAD, ahead);
    return close_message(packet, close_message(record, at));
}

static uint8_t *put_arg_value(uint8_t *at, const simtrack_arg *arg)
{
    switch (arg->type) {
    case SIMTRACK_ARG_INT:
        return put_number(at, ANNOTATION_INT, (uint64_t)arg->as.integer);
    case SIMTRACK_ARG_UINT:
        return put_number(at, ANNOTATION_UINT, arg->as.natural);
    case SIMTRACK_ARG_HEX:
        /* v47's UI keeps only 32 bits of a pointer, but prefers a number that stands beside it. */
        if (arg->as.natural > UINT32_MAX)
            at = put_number(at, ANNOTATION_UINT, arg->as.natural);
        return put_number(at, ANNOTATION_POINTER, arg->as.natural);
    case SIMTRACK_ARG_BOOL:
        return put_number(at, ANNOTATION_BOOL, arg->as.natural != 0);
    case SIMTRACK_ARG_DOUBLE:
        return put_fixed(at, ANNOTATION_DOUBLE, bits_of(arg->as.real));
    default:
        return put_text(at, ANNOTATION_STRING, arg->as.string);
    }
}

uint8_t *put_args(uint8_t *at, unsigned field, const simtrack_arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t *body = open_message(at, field);
        at = close_message(body, put_arg_value(put_text(body, ANNOTATION_NAME, args[i].name), &args[i]));
    }
    return at;
}

void commit_packet(struct encoder *encoder, const Pftrace__TracePacket *packet)
{
    uint8_t *start = stream_cursor(&encoder->stream);
    stream_commit(&encoder->stream, (size_t)(put_packet(start, packet) - start), 0);
}

void commit_record(struct encoder *encoder, Pftrace__Record *record, Pftrace__Record__Kind kind,
                   uint64_t tick)
{
    SET(*record, kind, kind);
    if (tick != encoder->clock)
        SET(*record, ahead, tick - encoder->clock);
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    packet.record = record;
    commit_packet(encoder, &packet);
}

void commit_name(struct encoder *encoder, const simtrack_label *label)
{
    if (label->id >= encoder->label_room) {
        uint32_t room = 2 * label->id;
        encoder->is_named = g_realloc(encoder->is_named, room);
        memset(encoder->is_named + encoder->label_room, 0, room - encoder->label_room);
        encoder->label_room = room;
    }
    encoder->is_named[label->id] = true;

    Pftrace__InternedString name = PFTRACE__INTERNED_STRING__INIT, *list = &name;
    SET(name, iid, label->id);
    name.text = (char *)label->text;
    Pftrace__InternedData interned = PFTRACE__INTERNED_DATA__INIT;
    interned.n_event_names = 1;
    interned.event_names = &list;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, trusted_packet_sequence_id, encoder->sequence);
    packet.interned_data = &interned;
    commit_packet(encoder, &packet);
}
