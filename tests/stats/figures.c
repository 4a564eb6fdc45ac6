/* The figures of entities, lanes, monitors and kinds, from C and in the summary. */
#include <malloc.h>
#include <math.h>
#include <signal.h>

#include "stats/common.h"
#include "stats/histogram.h"

#define TO_JSON "--stats-file s.json "

static simtrack_entity_stats stats_of(const simtrack_entity *entity)
{
    simtrack_entity_stats stats;
    assert_true(simtrack_stats_entity(entity, &stats, sizeof stats));
    return stats;
}

/* At a load of 0.7 the mean wait is 0.7 / (2 * 0.3) service times, and 30% of the time nothing is there. */
static void an_md1_queue_matches_theory(UNUSED void **state)
{
    const uint64_t service = 1000;
    const double load = 0.7, wait = load / (2 * (1 - load)) * (double)service;
    simtrack_tracker *tracker = open_tracker(TO_JSON "--stats-from 1ms");
    simtrack_entity *queue = entity_in(tracker, "queue"), *server = entity_in(tracker, "server");
    simtrack_capacity(server, 1, "objects");
    struct rng rng = {7};
    uint64_t now = 0, free_at = 0;
    for (int i = 0; i < 400000; i++) {
        now += (uint64_t)round(-log((double)(rng_below(&rng, 1 << 30) + 1) / (1 << 30)) * (double)service /
                               load);
        simtrack_set_time(tracker, now);
        simtrack_object job = simtrack_object_new(queue, "job", 64);
        uint64_t start = MAX(now, free_at);
        free_at = start + service;
        simtrack_stay(queue, job, now, start);
        simtrack_stay(server, job, start, free_at);
        simtrack_object_end(server, job);
    }
    simtrack_entity_stats waiting = stats_of(queue), serving = stats_of(server);
    assert_near(waiting.residence.mean, wait, 0.03);
    assert_near(waiting.mean_occupancy, wait * load / (double)service, 0.03);
    assert_near(serving.mean_occupancy, load, 0.01);
    assert_near(serving.throughput, load / (double)service, 0.01);
    assert_near(serving.byte_throughput, 64 * load / (double)service, 0.01);
    assert_near((double)serving.empty_ticks / (double)serving.ticks, 1 - load, 0.02);
    assert_int_equal(serving.full_ticks + serving.empty_ticks, serving.ticks);
    assert_near(serving.residence.p99, service, 0);
    /* Up to one service time, P(wait <= t) = (1 - load) exp(load t / service). */
    assert_near(waiting.residence.p50, log(0.5 / (1 - load)) * (double)service / load, 0.03);
    const struct kind_row *jobs = row_of(close_and_load(tracker)->kinds, "job");
    assert_near(jobs->figures.lifetime.mean, wait + (double)service, 0.02);
}

static void percentiles_are_within_one_percent_at_every_scale(UNUSED void **state)
{
    struct rng rng = {3};
    for (unsigned round = 0; round < 1500; round++) {
        struct histogram halves[2] = {{0}};
        g_autoptr(GArray) samples = NULL;
        uint64_t bits = 1 + round % 45, count = round % 300 ? 1 + rng_below(&rng, 300) : 200000;
        for (uint64_t i = 0; i < count; i++) {
            uint64_t sample = rng_below(&rng, UINT64_C(1) << (round % 2 ? bits : rng_below(&rng, bits + 1)));
            histogram_add(&halves[i % 3 == 0], sample);
            APPEND(samples, sample);
        }
        histogram_merge(&halves[0], &halves[1]);
        simtrack_durations found = histogram_durations(&halves[0]);
        assert_durations(&found, samples);
        histogram_clear(&halves[0]);
        histogram_clear(&halves[1]);
    }
    for (uint64_t value = 1; value < INT64_MAX / 2; value += value / 997 + 1)
        assert_true(histogram_bucket(value + value / 51 + 1) > histogram_bucket(value));
}

static void a_model_reads_its_figures_while_it_runs(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(TO_JSON);
    simtrack_entity *fifo = entity_in(tracker, "top::fifo"), *sink = entity_in(tracker, "top::sink");
    simtrack_lane *lane = simtrack_lane_new(fifo, "port");
    simtrack_monitor *monitor = simtrack_monitor_new(fifo, "heat", "K");
    simtrack_capacity(fifo, 96, "bytes");
    simtrack_object packet = simtrack_object_new(fifo, "packet", 64);
    simtrack_enter(fifo, packet);
    simtrack_value(monitor, 10);
    simtrack_begin(lane, "send");
    simtrack_span(lane, "idle", 0, 5);
    simtrack_instant(lane, "idle");
    simtrack_set_time(tracker, 10);
    simtrack_enter_amount(fifo, 32);
    simtrack_block(fifo, sink, "busy");
    simtrack_set_time(tracker, 30);
    simtrack_object_end(fifo, packet);
    simtrack_value(monitor, 50);
    simtrack_set_time(tracker, 40);

    simtrack_entity_stats entity = stats_of(fifo);
    assert_true(entity.entered == 2 && entity.exited == 1 && entity.bytes_entered == 96);
    assert_true(entity.max_occupancy == 96 && entity.full_ticks == 20 && entity.residence.max == 30);
    assert_near(entity.mean_occupancy, (64 * 10 + 96 * 20 + 32 * 10) / 40.0, 0);
    simtrack_activity_stats activity;
    assert_true(simtrack_stats_lane(lane, "send", &activity, sizeof activity));
    assert_true(activity.ticks == 40 && activity.incomplete == 1 && !activity.duration.count);
    assert_true(simtrack_stats_lane(lane, NULL, &activity, sizeof activity));
    assert_true(activity.ticks == 45 && activity.instants == 1 && activity.duration.max == 5);
    assert_true(simtrack_stats_blocked(fifo, "busy", &activity, sizeof activity));
    assert_near(activity.share, 0.75, 0);
    assert_false(simtrack_stats_blocked(fifo, "other", &activity, sizeof activity));
    assert_int_equal(activity.ticks, 0);
    simtrack_monitor_stats values;
    assert_true(simtrack_stats_monitor(monitor, &values, sizeof values));
    assert_true(values.min == 10 && values.max == 50 && values.mean == 20 && values.last == 50);
    simtrack_kind_stats kind;
    assert_true(simtrack_stats_kind(tracker, "packet", &kind, sizeof kind));
    assert_true(kind.count == 1 && kind.bytes == 64 && kind.lifetime.p50 == 30);
    assert_false(simtrack_stats_kind(tracker, "flit", &kind, sizeof kind));
    simtrack_wait_stats waits;
    simtrack_block(sink, fifo, "back");
    assert_true(simtrack_stats_waits(tracker, sink, &waits, sizeof waits));
    assert_true(waits.blame == 30 && waits.deadlocked);

    /* A program built against a shorter struct. */
    entity.entered = 99;
    assert_true(simtrack_stats_entity(fifo, &entity, offsetof(simtrack_entity_stats, entered)));
    assert_int_equal(entity.entered, 99);

    simtrack_set_time(tracker, 80);
    const struct entity_row *row = row_of(close_and_load(tracker)->entities, "top::fifo");
    assert_near(row->figures.mean_occupancy, (64 * 10 + 96 * 20 + 32 * 50) / 80.0, 0);
}

static void a_node_made_again_starts_afresh(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(TO_JSON);
    simtrack_entity *fifo = entity_in(tracker, "fifo");
    simtrack_capacity(fifo, 1, "bytes");
    simtrack_value(simtrack_monitor_new(fifo, "heat", "K"), 100);
    simtrack_set_time(tracker, 10);
    simtrack_pause(tracker);
    simtrack_entity_destroy(fifo);
    fifo = entity_in(tracker, "fifo");
    simtrack_monitor *heat = simtrack_monitor_new(fifo, "heat", "K");
    simtrack_set_time(tracker, 20);
    simtrack_resume(tracker);
    simtrack_enter_amount(fifo, 3);
    simtrack_set_time(tracker, 50);
    simtrack_value(heat, 200);
    simtrack_set_time(tracker, 60);

    simtrack_entity_stats entity = stats_of(fifo);
    assert_true(entity.entered == 3 && !entity.bytes_entered && !entity.full_ticks);
    simtrack_monitor_stats values;
    assert_true(simtrack_stats_monitor(heat, &values, sizeof values));
    assert_true(values.ticks == 20 && values.mean == 150);
    close_tracker(tracker);
}

static void what_was_not_recorded_has_no_figures(UNUSED void **state)
{
    simtrack_entity_stats stats;
    simtrack_kind_stats kind;
    simtrack_tracker *off = open_tracker("--null"),
                     *tracker = open_tracker(TO_JSON "--stats-filter hidden=off");
    assert_false(simtrack_stats_entity(entity_in(off, "top"), &stats, sizeof stats));
    assert_false(simtrack_stats_entity(entity_in(tracker, "hidden"), &stats, sizeof stats));
    assert_false(simtrack_stats_entity(NULL, &stats, sizeof stats));
    assert_false(simtrack_stats_entity(simtrack_root(NULL), &stats, sizeof stats));
    assert_false(simtrack_stats_kind(NULL, "packet", &kind, sizeof kind));
    simtrack_enter(entity_in(tracker, "counter"), SIMTRACK_NO_OBJECT);
    simtrack_set_time(tracker, 6);
    simtrack_exit(entity_in(tracker, "counter"), SIMTRACK_NO_OBJECT);
    close_tracker(off);
    const struct entity_row *row = row_of(close_and_load(tracker)->entities, "counter");
    assert_near(row->estimated_residence, 6, 0);
    assert_contains(file_read("s.json", NULL), "\"mean\":null,\"p50\":null,\"p99\":null,\"max\":null");
}

static void unknown_occupancy_is_left_out_and_said(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(TO_JSON "--stats-filter queue=off");
    simtrack_entity *queue = entity_in(tracker, "queue");
    simtrack_enter(queue, SIMTRACK_NO_OBJECT);
    simtrack_set_time(tracker, 10);
    assert_true(simtrack_filter(tracker, NULL, "queue=trace", NULL));
    simtrack_set_time(tracker, 30);
    assert_true(isnan(stats_of(queue).mean_occupancy));
    simtrack_set_occupancy(queue, 4);
    simtrack_set_time(tracker, 35);
    const struct summary *summary = close_and_load(tracker);
    const struct entity_row *row = row_of(summary->entities, "queue");
    assert_true(row->figures.ticks == 25 && row->figures.unknown_ticks == 20 && !row->figures.empty_ticks);
    assert_near(row->figures.mean_occupancy, 4, 0);
    assert_contains(((const struct named_text *)row_of(summary->caveats, "unknown_occupancy"))->text,
                    "queue");
    assert_non_null(find_row(summary->caveats, "filtered"));
}

static void names_beyond_the_limit_are_pooled_visibly(UNUSED void **state)
{
    enum { COUNT = 50000 }; /* more than the core interns */
    simtrack_tracker *tracker = open_tracker(TO_JSON);
    simtrack_entity *top = entity_in(tracker, "top");
    simtrack_lane *lane = simtrack_lane_new(top, "lane"), *late = simtrack_lane_new(top, "late");
    for (unsigned i = 0; i < COUNT; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "request %u", i);
        simtrack_activity activity = simtrack_begin(lane, name);
        simtrack_object object = simtrack_object_new(top, name, 0);
        simtrack_block(top, NULL, name);
        simtrack_set_time(tracker, 2 * i + 2);
        simtrack_end(lane, activity);
        simtrack_object_end(top, object);
    }
    simtrack_span(late, "never interned", 0, 3);
    simtrack_span(late, "never interned", 0, 4);
    const struct summary *summary = close_and_load(tracker);
    const struct lane_row *row = row_of(summary->lanes, "top::lane");
    const struct activity_row *pool = row_of(row->activities, "(other)");
    assert_int_equal(row->activities->len, 65);
    assert_true(pool->is_pool && pool->figures.duration.count == COUNT - 64);
    assert_int_equal(row->figures.ticks, 2 * COUNT);
    row = row_of(summary->lanes, "top::late");
    assert_int_equal(((const struct activity_row *)row_of(row->activities, "never interned"))->figures.ticks,
                     7);
    assert_int_equal(((const struct entity_row *)row_of(summary->entities, "top"))->blocked->len, 65);
    assert_int_equal(summary->kinds->len, 257);
    assert_int_equal(((const struct kind_row *)row_of(summary->kinds, "(other)"))->figures.count,
                     COUNT - 256);
    assert_non_null(find_row(summary->caveats, "pooled"));
}

/* A sanitizer keeps a heap of its own, of which mallinfo2 knows nothing. */
size_t sanitizer_heap_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes") __attribute__((weak));

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return sanitizer_heap_bytes ? sanitizer_heap_bytes() : heap.uordblks + heap.hblkhd;
}

static void memory_stops_growing_though_every_name_is_new(UNUSED void **state)
{
    enum { WARM_UP = 50000, COUNT = 5 * WARM_UP };
    size_t at_start = heap_bytes(), when_warm = 0;
    simtrack_tracker *tracker = open_tracker(TO_JSON);
    simtrack_entity *top = entity_in(tracker, "top"), *sink = entity_in(tracker, "sink");
    simtrack_lane *lane = simtrack_lane_new(top, "lane");
    simtrack_monitor *monitor = simtrack_monitor_new(top, "level", "");
    struct rng rng = {9};
    for (unsigned i = 0; i < COUNT; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "request %u", i);
        simtrack_activity activity = simtrack_begin(lane, name);
        simtrack_object object = simtrack_object_new(top, name, 8);
        simtrack_enter(top, object);
        simtrack_block(top, sink, name);
        simtrack_value(monitor, i);
        simtrack_set_time(tracker, simtrack_now(tracker) + rng_below(&rng, 100000));
        simtrack_end(lane, activity);
        simtrack_object_end(top, object);
        if (i == WARM_UP)
            when_warm = heap_bytes();
    }
    assert_in_range(when_warm, at_start + 10000, at_start + (8 << 20));
    assert_in_range(heap_bytes(), 0, when_warm + 16384);
    close_tracker(tracker);
}

static void a_monitor_skips_what_is_not_finite_and_bandwidth_covers_its_window(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(TO_JSON "--time-unit cycle --monitor-window-ticks 10");
    simtrack_entity *link = entity_in(tracker, "link");
    simtrack_monitor *ratio = simtrack_monitor_new(link, "ratio", "");
    const double values[] = {2, NAN, INFINITY, 4};
    for (uint64_t i = 0; i < 4; i++) {
        simtrack_value(ratio, values[i]);
        simtrack_object flit = simtrack_object_new(link, "flit", 100 * i);
        simtrack_enter(link, flit);
        simtrack_object_end(link, flit);
        simtrack_set_time(tracker, 10 * i + 10);
    }
    const struct summary *summary = close_and_load(tracker);
    const struct monitor_row *row = row_of(summary->monitors, "link::ratio");
    assert_true(row->figures.mean == 3 && row->figures.max == 4 && row->figures.not_finite == 2);
    assert_non_null(find_row(summary->caveats, "not_finite"));
    row = row_of(summary->monitors, "link::bandwidth");
    assert_near(row->figures.mean, 600.0 / 40, 1e-14);
}

static gpointer run_partition(gpointer entity)
{
    simtrack_tracker *partition = simtrack_entity_tracker(entity);
    for (uint64_t i = 1; i <= 20000; i++) {
        simtrack_object packet = simtrack_object_new(entity, i % 2 ? "odd" : "even", 1);
        simtrack_enter(entity, packet);
        simtrack_set_time(partition, simtrack_now(partition) + i % 10);
        simtrack_object_end(entity, packet);
    }
    return NULL;
}

static void partitions_on_threads_add_up(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(TO_JSON);
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        simtrack_entity *entity = entity_in(tracker, textf("core%zu", i));
        simtrack_partition_new(entity);
        threads[i] = g_thread_new("core", run_partition, entity);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
    simtrack_kind_stats odd;
    assert_true(simtrack_stats_kind(tracker, "odd", &odd, sizeof odd));
    assert_true(odd.count == 40000 && odd.lifetime.mean == 5);
    assert_true(
        simtrack_stats_kind(simtrack_entity_tracker(entity_in(tracker, "core0")), "odd", &odd, sizeof odd));
    assert_int_equal(odd.count, 10000);
    const struct summary *summary = close_and_load(tracker);
    assert_int_equal(summary->ticks, 90000);
    assert_int_equal(((const struct kind_row *)row_of(summary->kinds, "even"))->figures.lifetime.total,
                     160000);
    assert_near(((const struct entity_row *)row_of(summary->entities, "core3"))->figures.mean_occupancy, 1,
                0);
}

static void end_without_close(void *signal_number)
{
    static simtrack_tracker *tracker; /* still reachable at exit */
    tracker = open_tracker(TO_JSON);
    simtrack_entity *top = entity_in(tracker, "top");
    simtrack_enter_amount(top, 2);
    simtrack_set_time(tracker, 50);
    simtrack_block(top, top, "itself");
    simtrack_flush_from_signal(0);
    simtrack_enter_amount(top, 1);
    if (signal_number)
        raise(GPOINTER_TO_INT(signal_number));
}

static void a_run_that_is_killed_or_exits_still_reports(UNUSED void **state)
{
    const int signals[] = {0, SIGABRT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        assert_int_equal(run_function(end_without_close, GINT_TO_POINTER(signals[i])).signal, signals[i]);
        const struct summary *summary = load_summary("s.json");
        assert_string_equal(ITEM(summary->caveats, struct named_text, 0)->name, "unfinished");
        assert_int_equal(((const struct entity_row *)row_of(summary->entities, "top"))->figures.entered, 3);
        assert_true(summary->ticks == 50 && summary->deadlock);
    }
}

static void bad_options_and_a_full_disk_are_errors(UNUSED void **state)
{
    const char *const cases[][2] = {{"--stats-sort size", "'size' is not one of blame"},
                                    {"--stats-format xml", "--stats-format"},
                                    {"--stats-slowest 1000000", "limit of 10000"},
                                    {"--stats-match '('", "--stats-match"},
                                    {"--stats-depth -1", "--stats-depth"},
                                    {"--stats-file no/such/s.json", "cannot write 'no/such/s.json'"}};
    simtrack_error *error = NULL;
    file_write("s.json", "earlier");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(simtrack_open(textf(TO_JSON "%s", cases[i][0]), &error));
        assert_contains(simtrack_error_message(error), cases[i][1]);
        g_clear_pointer(&error, simtrack_error_free);
    }
    assert_string_equal(file_read("s.json", NULL), "earlier");
    assert_false(simtrack_close(open_tracker("--stats-file /dev/full"), &error));
    assert_contains(simtrack_error_message(error), "No space left");
    simtrack_error_free(error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_md1_queue_matches_theory),
        TEST(percentiles_are_within_one_percent_at_every_scale),
        TEST(a_model_reads_its_figures_while_it_runs),
        TEST(a_node_made_again_starts_afresh),
        TEST(what_was_not_recorded_has_no_figures),
        TEST(unknown_occupancy_is_left_out_and_said),
        TEST(names_beyond_the_limit_are_pooled_visibly),
        TEST(memory_stops_growing_though_every_name_is_new),
        TEST(a_monitor_skips_what_is_not_finite_and_bandwidth_covers_its_window),
        TEST(partitions_on_threads_add_up),
        TEST(a_run_that_is_killed_or_exits_still_reports),
        TEST(bad_options_and_a_full_disk_are_errors),
    };
    return RUN_TESTS(tests);
}
