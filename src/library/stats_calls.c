/* The calls of <simtrack/stats.h>. They lead from the model's handles to the stats backend's figures. */
#include "core/entities/node.h"
#include "stats/blame.h"
#include "stats/deadlocks.h"
#include "stats/entities.h"
#include "stats/kinds.h"
#include "stats/lanes.h"
#include "stats/monitors.h"
#include "stats/streams.h"
#include "stats/waits.h"

static bool answer(void *stats, size_t size, const void *figures, size_t figures_size)
{
    if (!stats)
        return false;
    memset(stats, 0, size);
    if (figures)
        memcpy(stats, figures, MIN(size, figures_size));
    return figures;
}

/* With its figures up to date. NULL if the backend is off. */
static struct stats_stream *stream_of(simtrack_tracker *partition)
{
    struct stats_stream *stream = simtrack_backend_stream(partition, "stats");
    if (stream)
        relay_catch_up(&stream->relay);
    return stream;
}

static struct presence *presence_of(const void *handle, simtrack_node_kind kind, uint64_t *clock)
{
    const struct node *node = handle;
    const struct stats_stream *stream = node ? stream_of(node->partition) : NULL;
    if (!stream || node->info.kind != kind)
        return NULL;
    *clock = stream_clock_at(stream, simtrack_now(node->partition));
    return g_hash_table_lookup(stream->presences, &node->info);
}

bool simtrack_stats_entity(const simtrack_entity *entity, simtrack_entity_stats *stats, size_t size)
{
    uint64_t clock;
    struct presence *presence = presence_of(entity, SIMTRACK_NODE_ENTITY, &clock);
    if (!presence)
        return answer(stats, size, NULL, 0);
    simtrack_entity_stats figures = entity_figures(OWNER_OF(presence, struct entity), clock);
    return answer(stats, size, &figures, sizeof figures);
}

static bool answer_tallies(struct tally_view view, const char *name, simtrack_activity_stats *stats,
                           size_t size)
{
    const struct tally *tally = name ? tally_named(view.tallies, name) : NULL;
    if (name && !tally)
        return answer(stats, size, NULL, 0);
    simtrack_activity_stats figures = tally_figures(&view, tally);
    return answer(stats, size, &figures, sizeof figures);
}

bool simtrack_stats_blocked(const simtrack_entity *entity, const char *reason, simtrack_activity_stats *stats,
                            size_t size)
{
    uint64_t clock;
    struct presence *presence = presence_of(entity, SIMTRACK_NODE_ENTITY, &clock);
    return presence ? answer_tallies(
                          entity_reasons(OWNER_OF(presence, struct entity), SIMTRACK_WAIT_STALLED, clock),
                          reason, stats, size)
                    : answer(stats, size, NULL, 0);
}

bool simtrack_stats_lane(const simtrack_lane *lane, const char *name, simtrack_activity_stats *stats,
                         size_t size)
{
    uint64_t clock;
    struct presence *presence = presence_of(lane, SIMTRACK_NODE_LANE, &clock);
    if (!presence)
        return answer(stats, size, NULL, 0);
    simtrack_tracker *partition = ((const struct node *)lane)->partition;
    return answer_tallies(
        lane_activities(stream_of(partition), OWNER_OF(presence, struct lane), simtrack_now(partition)), name,
        stats, size);
}

bool simtrack_stats_monitor(const simtrack_monitor *monitor, simtrack_monitor_stats *stats, size_t size)
{
    uint64_t clock;
    struct presence *presence = presence_of(monitor, SIMTRACK_NODE_MONITOR, &clock);
    if (!presence)
        return answer(stats, size, NULL, 0);
    simtrack_monitor_stats figures = monitor_figures(OWNER_OF(presence, struct monitor), clock);
    return answer(stats, size, &figures, sizeof figures);
}

/* The streams that a question to this tracker or partition covers, each told the time. */
static GPtrArray *streams_of(simtrack_tracker *tracker)
{
    GPtrArray *streams = g_ptr_array_new();
    if (!stream_of(tracker))
        return streams;
    guint count = tracker->index ? 1 : tracker->run->partitions->len;
    for (guint i = 0; i < count; i++) {
        simtrack_tracker *partition = i ? tracker->run->partitions->pdata[i] : tracker;
        struct stats_stream *stream = stream_of(partition);
        stream->now = simtrack_now(partition);
        g_ptr_array_add(streams, stream);
    }
    return streams;
}

static unsigned place_of(struct collector *collector, const char *kind)
{
    pthread_mutex_lock(&collector->lock);
    unsigned found = MAX_KINDS;
    for (unsigned place = 0; place < collector->kinds.count; place++)
        if (!strcmp(collector->kinds.texts[place], kind))
            found = place;
    pthread_mutex_unlock(&collector->lock);
    return found;
}

bool simtrack_stats_kind(simtrack_tracker *tracker, const char *kind, simtrack_kind_stats *stats, size_t size)
{
    g_autoptr(GPtrArray) streams = streams_of(tracker);
    unsigned place = streams->len && kind
                         ? place_of(((struct stats_stream *)streams->pdata[0])->collector, kind)
                         : MAX_KINDS;
    if (place == MAX_KINDS)
        return answer(stats, size, NULL, 0);
    struct histogram lifetime = {0};
    simtrack_kind_stats figures =
        kind_figures((struct stats_stream **)streams->pdata, streams->len, place, &lifetime);
    histogram_clear(&lifetime);
    return answer(stats, size, &figures, sizeof figures);
}

bool simtrack_stats_waits(simtrack_tracker *tracker, const simtrack_entity *entity,
                          simtrack_wait_stats *stats, size_t size)
{
    g_autoptr(GPtrArray) streams = streams_of(tracker);
    if (!streams->len || !entity)
        return answer(stats, size, NULL, 0);
    simtrack_wait_stats figures = {0};
    for (guint i = 0; i < streams->len; i++) {
        struct stats_stream *stream = streams->pdata[i];
        struct waiter *waiter = waiter_of(&stream->waits, &((const struct node *)entity)->info);
        if (!waiter)
            continue;
        waits_charge(&stream->waits, stream_pass(stream, stream->now));
        figures.blame =
            saturate(figures.blame + (uint128)roundl(blame_ticks(role_of(waiter, SIMTRACK_WAIT_STALLED))));
        figures.deadlocked |= waiter_is_deadlocked(&stream->waits, waiter, stream_last_tick(stream));
    }
    return answer(stats, size, &figures, sizeof figures);
}
