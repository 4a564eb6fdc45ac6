/* The baseline: a Perfetto trace written the obvious way with protobuf-c. Each event is one packet, built on
 * the stack, packed once and given to fwrite, with an absolute time and an inline name. */
#include "bench/baseline.pb-c.h"
#include "failure.h"
#include "writer.h"

enum { PACKET_TAG = 0x0a, TIMESTAMP_TAG = 0x40, FRAME_BYTES = 2, LONGEST_PACKET = 127 };
enum track_role { TRACK_ENTITY, TRACK_OCCUPANCY, TRACK_MONITOR, TRACK_LANE, TRACKS_PER_ENTITY };

struct baseline {
    FILE *stream;
    const struct workload *workload;
    uint64_t *occupancy;
    uint64_t tick;
};

static uint64_t track_of(uint32_t entity, enum track_role role)
{
    return 1 + (uint64_t)entity * TRACKS_PER_ENTITY + role;
}

/* Every packet here is short enough for a one-byte length, which saves a pass to find its size. */
static void put_packet(struct baseline *baseline, const Baseline__Packet *packet)
{
    uint8_t bytes[FRAME_BYTES + LONGEST_PACKET];
    size_t size = baseline__packet__pack(packet, bytes + FRAME_BYTES);
    bytes[0] = PACKET_TAG;
    bytes[1] = (uint8_t)size;
    fwrite(bytes, 1, FRAME_BYTES + size, baseline->stream);
}

static void declare(struct baseline *baseline, uint64_t uuid, uint64_t parent, const char *name,
                    bool is_counter)
{
    Baseline__Track__Counter counter = BASELINE__TRACK__COUNTER__INIT;
    Baseline__Track track = BASELINE__TRACK__INIT;
    track.has_uuid = true;
    track.uuid = uuid;
    track.has_parent = parent != 0;
    track.parent = parent;
    track.name = (char *)name;
    track.counter = is_counter ? &counter : NULL;
    Baseline__Packet packet = BASELINE__PACKET__INIT;
    packet.track = &track;
    put_packet(baseline, &packet);
}

static void declare_tracks(struct baseline *baseline)
{
    uint64_t top = track_of(baseline->workload->entities, TRACK_ENTITY);
    declare(baseline, top, 0, "top", false);
    for (uint32_t entity = 0; entity < baseline->workload->entities; entity++) {
        char name[32];
        uint64_t cluster = top + 1 + entity / UNITS_PER_CLUSTER;
        if (entity % UNITS_PER_CLUSTER == 0) {
            g_snprintf(name, sizeof name, "cluster%u", entity / UNITS_PER_CLUSTER);
            declare(baseline, cluster, top, name, false);
        }
        uint64_t unit = track_of(entity, TRACK_ENTITY);
        g_snprintf(name, sizeof name, "unit%u", entity % UNITS_PER_CLUSTER);
        declare(baseline, unit, cluster, name, false);
        declare(baseline, track_of(entity, TRACK_OCCUPANCY), unit, "occupancy", true);
        declare(baseline, track_of(entity, TRACK_MONITOR), unit, "monitor", true);
        declare(baseline, track_of(entity, TRACK_LANE), unit, "lane", false);
    }
}

static void put_event(struct baseline *baseline, Baseline__Event *event, Baseline__Event__Type type,
                      uint64_t track)
{
    event->has_type = true;
    event->type = type;
    event->has_track = true;
    event->track = track;
    Baseline__Packet packet = BASELINE__PACKET__INIT;
    packet.has_timestamp = true;
    packet.timestamp = baseline->tick;
    packet.has_sequence = true;
    packet.sequence = 1;
    packet.event = event;
    put_packet(baseline, &packet);
}

static void put_occupancy(struct baseline *baseline, uint32_t entity, uint64_t occupancy)
{
    baseline->occupancy[entity] = occupancy;
    Baseline__Event message = BASELINE__EVENT__INIT;
    message.has_integer = true;
    message.integer = (int64_t)occupancy;
    put_event(baseline, &message, BASELINE__EVENT__TYPE__COUNTER, track_of(entity, TRACK_OCCUPANCY));
}

static void on_time(void *self, uint64_t tick)
{
    ((struct baseline *)self)->tick = tick;
}

static void on_enter(void *self, const struct event *event)
{
    struct baseline *baseline = self;
    put_occupancy(baseline, event->entity, baseline->occupancy[event->entity] + 1);
}

static void on_leave(void *self, const struct event *event)
{
    struct baseline *baseline = self;
    put_occupancy(baseline, event->entity, baseline->occupancy[event->entity] - 1);
}

static void on_value(void *self, const struct event *event)
{
    Baseline__Event message = BASELINE__EVENT__INIT;
    message.has_real = true;
    message.real = event->value;
    put_event(self, &message, BASELINE__EVENT__TYPE__COUNTER, track_of(event->entity, TRACK_MONITOR));
}

static void on_begin(void *self, const struct event *event)
{
    struct baseline *baseline = self;
    Baseline__Event message = BASELINE__EVENT__INIT;
    message.name = (char *)baseline->workload->names[event->name];
    put_event(baseline, &message, BASELINE__EVENT__TYPE__BEGIN, track_of(event->entity, TRACK_LANE));
}

static void on_end(void *self, const struct event *event)
{
    Baseline__Event message = BASELINE__EVENT__INIT;
    put_event(self, &message, BASELINE__EVENT__TYPE__END, track_of(event->entity, TRACK_LANE));
}

static bool write_packets(const struct job *job, GError **error)
{
    struct baseline baseline = {stream_create(job->path, error), job->workload, job->scratch, 0};
    if (!baseline.stream)
        return false;
    declare_tracks(&baseline);
    workload_replay(job->workload, (struct handlers){on_time, on_enter, on_leave, on_value, on_begin, on_end},
                    &baseline);
    return stream_close(baseline.stream, error);
}

/* Only events have a timestamp, and it is their first field. */
static bool count_packets(const char *path, uint64_t *events, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    size_t at = 0;
    for (*events = 0; at + FRAME_BYTES < size && bytes[at] == PACKET_TAG;
         at += FRAME_BYTES + (size_t)bytes[at + 1])
        *events += bytes[at + FRAME_BYTES] == TIMESTAMP_TAG;
    return at == size || bench_fail(error, "the packets break off at byte %zu", at);
}

const struct writer baseline_writer = {write_packets, count_packets};
