/* A partition's clock, its cuts, and which of its nodes are being recorded. */
#include "stats/collect.h"

const struct stretch *stream_stretch(const struct stream *stream)
{
    return &stream->stretches[(stream->stretch_count - 1) % REMEMBERED_STRETCHES];
}

uint64_t stream_clock_at(const struct stream *stream, uint64_t tick)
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

uint64_t record_ticks(const struct record *record, uint64_t clock)
{
    return record->earlier_ticks + (record->is_active ? clock - record->active_since : 0);
}

static void record_set_active(struct record *record, bool active, uint64_t clock)
{
    if (record->is_active == active)
        return;
    if (record->node->kind == SIMTRACK_NODE_ENTITY) {
        entity_settle(OWNER_OF(record, struct entity), clock);
        OWNER_OF(record, struct entity)->due = 0;
    } else if (record->node->kind == SIMTRACK_NODE_MONITOR) {
        monitor_lose_value(OWNER_OF(record, struct monitor), clock);
    }
    record->earlier_ticks = record_ticks(record, clock);
    record->active_since = clock;
    record->is_active = active;
}

static void *record_owner(struct record *record)
{
    switch (record->node->kind) {
    case SIMTRACK_NODE_ENTITY:
        return OWNER_OF(record, struct entity);
    case SIMTRACK_NODE_LANE:
        return OWNER_OF(record, struct lane);
    default:
        return OWNER_OF(record, struct monitor);
    }
}

static void record_free(void *data)
{
    struct record *record = data;
    if (record->node->kind == SIMTRACK_NODE_ENTITY)
        entity_free(record_owner(record));
    else if (record->node->kind == SIMTRACK_NODE_LANE)
        lane_free(record_owner(record));
    else
        g_aligned_free(record_owner(record));
}

/* A node made late in the run was idle until then. One that a cut reveals has an unknown past. */
static struct record *record_new(struct stream *stream, const simtrack_node *node, uint64_t clock)
{
    uint64_t idle_ticks = stream->cutting ? 0 : clock;
    struct record *record = node->kind == SIMTRACK_NODE_ENTITY ? entity_new(idle_ticks)
                            : node->kind == SIMTRACK_NODE_LANE ? lane_new()
                                                               : monitor_new();
    *record = (struct record){.node = node, .earlier_ticks = idle_ticks};
    g_hash_table_insert(stream->records, (gpointer)node, record);
    return record;
}

void stats_stream_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_level level)
{
    struct stream *stream = self;
    bool is_traced = level == SIMTRACK_LEVEL_TRACE;
    if (!data || (!data->pointer && !is_traced))
        return;
    uint64_t clock = stream_clock_at(stream, tick);
    struct record *record = data->pointer ? g_hash_table_lookup(stream->records, node) : NULL;
    if (!record)
        record = record_new(stream, node, clock);
    data->pointer = record_owner(record);
    record->declared_in = stream->stretch_count;
    record_set_active(record, is_traced, clock);
    bool is_restated = stream->cutting == CUTTING && !stream->is_stopping;
    if (node->kind == SIMTRACK_NODE_MONITOR && is_restated)
        monitor_doubt(data->pointer, clock);
    if (node->kind == SIMTRACK_NODE_ENTITY && is_restated)
        entity_forget_residents(data->pointer);
    /* If it has a capacity, that comes next. One that was destroyed and made again has none. */
    if (node->kind == SIMTRACK_NODE_ENTITY && is_traced)
        entity_on_capacity(stream, node, data, tick, UINT64_MAX, false);
}

static void start_stretch(struct stream *stream, uint64_t tick)
{
    uint64_t clock = stream_clock_at(stream, tick);
    waits_forget(stream, clock);
    if (!clock)
        stream->first_tick = tick;
    stream->stretches[stream->stretch_count++ % REMEMBERED_STRETCHES] = (struct stretch){tick, clock};
    stream->skipped = tick - clock;
    stream->is_recording = true;
}

/* Nodes that a start does not name were filtered out or destroyed meanwhile. */
static void retire_undeclared(struct stream *stream, uint64_t clock)
{
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, stream->records);
    while (g_hash_table_iter_next(&iterator, NULL, &value))
        if (((struct record *)value)->declared_in != stream->stretch_count)
            record_set_active(value, false, clock);
}

void stats_stream_cut(void *self, const simtrack_cut *cut)
{
    struct stream *stream = self;
    bool is_window = cut->reason == SIMTRACK_CUT_WINDOW;
    bool opens = cut->step == SIMTRACK_CUT_STOPPING || cut->step == SIMTRACK_CUT_STARTING;
    stream->now = cut->tick;
    stream->cutting = !opens ? NOT_CUTTING : cut->reason == SIMTRACK_CUT_PARTITION ? MOVING : CUTTING;
    stream->is_stopping = is_window && cut->step == SIMTRACK_CUT_STOPPING;
    if (!is_window)
        return;
    if (cut->step == SIMTRACK_CUT_STARTING) {
        start_stretch(stream, cut->tick);
    } else if (cut->step == SIMTRACK_CUT_STARTED) {
        retire_undeclared(stream, stream_clock(stream, cut->tick));
    } else if (cut->step == SIMTRACK_CUT_STOPPED && stream->is_recording) {
        stream->is_recording = false;
        stream->stopped_at = cut->tick;
    }
}

void stats_stream_metadata(void *self, uint64_t tick, const char *key, const char *value)
{
    (void)tick;
    g_hash_table_replace(((struct stream *)self)->metadata, g_strdup(key), g_strdup(value));
}

static bool is_within(const simtrack_node *node, const simtrack_node *root)
{
    while (node && node != root)
        node = node->parent;
    return node;
}

/* This runs on the parent's thread. The clock goes on from the parent's, so the records need no change. */
static void inherit(struct stream *stream, struct stream *parent, const simtrack_node *root)
{
    stream->skipped = parent->skipped;
    stream->is_recording = parent->is_recording;
    stream->first_tick = parent->first_tick;
    stream->stopped_at = parent->stopped_at;
    stream->stretch_count = parent->stretch_count;
    memcpy(stream->stretches, parent->stretches, sizeof stream->stretches);
    GHashTableIter iterator;
    gpointer node, record;
    g_hash_table_iter_init(&iterator, parent->records);
    while (g_hash_table_iter_next(&iterator, &node, &record)) {
        if (is_within(node, root)) {
            g_hash_table_iter_steal(&iterator);
            g_hash_table_insert(stream->records, node, record);
        }
    }
}

void *stats_stream_open(void *self, const simtrack_partition_info *partition)
{
    struct collector *collector = self;
    struct stream *stream = g_new(struct stream, 1);
    *stream = (struct stream){
        .now = partition->tick,
        .name_limit = collector->name_limit,
        .is_recording = true,
        .stretch_count = 1,
        .collector = collector,
        .index = partition->index,
        .records = g_hash_table_new_full(NULL, NULL, NULL, record_free),
        .waiters = g_hash_table_new_full(NULL, NULL, NULL, waiter_free),
        .metadata = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .kind_places = g_array_new(false, true, sizeof(uint16_t)),
        .slowest = g_ptr_array_new_with_free_func(g_free),
    };
    for (guint i = 0; partition->index && i < collector->streams->len; i++)
        if (((struct stream *)collector->streams->pdata[i])->index == partition->parent)
            inherit(stream, collector->streams->pdata[i], partition->root);
    g_ptr_array_add(collector->streams, stream);
    return stream;
}

void stats_stream_close(void *self, uint64_t tick)
{
    ((struct stream *)self)->now = tick;
}

void stats_stream_free(void *self)
{
    struct stream *stream = self;
    g_hash_table_unref(stream->records);
    g_hash_table_unref(stream->waiters);
    g_hash_table_unref(stream->metadata);
    for (size_t i = 0; i < G_N_ELEMENTS(stream->kinds); i++) {
        if (stream->kinds[i])
            histogram_clear(&stream->kinds[i]->lifetime);
        g_free(stream->kinds[i]);
    }
    g_slist_free_full(stream->backlog_slabs, g_free);
    g_array_unref(stream->kind_places);
    g_ptr_array_unref(stream->slowest);
    g_free(stream);
}
