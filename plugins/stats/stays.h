/* Objects in entities: who is inside, and for how long each was. */
#ifndef STATS_STAYS_H
#define STATS_STAYS_H

#include "stats/entities.h"
#include "stats/journeys.h"

/* What the core tells of one after its tick has passed. */
struct late_stay {
    simtrack_late_kind kind;
    uint32_t slot;
    uint64_t since, until, amount, occupancy;
};

/* The journey is NULL if the stay only counts. */
void stay_on_late(struct stats_stream *stream, struct entity *entity, uint64_t tick, struct journey *journey,
                  const struct late_stay *stay);
void stays_forget(struct entity *entity);
/* For how long, by `tick`, the oldest object that is still inside has been recorded there; or 0. */
uint64_t stays_longest_open(const struct entity *entity, uint64_t tick);

/* The general halves of the two below. */
void stay_enter_slowly(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                       struct journey *journey, uint32_t slot, uint64_t occupancy);
void stay_exit_slowly(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                      struct journey *journey, uint32_t slot, uint64_t occupancy);

static inline void stay_count(struct entity *entity, enum way way, const struct journey *journey)
{
    entity->objects[way]++;
    entity->bytes[way] += journey->bytes;
}

static inline struct inside stay_resident(const struct journey *journey, uint64_t since, uint32_t hop,
                                          bool is_whole)
{
    return (struct inside){journey->shown_id, since, hop, journey->kind, true, is_whole};
}

ALWAYS_INLINE void stay_on_enter(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                                 struct journey *journey, uint32_t slot, uint64_t occupancy)
{
    if (UNLIKELY(!stream_is_alone(stream, tick) || slot >= entity->resident_slots ||
                 !hops_have_room(journey))) {
        stay_enter_slowly(stream, entity, tick, journey, slot, occupancy);
        return;
    }
    const simtrack_node *node = entity->presence.node;
    entity->residents[slot] = stay_resident(journey, tick, journey->hop_count, true);
    hops_put(journey, node, NULL, tick, STILL_OPEN);
    stay_count(entity, IN, journey);
    journey_move(stream, journey, node, tick, &entity->usual_route);
    entity_set_level(entity, stream_clock_plainly(stream, tick), occupancy);
}

ALWAYS_INLINE void stay_on_exit(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                                struct journey *journey, uint32_t slot, uint64_t occupancy)
{
    if (UNLIKELY(!stream_is_alone(stream, tick) || !entity->residents[slot].is_whole ||
                 !hops_keep_places(journey))) {
        stay_exit_slowly(stream, entity, tick, journey, slot, occupancy);
        return;
    }
    struct inside *resident = &entity->residents[slot];
    uint64_t ticks = tick - resident->since;
    journey->hops[resident->hop].end = tick;
    resident->is_taken = resident->is_whole = false;
    stay_count(entity, OUT, journey);
    entity_set_level(entity, stream_clock_plainly(stream, tick), occupancy);
    histogram_add(&entity->residence, ticks);
}

#endif
