/* Counters, samples, moves, drops, errors, traffic, and figures over time. */
#include "stats/common.h"

static const struct monitor_row *monitor_of(const struct summary *summary, const char *path)
{
    return row_of(summary->monitors, path);
}

static const struct entity_row *entity_of(const struct summary *summary, const char *path)
{
    return row_of(summary->entities, path);
}

static void a_counter_has_its_increase_in_the_recorded_time(UNUSED void **state)
{
    simtrack_tracker *tracker =
        open_tracker(EVERY_OUTPUT "--stats-from 1000 --perfetto-from 1000 --text-from 1000");
    simtrack_entity *root = simtrack_root(tracker);
    simtrack_add(simtrack_monitor_at(root, "cold", ""), 7);
    for (uint64_t tick = 0; tick < 1030; simtrack_set_time(tracker, ++tick)) {
        if (tick == 1010 || tick == 1020)
            (tick == 1010 ? simtrack_pause : simtrack_resume)(tracker);
        if (tick == 1025)
            simtrack_value(simtrack_monitor_at(root, "hits", ""), 0);
        simtrack_add(simtrack_monitor_at(root, "hits", ""), tick % 2 ? 1 : 0.5);
        simtrack_value(simtrack_monitor_at(root, "level", ""), (double)tick);
    }
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_near(monitor_of(summary, "hits")->increase, 15, 0);
        assert_near(monitor_of(summary, "cold")->increase, 0, 0);
        assert_true(isnan(monitor_of(summary, "level")->increase));
    }
}

static void samples_are_not_weighted_by_time(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    simtrack_monitor *hops = simtrack_monitor_at(simtrack_root(tracker), "hops", "");
    simtrack_monitor *error = simtrack_monitor_at(simtrack_root(tracker), "error", "V");
    for (uint64_t i = 0; i < 10; simtrack_set_time(tracker, ++i))
        simtrack_sample(hops, i < 9 ? 1 : 9);
    for (int i = 1000; i > 0; i--)
        simtrack_sample(error, (i - 800) * 1e-7);
    simtrack_sample(error, NAN);
    simtrack_set_time(tracker, 100);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        struct sample_figures found = monitor_of(summary, "hops")->samples;
        assert_true(found.count == 10 && found.mean == 1.8 && found.p50 == 1 && found.p99 == 9 &&
                    found.min == 1);
        assert_true(isnan(monitor_of(summary, "hops")->figures.mean));
        found = monitor_of(summary, "error")->samples;
        assert_true(found.count == 1000 && monitor_of(summary, "error")->figures.not_finite == 1);
        assert_near(-found.p50, 300e-7, 0.01);
        assert_near(found.p99, 190e-7, 0.01);
    }
    assert_perfetto("trace.pftrace",
                    "SELECT count(*), CAST(sum(value) AS INT) FROM samples WHERE path = 'hops'", "10,18");
}

static void a_move_exits_the_latest_stay_whatever_is_filtered_out(UNUSED void **state)
{
    static const char *const stages[] = {"fetch", "issue", "commit"};
    for (unsigned hidden = 0; hidden <= G_N_ELEMENTS(stages); hidden++) {
        simtrack_tracker *tracker = open_tracker(
            textf("--stats-file s.json --stats-filter %s=off", hidden < 3 ? stages[hidden] : "other"));
        entity_in(tracker, "other");
        for (unsigned n = 0; n < 5000; n++) {
            simtrack_object op = simtrack_object_new(entity_in(tracker, "rob"), "op", 4);
            simtrack_enter(entity_in(tracker, "rob"), op);
            for (unsigned i = 0; i < G_N_ELEMENTS(stages); i++) {
                (i ? simtrack_move : simtrack_enter)(entity_in(tracker, stages[i]), op);
                simtrack_set_time(tracker, simtrack_now(tracker) + i + 1);
            }
            simtrack_exit(entity_in(tracker, "rob"), op);
            simtrack_object_end(entity_in(tracker, "rob"), op);
        }
        const struct summary *summary = close_and_load(tracker);
        assert_near(entity_of(summary, "rob")->figures.residence.mean, 6, 0);
        for (unsigned i = 0; i < G_N_ELEMENTS(stages); i++)
            if (i != hidden)
                assert_near(entity_of(summary, stages[i])->figures.residence.mean, i + 1, 0);
    }
}

static void a_late_stay_amends_counts_and_the_mean_but_no_peak(UNUSED void **state)
{
    simtrack_tracker *tracker =
        open_tracker(EVERY_OUTPUT "--stats-from 20 --perfetto-from 20 --text-from 20");
    simtrack_entity *queue = entity_in(tracker, "queue"), *bus = entity_in(tracker, "bus");
    simtrack_set_time(tracker, 100);
    simtrack_object op = simtrack_object_new_at(queue, "op", 4, 0);
    simtrack_stay(queue, op, 0, 10);
    simtrack_stay(queue, op, 10, 40);
    simtrack_stay(queue, op, 40, 90);
    simtrack_stay(bus, SIMTRACK_NO_OBJECT, 30, 50);
    simtrack_enter_at(bus, SIMTRACK_NO_OBJECT, 60);
    simtrack_set_time(tracker, 120);
    simtrack_exit_at(bus, SIMTRACK_NO_OBJECT, 110);
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        simtrack_entity_stats found = entity_of(summary, "queue")->figures;
        assert_true(found.entered == 2 && found.residence.total == 50 && !found.max_occupancy);
        assert_near(found.mean_occupancy, 0.7, 1e-14);
        assert_near(entity_of(summary, "bus")->figures.mean_occupancy, 0.7, 1e-14);
        assert_int_equal(entity_of(summary, "bus")->figures.exited, 2);
        assert_non_null(find_row(summary->caveats, "late_stays"));
    }
    assert_perfetto("trace.pftrace", "SELECT ts, dur FROM timeline ORDER BY ts", "20,20\n40,50");
}

static void drops_errors_and_traffic_are_counted_where_they_happen(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker(EVERY_OUTPUT);
    simtrack_entity *nic = entity_in(tracker, "nic"), *router = entity_in(tracker, "router");
    simtrack_connect(nic, router);
    simtrack_connect(router, entity_in(tracker, "spare"));
    for (unsigned n = 0; n < 30; simtrack_set_time(tracker, ++n)) {
        simtrack_object packet = simtrack_object_new(nic, "packet", 10);
        simtrack_move(router, packet);
        if (n % 3)
            simtrack_move(entity_in(tracker, "host"), packet);
        else
            SIMTRACK_ERROR(router, "no route%s", n ? "" : " yet");
        (n % 3 ? simtrack_object_end : simtrack_object_drop)(router, packet);
    }
    const struct summary *summary;
    FOR_EACH_SUMMARY (summary, tracker) {
        assert_true(entity_of(summary, "router")->dropped == 10 && !entity_of(summary, "nic")->dropped);
        const struct error_row *errors = ITEM(summary->errors, struct error_row, 0);
        assert_true(summary->error_count == 10 && errors[1].count == 9 && errors[1].tick == 3);
        g_autoptr(GString) traffic = g_string_new(NULL);
        FOR_EACH_ITEM (const struct traffic_row, row, summary->traffic)
            g_string_append_printf(traffic, "%s>%s %d %d %d;", row->from, row->to, (int)row->objects,
                                   (int)row->bytes, row->is_declared);
        assert_string_equal(traffic->str, "nic>router 30 300 1;router>host 20 200 0;router>spare 0 0 1;");
    }
    assert_contains(SIMTRACK("report", "s.json").out,
                    "The model logged 10 errors, the first at 0 ns in router: no route yet");
}

static const GArray *series_of(const struct summary *summary, const char *figure, const char *name)
{
    FOR_EACH_ITEM (const struct series_row, row, summary->series)
        if (!strcmp(row->figure, figure) && !strcmp(row->name, name))
            return row->values;
    fail_msg("no series of %s for %s", figure, name);
    return NULL;
}

enum { FINISHED, LIFETIME, OCCUPANCY, VALUE, ADDED, BLAME, SUMS };

static void assert_intervals(const struct summary *summary, double (*by_tick)[SUMS])
{
    uint64_t width = summary->interval_ticks;
    assert_true(summary->interval_starts->len <= 513 &&
                summary->interval_starts->len == (summary->ticks + width - 1) / width);
    for (guint i = 0; i < summary->interval_starts->len; i++) {
        double sums[SUMS] = {0};
        uint64_t start = summary->from + i * width, end = MIN(start + width, summary->until);
        for (uint64_t tick = start; tick < end; tick++)
            for (unsigned sum = 0; sum < SUMS; sum++)
                sums[sum] += by_tick[tick][sum];
        assert_int_equal(*ITEM(summary->interval_starts, uint64_t, i), start);
        assert_near(*ITEM(series_of(summary, "finished", "read"), double, i), sums[FINISHED], 0);
        if (sums[FINISHED] > 0)
            assert_near(*ITEM(series_of(summary, "lifetime", "read"), double, i),
                        sums[LIFETIME] / sums[FINISHED], 1e-9);
        assert_near(*ITEM(series_of(summary, "occupancy", "far::bank"), double, i),
                    sums[OCCUPANCY] / (double)(end - start), 1e-9);
        assert_near(*ITEM(series_of(summary, "value", "far::reads"), double, i),
                    sums[VALUE] / (double)(end - start), 1e-9);
        assert_near(*ITEM(series_of(summary, "increase", "far::reads"), double, i), sums[ADDED], 0);
        assert_near(*ITEM(series_of(summary, "blame", "far::bank"), double, i), sums[BLAME], 0);
    }
}

static void figures_over_time_equal_a_count_of_every_tick(UNUSED void **state)
{
    enum { TICKS = 3001 };
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct rng rng = {seed};
        double(*by_tick)[SUMS] = until_teardown(g_malloc0(TICKS * sizeof *by_tick));
        simtrack_tracker *tracker =
            open_tracker(textf("--stats-file s.json --stats-interval %dns", (int)(1 + seed * seed * seed)));
        simtrack_entity *core = entity_in(tracker, "core"), *bank = entity_in(tracker, "far::bank");
        simtrack_monitor *reads = simtrack_monitor_at(simtrack_root(tracker), "far::reads", "");
        simtrack_tracker *far = NULL;
        simtrack_object read = 0;
        uint64_t made = 0, count = 0;
        for (uint64_t tick = 0; tick < TICKS; tick++) {
            if (seed % 2 && tick == 1000)
                far = simtrack_partition_new(entity_in(tracker, "far"));
            if (!read && (!tick || rng_one_in(&rng, 9))) {
                simtrack_enter(bank, read = simtrack_object_new(core, "read", 8));
                simtrack_block(core, bank, "busy");
                simtrack_add(reads, by_tick[made = tick][ADDED] = 1);
                count++;
            } else if (read && rng_one_in(&rng, 20)) {
                simtrack_unblock(core);
                simtrack_object_end(bank, read);
                read = 0;
                by_tick[tick][FINISHED] = 1;
                by_tick[tick][LIFETIME] = (double)(tick - made);
            }
            by_tick[tick][OCCUPANCY] = by_tick[tick][BLAME] = read != 0;
            by_tick[tick][VALUE] = (double)count;
            simtrack_set_time(tracker, tick + 1);
            simtrack_set_time(far, tick + 1);
        }
        assert_intervals(close_and_load(tracker), by_tick);
    }
}

static void a_bad_interval_is_refused_by_name(UNUSED void **state)
{
    static const char *const intervals[] = {"0", "soon"};
    for (size_t i = 0; i < G_N_ELEMENTS(intervals); i++) {
        simtrack_error *error = NULL;
        assert_null(simtrack_open(textf("--stats-interval %s", intervals[i]), &error));
        assert_contains(simtrack_error_message(error), "--stats-interval: ");
        simtrack_error_free(error);
    }
}

static void a_log_by_hand_may_use_every_new_event(UNUSED void **state)
{
    file_write("hand.log", "10 TRACE core object #1 op created=2\n"
                           "10 TRACE fetch stay #1 2 6\n"
                           "10 TRACE issue enter #1 at=6\n"
                           "10 TRACE issue wait operands on=alu on=load\n"
                           "10 TRACE commit wait key=4 starved=yes on=issue\n"
                           "12 TRACE core::ops add\n"
                           "12 TRACE core::ops add 2.5\n"
                           "12 TRACE core::width sample 4\n"
                           "30 TRACE issue unwait\n"
                           "30 TRACE commit unwait key=4\n"
                           "30 TRACE commit move #1\n"
                           "31 TRACE commit finish #1\n");
    const struct summary *summary = report_on("hand.log");
    const GArray *breakdown = ((const struct kind_row *)row_of(summary->kinds, "op"))->breakdown;
    assert_true(time_of_row(breakdown, "fetch") == 4 && time_of_row(breakdown, "issue") == 24);
    assert_true(blame_of(summary, "alu") == 10 && time_of_row(summary->starved, "issue") == 20);
    assert_true(monitor_of(summary, "core::ops")->increase == 3.5 &&
                monitor_of(summary, "core::width")->samples.max == 4);
    assert_null(find_row(summary->caveats, "mistakes"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_counter_has_its_increase_in_the_recorded_time),
        TEST(samples_are_not_weighted_by_time),
        TEST(a_move_exits_the_latest_stay_whatever_is_filtered_out),
        TEST(a_late_stay_amends_counts_and_the_mean_but_no_peak),
        TEST(drops_errors_and_traffic_are_counted_where_they_happen),
        TEST(figures_over_time_equal_a_count_of_every_tick),
        TEST(a_bad_interval_is_refused_by_name),
        TEST(a_log_by_hand_may_use_every_new_event),
    };
    return RUN_TESTS(tests);
}
