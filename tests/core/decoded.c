#include "decoded.h"

#include <inttypes.h>
#include <string.h>

#define MAX_TRACK_LEVELS 99
#define MAX_SEQUENCES 256
#define BOOTTIME 6
#define FIRST_OWN_CLOCK 64

struct sequence {
    GHashTable *names; /* NULL until its state is first cleared */
    uint32_t default_clock;
    uint64_t time, multiplier; /* of its incremental clock; the multiplier is 0 until a snapshot */
};

struct reading {
    struct decoded *decoded;
    GHashTable *by_uuid, *by_name, *by_rank;
    struct sequence sequences[MAX_SEQUENCES];
};

#define REQUIRE(condition, ...) \
    do { \
        if (!(condition)) \
            return textf(__VA_ARGS__); \
    } while (0)

/* Siblings of one name are drawn as one row, with their children pooled. */
static const char *check_siblings(struct reading *reading, struct track *track)
{
    const Pftrace__TrackDescriptor *own = track->descriptor, *parent = track->parent->descriptor;
    REQUIRE(parent->child_ordering == ORDER_BY_RANK, "the parent of %s does not order by rank", track->path);
    REQUIRE(parent->sibling_merge_behavior == NEVER_MERGE, "the parent of %s may be merged", track->path);
    REQUIRE(own->has_sibling_order_rank && own->sibling_order_rank >= 0, "%s has no rank", track->path);
    char *name = (char *)textf("%" PRIu64 " %s", own->parent_uuid, own->name);
    char *rank = (char *)textf("%" PRIu64 " %d", own->parent_uuid, own->sibling_order_rank);
    const struct track *namesake = g_hash_table_lookup(reading->by_name, name);
    REQUIRE(namesake == g_hash_table_lookup(reading->by_rank, rank), "the rank of %s is not its row's",
            track->path);
    REQUIRE(!namesake ||
                (!own->counter && !own->has_sibling_merge_behavior && !namesake->descriptor->counter &&
                 !namesake->descriptor->has_sibling_merge_behavior),
            "%s names two rows", track->path);
    g_hash_table_insert(reading->by_name, name, track);
    g_hash_table_insert(reading->by_rank, rank, track);
    return NULL;
}

static const char *read_descriptor(struct reading *reading, Pftrace__TrackDescriptor *descriptor)
{
    struct decoded *decoded = reading->decoded;
    const char *name = descriptor->name;
    REQUIRE(descriptor->uuid && name && *name, "a track has no uuid or no name");
    const struct track *known = g_hash_table_lookup(reading->by_uuid, &descriptor->uuid);
    if (known) {
        const Pftrace__TrackDescriptor *first = known->descriptor;
        REQUIRE(first->parent_uuid == descriptor->parent_uuid && !first->counter == !descriptor->counter &&
                    !strcmp(first->name, name),
                "%s is declared again, differently", known->path);
        return NULL;
    }
    struct track *parent = g_hash_table_lookup(reading->by_uuid, &descriptor->parent_uuid);
    REQUIRE(parent || !descriptor->parent_uuid, "the parent of %s is not declared before it", name);
    REQUIRE(parent || !decoded->track_count, "%s is a second root", name);
    struct track *track = &decoded->tracks[decoded->track_count++];
    *track = (struct track){descriptor, parent, "", 0};
    g_hash_table_insert(reading->by_uuid, &descriptor->uuid, track);
    if (!parent)
        return NULL;
    track->path = parent->parent ? textf("%s::%s", parent->path, name) : name;
    track->depth = parent->depth + 1;
    REQUIRE(track->depth < MAX_TRACK_LEVELS, "%s is too deep", name);
    return check_siblings(reading, track);
}

static const char *read_snapshot(struct sequence *sequence, const Pftrace__ClockSnapshot *snapshot)
{
    REQUIRE(snapshot->n_clocks == 2 && snapshot->clocks[0]->clock_id == BOOTTIME &&
                snapshot->clocks[1]->clock_id == FIRST_OWN_CLOCK && snapshot->clocks[1]->is_incremental,
            "a snapshot does not tie an incremental clock to BOOTTIME");
    REQUIRE(snapshot->clocks[0]->timestamp >= sequence->time, "a snapshot goes back");
    sequence->time = snapshot->clocks[0]->timestamp;
    sequence->multiplier = MAX(snapshot->clocks[1]->unit_multiplier_ns, 1);
    return NULL;
}

static const char *read_names(struct sequence *sequence, const Pftrace__InternedData *interned)
{
    REQUIRE(sequence->names, "names are interned before the state is cleared");
    for (size_t i = 0; i < interned->n_event_names; i++) {
        Pftrace__InternedString *name = interned->event_names[i];
        REQUIRE(name->iid && g_hash_table_insert(sequence->names, &name->iid, name->text),
                "the iid of '%s' is 0, or is defined twice", name->text);
    }
    return NULL;
}

static const char *read_time(struct sequence *sequence, const Pftrace__TracePacket *packet, uint64_t *time)
{
    uint32_t clock = packet->has_timestamp_clock_id ? packet->timestamp_clock_id : sequence->default_clock;
    REQUIRE(packet->has_timestamp, "an event has no timestamp");
    REQUIRE(clock == BOOTTIME || (clock == FIRST_OWN_CLOCK && sequence->multiplier), "an event has no clock");
    if (clock != BOOTTIME)
        sequence->time += packet->timestamp * sequence->multiplier;
    *time = clock == BOOTTIME ? packet->timestamp : sequence->time;
    REQUIRE(*time <= INT64_MAX, "a time is past 2^63");
    return NULL;
}

static const char *read_event(struct reading *reading, struct sequence *sequence,
                              const Pftrace__TracePacket *packet)
{
    Pftrace__TrackEvent *fields = packet->track_event;
    struct event *event = &reading->decoded->events[reading->decoded->event_count++];
    REQUIRE(packet->trusted_packet_sequence_id && sequence->names, "an event has no sequence");
    REQUIRE(fields->has_type && !fields->base.n_unknown_fields, "an event has no type, or an unknown field");
    event->fields = fields;
    event->track = g_hash_table_lookup(reading->by_uuid, &fields->track_uuid);
    event->name =
        fields->has_name_iid ? g_hash_table_lookup(sequence->names, &fields->name_iid) : fields->name;
    REQUIRE(event->track, "track %" PRIu64 " is not declared before its event", fields->track_uuid);
    const char *path = event->track->path;
    int is_counter = fields->type == EVENT_TYPE(COUNTER);
    REQUIRE(is_counter == (event->track->descriptor->counter != NULL), "%s is the wrong kind of track", path);
    REQUIRE(is_counter == fields->has_counter_value + fields->has_double_counter_value,
            "an event on %s has the wrong number of values", path);
    REQUIRE((is_counter || fields->type == EVENT_TYPE(END)) == !event->name,
            "an event on %s lacks a name, or is an end with one", path);
    bool is_notice = packet->record && packet->record->kind == RECORD_KIND(NOTICE);
    /* As in views.sql. */
    if (is_notice && fields->type == EVENT_TYPE(INSTANT) &&
        strcmp(event->track->descriptor->name, "log") != 0)
        reading->decoded->event_count--;
    return read_time(sequence, packet, &event->time);
}

static const char *read_packet(struct reading *reading, const Pftrace__TracePacket *packet)
{
    REQUIRE(packet->trusted_packet_sequence_id < MAX_SEQUENCES && !packet->has_compressed_packets,
            "this decoder reads neither so many partitions nor compressed packets");
    struct sequence *sequence = &reading->sequences[packet->trusted_packet_sequence_id];
    if (packet->sequence_flags & 1) {
        g_clear_pointer(&sequence->names, g_hash_table_unref);
        sequence->names = g_hash_table_new(g_int64_hash, g_int64_equal);
        sequence->default_clock = 0;
    }
    if (packet->trace_packet_defaults)
        sequence->default_clock = packet->trace_packet_defaults->timestamp_clock_id;
    const char *problem = packet->clock_snapshot ? read_snapshot(sequence, packet->clock_snapshot) : NULL;
    if (!problem && packet->interned_data)
        problem = read_names(sequence, packet->interned_data);
    if (!problem && packet->track_descriptor)
        problem = read_descriptor(reading, packet->track_descriptor);
    if (!problem && packet->track_event)
        problem = read_event(reading, sequence, packet);
    else if (!problem && packet->has_timestamp) /* it moves the clock all the same */
        problem = read_time(sequence, packet, &(uint64_t){0});
    return problem;
}

const char *interpret(struct decoded *decoded)
{
    Pftrace__Trace *trace = decoded->trace;
    *decoded = (struct decoded){trace, until_teardown(g_new0(struct track, trace->n_packet)),
                                until_teardown(g_new0(struct event, trace->n_packet)), 0, 0};
    struct reading reading = {.decoded = decoded,
                              .by_uuid = g_hash_table_new(g_int64_hash, g_int64_equal),
                              .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                              .by_rank = g_hash_table_new(g_str_hash, g_str_equal)};
    const char *problem = NULL;
    for (size_t i = 0; i < trace->n_packet && !problem; i++)
        problem = read_packet(&reading, trace->packet[i]);
    for (size_t i = 0; i < MAX_SEQUENCES; i++)
        g_clear_pointer(&reading.sequences[i].names, g_hash_table_unref);
    g_hash_table_unref(reading.by_uuid);
    g_hash_table_unref(reading.by_name);
    g_hash_table_unref(reading.by_rank);
    return problem;
}

static void *allocate(void *context UNUSED, size_t size)
{
    return until_teardown(g_malloc(MAX(size, 1)));
}

static void leave_to_teardown(void *context UNUSED, void *memory UNUSED) {}

struct decoded decode(const char *path)
{
    size_t size = 0;
    const uint8_t *bytes = (const uint8_t *)file_read(path, &size);
    struct decoded decoded = {.trace = pftrace__trace__unpack(
                                  &(ProtobufCAllocator){allocate, leave_to_teardown, NULL}, size, bytes)};
    const char *problem = decoded.trace ? interpret(&decoded) : "protobuf-c cannot read it";
    if (problem)
        fail_msg("%s: %s", path, problem);
    return decoded;
}

Pftrace__TrackDescriptor *track_at(const struct decoded *decoded, const char *path)
{
    size_t i = 0;
    while (i < decoded->track_count && strcmp(decoded->tracks[i].path, path) != 0)
        i++;
    if (i == decoded->track_count)
        fail_msg("there is no track at '%s'", path);
    return decoded->tracks[i].descriptor;
}
