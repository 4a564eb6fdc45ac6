#include "stats/stays.h"

#include "stats/streams.h"

void stays_forget(struct entity *entity)
{
    for (uint32_t i = 0; i < entity->resident_slots; i++)
        entity->residents[i] = (struct inside){0};
}

uint64_t stays_longest_open(const struct entity *entity, uint64_t tick)
{
    uint64_t oldest = tick;
    for (uint32_t i = 0; entity->presence.is_active && i < entity->resident_slots; i++)
        if (entity->residents[i].is_taken)
            oldest = MIN(oldest, entity->residents[i].since);
    return tick - oldest;
}

static inline struct inside *resident_in(struct entity *entity, uint32_t slot)
{
    if (UNLIKELY(slot >= entity->resident_slots)) {
        uint32_t count = MAX(slot + 1, 2 * entity->resident_slots);
        entity->residents = g_renew(struct inside, entity->residents, count);
        while (entity->resident_slots < count)
            entity->residents[entity->resident_slots++] = (struct inside){0};
    }
    return &entity->residents[slot];
}

static inline void admit(struct stats_stream *stream, struct entity *entity, struct journey *journey,
                         uint32_t slot, uint64_t since, bool is_whole)
{
    uint32_t hop = journey_enter(stream, journey, entity->presence.node, since, STILL_OPEN);
    *resident_in(entity, slot) = stay_resident(journey, since, hop, is_whole);
}

/* A stop leaves the residents in place: if nothing follows, they are what a deadlock holds. */
static inline void dismiss(const struct stats_stream *stream, struct entity *entity, struct journey *journey,
                           uint32_t slot, uint64_t until)
{
    struct inside *resident = resident_in(entity, slot);
    journey_exit(stream, journey, entity->presence.node, until, resident->hop);
    if (stream->cutting)
        return;
    if (resident->is_whole)
        histogram_add(&entity->residence, until - resident->since);
    *resident = (struct inside){0};
    stay_count(entity, OUT, journey);
}

void stay_enter_slowly(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                       struct journey *journey, uint32_t slot, uint64_t occupancy)
{
    if (stream->cutting == MOVING)
        return;
    uint64_t clock = stream_clock(stream, tick);
    admit(stream, entity, journey, slot, tick, !stream->cutting);
    if (stream->cutting)
        return;
    stay_count(entity, IN, journey);
    entity_set_level(entity, clock, occupancy);
}

void stay_exit_slowly(struct stats_stream *stream, struct entity *entity, uint64_t tick,
                      struct journey *journey, uint32_t slot, uint64_t occupancy)
{
    if (stream->cutting == MOVING)
        return;
    uint64_t clock = stream_clock(stream, tick);
    dismiss(stream, entity, journey, slot, tick);
    if (!stream->cutting)
        entity_set_level(entity, clock, occupancy);
}

/* Only the part counts that lies after the entity last came into sight. */
void stay_on_late(struct stats_stream *stream, struct entity *entity, uint64_t tick, struct journey *journey,
                  const struct late_stay *stay)
{
    simtrack_late_kind kind = stay->kind;
    uint64_t clock = stream_clock(stream, tick), seen_from = MAX(stream->stretch_tick, entity->shown_at);
    uint64_t since = MAX(stay->since, seen_from), until = MAX(stay->until, seen_from);
    if (kind == SIMTRACK_LATE_STAY && stay->until < since)
        return;
    uint64_t first = kind == SIMTRACK_LATE_EXIT ? clock : stream_clock_at(stream, since);
    uint64_t last = kind == SIMTRACK_LATE_ENTER ? clock : stream_clock_at(stream, until);
    entity->late_area += ((long double)last - (long double)first) * (long double)stay->amount;
    entity->late_stays++;
    if (!journey && kind == SIMTRACK_LATE_STAY) {
        entity->objects[IN]++;
        entity->objects[OUT]++;
    } else if (!journey) {
        entity_on_move(stream, entity, tick, stay->occupancy, kind == SIMTRACK_LATE_ENTER ? 1 : -1);
    } else {
        if (kind != SIMTRACK_LATE_EXIT) {
            admit(stream, entity, journey, stay->slot, since, since == stay->since);
            stay_count(entity, IN, journey);
        }
        if (kind != SIMTRACK_LATE_ENTER)
            dismiss(stream, entity, journey, stay->slot, until);
        entity_set_level(entity, clock, stay->occupancy);
    }
}
