#include "core/events/spans.h"

#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/events/annotations.h"
#include "core/events/lanes.h"
#include "core/events/timetable.h"
#include "core/tracker/mistakes.h"
#include "core/tracker/timers.h"

/* Kept until it ends, so that a cut can restate it. The spans of a slot form a ring in order of
 * time, in which a new span takes the place of one that has ended. */
struct span {
    struct span *next;
    uint64_t end, order;
    uint64_t sent_to; /* a bit per sink that has all of it */
    simtrack_slice slice;
    struct kept_annotations kept;
};

ALWAYS_INLINE struct lane_slot *reserve_slot(struct node *lane, uint64_t begin, uint64_t end)
{
    struct lane_slot *slot = timetable_book(lane->lane.span_slots, begin, end);
    if (UNLIKELY(!slot)) {
        slot = lane_add_slot(lane);
        timetable_put(&lane->lane.span_slots, slot, end);
    }
    return slot;
}

/* Sends the part from `earliest` on that lies in the time the sink records. */
NEVER_INLINE void send_part(struct sink *sink, struct node *lane, const simtrack_slice *whole,
                            uint64_t whole_end, uint64_t earliest)
{
    simtrack_slice slice = *whole;
    uint64_t limit = sink_record_limit(sink), end = MIN(whole_end, limit);
    slice.begin = MAX(slice.begin, earliest);
    slice.clipped |= slice.begin != whole->begin || end != whole_end;
    bool is_point = whole->begin == whole_end;
    if (is_point ? slice.begin != whole_end || slice.begin >= limit : slice.begin >= end)
        return;
    struct lane_slot *slot = lane_slot_at(lane, slice.slot);
    sink_declare(sink, lane);
    SINK_EVENT(sink, span, lane, &slice, SINK_WORD(sink, slot), end);
}

/* A sink that asked for the cut starts afresh, and has lost what it was told before. */
static void restate(const struct timer *timer, struct sink *sink, const simtrack_cut *cut)
{
    struct span *span = timer->subject;
    bool is_in_sight = !timer->node->is_destroyed && (timer->node->traced_by & sink->bit);
    if (span->sent_to & sink->bit ? cut->reason != SIMTRACK_CUT_REQUEST : !is_in_sight)
        return;
    span->sent_to |= sink->bit;
    send_part(sink, timer->node, &span->slice, span->end, sink->partition->now);
}

static const struct timer_type span_timer = {.restate = restate, .lengthens_run = true};

static void list_ahead(const struct timer *ring, GArray *timers)
{
    const simtrack_tracker *partition = ring->node->partition;
    struct span *latest = ((const struct lane_slot *)ring->subject)->latest_span, *span = latest;
    uint64_t first_ahead = partition->now + !(partition->is_advancing && partition->now);
    while (latest->end >= first_ahead) {
        span = span->next;
        struct timer timer = {.tick = span->end,
                              .order = span->order,
                              .type = &span_timer,
                              .node = ring->node,
                              .subject = span};
        if (span->end >= first_ahead)
            g_array_append_val(timers, timer);
        if (span == latest)
            break;
    }
}

static const struct timer_type ring_timer = {.list = list_ahead};

static bool is_span(const struct timer *timer, G_GNUC_UNUSED const void *unused)
{
    return timer->type == &span_timer;
}

void spans_forget(simtrack_tracker *partition)
{
    g_autoptr(GArray) ahead = timers_select(partition, is_span, NULL);
    for (guint i = 0; i < ahead->len; i++)
        ((struct span *)g_array_index(ahead, struct timer, i).subject)->end = 0;
}

static void free_rings(struct node *lane)
{
    const struct timetable *slots = lane->lane.span_slots;
    for (uint32_t i = 0; slots && i < slots->count; i++) {
        struct span *latest = ((struct lane_slot *)slots->bookings[i].slot)->latest_span;
        for (struct span *span = latest ? g_steal_pointer(&latest->next) : NULL, *next; span; span = next) {
            next = span->next;
            label_drop(span->slice.name);
            args_free(span->kept.block);
            g_free(span);
        }
    }
    g_free(lane->lane.span_slots);
}

const struct keeper spans_keeper = {.free = free_rings};

NEVER_INLINE struct span *widen_ring(struct node *lane, struct lane_slot *slot)
{
    struct span *span = g_new0(struct span, 1), *latest = slot->latest_span;
    span->next = latest ? latest->next : span;
    span->slice.slot = slot->slice.slot;
    if (latest)
        latest->next = span;
    else
        timer_add((struct timer){.type = &ring_timer, .node = lane, .subject = slot});
    return span;
}

/* Makes it the slot's latest span, with all but its annotations. */
ALWAYS_INLINE struct span *start_span(struct node *lane, struct lane_slot *slot, const simtrack_label *name,
                                      uint64_t begin, uint64_t end)
{
    simtrack_tracker *partition = lane->partition;
    struct span *span = LIKELY(slot->latest_span) ? slot->latest_span->next : NULL;
    if (UNLIKELY(!span || span->end > partition->now))
        span = widen_ring(lane, slot);
    slot->latest_span = span;
    label_drop(span->slice.name);
    span->slice.name = label_keep(name);
    span->slice.begin = begin;
    span->slice.clipped = false;
    span->end = end;
    span->order = timers_take_order(&partition->timers, false);
    span->sent_to = node_sinks(lane);
    timers_reach(&partition->timers, end);
    return span;
}

ALWAYS_INLINE void send_span(struct node *lane, struct lane_slot *slot, struct span *span)
{
    if (span->slice.annotations && span->end > lane->partition->now)
        annotations_keep_args(lane, &span->kept);
    TELL_SINKS(lane->partition, lane->traced_by, {
        if (LIKELY(span->slice.begin >= sink->from && span->end < sink->recording_until))
            TOLD_EVENT(span, lane, &span->slice, TOLD_WORD(slot), span->end);
        else
            send_part(sink, lane, &span->slice, span->end, sink->from);
    });
    if (span->end == lane->partition->now)
        span->end = 0; /* a clock that advances from here must not take it for one that is still ahead */
}

void lane_span(struct node *lane, simtrack_slice slice, uint64_t end)
{
    struct lane_slot *slot = reserve_slot(lane, slice.begin, end);
    struct span *span = start_span(lane, slot, slice.name, slice.begin, end);
    span->slice.clipped = slice.clipped;
    span->slice.annotations = slice.annotations ? &span->kept.annotations : NULL;
    if (slice.annotations)
        span->kept.annotations = *slice.annotations;
    send_span(lane, slot, span);
}

void lane_instant(struct node *lane, const simtrack_label *name, const simtrack_annotations *annotations)
{
    uint64_t now = lane->partition->now;
    struct lane_slot *slot = reserve_slot(lane, now, now);
    simtrack_slice slice = {name, annotations, now, slot->slice.slot, false};
    NODE_EVENT(instant, lane, &slice, TOLD_WORD(slot));
}

void(simtrack_span_with)(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end,
                         const simtrack_details *details)
{
    struct node *node = (struct node *)lane;
    if (!node_accepts(node, SIMTRACK_NODE_LANE) ||
        !tick_is_valid(node->partition, node, "a span's end", end, begin))
        return;
    simtrack_label scratch;
    const simtrack_label *label = node_label(node, "a span's name", name, &scratch);
    if (!label)
        return;
    struct lane_slot *slot = reserve_slot(node, begin, end);
    struct span *span = start_span(node, slot, label, begin, end);
    span->slice.annotations = lane_annotate(node, details, &span->kept.annotations);
    send_span(node, slot, span);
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
    const simtrack_label *label = node_label(node, "an instant's name", name, &scratch);
    if (label)
        lane_instant(node, label, lane_annotate(node, details, &storage));
}

void(simtrack_instant)(simtrack_lane *lane, const char *name)
{
    (simtrack_instant_with)(lane, name, NULL);
}
