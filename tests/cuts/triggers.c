/* What sets off a dump of the ring, and what the dump keeps. */
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cuts/picture.h"
#include "cuts/runs.h"

#define FIRST_DUMP "trace.000001.pftrace"
#define MARKS "SELECT path, ts, name FROM timeline WHERE name GLOB 'trigger:*'"
#define REQUESTS "SELECT min(ts), max(ts + dur), count(*) FROM timeline WHERE name = 'request'"

static simtrack_entity *entity(simtrack_tracker *tracker, const char *path)
{
    return simtrack_entity_at(simtrack_root(tracker), path);
}

/* A request from each tenth tick to the fifth after it. */
static void serve_until(simtrack_entity *queue, uint64_t until)
{
    simtrack_tracker *tracker = simtrack_entity_tracker(queue);
    for (uint64_t now = simtrack_now(tracker); now < until; now += 10) {
        simtrack_object request = simtrack_object_new(queue, "request", 0);
        simtrack_enter(queue, request);
        simtrack_set_time(tracker, now + 5);
        simtrack_object_end(queue, request);
        simtrack_set_time(tracker, now + 10);
    }
}

static simtrack_entity *open_queue(const char *options)
{
    remove_files();
    stderr_capture();
    return entity(open_run(options), "soc::queue");
}

/* Returns what the run printed. */
static const char *close_queue(simtrack_entity *queue, size_t dumps)
{
    close_run(simtrack_entity_tracker(queue));
    const char *printed = stderr_release();
    assert_int_equal(count_paths(numbered_files("trace")), dumps);
    return printed;
}

static void errors_in_one_window_give_one_dump_with_its_before_and_after(void **state UNUSED)
{
    simtrack_entity *queue = open_queue("--perfetto-ring 64K --perfetto-before 1us --perfetto-after 500");
    for (uint64_t tick = 100000; tick < 100300; tick += 100) {
        serve_until(queue, tick);
        SIMTRACK_ERROR(queue, "parity fault");
    }
    serve_until(queue, 100490);
    assert_false(file_exists(FIRST_DUMP));
    serve_until(queue, 100500);
    assert_true(file_exists(FIRST_DUMP));
    serve_until(queue, 200000);
    const char *printed = close_queue(queue, 1);
    assert_contains(printed,
                    "'" FIRST_DUMP "', set off at tick 100000: soc::queue logged an error: parity fault");
    assert_contains(printed, "inside another's window: 2");
    assert_perfetto(FIRST_DUMP, REQUESTS, "99000,100495,150", MARKS,
                    "soc::queue::log,100000,trigger: soc::queue logged an error: parity fault");
    struct outcome verdict = SIMTRACK("verify", FIRST_DUMP, "trace.pftrace");
    assert_status(verdict, 0);
    assert_contains(verdict.out, "trigger = at tick 100000");
}

static void a_call_is_a_trigger_with_no_limit(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-ring 1M --perfetto-before 100 --perfetto-after 50 --perfetto-dumps 0");
    for (uint64_t tick = 1000; tick <= 5000; tick += 1000) {
        serve_until(queue, tick);
        SIMTRACK_ERROR(queue, "no trigger");
        assert_true(simtrack_dump(simtrack_entity_tracker(queue), NULL));
    }
    serve_until(queue, 5020);
    close_queue(queue, 5);
    assert_perfetto(FIRST_DUMP, REQUESTS, "900,1045,15", MARKS,
                    "log,1000,trigger: the model called simtrack_dump");
    assert_perfetto("trace.000005.pftrace", REQUESTS, "4900,5015,12");
}

static void one_slow_request_in_ten_million_is_caught_whole(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-ring 16M --perfetto-trigger-age 1us --perfetto-dumps-only");
    simtrack_tracker *tracker = simtrack_entity_tracker(queue);
    serve_until(queue, 73000000);
    simtrack_object slow = simtrack_object_new(queue, "request", 0);
    simtrack_move(entity(tracker, "soc::l2"), slow);
    serve_until(queue, 73000200);
    simtrack_move(entity(tracker, "soc::dram"), slow);
    serve_until(queue, 73030000);
    simtrack_move(entity(tracker, "soc::bus"), slow);
    serve_until(queue, 73030010);
    simtrack_object_end(queue, slow);
    serve_until(queue, 100000000);
    close_queue(queue, 1);
    assert_false(file_exists("trace.pftrace"));
    assert_in_range(file_size(FIRST_DUMP), 1, 1000000);
    assert_perfetto(
        FIRST_DUMP, "SELECT path, ts, dur FROM timeline WHERE name = 'request' AND dur > 5 ORDER BY ts",
        "soc::l2::objects,73000000,200\nsoc::dram::objects,73000200,29800\nsoc::bus::objects,73030000,10",
        "SELECT count(*) FROM arrows", "2", MARKS,
        "log,73001001,\"trigger: request 7300001, last in soc::dram, is older than 1000 ticks\"");
    const char *report = SIMTRACK("report", FIRST_DUMP).out;
    assert_contains(report, "This dump was set off at tick 73001001: request 7300001");
    assert_contains(report, "request 7300001 took 30.01 us");
}

static void an_object_that_never_ends_fires_once_and_is_followed_until_the_ring_is_full(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-ring 64K --perfetto-trigger-age 100 --perfetto-trigger-kind load");
    simtrack_enter(queue, simtrack_object_new(queue, "fixture", 0));
    serve_until(queue, 50000);
    simtrack_enter(queue, simtrack_object_new(queue, "load", 0));
    serve_until(queue, 500000);
    assert_true(file_exists(FIRST_DUMP));
    assert_contains(close_queue(queue, 1), "the ring was full before that object had ended");
    assert_perfetto(FIRST_DUMP, "SELECT ts, dur FROM timeline WHERE name = 'load'", "50000,-1",
                    "SELECT min(ts), max(ts) > 55000 FROM timeline WHERE name = 'request'", "50000,1");
}

static void an_object_that_is_told_late_fires_at_its_end(void **state UNUSED)
{
    simtrack_entity *queue = open_queue("--perfetto-ring 1M --perfetto-trigger-age 100");
    serve_until(queue, 5000);
    simtrack_object late = simtrack_object_new_at(queue, "load", 0, 4000);
    simtrack_stay(queue, late, 4000, 5000);
    simtrack_object_end(queue, late);
    serve_until(queue, 9000);
    close_queue(queue, 1);
    assert_perfetto(FIRST_DUMP, "SELECT ts, dur FROM timeline WHERE name = 'load' AND dur", "4000,1000");
}

static void a_pause_is_no_hang_and_ages_nothing_that_ended_in_it(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-ring 1M --perfetto-trigger-age 100 --perfetto-trigger-hang 100");
    simtrack_tracker *tracker = simtrack_entity_tracker(queue);
    simtrack_object load = simtrack_object_new(queue, "load", 0);
    serve_until(queue, 50);
    simtrack_pause(tracker);
    simtrack_object_end(queue, load);
    serve_until(queue, 5000);
    simtrack_resume(tracker);
    serve_until(queue, 9000);
    assert_string_equal(close_queue(queue, 0), "");
}

static void a_run_with_no_such_object_does_not_pass_for_a_clean_one(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-ring 1M --perfetto-trigger-hang 100 --perfetto-trigger-kind typo");
    serve_until(queue, 1000);
    assert_contains(close_queue(queue, 0), "no object of the --perfetto-trigger-kind was recorded");
}

static void what_a_ring_or_the_limit_leaves_out_is_told(void **state UNUSED)
{
    simtrack_entity *queue = open_queue("--perfetto-ring 4K --perfetto-before 20us --perfetto-dumps 1");
    for (uint64_t tick = 30000; tick <= 90000; tick += 30000) {
        serve_until(queue, tick);
        SIMTRACK_ERROR(queue, "fault");
    }
    const char *printed = close_queue(queue, 1);
    assert_contains(printed, ", not 10000; give a larger --perfetto-ring");
    assert_contains(printed, "past the limit of --perfetto-dumps: 2");
}

static void end_with(void *how)
{
    simtrack_entity *queue =
        entity(open_run("--perfetto-ring 1M --perfetto-after 1us --perfetto-dumps-only"), "queue");
    serve_until(queue, 100);
    if (strstr(how, "error"))
        SIMTRACK_ERROR(queue, "fault");
    serve_until(queue, 200);
    if (strstr(how, "signal"))
        (void)raise(SIGTERM);
    if (strstr(how, "close"))
        close_run(simtrack_entity_tracker(queue));
}

static void a_run_writes_nothing_unless_a_trigger_fired_or_it_was_killed(void **state UNUSED)
{
    static const char *const endings[][2] = {{"close", NULL},
                                             {"exit", NULL},
                                             {"error, close", FIRST_DUMP},
                                             {"error, exit", FIRST_DUMP},
                                             {"signal", "trace.pftrace"},
                                             {"error, signal", "trace.pftrace"}};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        remove_files();
        file_write("trace.pftrace", "an earlier run's");
        run_function(end_with, (void *)endings[i][0]);
        assert_int_equal(file_exists("trace.pftrace") + file_exists(FIRST_DUMP), endings[i][1] != NULL);
        if (endings[i][1])
            assert_int_equal(count_occurrences(text_of(endings[i][1]), " enter"), 20);
    }
}

static void a_dump_that_cannot_be_cut_down_is_kept_whole(void **state UNUSED)
{
    simtrack_entity *queue =
        open_queue("--perfetto-file 100%%.pftrace --perfetto-ring 1M --perfetto-before 10");
    serve_until(queue, 100);
    assert_true(simtrack_dump(simtrack_entity_tracker(queue), NULL));
    assert_int_equal(count_occurrences(text_of("100%.000001.pftrace"), " enter"), 1);
    assert_int_equal(mkdir("100%.000002.pftrace.new", 0700), 0);
    serve_until(queue, 200);
    simtrack_error *error = NULL;
    assert_false(simtrack_dump(simtrack_entity_tracker(queue), &error));
    assert_contains(message_of(error), "down to its window");
    close_queue(queue, 0);
    assert_int_equal(count_occurrences(text_of("100%.000002.pftrace"), " enter"), 20);
}

static void a_recording_can_be_searched_by_triggers(void **state UNUSED)
{
    simtrack_entity *queue = open_queue("--perfetto-file whole.pftrace");
    serve_until(queue, 1000);
    simtrack_set_time(simtrack_entity_tracker(queue), 3000);
    serve_until(queue, 4000);
    close_queue(queue, 0);
    assert_status(SIMTRACK("convert", "whole.pftrace", "--perfetto-ring=1M", "--perfetto-trigger-hang=500",
                           "--perfetto-before=600", "--perfetto-dumps-only"),
                  0);
    assert_false(file_exists("trace.pftrace"));
    assert_perfetto(FIRST_DUMP, REQUESTS, "900,995,10", MARKS,
                    "log,1496,trigger: no object has finished since tick 995");
}

static void bad_options_are_refused(void **state UNUSED)
{
    assert_contains(refusal_of("--perfetto-after 5"), "--perfetto-after needs --perfetto-ring");
    assert_contains(refusal_of("--perfetto-ring 1M --perfetto-before soon"), "--perfetto-before: 'soon'");
    assert_contains(refusal_of("--perfetto-ring 1M --perfetto-trigger-kind load"),
                    "needs --perfetto-trigger-age");
    assert_contains(refusal_of("--perfetto-ring 1M --perfetto-trigger-age 5 --perfetto-dumps 0"),
                    "no trigger");
    assert_contains(refusal_of("--perfetto-ring 1M --perfetto-trigger-age 5 --perfetto-objects 9"),
                    "left out");
}

/* ---- Threads */

#define THREADS 4

static pthread_barrier_t meeting;
static simtrack_entity *queues[THREADS];
static simtrack_object traveller;

static void *serve_in_rounds(void *queue)
{
    for (uint64_t tick = 100; tick <= 60000; tick += 100) {
        serve_until(queue, tick);
        if (tick == 30000 && queue == queues[0])
            traveller = simtrack_object_new(queue, "load", 0);
        if (tick == 30100 && queue == queues[1])
            simtrack_enter(queue, traveller);
        if (tick == 33000 && queue == queues[1])
            simtrack_object_end(queue, traveller);
        pthread_barrier_wait(&meeting);
    }
    return NULL;
}

static void a_dump_has_the_same_window_of_all_threads(void **state UNUSED)
{
    stderr_capture();
    simtrack_tracker *tracker =
        open_run("--perfetto-ring 128K --perfetto-trigger-age 1us --perfetto-trigger-hang 1us");
    pthread_t threads[THREADS];
    simtrack_metadata(tracker, "seed", "7");
    pthread_barrier_init(&meeting, NULL, THREADS);
    for (unsigned i = 0; i < THREADS; i++)
        simtrack_partition_new(queues[i] = entity(tracker, textf("q%u", i)));
    for (unsigned i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, serve_in_rounds, queues[i]), 0);
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_true(file_exists(FIRST_DUMP));
    assert_lacks(close_queue(simtrack_root(tracker), 1), "warning");
    const char *verdict = SIMTRACK("verify", FIRST_DUMP).out;
    assert_contains(verdict, "seed = 7");
    assert_contains(verdict, ", last in q1, is older than 1000 ticks");
    assert_perfetto(FIRST_DUMP, REQUESTS, "30000,33001,1204",
                    "SELECT path, ts, dur FROM timeline WHERE name = 'load'", "q1::objects,30100,2900");
}

/* ---- Random runs, against a list of what should fire */

enum { STEPS = 3000, SLOTS = 6, DUMPS = 4 };

struct plan {
    uint64_t seed, before, after, limit;
    bool by_age; /* or else by a hang */
};

struct expectation {
    const struct plan *plan;
    struct view windows[2 * DUMPS];
    size_t count, errors, others;
};

static void expect(struct expectation *expected, size_t *of_its_kind, uint64_t tick, uint64_t since)
{
    if (*of_its_kind == DUMPS || (expected->count && tick < expected->windows[expected->count - 1].until))
        return;
    ++*of_its_kind;
    uint64_t from = tick - MIN(tick, expected->plan->before);
    expected->windows[expected->count++] =
        (struct view){"", MIN(from, since), tick + expected->plan->after, FOR_EVER};
}

/* Tick by tick, from after `now` to `next`. */
static void expect_in_time(struct expectation *expected, const uint64_t *starts, size_t count, uint64_t now,
                           uint64_t next)
{
    for (uint64_t tick = now + 1; tick <= next; tick++)
        for (size_t i = 0; i < count; i++)
            if (starts[i] != FOR_EVER && tick - starts[i] == expected->plan->limit + 1)
                expect(expected, &expected->others, tick, starts[i]);
}

static struct expectation run_at_random(const struct plan *plan, const char *options)
{
    struct expectation expected = {.plan = plan};
    struct rng rng = {plan->seed};
    simtrack_tracker *tracker = open_run(options);
    simtrack_entity *places[] = {entity(tracker, "a"), entity(tracker, "b")};
    simtrack_object objects[SLOTS] = {0};
    uint64_t made[SLOTS], last_finish = FOR_EVER, now = 0;
    memset(made, 0xff, sizeof made);
    for (uint64_t step = 0; step < STEPS; step++) {
        uint64_t next = now + rng_below(&rng, rng_one_in(&rng, 300) ? 400 : 4), slot = rng_below(&rng, SLOTS);
        expect_in_time(&expected, plan->by_age ? made : &last_finish, plan->by_age ? SLOTS : 1, now, next);
        simtrack_set_time(tracker, now = next);
        simtrack_entity *place = places[rng_below(&rng, 2)];
        if (rng_one_in(&rng, 600)) {
            SIMTRACK_ERROR(place, "fault");
            expect(&expected, &expected.errors, now, now);
        } else if (!objects[slot]) {
            objects[slot] = simtrack_object_new(place, "load", step);
            simtrack_enter(place, objects[slot]);
            made[slot] = now;
            last_finish = last_finish == FOR_EVER ? now : last_finish;
        } else if (rng_one_in(&rng, 2)) {
            simtrack_move(place, objects[slot]);
        } else {
            bool drops = rng_one_in(&rng, 4);
            (drops ? simtrack_object_drop : simtrack_object_end)(place, objects[slot]);
            objects[slot] = 0;
            made[slot] = FOR_EVER;
            last_finish = drops ? last_finish : now;
        }
    }
    close_run(tracker);
    for (size_t i = 0; i < expected.count; i++)
        expected.windows[i].until = MIN(expected.windows[i].until, now);
    return expected;
}

/* The marks are the only slices that the whole run lacks. */
static struct picture picture_without_marks(const char *path)
{
    struct picture picture = picture_of(path, false);
    for (guint i = picture.slices->len; i--;)
        if (g_str_has_prefix(g_array_index(picture.slices, struct slice, i).name, "trigger:"))
            g_array_remove_index(picture.slices, i);
    return picture;
}

static void each_dump_is_the_window_of_the_whole_run_that_its_trigger_asks_for(void **state UNUSED)
{
    size_t dumps = 0;
    for (uint64_t seed = 1; seed <= seed_count(40); seed++) {
        struct rng rng = {seed};
        struct plan plan = {.seed = seed, .by_age = seed % 2};
        plan.before = rng_below(&rng, 300);
        plan.after = 1 + rng_below(&rng, 300);
        plan.limit = 30 + rng_below(&rng, 200);
        remove_files();
        stderr_capture();
        run_at_random(&plan, "--perfetto-file whole.pftrace");
        struct expectation expected =
            run_at_random(&plan, textf("--perfetto-ring 32K --perfetto-dumps %d --perfetto-before %" PRIu64
                                       " --perfetto-after %" PRIu64 " --perfetto-trigger-%s %" PRIu64 " %s",
                                       DUMPS, plan.before, plan.after, plan.by_age ? "age" : "hang",
                                       plan.limit, seed % 3 ? "" : "--perfetto-compress"));
        assert_lacks(stderr_release(), "larger");
        const char *const *files = numbered_files("trace");
        assert_int_equal(count_paths(files), expected.count);
        struct picture whole = picture_of("whole.pftrace", false);
        for (size_t i = 0; i < expected.count; i++, dumps++) {
            struct picture dump = picture_without_marks(files[i]);
            assert_same_view(whole, dump, expected.windows[i], textf("seed %" PRIu64 ", %s", seed, files[i]));
            assert_true(picture_first_tick(dump, "") >= expected.windows[i].from);
            picture_free(dump);
        }
        picture_free(whole);
    }
    assert_true(dumps > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(errors_in_one_window_give_one_dump_with_its_before_and_after),
        TEST(a_call_is_a_trigger_with_no_limit),
        TEST(one_slow_request_in_ten_million_is_caught_whole),
        TEST(an_object_that_never_ends_fires_once_and_is_followed_until_the_ring_is_full),
        TEST(an_object_that_is_told_late_fires_at_its_end),
        TEST(a_pause_is_no_hang_and_ages_nothing_that_ended_in_it),
        TEST(a_run_with_no_such_object_does_not_pass_for_a_clean_one),
        TEST(what_a_ring_or_the_limit_leaves_out_is_told),
        TEST(a_run_writes_nothing_unless_a_trigger_fired_or_it_was_killed),
        TEST(a_dump_that_cannot_be_cut_down_is_kept_whole),
        TEST(a_recording_can_be_searched_by_triggers),
        TEST(bad_options_are_refused),
        TEST(a_dump_has_the_same_window_of_all_threads),
        TEST(each_dump_is_the_window_of_the_whole_run_that_its_trigger_asks_for),
    };
    return RUN_TESTS(tests);
}
