/* A partition's clock, its cuts, and which of its nodes are being recorded. */
#ifndef STATS_STREAMS_H
#define STATS_STREAMS_H

#include "stats/collect.h"

void *stats_stream_open(void *self, const simtrack_partition_info *partition);
void stats_stream_close(void *self, uint64_t tick);
void stats_stream_free(void *self);
void stats_stream_clock_end(void *self, uint64_t tick);
void stats_stream_cut(void *self, const simtrack_cut *cut);
void stats_stream_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_level level);
void stats_stream_metadata(void *self, uint64_t tick, const char *key, const char *value);
/* In whichever stream has it. NULL if it was never recorded. */
struct entity *collector_entity(const struct collector *collector, const simtrack_node *node);
/* How many ticks before this one were recorded. */
uint64_t stream_recorded_at(const struct stats_stream *stream, uint64_t tick);
/* The same, as far as the model's clock went. */
uint64_t stream_clock_at(const struct stats_stream *stream, uint64_t tick);
/* The same, for a change that is about to be made at that tick. */
uint64_t stream_pass(struct stats_stream *stream, uint64_t tick);
/* Where its recorded time ends. */
uint64_t stream_last_tick(const struct stats_stream *stream);
void stream_note_node(struct stats_stream *stream, const simtrack_node *node);
/* Every simtrack_node that any stream was told of, by id. */
GHashTable *collector_index_nodes(const struct collector *collector);
uint64_t presence_ticks(const struct presence *presence, uint64_t clock);

/* While a summary is made. */
static inline const simtrack_node *collector_node(const struct collector *collector, uint32_t id)
{
    return g_hash_table_lookup(collector->nodes, GUINT_TO_POINTER(id));
}

static inline const struct stretch *stream_stretch(const struct stats_stream *stream)
{
    return &stream->stretches[(stream->stretch_count - 1) % REMEMBERED_STRETCHES];
}

#endif
