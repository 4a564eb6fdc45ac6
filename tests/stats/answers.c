/* Blame, deadlocks and the slowest journeys; and the figures against the real Perfetto's SQL. */
#include <inttypes.h>

#include "stats/common.h"

static const struct summary *run_model(const char *model, const char *options)
{
    assert_status(RUN("sh", "-c", textf("\"$0\" --stats-file s.json %s", options),
                      build_path(textf("models/%s", model))),
                  0);
    return load_summary("s.json");
}

static void the_mesh_has_its_hot_spot_named(UNUSED void **state)
{
    const struct summary *summary = run_model("mesh", "");
    const struct time_row *blame = ITEM(summary->blame, struct time_row, 0);
    assert_string_equal(blame[0].path, "mesh::node_1_1::memory");
    assert_true(blame[0].ticks > 4 * blame[1].ticks);
    assert_null(summary->deadlock);
    assert_null(summary->caveats);
}

static void the_ring_has_its_cycle_named(UNUSED void **state)
{
    const struct summary *summary = run_model("ring", "");
    const struct cycle_row *cycle = ITEM(summary->cycles, struct cycle_row, 0);
    assert_int_equal(summary->deadlock->len, 12);
    assert_true(cycle->since > 0 && cycle->since < summary->until && !cycle->or_earlier);
    for (unsigned station = 0; station < 4; station++) {
        const char *buffer = textf("ring::station%u::router::through::buffer", station);
        const struct member_row *member = row_of(cycle->members, buffer);
        assert_true(member->occupancy == 2 && member->holds->len == 2);
        assert_string_equal(*ITEM(summary->deadlock, const char *, (3 * station + 11) % 12), buffer);
    }
    assert_null(run_model("ring", "--bubble --packets 100")->deadlock);
}

static void a_chain_passes_through_a_hidden_link_and_a_cycle_takes_no_blame(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json --stats-filter link=off --stats-until 100");
    simtrack_entity *root = simtrack_root(tracker), *source = simtrack_entity_new(root, "source");
    simtrack_entity *link = simtrack_entity_new(root, "link"), *sink = simtrack_entity_new(root, "sink");
    simtrack_block(source, link, "full");
    simtrack_set_time(tracker, 10);
    simtrack_block(link, sink, "full");
    simtrack_enter(sink, simtrack_object_new(source, "read", 8));
    simtrack_set_time(tracker, 30);
    simtrack_block(sink, link, "reply");
    simtrack_set_time(tracker, 60);
    simtrack_block(sink, link, "still the reply");
    simtrack_set_time(tracker, 200);
    const struct summary *summary = close_and_load(tracker);
    assert_true(blame_of(summary, "link") == 10 && blame_of(summary, "sink") == 40);
    assert_int_equal(summary->cycle_ticks, 3 * 70);
    const struct cycle_row *cycle = ITEM(summary->cycles, struct cycle_row, 0);
    const struct member_row *members = ITEM(cycle->members, struct member_row, 0);
    assert_true(cycle->since == 30 && cycle->members->len == 2 && members[0].occupancy == NO_AMOUNT);
    assert_string_equal(members[1].reason, "still the reply");
    assert_string_equal(ITEM(members[1].holds, struct held_row, 0)->kind, "read");
}

enum { STAGES = 3, SLOW_TICKS = 900, GAP = 7 };

static void send_requests(simtrack_tracker *tracker, unsigned count, unsigned slow_one)
{
    simtrack_entity *top = simtrack_entity_new(simtrack_root(tracker), "top"), *stages[STAGES];
    for (unsigned i = 0; i < STAGES; i++)
        stages[i] = simtrack_entity_new(top, textf("stage[%u]'s", i));
    simtrack_entity *bystander = simtrack_entity_new(top, "bystander");
    struct rng rng = {11};
    uint64_t now = 0;
    for (unsigned n = 1; n <= count; n++) {
        simtrack_object request = simtrack_object_new(top, "request", 64);
        simtrack_set_occupancy(bystander, n % 2);
        for (unsigned i = 0; i < STAGES; i++) {
            simtrack_enter(stages[i], request);
            simtrack_set_time(tracker, now += n == slow_one && i == 1 ? SLOW_TICKS : 10 + rng_below(&rng, 3));
            simtrack_exit(stages[i], request);
        }
        if (n == slow_one || n == slow_one + 1)
            simtrack_set_time(tracker, now += n == slow_one ? GAP : 10 * SLOW_TICKS);
        (n == slow_one + 1 ? simtrack_object_drop : simtrack_object_end)(top, request);
    }
}

static void one_slow_request_in_a_million_is_found_with_its_hop(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    send_requests(tracker, 1000000, 654321);
    const struct summary *summary = close_and_load(tracker);
    const struct journey_row *slowest = ITEM(summary->slowest, struct journey_row, 0);
    const struct hop_row *hops = ITEM(slowest->hops, struct hop_row, 0);
    assert_true(summary->slowest->len == 10 && slowest->id == 654321 && slowest->hops->len == STAGES);
    assert_string_equal(hops[1].path, "top::stage[1]'s");
    assert_true(hops[1].ticks == SLOW_TICKS && hops[1].median == 11 && slowest->median == 33);
    assert_int_equal(slowest->unaccounted_ticks, GAP);
    assert_int_equal(slowest->ticks, hops[0].ticks + SLOW_TICKS + hops[2].ticks + GAP);
    assert_int_equal(slowest[1].ticks, 36);
}

static void the_suggested_options_trace_just_that_journey(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    send_requests(tracker, 100, 40);
    tracker = open_tracker(ITEM(close_and_load(tracker)->slowest, struct journey_row, 0)->trace_options);
    send_requests(tracker, 100, 40);
    close_tracker(tracker);
    assert_perfetto("trace.pftrace", "SELECT count(*), max(dur) FROM timeline WHERE object = 40", "3,900",
                    "SELECT count(*) FROM timeline WHERE object NOT BETWEEN 39 AND 41", "0",
                    "SELECT count(*) FROM samples WHERE path LIKE '%bystander%'", "0");
}

static void a_journey_with_too_many_hops_keeps_the_longest(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *ring = simtrack_entity_new(simtrack_root(tracker), "ring");
    simtrack_object token = simtrack_object_new(ring, "token", 0);
    for (int i = 0; i < 10000; i++) {
        simtrack_enter(ring, token);
        simtrack_set_time(tracker, simtrack_now(tracker) + (i == 9000 ? 501 : 1));
        simtrack_exit(ring, token);
    }
    simtrack_object_end(ring, token);
    const struct journey_row *journey = ITEM(close_and_load(tracker)->slowest, struct journey_row, 0);
    assert_true(journey->hops->len == 4096 && journey->pooled_hops == 5904 && !journey->unaccounted_ticks);
    assert_int_equal(ITEM(journey->hops, struct hop_row, 4095)->ticks, 501);
}

/* Requests go from the west to the east and back. With two trackers, each side is a process's. */
static void exchange(simtrack_tracker *const trackers[2])
{
    simtrack_entity *sides[2] = {simtrack_entity_at(simtrack_root(trackers[0]), "chip::west"),
                                 simtrack_entity_at(simtrack_root(trackers[1]), "chip::east")};
    struct rng rng = {5};
    for (uint64_t n = 0, now = 0; n < 200; n++) {
        simtrack_object request = simtrack_object_new(sides[0], "request", 32);
        for (int hop = 0; hop < 3; hop++) {
            simtrack_entity *side = sides[hop % 2];
            if (hop && trackers[0] != trackers[1])
                request = simtrack_object_import(side, "request", 32,
                                                 simtrack_object_export(sides[(hop + 1) % 2], request));
            simtrack_enter(side, request);
            now += 1 + rng_below(&rng, 500);
            simtrack_set_time(trackers[0], now);
            simtrack_set_time(trackers[1], now);
            simtrack_exit(side, request);
        }
        simtrack_object_end(sides[0], request);
    }
}

static void merged_processes_give_the_figures_of_one(UNUSED void **state)
{
    simtrack_tracker *one = open_tracker("--stats-file one.json");
    simtrack_tracker *two[] = {open_tracker("--perfetto-file west.pftrace --stats-file s.json"),
                               open_tracker("--perfetto-file east.pftrace")};
    exchange((simtrack_tracker *[]){one, one});
    exchange(two);
    close_tracker(one);
    close_tracker(two[1]);
    const struct summary *west = close_and_load(two[0]);
    assert_null(west->slowest);
    assert_non_null(find_row(west->caveats, "exported"));

    const char *simtrack = build_path("simtrack");
    assert_status(RUN(simtrack, "merge", "west.pftrace", "east.pftrace", "--perfetto-file", "both.pftrace"),
                  0);
    assert_status(RUN(simtrack, "diff", "one.json", "both.pftrace"), 0);
    assert_status(RUN(simtrack, "report", "both.pftrace", "-o", "both.json"), 0);
    const struct summary *both = load_summary("both.json");
    assert_null(both->caveats);
    assert_int_equal(ITEM(both->slowest, struct journey_row, 0)->hops->len, 3);
}

/* Calls `check` on the cells of each row of CSV. */
static void check_rows(const struct summary *summary, const char *rows, guint at_least,
                       void (*check)(const struct summary *summary, char **cells))
{
    g_auto(GStrv) lines = g_strsplit(rows, "\n", 0);
    assert_true(g_strv_length(lines) >= at_least);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", 0);
        check(summary, cells);
    }
}

#define CELL(index) g_ascii_strtod(cells[index], NULL)

static void check_durations(const simtrack_durations *durations, char **cells)
{
    assert_near(durations->count, CELL(0), 0);
    assert_near(durations->mean, CELL(1), 1e-12);
    assert_near(durations->max, CELL(2), 0);
    assert_near(durations->p50, CELL(3), 0.01);
    assert_near(durations->p99, CELL(4), 0.01);
}

static void check_residence(const struct summary *summary, char **cells)
{
    check_durations(&((const struct entity_row *)row_of(summary->entities, cells[0]))->figures.residence,
                    cells + 2);
}

static void check_blocks(const struct summary *summary, char **cells)
{
    const struct entity_row *row = row_of(summary->entities, cells[0]);
    check_durations(&((const struct activity_row *)row_of(row->blocked, cells[1]))->figures.duration,
                    cells + 2);
}

static void check_activities(const struct summary *summary, char **cells)
{
    const struct lane_row *row = row_of(summary->lanes, cells[0]);
    check_durations(&((const struct activity_row *)row_of(row->activities, cells[1]))->figures.duration,
                    cells + 2);
}

static void check_counter(const struct summary *summary, char **cells)
{
    if (!g_str_has_suffix(cells[0], "::occupancy")) {
        const struct monitor_row *row = row_of(summary->monitors, cells[0]);
        bool is_sampled = row->samples.count;
        assert_near(is_sampled ? row->samples.mean : row->figures.mean * (double)row->figures.ticks,
                    CELL(is_sampled ? 5 : 1), 1e-9);
        assert_near(is_sampled ? row->samples.max : row->figures.max, CELL(2), 0);
        assert_near(is_sampled ? row->samples.min : row->figures.min, CELL(3), 0);
        return;
    }
    *g_strrstr(cells[0], "::") = '\0';
    const struct entity_row *row = row_of(summary->entities, cells[0]);
    assert_near(row->figures.mean_occupancy * (double)summary->ticks, CELL(1), 1e-12);
    assert_near(row->figures.max_occupancy, CELL(2), 0);
    assert_near(summary->ticks - row->figures.empty_ticks, CELL(4), 0);
}

/* For each `owner` and `label`: the count, mean, maximum and two percentiles of the durations. */
static const char *durations_query(const char *owner, const char *label, const char *condition)
{
    return textf(
        "SELECT owner, label, n, avg(dur), max(dur), min(iif(place * 100 >= n * 50, dur, NULL)),"
        " min(iif(place * 100 >= n * 99, dur, NULL)) FROM ("
        "SELECT *, row_number() OVER (PARTITION BY owner, label ORDER BY dur) AS place,"
        " count(*) OVER (PARTITION BY owner, label) AS n FROM ("
        "SELECT %s AS owner, %s AS label, dur FROM timeline WHERE dur >= 0 AND %s)) GROUP BY owner, label",
        owner, label, condition);
}

static void figures_agree_with_perfettos_sql(UNUSED void **state)
{
    const struct summary *summary = run_model("mesh", "--perfetto --packets 80");
    const char *const *rows = PERFETTO_QUERY(
        "trace.pftrace", durations_query("replace(path, '::objects', '')", "'any'", "path LIKE '%::objects'"),
        durations_query("replace(path, '::blocked', '')", "name", "path LIKE '%::blocked'"),
        durations_query("path", "name", "path LIKE '%::state'"),
        textf("SELECT path, sum(value * ticks), max(value), min(value), sum((value > 0) * ticks), avg(value) "
              "FROM ("
              "SELECT path, value, lead(ts, 1, %" PRIu64
              ") OVER (PARTITION BY path ORDER BY ts, id) - ts AS ticks"
              " FROM samples) GROUP BY path",
              summary->until));
    check_rows(summary, rows[0], 100, check_residence);
    check_rows(summary, rows[1], 50, check_blocks);
    check_rows(summary, rows[2], 32, check_activities);
    check_rows(summary, rows[3], 200, check_counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_mesh_has_its_hot_spot_named),
        TEST(the_ring_has_its_cycle_named),
        TEST(a_chain_passes_through_a_hidden_link_and_a_cycle_takes_no_blame),
        TEST(one_slow_request_in_a_million_is_found_with_its_hop),
        TEST(the_suggested_options_trace_just_that_journey),
        TEST(a_journey_with_too_many_hops_keeps_the_longest),
        TEST(merged_processes_give_the_figures_of_one),
        TEST(figures_agree_with_perfettos_sql),
    };
    return RUN_TESTS(tests);
}
