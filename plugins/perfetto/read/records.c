/* Descriptors, names, and the records that stand alone. */
#include <inttypes.h>
#include <string.h>

#include "core/paths.h"
#include "perfetto/read/cursor.h"

static struct replay_node *find_node(struct cursor *cursor, enum record_field field)
{
    uint64_t id = cursor->packet.record.number[field];
    struct replay_node *node = table_get(&cursor->trace->nodes, id);
    if (!node)
        cursor_fault(cursor, "node %" PRIu64 " was never declared", id);
    return node;
}

struct replay_node *cursor_entity(struct cursor *cursor, enum record_field field)
{
    struct replay_node *node = find_node(cursor, field);
    if (!node || node->kind == SIMTRACK_NODE_ENTITY)
        return node;
    cursor_fault(cursor, "%s is used as an entity, but is none", node->path);
    return NULL;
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
    struct replay_node *node = find_node(cursor, RECORD_NODE);
    if (!node)
        return YIELD_FAULT;
    uint64_t role = cursor->packet.record.number[RECORD_VARIANT];
    const struct track *parent = table_get(&cursor->tracks, descriptor->parent_uuid);
    if ((*node->path || role != ROLE(ENTITY)) && (!parent || parent->role != ROLE(ENTITY)))
        return cursor_fault(cursor, "a track of %s has a parent that was never declared", node->path);
    struct track *track = table_get(&cursor->tracks, descriptor->uuid);
    bool is_counter = role == ROLE(OCCUPANCY) || role == ROLE(MONITOR);
    if (role > ROLE(MONITOR) || node->kind != kind_for(role) || is_counter != (descriptor->counter != NULL) ||
        (track && (track->node != node || track->role != role)))
        return cursor_fault(cursor, "track %" PRIu64 " does not fit %s", descriptor->uuid, node->path);
    if (track)
        return YIELD_NOTHING;

    track = g_new0(struct track, 1);
    track->node = node;
    track->role = (Pftrace__Record__Role)role;
    table_set(&cursor->tracks, descriptor->uuid, track);
    struct table *activities = &cursor->trace->activities;
    if (role == ROLE(LANE) && !(track->activity = table_get(activities, descriptor->uuid)))
        table_set(activities, descriptor->uuid, track->activity = g_new0(simtrack_activity, 1));
    return YIELD_NOTHING;
}

enum yield read_declarations(struct cursor *cursor)
{
    struct bytes body = cursor->packet.body;
    Pftrace__TracePacket *packet = pftrace__trace_packet__unpack(NULL, (size_t)(body.end - body.at), body.at);
    if (!packet)
        return cursor_fault(cursor, "a packet is malformed");
    if (packet->sequence_flags & SEQUENCE_STATE_CLEARED) {
        table_clear(&cursor->names);
        table_init(&cursor->names, g_free);
    }
    for (size_t i = 0; packet->interned_data && i < packet->interned_data->n_event_names; i++) {
        const Pftrace__InternedString *name = packet->interned_data->event_names[i];
        table_set(&cursor->names, name->iid, g_strdup(name->text ? name->text : ""));
    }
    enum yield yield =
        packet->track_descriptor ? declare_track(cursor, packet->track_descriptor) : YIELD_NOTHING;
    pftrace__trace_packet__free_unpacked(packet, NULL);
    return yield;
}

static enum yield read_node(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    uint64_t id = record->number[RECORD_NODE], kind = record->number[RECORD_VARIANT];
    const struct replay_node *parent = id ? cursor_entity(cursor, RECORD_OTHER) : NULL;
    if (id && !parent)
        return YIELD_FAULT;
    g_autoptr(GString) path = g_string_new(parent ? parent->path : "");
    path_append(path, event->text);
    if (!id != !*event->text || path->len > SIMTRACK_MAX_PATH || kind > (id ? SIMTRACK_NODE_MONITOR : 0) ||
        record->number[RECORD_LEVEL] > SIMTRACK_LEVEL_TRACE ||
        (*event->value_text && kind != SIMTRACK_NODE_MONITOR))
        return cursor_fault(cursor, "node %" PRIu64 " makes no sense", id);
    event->level = (simtrack_level)record->number[RECORD_LEVEL];
    event->node = recording_node(cursor->recording, path->str, (simtrack_node_kind)kind, event->value_text);
    if (!event->node)
        return YIELD_FAULT;
    table_set(&cursor->trace->nodes, id, event->node);
    return YIELD_EVENT;
}

static enum yield read_stream(struct cursor *cursor, struct event *event)
{
    bool is_first = !cursor->has_started;
    cursor->has_started = true;
    event->partition = cursor->source.partition;
    if (!is_first || !event->partition)
        return YIELD_NOTHING;
    event->origin.partition = (uint32_t)cursor->packet.record.number[RECORD_PARTITION];
    if (event->origin.partition >= event->partition || !*event->text ||
        strlen(event->text) > SIMTRACK_MAX_PATH)
        return cursor_fault(cursor, "partition %u makes no sense", event->partition);
    event->node = recording_node(cursor->recording, event->text, SIMTRACK_NODE_ENTITY, "");
    return event->node ? YIELD_EVENT : YIELD_FAULT;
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
    if (event->cut_step == SIMTRACK_CUT_STOPPING)
        cursor->in_seam = container_holds(cursor->trace->container, next_part, cursor->source.partition);
    if (event->cut_step == SIMTRACK_CUT_STARTING)
        g_hash_table_foreach(cursor->tracks.all, reset_track, NULL);
    if (cursor->in_seam) {
        cursor->in_seam = event->cut_step != SIMTRACK_CUT_STARTED;
        return YIELD_NOTHING;
    }
    cursor->recording->caveats |= SIMTRACK_CAVEAT_PARTIAL;
    event->cut_reason = SIMTRACK_CUT_WINDOW;
    return YIELD_EVENT;
}

static enum yield read_cut(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    uint64_t step = record->number[RECORD_VARIANT], reason = record->number[RECORD_AMOUNT];
    if (step > SIMTRACK_CUT_STARTED || reason > SIMTRACK_CUT_PARTITION ||
        record->number[RECORD_PARTITION] >= MAX_STREAMS)
        return cursor_fault(cursor, "a cut makes no sense");
    event->cut_step = (simtrack_cut_step)step;
    event->cut_reason = (simtrack_cut_reason)reason;
    event->partition = (uint32_t)record->number[RECORD_PARTITION];
    cursor->in_cut = step == SIMTRACK_CUT_STOPPING || step == SIMTRACK_CUT_STARTING;
    event->node = NULL;
    if (reason == SIMTRACK_CUT_REQUEST)
        return read_requested_cut(cursor, event);
    if (reason == SIMTRACK_CUT_WINDOW)
        cursor->recording->caveats |= SIMTRACK_CAVEAT_PARTIAL;
    bool has_node = reason == SIMTRACK_CUT_FILTER || record_has(record, RECORD_NODE);
    return !has_node || (event->node = find_node(cursor, RECORD_NODE)) ? YIELD_EVENT : YIELD_FAULT;
}

static bool read_object(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    const uint64_t *number = record->number;
    event->begin = record_has(record, RECORD_STAMP) ? number[RECORD_STAMP] : event->tick;
    event->parent = number[RECORD_PARENT];
    event->sequence = record_has(record, RECORD_SEQUENCE) ? number[RECORD_SEQUENCE] : (uint32_t)event->object;
    event->origin = (simtrack_origin){record_has(record, RECORD_PARTITION),
                                      (uint32_t)number[RECORD_PARTITION], number[RECORD_LAST_USE]};
    return (event->text = cursor_name(cursor, record->text, number[RECORD_NAME_IID]));
}

static bool read_plan(struct cursor *cursor, struct event *event)
{
    uint64_t variant = cursor->packet.record.number[RECORD_VARIANT];
    if (variant > (uint64_t)SIMTRACK_PLAN_END + SIMTRACK_OUTCOME_EXPORTED || event->amount > INT64_MAX ||
        (variant >= SIMTRACK_PLAN_END && !event->object)) {
        cursor_fault(cursor, "a plan makes no sense");
        return false;
    }
    event->end = event->tick + event->amount;
    event->plan = (simtrack_plan_kind)MIN(variant, SIMTRACK_PLAN_END);
    event->outcome = (simtrack_outcome)(variant - event->plan);
    return true;
}

/* The rest of an event whose `node` is an entity. */
static bool read_entity_record(struct cursor *cursor, struct event *event)
{
    const struct record *record = &cursor->packet.record;
    event->other = NULL;
    if ((event->kind == EVENT_CONNECT || record_has(record, RECORD_OTHER)) &&
        !(event->other = cursor_entity(cursor, RECORD_OTHER)))
        return false;
    switch (event->kind) {
    case EVENT_OCCUPANCY:
        event->amount = SIMTRACK_UNKNOWN_OCCUPANCY;
        event->flag = true;
        return true;
    case EVENT_GROUP:
        event->annotations.group = record->number[RECORD_ID];
        return true;
    case EVENT_BLOCK:
        return (event->text = cursor_name(cursor, record->text, record->number[RECORD_NAME_IID]));
    case EVENT_OBJECT:
        return read_object(cursor, event);
    case EVENT_PLAN:
        return read_plan(cursor, event);
    case EVENT_OBJECT_END:
        event->outcome = (simtrack_outcome)MIN(record->number[RECORD_VARIANT], SIMTRACK_OUTCOME_EXPORTED);
        return true;
    default:
        return true;
    }
}

static const struct {
    bool stands_alone;
    enum event_kind event;
} meanings[] = {
    [RECORD_KIND(STREAM)] = {true, EVENT_PARTITION},
    [RECORD_KIND(CLOCK)] = {true, EVENT_TIME},
    [RECORD_KIND(NODE)] = {true, EVENT_NODE},
    [RECORD_KIND(DESTROY)] = {true, EVENT_DESTROY},
    [RECORD_KIND(ALIAS)] = {true, EVENT_ALIAS},
    [RECORD_KIND(CAPACITY)] = {true, EVENT_CAPACITY},
    [RECORD_KIND(CONNECT)] = {true, EVENT_CONNECT},
    [RECORD_KIND(METADATA)] = {true, EVENT_METADATA},
    [RECORD_KIND(CUT)] = {true, EVENT_CUT},
    [RECORD_KIND(STATED)] = {true, EVENT_OCCUPANCY},
    [RECORD_KIND(GROUP)] = {true, EVENT_GROUP},
    [RECORD_KIND(BLOCK)] = {true, EVENT_BLOCK},
    [RECORD_KIND(UNBLOCK)] = {true, EVENT_UNBLOCK},
    [RECORD_KIND(OBJECT)] = {true, EVENT_OBJECT},
    [RECORD_KIND(OBJECT_ARG)] = {true, EVENT_OBJECT_ARG},
    [RECORD_KIND(OBJECT_END)] = {true, EVENT_OBJECT_END},
    [RECORD_KIND(PLAN)] = {true, EVENT_PLAN},
};

enum yield read_lone_record(struct cursor *cursor, struct event *event)
{
    const struct packet *packet = &cursor->packet;
    const struct record *record = &packet->record;
    uint64_t kind = record->number[RECORD_KIND];
    if (kind >= G_N_ELEMENTS(meanings) || !meanings[kind].stands_alone)
        return cursor_fault(cursor, "a record of kind %" PRIu64 " makes no sense", kind);
    event->kind = meanings[kind].event;
    event->text = record->text ? record->text : "";
    event->value_text = record->detail ? record->detail : "";
    event->amount = record->number[RECORD_AMOUNT];
    event->flag = record->number[RECORD_FLAG];
    event->object = record->number[RECORD_ID];
    event->token = record->number[RECORD_TOKEN];
    event->annotations = (simtrack_annotations){.args = packet->args, .arg_count = packet->arg_count};
    switch (event->kind) {
    case EVENT_TIME:
    case EVENT_METADATA:
        return YIELD_EVENT;
    case EVENT_PARTITION:
        return read_stream(cursor, event);
    case EVENT_NODE:
        return read_node(cursor, event);
    case EVENT_CUT:
        return read_cut(cursor, event);
    case EVENT_DESTROY:
        return (event->node = find_node(cursor, RECORD_NODE)) ? YIELD_EVENT : YIELD_FAULT;
    default:
        event->node = cursor_entity(cursor, RECORD_NODE);
        return event->node && read_entity_record(cursor, event) ? YIELD_EVENT : YIELD_FAULT;
    }
}
