#include "core/events/lanes.h"

#include <string.h>

#include "core/entities/levels.h"
#include "core/events/args.h"
#include "core/events/fast.h"
#include "core/events/objects.h"
#include "core/tracker/mistakes.h"

#define NEXT_GENERATION (UINT64_C(1) << 32)

static guint slot_count(const struct node *lane)
{
    return 1 + (lane->lane.slots ? lane->lane.slots->len : 0);
}

struct lane_slot *lane_slot_at(struct node *lane, guint number)
{
    return number ? lane->lane.slots->pdata[number - 1] : &lane->lane.first;
}

static void init(struct node *lane)
{
    lane->lane.first.handle = node_first_handle(lane, 0);
}

struct lane_slot *lane_add_slot(struct node *lane)
{
    struct lane_slot *slot = g_new0(struct lane_slot, 1);
    slot->slice.slot = slot_count(lane);
    slot->handle = node_first_handle(lane, slot->slice.slot);
    if (!lane->lane.slots)
        lane->lane.slots = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lane->lane.slots, slot);
    return slot;
}

static struct lane_slot *take_slot(struct node *lane)
{
    struct lane_state *state = &lane->lane;
    struct lane_slot *slot = state->free_slots;
    if (!slot_is_open(&state->first))
        return &state->first;
    if (!slot)
        return lane_add_slot(lane);
    state->free_slots = slot->next_free;
    return slot;
}

static inline simtrack_activity occupy(struct lane_slot *slot, const simtrack_label *name, uint64_t now,
                                       bool is_plain)
{
    slot->slice.name = name;
    slot->slice.begin = now;
    return slot->handle += NEXT_GENERATION + SLOT_OPEN + (is_plain ? 0 : SLOT_OWNS_MEMORY);
}

simtrack_activity lane_begin(struct node *lane, const simtrack_label *name,
                             const simtrack_annotations *annotations, uint64_t since)
{
    struct lane_slot *slot = take_slot(lane);
    slot->slice.annotations = annotations_copy(annotations);
    occupy(slot, label_keep(name), since, name->id && !annotations);
    struct sink *sink;
    FOR_EACH_SINK (sink, lane->partition, node_sinks(lane))
        SINK_EVENT(sink, begin, lane, &slot->slice, SINK_WORD(sink, slot));
    return slot->handle;
}

static void tell_of_end(struct sink *sink, struct node *lane, struct lane_slot *slot,
                        const simtrack_annotations *annotations)
{
    simtrack_slice slice = slot->slice;
    slice.annotations = annotations;
    SINK_EVENT(sink, end, lane, &slice, SINK_WORD(sink, slot));
}

static void vacate(struct node *lane, struct lane_slot *slot, uint64_t sinks,
                   const simtrack_annotations *annotations)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, lane->partition, sinks)
        tell_of_end(sink, lane, slot, annotations);
    if (slot->handle & SLOT_OWNS_MEMORY) {
        label_drop(slot->slice.name);
        g_free((gpointer)slot->slice.annotations);
        slot->slice.annotations = NULL;
    }
    slot->handle &= ~(SLOT_OPEN | SLOT_OWNS_MEMORY);
    if (slot->slice.slot) {
        slot->next_free = lane->lane.free_slots;
        lane->lane.free_slots = slot;
    }
}

static struct lane_slot *find_open(struct node *lane, simtrack_activity activity)
{
    guint number = (guint)(activity & (SLOT_OWNS_MEMORY - 1));
    struct lane_slot *slot = number < slot_count(lane) ? lane_slot_at(lane, number) : NULL;
    return slot && slot_is_open(slot) && slot->handle == activity ? slot : NULL;
}

static void vacate_all(struct node *lane, uint64_t sinks)
{
    for (guint i = 0; i < slot_count(lane); i++)
        if (slot_is_open(lane_slot_at(lane, i)))
            vacate(lane, lane_slot_at(lane, i), sinks, NULL);
}

static void forget_all(struct node *lane)
{
    vacate_all(lane, 0);
}

static void end_all(struct node *lane)
{
    vacate_all(lane, node_sinks(lane));
}

static void end_state(struct node *lane)
{
    struct lane_slot *slot = find_open(lane, lane->lane.state);
    if (slot)
        vacate(lane, slot, node_sinks(lane), NULL);
}

static void restate(struct node *lane, struct sink *sink, enum restatement restatement)
{
    for (guint i = 0; i < slot_count(lane); i++) {
        struct lane_slot *slot = lane_slot_at(lane, i);
        if (slot_is_open(slot) && restatement == RESTATE_STARTS)
            SINK_EVENT(sink, begin, lane, &slot->slice, SINK_WORD(sink, slot));
        else if (slot_is_open(slot))
            tell_of_end(sink, lane, slot, NULL);
    }
}

static void count_open(struct node *lane, uint64_t *count)
{
    for (guint i = 0; i < slot_count(lane); i++)
        *count += slot_is_open(lane_slot_at(lane, i));
}

static void free_slots(struct node *lane)
{
    for (guint i = 0; i < slot_count(lane); i++) {
        struct lane_slot *slot = lane_slot_at(lane, i);
        if (slot_is_open(slot))
            label_drop(slot->slice.name);
        g_free((gpointer)slot->slice.annotations);
        g_free(slot->other_words);
    }
    g_clear_pointer(&lane->lane.slots, g_ptr_array_unref);
    g_clear_pointer(&lane->lane.span_slots, g_array_unref);
}

const struct keeper lanes_keeper = {.init = init,
                                    .forget = forget_all,
                                    .restate = restate,
                                    .destroy = end_all,
                                    .run_out = end_state,
                                    .count_activities = count_open,
                                    .free = free_slots};

const simtrack_annotations *lane_annotate(struct node *lane, const simtrack_details *details,
                                          simtrack_annotations *storage)
{
    if (!details)
        return NULL;
    *storage = (simtrack_annotations){.group = details->group};
    if (args_are_valid(lane, details->args, details->arg_count)) {
        storage->args = details->args;
        storage->arg_count = details->arg_count;
    }
    struct object *object =
        details->object ? object_acquire(lane, details->object, "an activity tied to") : NULL;
    if (object) {
        struct sink *sink;
        FOR_EACH_SINK (sink, lane->partition, node_sinks(lane))
            sink_introduce(sink, object);
        storage->object = object->info.id;
        storage->object_sequence = object->info.sequence;
        storage->object_family = object->info.family;
        object_release(lane->partition, object);
    }
    return storage->group || storage->object || storage->arg_count ? storage : NULL;
}

ALWAYS_INLINE simtrack_activity begin_quickly(const simtrack_tracker *partition, struct node *lane,
                                              const simtrack_label *name)
{
    struct lane_slot *slot = &lane->lane.first;
    simtrack_activity activity = occupy(slot, name, partition->now, true);
    FASTEST_EVENT(partition, begin, lane, &slot->slice, &slot->word);
    return activity;
}

NEVER_INLINE simtrack_activity begin_named_slowly(struct node *lane, simtrack_name name)
{
    const simtrack_label *label = node_accepts(lane, SIMTRACK_NODE_LANE) ? label_for_name(lane, name) : NULL;
    return label ? lane_begin(lane, label, NULL, lane->partition->now) : 0;
}

simtrack_activity(simtrack_begin_named)(simtrack_lane *lane, simtrack_name name)
{
    struct node *node = (struct node *)lane;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_LANE);
    if (UNLIKELY(!partition || slot_is_open(&node->lane.first) || name - 1 >= partition->labels.count))
        return begin_named_slowly(node, name);
    return begin_quickly(partition, node, partition->labels.by_index[name - 1]);
}

simtrack_activity(simtrack_begin_with)(simtrack_lane *lane, const char *name, const simtrack_details *details)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE))
        return 0;
    simtrack_label scratch;
    simtrack_annotations storage;
    const simtrack_label *label = label_for_text(node, "an activity's name", name, &scratch);
    if (!label)
        return 0;
    return lane_begin(node, label, lane_annotate(node, details, &storage), node->partition->now);
}

simtrack_activity(simtrack_begin)(simtrack_lane *lane, const char *name)
{
    struct node *node = (struct node *)lane;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_LANE);
    const simtrack_label *label = partition ? label_if_recent(&partition->labels, name) : NULL;
    if (UNLIKELY(!label || slot_is_open(&node->lane.first)))
        return (simtrack_begin_with)(lane, name, NULL);
    return begin_quickly(partition, node, label);
}

void(simtrack_end_with)(simtrack_lane *lane, simtrack_activity activity, const simtrack_arg *args,
                        size_t arg_count)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE) || !activity)
        return;
    struct lane_slot *slot = find_open(node, activity);
    if (!slot) {
        if (!node->missed_events)
            mistake(node->partition, node,
                    "an end of an activity that is not open: a second end, or another lane's");
        return;
    }
    simtrack_annotations annotations = {.args = args, .arg_count = arg_count};
    vacate(node, slot, node_sinks(node),
           arg_count && args_are_valid(node, args, arg_count) ? &annotations : NULL);
}

void(simtrack_end)(simtrack_lane *lane, simtrack_activity activity)
{
    struct node *node = (struct node *)lane;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_LANE);
    if (UNLIKELY(!partition || (uint32_t)activity != SLOT_OPEN || node->lane.first.handle != activity)) {
        (simtrack_end_with)(lane, activity, NULL, 0);
        return;
    }
    struct lane_slot *slot = &node->lane.first;
    slot->handle = activity - SLOT_OPEN;
    FASTEST_EVENT(partition, end, node, &slot->slice, &slot->word);
}

void(simtrack_state)(simtrack_lane *lane, const char *name)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE))
        return;
    const struct lane_slot *current = find_open(node, node->lane.state);
    if (name && current && !strcmp(current->slice.name->text, name))
        return;
    end_state(node);
    node->lane.state = name ? (simtrack_begin)(lane, name) : 0;
}
