#include "stats/streams.h"

#include "stats/branches.h"
#include "stats/copier.h"
#include "stats/entities.h"
#include "stats/intervals.h"
#include "stats/journeys.h"
#include "stats/kinds.h"
#include "stats/lanes.h"
#include "stats/messages.h"
#include "stats/monitors.h"
#include "stats/spans.h"
#include "stats/stays.h"
#include "stats/waits.h"

uint64_t stream_recorded_at(const struct stats_stream *stream, uint64_t tick)
{
    uint64_t limit = stream->is_recording ? UINT64_MAX : stream->stopped_at - stream->skipped;
    for (uint64_t age = 1; age <= MIN(stream->stretch_count, REMEMBERED_STRETCHES); age++) {
        const struct stretch *stretch =
            &stream->stretches[(stream->stretch_count - age) % REMEMBERED_STRETCHES];
        if (stretch->tick <= tick)
            return MIN(stretch->clock + (tick - stretch->tick), limit);
        limit = stretch->clock;
    }
    return limit;
}

uint64_t stream_clock_at(const struct stats_stream *stream, uint64_t tick)
{
    uint64_t recorded = stream_recorded_at(stream, tick);
    return MIN(recorded, stream->clock_limit);
}

uint64_t stream_clock_slowly(struct stats_stream *stream, uint64_t tick)
{
    uint64_t recorded = stream_clock_plainly(stream, tick), clock = MIN(recorded, stream->clock_limit);
    if (!stream->is_recording)
        return clock;
    if (clock >= stream->next_mark)
        intervals_mark(stream, clock);
    uint64_t limit = MIN(stream->next_mark, stream->clock_limit);
    stream->plain_until = stream->cutting ? 0 : stream->skipped + MIN(limit, UINT64_MAX - stream->skipped);
    stream->alone_until = stream->registry->is_shared ? 0 : stream->plain_until;
    return clock;
}

/* The next event will look again. */
static void doubt_plainness(struct stats_stream *stream)
{
    stream->plain_until = stream->alone_until = 0;
}

uint64_t stream_pass(struct stats_stream *stream, uint64_t tick)
{
    uint64_t clock = stream_clock_at(stream, tick);
    if (clock >= stream->next_mark)
        intervals_mark(stream, clock);
    return clock;
}

uint64_t stream_last_tick(const struct stats_stream *stream)
{
    return MIN(stream->is_recording ? stream->now : stream->stopped_at, stream->clock_end);
}

uint64_t presence_ticks(const struct presence *presence, uint64_t clock)
{
    return presence->earlier_ticks + (presence->is_active ? clock - presence->active_since : 0);
}

static void presence_set_active(const struct stats_stream *stream, struct presence *presence, bool active,
                                uint64_t tick)
{
    if (presence->is_active == active)
        return;
    uint64_t clock = stream_clock_at(stream, tick);
    if (presence->node->kind == SIMTRACK_NODE_ENTITY) {
        entity_settle(OWNER_OF(presence, struct entity), clock);
        OWNER_OF(presence, struct entity)->due = 0;
        if (presence->earlier_ticks < clock)
            OWNER_OF(presence, struct entity)->shown_at = tick;
    } else if (presence->node->kind == SIMTRACK_NODE_MONITOR) {
        monitor_lose_value(OWNER_OF(presence, struct monitor), clock);
    } else {
        struct lane *lane = OWNER_OF(presence, struct lane);
        spans_settle(stream, lane, tick);
        if (presence->earlier_ticks < clock)
            lane->shown_since = stream_recorded_at(stream, tick);
    }
    presence->earlier_ticks = presence_ticks(presence, clock);
    presence->active_since = clock;
    presence->is_active = active;
}

static void *presence_owner(struct presence *presence)
{
    switch (presence->node->kind) {
    case SIMTRACK_NODE_ENTITY:
        return OWNER_OF(presence, struct entity);
    case SIMTRACK_NODE_LANE:
        return OWNER_OF(presence, struct lane);
    default:
        return OWNER_OF(presence, struct monitor);
    }
}

static void presence_free(void *data)
{
    struct presence *presence = data;
    g_clear_pointer(&presence->marks, g_array_unref);
    if (presence->node->kind == SIMTRACK_NODE_ENTITY)
        entity_free(presence_owner(presence));
    else if (presence->node->kind == SIMTRACK_NODE_LANE)
        lane_free(presence_owner(presence));
    else
        monitor_free(presence_owner(presence));
}

void *stream_blank_figures(const simtrack_node *node)
{
    if (node->kind == SIMTRACK_NODE_ENTITY)
        return entity_new();
    return node->kind == SIMTRACK_NODE_LANE ? (void *)lane_new() : monitor_new();
}

static struct presence *presence_in(void *figures, const simtrack_node *node)
{
    if (node->kind == SIMTRACK_NODE_ENTITY)
        return &((struct entity *)figures)->presence;
    return node->kind == SIMTRACK_NODE_LANE ? &((struct lane *)figures)->presence
                                            : &((struct monitor *)figures)->presence;
}

/* A node made late in the run was idle until then. One that a cut reveals has an unknown past. */
static void presence_start(struct stats_stream *stream, struct presence *presence, const simtrack_node *node,
                           uint64_t clock)
{
    *presence = (struct presence){.node = node, .earlier_ticks = stream->cutting ? 0 : clock};
    if (node->kind == SIMTRACK_NODE_ENTITY)
        OWNER_OF(presence, struct entity)->empty_ticks = presence->earlier_ticks;
    g_hash_table_insert(stream->presences, (gpointer)node, presence);
    branches_add(stream, node);
}

void stream_note_node(struct stats_stream *stream, const simtrack_node *node)
{
    g_hash_table_add(stream->named, (gpointer)node);
}

void stream_on_node(struct stats_stream *stream, const simtrack_node *node, void *figures, uint64_t tick,
                    bool is_traced)
{
    if (!figures) {
        stream_note_node(stream, node);
        return;
    }
    uint64_t clock = stream_pass(stream, tick);
    struct presence *presence = presence_in(figures, node);
    if (!presence->node)
        presence_start(stream, presence, node, clock);
    presence->declared_in = stream->stretch_count;
    presence_set_active(stream, presence, is_traced, tick);
    bool is_restated = stream->cutting == CUTTING && !stream->is_stopping;
    if (node->kind == SIMTRACK_NODE_MONITOR && is_restated)
        monitor_doubt(figures, clock);
    if (node->kind == SIMTRACK_NODE_ENTITY && is_restated)
        stays_forget(figures);
    /* If it has a capacity or an occupancy, they come next. One that was destroyed and made again has none.
     */
    if (node->kind == SIMTRACK_NODE_ENTITY && is_traced) {
        entity_on_capacity(stream, figures, tick, UINT64_MAX, false);
        entity_empty(figures, clock);
    }
}

static void start_stretch(struct stats_stream *stream, uint64_t tick)
{
    uint64_t clock = stream_recorded_at(stream, tick);
    waits_forget(&stream->waits, stream_clock_at(stream, tick));
    g_ptr_array_set_size(stream->oldest, 0);
    stream->whole_from = stream->stretch_tick = tick;
    if (!clock)
        stream->first_tick = tick;
    stream->stretches[stream->stretch_count++ % REMEMBERED_STRETCHES] = (struct stretch){tick, clock};
    stream->skipped = tick - clock;
    stream->is_recording = true;
    _Atomic uint64_t *latest = &stream->collector->last_start;
    for (uint64_t known = *latest; known < tick && !atomic_compare_exchange_weak(latest, &known, tick);)
        continue;
}

/* Nodes that a start does not name were filtered out or destroyed meanwhile. */
static void retire_undeclared(struct stats_stream *stream, uint64_t tick)
{
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, stream->presences);
    while (g_hash_table_iter_next(&iterator, NULL, &value))
        if (((struct presence *)value)->declared_in != stream->stretch_count)
            presence_set_active(stream, value, false, tick);
}

static void settle_if_lane(gpointer node, gpointer presence, gpointer self)
{
    const struct stats_stream *stream = self;
    if (((const simtrack_node *)node)->kind == SIMTRACK_NODE_LANE)
        spans_settle(stream, presence_owner(presence), stream->now);
}

static void end_clock_if_entity(gpointer node, gpointer presence, G_GNUC_UNUSED gpointer unused)
{
    if (((const simtrack_node *)node)->kind == SIMTRACK_NODE_ENTITY)
        entity_end_clock(presence_owner(presence));
}

/* If no time has been recorded, what is scheduled is all that there is to measure. */
void stats_stream_clock_end(void *self, uint64_t tick)
{
    struct stats_stream *stream = self;
    relay_catch_up(&stream->relay);
    uint64_t clock = stream_clock(stream, tick);
    if (!clock)
        return;
    stream->clock_limit = clock;
    stream->clock_end = tick;
    doubt_plainness(stream);
    g_hash_table_foreach(stream->presences, end_clock_if_entity, NULL);
}

/* A cut or a close says nothing of what this backend saw: what only another one traces also lengthens the
 * run. */
static void move_without_event(struct stats_stream *stream, uint64_t tick)
{
    relay_catch_up(&stream->relay);
    if (stream->is_recording && !stream->cutting && stream->now > stream->clock_end)
        stream->last_scheduled = MAX(stream->last_scheduled, stream->now);
    stream->now = tick;
    stream_pass(stream, tick);
}

void stream_note_cut(struct stats_stream *stream, const simtrack_cut *cut)
{
    bool opens = cut->step == SIMTRACK_CUT_STOPPING || cut->step == SIMTRACK_CUT_STARTING;
    doubt_plainness(stream);
    stream->cutting = !opens ? NOT_CUTTING : cut->reason == SIMTRACK_CUT_PARTITION ? MOVING : CUTTING;
    stream->is_stopping = cut->reason == SIMTRACK_CUT_WINDOW && cut->step == SIMTRACK_CUT_STOPPING;
}

void stats_stream_cut(void *self, const simtrack_cut *cut)
{
    struct stats_stream *stream = self;
    move_without_event(stream, cut->tick);
    stream_note_cut(stream, cut);
    if (cut->reason != SIMTRACK_CUT_WINDOW)
        return;
    if (cut->step == SIMTRACK_CUT_STARTING) {
        start_stretch(stream, cut->tick);
    } else if (cut->step == SIMTRACK_CUT_STARTED) {
        retire_undeclared(stream, cut->tick);
    } else if (cut->step == SIMTRACK_CUT_STOPPED && stream->is_recording) {
        g_hash_table_foreach(stream->presences, settle_if_lane, stream);
        stream->is_recording = false;
        stream->stopped_at = cut->tick;
    }
}

void stats_stream_metadata(void *self, uint64_t tick, const char *key, const char *value)
{
    (void)tick;
    /* No call that is relayed touches it, so this need not wait. */
    g_hash_table_replace(((struct stats_stream *)self)->metadata, g_strdup(key), g_strdup(value));
}

/* This runs on the parent's thread. The clock goes on from the parent's, so the records need no change. */
static void inherit(struct stats_stream *stream, struct stats_stream *parent, const simtrack_node *root)
{
    doubt_plainness(parent);
    stream->skipped = parent->skipped;
    stream->is_recording = parent->is_recording;
    stream->is_following = parent->is_following;
    stream->whole_from = parent->whole_from;
    stream->first_tick = parent->first_tick;
    stream->stretch_tick = parent->stretch_tick;
    stream_pass(parent, stream->now);
    stream->interval = parent->interval;
    stream->next_mark = parent->next_mark;
    g_array_append_vals(stream->interval_ends, parent->interval_ends->data, parent->interval_ends->len);
    stream->stopped_at = parent->stopped_at;
    stream->last_scheduled = parent->last_scheduled;
    stream->stretch_count = parent->stretch_count;
    memcpy(stream->stretches, parent->stretches, sizeof stream->stretches);
    branches_hand_over(parent, stream, root);
}

void *stats_stream_open(void *self, const simtrack_partition_info *partition)
{
    struct collector *collector = self;
    struct stats_stream *stream = aligned_new(sizeof *stream);
    *stream = (struct stats_stream){
        .now = partition->tick,
        .clock_limit = UINT64_MAX,
        .clock_end = UINT64_MAX,
        .name_limit = collector->name_limit,
        .is_recording = true,
        .stretch_count = 1,
        .collector = collector,
        .registry = collector->registry,
        .index = partition->index,
        .presences = g_hash_table_new_full(NULL, NULL, NULL, presence_free),
        .named = g_hash_table_new(NULL, NULL),
        .metadata = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .kind_places = g_array_new(false, true, sizeof(uint16_t)),
        .slowest = g_ptr_array_new_with_free_func(journey_free),
        .oldest = g_ptr_array_new_with_free_func(journey_free),
        .value_places = g_hash_table_new(g_str_hash, g_str_equal),
        .last_finish = NO_AMOUNT,
    };
    waits_init(&stream->waits);
    intervals_init(stream);
    if (!partition->index)
        relay_open(&stream->relay, copier_thread(collector->copier), stream);
    if (partition->index == 1) {
        /* Partitions share journeys, so each must be up to date before the model hands an object on. */
        relay_close(&collector_first_stream(collector)->relay);
        collector->registry->is_shared = true;
    }
    for (guint i = 0; partition->index && i < collector->streams->len; i++)
        if (((struct stats_stream *)collector->streams->pdata[i])->index == partition->parent)
            inherit(stream, collector->streams->pdata[i], partition->root);
    g_ptr_array_add(collector->streams, stream);
    return stream;
}

void stats_stream_close(void *self, uint64_t tick)
{
    move_without_event(self, tick);
}

void stats_stream_free(void *self)
{
    struct stats_stream *stream = self;
    g_hash_table_unref(stream->presences);
    g_hash_table_unref(stream->named);
    waits_clear(&stream->waits);
    g_clear_pointer(&stream->branches, g_hash_table_unref);
    g_hash_table_unref(stream->metadata);
    journeys_free_spares(stream);
    kinds_free(stream);
    messages_free(stream);
    cells_clear(&stream->traffic);
    g_slist_free_full(stream->backlog_slabs, g_free);
    g_array_unref(stream->kind_places);
    g_ptr_array_unref(stream->slowest);
    g_ptr_array_unref(stream->oldest);
    g_hash_table_unref(stream->value_places);
    g_array_unref(stream->interval_ends);
    relay_clear(&stream->relay);
    free(stream);
}

struct entity *collector_entity(const struct collector *collector, const simtrack_node *node)
{
    for (guint i = 0; i < collector->streams->len; i++) {
        struct presence *presence =
            g_hash_table_lookup(((struct stats_stream *)collector->streams->pdata[i])->presences, node);
        if (presence)
            return OWNER_OF(presence, struct entity);
    }
    return NULL;
}

struct node_path {
    const char *raw, *in_summary; /* the second is NULL until it is asked for */
};

static void index_path(gpointer key, G_GNUC_UNUSED gpointer value, gpointer list)
{
    const simtrack_node *node = key;
    GArray *paths = list;
    if (node->id >= paths->len)
        g_array_set_size(paths, node->id + 1);
    ITEM(paths, struct node_path, node->id)->raw = node->path;
}

GArray *collector_index_paths(const struct collector *collector)
{
    GArray *paths = g_array_new(false, true, sizeof(struct node_path));
    FOR_EACH_STREAM(stream, collector)
    {
        g_hash_table_foreach(stream->presences, index_path, paths);
        g_hash_table_foreach(stream->named, index_path, paths);
    }
    return paths;
}

const char *collector_path(const struct collector *collector, struct summary *summary, uint32_t id)
{
    struct node_path *path = ITEM(collector->paths, struct node_path, id);
    if (!path->in_summary)
        path->in_summary = summary_text(summary, path->raw);
    return path->in_summary;
}
