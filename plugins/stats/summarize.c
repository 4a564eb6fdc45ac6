#include "stats/summarize.h"

#include <math.h>

#include "stats/entities.h"
#include "stats/intervals.h"
#include "stats/journey_rows.h"
#include "stats/journeys.h"
#include "stats/kinds.h"
#include "stats/lanes.h"
#include "stats/messages.h"
#include "stats/monitors.h"
#include "stats/stays.h"
#include "stats/streams.h"
#include "stats/traffic.h"
#include "stats/wait_rows.h"

static int longest_first(gconstpointer a, gconstpointer b)
{
    const struct activity_row *first = a, *second = b;
    if (first->is_pool != second->is_pool)
        return first->is_pool ? 1 : -1;
    if (first->figures.ticks != second->figures.ticks)
        return first->figures.ticks > second->figures.ticks ? -1 : 1;
    return by_first_name(a, b);
}

static GArray *activity_rows(struct summary *summary, const struct tally_view *view)
{
    if (!view->tallies->first)
        return NULL;
    guint count = view->tallies->count + (view->tallies->pool != NULL);
    GArray *rows = g_array_sized_new(false, false, sizeof(struct activity_row), count);
    for (const struct tally *tally = view->tallies->first; tally; tally = tally->next) {
        struct activity_row row = {summary_text(summary, tally->name), tally->is_pool,
                                   tally_figures(view, tally), tally_longest(view, tally)};
        APPEND(rows, row);
    }
    list_sort(rows, longest_first);
    return rows;
}

struct heat_candidate {
    const char *path;
    double mean;
    struct entity *entity;
};

static void add_entity(struct summary *summary, const struct stats_stream *stream, struct entity *entity,
                       GArray **candidates)
{
    uint64_t clock = stream_clock_at(stream, stream->now);
    struct tally_view stalls = entity_reasons(entity, SIMTRACK_WAIT_STALLED, clock);
    struct tally_view starvings = entity_reasons(entity, SIMTRACK_WAIT_STARVED, clock);
    simtrack_entity_stats figures = entity_figures(entity, clock);
    bool is_used = figures.entered || figures.max_occupancy || entity->dropped || stalls.tallies->first ||
                   starvings.tallies->first;
    if (!entity->presence.node->parent && !is_used)
        return;
    uint64_t exits = entity_timely_exits(entity);
    bool can_estimate = !figures.residence.count && exits && !entity->in_bytes && !figures.unknown_ticks;
    struct entity_row row = {
        .path = collector_path(stream->collector, summary, entity->presence.node->id),
        .unit = entity->in_bytes ? "bytes" : "objects",
        .capacity = entity->full_level == UINT64_MAX ? NO_AMOUNT : saturate(entity->full_level),
        .figures = figures,
        .estimated_residence = can_estimate ? entity_area(entity) / (double)exits : (double)NAN,
        .histogram = histogram_bins(&entity->residence),
        .blocked = activity_rows(summary, &stalls),
        .starved_ticks = entity_waited_ticks(entity, SIMTRACK_WAIT_STARVED, clock),
        .starved = activity_rows(summary, &starvings),
        .dropped = entity->dropped,
        .late_stays = entity->late_stays,
        .longest_open_stay = stays_longest_open(entity, stream_last_tick(stream)),
    };
    APPEND(summary->entities, row);
    struct heat_candidate candidate = {row.path, figures.mean_occupancy, entity};
    if (entity->area)
        APPEND(*candidates, candidate);
}

static void add_node(struct summary *summary, const struct stats_stream *stream, struct presence *presence,
                     bool is_closing, GArray **candidates)
{
    uint64_t clock = stream_clock_at(stream, stream->now);
    const simtrack_node *node = presence->node;
    if (node->kind == SIMTRACK_NODE_ENTITY) {
        add_entity(summary, stream, OWNER_OF(presence, struct entity), candidates);
    } else if (node->kind == SIMTRACK_NODE_LANE) {
        struct tally_view view = lane_activities(stream, OWNER_OF(presence, struct lane), stream->now);
        struct lane_row row = {collector_path(stream->collector, summary, node->id),
                               tally_figures(&view, NULL), activity_rows(summary, &view)};
        APPEND(summary->lanes, row);
        if (is_closing)
            tallies_clear(&OWNER_OF(presence, struct lane)->names);
    } else {
        const struct monitor *monitor = OWNER_OF(presence, struct monitor);
        struct monitor_row row = {collector_path(stream->collector, summary, node->id),
                                  summary_text(summary, node->unit), monitor_figures(monitor, clock),
                                  monitor->increase, samples_figures(monitor->samples)};
        APPEND(summary->monitors, row);
    }
}

static int fullest_first(gconstpointer a, gconstpointer b)
{
    const struct heat_candidate *first = a, *second = b;
    return first->mean != second->mean ? (first->mean > second->mean ? -1 : 1) : by_first_name(a, b);
}

static void add_heat(struct summary *summary, GArray *candidates)
{
    unsigned shift = heat_shift_for(summary->ticks);
    summary->heat_column_ticks = UINT64_C(1) << shift;
    list_sort(candidates, fullest_first);
    for (guint i = 0; i < MIN(list_length(candidates), HEAT_ROWS); i++) {
        const struct heat_candidate *candidate = ITEM(candidates, struct heat_candidate, i);
        struct heat_row row = {candidate->path, entity_heat(candidate->entity, shift)};
        APPEND(summary->heat, row);
    }
}

static void add_nodes(struct summary *summary, const struct collector *collector, bool is_closing)
{
    g_autoptr(GArray) candidates = NULL;
    for (guint i = 0; i < collector->streams->len; i++) {
        const struct stats_stream *stream = collector->streams->pdata[i];
        GHashTableIter iterator;
        gpointer presence;
        g_hash_table_iter_init(&iterator, stream->presences);
        while (g_hash_table_iter_next(&iterator, NULL, &presence))
            add_node(summary, stream, presence, is_closing, &candidates);
    }
    list_sort(summary->entities, by_first_name);
    list_sort(summary->lanes, by_first_name);
    list_sort(summary->monitors, by_first_name);
    add_heat(summary, candidates);
}

/* Where partitions disagree on a key, the first wins. */
static void add_metadata(struct summary *summary, const struct collector *collector)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < collector->streams->len; i++) {
        GHashTableIter iterator;
        gpointer key, value;
        g_hash_table_iter_init(&iterator, ((struct stats_stream *)collector->streams->pdata[i])->metadata);
        while (g_hash_table_iter_next(&iterator, &key, &value)) {
            struct named_text entry = {summary_text(summary, key), summary_text(summary, value)};
            if (g_hash_table_add(seen, key))
                APPEND(summary->metadata, entry);
        }
    }
    list_sort(summary->metadata, by_first_name);
}

/* A partition that ends early keeps its last state until the run's end, as it would on one clock. Returns the
 * last tick that was recorded after a clock had ended, or 0. */
static uint64_t align_ends(struct summary *summary, const struct collector *collector)
{
    uint64_t beyond = 0;
    for (guint i = 0; i < collector->streams->len; i++) {
        const struct stats_stream *stream = collector->streams->pdata[i];
        if (stream->is_recording || stream_clock_at(stream, stream->now))
            summary->until = MAX(summary->until, stream_last_tick(stream));
        if (stream->last_scheduled > stream->clock_end)
            beyond = MAX(beyond, stream->last_scheduled);
    }
    summary->from = summary->until;
    for (guint i = 0; i < collector->streams->len; i++) {
        struct stats_stream *stream = collector->streams->pdata[i];
        stream->now = MAX(stream->now, summary->until);
        uint64_t ticks = stream_pass(stream, stream->now);
        summary->ticks = MAX(summary->ticks, ticks);
        if (ticks)
            summary->from = MIN(summary->from, stream->first_tick);
    }
    return beyond;
}

struct summary *collector_summarize(struct collector *collector, const simtrack_run *run)
{
    struct summary *summary = summary_new();
    summary->time_unit = summary_text(summary, collector->host->time_unit.text);
    uint64_t beyond = align_ends(summary, collector);
    journeys_settle(collector);
    collector->paths = collector_index_paths(collector);
    add_metadata(summary, collector);
    summarize_intervals(summary, collector);
    summarize_kinds(summary, collector);
    summarize_waits(summary, collector);
    summarize_journeys(summary, collector);
    summarize_traffic(summary, collector);
    summarize_messages(summary, collector);
    /* Last, since at a close it frees the names of activities as it goes. */
    add_nodes(summary, collector, run->ending == SIMTRACK_ENDING_CLOSE);
    g_clear_pointer(&collector->paths, g_array_unref);
    uint32_t caveats = run->caveats | (run->ending == SIMTRACK_ENDING_CLOSE ? 0 : SIMTRACK_CAVEAT_UNFINISHED);
    summary_add_caveats(summary, caveats, run->mistakes, beyond);
    return summary;
}
