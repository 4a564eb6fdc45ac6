/* Random runs, with windows, pauses, filters and partitions, against a reference that steps through every
 * tick. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "stats/common.h"
#include "stats/histogram.h"

enum {
    UNITS = 8,
    OBJECTS = 12,
    OPENINGS = 3,
    NAMES = 3,
    STEPS = 1500,
    CAPACITY = 3,
    NO_TARGET = UNITS,
    SLOWEST = 5
};
enum feature { WINDOW = 1, PAUSES = 2, FILTERS = 4, PARTITION = 8 };

static const char *const names[NAMES] = {"fetch", "decode", "retire"};

/* Something open. It is whole if it began in sight and no cut has come since. */
struct interval {
    bool is_open, is_whole;
    uint64_t since;
    unsigned name;
};

struct unit {
    simtrack_entity *entity;
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    bool is_hidden, has_value;
    uint64_t counted, level;
    double value;
    struct interval stays[OBJECTS], activities[OPENINGS], block;
    simtrack_activity handles[OPENINGS];
    unsigned target;

    /* What the summary should say. */
    simtrack_entity_stats expected;
    uint64_t area, blame, activity_ticks[NAMES], blocked_ticks[NAMES], value_ticks;
    double value_area, value_min, value_max;
    GArray *residences, *durations[NAMES];
    bool was_in_cycle;
};

struct world {
    struct rng rng;
    simtrack_tracker *tracker, *partition;
    simtrack_entity *top;
    uint64_t now, from, until, stretch_start, recorded, cycle_ticks;
    bool is_paused, is_recording;
    struct unit units[UNITS];
    struct {
        simtrack_object handle;
        uint64_t made, bytes;
    } objects[OBJECTS];
    GArray *lifetimes;
};

static const char *path_of(unsigned unit)
{
    return textf("top::half%u::unit%u", unit / (UNITS / 2), unit);
}

static bool in_sight(const struct world *world, const struct unit *unit)
{
    return world->is_recording && !unit->is_hidden;
}

static void note_extremes(const struct world *world, struct unit *unit)
{
    if (!in_sight(world, unit))
        return;
    unit->expected.max_occupancy = MAX(unit->expected.max_occupancy, unit->level);
    if (unit->has_value) {
        unit->value_min = fmin(unit->value_min, unit->value);
        unit->value_max = fmax(unit->value_max, unit->value);
    }
}

static void cut(const struct world *world, struct unit *unit)
{
    for (unsigned i = 0; i < OBJECTS; i++)
        unit->stays[i].is_whole = false;
    for (unsigned i = 0; i < OPENINGS; i++)
        unit->activities[i].is_whole = false;
    note_extremes(world, unit);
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

static void update_recording(struct world *world)
{
    bool should = world->from <= world->now && world->now < world->until && !world->is_paused;
    if (should == world->is_recording)
        return;
    note_cycles(world);
    world->is_recording = should;
    world->stretch_start = world->now;
    for (struct unit *unit = world->units; unit < world->units + UNITS; unit++)
        cut(world, unit);
}

static void count_tick(struct world *world, unsigned index)
{
    struct unit *unit = &world->units[index];
    unsigned end = chain_end(world, index);
    if (unit->block.is_open)
        ++*(end == NO_TARGET ? &world->cycle_ticks : &world->units[end].blame);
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

static void advance(struct world *world, uint64_t ticks)
{
    while (ticks--) {
        for (unsigned i = 0; i < UNITS && world->is_recording; i++)
            count_tick(world, i);
        world->recorded += world->is_recording;
        world->now++;
        update_recording(world);
    }
    simtrack_set_time(world->tracker, world->now);
    simtrack_set_time(world->partition, world->now);
}

static void toggle_interval(const struct world *world, const struct unit *unit, struct interval *interval,
                            GArray **durations)
{
    uint64_t ticks = world->now - interval->since;
    if (interval->is_open && interval->is_whole)
        APPEND(*durations, ticks);
    interval->is_open = !interval->is_open;
    interval->is_whole = in_sight(world, unit);
    interval->since = world->now;
}

static void move(const struct world *world, struct unit *unit, bool entering, uint64_t count, uint64_t bytes)
{
    unit->level = entering ? unit->level + count : unit->level - count;
    if (in_sight(world, unit)) {
        *(entering ? &unit->expected.entered : &unit->expected.exited) += count;
        *(entering ? &unit->expected.bytes_entered : &unit->expected.bytes_exited) += bytes;
    }
    note_extremes(world, unit);
}

static void toggle_stay(struct world *world, struct unit *unit, unsigned object)
{
    bool entering = !unit->stays[object].is_open;
    (entering ? simtrack_enter : simtrack_exit)(unit->entity, world->objects[object].handle);
    toggle_interval(world, unit, &unit->stays[object], &unit->residences);
    move(world, unit, entering, 1, world->objects[object].bytes);
}

static void step_object(struct world *world, unsigned object)
{
    struct unit *unit = &world->units[(object + rng_below(&world->rng, 2)) % UNITS];
    if (!world->objects[object].handle) {
        world->objects[object].made = world->now;
        world->objects[object].bytes = rng_below(&world->rng, 100);
        world->objects[object].handle =
            simtrack_object_new(world->top, "packet", world->objects[object].bytes);
        return;
    }
    if (!rng_one_in(&world->rng, 5)) {
        toggle_stay(world, unit, object);
        return;
    }
    for (struct unit *holder = world->units; holder < world->units + UNITS; holder++)
        if (holder->stays[object].is_open)
            toggle_stay(world, holder, object);
    bool drops = rng_one_in(&world->rng, 4);
    uint64_t ticks = world->now - world->objects[object].made;
    (drops ? simtrack_object_drop : simtrack_object_end)(world->top, world->objects[object].handle);
    world->objects[object].handle = 0;
    if (!drops && world->is_recording && world->objects[object].made >= world->stretch_start)
        APPEND(world->lifetimes, ticks);
}

static void step_count(struct world *world, struct unit *unit)
{
    uint64_t wanted = rng_below(&world->rng, 3);
    bool entering = wanted > unit->counted;
    uint64_t amount = entering ? wanted - unit->counted : unit->counted - wanted;
    (entering ? simtrack_enter_amount : simtrack_exit_amount)(unit->entity, amount);
    unit->counted = wanted;
    move(world, unit, entering, amount, 0);
}

static void step_activity(struct world *world, struct unit *unit)
{
    uint64_t slot = rng_below(&world->rng, OPENINGS);
    struct interval *activity = &unit->activities[slot];
    if (activity->is_open) {
        simtrack_end(unit->lane, unit->handles[slot]);
    } else {
        activity->name = (unsigned)rng_below(&world->rng, NAMES);
        unit->handles[slot] = simtrack_begin(unit->lane, names[activity->name]);
    }
    toggle_interval(world, unit, activity, &unit->durations[activity->name]);
}

static void step_block(struct world *world, struct unit *unit)
{
    unit->block.is_open = !rng_one_in(&world->rng, 4);
    unit->block.name = (unsigned)rng_below(&world->rng, NAMES);
    unit->target = (unsigned)rng_below(&world->rng, UNITS + 1);
    if (unit->block.is_open)
        simtrack_block(unit->entity, unit->target == NO_TARGET ? NULL : world->units[unit->target].entity,
                       names[unit->block.name]);
    else
        simtrack_unblock(unit->entity);
}

static void toggle_pause(struct world *world)
{
    world->is_paused = !world->is_paused;
    (world->is_paused ? simtrack_pause : simtrack_resume)(world->tracker);
    (world->is_paused ? simtrack_pause : simtrack_resume)(world->partition);
    update_recording(world);
}

/* The null backend goes on taking the unit's events, so the core still knows its state. */
static void toggle_filter(struct world *world, struct unit *unit)
{
    unit->is_hidden = !unit->is_hidden;
    const char *filter = textf("unit%td=%s", unit - world->units, unit->is_hidden ? "off" : "trace");
    for (int i = 0; i < 4; i++)
        assert_true(simtrack_filter(i & 1 ? world->partition : world->tracker, i & 2 ? "stats" : "perfetto",
                                    filter, NULL));
    cut(world, unit);
}

static void step(struct world *world, unsigned features)
{
    struct unit *unit = &world->units[rng_below(&world->rng, UNITS)];
    uint64_t choice = rng_below(&world->rng, 200);
    if (choice < 40) {
        advance(world, rng_below(&world->rng, rng_one_in(&world->rng, 20) ? 200 : 6));
    } else if (choice < 100) {
        step_object(world, (unsigned)rng_below(&world->rng, OBJECTS));
    } else if (choice < 115) {
        step_count(world, unit);
    } else if (choice < 150) {
        step_activity(world, unit);
    } else if (choice < 180) {
        step_block(world, unit);
    } else if (choice < 195) {
        unit->has_value = true;
        unit->value = (double)rng_below(&world->rng, 1000) / 4 - 50;
        simtrack_value(unit->monitor, unit->value);
        note_extremes(world, unit);
    } else if (choice < 196 && (features & PAUSES)) {
        toggle_pause(world);
    } else if (choice >= 196 && choice < 199 && (features & FILTERS)) {
        toggle_filter(world, unit);
    } else if (choice == 199 && (features & PARTITION) && !world->partition) {
        world->partition = simtrack_partition_new(simtrack_entity_at(world->top, "half1"));
    }
}

static const char *window_for(const struct world *world, const char *backend)
{
    return textf("--%s-from %" PRIu64 " --%s-until %" PRIu64, backend, world->from, backend, world->until);
}

/* The seed's low bits choose the features. */
static void play(struct world *world, unsigned seed, bool writes_trace)
{
    *world = (struct world){.rng = {seed}, .until = UINT32_MAX};
    if (seed & WINDOW) {
        world->from = rng_below(&world->rng, 600);
        world->until = world->from + 1 + rng_below(&world->rng, 2500);
    }
    world->tracker =
        open_tracker(textf("--stats-file s.json --stats-slowest %d --null-level trace %s %s", SLOWEST,
                           window_for(world, "stats"), writes_trace ? window_for(world, "perfetto") : ""));
    world->top = simtrack_entity_new(simtrack_root(world->tracker), "top");
    for (unsigned i = 0; i < UNITS; i++) {
        simtrack_entity *entity = simtrack_entity_at(simtrack_root(world->tracker), path_of(i));
        simtrack_capacity(entity, CAPACITY, "objects");
        world->units[i] = (struct unit){.entity = entity,
                                        .lane = simtrack_lane_new(entity, "lane"),
                                        .monitor = simtrack_monitor_new(entity, "monitor", "V"),
                                        .value_min = NAN,
                                        .value_max = NAN};
    }
    update_recording(world);
    for (unsigned i = 0; i < STEPS; i++)
        step(world, seed);
    note_cycles(world);
    close_tracker(world->tracker);
}

static void world_clear(struct world *world)
{
    for (struct unit *unit = world->units; unit < world->units + UNITS; unit++) {
        g_clear_pointer(&unit->residences, g_array_unref);
        for (unsigned name = 0; name < NAMES; name++)
            g_clear_pointer(&unit->durations[name], g_array_unref);
    }
    g_clear_pointer(&world->lifetimes, g_array_unref);
}

static void check_entity(struct unit *unit, const struct entity_row *row)
{
    const simtrack_entity_stats *found = &row->figures, *expected = &unit->expected;
    assert_int_equal(found->ticks, expected->ticks);
    assert_int_equal(found->entered, expected->entered);
    assert_int_equal(found->exited, expected->exited);
    assert_int_equal(found->bytes_entered, expected->bytes_entered);
    assert_int_equal(found->bytes_exited, expected->bytes_exited);
    assert_int_equal(found->max_occupancy, expected->max_occupancy);
    assert_int_equal(found->empty_ticks, expected->empty_ticks);
    assert_int_equal(found->full_ticks, expected->full_ticks);
    assert_int_equal(found->blocked_ticks, expected->blocked_ticks);
    if (expected->ticks) {
        assert_near(found->mean_occupancy, (double)unit->area / (double)expected->ticks, 1e-14);
        assert_near(found->throughput, (double)expected->exited / (double)expected->ticks, 1e-14);
    }
    assert_durations(&found->residence, unit->residences);
    uint64_t binned = 0;
    FOR_EACH_ITEM (const struct bin, bin, row->histogram)
        binned += bin->count;
    assert_int_equal(binned, found->residence.count);
    for (unsigned name = 0; name < NAMES; name++) {
        const struct activity_row *reason = find_row(row->blocked, names[name]);
        assert_int_equal(reason ? reason->figures.ticks : 0, unit->blocked_ticks[name]);
    }
}

static void check_lane_and_monitor(struct unit *unit, const struct lane_row *lane,
                                   const struct monitor_row *monitor)
{
    for (unsigned name = 0; name < NAMES; name++) {
        const struct activity_row *row = find_row(lane->activities, names[name]);
        simtrack_activity_stats found = row ? row->figures : (simtrack_activity_stats){0};
        assert_int_equal(found.ticks, unit->activity_ticks[name]);
        assert_near(found.share * (double)unit->expected.ticks, found.ticks, 1e-14);
        assert_durations(&found.duration, unit->durations[name]);
    }
    assert_int_equal(monitor->figures.ticks, unit->value_ticks);
    if (unit->value_ticks) {
        assert_near(monitor->figures.mean, unit->value_area / (double)unit->value_ticks, 1e-14);
        assert_near(monitor->figures.min, unit->value_min, 0);
        assert_near(monitor->figures.max, unit->value_max, 0);
    }
}

static void check_heat(const struct summary *summary, const struct unit *unit, const struct heat_row *row)
{
    double area = 0;
    uint64_t left = summary->ticks;
    assert_true(row || !unit->area);
    for (guint i = 0; row && i < row->occupancy->len; i++) {
        uint64_t width = MIN(left, summary->heat_column_ticks);
        area += *ITEM(row->occupancy, double, i) * (double)width;
        left -= width;
    }
    assert_near(area, unit->area, 0.01);
}

static void check(struct world *world, const struct summary *summary)
{
    assert_int_equal(summary->ticks, world->recorded);
    assert_int_equal(summary->cycle_ticks, world->cycle_ticks);
    for (unsigned i = 0; i < UNITS; i++) {
        struct unit *unit = &world->units[i];
        const char *path = path_of(i);
        bool is_in_cycle = false;
        FOR_EACH_ITEM (const struct cycle_row, cycle, summary->cycles)
            is_in_cycle |= find_row(cycle->members, path) != NULL;
        assert_int_equal(is_in_cycle, unit->was_in_cycle);
        assert_int_equal(blame_of(summary, path), unit->blame);
        if (!unit->expected.ticks)
            continue;
        check_entity(unit, row_of(summary->entities, path));
        check_lane_and_monitor(unit, row_of(summary->lanes, textf("%s::lane", path)),
                               row_of(summary->monitors, textf("%s::monitor", path)));
        check_heat(summary, unit, find_row(summary->heat, path));
    }
    guint count = list_length(world->lifetimes);
    const struct kind_row *kind = find_row(summary->kinds, "packet");
    assert_durations(kind ? &kind->figures.lifetime : &(simtrack_durations){0}, world->lifetimes);
    assert_int_equal(list_length(summary->slowest), MIN(count, SLOWEST));
    for (guint i = 0; i < MIN(count, SLOWEST); i++)
        assert_int_equal(ITEM(summary->slowest, struct journey_row, i)->ticks,
                         *ITEM(world->lifetimes, uint64_t, count - 1 - i));
}

static void figures_equal_the_reference(UNUSED void **state)
{
    for (unsigned seed = 16; seed < 16 * 16; seed++) {
        struct world world;
        printf("seed %u\r", seed);
        play(&world, seed, false);
        check(&world, load_summary("s.json"));
        world_clear(&world);
    }
}

static void a_replay_gives_the_live_summary(UNUSED void **state)
{
    for (unsigned seed = 16; seed < 4 * 16; seed++) {
        struct world world;
        printf("seed %u\r", seed);
        play(&world, seed, true);
        world_clear(&world);
        assert_status(RUN(build_path("simtrack"), "report", "trace.pftrace", "--stats-slowest",
                          textf("%d", SLOWEST), "-o", "replayed.json"),
                      0);
        assert_status(RUN("diff", "s.json", "replayed.json"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(figures_equal_the_reference),
                                       TEST(a_replay_gives_the_live_summary)};
    return RUN_TESTS(tests);
}
