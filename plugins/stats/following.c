/* With --stats-follow, what a stream takes after its window: the rest of the journeys that began in it. */
#include "stats/calls.h"
#include "stats/hops.h"
#include "stats/journeys.h"
#include "stats/stats.h"
#include "stats/streams.h"

static void on_cut(void *self, const simtrack_cut *cut)
{
    struct stats_stream *stream = self;
    relay_close(&stream->relay);
    stream_note_cut(stream, cut);
    stream->is_following = true;
    /* A pause leaves a gap in every life that is still going on. */
    if (cut->reason == SIMTRACK_CUT_WINDOW && cut->step == SIMTRACK_CUT_STARTING &&
        cut->tick != stream->stopped_at)
        stream->whole_from = UINT64_MAX;
}

static void on_node(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                    G_GNUC_UNUSED uint64_t tick, G_GNUC_UNUSED simtrack_level level)
{
    stream_note_node(self, node);
}

/* One that is told late may have been made in the window. A child is followed for its parent's sake. */
static void on_object(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                      const simtrack_origin *origin)
{
    struct stats_stream *stream = self;
    struct journey *journey = journey_in(data);
    if (journey || (object->created >= stream->whole_from && object->created < stream->stopped_at))
        journey = journey_on_object(stream, journey, object, tick, origin->restated);
    else if (object->parent)
        journey = journey_follow_child(stream, object);
    data->pointer = journey ? &journey->self : NULL;
}

static void on_late(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                    G_GNUC_UNUSED uint64_t tick, simtrack_late_kind kind, const simtrack_stay_info *stay,
                    uint64_t until, G_GNUC_UNUSED uint64_t occupancy)
{
    struct stats_stream *stream = self;
    struct journey *journey = stay->object ? journey_in(stay->object_data) : NULL;
    if (!journey || stream->cutting == MOVING)
        return;
    if (kind == SIMTRACK_LATE_EXIT)
        journey_exit(stream, journey, node, until, NO_HOP);
    else
        journey_enter(stream, journey, node, stream->cutting ? until : stay->since,
                      kind == SIMTRACK_LATE_STAY ? until : STILL_OPEN);
}

static void on_enter(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_stay_info *stay, uint64_t occupancy)
{
    on_late(self, node, data, tick, SIMTRACK_LATE_ENTER, stay, tick, occupancy);
}

static void on_leave(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_stay_info *stay, uint64_t occupancy)
{
    on_late(self, node, data, tick, SIMTRACK_LATE_EXIT, stay, tick, occupancy);
}

static void on_end(void *self, G_GNUC_UNUSED const simtrack_object_info *object, simtrack_data *data,
                   uint64_t tick, G_GNUC_UNUSED const simtrack_node *node, simtrack_outcome outcome,
                   G_GNUC_UNUSED uint64_t token)
{
    if (data->pointer)
        journey_end(self, journey_in(data), tick, outcome);
}

const simtrack_backend stats_following = {
    .cut = on_cut,
    .node = on_node,
    .enter = on_enter,
    .exit = on_leave,
    .object = on_object,
    .object_end = on_end,
    .object_release = calls_on_release,
    .late = on_late,
};
