/* Where an object's life goes: nested stays, children, late stays, classes, the tail and --stats-follow. */
#include <inttypes.h>

#include "stats/common.h"

enum { PLACES = 5, LIVE = 6, MOST_OBJECTS = 400, NO_PARENT = MOST_OBJECTS };

static const char *const kinds[] = {"packet", "flit"};

struct life {
    simtrack_object handle;
    unsigned parent;
    uint64_t begin, end;
};

struct visit {
    unsigned object, place;
    uint64_t begin, end; /* UINT64_MAX while it is open */
};

struct run {
    struct rng rng;
    simtrack_tracker *tracker;
    simtrack_entity *places[PLACES];
    struct life lives[MOST_OBJECTS];
    unsigned count, live[LIVE]; /* each is an index plus 1, or 0 */
    GArray *visits;             /* in the order in which they were told */
};

static uint64_t a_while_ago(struct run *run, uint64_t earliest)
{
    uint64_t now = simtrack_now(run->tracker);
    return rng_one_in(&run->rng, 5) ? now - rng_below(&run->rng, MIN(now - earliest, 20) + 1) : now;
}

static void make(struct run *run, unsigned *live)
{
    unsigned parent = run->live[rng_below(&run->rng, LIVE)];
    struct life *life = &run->lives[run->count];
    *life = (struct life){.parent = parent ? parent - 1 : NO_PARENT,
                          .begin = parent ? simtrack_now(run->tracker) : a_while_ago(run, 0)};
    life->handle = parent
                       ? simtrack_object_new_child(run->places[0], kinds[1], 8, run->lives[parent - 1].handle)
                       : simtrack_object_new_at(run->places[0], kinds[0], 8, life->begin);
    simtrack_object_arg(run->places[0], life->handle, simtrack_arg_uint("core", run->count % 3));
    *live = ++run->count;
}

static void finish(struct run *run, unsigned *live)
{
    struct life *life = &run->lives[*live - 1];
    life->end = simtrack_now(run->tracker);
    FOR_EACH_ITEM (struct visit, visit, run->visits)
        if (visit->object == *live - 1)
            visit->end = MIN(visit->end, life->end);
    simtrack_object_end(run->places[0], life->handle);
    *live = 0;
}

static void come_or_go(struct run *run, unsigned object, unsigned place)
{
    simtrack_object handle = run->lives[object].handle;
    FOR_EACH_ITEM (struct visit, visit, run->visits) {
        if (visit->object == object && visit->place == place && visit->end == UINT64_MAX) {
            simtrack_exit_at(run->places[place], handle, visit->end = a_while_ago(run, visit->begin));
            return;
        }
    }
    struct visit visit = {object, place, a_while_ago(run, run->lives[object].begin), UINT64_MAX};
    if (rng_one_in(&run->rng, 4))
        simtrack_stay(run->places[place], handle, visit.begin, visit.end = a_while_ago(run, visit.begin));
    else
        simtrack_enter_at(run->places[place], handle, visit.begin);
    APPEND(run->visits, visit);
}

static void play(struct run *run, uint64_t seed, const char *options)
{
    *run = (struct run){.rng = {seed}, .tracker = open_tracker(options)};
    for (unsigned i = 0; i < PLACES; i++)
        run->places[i] = entity_in(run->tracker, textf("p%u", i));
    for (unsigned step = 0; step < 2 * MOST_OBJECTS; step++) {
        unsigned *live = &run->live[rng_below(&run->rng, LIVE)];
        simtrack_set_time(run->tracker, simtrack_now(run->tracker) + rng_below(&run->rng, 3));
        if (!*live)
            make(run, live);
        else if (rng_one_in(&run->rng, 6))
            finish(run, live);
        else
            come_or_go(run, *live - 1, (unsigned)rng_below(&run->rng, PLACES));
    }
    for (unsigned i = 0; i < LIVE; i++)
        if (run->live[i])
            finish(run, &run->live[i]);
}

static bool descends_from(const struct run *run, unsigned object, unsigned ancestor)
{
    while (object != ancestor && object != NO_PARENT)
        object = run->lives[object].parent;
    return object == ancestor;
}

/* Tick by tick. The last place is no entity. */
static void add_own_time(const struct run *run, unsigned object, uint64_t ticks[PLACES + 1])
{
    for (uint64_t tick = run->lives[object].begin; tick < run->lives[object].end; tick++) {
        const struct visit *last = NULL;
        FOR_EACH_ITEM (const struct visit, visit, run->visits)
            if (visit->begin <= tick && tick < visit->end && (!last || visit->begin >= last->begin) &&
                descends_from(run, visit->object, object))
                last = visit;
        ticks[last ? last->place : PLACES]++;
    }
}

static void assert_breakdown(const GArray *found, const uint64_t expected[PLACES + 1])
{
    for (unsigned place = 0; place <= PLACES; place++)
        assert_int_equal(time_of_row(found, place < PLACES ? textf("p%u", place) : ""), expected[place]);
}

static void check_slowest(const struct run *run, const struct summary *summary)
{
    bool has_family[MOST_OBJECTS] = {0};
    FOR_EACH_ITEM (const struct journey_row, journey, summary->slowest) {
        uint64_t expected[PLACES + 1] = {0}, found[PLACES + 1] = {[PLACES] = journey->unaccounted_ticks};
        unsigned first = (unsigned)journey->id - 1;
        add_own_time(run, first, expected);
        FOR_EACH_ITEM (const struct hop_row, hop, journey->hops)
            found[hop->path[1] - '0'] += hop->own_ticks;
        assert_memory_equal(found, expected, sizeof found);
        while (run->lives[first].parent != NO_PARENT)
            first = run->lives[first].parent;
        assert_false(has_family[first]);
        has_family[first] = true;
    }
}

static void breakdowns_equal_a_count_of_every_tick(UNUSED void **state)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct run run;
        play(&run, seed, EVERY_OUTPUT "--stats-by core");
        const struct summary *summary = close_and_load(run.tracker);
        uint64_t by_kind[2][PLACES + 1] = {0}, by_class[2][3][PLACES + 1] = {0};
        for (unsigned i = 0; i < run.count; i++) {
            add_own_time(&run, i, by_kind[run.lives[i].parent != NO_PARENT]);
            add_own_time(&run, i, by_class[run.lives[i].parent != NO_PARENT][i % 3]);
        }
        FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds) {
            assert_breakdown(kind->breakdown, by_kind[!strcmp(kind->name, kinds[1])]);
            assert_near(time_in_rows(kind->breakdown), kind->figures.lifetime.total, 0);
        }
        assert_true(list_length(summary->classes) > 3);
        FOR_EACH_ITEM (const struct class_row, row, summary->classes)
            assert_breakdown(row->breakdown, by_class[!strcmp(row->kind, kinds[1])][*row->value - '0']);
        check_slowest(&run, summary);
        for (const char *const *file = every_output + 1; *file && seed < 10; file++)
            assert_string_equal(SIMTRACK("report", "--json", "--stats-by", "core", *file).out,
                                file_read("s.json", NULL));
        g_array_unref(run.visits);
    }
}

static void late_stays_have_their_true_times_in_perfetto(UNUSED void **state)
{
    static const char *const options[] = {"--perfetto", "--perfetto --time-unit 2ns"};
    for (uint64_t seed = 0; seed < 2; seed++) {
        struct run run;
        play(&run, seed, options[seed]);
        close_tracker(run.tracker);
        uint64_t begins = 0, lengths = 0;
        FOR_EACH_ITEM (const struct visit, visit, run.visits) {
            begins += (seed + 1) * visit->begin * (visit->object + 1);
            lengths += (seed + 1) * (visit->end - visit->begin) * (visit->object + 1);
        }
        assert_perfetto("trace.pftrace",
                        "SELECT count(*), max(depth), sum(ts * object), sum(dur * object) FROM timeline",
                        textf("%u,0,%" PRIu64 ",%" PRIu64, run.visits->len, begins, lengths));
        g_array_unref(run.visits);
    }
}

/* Between any two edges of a request's stays, the time goes to the one that began last. */
static const char own_time_query[] =
    "WITH stays AS MATERIALIZED (SELECT id, path, name, object, ts, ts + dur AS until FROM timeline"
    "   WHERE path GLOB '*::objects'),"
    " edges AS (SELECT object, name, ts FROM stays UNION SELECT object, name, until FROM stays),"
    " pieces AS (SELECT object, name, ts, lead(ts) OVER (PARTITION BY object ORDER BY ts) - ts AS ticks FROM "
    "edges),"
    " owners AS (SELECT pieces.name, ticks, path, row_number() OVER (PARTITION BY object, pieces.ts"
    "   ORDER BY stays.ts DESC, id DESC) AS place"
    "   FROM pieces JOIN stays USING (object) WHERE stays.ts <= pieces.ts AND pieces.ts < until)"
    " SELECT name, replace(path, '::objects', ''), sum(ticks) FROM owners WHERE place = 1 GROUP BY 1, 2";

static void check_against_sql(const struct summary *summary, guint at_least)
{
    g_auto(GStrv) lines = g_strsplit(PERFETTO_QUERY("trace.pftrace", own_time_query)[0], "\n", 0);
    guint rows = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", 0);
        const struct kind_row *kind = row_of(summary->kinds, cells[0]);
        assert_int_equal(time_of_row(kind->breakdown, cells[1]), g_ascii_strtoull(cells[2], NULL, 10));
    }
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        rows += kind->breakdown->len - (find_row(kind->breakdown, "") != NULL);
    assert_true(rows == g_strv_length(lines) && rows >= at_least);
}

static void breakdowns_agree_with_perfettos_sql(UNUSED void **state)
{
    assert_status(RUN(build_path("models/mesh"), "--packets", "30", "--perfetto", "--stats-file", "s.json"),
                  0);
    check_against_sql(load_summary("s.json"), 200);
    simtrack_tracker *tracker = open_tracker("--perfetto --stats-file s.json");
    struct rng rng = {3};
    for (uint64_t start = 0; start < 10000; start += 100) {
        simtrack_set_time(tracker, start);
        simtrack_object load = simtrack_object_new(entity_in(tracker, "core"), "load", 8);
        for (unsigned i = 0; i < PLACES; i++) {
            uint64_t begin = start + rng_below(&rng, 4) * 10;
            simtrack_stay(entity_in(tracker, textf("p%u", i)), load, begin, begin + rng_below(&rng, 60));
        }
        simtrack_object_end(entity_in(tracker, "core"), load);
    }
    check_against_sql(close_and_load(tracker), PLACES);
}

static void pass_through(simtrack_tracker *tracker, simtrack_object object, const char *path, uint64_t ticks)
{
    simtrack_move(entity_in(tracker, path), object);
    simtrack_set_time(tracker, simtrack_now(tracker) + ticks);
}

static void the_slow_hop_is_the_one_with_the_own_time(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json --stats-slowest 2");
    for (unsigned n = 0; n < 20; n++) {
        simtrack_object read = simtrack_object_new(entity_in(tracker, "port"), "read", 8);
        simtrack_enter(entity_in(tracker, "port"), read);
        simtrack_set_time(tracker, simtrack_now(tracker) + (n == 5 ? 55 : 5));
        simtrack_enter(entity_in(tracker, "memory"), read);
        simtrack_set_time(tracker, simtrack_now(tracker) + (n == 9 ? 800 : n == 5 ? 57 : 55));
        simtrack_object_end(entity_in(tracker, "port"), read);
    }
    close_tracker(tracker);
    const char *view = SIMTRACK("report", "s.json").out, *second = strstr(view, "2. read 6");
    assert_true(second && strstr(view, "memory  <- most") < second);
    assert_contains(second, "port  <- most");
}

/* With `places` for the rest, there are so many sums that the faster bands are merged. */
static void assert_tail(unsigned places)
{
    enum { COUNT = 100000 };
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    struct rng rng = {7};
    for (unsigned n = 0; n < COUNT; n++) {
        simtrack_object load = simtrack_object_new(simtrack_root(tracker), "load", 8);
        pass_through(tracker, load, "l1", 3);
        char path[16];
        g_snprintf(path, sizeof path, "bank%u", (unsigned)rng_below(&rng, places));
        pass_through(tracker, load, n % 100 == 42 ? "refresh" : path,
                     n % 100 == 42 ? 900 : rng_below(&rng, 300));
        simtrack_object_end(simtrack_root(tracker), load);
    }
    const struct kind_row *kind = row_of(close_and_load(tracker)->kinds, "load");
    assert_true(kind->tail_count == COUNT / 100 && kind->tail_breakdown->len == 2);
    assert_true(time_of_row(kind->tail_breakdown, "refresh") == 900 * kind->tail_count);
    assert_near(time_in_rows(kind->breakdown), kind->figures.lifetime.total, 0);
}

static void the_slowest_hundredth_shows_what_makes_the_tail(UNUSED void **state)
{
    assert_tail(4);
    assert_tail(2000);
}

static void a_parent_of_very_many_children_keeps_its_time_exact(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *dma = entity_in(tracker, "dma");
    simtrack_object copy = simtrack_object_new(dma, "copy", 0);
    simtrack_enter(dma, copy);
    simtrack_object token = simtrack_object_new_child(dma, "token", 0, copy);
    for (unsigned n = 0; n < 20000; n++) {
        simtrack_object beat = simtrack_object_new_child(dma, "beat", 8, copy);
        pass_through(tracker, beat, "bus", 2);
        simtrack_object_end(dma, beat);
        pass_through(tracker, token, "ring", 3);
        simtrack_exit(entity_in(tracker, "ring"), token);
        simtrack_set_time(tracker, simtrack_now(tracker) + 1);
    }
    simtrack_object_end(dma, copy);
    const struct summary *summary = close_and_load(tracker);
    const GArray *breakdown = ((const struct kind_row *)row_of(summary->kinds, "copy"))->breakdown;
    assert_true(time_of_row(breakdown, "bus") == 40000 && time_of_row(breakdown, "ring") == 60000);
    assert_true(time_of_row(breakdown, "dma") == 20000 && summary->slowest->len == 1);
}

static void a_journey_has_its_arguments_and_its_activities(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    simtrack_entity *router = entity_in(tracker, "router");
    simtrack_lane *lane = simtrack_lane_new(router, "events");
    simtrack_details packet = {.object = simtrack_object_new(router, "packet", 64)};
    simtrack_details flit = {.object = simtrack_object_new_child(router, "flit", 16, packet.object)};
    pass_through(tracker, flit.object, "router", 3);
    simtrack_instant_with(lane, "no_credit", &flit);
    simtrack_span_with(lane, "arbitrate", 4, 6, &packet);
    simtrack_set_time(tracker, 5);
    simtrack_activity retry = simtrack_begin_with(lane, "retry", &packet);
    simtrack_set_time(tracker, 35);
    simtrack_end(lane, retry);
    simtrack_set_time(tracker, 40);
    simtrack_object_arg(router, packet.object, simtrack_arg_int("dest", -5));
    simtrack_object_end(router, packet.object);
    simtrack_object_end(router, flit.object);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        const struct journey_row *journey = row_of(summary->slowest, "packet");
        const struct tied_row *tied = ITEM(journey->activities, struct tied_row, 0);
        assert_true(summary->slowest->len == 1 && journey->activities->len == 3);
        assert_string_equal(textf("%s %s %s", tied[0].name, tied[1].name, tied[2].name),
                            "no_credit arbitrate retry");
        assert_true(tied[2].begin == 5 && tied[2].ticks == 30);
        assert_string_equal(ITEM(journey->args, struct named_text, 0)->text, "-5");
        assert_string_equal(ITEM(journey->hops, struct hop_row, 0)->child_kind, "flit");
    }
}

static const struct summary *classes_by(const char *name)
{
    simtrack_tracker *tracker = open_tracker(textf("--stats-file s.json --stats-by %s", name));
    for (unsigned n = 0; n < 300; n++) {
        simtrack_entity *core = entity_in(tracker, n % 2 ? "cpu1" : "cpu0");
        simtrack_object load = simtrack_object_new(core, "load", 8);
        simtrack_object_arg(core, load, simtrack_arg_hex("address", n));
        pass_through(tracker, load, "llc", n % 2 ? 90 : 10);
        simtrack_object_end(core, load);
    }
    return close_and_load(tracker);
}

static void classes_go_by_creator_too_and_say_what_they_lack(UNUSED void **state)
{
    const struct summary *summary = classes_by("creator");
    const struct class_row *rows = ITEM(summary->classes, struct class_row, 0);
    assert_true(!summary->caveats && !strcmp(rows[1].value, "cpu1") && rows[1].lifetime.mean == 90);
    summary = classes_by("address");
    rows = ITEM(summary->classes, struct class_row, 0);
    assert_true(summary->classes->len == 257 && rows[256].is_pool && rows[256].lifetime.count == 44);
    assert_non_null(find_row(summary->caveats, "pooled"));
    assert_non_null(find_row(classes_by("adress")->caveats, "no_such_argument"));
}

/* A packet is wanted every 10 ticks, but each takes 25 in the network, and is made only when its turn comes.
 */
static const struct summary *saturate_a_link(const char *options)
{
    simtrack_tracker *tracker =
        open_tracker(textf("--stats-file s.json --stats-from 100 --stats-until 300 %s", options));
    simtrack_entity *source = entity_in(tracker, "source");
    for (uint64_t wanted = 0; wanted < 1000; wanted += 10) {
        simtrack_object packet = simtrack_object_new_at(source, "packet", 8, wanted);
        simtrack_stay(source, packet, wanted, simtrack_now(tracker));
        simtrack_object flit = simtrack_object_new_child(source, "flit", 8, packet);
        pass_through(tracker, flit, "link", 25);
        simtrack_object_end(source, flit);
        simtrack_object_end(source, packet);
    }
    return close_and_load(tracker);
}

static void objects_made_in_a_window_can_be_followed_to_their_end(UNUSED void **state)
{
    assert_int_equal(
        ((const struct kind_row *)row_of(saturate_a_link("")->kinds, "packet"))->figures.lifetime.count, 1);
    const struct summary *summary = saturate_a_link("--stats-follow --perfetto");
    const struct kind_row *packets = row_of(summary->kinds, "packet");
    /* Numbers 10 to 29, of which each waits 15 ticks longer than the one before. */
    assert_true(packets->figures.lifetime.count == 20 && packets->figures.lifetime.mean == 15 * 19.5 + 25);
    assert_true(time_of_row(packets->breakdown, "link") == 500 && !time_of_row(packets->breakdown, ""));
    assert_true(summary->ticks == 200 && !summary->stuck);
    assert_int_equal(((const struct entity_row *)row_of(summary->entities, "link"))->figures.entered, 8);
    assert_string_equal(
        SIMTRACK("report", "--json", "trace.pftrace", "--from", "100", "--until", "300", "--stats-follow")
            .out,
        file_read("s.json", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(breakdowns_equal_a_count_of_every_tick),
        TEST(late_stays_have_their_true_times_in_perfetto),
        TEST(breakdowns_agree_with_perfettos_sql),
        TEST(the_slow_hop_is_the_one_with_the_own_time),
        TEST(the_slowest_hundredth_shows_what_makes_the_tail),
        TEST(a_parent_of_very_many_children_keeps_its_time_exact),
        TEST(a_journey_has_its_arguments_and_its_activities),
        TEST(classes_go_by_creator_too_and_say_what_they_lack),
        TEST(objects_made_in_a_window_can_be_followed_to_their_end),
    };
    return RUN_TESTS(tests);
}
