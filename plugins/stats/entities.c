#include "stats/entities.h"

#include <math.h>

#include "stats/streams.h"

struct entity *entity_new(void)
{
    struct entity *entity = aligned_new(sizeof *entity);
    entity->full_level = UINT64_MAX;
    return entity;
}

void entity_free(struct entity *entity)
{
    histogram_clear(&entity->residence);
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
        if (!entity->waitings[kind])
            continue;
        tallies_clear(&entity->waitings[kind]->reasons);
        g_free(entity->waitings[kind]->openings);
        g_free(entity->waitings[kind]);
    }
    g_free(entity->residents);
    g_free(entity->heat.marks);
    free(entity);
}

unsigned heat_shift_for(uint64_t clock)
{
    unsigned shift = 0;
    while (clock >> shift >= HEAT_COLUMNS)
        shift++;
    return shift;
}

static void heat_widen(struct heat *heat)
{
    heat->shift++;
    heat->count /= 2;
    for (size_t i = 0, count = heat->marks ? heat->count : 0; i < count; i++)
        heat->marks[i] = heat->marks[2 * i + 1];
}

static uint64_t heat_next_mark(const struct heat *heat)
{
    return (uint64_t)(heat->count + 1) << heat->shift;
}

/* Returns whether there are marks to fill in. */
NEVER_INLINE bool heat_prepare(struct heat *heat, bool has_area, uint64_t clock)
{
    while (clock >> heat->shift >= HEAT_COLUMNS)
        heat_widen(heat);
    if (!heat->marks && has_area)
        heat->marks = g_new0(double, HEAT_COLUMNS);
    if (!heat->marks)
        heat->count = (unsigned)(clock >> heat->shift);
    return heat->marks;
}

/* A processor converts only 64 bits by itself. */
NEVER_INLINE void mark_vast_heat(struct entity *entity, uint64_t level, uint64_t clock)
{
    for (struct heat *heat = &entity->heat; heat_next_mark(heat) <= clock; heat->count++)
        heat->marks[heat->count] =
            (double)(entity->area + (uint128)level * (heat_next_mark(heat) - entity->since));
}

ALWAYS_INLINE void mark_heat(struct entity *entity, uint64_t level, uint64_t clock)
{
    struct heat *heat = &entity->heat;
    if (UNLIKELY(!heat->marks || clock >> heat->shift >= HEAT_COLUMNS) &&
        !heat_prepare(heat, level || entity->area, clock))
        return;
    if (UNLIKELY(entity->area + (uint128)level * (clock - entity->since) > INT64_MAX)) {
        mark_vast_heat(entity, level, clock);
        return;
    }
    uint64_t area = (uint64_t)entity->area + level * (heat_next_mark(heat) - entity->since);
    for (uint64_t count = clock >> heat->shift; heat->count < count; area += level << heat->shift)
        heat->marks[heat->count++] = (double)(int64_t)area;
}

static inline void jump_to(struct entity *entity, uint64_t level)
{
    entity->level = level;
    entity->peak = MAX(entity->peak, level);
    entity->plain_below = MIN(entity->peak + 1, entity->full_level);
}

ALWAYS_INLINE void settle(struct entity *entity, uint64_t clock)
{
    bool counts = entity->presence.is_active && !entity->is_unknown;
    mark_heat(entity, counts && clock > entity->since ? entity->level : 0, clock);
    if (counts)
        entity_accumulate(entity, clock);
    else if (entity->presence.is_active)
        entity->unknown_ticks += clock - entity->since;
    entity->since = clock;
    entity->due = counts ? heat_next_mark(&entity->heat) : 0;
}

void entity_settle(struct entity *entity, uint64_t clock)
{
    settle(entity, clock);
}

ALWAYS_INLINE void settle_and_set_level(struct entity *entity, uint64_t clock, uint64_t occupancy)
{
    settle(entity, clock);
    entity->is_unknown = occupancy == SIMTRACK_UNKNOWN_OCCUPANCY;
    jump_to(entity, entity->is_unknown ? 0 : occupancy);
    if (entity->is_unknown)
        entity->due = 0;
}

void entity_set_level_slowly(struct entity *entity, uint64_t clock, uint64_t occupancy)
{
    if (clock >= entity->due || occupancy == SIMTRACK_UNKNOWN_OCCUPANCY) {
        settle_and_set_level(entity, clock, occupancy);
        return;
    }
    entity_accumulate(entity, clock);
    jump_to(entity, occupancy);
}

static void take_in_steps(struct entity *entity, enum way way)
{
    entity->moves[way] += entity->steps[way];
    entity->amounts[way] += entity->steps[way];
    entity->steps[way] = 0;
}

void entity_on_move(struct stats_stream *stream, struct entity *entity, uint64_t tick, uint64_t occupancy,
                    int64_t change)
{
    enum way way = change < 0 ? OUT : IN;
    uint64_t clock = stream_clock(stream, tick);
    if (UNLIKELY(entity->steps[way] == UINT32_MAX))
        take_in_steps(entity, way);
    entity->moves[way] += change != 0;
    entity->amounts[way] += (uint64_t)ABS(change);
    entity_set_level(entity, clock, occupancy);
}

/* An amount of bytes counts as one thing passing; any other amount, as that many. */
static void count_moves(struct entity *entity)
{
    for (enum way way = IN; way <= OUT; way++) {
        take_in_steps(entity, way);
        entity->objects[way] += entity->in_bytes ? entity->moves[way] : entity->amounts[way];
        entity->bytes[way] += entity->in_bytes ? entity->amounts[way] : 0;
        entity->moves[way] = entity->amounts[way] = 0;
    }
}

void entity_on_capacity(struct stats_stream *stream, struct entity *entity, uint64_t tick, uint64_t amount,
                        bool in_bytes)
{
    entity_settle(entity, stream_pass(stream, tick));
    count_moves(entity);
    entity->full_level = amount;
    entity->in_bytes = in_bytes;
    jump_to(entity, entity->level);
}

void entity_empty(struct entity *entity, uint64_t clock)
{
    settle_and_set_level(entity, clock, 0);
}

void entity_end_clock(struct entity *entity)
{
    count_moves(entity);
    entity->is_past_clock_end = true;
    entity->timely_objects = entity->objects[OUT];
    entity->timely_bytes = entity->bytes[OUT];
}

uint64_t entity_timely_exits(const struct entity *entity)
{
    return entity->is_past_clock_end ? entity->timely_objects : entity->objects[OUT];
}

struct waiting *entity_waiting(struct entity *entity, simtrack_wait_kind kind, uint32_t slot)
{
    if (!entity->waitings[kind])
        entity->waitings[kind] = g_new0(struct waiting, 1);
    struct waiting *waiting = entity->waitings[kind];
    if (slot < waiting->slot_count)
        return waiting;
    uint32_t count = MAX(slot + 1, 2 * waiting->slot_count);
    waiting->openings = g_renew(struct opening, waiting->openings, count);
    while (waiting->slot_count < count)
        waiting->openings[waiting->slot_count++] = (struct opening){0};
    return waiting;
}

static const struct waiting *waiting_of(const struct entity *entity, simtrack_wait_kind kind)
{
    static const struct waiting none;
    return entity->waitings[kind] ? entity->waitings[kind] : &none;
}

struct tally_view entity_reasons(const struct entity *entity, simtrack_wait_kind kind, uint64_t clock)
{
    const struct waiting *waiting = waiting_of(entity, kind);
    return (struct tally_view){&waiting->reasons, waiting->openings, waiting->slot_count, clock,
                               presence_ticks(&entity->presence, clock)};
}

uint64_t entity_waited_ticks(const struct entity *entity, simtrack_wait_kind kind, uint64_t clock)
{
    const struct waiting *waiting = waiting_of(entity, kind);
    return waiting->ticks + (waiting->open ? clock - waiting->since : 0);
}

void entity_sums(struct entity *entity, uint64_t clock, double *area, double *exits)
{
    entity_settle(entity, MAX(clock, entity->since));
    count_moves(entity);
    *area = (double)entity->area;
    *exits = (double)entity_timely_exits(entity);
}

double entity_area(const struct entity *entity)
{
    return fmax((double)entity->area + (double)entity->late_area, 0);
}

simtrack_entity_stats entity_figures(struct entity *entity, uint64_t clock)
{
    entity_settle(entity, clock);
    count_moves(entity);
    uint64_t ticks = presence_ticks(&entity->presence, clock), known_ticks = ticks - entity->unknown_ticks;
    uint64_t timely_bytes = entity->is_past_clock_end ? entity->timely_bytes : entity->bytes[OUT];
    double level_now = entity->is_unknown || ticks ? (double)NAN : (double)entity->level;
    return (simtrack_entity_stats){
        .ticks = ticks,
        .unknown_ticks = entity->unknown_ticks,
        .entered = saturate(entity->objects[IN]),
        .exited = saturate(entity->objects[OUT]),
        .bytes_entered = saturate(entity->bytes[IN]),
        .bytes_exited = saturate(entity->bytes[OUT]),
        .throughput = ticks ? (double)entity_timely_exits(entity) / (double)ticks : 0,
        .byte_throughput = ticks ? (double)timely_bytes / (double)ticks : 0,
        .mean_occupancy = known_ticks ? entity_area(entity) / (double)known_ticks : level_now,
        .max_occupancy = entity->peak,
        .empty_ticks = entity->empty_ticks,
        .full_ticks = entity->full_ticks,
        .blocked_ticks = entity_waited_ticks(entity, SIMTRACK_WAIT_STALLED, clock),
        .residence = histogram_durations(&entity->residence),
    };
}

GArray *entity_heat(struct entity *entity, unsigned shift)
{
    struct heat *heat = &entity->heat;
    while (heat->shift < shift)
        heat_widen(heat);
    guint count = entity->since ? (guint)((entity->since - 1) >> shift) + 1 : 0;
    GArray *columns = g_array_set_size(g_array_sized_new(false, false, sizeof(double), count), count);
    double before = 0;
    for (uint64_t i = 0; i < count; i++) {
        double after = i < heat->count && heat->marks ? heat->marks[i] : (double)entity->area;
        double mean = (after - before) / (double)MIN(UINT64_C(1) << shift, entity->since - (i << shift));
        *ITEM(columns, double, i) = mean != 0 ? round(mean * 1e4) / 1e4 : 0;
        before = after;
    }
    return columns;
}
