/* How waiting is shared out, and what becomes of a debt. */
#include "stats/common.h"

static simtrack_tracker *tracker;

static simtrack_entity *at(const char *path)
{
    return entity_in(tracker, path);
}

static void until(uint64_t tick)
{
    simtrack_set_time(tracker, tick);
}

static simtrack_wait wait_on(const char *who, simtrack_wait_kind kind, const char *first, const char *second)
{
    simtrack_entity *on[] = {at(first), second ? at(second) : NULL};
    return simtrack_wait_begin(at(who), kind, on, second ? 2 : 1, first);
}

static void a_tick_is_shared_among_waits_and_then_among_targets(UNUSED void **state)
{
    tracker = open_tracker(EVERY_OUTPUT);
    simtrack_block(at("cpu"), at("master"), "full");
    simtrack_wait read = wait_on("master", SIMTRACK_WAIT_STALLED, "reader", NULL);
    wait_on("master", SIMTRACK_WAIT_STALLED, "bank0", "bank1");
    simtrack_block(at("bank1"), at("refresh"), "busy");
    until(100);
    simtrack_wait_end(at("master"), read);
    until(110);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_int_equal(blame_of(summary, "reader"), 100);
        assert_int_equal(blame_of(summary, "bank0"), 50 + 10);
        assert_int_equal(blame_of(summary, "refresh"), 50 + 10 + 110);
        const struct entity_row *master = row_of(summary->entities, "master");
        assert_int_equal(master->figures.blocked_ticks, 110);
        assert_int_equal(((const struct activity_row *)row_of(master->blocked, "reader"))->figures.ticks,
                         100);
    }
    assert_perfetto("trace.pftrace",
                    "SELECT name, ts, dur FROM timeline WHERE path = 'master::blocked' ORDER BY name",
                    "bank0,0,-1\nreader,0,100");
}

static void starvation_is_no_back_pressure(UNUSED void **state)
{
    tracker = open_tracker(EVERY_OUTPUT);
    simtrack_wait empty = wait_on("consumer", SIMTRACK_WAIT_STARVED, "fifo", NULL);
    wait_on("fifo", SIMTRACK_WAIT_STARVED, "producer", NULL);
    simtrack_block(at("producer"), at("disk"), "busy");
    until(40);
    simtrack_wait_end(at("consumer"), empty);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_true(summary->starved->len == 1 && time_of_row(summary->starved, "producer") == 80);
        assert_true(summary->blame->len == 1 && blame_of(summary, "disk") == 40);
        const struct entity_row *consumer = row_of(summary->entities, "consumer");
        assert_true(consumer->starved_ticks == 40 && !consumer->figures.blocked_ticks);
    }
    assert_perfetto("trace.pftrace", "SELECT path, dur FROM timeline WHERE path GLOB 'consumer*'",
                    "consumer::starved,40");
}

/* The stage waits for the sink for ticks 0 to 100, and the source for the stage for 100 ticks from `start`.
 */
static const struct summary *pass_on_a_stall(uint64_t start, bool runs_empty)
{
    tracker = open_tracker("--stats-file s.json");
    simtrack_enter(at("stage"), SIMTRACK_NO_OBJECT);
    simtrack_block(at("stage"), at("sink"), "full");
    for (uint64_t tick = 0; tick < start + 100; until(++tick)) {
        if (tick == 100)
            simtrack_unblock(at("stage"));
        if (runs_empty && (tick == 110 || tick == 120))
            simtrack_set_occupancy(at("stage"), tick == 120);
        if (tick == start)
            simtrack_block(at("source"), at("stage"), "full");
    }
    return close_and_load(tracker);
}

static void a_stall_that_is_passed_on_late_belongs_to_its_cause(UNUSED void **state)
{
    for (uint64_t start = 0; start <= 150; start += 50) {
        const struct summary *summary = pass_on_a_stall(start, false);
        assert_true(blame_of(summary, "sink") == 200 && !blame_of(summary, "stage"));
    }
}

static void a_debt_lapses_when_its_entity_runs_empty_or_is_long_left_alone(UNUSED void **state)
{
    assert_int_equal(blame_of(pass_on_a_stall(150, true), "stage"), 100);
    assert_int_equal(blame_of(pass_on_a_stall(20000, false), "stage"), 100);
}

static void a_debt_is_paid_once_and_to_each_of_its_causes(UNUSED void **state)
{
    tracker = open_tracker("--stats-file s.json");
    simtrack_block(at("stage"), at("left"), "full");
    until(30);
    simtrack_block(at("stage"), at("right"), "full");
    until(40);
    simtrack_unblock(at("stage"));
    simtrack_block(at("source"), at("stage"), "full");
    until(1040);
    const struct summary *summary = close_and_load(tracker);
    assert_true(blame_of(summary, "left") == 60 && blame_of(summary, "right") == 20);
    assert_int_equal(blame_of(summary, "stage"), 960);
}

static void the_blame_moves_with_the_bottleneck(UNUSED void **state)
{
    tracker = open_tracker("--stats-file s.json --stats-interval 4000");
    for (uint64_t tick = 0; tick < 8000; until(++tick)) {
        bool sink_is_slow = tick < 4000 && tick % 4 != 3;
        (sink_is_slow ? simtrack_block(at("stage"), at("sink"), "full") : simtrack_unblock(at("stage")));
        (tick % 4 ? simtrack_block(at("source"), at("stage"), "full") : simtrack_unblock(at("source")));
    }
    const struct summary *summary = close_and_load(tracker);
    assert_true(blame_of(summary, "sink") == 6000 && blame_of(summary, "stage") == 3000);
    FOR_EACH_ITEM (const struct series_row, row, summary->series)
        if (!strcmp(row->figure, "blame"))
            assert_near(*ITEM(row->values, double, !strcmp(row->name, "stage")), blame_of(summary, row->name),
                        0);
}

/* ---- Against a reference */

enum { NODES = 9, MOST_WAITS = 3, MOST_TARGETS = 3 };

struct scene {
    unsigned waits[NODES], widths[NODES][MOST_WAITS], targets[NODES][MOST_WAITS][MOST_TARGETS];
};

/* A wait is only on later nodes, so one pass will do. NODES stands for NULL. */
static void share_out(const struct scene *scene, double ticks, double blame[NODES])
{
    double passing[NODES] = {0};
    for (unsigned node = 0; node < NODES; node++) {
        blame[node] += scene->waits[node] ? 0 : passing[node];
        for (unsigned wait = 0; wait < scene->waits[node]; wait++) {
            for (unsigned i = 0; i < scene->widths[node][wait]; i++) {
                unsigned target = scene->targets[node][wait][i];
                *(target == NODES ? &blame[node] : &passing[target]) +=
                    (passing[node] + ticks) / scene->waits[node] / scene->widths[node][wait];
            }
        }
    }
}

static void play_scene(struct rng *rng, simtrack_wait_kind kind, double blame[NODES])
{
    struct scene scene = {0};
    simtrack_wait handles[NODES][MOST_WAITS];
    for (unsigned node = 0; node < NODES; node++) {
        scene.waits[node] = (unsigned)rng_below(rng, rng_one_in(rng, 3) ? MOST_WAITS + 1 : 2);
        for (unsigned wait = 0; wait < scene.waits[node]; wait++) {
            simtrack_entity *on[MOST_TARGETS];
            scene.widths[node][wait] = 1 + (unsigned)rng_below(rng, rng_one_in(rng, 3) ? MOST_TARGETS : 1);
            for (unsigned i = 0; i < scene.widths[node][wait]; i++) {
                unsigned target = scene.targets[node][wait][i] =
                    node + 1 + (unsigned)rng_below(rng, NODES - node);
                on[i] = target == NODES ? NULL : at(textf("n%u", target));
            }
            handles[node][wait] =
                simtrack_wait_begin(at(textf("n%u", node)), kind, on, scene.widths[node][wait], NULL);
        }
    }
    uint64_t ticks = 1 + rng_below(rng, 1000);
    share_out(&scene, (double)ticks, blame);
    until(simtrack_now(tracker) + ticks);
    for (unsigned node = 0; node < NODES; node++)
        for (unsigned wait = 0; wait < scene.waits[node]; wait++)
            simtrack_wait_end(at(textf("n%u", node)), handles[node][wait]);
    until(simtrack_now(tracker) + 100000); /* in which every debt lapses */
}

static void shares_equal_those_of_a_plain_walk(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct rng rng = {seed};
        double blame[2][NODES] = {0};
        tracker = open_tracker(textf("--stats-file s.json --stats-filter n%d=off", (int)(seed % NODES)));
        for (unsigned scene = 0; scene < 20; scene++)
            play_scene(&rng, (simtrack_wait_kind)(scene % 2), blame[scene % 2]);
        const struct summary *summary = close_and_load(tracker);
        for (unsigned node = 0; node < NODES; node++) {
            assert_true(fabs((double)blame_of(summary, textf("n%u", node)) - blame[0][node]) <= 1);
            assert_true(fabs((double)time_of_row(summary->starved, textf("n%u", node)) - blame[1][node]) <=
                        1);
        }
    }
}

static void very_many_waits_on_several_are_sampled_and_say_so(UNUSED void **state)
{
    enum { STANDING = 3000, TICKS = 6000 };
    tracker = open_tracker("--stats-file s.json");
    for (unsigned i = 0; i < STANDING; i++)
        wait_on(textf("port%u", i), SIMTRACK_WAIT_STALLED, "bank0", "bank1");
    for (uint64_t tick = 0; tick < TICKS; until(++tick))
        (tick % 100 < 50 ? simtrack_block(at("bank1"), at(tick % 2 ? "odd" : "even"), NULL)
                         : simtrack_unblock(at("bank1")));
    const struct summary *summary = close_and_load(tracker);
    assert_non_null(find_row(summary->caveats, "sampled_waits"));
    assert_near(time_in_rows(summary->blame), STANDING * TICKS + TICKS / 2.0, 0);
    assert_near(blame_of(summary, "bank0"), STANDING * TICKS / 2.0, 1e-6);
    assert_near(blame_of(summary, "bank1"), STANDING * TICKS / 4.0, 0.15);
}

static void a_wait_on_very_many_survives_both_formats(UNUSED void **state)
{
    tracker = open_tracker(EVERY_OUTPUT);
    simtrack_entity *banks[SIMTRACK_MAX_TARGETS];
    for (unsigned i = 0; i < SIMTRACK_MAX_TARGETS; i++)
        banks[i] = i ? at(textf("bank%u", i)) : NULL;
    simtrack_wait_begin(at("port"), SIMTRACK_WAIT_STALLED, banks, SIMTRACK_MAX_TARGETS, "busy");
    until(SIMTRACK_MAX_TARGETS);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker)
        assert_true(summary->blame->len == SIMTRACK_MAX_TARGETS && blame_of(summary, "port") == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_tick_is_shared_among_waits_and_then_among_targets),
        TEST(starvation_is_no_back_pressure),
        TEST(a_stall_that_is_passed_on_late_belongs_to_its_cause),
        TEST(a_debt_lapses_when_its_entity_runs_empty_or_is_long_left_alone),
        TEST(a_debt_is_paid_once_and_to_each_of_its_causes),
        TEST(the_blame_moves_with_the_bottleneck),
        TEST(shares_equal_those_of_a_plain_walk),
        TEST(very_many_waits_on_several_are_sampled_and_say_so),
        TEST(a_wait_on_very_many_survives_both_formats),
    };
    return RUN_TESTS(tests);
}
