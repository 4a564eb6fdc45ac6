/* The activities, spans and instants of each lane, by name. */
#include "stats/collect.h"

struct record *lane_new(void)
{
    struct lane *lane = g_aligned_alloc0(1, sizeof *lane, 64);
    lane->openings = &lane->first_opening;
    lane->slot_count = 1;
    return &lane->record;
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
    g_aligned_free(lane);
}

static G_GNUC_NO_INLINE void add_slots(struct lane *lane, uint32_t slot)
{
    uint32_t count = MAX(slot + 1, 2 * lane->slot_count);
    struct opening *openings = g_new0(struct opening, count);
    memcpy(openings, lane->openings, lane->slot_count * sizeof *openings);
    free_openings(lane);
    lane->openings = openings;
    lane->slot_count = count;
}

void lane_on_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)node;
    (void)slot_data;
    struct stream *stream = self;
    struct lane *lane = data->pointer;
    if (G_UNLIKELY(stream->cutting == MOVING))
        return;
    if (G_UNLIKELY(slice->slot >= lane->slot_count))
        add_slots(lane, slice->slot);
    lane->openings[slice->slot] = (struct opening){tally_find(&lane->names, slice->name, stream->name_limit),
                                                   stream_clock(stream, tick), !stream->cutting};
}

void lane_on_end(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)node;
    (void)slot_data;
    struct stream *stream = self;
    struct lane *lane = data->pointer;
    if (G_LIKELY(stream->cutting != MOVING && slice->slot < lane->slot_count))
        opening_end(&lane->openings[slice->slot], stream_clock(stream, tick), stream->cutting);
}

static struct tally *tally_for(struct stream *stream, const simtrack_data *data, uint64_t tick,
                               const simtrack_slice *slice)
{
    stream->now = tick;
    return tally_find(&((struct lane *)data->pointer)->names, slice->name, stream->name_limit);
}

void lane_on_instant(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)node;
    (void)slot_data;
    tally_for(self, data, tick, slice)->instants++;
}

void lane_on_span(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end)
{
    (void)node;
    (void)slot_data;
    struct opening span = {tally_for(self, data, tick, slice), slice->begin, true};
    opening_end(&span, end, slice->clipped);
}

struct tally_view lane_activities(const struct lane *lane, uint64_t clock)
{
    return (struct tally_view){&lane->names, lane->openings, lane->slot_count, clock,
                               record_ticks(&lane->record, clock)};
}
