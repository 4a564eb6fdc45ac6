#include "stats/lanes.h"

#include "stats/journeys.h"
#include "stats/spans.h"
#include "stats/streams.h"

enum { BACKLOG_SIZE = 256, BACKLOGS_PER_SLAB = 64, BUSY_AFTER = 8 };

struct lane *lane_new(void)
{
    struct lane *lane = aligned_new(sizeof *lane);
    lane->openings = &lane->first_opening;
    lane->slot_count = 1;
    return lane;
}

static void free_openings(struct lane *lane)
{
    if (lane->openings != &lane->first_opening)
        g_free(lane->openings);
}

void lane_free(struct lane *lane)
{
    tallies_clear(&lane->names);
    free_openings(lane);
    g_free(lane->spans);
    free(lane);
}

NEVER_INLINE void add_slots(struct lane *lane, uint32_t slot)
{
    uint32_t count = MAX(slot + 1, 2 * lane->slot_count);
    struct opening *openings = g_new0(struct opening, count);
    memcpy(openings, lane->openings, lane->slot_count * sizeof *openings);
    free_openings(lane);
    lane->openings = openings;
    lane->slot_count = count;
}

/* Side by side, so that they take few pages. */
static uint32_t *backlog_new(struct stats_stream *stream)
{
    size_t place = stream->backlog_count++ % BACKLOGS_PER_SLAB;
    if (!place)
        stream->backlog_slabs =
            g_slist_prepend(stream->backlog_slabs, g_new(uint32_t, (size_t)BACKLOGS_PER_SLAB * BACKLOG_SIZE));
    return (uint32_t *)stream->backlog_slabs->data + place * BACKLOG_SIZE;
}

NEVER_INLINE void work_off_backlog(struct lane *lane)
{
    if (lane->backlog_count == BACKLOG_SIZE)
        tallies_prefetch(&lane->names);
    while (lane->backlog_count) {
        uint32_t entry = lane->backlog[--lane->backlog_count];
        atomic_signal_fence(memory_order_seq_cst); /* a rescue must not count the batch twice */
        histogram_add(&tally_by_id(&lane->names, entry % QUICK_NAMES)->whole, entry / QUICK_NAMES);
    }
}

/* Turns an open quick activity into an ordinary one. */
static void make_opening(struct lane *lane)
{
    if (lane->quick_name)
        opening_begin(lane->openings, tally_by_id(&lane->names, lane->quick_name), lane->quick_since, true);
    lane->quick_name = 0;
}

NEVER_INLINE void begin_slowly(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot,
                               const simtrack_label *name, uint64_t object)
{
    if (stream->cutting == MOVING)
        return;
    if (slot >= lane->slot_count)
        add_slots(lane, slot);
    struct tally *tally = tally_find(&lane->names, name, stream->name_limit);
    uint64_t clock = stream_clock(stream, tick);
    uint32_t id = tally->label_id;
    if (slot || object || stream->cutting || !id || id >= QUICK_NAMES || ++lane->slow_begins < BUSY_AFTER) {
        struct opening *opening = &lane->openings[slot];
        opening_begin(opening, tally, clock, !stream->cutting);
        opening->object = object;
        if (object)
            opening->hop =
                journey_begin_activity(stream, object, lane->presence.node, tally->name, tick, STILL_OPEN);
        return;
    }
    if (!lane->backlog)
        lane->backlog = backlog_new(stream);
    lane->quick_names[id / 64] |= UINT64_C(1) << id % 64;
    lane->quick_name = id;
    lane->quick_since = clock;
}

void lane_on_begin(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot,
                   const simtrack_label *name, uint64_t object)
{
    uint32_t id = name->id;
    if (UNLIKELY(slot || !stream_is_plain(stream, tick) || id >= QUICK_NAMES || object ||
                 !(lane->quick_names[id / 64] >> id % 64 & 1))) {
        begin_slowly(stream, lane, tick, slot, name, object);
        return;
    }
    lane->quick_name = id;
    lane->quick_since = stream_clock_plainly(stream, tick);
}

NEVER_INLINE void end_slowly(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot)
{
    uint64_t clock = stream_clock(stream, tick);
    if (stream->cutting == MOVING || slot >= lane->slot_count)
        return;
    struct opening *opening = &lane->openings[slot];
    if (opening->object)
        journey_end_activity(stream, opening->object, lane->presence.node, tick, opening->hop);
    opening->object = 0;
    if (!slot)
        make_opening(lane);
    opening_end(opening, clock, stream->cutting);
}

void lane_on_end(struct stats_stream *stream, struct lane *lane, uint64_t tick, uint32_t slot)
{
    uint64_t ticks = stream_clock_plainly(stream, tick) - lane->quick_since;
    if (UNLIKELY(slot || !stream_is_plain(stream, tick) || !lane->quick_name ||
                 ticks > UINT32_MAX / QUICK_NAMES)) {
        end_slowly(stream, lane, tick, slot);
        return;
    }
    uint32_t count = lane->backlog_count;
    lane->backlog[count++] = (uint32_t)ticks * QUICK_NAMES + lane->quick_name;
    lane->backlog_count = count;
    lane->quick_name = 0;
    if (UNLIKELY(count == BACKLOG_SIZE))
        work_off_backlog(lane);
}

void lane_on_instant(struct stats_stream *stream, struct lane *lane, uint64_t tick,
                     const simtrack_label *name, uint64_t object)
{
    stream->now = tick;
    struct tally *tally = tally_find(&lane->names, name, stream->name_limit);
    tally->instants++;
    if (object)
        journey_begin_activity(stream, object, lane->presence.node, tally->name, tick, tick);
}

struct tally_view lane_activities(const struct stats_stream *stream, struct lane *lane, uint64_t tick)
{
    uint64_t clock = stream_clock_at(stream, tick);
    spans_settle(stream, lane, tick);
    work_off_backlog(lane);
    make_opening(lane);
    return (struct tally_view){&lane->names, lane->openings, lane->slot_count, clock,
                               presence_ticks(&lane->presence, clock)};
}
