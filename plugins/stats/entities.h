/* Occupancy over time, what passes through, and how long it waits. */
#ifndef STATS_ENTITIES_H
#define STATS_ENTITIES_H

#include "stats/collect.h"

enum way { IN, OUT };

struct entity *entity_new(void);
void entity_free(struct entity *entity);
/* Brings its figures up to `clock`. Do so before it becomes active or inactive. */
void entity_settle(struct entity *entity, uint64_t clock);
/* Its occupancy is 0 from here, though nothing exits. */
void entity_empty(struct entity *entity, uint64_t clock);
/* The model's clock has ended, so exits that follow are part of no rate. */
void entity_end_clock(struct entity *entity);
/* Those that are. Call entity_figures first. */
uint64_t entity_timely_exits(const struct entity *entity);
void entity_on_capacity(struct stats_stream *stream, struct entity *entity, uint64_t tick, uint64_t amount,
                        bool in_bytes);
simtrack_entity_stats entity_figures(struct entity *entity, uint64_t clock);
/* The integral of its occupancy, with what late stays add. Call entity_figures first. */
double entity_area(const struct entity *entity);
/* That integral without them, and its exits. */
void entity_sums(struct entity *entity, uint64_t clock, double *area, double *exits);
struct tally_view entity_reasons(const struct entity *entity, simtrack_wait_kind kind, uint64_t clock);
/* With any wait of that kind open. */
uint64_t entity_waited_ticks(const struct entity *entity, simtrack_wait_kind kind, uint64_t clock);

/* With room for that slot. */
struct waiting *entity_waiting(struct entity *entity, simtrack_wait_kind kind, uint32_t slot);

/* The general halves of entity_set_level and entity_on_occupancy. */
void entity_set_level_slowly(struct entity *entity, uint64_t clock, uint64_t occupancy);
void entity_on_move(struct stats_stream *stream, struct entity *entity, uint64_t tick, uint64_t occupancy,
                    int64_t change);

/* With masks, since whether it is empty or full is hard to predict. */
static inline uint64_t entity_accumulate_plainly(struct entity *entity, uint64_t clock)
{
    uint64_t ticks = clock - entity->since;
    entity->since = clock;
    entity->area += (uint128)entity->level * ticks;
    entity->empty_ticks += ticks & -(uint64_t)(entity->level == 0);
    return ticks;
}

static inline void entity_accumulate(struct entity *entity, uint64_t clock)
{
    uint64_t ticks = entity_accumulate_plainly(entity, clock);
    entity->full_ticks += entity->level >= entity->full_level ? ticks : 0;
}

/* An unknown occupancy lies above any peak. */
ALWAYS_INLINE void entity_set_level(struct entity *entity, uint64_t clock, uint64_t occupancy)
{
    if (UNLIKELY(clock >= entity->due || occupancy > entity->peak)) {
        entity_set_level_slowly(entity, clock, occupancy);
        return;
    }
    entity_accumulate(entity, clock);
    entity->level = occupancy;
}

/* The usual move touches only the entity's first cache line. */
ALWAYS_INLINE void entity_on_occupancy(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                                       uint64_t occupancy, int64_t change)
{
    bool is_step = (((uint64_t)change + 1) & ~UINT64_C(2)) == 0;
    if (UNLIKELY(!is_step || !stream_is_plain(stream, tick) || tick - stream->skipped >= entity->due ||
                 MAX(occupancy, entity->level) >= entity->plain_below ||
                 entity->steps[change < 0] == UINT32_MAX)) {
        entity_on_move(stream, entity, tick, occupancy, change);
        return;
    }
    entity_accumulate_plainly(entity, stream_clock_plainly(stream, tick));
    entity->level = occupancy;
    entity->steps[change < 0]++;
}

static inline bool entity_is_empty(const struct entity *entity)
{
    return !entity->level && !entity->is_unknown && entity->presence.is_active;
}

static inline uint64_t entity_empty_ticks(const struct entity *entity, uint64_t clock)
{
    return entity->empty_ticks +
           (entity_is_empty(entity) && clock > entity->since ? clock - entity->since : 0);
}

/* Its mean occupancy, as doubles, in columns of 2^shift ticks. It is settled. */
GArray *entity_heat(struct entity *entity, unsigned shift);
/* The shift at which `clock` ticks fit the columns. */
unsigned heat_shift_for(uint64_t clock);

#endif
