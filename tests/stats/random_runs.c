/* Random runs that cross every feature with the others. The live summary, the replayed ones and the reference
 * must agree. */
#include <stdio.h>

#include "stats/histogram.h"
#include "stats/world.h"

/* What a recording may leave out. */
enum lack { NOTHING, SOME_OBJECTS, HIDDEN_WAITS };

static void check_entity(const struct unit *unit, const struct entity_row *row)
{
    const simtrack_entity_stats *found = &row->figures, *expected = &unit->expected;
    if (!unit->missed_a_start)
        assert_int_equal(found->ticks, expected->ticks);
    assert_int_equal(found->ticks - found->empty_ticks, expected->ticks - expected->empty_ticks);
    assert_int_equal(found->entered, expected->entered);
    assert_int_equal(found->exited, expected->exited);
    assert_int_equal(found->max_occupancy, expected->max_occupancy);
    assert_int_equal(found->full_ticks, expected->full_ticks);
    assert_int_equal(found->blocked_ticks, expected->blocked_ticks);
    if (found->ticks) {
        assert_near(found->mean_occupancy, (double)unit->area / (double)found->ticks, 1e-14);
        assert_near(found->throughput, (double)unit->timely_exits / (double)found->ticks, 1e-14);
    }
    for (unsigned name = 0; name < NAMES; name++) {
        const struct activity_row *reason = find_row(row->blocked, names[name]);
        assert_int_equal(reason ? reason->figures.ticks : 0, unit->blocked_ticks[name]);
    }
}

static void check_stays(const struct unit *unit, const struct entity_row *row)
{
    assert_int_equal(row->figures.bytes_entered, unit->expected.bytes_entered);
    assert_int_equal(row->figures.bytes_exited, unit->expected.bytes_exited);
    assert_durations(&row->figures.residence, unit->residences);
    uint64_t binned = 0;
    FOR_EACH_ITEM (const struct bin, bin, row->histogram)
        binned += bin->count;
    assert_int_equal(binned, row->figures.residence.count);
}

static void check_lane(const struct unit *unit, const struct lane_row *lane)
{
    for (unsigned name = 0; name < NAMES && !unit->has_vague_lane; name++) {
        const struct activity_row *row = find_row(lane->activities, names[name]);
        simtrack_activity_stats found = row ? row->figures : (simtrack_activity_stats){0};
        if (unit->missed_a_start) {
            assert_true(found.ticks <= unit->activity_ticks[name]);
            continue;
        }
        assert_int_equal(found.ticks, unit->activity_ticks[name]);
        assert_near(found.share * (double)unit->expected.ticks, found.ticks, 1e-14);
        assert_durations(&found.duration, unit->durations[name]);
    }
}

static void check_monitor(const struct unit *unit, const struct monitor_row *monitor)
{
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

static void check_lifetimes(const struct world *world, const struct summary *summary)
{
    guint count = list_length(world->lifetimes);
    const struct kind_row *kind = find_row(summary->kinds, "packet");
    assert_durations(kind ? &kind->figures.lifetime : &(simtrack_durations){0}, world->lifetimes);
    if (kind)
        assert_near(time_in_rows(kind->breakdown), kind->figures.lifetime.total, 0);
    assert_int_equal(list_length(summary->slowest), MIN(count, SLOWEST));
    for (guint i = 0; i < MIN(count, SLOWEST); i++)
        assert_int_equal(ITEM(summary->slowest, struct journey_row, i)->ticks,
                         *ITEM(world->lifetimes, uint64_t, count - 1 - i));
}

/* Debts move blame from one unit to another, which tests/stats/blame.c looks at. They add and lose none. */
static void check_waits(const struct world *world, const struct summary *summary)
{
    assert_near(time_in_rows(summary->blame) + (double)summary->cycle_ticks, world->stalled_ticks, 0);
    for (unsigned i = 0; i < UNITS; i++) {
        bool is_in_cycle = false;
        FOR_EACH_ITEM (const struct cycle_row, cycle, summary->cycles)
            is_in_cycle |= find_row(cycle->members, path_of(i)) != NULL;
        FOR_EACH_ITEM (const struct cycle_row, cycle, summary->recurring_cycles)
            is_in_cycle |= find_row(cycle->members, path_of(i)) != NULL;
        assert_int_equal(is_in_cycle, world->units[i].was_in_cycle);
    }
}

static void check(const struct world *world, const struct summary *summary, enum lack lack)
{
    assert_int_equal(summary->ticks, world->recorded);
    if (lack != HIDDEN_WAITS)
        check_waits(world, summary);
    for (unsigned i = 0; i < UNITS; i++) {
        const struct unit *unit = &world->units[i];
        const char *path = path_of(i);
        if (unit->expected.ticks == (unit->missed_a_start ? unit->expected.empty_ticks : 0))
            continue;
        check_entity(unit, row_of(summary->entities, path));
        check_lane(unit, row_of(summary->lanes, textf("%s::lane", path)));
        check_monitor(unit, row_of(summary->monitors, textf("%s::monitor", path)));
        check_heat(summary, unit, find_row(summary->heat, path));
        if (lack != SOME_OBJECTS)
            check_stays(unit, row_of(summary->entities, path));
    }
    if (lack != SOME_OBJECTS)
        check_lifetimes(world, summary);
}

/* SEEDS=FIRST,COUNT in the environment tries others. */
static void for_each_seed(unsigned count, void (*try)(unsigned seed, unsigned features))
{
    guint64 first = 0, end = count;
    g_auto(GStrv) chosen = g_strsplit(g_getenv("SEEDS") ? g_getenv("SEEDS") : "", ",", 2);
    if (g_strv_length(chosen) == 2) {
        first = g_ascii_strtoull(chosen[0], NULL, 10);
        end = first + g_ascii_strtoull(chosen[1], NULL, 10);
    }
    for (unsigned seed = (unsigned)first; seed < end; seed++) {
        /* An odd factor goes through every set of features, and early on has many that are large. */
        unsigned features = seed * 45 & ALL_FEATURES;
        printf("seed %u, features %u\n", seed, features);
        try(seed, features);
    }
}

static const struct summary *replay(const char *files, const char *into)
{
    assert_status(RUN("sh", "-c", textf("\"$0\" report %s --stats-slowest %d -o %s", files, SLOWEST, into),
                      build_path("simtrack")),
                  0);
    return load_summary(into);
}

static void try_live(unsigned seed, unsigned features)
{
    struct world world;
    world_play(&world, seed, features, STATS, "");
    check(&world, load_summary("s.json"), NOTHING);
    world_clear(&world);
}

static void try_replays(unsigned seed, unsigned features)
{
    struct world world;
    bool hides = features & (FILTERS | BLIND_SPOTS);
    world_play(&world, seed, features, STATS | TRACE | TEXT, "");
    check(&world, load_summary("s.json"), NOTHING);
    replay("trace.pftrace", "replayed.json");
    assert_status(RUN("diff", "s.json", "replayed.json"), 0);
    if (world.recorded)
        check(&world, replay("trace.log", "text.json"), hides ? HIDDEN_WAITS : NOTHING);
    if (world.recorded && !world.partition && !hides)
        assert_status(SIMTRACK("diff", "trace.pftrace", "trace.log"), 0);
    world_clear(&world);
}

static void try_parts(unsigned seed, unsigned features)
{
    struct world world;
    assert_status(RUN("sh", "-c", "rm -f trace.0*"), 0);
    world_play(&world, seed, features, seed % 3 ? TRACE : TRACE | STATS, "--perfetto-rollover 8K");
    check(&world, replay("trace.0*", "parts.json"), NOTHING);
    world_clear(&world);
}

static void try_sample(unsigned seed, unsigned features)
{
    struct world world;
    world_play(&world, seed, features, STATS | TRACE, "--perfetto-objects 3");
    check(&world, load_summary("s.json"), NOTHING);
    check(&world, replay("trace.pftrace", "sample.json"), SOME_OBJECTS);
    world_clear(&world);
}

/* The second backend sees what the trace does not, and at other times. */
static void try_second_backend(unsigned seed, unsigned features)
{
    const char *const options[] = {"", "--stats-file /dev/null"}, *const files[] = {"alone.json",
                                                                                    "beside.json"};
    for (unsigned i = 0; i < 2; i++) {
        struct world world;
        world_play(&world, seed, features & ~(unsigned)FILTERS, TRACE, options[i]);
        check(&world, replay("trace.pftrace", files[i]), NOTHING);
        world_clear(&world);
    }
    assert_status(RUN("diff", files[0], files[1]), 0);
}

static void live_figures_equal_the_reference(UNUSED void **state)
{
    for_each_seed(256, try_live);
}

static void a_trace_and_a_text_replay_to_the_live_figures(UNUSED void **state)
{
    for_each_seed(48, try_replays);
}

static void parts_replay_to_the_reference(UNUSED void **state)
{
    for_each_seed(48, try_parts);
}

static void a_sample_changes_only_the_figures_of_objects(UNUSED void **state)
{
    for_each_seed(32, try_sample);
}

static void a_second_backend_changes_no_replay(UNUSED void **state)
{
    for_each_seed(32, try_second_backend);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(live_figures_equal_the_reference),   TEST(a_trace_and_a_text_replay_to_the_live_figures),
        TEST(parts_replay_to_the_reference),      TEST(a_sample_changes_only_the_figures_of_objects),
        TEST(a_second_backend_changes_no_replay),
    };
    return RUN_TESTS(tests);
}
