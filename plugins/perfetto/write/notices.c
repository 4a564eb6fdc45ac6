#include "perfetto/write/notices.h"

#include "perfetto/write/tracks.h"

/* No stream has these. */
#define UNFINISHED_TRACK (UINT64_C(1) << 40)
#define UNFINISHED_SEQUENCE 0x3fff

struct draft notice_start(struct encoder *encoder, uint64_t track, uint64_t tick, const char *name)
{
    struct draft draft = draft_start(encoder);
    draft_event_at(&draft, tick, EVENT_TYPE(INSTANT), track);
    draft.at = put_text(draft.at, TRACK_EVENT_NAME, name);
    return draft;
}

void notice_commit(struct draft *draft)
{
    draft_record(draft, RECORD_KIND(NOTICE), draft->encoder->clock);
    draft_commit(draft, 0);
}

static uint64_t gaps_track(struct encoder *encoder)
{
    return entity_track(encoder, encoder->partition->root, ROLE(GAPS));
}

static void show_edge(struct encoder *encoder, uint64_t tick, const char *name)
{
    struct draft draft = notice_start(encoder, gaps_track(encoder), tick, name);
    notice_commit(&draft);
}

/* The UI counts time from a trace's first event. */
static void show_origin(struct encoder *encoder)
{
    show_edge(encoder, 0, "tick 0");
    encoder->has_origin = true;
}

/* The UI opens on the time between a start and a stop. */
static void show_bound(struct encoder *encoder, uint64_t tick, bool is_start)
{
    Pftrace__ServiceEvent event = PFTRACE__SERVICE_EVENT__INIT;
    event.has_tracing_started = event.tracing_started = is_start;
    event.has_tracing_disabled = event.tracing_disabled = !is_start;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, timestamp, shown_time(encoder, tick));
    SET(packet, timestamp_clock_id, CLOCK_ABSOLUTE);
    SET(packet, trusted_packet_sequence_id, encoder->sequence);
    packet.service_event = &event;
    commit_packet(encoder, &packet);
}

/* A counter seems to hold its last value for ever, so say where that is no longer known. */
static void show_gap(struct encoder *encoder, uint64_t end)
{
    uint64_t track = gaps_track(encoder);
    struct draft draft = draft_start(encoder);
    draft_event_at(&draft, encoder->gap_start, EVENT_TYPE(BEGIN), track);
    draft.at = put_text(draft.at, TRACK_EVENT_NAME, "not recorded");
    draft_record(&draft, RECORD_KIND(NOTICE), end);
    draft_end_packet(&draft);
    draft_event(&draft, end, EVENT_TYPE(END), track);
    draft_record(&draft, RECORD_KIND(NOTICE), end);
    draft_commit(&draft, 0);
}

static void show_filtered_out(struct encoder *encoder, const simtrack_node *node, uint64_t tick)
{
    bool is_entity = node->kind == SIMTRACK_NODE_ENTITY;
    g_autofree char *text =
        g_strdup_printf("%s is not recorded from here", is_entity ? "occupancy" : node->name);
    struct draft draft =
        notice_start(encoder, entity_track(encoder, is_entity ? node : node->parent, ROLE(LOG)), tick, text);
    notice_commit(&draft);
}

static void show_start(struct encoder *encoder, uint64_t tick)
{
    if (!tick)
        return;
    show_origin(encoder);
    show_bound(encoder, tick, true);
    encoder->has_late_start = true;
}

static void notice_window(struct encoder *encoder, const simtrack_cut *cut)
{
    if (cut->step == SIMTRACK_CUT_STARTING) {
        encoder->recorded_from = cut->tick;
        encoder->is_stopped = false;
    } else if (cut->step == SIMTRACK_CUT_STOPPED) {
        encoder->has_gap = cut->tick != encoder->partition->tick;
        encoder->gap_start = cut->tick;
        encoder->is_stopped = true;
    } else if (cut->step == SIMTRACK_CUT_STARTED && encoder->has_gap && cut->tick != encoder->gap_start) {
        show_gap(encoder, cut->tick);
    } else if (cut->step == SIMTRACK_CUT_STARTED && !encoder->has_gap && !encoder->partition->tick) {
        show_start(encoder, cut->tick);
    }
}

void notice_cut(struct encoder *encoder, const simtrack_cut *cut)
{
    if (cut->reason == SIMTRACK_CUT_WINDOW)
        notice_window(encoder, cut);
    else if (cut->reason == SIMTRACK_CUT_FILTER && cut->step == SIMTRACK_CUT_STOPPED && cut->data->word)
        show_filtered_out(encoder, cut->node, cut->tick);
    else if (cut->reason == SIMTRACK_CUT_REQUEST && cut->step == SIMTRACK_CUT_STARTED)
        show_start(encoder, cut->tick);
    else if (cut->reason == SIMTRACK_CUT_REQUEST && cut->step == SIMTRACK_CUT_STOPPED)
        notice_close(encoder, cut->tick);
}

void notice_close(struct encoder *encoder, uint64_t tick)
{
    uint64_t end = encoder->is_stopped ? encoder->gap_start : tick;
    if (!end || (encoder->is_stopped && !encoder->has_gap))
        return;
    if (!encoder->has_origin && !encoder->partition->index)
        show_origin(encoder);
    /* The UI ends at a trace's last event, so what lasts to the close would have no length. */
    if (end > MAX(encoder->clock, encoder->last_span_end))
        show_edge(encoder, end, "not recorded from here");
    if (encoder->has_late_start)
        show_bound(encoder, end, false);
}

static uint8_t *put_track(uint8_t *at, uint64_t uuid, const char *name)
{
    Pftrace__TrackDescriptor track = PFTRACE__TRACK_DESCRIPTOR__INIT;
    SET(track, uuid, uuid);
    if (uuid != UNFINISHED_TRACK)
        SET(track, parent_uuid, UNFINISHED_TRACK);
    track.name = (char *)name;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    packet.track_descriptor = &track;
    return put_packet(at, &packet);
}

/* Only a track with a child is on the first screen. */
uint8_t *put_unfinished_notice(uint8_t *at, uint64_t time)
{
    at = put_track(put_track(at, UNFINISHED_TRACK, "unfinished run"), UNFINISHED_TRACK + 1, "ending");
    Pftrace__TrackEvent event = PFTRACE__TRACK_EVENT__INIT;
    SET(event, type, EVENT_TYPE(INSTANT));
    SET(event, track_uuid, UNFINISHED_TRACK + 1);
    event.name = (char *)"unfinished: cut short, or still going";
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, timestamp, time);
    SET(packet, trusted_packet_sequence_id, UNFINISHED_SEQUENCE);
    packet.track_event = &event;
    return put_packet(at, &packet);
}
