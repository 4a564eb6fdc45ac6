#include "text/read/gwr_amounts.h"

#include <inttypes.h>
#include <string.h>

static struct event *emit_value(struct gwr_output *output, struct recorded_node *monitor, double value)
{
    struct event *event = gwr_emit(output, EVENT_VALUE, monitor);
    event->value.number = value;
    event->value.since = output->tick;
    return event;
}

/* gwr's own monitors, of ports and of processing elements, write a rate as its window ends. */
static bool has_windows(const struct gwr_node *monitor)
{
    const char *last = g_strrstr(monitor->name, "::"), *name = last ? last + 2 : monitor->name;
    return (g_str_has_prefix(name, "bw_") && g_str_has_suffix(name, "/s")) || !strcmp(name, "gflops");
}

/* gwr gives a value the id of its monitor's entity, which tells two monitors of one entity not apart. */
static struct recorded_node *monitor_of(struct gwr_output *output, struct gwr_nodes *nodes, uint64_t id)
{
    struct gwr_node *owner = gwr_node_need(nodes, id, SIMTRACK_NODE_MONITOR);
    if (!owner || owner->node->kind == SIMTRACK_NODE_MONITOR)
        return owner ? owner->node : NULL;
    if (owner->node->kind == SIMTRACK_NODE_LANE) {
        text_input_bad_line(output->input, "%" PRIu64 " is a lane, and has no value", id);
        return NULL;
    }
    if (owner->monitor_count > 1)
        text_input_complain(output->input,
                            "a value for an entity with several monitors; it is put on one named 'value'");
    if (!owner->monitor)
        owner->monitor = gwr_extra_monitor(nodes, owner, "value", "");
    return owner->monitor;
}

void gwr_read_value(struct gwr_output *output, struct gwr_nodes *nodes, const struct gwr_record *record)
{
    struct recorded_node *node = monitor_of(output, nodes, record->id);
    if (!node)
        return;
    struct event *event = emit_value(output, node, record->value);
    struct gwr_node *monitor = node->reader_data;
    if (!monitor || output->findings.is_ours || !has_windows(monitor))
        return;
    event->value.since = monitor->window_start;
    monitor->window_start = output->tick;
    /* Nothing is known of the time after the last window. */
    if (gwr_is_last_value(output->survey, record))
        gwr_node_destroy(nodes, monitor);
}

/* How many of `units` each object in the entity takes up, or 0 if that is not known or differs. */
static uint64_t share_of_each(const struct gwr_survey *survey, uint64_t entity, const char *units)
{
    static const char *const counts[] = {"",        "credits", "entries",  "frames", "items",
                                         "objects", "packets", "requests", "slots",  NULL};
    uint64_t size = strcmp(units, "objects") ? gwr_common_size(survey, entity, units) : 0;
    return size ? size : (uint64_t)g_strv_contains(counts, units);
}

/* Occupancy is in objects or in bytes, and must never be compared with a capacity in anything else. */
void gwr_read_capacity(struct gwr_output *output, struct gwr_nodes *nodes, const struct gwr_record *record)
{
    struct gwr_node *entity = gwr_entity(nodes, record->id);
    if (!entity)
        return;
    bool in_bytes = !strcmp(record->units, "bytes") && gwr_holds_bytes(output->survey, entity->id);
    uint64_t share = in_bytes ? 1 : share_of_each(output->survey, entity->id, record->units);
    if (share) {
        struct event *event = gwr_emit(output, EVENT_CAPACITY, entity->node);
        event->capacity.amount = record->amount / share;
        event->capacity.in_bytes = in_bytes;
    } else {
        text_input_complain(output->input, "a capacity is only shown, as a monitor: the objects that enter "
                                           "have no size in its units, or sizes that differ");
    }
    if (in_bytes || !*record->units || !strcmp(record->units, "objects"))
        return;
    if (!entity->capacity)
        entity->capacity = gwr_extra_monitor(nodes, entity, "capacity", record->units);
    if (entity->capacity)
        emit_value(output, entity->capacity, (double)record->amount);
}
