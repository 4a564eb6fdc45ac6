/* A partition's clock, its cuts, and which of its nodes are being recorded. */
#ifndef STATS_STREAMS_H
#define STATS_STREAMS_H

#include "stats/collect.h"

void *stats_stream_open(void *self, const simtrack_partition_info *partition);
void stats_stream_close(void *self, uint64_t tick);
void stats_stream_free(void *self);
void stats_stream_clock_end(void *self, uint64_t tick);
void stats_stream_cut(void *self, const simtrack_cut *cut);
/* An entity, a lane or a monitor that no stream knows yet. */
void *stream_blank_figures(const simtrack_node *node);
/* `figures` is NULL if the node is only being named. */
void stream_on_node(struct stats_stream *stream, const simtrack_node *node, void *figures, uint64_t tick,
                    bool is_traced);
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
/* What any step of a cut does to `cutting` and `is_stopping`. */
void stream_note_cut(struct stats_stream *stream, const simtrack_cut *cut);
void stream_note_node(struct stats_stream *stream, const simtrack_node *node);
/* The collector's `paths`, of every node that any stream was told of. */
GArray *collector_index_paths(const struct collector *collector);
/* The path of the node with this id, as the summary that is being made keeps it. */
const char *collector_path(const struct collector *collector, struct summary *summary, uint32_t id);
uint64_t presence_ticks(const struct presence *presence, uint64_t clock);

#endif
