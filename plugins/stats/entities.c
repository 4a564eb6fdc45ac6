#include "stats/entities.h"

#include <math.h>

#include "stats/journeys.h"
#include "stats/kinds.h"
#include "stats/streams.h"

enum { IN, OUT };

struct presence *entity_new(uint64_t empty_ticks)
{
    struct entity *entity = aligned_new(sizeof *entity);
    entity->full_level = UINT64_MAX;
    entity->empty_ticks = empty_ticks;
    return &entity->presence;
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
    for (unsigned i = 0; heat->marks && i < heat->count; i++)
        heat->marks[i] = heat->marks[2 * i + 1];
}

static uint64_t heat_next_mark(const struct heat *heat)
{
    return (uint64_t)(heat->count + 1) << heat->shift;
}

static void mark_heat(struct entity *entity, uint64_t level, uint64_t clock)
{
    struct heat *heat = &entity->heat;
    while (clock >> heat->shift >= HEAT_COLUMNS)
        heat_widen(heat);
    if (!heat->marks && level)
        heat->marks = g_new0(double, HEAT_COLUMNS);
    if (!heat->marks)
        heat->count = (unsigned)(clock >> heat->shift);
    for (; heat->marks && heat_next_mark(heat) <= clock; heat->count++)
        heat->marks[heat->count] =
            (double)(entity->area + (uint128)level * (heat_next_mark(heat) - entity->since));
}

/* With masks, since whether it is empty or full is hard to predict. */
static inline uint64_t accumulate_plainly(struct entity *entity, uint64_t clock)
{
    uint64_t ticks = clock - entity->since;
    entity->since = clock;
    entity->area += (uint128)entity->level * ticks;
    entity->empty_ticks += ticks & -(uint64_t)(entity->level == 0);
    return ticks;
}

static inline void accumulate(struct entity *entity, uint64_t clock)
{
    entity->full_ticks +=
        accumulate_plainly(entity, clock) & -(uint64_t)(entity->level >= entity->full_level);
}

static inline void jump_to(struct entity *entity, uint64_t level)
{
    entity->other_change += level - entity->level;
    entity->level = level;
    entity->peak = MAX(entity->peak, level);
    entity->plain_below = MIN(entity->peak + 1, entity->full_level);
}

void entity_settle(struct entity *entity, uint64_t clock)
{
    bool counts = entity->presence.is_active && !entity->is_unknown;
    mark_heat(entity, counts && clock > entity->since ? entity->level : 0, clock);
    if (counts)
        accumulate(entity, clock);
    else if (entity->presence.is_active)
        entity->unknown_ticks += clock - entity->since;
    entity->since = clock;
    entity->due = counts ? heat_next_mark(&entity->heat) : 0;
}

NEVER_INLINE void set_level_slowly(struct entity *entity, uint64_t clock, uint64_t occupancy)
{
    entity_settle(entity, clock);
    entity->is_unknown = occupancy == SIMTRACK_UNKNOWN_OCCUPANCY;
    jump_to(entity, entity->is_unknown ? 0 : occupancy);
    if (entity->is_unknown)
        entity->due = 0;
}

static inline void set_level(struct entity *entity, uint64_t clock, uint64_t occupancy)
{
    if (UNLIKELY(clock >= entity->due || occupancy == SIMTRACK_UNKNOWN_OCCUPANCY)) {
        set_level_slowly(entity, clock, occupancy);
        return;
    }
    accumulate(entity, clock);
    jump_to(entity, occupancy);
}

NEVER_INLINE void move(struct entity *entity, uint64_t clock, uint64_t occupancy, int64_t change)
{
    int way = change < 0;
    entity->moves[way] += change != 0;
    entity->amounts[way] += (uint64_t)ABS(change);
    set_level(entity, clock, occupancy);
}

/* The usual move touches only the entity's first cache line. */
void entity_on_occupancy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                         uint64_t occupancy, int64_t change)
{
    (void)node;
    struct entity *entity = data->pointer;
    uint64_t clock = stream_clock(self, tick);
    bool is_step = (((uint64_t)change + 1) & ~UINT64_C(2)) == 0;
    if (UNLIKELY(!is_step || clock >= entity->due || MAX(occupancy, entity->level) >= entity->plain_below ||
                 occupancy - entity->level != (uint64_t)change)) {
        move(entity, clock, occupancy, change);
        return;
    }
    accumulate_plainly(entity, clock);
    entity->level = occupancy;
    entity->steps_up += change > 0;
}

/* An amount of bytes counts as one thing passing; any other amount, as that many. */
static void count_moves(struct entity *entity)
{
    const uint64_t steps[] = {entity->steps_up, entity->steps_up + entity->other_change - entity->level};
    entity->steps_up = 0;
    entity->other_change = entity->level;
    for (int way = IN; way <= OUT; way++) {
        entity->moves[way] += steps[way];
        entity->amounts[way] += steps[way];
        entity->objects[way] += entity->in_bytes ? entity->moves[way] : entity->amounts[way];
        entity->bytes[way] += entity->in_bytes ? entity->amounts[way] : 0;
        entity->moves[way] = entity->amounts[way] = 0;
    }
}

void entity_on_capacity(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        uint64_t amount, bool in_bytes)
{
    (void)node;
    struct entity *entity = data->pointer;
    entity_settle(entity, stream_pass(self, tick));
    count_moves(entity);
    entity->full_level = amount;
    entity->in_bytes = in_bytes;
    jump_to(entity, entity->level);
}

void entity_empty(struct entity *entity, uint64_t clock)
{
    set_level_slowly(entity, clock, 0);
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

void entity_forget_residents(struct entity *entity)
{
    for (uint32_t i = 0; i < entity->resident_slots; i++)
        entity->residents[i] = (struct inside){0};
}

uint64_t entity_longest_open_stay(const struct entity *entity, uint64_t tick)
{
    uint64_t oldest = tick;
    for (uint32_t i = 0; entity->presence.is_active && i < entity->resident_slots; i++)
        if (entity->residents[i].kind)
            oldest = MIN(oldest, entity->residents[i].since);
    return tick - oldest;
}

static struct inside *resident_in(struct entity *entity, uint32_t slot)
{
    if (UNLIKELY(slot >= entity->resident_slots)) {
        uint32_t count = MAX(slot + 1, 2 * entity->resident_slots);
        entity->residents = g_renew(struct inside, entity->residents, count);
        while (entity->resident_slots < count)
            entity->residents[entity->resident_slots++] = (struct inside){0};
    }
    return &entity->residents[slot];
}

static void count_object(struct entity *entity, int way, const simtrack_object_info *object)
{
    entity->objects[way]++;
    entity->bytes[way] += object->bytes;
}

static inline void admit(struct stats_stream *stream, const simtrack_node *node, struct entity *entity,
                         const simtrack_stay_info *stay, uint64_t since, bool is_whole)
{
    struct journey *journey = stay->object_data->pointer;
    *resident_in(entity, stay->slot) =
        (struct inside){kind_name(stream->collector, journey->kind), journey->shown_id, since,
                        journey_enter(stream, journey, node, since, STILL_OPEN), is_whole};
}

/* A stop leaves the residents in place: if nothing follows, they are what a deadlock holds. */
static inline void dismiss(const struct stats_stream *stream, const simtrack_node *node,
                           struct entity *entity, const simtrack_stay_info *stay, uint64_t until)
{
    struct inside *resident = resident_in(entity, stay->slot);
    journey_exit(stream, stay->object_data->pointer, node, until, resident->hop);
    if (stream->cutting)
        return;
    if (resident->is_whole)
        histogram_add(&entity->residence, until - resident->since);
    *resident = (struct inside){0};
    count_object(entity, OUT, stay->object);
}

void entity_on_enter(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct stats_stream *stream = self;
    struct entity *entity = data->pointer;
    if (stream->cutting == MOVING)
        return;
    uint64_t clock = stream_clock(stream, tick);
    admit(stream, node, entity, stay, tick, !stream->cutting);
    if (stream->cutting)
        return;
    count_object(entity, IN, stay->object);
    set_level(entity, clock, occupancy);
}

void entity_on_exit(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct stats_stream *stream = self;
    if (stream->cutting == MOVING)
        return;
    uint64_t clock = stream_clock(stream, tick);
    dismiss(stream, node, data->pointer, stay, tick);
    if (!stream->cutting)
        set_level(data->pointer, clock, occupancy);
}

/* Of a late stay, only the part counts that lies after the entity last came into sight. */
void entity_on_late(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                    uint64_t occupancy)
{
    struct stats_stream *stream = self;
    struct entity *entity = data->pointer;
    uint64_t clock = stream_clock(stream, tick),
             seen_from = MAX(stream_stretch(stream)->tick, entity->shown_at);
    uint64_t since = MAX(stay->since, seen_from);
    if (kind == SIMTRACK_LATE_STAY && until < since)
        return;
    until = MAX(until, seen_from);
    uint64_t first = kind == SIMTRACK_LATE_EXIT ? clock : stream_clock_at(stream, since);
    uint64_t last = kind == SIMTRACK_LATE_ENTER ? clock : stream_clock_at(stream, until);
    entity->late_area += ((long double)last - (long double)first) * (long double)stay->amount;
    entity->late_stays++;
    if (!stay->object && kind == SIMTRACK_LATE_STAY) {
        entity->objects[IN]++;
        entity->objects[OUT]++;
    } else if (!stay->object) {
        move(entity, clock, occupancy, kind == SIMTRACK_LATE_ENTER ? 1 : -1);
    } else {
        if (kind != SIMTRACK_LATE_EXIT) {
            admit(stream, node, entity, stay, since, since == stay->since);
            count_object(entity, IN, stay->object);
        }
        if (kind != SIMTRACK_LATE_ENTER)
            dismiss(stream, node, entity, stay, until);
        set_level(entity, clock, occupancy);
    }
}

void entity_begin_wait(const struct stats_stream *stream, struct entity *entity,
                       const simtrack_wait_info *wait, uint64_t clock)
{
    if (UNLIKELY(!entity->waitings[wait->kind]))
        entity->waitings[wait->kind] = g_new0(struct waiting, 1);
    struct waiting *waiting = entity->waitings[wait->kind];
    if (UNLIKELY(wait->slot >= waiting->slot_count)) {
        uint32_t count = MAX(wait->slot + 1, 2 * waiting->slot_count);
        waiting->openings = g_renew(struct opening, waiting->openings, count);
        while (waiting->slot_count < count)
            waiting->openings[waiting->slot_count++] = (struct opening){0};
    }
    waiting->openings[wait->slot] = (struct opening){
        tally_find(&waiting->reasons, wait->reason, stream->name_limit), clock, !stream->cutting};
    if (!waiting->open++)
        waiting->since = clock;
}

void entity_end_wait(const struct stats_stream *stream, struct entity *entity, const simtrack_wait_info *wait,
                     uint64_t clock)
{
    struct waiting *waiting = entity->waitings[wait->kind];
    opening_end(&waiting->openings[wait->slot], clock, stream->cutting);
    if (!--waiting->open)
        waiting->ticks += clock - waiting->since;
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
    GArray *columns = g_array_new(false, false, sizeof(double));
    double before = 0;
    for (uint64_t i = 0; i << shift < entity->since; i++) {
        double after = i < heat->count && heat->marks ? heat->marks[i] : (double)entity->area;
        double mean = (after - before) / (double)MIN(UINT64_C(1) << shift, entity->since - (i << shift));
        mean = round(mean * 1e4) / 1e4;
        g_array_append_val(columns, mean);
        before = after;
    }
    return columns;
}
