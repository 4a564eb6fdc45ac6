/* Events as the lines of gwr-track's text tracker, which gwr-spotter reads. */
#include "base/units.h"
#include "text/write/output.h"

/* gwr numbers everything in one series. Here an id's last decimal digit says what it names. */
enum id_kind { ID_NODE, ID_OBJECT, ID_GROUP, ID_ACTIVITY, ID_OCCUPANCY };

#define MAX_DECIMALS 9
#define PARTITION_STRIDE 1000000000000U /* between the serial numbers of two partitions */

static uint64_t make_id(uint64_t number, enum id_kind kind)
{
    return number * TEXT_GWR_ID_KINDS + kind;
}

static uint64_t node_id(const simtrack_node *node)
{
    return make_id(node->id, ID_NODE);
}

static uint64_t next_id(struct text_stream *stream, enum id_kind kind)
{
    return make_id(stream->partition->index * PARTITION_STRIDE + ++stream->serial, kind);
}

/* A cycle counts as a nanosecond. */
static char *spell_nanoseconds(char *out, const simtrack_time_unit *unit, uint64_t tick)
{
    uint64_t denominator = MAX(unit->denominator, 1);
    uint128 scaled = (uint128)tick * MAX(unit->numerator, 1);
    out = spell(spell_number(out, (uint64_t)(scaled / denominator)), ".");
    int decimals = 0;
    do {
        scaled = scaled % denominator * 10;
        *out++ = (char)('0' + (int)(scaled / denominator));
    } while (scaled % denominator && ++decimals < MAX_DECIMALS);
    return spell(out, "ns");
}

/* Writes "ID", after a time line if need be. Partitions interleave, so each of their lines needs one. */
static char *start_line(struct text_stream *stream, uint64_t tick, uint64_t id)
{
    char *out = text_cursor(stream);
    if (tick != stream->tick || atomic_load_explicit(&stream->output->partitioned, memory_order_relaxed)) {
        out = spell_nanoseconds(spell(out, "0: set time to "), &stream->output->host->time_unit, tick);
        *out++ = '\n';
        stream->tick = tick;
    }
    return spell_number(out, id);
}

static void write_pair(struct text_stream *stream, uint64_t tick, uint64_t id, const char *verb,
                       uint64_t other)
{
    text_commit(stream, spell_number(spell(start_line(stream, tick, id), verb), other));
}

/* gwr-spotter looks for "ID: verb" anywhere in a line, so no name may hold a colon before a space. */
static char *spell_name(char *out, const char *name)
{
    g_autofree char *escaped = g_malloc(strlen(name) * SPELL_GROWTH + SPELL_SLACK);
    *spell_message(escaped, name) = '\0';
    for (const char *c = escaped; *c; c++)
        out = *c == ':' && (c[1] == ' ' || !c[1]) ? spell(out, "\\x3a") : spell_bytes(out, c, 1);
    return out;
}

static char *start_creation(struct text_stream *stream, uint64_t tick, const simtrack_node *creator,
                            const char *kind, uint64_t id)
{
    char *out = spell(spell(start_line(stream, tick, node_id(creator)), ": created "), kind);
    return spell(spell_number(spell(out, " "), id), ", ");
}

/* Writes the node's creation and its ancestors', unless that has been done, and returns its id. */
static uint64_t mention(struct text_stream *stream, const simtrack_node *node, uint64_t tick)
{
    static const char *const kinds[] = {"entity", "lane", "monitor"};
    while (node->parent && !text_stream_node(stream, node)->is_declared) {
        const simtrack_node *highest = node;
        while (highest->parent->parent && !text_stream_node(stream, highest->parent)->is_declared)
            highest = highest->parent;
        text_stream_node(stream, highest)->is_declared = true;
        char *out = start_creation(stream, tick, highest->parent, kinds[highest->kind], node_id(highest));
        text_commit(stream, spell_name(out, highest->path));
    }
    return node_id(node);
}

static void write_node(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_level level)
{
    if (data)
        data->word = level == SIMTRACK_LEVEL_TRACE;
    if (level == SIMTRACK_LEVEL_TRACE)
        mention(stream, node, tick);
}

static void write_destroy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick)
{
    (void)data;
    struct text_node *known = text_stream_node(stream, node);
    if (!known->is_declared)
        return;
    known->is_declared = known->counts_by_value = false;
    known->counted = 0;
    if (node->kind == SIMTRACK_NODE_ENTITY) /* gwr writes this one backwards */
        write_pair(stream, tick, node_id(node), ": destroyed ", node_id(node->parent));
    else
        write_pair(stream, tick, node_id(node->parent), ": destroyed ", node_id(node));
}

static void write_capacity(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                           uint64_t amount, bool in_bytes)
{
    if (!data || !data->word)
        return;
    char *out = spell_number(spell(start_line(stream, tick, node_id(node)), ": capacity "), amount);
    text_commit(stream, spell(out, in_bytes ? " bytes" : " objects"));
}

static void write_connect(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                          const simtrack_node *to)
{
    if (data && data->word)
        write_pair(stream, tick, node_id(node), ": connect to ", mention(stream, to, tick));
}

static char *start_message(struct text_stream *stream, const simtrack_node *node, uint64_t tick,
                           simtrack_level level)
{
    char *out = start_line(stream, tick, mention(stream, node, tick));
    return spell(spell(spell(out, ":"), spell_level_name(level)), ": ");
}

static void write_log(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      simtrack_level level, const char *text)
{
    (void)data;
    text_commit_message(stream, spell_message(start_message(stream, node, tick, level), text), level);
}

/* gwr counts one for each enter, so other amounts become the values of a monitor. */
static void write_occupancy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                            uint64_t occupancy, int64_t change)
{
    (void)data;
    struct text_node *known = text_stream_node(stream, node);
    uint64_t monitor = make_id(node->id, ID_OCCUPANCY);
    if (!known->counts_by_value && (change == 1 || change == -1)) {
        write_pair(stream, tick, node_id(node), change > 0 ? ": enter " : ": exit ", 0);
        known->counted += (uint64_t)change;
        return;
    }
    if (occupancy == SIMTRACK_UNKNOWN_OCCUPANCY || (!known->counts_by_value && occupancy == known->counted))
        return;
    if (!known->counts_by_value) {
        char *out = spell_name(start_creation(stream, tick, node, "monitor", monitor), node->path);
        text_commit(stream, spell(out, node->parent ? "::amount held" : "amount held"));
        known->counts_by_value = true;
    }
    write_pair(stream, tick, monitor, ": value ", occupancy);
}

static void write_move(struct text_stream *stream, const simtrack_node *node, uint64_t tick, bool enters,
                       const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct text_node *known = text_stream_node(stream, node);
    known->counted += enters ? stay->amount : -stay->amount;
    write_pair(stream, tick, node_id(node), enters ? ": enter " : ": exit ", stay->object_data->word);
    if (known->counts_by_value)
        write_occupancy(stream, node, NULL, tick, occupancy, 0);
}

static void write_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_stay_info *stay, uint64_t occupancy)
{
    (void)data;
    write_move(stream, node, tick, true, stay, occupancy);
}

static void write_exit(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_stay_info *stay, uint64_t occupancy)
{
    (void)data;
    write_move(stream, node, tick, false, stay, occupancy);
}

static void write_value(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        double value, uint64_t since)
{
    (void)data, (void)since;
    text_commit(stream, spell_double(spell(start_line(stream, tick, node_id(node)), ": value "), value));
}

/* What a slot's `data` points to. */
struct open_activity {
    uint64_t id, group;
};

static void write_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)data;
    struct text_stream *stream = self;
    if (!slot_data->pointer) {
        slot_data->pointer = g_new(struct open_activity, 1);
        g_ptr_array_add(stream->slots, slot_data->pointer);
    }
    struct open_activity *activity = slot_data->pointer;
    *activity = (struct open_activity){next_id(stream, ID_ACTIVITY),
                                       slice->annotations ? slice->annotations->group : 0};
    if (activity->group)
        write_pair(stream, tick, activity->id, ": added to group ", make_id(activity->group, ID_GROUP));
    char *out = spell(start_line(stream, tick, activity->id), ": activity begin ");
    text_commit(stream, spell_number(spell(spell_name(out, slice->name->text), " on lane "), node_id(node)));
}

static void write_end(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)node, (void)data, (void)slice;
    const struct open_activity *activity = slot_data->pointer;
    text_commit(stream, spell(start_line(stream, tick, activity->id), ": activity end"));
    if (activity->group)
        write_pair(stream, tick, activity->id, ": removed from group ", make_id(activity->group, ID_GROUP));
}

static void write_instant(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                          const simtrack_slice *slice, simtrack_data *slot_data)
{
    write_begin(stream, node, data, tick, slice, slot_data);
    write_end(stream, node, data, tick, slice, slot_data);
}

/* gwr has no line for a span, a wait or a stay in the past, so they are told in messages. */
static void write_interval(struct text_stream *stream, const simtrack_node *node, uint64_t tick,
                           const char *name, uint64_t begin, uint64_t end)
{
    const simtrack_time_unit *unit = &stream->output->host->time_unit;
    char *out = spell_message(start_message(stream, node, tick, SIMTRACK_LEVEL_TRACE), name);
    out = spell_nanoseconds(spell(out, " from "), unit, begin);
    text_commit(stream, spell_nanoseconds(spell(out, " to "), unit, end));
}

static void write_span(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end)
{
    (void)data, (void)slot_data;
    write_interval(stream, node, tick, slice->name->text, slice->begin, end);
}

static void write_late(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                       uint64_t occupancy)
{
    if (kind == SIMTRACK_LATE_STAY)
        write_interval(stream, node, tick, stay->object ? stay->object->kind->text : "stay", stay->since,
                       until);
    else if (!stay->object)
        write_occupancy(stream, node, data, tick, occupancy, kind == SIMTRACK_LATE_ENTER ? 1 : -1);
    else
        (kind == SIMTRACK_LATE_ENTER ? write_enter : write_exit)(stream, node, data, tick, stay, occupancy);
}

static void write_sample(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                         double value)
{
    write_value(stream, node, data, tick, value, tick);
}

static void write_add(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      double value, double amount)
{
    (void)amount;
    write_value(stream, node, data, tick, value, tick);
}

static void write_wait_begin(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                             const simtrack_wait_info *wait)
{
    (void)data;
    if (!wait->shown)
        return;
    char *out = start_message(stream, node, tick, SIMTRACK_LEVEL_TRACE);
    out = spell(out, wait->kind == SIMTRACK_WAIT_STALLED ? "blocked" : "starved");
    if (wait->on[0])
        out = spell_path(spell(out, " on "), wait->on[0]->path);
    if (wait->on_count > 1)
        out = spell(spell_field(out, " or ", wait->on_count - 1), " more");
    text_commit(stream, spell_message(spell(out, ": "), wait->reason->text));
}

static void write_wait_end(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                           const simtrack_wait_info *wait)
{
    if (wait->shown)
        write_log(stream, node, data, tick, SIMTRACK_LEVEL_TRACE,
                  wait->kind == SIMTRACK_WAIT_STALLED ? "unblocked" : "fed");
}

static void write_group(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        uint64_t group, const char *name)
{
    (void)data;
    mention(stream, node, tick);
    g_autofree char *path = g_strconcat(node->path, node->parent ? "::" : "", name, NULL);
    text_commit(stream,
                spell_name(start_creation(stream, tick, node, "group", make_id(group, ID_GROUP)), path));
}

/* An object's `data` holds its id. */
static void write_object(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                         const simtrack_origin *origin)
{
    (void)origin;
    if (data->word)
        return;
    data->word = next_id(stream, ID_OBJECT);
    mention(stream, object->creator, tick);
    char *out = spell(start_creation(stream, tick, object->creator, "object", data->word), "0, ");
    text_commit(stream, spell_name(spell(spell_number(out, object->bytes), ", bytes, "), object->kind->text));
}

static void write_object_end(void *stream, const simtrack_object_info *object, simtrack_data *data,
                             uint64_t tick, const simtrack_node *node, simtrack_outcome outcome,
                             uint64_t token)
{
    (void)object, (void)outcome, (void)token;
    write_pair(stream, tick, mention(stream, node, tick), ": destroyed ", data->word);
}

static const simtrack_backend events = {
    .node = write_node,
    .destroy = write_destroy,
    .capacity = write_capacity,
    .connect = write_connect,
    .log = write_log,
    .occupancy = write_occupancy,
    .enter = write_enter,
    .exit = write_exit,
    .value = write_value,
    .begin = write_begin,
    .end = write_end,
    .instant = write_instant,
    .span = write_span,
    .group = write_group,
    .object = write_object,
    .object_end = write_object_end,
    .wait_begin = write_wait_begin,
    .wait_end = write_wait_end,
    .late = write_late,
    .add = write_add,
    .sample = write_sample,
};

const struct text_format text_gwr_format = {"gwr", &events};
