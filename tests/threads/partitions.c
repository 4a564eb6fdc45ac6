/* Partitions on real threads. `make check-threads` runs these under ThreadSanitizer. */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>

#include "cuts/picture.h"
#include "endings/ticker.h"

#define TRACE "trace.pftrace"
#define THREADS 3
#define TICKS 20000

static void run_threads(void *(*work)(void *), void *arguments, size_t size)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, (char *)arguments + i * size), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

/* ---- Each thread on its own */

static pthread_barrier_t rings_are_full;

static void *tick(void *argument)
{
    struct ticker *ticker = argument;
    simtrack_tracker *partition = simtrack_entity_tracker(ticker->entity);
    ticker_run_until(ticker, TICKS / 4);
    /* So that a dump's size does not depend on how far ahead its thread is. */
    pthread_barrier_wait(&rings_are_full);
    ticker_run_until(ticker, TICKS / 2);
    simtrack_flush(partition, NULL);
    simtrack_dump(partition, NULL);
    simtrack_flush_from_signal(0);
    ticker_run_until(ticker, TICKS);
    if (simtrack_root(partition) == ticker->entity)
        simtrack_close(partition, NULL);
    return NULL;
}

/* The tracker itself has the first thread. */
static simtrack_tracker *run_tickers(const char *options)
{
    remove_files();
    simtrack_tracker *tracker = open_run(options);
    struct ticker tickers[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        tickers[i] = ticker_new(tracker, i);
        if (i)
            simtrack_partition_new(tickers[i].entity);
    }
    assert_int_equal(pthread_barrier_init(&rings_are_full, NULL, THREADS), 0);
    run_threads(tick, tickers, sizeof *tickers);
    pthread_barrier_destroy(&rings_are_full);
    return tracker;
}

static void assert_all_ticks(struct tally tally, bool from_the_start)
{
    for (unsigned i = 0; i < THREADS; i++) {
        assert_true(from_the_start ? tally.units[i].first == 0 : tally.units[i].first < TICKS - 500);
        assert_int_equal(tally.units[i].end, TICKS);
    }
}

static void all_partitions_write_one_file_in_every_mode(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        close_run(run_tickers(mode->options));
        struct tally tally = tally_of_replay(files_of(mode));
        assert_all_ticks(tally, !mode->is_ring);
        assert_int_equal(tally.caveats, mode->is_ring ? SIMTRACK_CAVEAT_PARTIAL : 0);
        if (mode == &modes[MODE_COMPRESSED])
            assert_all_ticks(tally_of_perfetto(TRACE), true);
        for (const char *const *dump = numbered_files("trace"); mode->is_ring && *dump; dump++)
            tally_of_replay(PATHS(*dump));
        assert_true(!mode->is_ring || count_paths(numbered_files("trace")) == THREADS);
    }
}

static void a_write_error_stops_no_thread_and_leaves_no_gap(void **state UNUSED)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        struct rlimit limit = {mode->is_durable || mode->is_text ? 900000 : 80000, usual.rlim_max};
        simtrack_error *error = NULL;
        stderr_capture();
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
        simtrack_close(run_tickers(mode->options), &error);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_int_equal(count_occurrences(stderr_release(), "\n"), mode->is_ring ? THREADS + 1 : 1);
        assert_contains(message_of(error), g_strerror(EFBIG));
        struct tally tally = tally_of_replay(files_of(mode));
        assert_true(tally.caveats & (SIMTRACK_CAVEAT_DROPPED | SIMTRACK_CAVEAT_UNFINISHED));
        for (unsigned i = 0; i < THREADS && !mode->is_ring; i++)
            assert_int_equal(tally.units[i].first, 0);
    }
}

static void a_part_that_a_partition_still_writes_outlives_keep(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto-rollover 8K --perfetto-keep 2");
    struct ticker busy = ticker_new(tracker, 0), slow = ticker_new(tracker, 1);
    simtrack_partition_new(slow.entity);
    ticker_run_until(&slow, 5);
    ticker_run_until(&busy, 3000);
    assert_int_equal(count_paths(numbered_files("trace")), 3);
    assert_true(file_exists("trace.000001.pftrace"));
    ticker_run_until(&slow, 10);
    close_run(tracker);
    const char *const *parts = numbered_files("trace");
    assert_int_equal(count_paths(parts), 2);
    struct tally tally = tally_of_replay(parts);
    assert_int_equal(tally.units[0].end, 3000);
    assert_int_equal(tally.units[1].end, 10);
}

/* A tracker that only holds its partitions never moves on by itself. */
static void an_idle_tracker_does_not_spoil_the_kept_parts(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto-rollover 32K --perfetto-keep 3");
    struct ticker tickers[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        tickers[i] = ticker_new(tracker, i);
        simtrack_partition_new(tickers[i].entity);
    }
    while (tickers[0].done < TICKS)
        for (unsigned i = 0; i < THREADS; i++)
            ticker_step(&tickers[i]);
    close_run(tracker);
    const char *const *parts = numbered_files("trace");
    assert_int_equal(count_paths(parts), 3);
    assert_all_ticks(tally_of_replay(parts), false);
}

/* ---- A pipeline: each object stays in each thread's stage in turn */

#define PACKETS 1500
#define PERIOD 10
#define HOP 30

struct stage {
    unsigned number;
    simtrack_entity *entity;
    simtrack_object *objects; /* shared */
    struct handover *in, *out;
    bool overlaps; /* it schedules its exit, so the next stage takes an object that this one still has */
};

struct handover {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t count;
};

static void hand_on(struct handover *handover)
{
    pthread_mutex_lock(&handover->lock);
    handover->count++;
    pthread_cond_signal(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
}

static void await_packet(struct handover *handover, uint64_t number)
{
    pthread_mutex_lock(&handover->lock);
    while (handover->count <= number)
        pthread_cond_wait(&handover->changed, &handover->lock);
    pthread_mutex_unlock(&handover->lock);
}

static uint64_t arrival(uint64_t packet, unsigned stage)
{
    return packet * PERIOD + (uint64_t)stage * HOP;
}

static uint64_t stay_length(const struct stage *stage)
{
    return stage->overlaps ? HOP - 1 : PERIOD / 2;
}

static void *run_stage(void *argument)
{
    const struct stage *stage = argument;
    simtrack_tracker *partition = simtrack_entity_tracker(stage->entity);
    for (uint64_t i = 0; i < PACKETS; i++) {
        uint64_t begin = arrival(i, stage->number), end = begin + stay_length(stage);
        simtrack_set_time(partition, begin);
        if (stage->in)
            await_packet(stage->in, i);
        else
            stage->objects[i] = simtrack_object_new(stage->entity, "packet", i + 1);
        simtrack_object object = stage->objects[i];
        simtrack_enter(stage->entity, object);
        simtrack_object_arg(stage->entity, object, simtrack_arg_uint("hops", stage->number));
        if (!stage->overlaps)
            simtrack_set_time(partition, end);
        simtrack_exit_at(stage->entity, object, end);
        if (stage->out)
            hand_on(stage->out);
        else
            simtrack_object_end(stage->entity, object);
    }
    return NULL;
}

/* Returns what the model did. */
static struct picture record_pipeline(const char *options, bool overlaps)
{
    static struct handover handovers[THREADS - 1] = {
        {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0},
        {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0}};
    handovers[0].count = handovers[1].count = 0;
    remove_files();
    simtrack_tracker *tracker = open_run(options);
    simtrack_object objects[PACKETS];
    struct stage stages[THREADS];
    struct picture truth = picture_new();
    for (unsigned i = 0; i < THREADS; i++) {
        stages[i] = (struct stage){.number = i,
                                   .entity = simtrack_entity_new(simtrack_root(tracker), textf("stage%u", i)),
                                   .objects = objects,
                                   .in = i ? &handovers[i - 1] : NULL,
                                   .out = i + 1 < THREADS ? &handovers[i] : NULL,
                                   .overlaps = overlaps};
        simtrack_partition_new(stages[i].entity);
        const char *path = textf("stage%u::objects", i);
        for (uint64_t j = 0; j < PACKETS; j++)
            picture_add_slice(truth, (struct slice){path, "packet", j + 1, arrival(j, i),
                                                    arrival(j, i) + stay_length(&stages[i]), 0});
    }
    run_threads(run_stage, stages, sizeof *stages);
    close_run(tracker);
    return truth;
}

static void check_pipeline(const struct mode *mode, bool overlaps)
{
    struct picture truth = record_pipeline(mode->options, overlaps),
                   found = picture_of_replay(files_of(mode));
    for (unsigned i = 0; i < THREADS; i++) {
        uint64_t from = mode->is_ring ? picture_first_tick(found, textf("stage%u", i)) : 0;
        struct view view = {textf("stage%u::objects", i), from, FOR_EVER, FOR_EVER};
        assert_in_range(assert_same_view(truth, found, view, mode->options), 200, PACKETS);
    }
    picture_free(truth);
    picture_free(found);
}

static void objects_keep_their_journeys_across_threads(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++)
        check_pipeline(mode, false);
}

static void an_object_can_be_handed_on_before_its_scheduled_exit(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++)
        check_pipeline(mode, true);
}

static void perfetto_draws_arrows_from_thread_to_thread(void **state UNUSED)
{
    picture_free(record_pipeline("--perfetto-durable", true));
    assert_perfetto(
        TRACE,
        "SELECT from_path, to_path, to_ts - from_ts, count(*), count(DISTINCT to_object) FROM arrows "
        "WHERE from_object = to_object GROUP BY 1, 2, 3",
        textf("stage0::objects,stage1::objects,%d,%d,%d\nstage1::objects,stage2::objects,%d,%d,%d", HOP,
              PACKETS, PACKETS, HOP, PACKETS, PACKETS),
        "SELECT count(*) FROM flow", textf("%d", 2 * PACKETS),
        "SELECT path, max(value) FROM samples GROUP BY path",
        "stage0::occupancy,3\nstage1::occupancy,3\nstage2::occupancy,3");
}

/* ---- What partitions share: the tree, names, clocks, filters, and a backend with no streams */

#define BUILT 150

static void *build(void *argument)
{
    simtrack_entity *root = *(simtrack_entity **)argument;
    simtrack_tracker *partition = simtrack_entity_tracker(root);
    const simtrack_clock *clock = simtrack_clock_new(partition, "500MHz");
    simtrack_tracker *inner = simtrack_partition_new(simtrack_entity_new(root, "inner"));
    for (unsigned i = 0; i < BUILT; i++) {
        g_autofree char *name = g_strdup_printf("name%u", i);
        simtrack_lane *lane = simtrack_lane_new(simtrack_entity_new(root, "part"), "lane");
        simtrack_set_time(partition, simtrack_clock_ticks(clock, i));
        simtrack_end(lane, simtrack_begin_named(lane, simtrack_intern(partition, name)));
        simtrack_instant(lane, name);
        simtrack_value(simtrack_monitor_at(simtrack_root(inner), "count", NULL), i);
        if (i % 50 == 0)
            simtrack_filter(i % 100 ? inner : partition, NULL, i % 100 ? "count=trace" : "lane=trace", NULL);
    }
    return NULL;
}

static void count_instant(void *self, const simtrack_node *node UNUSED, simtrack_data *data UNUSED,
                          uint64_t tick UNUSED, const simtrack_slice *slice UNUSED,
                          simtrack_data *slot UNUSED)
{
    ++*(unsigned *)self;
}

static void threads_build_their_subtrees_at_the_same_time(void **state UNUSED)
{
    static const simtrack_backend backend = {.size = sizeof backend,
                                             .abi = SIMTRACK_BACKEND_ABI,
                                             .name = "count",
                                             .default_level = SIMTRACK_LEVEL_TRACE,
                                             .instant = count_instant};
    unsigned instants = 0;
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add_backend(options, &backend, &instants);
    simtrack_options_add(options, "--strict --perfetto --count --text-file trace.txt --text-level trace "
                                  "--stats-file stats.json --monitor-window-ticks 10");
    simtrack_tracker *tracker = simtrack_open_with(options, NULL);
    simtrack_options_free(options);
    assert_non_null(tracker);
    simtrack_entity *roots[THREADS];
    for (unsigned i = 0; i < THREADS; i++)
        simtrack_partition_new(roots[i] = simtrack_entity_new(simtrack_root(tracker), "thread"));
    run_threads(build, roots, sizeof(simtrack_entity *));
    close_run(tracker);
    assert_int_equal(instants, THREADS * BUILT);
    assert_int_equal(count_occurrences(file_read("trace.txt", NULL), " instant name"), THREADS * BUILT);
    assert_perfetto(
        TRACE, "SELECT count(*), count(DISTINCT path), sum(name = 'name' || (ts / 2)) FROM timeline",
        textf("%d,%d,%d", 2 * THREADS * BUILT, THREADS * BUILT, 2 * THREADS * BUILT),
        "SELECT count(*) FROM samples WHERE path LIKE '%inner::count'", textf("%d", THREADS * BUILT));
}

static void *open_and_close(void *argument)
{
    simtrack_tracker *tracker = simtrack_open(*(const char **)argument, NULL);
    struct ticker ticker = ticker_new(tracker, 0);
    ticker_run_until(&ticker, 1000);
    simtrack_flush_from_signal(0);
    simtrack_close(tracker, NULL);
    return NULL;
}

static void threads_can_have_whole_trackers_of_their_own(void **state UNUSED)
{
    const char *options[THREADS] = {"--perfetto-file 0", "--perfetto-file 1 --perfetto-compress",
                                    "--text-file 2 --text-level trace"};
    run_threads(open_and_close, options, sizeof *options);
    for (unsigned i = 0; i < THREADS; i++) {
        struct tally tally = tally_of_replay(PATHS(textf("%u", i)));
        assert_int_equal(tally.units[0].end, 1000);
        assert_int_equal(tally.caveats, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(all_partitions_write_one_file_in_every_mode),
        TEST(a_write_error_stops_no_thread_and_leaves_no_gap),
        TEST(a_part_that_a_partition_still_writes_outlives_keep),
        TEST(an_idle_tracker_does_not_spoil_the_kept_parts),
        TEST(objects_keep_their_journeys_across_threads),
        TEST(an_object_can_be_handed_on_before_its_scheduled_exit),
        TEST(perfetto_draws_arrows_from_thread_to_thread),
        TEST(threads_build_their_subtrees_at_the_same_time),
        TEST(threads_can_have_whole_trackers_of_their_own),
    };
    return RUN_TESTS(tests);
}
