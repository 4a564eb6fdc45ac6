#include "perfetto/read/packet.h"

#include <endian.h>
#include <glib.h>
#include <string.h>

#define TAG(field, type) ((field) << 3 | WIRE_##type)

struct wire_field {
    uint64_t tag, number;
    struct bytes bytes;
};

ALWAYS_INLINE bool take_varint(struct bytes *from, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64 && from->at < from->end; shift += 7) {
        uint8_t byte = *from->at++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (LIKELY(byte < 0x80))
            return true;
    }
    return false;
}

ALWAYS_INLINE bool take_field(struct bytes *from, struct wire_field *field)
{
    if (!take_varint(from, &field->tag))
        return false;
    uint64_t type = field->tag & 7;
    field->bytes = (struct bytes){from->at, from->at};
    if (type == WIRE_FIXED64 && (size_t)(from->end - from->at) >= sizeof field->number) {
        memcpy(&field->number, from->at, sizeof field->number);
        field->number = le64toh(field->number);
        from->at += sizeof field->number;
        return true;
    }
    if ((type != WIRE_VARINT && type != WIRE_BYTES) || !take_varint(from, &field->number))
        return false;
    if (type == WIRE_VARINT)
        return true;
    if (field->number > (size_t)(from->end - from->at))
        return false;
    field->bytes = (struct bytes){from->at, from->at + field->number};
    from->at = field->bytes.end;
    return true;
}

static const char *keep_text(struct packet *packet, struct bytes text)
{
    char *start = packet->strings, *end = mempcpy(start, text.at, (size_t)(text.end - text.at));
    *end = '\0';
    packet->strings = end + 1;
    return start;
}

static bool read_annotation(struct packet *packet, struct bytes from)
{
    simtrack_arg arg = {0};
    uint64_t own_name = 0;
    for (struct wire_field field; from.at < from.end;) {
        if (!take_field(&from, &field))
            return false;
        switch (field.tag) {
        case TAG(ANNOTATION_NAME_IID, VARINT):
            own_name = field.number;
            break;
        case TAG(ANNOTATION_STRING_IID, VARINT):
            break;
        case TAG(ANNOTATION_NAME, BYTES):
            arg.name = keep_text(packet, field.bytes);
            break;
        case TAG(ANNOTATION_STRING, BYTES):
            arg = simtrack_arg_string(arg.name, keep_text(packet, field.bytes));
            break;
        case TAG(ANNOTATION_BOOL, VARINT):
            arg = simtrack_arg_bool(arg.name, field.number);
            break;
        case TAG(ANNOTATION_UINT, VARINT):
            arg = simtrack_arg_uint(arg.name, field.number);
            break;
        case TAG(ANNOTATION_INT, VARINT):
            arg = simtrack_arg_int(arg.name, (int64_t)field.number);
            break;
        case TAG(ANNOTATION_POINTER, VARINT):
            arg = simtrack_arg_hex(arg.name, field.number);
            break;
        case TAG(ANNOTATION_DOUBLE, FIXED64):
            arg = (simtrack_arg){arg.name, SIMTRACK_ARG_DOUBLE, {.natural = field.number}};
            break;
        default:
            return false;
        }
    }
    if (own_name == OWN_LEVEL && arg.type == SIMTRACK_ARG_STRING)
        packet->event.level = arg.as.string;
    packet->event.has_outcome |= own_name == OWN_OUTCOME;
    if (own_name >= MODELS_OBJECT && own_name <= MODELS_PARENT)
        arg.name = own_annotation_name(own_name - MODELS_OBJECT + OWN_OBJECT);
    else if (own_name)
        return true;
    if (!arg.name || packet->arg_count == SIMTRACK_MAX_ARGS)
        return false;
    packet->args[packet->arg_count++] = arg;
    return true;
}

ALWAYS_INLINE bool read_event(struct packet *packet, struct bytes from)
{
    struct track_event *event = &packet->event;
    for (struct wire_field field; from.at < from.end;) {
        if (!take_field(&from, &field))
            return false;
        switch (field.tag) {
        case TAG(TRACK_EVENT_TYPE, VARINT):
            event->type = field.number;
            break;
        case TAG(TRACK_EVENT_TRACK, VARINT):
            event->track = field.number;
            break;
        case TAG(TRACK_EVENT_NAME_IID, VARINT):
            event->name_iid = field.number;
            break;
        case TAG(TRACK_EVENT_COUNT, VARINT):
        case TAG(TRACK_EVENT_REAL, FIXED64):
            event->value = field.number;
            break;
        case TAG(TRACK_EVENT_FLOW, FIXED64):
            event->flow = field.number;
            break;
        case TAG(TRACK_EVENT_GROUP, VARINT):
            event->group = field.number;
            break;
        case TAG(TRACK_EVENT_NAME, BYTES):
            event->name = keep_text(packet, field.bytes);
            break;
        default:
            if (field.tag != TAG(TRACK_EVENT_ANNOTATION, BYTES) || !read_annotation(packet, field.bytes))
                return false;
        }
    }
    return event->type;
}

static bool read_record(struct packet *packet, struct bytes from)
{
    struct record *record = &packet->record;
    *record = (struct record){0};
    for (struct wire_field field; from.at < from.end;) {
        if (!take_field(&from, &field))
            return false;
        if (UNLIKELY(field.tag >> 3 > RECORD_LEVEL && field.tag != TAG(RECORD_FAMILY, VARINT))) {
            if (field.tag != TAG(RECORD_ON, BYTES))
                return false;
            record->on = field.bytes;
            continue;
        }
        record->fields |= 1U << (field.tag >> 3);
        if ((field.tag & 7) == WIRE_VARINT)
            record->number[field.tag >> 3] = field.number;
        else if (field.tag == TAG(RECORD_TEXT, BYTES))
            record->text = keep_text(packet, field.bytes);
        else if (field.tag == TAG(RECORD_DETAIL, BYTES))
            record->detail = keep_text(packet, field.bytes);
        else if (field.tag != TAG(RECORD_ARG, BYTES) || !read_annotation(packet, field.bytes))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool read_body(struct packet *packet, struct bytes from)
{
    for (struct wire_field field; from.at < from.end;) {
        if (!take_field(&from, &field))
            return false;
        if (field.tag == TAG(PACKET_TIMESTAMP, VARINT)) {
            packet->has_time = true;
            packet->timestamp = field.number;
        } else if (field.tag == TAG(PACKET_SEQUENCE, VARINT)) {
            packet->sequence = field.number;
        } else if (field.tag == TAG(PACKET_EVENT, BYTES)) {
            if (!read_event(packet, field.bytes))
                return false;
        } else if (field.tag == TAG(PACKET_RECORD, BYTES) ||
                   field.tag == TAG(PACKET_VERSION_1_RECORD, BYTES)) {
            if (!read_record(packet, field.bytes))
                return false;
        } else if (field.tag == TAG(PACKET_CLOCK, VARINT)) {
            packet->is_absolute = true;
        } else {
            packet->has_more = true;
        }
    }
    return true;
}

/* Reads the commonest packets without a branch on which of them it is. False for any other. */
ALWAYS_INLINE bool read_short_event(struct bytes *chunk, struct packet *packet)
{
    /* By the event's size less 5: the bytes after the track that are fixed, and where its numbers lie. */
    static const struct tail {
        uint32_t mask, tag;
        uint64_t name_mask, value_mask;
    } tails[16] = {
        [0] = {0, 1, 0, 0},
        [2] = {0x80ff, 1 + NUMBER_TAG(TRACK_EVENT_NAME_IID), 0xff, 0},
        [3] = {0x80ffff, 1 + TWO_BYTE_TAG(TRACK_EVENT_COUNT, WIRE_VARINT), 0, 0xff},
        [10] = {0xffff, 1 + TWO_BYTE_TAG(TRACK_EVENT_REAL, WIRE_FIXED64), 0, UINT64_MAX},
    }; /* tags are 1 too high, so that no packet fits an empty entry */
    const uint8_t *at = chunk->at;
    uint64_t event;
    if (UNLIKELY(chunk->end - at < SHORT_EVENT_ROOM || !packet_is_short_event(at, &event)))
        return false;
    size_t tail_size = at[7] - 5U;
    const struct tail *tail = &tails[tail_size % G_N_ELEMENTS(tails)];
    uint64_t type = event >> 8 & 0x7f;
    if (UNLIKELY(tail_size >= G_N_ELEMENTS(tails) || at[1] != at[7] + 6 || !type ||
                 (event >> 40 & tail->mask) + 1 != tail->tag))
        return false;
    chunk->at = at + 2 + at[1];
    packet->body = (struct bytes){at + 2, chunk->at};
    packet->has_time = true;
    packet->is_absolute = packet->has_more = false;
    packet->arg_count = packet->record.fields = 0;
    packet->timestamp = at[3];
    packet->sequence = at[5];
    packet->event = (struct track_event){.type = type,
                                         .track = short_event_track(event),
                                         .name_iid = at[14] & tail->name_mask,
                                         .value = word_at(at + 15) & tail->value_mask};
    return true;
}

NEVER_INLINE enum packet_status read_any_packet(struct bytes *chunk, struct packet *packet)
{
    struct wire_field field;
    do {
        if (chunk->at == chunk->end)
            return PACKET_NONE;
        if (!take_field(chunk, &field))
            return PACKET_CUT_SHORT;
    } while (field.tag == TAG(TRACE_PADDING, BYTES));
    packet->body = field.bytes;
    packet->has_time = packet->is_absolute = packet->has_more = false;
    packet->timestamp = packet->sequence = packet->arg_count = packet->record.fields = 0;
    packet->event = (struct track_event){0};
    return field.tag == TAG(TRACE_PACKET, BYTES) && read_body(packet, field.bytes) ? PACKET_READ
                                                                                   : PACKET_MALFORMED;
}

enum packet_status packet_read(struct bytes *chunk, struct packet *packet)
{
    return LIKELY(read_short_event(chunk, packet)) ? PACKET_READ : read_any_packet(chunk, packet);
}

bool packet_take_varint(struct bytes *from, uint64_t *value)
{
    return take_varint(from, value);
}

bool packet_unwrap(struct bytes chunk, struct bytes *deflated)
{
    struct wire_field packet, field;
    if (!take_field(&chunk, &packet) || packet.tag != TAG(TRACE_PACKET, BYTES) ||
        !take_field(&packet.bytes, &field))
        return false;
    *deflated = field.bytes;
    return field.tag == TAG(PACKET_COMPRESSED, BYTES);
}
