/* Bandwidth monitors, whole and cut. In cycles a value is bytes for each tick. */
#include <inttypes.h>
#include <math.h>

#include "cuts/picture.h"
#include "cuts/runs.h"

#define TRACE "trace.pftrace"
#define PATH "link::bandwidth"
#define TICKS 2000

static void pass_bytes(simtrack_entity *link, uint64_t tick, uint64_t bytes)
{
    simtrack_set_time(simtrack_entity_tracker(link), tick);
    simtrack_object object = simtrack_object_new(link, "packet", bytes);
    simtrack_enter(link, object);
    simtrack_object_end(link, object);
}

static void values_stand_at_the_start_of_their_windows_in_gib_per_second(void **state UNUSED)
{
    simtrack_tracker *tracker =
        open_run("--perfetto --time-unit 1ms --monitor-window-ticks 1000 --monitor-filter-regex 'link|pool'");
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    simtrack_entity *pool = simtrack_entity_new(simtrack_root(tracker), "pool");
    simtrack_entity *other = simtrack_entity_new(simtrack_root(tracker), "other");
    simtrack_capacity(pool, UINT64_C(1) << 40, "bytes");
    pass_bytes(link, 1000, 1 << 30);
    pass_bytes(other, 1500, 1 << 30);
    simtrack_enter_amount(pool, 1 << 29);
    pass_bytes(link, 1999, 1 << 30);
    pass_bytes(link, 2000, 1 << 30);
    pass_bytes(link, 7100, 1 << 30);
    simtrack_set_time(tracker, 7250);
    close_run(tracker);
    assert_perfetto(TRACE,
                    "SELECT path, ts / 1000000, round(value, 9) FROM samples WHERE path LIKE '%bandwidth' "
                    "ORDER BY path, ts",
                    "link::bandwidth,0,0\nlink::bandwidth,1000,2\nlink::bandwidth,2000,1\n"
                    "link::bandwidth,3000,0\nlink::bandwidth,7000,4\nlink::bandwidth,7250,0\n"
                    "pool::bandwidth,0,0\npool::bandwidth,1000,0.5\npool::bandwidth,2000,0");
}

static void a_long_idle_gap_costs_nothing(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto --time-unit cycle --monitor-window-ticks 1");
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    pass_bytes(link, 0, 64);
    pass_bytes(link, UINT64_C(1) << 60, 32);
    close_run(tracker);
    assert_true(file_size(TRACE) < 2048);
    struct picture found = picture_of(TRACE, false);
    assert_true(picture_value_at(found, PATH, UINT64_C(1) << 59) == 0);
    assert_true(picture_value_at(found, PATH, UINT64_C(1) << 60) == 32);
    picture_free(found);
}

static void a_filter_shortens_the_windows_that_it_cuts(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto --time-unit cycle --monitor-window-ticks 100");
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    for (uint64_t tick = 0; tick < 500; tick++) {
        simtrack_set_time(tracker, tick);
        if (tick == 130 || tick == 350)
            assert_true(simtrack_filter(tracker, NULL, tick == 130 ? "link=off" : "link=trace", NULL));
        pass_bytes(link, tick, 1 + tick / 100);
    }
    simtrack_set_time(tracker, 500);
    close_run(tracker);
    assert_status(RUN(build_path("simtrack"), "convert", TRACE, "--perfetto-file", "again.pftrace"), 0);
    for (const char *const *path = PATHS(TRACE, "again.pftrace"); *path; path++)
        assert_perfetto(*path, "SELECT ts, value FROM samples WHERE path = '" PATH "' ORDER BY ts",
                        "0,1\n100,2\n350,4\n400,5\n500,0");
}

struct traffic {
    uint64_t window, end, bytes[TICKS];
};

/* Bursts and silences. */
static struct traffic *record_traffic(uint64_t seed, const char *options)
{
    struct rng rng = {seed};
    struct traffic *traffic = until_teardown(g_new0(struct traffic, 1));
    traffic->window = 1 + rng_below(&rng, seed % 2 ? 5 : 90);
    traffic->end = TICKS - rng_below(&rng, 50);
    remove_files();
    simtrack_tracker *tracker = open_run(textf(
        "--perfetto --time-unit cycle --monitor-window-ticks %" PRIu64 " %s", traffic->window, options));
    simtrack_entity *link = simtrack_entity_new(simtrack_root(tracker), "link");
    for (uint64_t tick = 0; tick < traffic->end; tick += rng_below(&rng, rng_one_in(&rng, 60) ? 200 : 4)) {
        uint64_t bytes = 1 + rng_below(&rng, 256);
        traffic->bytes[tick] += bytes;
        pass_bytes(link, tick, bytes);
    }
    simtrack_set_time(tracker, traffic->end);
    close_run(tracker);
    return traffic;
}

/* The rate in the window of `tick`, as far as a file that ends at `end` can know it. */
static double rate_at(const struct traffic *traffic, uint64_t tick, uint64_t end)
{
    uint64_t start = tick - tick % traffic->window, bytes = 0;
    end = MIN(start + traffic->window, end);
    for (uint64_t i = start; i < end; i++)
        bytes += traffic->bytes[i];
    return (double)bytes / (double)(end - start);
}

/* Returns the area under the curve. */
static double check_rates(const struct traffic *traffic, struct picture found, struct view view)
{
    double area = 0;
    for (uint64_t tick = view.from; tick < view.until; tick++) {
        double value = picture_value_at(found, PATH, tick), wanted = rate_at(traffic, tick, view.known_by);
        if (!(fabs(value - wanted) < 1e-9))
            fail_msg("%g and not %g at tick %" PRIu64 " of %" PRIu64 " to %" PRIu64
                     ", in windows of %" PRIu64,
                     value, wanted, tick, view.from, view.until, traffic->window);
        area += value;
    }
    picture_free(found);
    return area;
}

static void the_area_under_the_curve_is_the_bytes_that_entered(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        const struct traffic *traffic = record_traffic(seed, "");
        double area =
            check_rates(traffic, picture_of(TRACE, !seed), (struct view){"", 0, traffic->end, traffic->end});
        for (uint64_t tick = 0; tick < TICKS; tick++)
            area -= (double)traffic->bytes[tick];
        assert_true(fabs(area) < 1e-6);
    }
}

static void a_time_window_has_the_whole_runs_rates(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        struct rng rng = {~seed};
        uint64_t from = rng_below(&rng, TICKS / 2), until = from + 1 + rng_below(&rng, TICKS / 3);
        const struct traffic *traffic =
            record_traffic(seed, textf("--perfetto-from %" PRIu64 " --perfetto-until %" PRIu64, from, until));
        check_rates(traffic, picture_of(TRACE, false), (struct view){"", from, until, traffic->end});
    }
}

static void a_ring_has_the_whole_runs_rates(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        const struct traffic *traffic = record_traffic(seed, "--perfetto-ring 16K");
        struct picture found = picture_of(TRACE, false);
        uint64_t from = picture_first_tick(found, "link::occupancy");
        check_rates(traffic, found, (struct view){"", from, traffic->end, traffic->end});
    }
}

static void a_part_ends_with_the_rate_so_far(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < seed_count(10); seed++) {
        const struct traffic *traffic = record_traffic(seed, "--perfetto-rollover 16K");
        const char *const *parts = numbered_files("trace");
        assert_true(count_paths(parts) > 1);
        uint64_t until = traffic->end;
        for (size_t i = count_paths(parts); i--;) {
            struct picture found = picture_of(parts[i], !seed && i == 1);
            uint64_t from = picture_first_tick(found, "link::occupancy");
            check_rates(traffic, found, (struct view){"", from, until, until});
            until = from;
        }
        check_rates(traffic, picture_of_replay(parts), (struct view){"", 0, traffic->end, traffic->end});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(values_stand_at_the_start_of_their_windows_in_gib_per_second),
        TEST(a_long_idle_gap_costs_nothing),
        TEST(a_filter_shortens_the_windows_that_it_cuts),
        TEST(the_area_under_the_curve_is_the_bytes_that_entered),
        TEST(a_time_window_has_the_whole_runs_rates),
        TEST(a_ring_has_the_whole_runs_rates),
        TEST(a_part_ends_with_the_rate_so_far),
    };
    return RUN_TESTS(tests);
}
