#include "core/events/lanes.h"

#include <string.h>

#include "core/entities/levels.h"
#include "core/events/annotations.h"
#include "core/events/fast.h"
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

ALWAYS_INLINE struct lane_slot *take_slot(struct node *lane)
{
    struct lane_state *state = &lane->lane;
    struct lane_slot *slot = state->first.next_free;
    if (!slot_is_open(&state->first))
        return &state->first;
    if (!slot)
        return lane_add_slot(lane);
    state->first.next_free = slot->next_free;
    return slot;
}

static inline simtrack_activity occupy(struct lane_slot *slot, const simtrack_label *name, uint64_t now,
                                       bool owns_name)
{
    slot->slice.name = name;
    slot->slice.begin = now;
    return slot->handle += NEXT_GENERATION + SLOT_OPEN + (owns_name ? SLOT_OWNS_NAME : 0);
}

ALWAYS_INLINE simtrack_annotations *annotations_room(struct lane_slot *slot)
{
    if (UNLIKELY(!slot->kept))
        slot->kept = g_new0(struct kept_annotations, 1);
    return &slot->kept->annotations;
}

/* The slot has its annotations, if there are any. */
ALWAYS_INLINE struct lane_slot *begin(struct node *lane, struct lane_slot *slot, const simtrack_label *name,
                                      uint64_t since)
{
    if (slot->slice.annotations)
        annotations_keep_args(lane, slot->kept);
    occupy(slot, label_keep(name), since, !name->id);
    NODE_EVENT(begin, lane, &slot->slice, TOLD_WORD(slot));
    return slot;
}

NEVER_INLINE struct lane_slot *begin_plainly(struct node *lane, const simtrack_label *name)
{
    return begin(lane, take_slot(lane), name, lane->partition->now);
}

simtrack_activity lane_begin(struct node *lane, const simtrack_label *name,
                             const simtrack_annotations *annotations, uint64_t since)
{
    struct lane_slot *slot = take_slot(lane);
    if (annotations)
        slot->slice.annotations = memcpy(annotations_room(slot), annotations, sizeof *annotations);
    return begin(lane, slot, name, since)->handle;
}

/* The slot keeps all of its slice but the annotations, until its next activity. */
ALWAYS_INLINE void free_slot(struct node *lane, struct lane_slot *slot)
{
    slot->slice.annotations = NULL;
    slot->handle &= ~(SLOT_OPEN | SLOT_OWNS_NAME);
    if (slot != &lane->lane.first) {
        slot->next_free = lane->lane.first.next_free;
        lane->lane.first.next_free = slot;
    }
}

NEVER_INLINE void tell_of_end(struct node *lane, struct lane_slot *slot, uint64_t sinks)
{
    TELL_SINKS(lane->partition, sinks, TOLD_EVENT(end, lane, &slot->slice, TOLD_WORD(slot)));
}

static void vacate(struct node *lane, struct lane_slot *slot, uint64_t sinks,
                   const simtrack_annotations *annotations)
{
    slot->slice.annotations = annotations;
    tell_of_end(lane, slot, sinks);
    label_drop(slot->slice.name);
    free_slot(lane, slot);
}

ALWAYS_INLINE struct lane_slot *find_open(struct node *lane, simtrack_activity activity)
{
    guint number = (guint)(activity & (SLOT_OWNS_NAME - 1));
    struct lane_slot *slot = number < slot_count(lane) ? lane_slot_at(lane, number) : NULL;
    return slot && slot_is_open(slot) && slot->handle == activity ? slot : NULL;
}

static void vacate_all(struct node *lane, uint64_t sinks)
{
    lane->lane.state_slot = NULL;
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
    struct lane_slot *slot = g_steal_pointer(&lane->lane.state_slot);
    if (slot)
        vacate(lane, slot, node_sinks(lane), NULL);
}

static void restate(struct node *lane, struct sink *sink, enum restatement restatement)
{
    for (guint i = 0; i < slot_count(lane); i++) {
        struct lane_slot *slot = lane_slot_at(lane, i);
        simtrack_slice bare = slot->slice;
        bare.annotations = NULL;
        if (slot_is_open(slot) && restatement == RESTATE_STARTS)
            SINK_EVENT(sink, begin, lane, &slot->slice, SINK_WORD(sink, slot));
        else if (slot_is_open(slot))
            SINK_EVENT(sink, end, lane, &bare, SINK_WORD(sink, slot));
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
        args_free(slot->kept ? slot->kept->block : NULL);
        g_free(slot->kept);
        g_free(slot->other_words);
    }
    g_clear_pointer(&lane->lane.slots, g_ptr_array_unref);
}

const struct keeper lanes_keeper = {.init = init,
                                    .forget = forget_all,
                                    .restate = restate,
                                    .destroy = end_all,
                                    .run_out = end_state,
                                    .count_activities = count_open,
                                    .free = free_slots};

ALWAYS_INLINE simtrack_activity begin_quickly(const simtrack_tracker *partition, struct node *lane,
                                              const simtrack_label *name)
{
    struct lane_slot *slot = &lane->lane.first;
    simtrack_activity activity = occupy(slot, name, partition->now, false);
    FAST_EVENT(partition, begin, lane, &slot->slice, &slot->word);
    return activity;
}

NEVER_INLINE simtrack_activity begin_named_slowly(struct node *lane, simtrack_name name)
{
    const simtrack_label *label = node_accepts(lane, SIMTRACK_NODE_LANE) ? label_for_name(lane, name) : NULL;
    return label ? begin_plainly(lane, label)->handle : 0;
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
    const simtrack_label *label = node_label(node, "an activity's name", name, &scratch);
    if (!label)
        return 0;
    struct lane_slot *slot = take_slot(node);
    if (details)
        slot->slice.annotations = lane_annotate(node, details, annotations_room(slot));
    return begin(node, slot, label, node->partition->now)->handle;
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

NEVER_INLINE void end_in_any_slot(struct node *lane, simtrack_activity activity)
{
    bool is_plain = node_takes_at_once(lane, SIMTRACK_NODE_LANE) && !(activity & SLOT_OWNS_NAME);
    struct lane_slot *slot = LIKELY(is_plain) ? find_open(lane, activity) : NULL;
    if (UNLIKELY(!slot)) {
        (simtrack_end_with)((simtrack_lane *)lane, activity, NULL, 0);
        return;
    }
    free_slot(lane, slot);
    if (is_first_alone(lane->partition, node_sinks(lane)))
        FAST_EVENT(lane->partition, end, lane, &slot->slice, &slot->word);
    else
        tell_of_end(lane, slot, node_sinks(lane));
}

void(simtrack_end)(simtrack_lane *lane, simtrack_activity activity)
{
    struct node *node = (struct node *)lane;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_LANE);
    if (UNLIKELY(!partition || (uint32_t)activity != SLOT_OPEN || node->lane.first.handle != activity)) {
        end_in_any_slot(node, activity);
        return;
    }
    struct lane_slot *slot = &node->lane.first;
    slot->handle = activity - SLOT_OPEN;
    slot->slice.annotations = NULL;
    FAST_EVENT(partition, end, node, &slot->slice, &slot->word);
}

NEVER_INLINE void change_state(struct node *lane, const char *name)
{
    if (!node_accepts(lane, SIMTRACK_NODE_LANE))
        return;
    const struct lane_slot *current = lane->lane.state_slot;
    if (current && label_has_text(current->slice.name, name))
        return;
    end_state(lane);
    simtrack_label scratch;
    /* The end may have called for a cut, which comes before the next event. */
    const simtrack_label *label = name && node_accepts(lane, SIMTRACK_NODE_LANE)
                                      ? node_label(lane, "an activity's name", name, &scratch)
                                      : NULL;
    lane->lane.state_slot = label ? begin_plainly(lane, label) : NULL;
}

/* Models state the same again at every cycle. */
void(simtrack_state)(simtrack_lane *lane, const char *name)
{
    struct node *node = (struct node *)lane;
    if (LIKELY(node && node->taking_kind == FAST_KIND(SIMTRACK_NODE_LANE))) {
        const struct lane_slot *current = node->lane.state_slot;
        if (current ? current->slice.name->text == name : !name)
            return;
    }
    change_state(node, name);
}
