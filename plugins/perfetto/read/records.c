#include "perfetto/read/records.h"

#include <inttypes.h>
#include <string.h>

#include "base/paths.h"

static struct recorded_node *node_numbered(struct cursor *cursor, uint64_t id)
{
    struct recorded_node *node = number_map_get(&cursor->trace->nodes, id);
    if (!node)
        cursor_fault(cursor, "node %" PRIu64 " was never declared", id);
    return node;
}

static struct recorded_node *find_node(struct cursor *cursor, enum record_field field)
{
    return node_numbered(cursor, cursor->packet.record.number[field]);
}

static struct recorded_node *entity_numbered(struct cursor *cursor, uint64_t id)
{
    struct recorded_node *node = node_numbered(cursor, id);
    if (!node || node->kind == SIMTRACK_NODE_ENTITY)
        return node;
    cursor_fault(cursor, "%s is used as an entity, but is none", node->path);
    return NULL;
}

static struct recorded_node *cursor_entity(struct cursor *cursor, enum record_field field)
{
    return entity_numbered(cursor, cursor->packet.record.number[field]);
}

/* `number` is its node plus 1, or 0. */
static bool add_target(struct cursor *cursor, uint64_t number)
{
    struct recorded_node *target = number ? entity_numbered(cursor, number - 1) : NULL;
    g_ptr_array_add(cursor->targets, target);
    return target || !number;
}

bool read_wait(struct cursor *cursor, const char *reason, uint64_t reason_iid, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    uint64_t key = record->number[RECORD_ID], kind = record->number[RECORD_VARIANT], number = 0;
    GPtrArray *targets = cursor->targets;
    g_ptr_array_set_size(targets, 0);
    if (key == BLOCK_KEY &&
        !add_target(cursor, record_has(record, RECORD_OTHER) ? record->number[RECORD_OTHER] + 1 : 0))
        return false;
    struct bytes on = record->on;
    while (key != BLOCK_KEY && targets->len < SIMTRACK_MAX_TARGETS && packet_take_varint(&on, &number))
        if (!add_target(cursor, number))
            return false;
    if (on.at != on.end || kind > SIMTRACK_WAIT_STARVED) {
        cursor_fault(cursor, "a wait makes no sense");
        return false;
    }
    event->wait = (struct wait_event){key, (simtrack_wait_kind)kind, cursor_name(cursor, reason, reason_iid),
                                      (struct recorded_node **)targets->pdata, targets->len};
    return event->wait.reason;
}

static simtrack_node_kind kind_for(uint64_t role)
{
    if (role == ROLE(LANE))
        return SIMTRACK_NODE_LANE;
    return role == ROLE(MONITOR) ? SIMTRACK_NODE_MONITOR : SIMTRACK_NODE_ENTITY;
}

static enum yield declare_track(struct cursor *cursor, const Pftrace__TrackDescriptor *descriptor)
{
    if (record_kind(&cursor->packet.record) != RECORD_KIND(TRACK))
        return cursor_fault(cursor, "track %" PRIu64 " belongs to no node", descriptor->uuid);
    struct recorded_node *node = find_node(cursor, RECORD_NODE);
    if (!node)
        return YIELD_FAULT;
    uint64_t role = cursor->packet.record.number[RECORD_VARIANT];
    const struct track *parent = number_map_get(&cursor->tracks, descriptor->parent_uuid);
    if ((*node->path || role != ROLE(ENTITY)) && (!parent || parent->role != ROLE(ENTITY)))
        return cursor_fault(cursor, "a track of %s has a parent that was never declared", node->path);
    struct track *track = number_map_get(&cursor->tracks, descriptor->uuid);
    bool is_counter = role == ROLE(OCCUPANCY) || role == ROLE(MONITOR);
    if (role > ROLE(ENDS) || node->kind != kind_for(role) || is_counter != (descriptor->counter != NULL) ||
        (track && (track->node != node || track->role != role)))
        return cursor_fault(cursor, "track %" PRIu64 " does not fit %s", descriptor->uuid, node->path);
    if (track)
        return YIELD_NOTHING;

    track = g_new0(struct track, 1);
    track->node = node;
    track->role = (Pftrace__Record__Role)role;
    track->slot = cursor->packet.record.number[RECORD_AMOUNT];
    number_map_set(&cursor->tracks, descriptor->uuid, track);
    struct number_map *activities = &cursor->trace->activities;
    if (role == ROLE(LANE) && !(track->activity = number_map_get(activities, descriptor->uuid)))
        number_map_set(activities, descriptor->uuid, track->activity = g_new0(simtrack_activity, 1));
    return YIELD_NOTHING;
}

enum yield read_declarations(struct cursor *cursor)
{
    struct bytes body = cursor->packet.body;
    Pftrace__TracePacket *packet = pftrace__trace_packet__unpack(NULL, (size_t)(body.end - body.at), body.at);
    if (!packet)
        return cursor_fault(cursor, "a packet is malformed");
    if (packet->sequence_flags & SEQUENCE_STATE_CLEARED) {
        number_map_clear(&cursor->names);
        number_map_init(&cursor->names, g_free);
    }
    for (size_t i = 0; packet->interned_data && i < packet->interned_data->n_event_names; i++) {
        const Pftrace__InternedString *name = packet->interned_data->event_names[i];
        number_map_set(&cursor->names, name->iid, g_strdup(name->text ? name->text : ""));
    }
    enum yield yield =
        packet->track_descriptor ? declare_track(cursor, packet->track_descriptor) : YIELD_NOTHING;
    pftrace__trace_packet__free_unpacked(packet, NULL);
    return yield;
}

static const char *text_of(const struct record *record)
{
    return record->text ? record->text : "";
}

static const char *detail_of(const struct record *record)
{
    return record->detail ? record->detail : "";
}

static enum yield read_node(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    uint64_t id = record->number[RECORD_NODE], kind = record->number[RECORD_VARIANT];
    const struct recorded_node *parent = id ? cursor_entity(cursor, RECORD_OTHER) : NULL;
    if (id && !parent)
        return YIELD_FAULT;
    g_autoptr(GString) path = g_string_new(parent ? parent->path : "");
    path_append(path, text_of(record));
    if (!id != !*text_of(record) || path->len > SIMTRACK_MAX_PATH ||
        kind > (id ? SIMTRACK_NODE_MONITOR : 0) || record->number[RECORD_LEVEL] > SIMTRACK_LEVEL_TRACE ||
        (*detail_of(record) && kind != SIMTRACK_NODE_MONITOR))
        return cursor_fault(cursor, "node %" PRIu64 " makes no sense", id);
    event->level = (simtrack_level)record->number[RECORD_LEVEL];
    event->node = recording_node(cursor->recording, path->str, (simtrack_node_kind)kind, detail_of(record));
    if (!event->node)
        return YIELD_FAULT;
    cursor->has_new_node = !number_map_get(&cursor->trace->nodes, id);
    number_map_set(&cursor->trace->nodes, id, event->node);
    return YIELD_EVENT;
}

static enum yield read_stream(struct cursor *cursor, struct event *event)
{
    const char *root = text_of(&cursor->packet.record);
    bool is_first = !cursor->has_started;
    cursor->has_started = true;
    event->partition.index = cursor->source.partition;
    if (!is_first || !event->partition.index)
        return YIELD_NOTHING;
    event->partition.parent = (uint32_t)cursor->packet.record.number[RECORD_PARTITION];
    if (event->partition.parent >= event->partition.index || !*root || strlen(root) > SIMTRACK_MAX_PATH)
        return cursor_fault(cursor, "partition %u makes no sense", event->partition.index);
    event->node = recording_node(cursor->recording, root, SIMTRACK_NODE_ENTITY, "");
    return event->node ? YIELD_EVENT : YIELD_FAULT;
}

static void free_track(G_GNUC_UNUSED gpointer uuid, gpointer track, G_GNUC_UNUSED gpointer unused)
{
    ((struct track *)track)->free_from = 0;
}

static void reset_track(G_GNUC_UNUSED gpointer uuid, gpointer data, G_GNUC_UNUSED gpointer unused)
{
    struct track *track = data;
    track->is_open = false;
    track->free_from = 0;
}

/* A cut that the writer asked for is a seam if the next part is here too, and otherwise like a window's. */
static enum yield read_requested_cut(struct cursor *cursor, struct event *event)
{
    uint64_t next_part = cursor->packet.record.number[RECORD_ID];
    if (event->cut.step == SIMTRACK_CUT_STOPPING)
        cursor->in_seam = container_holds(cursor->trace->container, next_part, cursor->source.partition);
    if (event->cut.step == SIMTRACK_CUT_STARTING)
        g_hash_table_foreach(cursor->tracks.all, reset_track, NULL);
    /* What a restart point restates began before it, and a stay that is told late may end before it too. */
    if (event->cut.step == SIMTRACK_CUT_STARTED && cursor->place.header.form == CHUNK_RESTART)
        g_hash_table_foreach(cursor->tracks.all, free_track, NULL);
    if (cursor->in_seam) {
        cursor->in_seam = event->cut.step != SIMTRACK_CUT_STARTED;
        return YIELD_NOTHING;
    }
    cursor->recording->caveats |= SIMTRACK_CAVEAT_PARTIAL;
    event->cut.reason = SIMTRACK_CUT_WINDOW;
    return YIELD_EVENT;
}

static enum yield read_cut(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    uint64_t step = record->number[RECORD_VARIANT], reason = record->number[RECORD_AMOUNT];
    if (step > SIMTRACK_CUT_STARTED || reason > SIMTRACK_CUT_PARTITION ||
        record->number[RECORD_PARTITION] >= MAX_STREAMS)
        return cursor_fault(cursor, "a cut makes no sense");
    event->cut.step = (simtrack_cut_step)step;
    event->cut.reason = (simtrack_cut_reason)reason;
    event->cut.partition = (uint32_t)record->number[RECORD_PARTITION];
    event->cut.repeats_spans = reason == SIMTRACK_CUT_REQUEST;
    cursor->in_cut = step == SIMTRACK_CUT_STOPPING || step == SIMTRACK_CUT_STARTING;
    event->node = NULL;
    if (reason == SIMTRACK_CUT_REQUEST)
        return read_requested_cut(cursor, event);
    if (reason == SIMTRACK_CUT_WINDOW)
        cursor->recording->caveats |= SIMTRACK_CAVEAT_PARTIAL;
    bool has_node = reason == SIMTRACK_CUT_FILTER || record_has(record, RECORD_NODE);
    return !has_node || (event->node = find_node(cursor, RECORD_NODE)) ? YIELD_EVENT : YIELD_FAULT;
}

static enum yield read_time(struct cursor *cursor, struct event *event)
{
    if (cursor->packet.record.number[RECORD_FLAG])
        event->kind = EVENT_CLOCK_END;
    return YIELD_EVENT;
}

static enum yield read_metadata(struct cursor *cursor, struct event *event)
{
    event->metadata.key = text_of(&cursor->packet.record);
    event->metadata.value = detail_of(&cursor->packet.record);
    return YIELD_EVENT;
}

static enum yield read_destruction(struct cursor *cursor, struct event *event)
{
    return (event->node = find_node(cursor, RECORD_NODE)) ? YIELD_EVENT : YIELD_FAULT;
}

static bool read_object(struct cursor *cursor, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    const struct record *record = &packet->record;
    const uint64_t *number = record->number;
    event->object = (struct object_event){
        .id = number[RECORD_ID],
        .parent = number[RECORD_PARENT],
        .sequence =
            record_has(record, RECORD_SEQUENCE) ? number[RECORD_SEQUENCE] : (uint32_t)number[RECORD_ID],
        .family = number[RECORD_FAMILY],
        .token = number[RECORD_TOKEN],
        .bytes = number[RECORD_AMOUNT],
        .created = record_has(record, RECORD_STAMP) ? number[RECORD_STAMP] : event->tick,
        .kind = cursor_name(cursor, record->text, number[RECORD_NAME_IID]),
        .origin = {record_has(record, RECORD_PARTITION), (uint32_t)number[RECORD_PARTITION],
                   number[RECORD_LAST_USE]},
        .args = {packet->args, packet->arg_count}};
    return event->object.kind;
}

static bool read_plan(struct cursor *cursor, struct event *event)
{
    const uint64_t *number = cursor->packet.record.number;
    uint64_t action = number[RECORD_VARIANT];
    if (action > (uint64_t)SIMTRACK_PLAN_END + SIMTRACK_OUTCOME_EXPORTED ||
        number[RECORD_AMOUNT] > INT64_MAX || (action >= SIMTRACK_PLAN_END && !number[RECORD_ID])) {
        cursor_fault(cursor, "a plan makes no sense");
        return false;
    }
    event->plan = (struct plan_event){.due = event->tick + number[RECORD_AMOUNT],
                                      .object = number[RECORD_ID],
                                      .token = number[RECORD_TOKEN]};
    plan_event_set_action(&event->plan, (unsigned)action);
    return true;
}

static bool read_late(struct cursor *cursor, struct event *event)
{
    const uint64_t *number = cursor->packet.record.number;
    uint64_t since = number[RECORD_STAMP], length = number[RECORD_AMOUNT];
    if (number[RECORD_VARIANT] > SIMTRACK_LATE_STAY || since > event->tick || length > event->tick - since) {
        cursor_fault(cursor, "a late stay makes no sense");
        return false;
    }
    event->late = (struct late_event){(simtrack_late_kind)number[RECORD_VARIANT], number[RECORD_ID], since,
                                      since + length};
    return true;
}

static bool read_rest(struct cursor *cursor, struct event *event, struct recorded_node *other)
{
    const struct packet *packet = &cursor->packet;
    const struct record *record = &packet->record;
    const uint64_t *number = record->number;
    switch (event->kind) {
    case EVENT_ALIAS:
        event->alias = text_of(record);
        return true;
    case EVENT_CAPACITY:
        event->capacity.amount = number[RECORD_AMOUNT];
        event->capacity.in_bytes = number[RECORD_FLAG];
        return true;
    case EVENT_CONNECT:
        event->connected_to = other;
        return true;
    case EVENT_OCCUPANCY:
        event->occupancy.amount = SIMTRACK_UNKNOWN_OCCUPANCY;
        event->occupancy.is_stated = true;
        return true;
    case EVENT_GROUP:
        event->group.id = number[RECORD_ID];
        event->group.name = text_of(record);
        return true;
    case EVENT_WAIT:
        return read_wait(cursor, record->text, number[RECORD_NAME_IID], event);
    case EVENT_WAIT_END:
        event->wait.key = number[RECORD_ID];
        return true;
    case EVENT_LATE:
        return read_late(cursor, event);
    case EVENT_OBJECT:
        return read_object(cursor, event);
    case EVENT_OBJECT_ARG:
        event->object_args.object = number[RECORD_ID];
        event->object_args.args = (struct arg_list){packet->args, packet->arg_count};
        return true;
    case EVENT_OBJECT_END:
        event->object_end = (struct object_end_event){
            number[RECORD_ID], number[RECORD_TOKEN],
            (simtrack_outcome)MIN(number[RECORD_VARIANT], SIMTRACK_OUTCOME_EXPORTED)};
        return true;
    case EVENT_PLAN:
        return read_plan(cursor, event);
    default:
        return true;
    }
}

static enum yield read_at_entity(struct cursor *cursor, struct event *event)
{
    bool has_other = event->kind == EVENT_CONNECT || record_has(&cursor->packet.record, RECORD_OTHER);
    struct recorded_node *other = NULL;
    bool is_read = (event->node = cursor_entity(cursor, RECORD_NODE)) &&
                   (!has_other || (other = cursor_entity(cursor, RECORD_OTHER))) &&
                   read_rest(cursor, event, other);
    return is_read ? YIELD_EVENT : YIELD_FAULT;
}

/* The kinds of record that stand alone. */
static const struct {
    enum event_kind event;
    enum yield (*read)(struct cursor *cursor, struct event *event);
} meanings[] = {
    [RECORD_KIND(STREAM)] = {EVENT_PARTITION, read_stream},
    [RECORD_KIND(CLOCK)] = {EVENT_TIME, read_time},
    [RECORD_KIND(NODE)] = {EVENT_NODE, read_node},
    [RECORD_KIND(DESTROY)] = {EVENT_DESTROY, read_destruction},
    [RECORD_KIND(ALIAS)] = {EVENT_ALIAS, read_at_entity},
    [RECORD_KIND(CAPACITY)] = {EVENT_CAPACITY, read_at_entity},
    [RECORD_KIND(CONNECT)] = {EVENT_CONNECT, read_at_entity},
    [RECORD_KIND(METADATA)] = {EVENT_METADATA, read_metadata},
    [RECORD_KIND(CUT)] = {EVENT_CUT, read_cut},
    [RECORD_KIND(STATED)] = {EVENT_OCCUPANCY, read_at_entity},
    [RECORD_KIND(GROUP)] = {EVENT_GROUP, read_at_entity},
    [RECORD_KIND(WAIT)] = {EVENT_WAIT, read_at_entity},
    [RECORD_KIND(WAIT_END)] = {EVENT_WAIT_END, read_at_entity},
    [RECORD_KIND(OBJECT)] = {EVENT_OBJECT, read_at_entity},
    [RECORD_KIND(OBJECT_ARG)] = {EVENT_OBJECT_ARG, read_at_entity},
    [RECORD_KIND(OBJECT_END)] = {EVENT_OBJECT_END, read_at_entity},
    [RECORD_KIND(PLAN)] = {EVENT_PLAN, read_at_entity},
    [RECORD_KIND(TOLD_LATE)] = {EVENT_LATE, read_at_entity},
};

enum yield read_lone_record(struct cursor *cursor, struct event *event)
{
    uint64_t kind = cursor->packet.record.number[RECORD_KIND];
    if (kind >= G_N_ELEMENTS(meanings) || !meanings[kind].read)
        return cursor_fault(cursor, "a record of kind %" PRIu64 " makes no sense", kind);
    event->kind = meanings[kind].event;
    return meanings[kind].read(cursor, event);
}
