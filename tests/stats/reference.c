#include <math.h>

#include "stats/world.h"

static bool in_sight(const struct world *world, const struct unit *unit)
{
    return world->is_recording && !unit->is_hidden;
}

void reference_note_extremes(const struct world *world, struct unit *unit)
{
    if (!in_sight(world, unit))
        return;
    unit->expected.max_occupancy = MAX(unit->expected.max_occupancy, unit->level);
    if (unit->has_value) {
        unit->value_min = fmin(unit->value_min, unit->value);
        unit->value_max = fmax(unit->value_max, unit->value);
    }
}

void reference_cut(struct world *world, struct unit *unit)
{
    for (unsigned i = 0; i < OBJECTS; i++)
        unit->stays[i].is_whole = false;
    for (unsigned i = 0; i < OPENINGS; i++)
        unit->activities[i].is_whole = false;
    FOR_EACH_ITEM (struct booking, booking, world->bookings)
        if (booking->unit == unit)
            booking->stay.is_whole = false;
    unit->missed_a_start |= !unit->entity;
    reference_note_extremes(world, unit);
}

static bool crosses_edge(const struct world *world, unsigned a, unsigned b)
{
    return world->partition && a / (UNITS / 2) != b / (UNITS / 2);
}

/* The end of a blocked unit's chain, or NO_TARGET if it runs into a cycle. */
static unsigned chain_end(const struct world *world, unsigned at)
{
    for (unsigned steps = 0; steps <= UNITS; steps++) {
        const struct unit *unit = &world->units[at];
        if (!unit->block.is_open || unit->target == NO_TARGET)
            return at;
        if (crosses_edge(world, at, unit->target))
            return unit->target;
        at = unit->target;
    }
    return NO_TARGET;
}

static void note_cycles(struct world *world)
{
    for (unsigned i = 0; i < UNITS && world->is_recording; i++) {
        world->units[i].was_in_cycle = false;
        for (unsigned steps = 0, at = i; steps < UNITS && chain_end(world, i) == NO_TARGET; steps++) {
            at = world->units[at].target;
            world->units[i].was_in_cycle |= at == i;
        }
    }
}

void reference_update_recording(struct world *world)
{
    bool should = world->from <= world->now && world->now < world->until && !world->is_paused;
    if (should == world->is_recording)
        return;
    note_cycles(world);
    world->is_recording = should;
    world->last_cut = world->now;
    for (struct unit *unit = world->units; unit < world->units + UNITS; unit++)
        reference_cut(world, unit);
}

static void count_tick(struct world *world, unsigned index)
{
    struct unit *unit = &world->units[index];
    world->stalled_ticks += unit->block.is_open;
    if (unit->is_hidden)
        return;
    unit->expected.ticks++;
    unit->area += unit->level;
    unit->expected.empty_ticks += !unit->level;
    unit->expected.full_ticks += unit->level >= CAPACITY;
    unit->expected.blocked_ticks += unit->block.is_open;
    unit->blocked_ticks[unit->block.name] += unit->block.is_open;
    unit->value_ticks += unit->has_value;
    unit->value_area += unit->has_value ? unit->value : 0;
    for (unsigned i = 0; i < OPENINGS; i++)
        unit->activity_ticks[unit->activities[i].name] += unit->activities[i].is_open;
}

void reference_toggle(const struct world *world, const struct unit *unit, struct interval *interval,
                      GArray **durations)
{
    uint64_t ticks = world->now - interval->since;
    if (interval->is_open && interval->is_whole)
        APPEND(*durations, ticks);
    interval->is_open = !interval->is_open;
    interval->is_whole = in_sight(world, unit);
    interval->since = world->now;
}

void reference_move(const struct world *world, struct unit *unit, bool entering, uint64_t count,
                    uint64_t bytes)
{
    unit->level = entering ? unit->level + count : unit->level - count;
    if (in_sight(world, unit)) {
        *(entering ? &unit->expected.entered : &unit->expected.exited) += count;
        *(entering ? &unit->expected.bytes_entered : &unit->expected.bytes_exited) += bytes;
        unit->timely_exits += entering || world->clock_has_ended ? 0 : count;
    }
    reference_note_extremes(world, unit);
}

void reference_end_object(struct world *world, uint64_t made)
{
    uint64_t ticks = world->now - made;
    if (world->is_recording && made >= world->last_cut)
        APPEND(world->lifetimes, ticks);
}

static void pass(const struct world *world, struct booking *booking)
{
    GArray *unused = NULL;
    reference_toggle(world, booking->unit, &booking->stay,
                     booking->kind == OBJECT_STAY ? &booking->unit->residences : &unused);
    g_clear_pointer(&unused, g_array_unref);
    reference_move(world, booking->unit, booking->stay.is_open, 1, 0);
}

static void see_tick_of_span(const struct world *world, struct booking *span)
{
    span->seen_ticks++;
    span->unit->activity_ticks[span->name] += !world->clock_has_ended;
}

/* Returns whether it is over. */
static bool play_booking(struct world *world, struct booking *booking)
{
    uint64_t length = booking->end - booking->begin;
    bool is_stay = booking->kind != SPAN && !booking->is_void;
    if (is_stay && booking->begin == world->now)
        pass(world, booking);
    if (booking->end > world->now)
        return false;
    if (is_stay)
        pass(world, booking);
    if (booking->kind == OBJECT_STAY)
        reference_end_object(world, booking->made);
    if (booking->kind == SPAN && booking->seen_ticks == length && !booking->is_split)
        APPEND(booking->unit->durations[booking->name], length);
    return true;
}

void reference_book(struct world *world, struct booking booking)
{
    for (uint64_t tick = MAX(booking.begin, booking.unit->revealed_at); tick < MIN(booking.end, world->now);
         tick++)
        if (!booking.unit->is_hidden && world->was_recorded->data[tick])
            see_tick_of_span(world, &booking);
    booking.unit->has_vague_lane |=
        !world->is_recording && booking.begin < world->now && booking.unit->revealed_at > world->last_cut;
    booking.is_split = !world->is_recording && booking.begin < world->now && world->now < booking.end;
    if (!play_booking(world, &booking))
        APPEND(world->bookings, booking);
}

void reference_advance(struct world *world, uint64_t ticks)
{
    while (ticks--) {
        bool counts = world->is_recording && !world->clock_has_ended;
        for (unsigned i = 0; i < UNITS && counts; i++)
            count_tick(world, i);
        FOR_EACH_ITEM (struct booking, booking, world->bookings)
            if (booking->kind == SPAN && booking->begin <= world->now && in_sight(world, booking->unit))
                see_tick_of_span(world, booking);
        g_byte_array_append(world->was_recorded, &(guint8){counts}, 1);
        world->recorded += counts;
        world->now++;
        reference_update_recording(world);
        for (guint i = 0; i < list_length(world->bookings);)
            if (play_booking(world, ITEM(world->bookings, struct booking, i)))
                g_array_remove_index(world->bookings, i);
            else
                i++;
    }
}

/* Its objects have left already. */
void reference_destroy(struct world *world, struct unit *unit)
{
    FOR_EACH_ITEM (struct booking, booking, world->bookings) {
        if (booking->unit != unit)
            continue;
        if (booking->stay.is_open)
            pass(world, booking);
        booking->is_void = true;
        unit->has_vague_lane |= booking->kind == SPAN;
    }
    for (struct interval *activity = unit->activities; activity < unit->activities + OPENINGS; activity++)
        if (activity->is_open)
            reference_toggle(world, unit, activity, &unit->durations[activity->name]);
    reference_move(world, unit, false, unit->counted, 0);
    unit->counted = 0;
    unit->block.is_open = unit->has_value = false;
}

void reference_close(struct world *world)
{
    world->clock_has_ended = world->recorded > 0;
    while (list_length(world->bookings))
        reference_advance(world, 1);
    note_cycles(world);
}
