/* What is a deadlock or a hang, and what only looks like one. */
#include <signal.h>
#include <stdlib.h>

#include "stats/common.h"

enum { NODES = 7, MOST_WAITS = 2 };

/* A wait is a set of targets, a bit each. */
struct graph {
    unsigned waits[NODES][MOST_WAITS]; /* 0 for none */
    bool is_starved[NODES][MOST_WAITS];
};

/* Releases whoever can be, until no one can. Returns the rest. */
static unsigned never_released(const struct graph *graph)
{
    unsigned released = 1U << NODES; /* which stands for NULL */
    for (unsigned round = 0; round < NODES; round++) {
        for (unsigned node = 0; node < NODES; node++) {
            bool can_move = true;
            for (unsigned wait = 0; wait < MOST_WAITS; wait++)
                can_move &= !graph->waits[node][wait] || (graph->waits[node][wait] & released);
            released |= (unsigned)can_move << node;
        }
    }
    return ~released & ((1U << NODES) - 1);
}

/* Those that lie on a round trip of waits that can never end, of which one is stalled. */
static unsigned deadlocked(const struct graph *graph)
{
    unsigned held = never_released(graph), reach[NODES] = {0}, found = 0;
    for (unsigned node = 0; node < NODES; node++)
        for (unsigned wait = 0; wait < MOST_WAITS; wait++)
            reach[node] |= graph->waits[node][wait] & ~held ? 0 : graph->waits[node][wait];
    for (unsigned via = 0; via < NODES; via++)
        for (unsigned node = 0; node < NODES; node++)
            reach[node] |= reach[node] >> via & 1 ? reach[via] : 0;
    for (unsigned node = 0; node < NODES; node++) {
        unsigned round_trip = 0;
        for (unsigned other = 0; other < NODES; other++)
            round_trip |= (reach[node] >> other & reach[other] >> node & 1) << other;
        for (unsigned wait = 0; wait < MOST_WAITS; wait++)
            if (!graph->is_starved[node][wait] && !(graph->waits[node][wait] & ~held) &&
                (graph->waits[node][wait] & round_trip))
                found |= round_trip;
    }
    return found;
}

static void begin_waits(simtrack_tracker *tracker, struct rng *rng, bool may_starve, struct graph *graph)
{
    for (unsigned node = 0; node < NODES; node++) {
        for (unsigned wait = 0; wait < MOST_WAITS && rng_below(rng, 10) < (wait ? 2U : 8U); wait++) {
            simtrack_entity *on[3];
            size_t count = 1 + rng_below(rng, 3);
            for (size_t i = 0; i < count; i++) {
                unsigned target = rng_one_in(rng, 30) ? NODES : (unsigned)rng_below(rng, NODES);
                graph->waits[node][wait] |= 1U << target;
                on[i] = target == NODES ? NULL : entity_in(tracker, textf("%u", target));
            }
            graph->is_starved[node][wait] = may_starve && !rng_one_in(rng, 4);
            simtrack_wait_begin(entity_in(tracker, textf("%u", node)),
                                graph->is_starved[node][wait] ? SIMTRACK_WAIT_STARVED : SIMTRACK_WAIT_STALLED,
                                on, count, NULL);
            simtrack_set_time(tracker, simtrack_now(tracker) + rng_below(rng, 2));
        }
    }
}

static void deadlocks_are_those_of_a_reference_that_tries_to_release_everyone(UNUSED void **state)
{
    unsigned verdicts[2] = {0};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        struct rng rng = {seed};
        struct graph graph = {0};
        simtrack_tracker *tracker = open_tracker("--stats-file s.json");
        begin_waits(tracker, &rng, seed % 2, &graph);
        unsigned expected = deadlocked(&graph), found = 0;
        simtrack_wait_stats stats;
        assert_true(simtrack_stats_waits(tracker, entity_in(tracker, "0"), &stats, sizeof stats));
        assert_int_equal(stats.deadlocked, expected & 1);
        const struct summary *summary = close_and_load(tracker);
        FOR_EACH_ITEM (const struct cycle_row, cycle, summary->cycles)
            FOR_EACH_ITEM (const struct member_row, member, cycle->members)
                found |= 1U << (*member->path - '0');
        assert_int_equal(found, expected);
        if (seed % 2 == 0)
            assert_int_equal(summary->deadlock != NULL, never_released(&graph) != 0);
        verdicts[expected != 0]++;
    }
    assert_true(verdicts[0] > 200 && verdicts[1] > 200);
}

/* Each waits for the other for 2 cycles in 4, and then for `last` more. With `polls`, each says so anew every
 * tick. */
static const struct summary *exchange(unsigned rounds, uint64_t last, simtrack_wait_kind reply, bool polls)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *cpu = entity_in(tracker, "cpu"), *memory = entity_in(tracker, "memory");
    simtrack_wait wait = 0;
    for (uint64_t tick = 0, healthy = 4 * (uint64_t)rounds + 2; tick < healthy + last;
         simtrack_set_time(tracker, ++tick)) {
        if (polls || (tick < healthy && tick % 4 == 0))
            simtrack_unblock(cpu);
        if (tick >= healthy || tick % 4 != 0)
            simtrack_block(cpu, memory, "request");
        if (tick < healthy && tick % 4 == 1)
            simtrack_wait_end(memory, wait);
        else if (tick <= healthy && (!tick || tick % 4 == 2))
            wait = simtrack_wait_begin(memory, reply, &cpu, 1, "reply");
    }
    return close_and_load(tracker);
}

static void a_cycle_that_keeps_clearing_is_no_deadlock_until_it_stands_far_longer(UNUSED void **state)
{
    for (unsigned i = 0; i < 4; i++) {
        simtrack_wait_kind reply = i % 2 ? SIMTRACK_WAIT_STARVED : SIMTRACK_WAIT_STALLED;
        const struct summary *summary = exchange(20, 5, reply, i / 2);
        assert_null(summary->deadlock);
        assert_int_equal(ITEM(summary->recurring_cycles, struct cycle_row, 0)->longest_before, 2);
        summary = exchange(20, 50, reply, i / 2);
        assert_int_equal(ITEM(summary->cycles, struct cycle_row, 0)->since, 82);
        assert_non_null(exchange(0, 1, reply, i / 2)->deadlock);
    }
}

static void a_wait_with_a_live_way_out_blames_that(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    simtrack_entity *a = entity_in(tracker, "a"),
                    *ways[] = {entity_in(tracker, "b"), entity_in(tracker, "escape")};
    simtrack_wait_begin(a, SIMTRACK_WAIT_STALLED, ways, 2, "no channel");
    simtrack_block(ways[0], a, "no credit");
    simtrack_set_time(tracker, 15);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker)
        assert_true(!summary->deadlock && !summary->recurring_cycles && blame_of(summary, "escape") == 30);
}

/* A request starts every 10 ticks and takes 35. The one numbered `lost` stays in the memory. */
static void serve(simtrack_tracker *tracker, unsigned count, unsigned lost)
{
    simtrack_entity *core = entity_in(tracker, "core"), *memory = entity_in(tracker, "memory");
    simtrack_object requests[4];
    for (unsigned n = 1; n <= count; n++) {
        simtrack_set_time(tracker, 10 * (uint64_t)n);
        requests[n % 4] = simtrack_object_new(core, "load", 8);
        simtrack_object_arg(core, requests[n % 4], simtrack_arg_hex("address", n));
        simtrack_enter(memory, requests[n % 4]);
        if (n == lost)
            simtrack_block(core, memory, "no reply");
        simtrack_set_time(tracker, 10 * (uint64_t)n + 5);
        if (n > 3 && n - 3 != lost)
            simtrack_object_end(core, requests[(n - 3) % 4]);
    }
}

static void a_lost_request_is_a_hang_and_those_in_flight_are_not(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    serve(tracker, 200, 16);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        const struct journey_row *stuck = ITEM(summary->stuck, struct journey_row, 0);
        assert_true(summary->stuck->len == 4 && summary->last_finish == 2005 && !stuck[1].is_hung);
        assert_true(stuck->is_hung && stuck->id == 16 && stuck->ticks == 2005 - 160);
        assert_string_equal(((const struct named_text *)row_of(stuck->args, "address"))->text, "0x10");
        assert_true(((const struct hop_row *)row_of(stuck->hops, "memory"))->is_open);
        assert_string_equal(((const struct member_row *)row_of(stuck->waits, "core"))->reason, "no reply");
    }
    assert_contains(SIMTRACK("report", "s.json").out,
                    "1ns.\n\nHang: load 16 is stuck in memory since 160 ns");
    tracker = open_tracker("--stats-file s.json");
    serve(tracker, 200, 0);
    assert_int_equal(close_and_load(tracker)->stuck->len, 3);
    assert_lacks(SIMTRACK("report", "s.json").out, "Hang");
}

static void objects_that_are_meant_to_last_are_no_hang_and_hide_none(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json --stats-slowest 3");
    for (int i = 0; i < 20; i++)
        simtrack_enter(entity_in(tracker, "cache"),
                       simtrack_object_new(entity_in(tracker, "cache"), "line", 64));
    serve(tracker, 200, 16);
    const struct summary *summary = close_and_load(tracker);
    assert_int_equal(summary->stuck->len, 4);
    FOR_EACH_ITEM (const struct journey_row, stuck, summary->stuck)
        assert_int_equal(stuck->is_hung, !strcmp(stuck->kind, "load"));
}

static void what_is_alive_at_a_windows_end_or_ends_in_a_pause_is_no_hang(UNUSED void **state)
{
    simtrack_tracker *tracker =
        open_tracker(EVERY_OUTPUT "--stats-until 1502 --perfetto-until 1502 --text-until 1502");
    simtrack_object early = simtrack_object_new(entity_in(tracker, "core"), "load", 8);
    simtrack_pause(tracker);
    simtrack_object_end(entity_in(tracker, "core"), early);
    simtrack_set_time(tracker, 5);
    simtrack_resume(tracker);
    serve(tracker, 200, 0);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_int_equal(summary->stuck->len, 4);
        FOR_EACH_ITEM (const struct journey_row, stuck, summary->stuck)
            assert_true(!stuck->is_hung && ITEM(stuck->hops, struct hop_row, 0)->is_open);
    }
}

static void hang_and_abort(UNUSED void *unused)
{
    serve(open_tracker("--stats-file s.json"), 200, 16);
    abort();
}

static void a_run_that_is_killed_still_names_what_is_stuck(UNUSED void **state)
{
    assert_int_equal(run_function(hang_and_abort, NULL).signal, SIGABRT);
    const struct journey_row *stuck = ITEM(load_summary("s.json")->stuck, struct journey_row, 0);
    assert_true(stuck->is_hung && stuck->id == 16 && stuck->args->len == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(deadlocks_are_those_of_a_reference_that_tries_to_release_everyone),
        TEST(a_cycle_that_keeps_clearing_is_no_deadlock_until_it_stands_far_longer),
        TEST(a_wait_with_a_live_way_out_blames_that),
        TEST(a_lost_request_is_a_hang_and_those_in_flight_are_not),
        TEST(objects_that_are_meant_to_last_are_no_hang_and_hide_none),
        TEST(what_is_alive_at_a_windows_end_or_ends_in_a_pause_is_no_hang),
        TEST(a_run_that_is_killed_still_names_what_is_stuck),
    };
    return RUN_TESTS(tests);
}
