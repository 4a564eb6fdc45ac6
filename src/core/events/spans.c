#include "core/events/spans.h"

#include <string.h>

#include "base/memory.h"
#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/events/args.h"
#include "core/events/lanes.h"
#include "core/events/timetable.h"
#include "core/tracker/mistakes.h"
#include "core/tracker/timers.h"

/* One that ends ahead of now, kept so that a cut can restate it. */
struct span {
    struct node *lane;
    struct lane_slot *slot;
    simtrack_slice slice;
    uint64_t end;
    uint64_t sent_to; /* a bit per sink that has all of it */
};

static struct lane_slot *reserve_slot(struct node *lane, uint64_t begin, uint64_t end)
{
    uint32_t number;
    struct lane_slot *slot = timetable_take(lane->lane.span_slots, begin, &number)
                                 ? lane_slot_at(lane, number)
                                 : lane_add_slot(lane);
    timetable_put(&lane->lane.span_slots, slot->slice.slot, end);
    return slot;
}

/* Sends the part from `earliest` on that lies in the time the sink records. */
static void send(const struct span *span, struct sink *sink, uint64_t earliest)
{
    simtrack_slice slice = span->slice;
    uint64_t limit = sink_record_limit(sink), end = MIN(span->end, limit);
    slice.begin = MAX(slice.begin, earliest);
    slice.clipped |= slice.begin != span->slice.begin || end != span->end;
    bool is_point = span->slice.begin == span->end;
    if (is_point ? slice.begin != span->end || slice.begin >= limit : slice.begin >= end)
        return;
    sink_declare(sink, span->lane);
    SINK_EVENT(sink, span, span->lane, &slice, SINK_WORD(sink, span->slot), end);
}

/* A sink that asked for the cut starts afresh, and has lost what it was told before. */
static void restate(const struct timer *timer, struct sink *sink, const simtrack_cut *cut)
{
    struct span *span = timer->subject;
    bool is_in_sight = !span->lane->is_destroyed && (span->lane->traced_by & sink->bit);
    if (span->sent_to & sink->bit ? cut->reason != SIMTRACK_CUT_REQUEST : !is_in_sight)
        return;
    span->sent_to |= sink->bit;
    send(span, sink, sink->partition->now);
}

static void free_span(const struct timer *timer)
{
    struct span *span = timer->subject;
    label_drop(span->slice.name);
    g_free((gpointer)span->slice.annotations);
    g_free(span);
}

static const struct timer_type span_timer = {
    .fire = free_span, .restate = restate, .discard = free_span, .lengthens_run = true};

static bool is_span(const struct timer *timer, G_GNUC_UNUSED const void *unused)
{
    return timer->type == &span_timer;
}

void spans_forget(simtrack_tracker *partition)
{
    timers_discard(partition, is_span, NULL);
}

void lane_span(struct node *lane, simtrack_slice slice, uint64_t end)
{
    simtrack_tracker *partition = lane->partition;
    struct span span = {lane, reserve_slot(lane, slice.begin, end), slice, end, node_sinks(lane)};
    span.slice.slot = span.slot->slice.slot;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, lane->traced_by)
        send(&span, sink, sink->backend->config->from);
    if (end <= partition->now)
        return;
    span.slice.name = label_keep(slice.name);
    span.slice.annotations = annotations_copy(slice.annotations);
    timer_add(&(struct timer){
        .tick = end, .type = &span_timer, .node = lane, .subject = memory_copy(&span, sizeof span)});
}

void lane_instant(struct node *lane, const simtrack_label *name, const simtrack_annotations *annotations)
{
    uint64_t now = lane->partition->now;
    struct lane_slot *slot = reserve_slot(lane, now, now);
    simtrack_slice slice = {name, annotations, now, slot->slice.slot, false};
    struct sink *sink;
    FOR_EACH_SINK (sink, lane->partition, node_sinks(lane))
        SINK_EVENT(sink, instant, lane, &slice, SINK_WORD(sink, slot));
}

void(simtrack_span_with)(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end,
                         const simtrack_details *details)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE) ||
        !tick_is_valid(node->partition, node, "a span's end", end, begin))
        return;
    simtrack_label scratch;
    simtrack_annotations storage;
    const simtrack_label *label = label_for_text(node, "a span's name", name, &scratch);
    if (label)
        lane_span(node, (simtrack_slice){label, lane_annotate(node, details, &storage), begin, 0, false},
                  end);
}

void(simtrack_span)(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end)
{
    (simtrack_span_with)(lane, name, begin, end, NULL);
}

void(simtrack_instant_with)(simtrack_lane *lane, const char *name, const simtrack_details *details)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE))
        return;
    simtrack_label scratch;
    simtrack_annotations storage;
    const simtrack_label *label = label_for_text(node, "an instant's name", name, &scratch);
    if (label)
        lane_instant(node, label, lane_annotate(node, details, &storage));
}

void(simtrack_instant)(simtrack_lane *lane, const char *name)
{
    (simtrack_instant_with)(lane, name, NULL);
}
