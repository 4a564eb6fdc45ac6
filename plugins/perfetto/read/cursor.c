#include "perfetto/read/cursor.h"

#include <inttypes.h>
#include <string.h>

#include "perfetto/perfetto.h"
#include "perfetto/read/payload.h"
#include "perfetto/read/records.h"
#include "perfetto/read/seek.h"
#include "perfetto/read/track_events.h"

enum yield cursor_fault(struct cursor *cursor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const struct place *place = &cursor->place;
    uint64_t offset = place->offset + HEADER_SIZE;
    if (!chunk_is_deflated(&place->header))
        offset += (uint64_t)(cursor->rest.at - cursor->payload.bytes);
    recording_damage(cursor->recording, "%s: byte %" PRIu64 ": in chunk %u, at tick %" PRIu64 ", %s",
                     place->part->name, offset, place->header.index, cursor->tick, text);
    return YIELD_FAULT;
}

const char *cursor_name(struct cursor *cursor, const char *text, uint64_t iid)
{
    const char *name = text ? text : number_map_get(&cursor->names, iid);
    if (!name)
        cursor_fault(cursor, "name %" PRIu64 " was never defined", iid);
    return name;
}

/* Whether the status is that of a packet. A chunk that is not whole has been reported, and may stop anywhere.
 */
static bool is_packet(struct cursor *cursor, enum packet_status status)
{
    if (status == PACKET_MALFORMED || (status != PACKET_READ && cursor->payload.is_whole))
        cursor_fault(cursor, "a packet is malformed");
    return status == PACKET_READ;
}

bool cursor_read_second(struct cursor *cursor)
{
    cursor->second.strings = cursor->packet.strings;
    return is_packet(cursor, packet_read(&cursor->rest, &cursor->second));
}

/* There may be thousands of cursors, most of them with small chunks. */
static void make_room(struct cursor *cursor, size_t size)
{
    if (size < cursor->room)
        return;
    g_free(cursor->buffer);
    g_free(cursor->strings);
    cursor->room = size + size / 8 + 1;
    cursor->buffer = g_malloc(cursor->room);
    cursor->strings = g_malloc(cursor->room);
}

static bool load_chunk(struct cursor *cursor)
{
    struct container *container = cursor->trace->container;
    const struct part *spoilt = cursor->payload.is_last ? cursor->place.part : NULL;
    cursor->in_seam &= !spoilt;
    do {
        if (cursor->recording->refusal ||
            !container_next(container, cursor->source.partition, &cursor->place))
            return false;
    } while (cursor->place.part == spoilt);
    make_room(cursor, payload_room(&cursor->place.header));
    cursor->payload = payload_load(container, &cursor->place, cursor->buffer);
    cursor->rest = (struct bytes){cursor->payload.bytes, cursor->payload.bytes + cursor->payload.size};
    cursor->ns_per_tick = cursor->place.part->ns_per_tick;
    cursor->chunk_events = 0;
    return true;
}

static enum yield move_clock(struct cursor *cursor, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    uint64_t kind = record_kind(&packet->record);
    uint64_t delta = cursor->ns_per_tick && !packet->is_absolute ? packet->timestamp : 0;
    uint64_t ahead = kind ? packet->record.number[RECORD_AHEAD] : 0;
    if (UNLIKELY(kind == RECORD_KIND(STREAM)))
        cursor->clock = packet->record.number[RECORD_STAMP];
    event->tick = cursor->clock + delta + ahead;
    if (UNLIKELY((cursor->clock | delta | ahead | event->tick) > INT64_MAX || event->tick < cursor->tick))
        return cursor_fault(cursor, "time goes back, or past its limit");
    cursor->tick = event->tick;
    cursor->clock = kind == RECORD_KIND(CLOCK) ? event->tick : cursor->clock + delta;
    return YIELD_EVENT;
}

/* An event leads to its track, that to a node, and so on, each likely a cache miss. Taking each step for many
 * events at once lets the misses overlap. */
NEVER_INLINE void look_ahead(struct cursor *cursor)
{
    enum { PACKETS = 32 };
    const struct track *tracks[PACKETS];
    size_t count = 0;
    const uint8_t *at = cursor->rest.at;
    cursor->scouted = PACKETS;
    for (size_t i = 0; i < PACKETS && cursor->rest.end - at > 2 + UINT8_MAX; i++, at += 2 + at[1]) {
        uint64_t event;
        if (!packet_is_short_event(at, &event) || short_event_track(event) >= cursor->tracks.small_count)
            continue;
        tracks[count] = cursor->tracks.small[short_event_track(event)];
        __builtin_prefetch(tracks[count]);
        count += tracks[count] != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&tracks[i]->node->live);
        __builtin_prefetch(tracks[i]->activity);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(tracks[i]->node->live);
}

static enum yield read_packet(struct cursor *cursor, struct event *event)
{
    struct packet *packet = &cursor->packet;
    if (UNLIKELY(!cursor->scouted))
        look_ahead(cursor);
    cursor->scouted--;
    packet->strings = cursor->strings;
    enum packet_status status = packet_read(&cursor->rest, packet);
    if (UNLIKELY(status == PACKET_NONE))
        return YIELD_NOTHING;
    if (UNLIKELY(!is_packet(cursor, status)))
        return YIELD_FAULT;
    if (UNLIKELY(packet->has_more) && read_declarations(cursor) == YIELD_FAULT)
        return YIELD_FAULT;
    uint64_t kind = packet->event.type ? 0 : record_kind(&packet->record);
    if (!packet->event.type && (!kind || kind == RECORD_KIND(TRACK)))
        return YIELD_NOTHING;
    if (UNLIKELY(packet->is_absolute) && packet->event.type == EVENT_TYPE(INSTANT) &&
        record_kind(&packet->record) == RECORD_KIND(NOTICE))
        return YIELD_NOTHING;
    if (move_clock(cursor, event) == YIELD_FAULT)
        return YIELD_FAULT;
    return LIKELY(!kind) ? read_track_event(cursor, event) : read_lone_record(cursor, event);
}

/* A run that was not closed has its last tick in the file's ending. */
static bool read_last_tick(struct cursor *cursor, struct event *event)
{
    if (cursor->has_ended || !cursor->place.part || cursor->payload.is_last ||
        cursor->recording->sources->len > 1)
        return false;
    cursor->has_ended = true;
    *event = (struct event){.kind = EVENT_TIME, .tick = cursor->place.part->last_tick};
    return event->tick > cursor->tick;
}

static void check_count(struct cursor *cursor)
{
    if (!cursor->payload.is_whole || cursor->chunk_events == cursor->place.header.events)
        return;
    cursor_fault(cursor, "%u events end a chunk that should have %u", cursor->chunk_events,
                 cursor->place.header.events);
    cursor->payload.is_last = true;
}

/* A seam restates what the replay has already. But a plan that was made behind a filter may bring in an
 * object, and that object its creator, which the next part then takes as known. */
static bool is_news_in_a_seam(const struct cursor *cursor, const struct event *event)
{
    return event->kind == EVENT_OBJECT || (event->kind == EVENT_NODE && cursor->has_new_node);
}

static bool next_event(struct source *source, struct event *event)
{
    struct cursor *cursor = (struct cursor *)source;
    for (;;) {
        if (UNLIKELY(cursor->rest.at == cursor->rest.end)) {
            check_count(cursor);
            cursor->payload.is_whole = false;
            if (!load_chunk(cursor))
                return read_last_tick(cursor, event);
            continue;
        }
        enum yield yield = read_packet(cursor, event);
        if (UNLIKELY(yield == YIELD_FAULT)) {
            cursor->rest.at = cursor->rest.end;
            cursor->payload.is_whole = false;
            cursor->payload.is_last = true;
        } else if (yield == YIELD_EVENT) {
            bool is_call = event_is_call(event);
            cursor->chunk_events += is_call;
            cursor->recording->events += is_call && !cursor->in_cut;
            /* A restart point first declares all that its section has, which need not exist any more. */
            if (UNLIKELY(cursor->place.header.form == CHUNK_RESTART) && !cursor->in_cut &&
                event->kind != EVENT_CUT)
                continue;
            if (LIKELY(!cursor->in_seam) || is_news_in_a_seam(cursor, event))
                return true;
        }
    }
}

static void free_cursor(struct source *source)
{
    struct cursor *cursor = (struct cursor *)source;
    number_map_clear(&cursor->tracks);
    number_map_clear(&cursor->names);
    g_free(cursor->buffer);
    g_free(cursor->strings);
    g_ptr_array_unref(cursor->targets);
    g_free(cursor);
}

static struct source *cursor_new(struct recording *recording, uint32_t stream)
{
    struct cursor *cursor = g_new0(struct cursor, 1);
    cursor->source = (struct source){next_event, free_cursor, stream};
    cursor->recording = recording;
    cursor->trace = recording->shared;
    cursor->targets = g_ptr_array_new();
    number_map_init(&cursor->tracks, g_free);
    number_map_init(&cursor->names, g_free);
    return &cursor->source;
}

static void free_trace(gpointer data)
{
    struct trace *trace = data;
    container_free(trace->container);
    number_map_clear(&trace->nodes);
    number_map_clear(&trace->activities);
    g_free(trace);
}

/* A text log may start with the same byte as a trace, a newline, but has no control characters. */
static bool recognises(const struct input *input)
{
    if (signature_is_ours(input->head, input->head_size))
        return true;
    for (size_t i = 1; i < input->head_size && input->head[0] == '\n'; i++)
        if (input->head[i] < ' ' && (!input->head[i] || !strchr("\t\n\r\033", input->head[i])))
            return true;
    return false;
}

bool perfetto_is_foreign(const struct input *input)
{
    return recognises(input) && !signature_is_ours(input->head, input->head_size);
}

static void open_trace(struct recording *recording, struct input *inputs, size_t input_count)
{
    recording->format = "pftrace";
    struct container *container = container_open(recording, inputs, input_count);
    if (!container)
        return;
    struct trace *trace = g_new0(struct trace, 1);
    trace->container = container;
    number_map_init(&trace->nodes, NULL);
    number_map_init(&trace->activities, g_free);
    recording->shared = trace;
    recording->free_shared = free_trace;
    for (uint32_t stream = 0; stream < container->backlogs->len; stream++)
        if (container_backlog(container, stream)->chunks)
            g_ptr_array_add(recording->sources, cursor_new(recording, stream));
}

static void seek_trace(struct recording *recording, uint64_t from, uint64_t until)
{
    seek_plan(((struct trace *)recording->shared)->container, from, until);
}

const struct reader perfetto_reader = {
    .recognises = recognises, .open = open_trace, .seek = seek_trace, .has_parts = true};
