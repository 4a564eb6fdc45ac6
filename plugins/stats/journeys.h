/* Follows each object from its making to its release, and keeps the slowest and the oldest. */
#ifndef STATS_JOURNEYS_H
#define STATS_JOURNEYS_H

#include "stats/collect.h"
#include "stats/hops.h"
#include "stats/traffic.h"

/* Returns `journey` or, if that is NULL, a new one. */
struct journey *journey_on_object(struct stats_stream *stream, struct journey *journey,
                                  const simtrack_object_info *object, uint64_t tick, bool is_restated);
void journey_on_end(struct stats_stream *stream, struct journey *journey, uint64_t tick,
                    const simtrack_node *node, simtrack_outcome outcome);
void journey_on_release(struct stats_stream *stream, struct journey *journey, const simtrack_arg *args,
                        uint32_t arg_count);
/* A journey that counts for nothing but its parent's; or NULL, if that has none. */
struct journey *journey_follow_child(struct stats_stream *stream, const simtrack_object_info *object);
/* Counts its end, as journey_on_end does, without noting the time. */
void journey_end(struct stats_stream *stream, struct journey *journey, uint64_t tick,
                 simtrack_outcome outcome);

/* A stay from `begin`, which ends at `end` or is STILL_OPEN. Returns a hint for journey_exit. */
uint32_t journey_enter(struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                       uint64_t begin, uint64_t end);
void journey_exit(const struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                  uint64_t end, uint32_t hint);

/* It moves on, in time that is being recorded. `usual` is as for traffic_count. */
ALWAYS_INLINE void journey_move(struct stats_stream *stream, struct journey *journey,
                                const simtrack_node *node, uint64_t tick, struct route *usual)
{
    const simtrack_node *from = journey->place;
    journey->place = node;
    journey->placed_at = stream->last_move = tick;
    if (from && from != node)
        traffic_count(stream, from, node, journey->bytes, usual);
}

/* As journey_enter and journey_exit, for an activity that is tied to the object with this id, if that is
 * known. */
uint32_t journey_begin_activity(const struct stats_stream *stream, uint64_t id, const simtrack_node *lane,
                                const char *name, uint64_t begin, uint64_t end);
void journey_end_activity(const struct stats_stream *stream, uint64_t id, const simtrack_node *lane,
                          uint64_t end, uint32_t hint);

/* Counts what has ended but was never released, and keeps the oldest of the rest: for a run with no close. */
void journeys_settle(struct collector *collector);
/* Whether an entity held it when the recording ended, at `until`. */
bool journey_is_inside(const struct journey *journey, uint64_t until);
/* False too for one that may have ended unseen, in a pause of any partition's. */
bool journey_is_surely_alive(const struct collector *collector, const struct journey *journey,
                             uint64_t until);
/* For sorting pointers to journeys: the slowest first, and the oldest first. */
int journey_compare_slowest(const void *a, const void *b);
int journey_compare_oldest(const void *a, const void *b);
void journey_free(void *data);
void journeys_free_spares(struct stats_stream *stream);

#endif
