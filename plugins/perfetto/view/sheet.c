#include "perfetto/view/sheet.h"

#include "base/writer.h"

#define SEQUENCE 1

/* Perfetto guesses the format from the first 262 bytes. This keeps users' text out of them. */
static const char about[] =
    "This is a view of a simulation, prepared by `simtrack open` for the Perfetto UI. "
    "It is no recording: simtrack's other commands need the file that it was made from.";

int sheet_open(struct sheet *sheet)
{
    sheet->buffer = sheet->at = g_malloc(OUTPUT_CHUNK_SIZE + OUTPUT_MAX_COMMIT);
    return output_file_temporary(&sheet->file);
}

int sheet_flush(struct sheet *sheet)
{
    if (sheet->at != sheet->buffer)
        output_file_write(&sheet->file, &(struct iovec){sheet->buffer, (size_t)(sheet->at - sheet->buffer)},
                          1);
    sheet->at = sheet->buffer;
    return sheet->file.failed;
}

void sheet_close(struct sheet *sheet)
{
    if (sheet->buffer)
        output_file_close(&sheet->file);
    g_clear_pointer(&sheet->buffer, g_free);
}

static void commit(struct sheet *sheet, uint8_t *end)
{
    sheet->at = end;
    if (end - sheet->buffer >= OUTPUT_CHUNK_SIZE)
        sheet_flush(sheet);
}

void sheet_put_packet(struct sheet *sheet, Pftrace__TracePacket *packet)
{
    SET(*packet, trusted_packet_sequence_id, SEQUENCE);
    sheet->events += packet->track_event != NULL;
    sheet->rows += packet->track_descriptor != NULL;
    commit(sheet, put_packet(sheet->at, packet));
}

void sheet_put_start(struct sheet *sheet)
{
    /* The UI keeps traces by this id, so two views must not share one. */
    Pftrace__TraceUuid uuid = PFTRACE__TRACE_UUID__INIT;
    SET(uuid, msb, (uint64_t)g_random_int() << 32 | g_random_int());
    SET(uuid, lsb, (uint64_t)g_random_int() << 32 | g_random_int());
    Pftrace__TracePacket first = PFTRACE__TRACE_PACKET__INIT;
    first.trace_uuid = &uuid;
    sheet_put_packet(sheet, &first);
    /* An empty field, which keeps Perfetto from seeing a pprof file. */
    uint8_t *body = open_message(put_text(sheet->at, TRACE_PADDING, ""), TRACE_PACKET);
    uint8_t *at =
        put_number(put_number(body, PACKET_SEQUENCE, SEQUENCE), PACKET_FLAGS, SEQUENCE_STATE_CLEARED);
    commit(sheet, put_text(close_message(body, put_own_names(at)), TRACE_PADDING, about));
}

void sheet_put_row(struct sheet *sheet, const struct row *row)
{
    Pftrace__TrackDescriptor track = PFTRACE__TRACK_DESCRIPTOR__INIT;
    Pftrace__CounterDescriptor counter = PFTRACE__COUNTER_DESCRIPTOR__INIT;
    SET(track, uuid, row->id);
    track.name = (char *)row->name;
    track.description = (char *)row->description;
    if (row->parent) {
        SET(track, parent_uuid, row->parent);
        SET(track, sibling_order_rank, (int32_t)row->rank);
    }
    if (row->unit) {
        track.counter = &counter;
        counter.unit_name = *row->unit ? (char *)row->unit : NULL;
        counter.y_axis_share_key = (char *)row->scale;
    }
    if (!row->is_slot)
        SET(track, child_ordering, ORDER_BY_RANK);
    if (!row->is_slot && !row->unit)
        SET(track, sibling_merge_behavior, NEVER_MERGE);
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    packet.track_descriptor = &track;
    sheet_put_packet(sheet, &packet);
}

uint8_t *sheet_begin_event(struct sheet *sheet, Pftrace__TrackEvent__Type type, uint64_t row, uint64_t tick,
                           const char *name)
{
    uint8_t *at = sheet->packet = open_message(sheet->at, TRACE_PACKET);
    at = put_number(put_number(at, PACKET_TIMESTAMP, time_scale_apply(&sheet->time, tick)), PACKET_SEQUENCE,
                    SEQUENCE);
    at = sheet->event = open_message(at, PACKET_EVENT);
    at = put_number(put_number(at, TRACK_EVENT_TYPE, type), TRACK_EVENT_TRACK, row);
    return name ? put_text(at, TRACK_EVENT_NAME, name) : at;
}

void sheet_end_event(struct sheet *sheet, uint8_t *end)
{
    sheet->events++;
    commit(sheet, close_message(sheet->packet, close_message(sheet->event, end)));
}

void sheet_put_value(struct sheet *sheet, uint64_t row, uint64_t tick, double value)
{
    uint8_t *at = sheet_begin_event(sheet, EVENT_TYPE(COUNTER), row, tick, NULL);
    sheet_end_event(sheet, put_fixed(at, TRACK_EVENT_REAL, bits_of(value)));
}

void sheet_put_slice(struct sheet *sheet, uint64_t row, uint64_t begin, uint64_t end, const char *name)
{
    sheet_end_event(sheet, sheet_begin_event(sheet, EVENT_TYPE(BEGIN), row, begin, name));
    sheet_end_event(sheet, sheet_begin_event(sheet, EVENT_TYPE(END), row, end, NULL));
}
