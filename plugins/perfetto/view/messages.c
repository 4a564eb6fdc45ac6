#include "perfetto/view/messages.h"

#include "base/units.h"

/* Warnings and errors have a share of their own, so that chatter cannot crowd them out. */
enum { MOST_GRAVE = 50000, MOST_OTHERS = 200000 };

struct messages {
    uint64_t row;
    uint64_t grave, others, left_out;
};

struct messages *messages_new(void)
{
    return g_new0(struct messages, 1);
}

uint64_t messages_left_out(const struct messages *messages)
{
    return messages->left_out;
}

/* The log panel takes messages only from a thread. */
static void put_thread(struct sheet *sheet, uint64_t row)
{
    Pftrace__ThreadDescriptor thread = PFTRACE__THREAD_DESCRIPTOR__INIT;
    SET(thread, pid, 1);
    SET(thread, tid, 1);
    thread.thread_name = (char *)"messages";
    Pftrace__TrackDescriptor track = PFTRACE__TRACK_DESCRIPTOR__INIT;
    SET(track, uuid, row);
    track.thread = &thread;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    packet.track_descriptor = &track;
    sheet_put_packet(sheet, &packet);
}

void messages_add(struct trace_view *view, const char *path, uint64_t tick, simtrack_level level,
                  const char *text)
{
    static const uint32_t priorities[] = {[SIMTRACK_LEVEL_ERROR] = 6,
                                          [SIMTRACK_LEVEL_WARN] = 5,
                                          [SIMTRACK_LEVEL_INFO] = 4,
                                          [SIMTRACK_LEVEL_DEBUG] = 3,
                                          [SIMTRACK_LEVEL_TRACE] = 2};
    struct messages *messages = view->messages;
    bool is_grave = level <= SIMTRACK_LEVEL_WARN;
    if (is_grave ? messages->grave == MOST_GRAVE : messages->others == MOST_OTHERS) {
        messages->left_out++;
        return;
    }
    *(is_grave ? &messages->grave : &messages->others) += 1;
    if (!messages->row)
        put_thread(&view->sheet, messages->row = new_row(view));

    uint64_t iid = messages->grave + messages->others;
    Pftrace__InternedString body = PFTRACE__INTERNED_STRING__INIT, source = PFTRACE__INTERNED_STRING__INIT;
    SET(body, iid, iid);
    SET(source, iid, iid);
    body.text = (char *)text;
    source.text = (char *)path;
    Pftrace__InternedData interned = PFTRACE__INTERNED_DATA__INIT;
    interned.n_log_message_body = interned.n_source_locations = 1;
    interned.log_message_body = (Pftrace__InternedString *[]){&body};
    interned.source_locations = (Pftrace__InternedString *[]){&source};
    Pftrace__LogMessage message = PFTRACE__LOG_MESSAGE__INIT;
    SET(message, source_location_iid, iid);
    SET(message, body_iid, iid);
    SET(message, prio, priorities[level]);
    Pftrace__TrackEvent event = PFTRACE__TRACK_EVENT__INIT;
    SET(event, type, EVENT_TYPE(INSTANT));
    SET(event, track_uuid, messages->row);
    event.name = (char *)level_name(level);
    event.log_message = &message;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, timestamp, time_scale_apply(&view->sheet.time, tick));
    packet.interned_data = &interned;
    packet.track_event = &event;
    sheet_put_packet(&view->sheet, &packet);
}
