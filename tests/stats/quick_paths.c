/* Each quick path of the stats backend gives what the general one beside it does. */
#include <math.h>

#include "base/digits.h"
#include "stats/cells.h"
#include "stats/collect.h"
#include "stats/histogram.h"
#include "stats/travellers.h"

enum { STEPS = 6000, STAYS_TO_FOLD = 9000 };

/* The hop of the enclosing stay moves as those before it are pooled. */
static void go_far(struct travels *run)
{
    simtrack_object object = simtrack_object_new(run->link, "nomad", 1);
    for (unsigned i = 0; i < STAYS_TO_FOLD; i++) {
        if (i == STAYS_TO_FOLD * 2 / 3)
            simtrack_enter(run->places[0], object);
        simtrack_enter(run->link, object);
        simtrack_set_time(run->tracker, simtrack_now(run->tracker) + 1);
        simtrack_exit(run->link, object);
    }
    simtrack_exit(run->places[0], object);
    simtrack_set_time(run->tracker, simtrack_now(run->tracker) + 5);
    simtrack_object_end(run->link, object);
}

/* With a partition, however idle, every stay and tied activity takes the general path. */
static void play(unsigned seed, const char *options, unsigned split_at)
{
    struct travels run = travels_start(seed, options);
    for (unsigned i = 0; i < STEPS; i++) {
        if (i == split_at)
            simtrack_partition_new(run.idle);
        travels_step(&run);
    }
    if (seed % 4 == 0)
        go_far(&run);
    travels_finish(&run);
}

static void an_idle_partition_changes_no_figure(UNUSED void **state)
{
    static const char *const options[] = {"", "--stats-by creator --stats-interval 50", "--stats-from 300"};
    for (unsigned seed = 0; seed < 24; seed++) {
        const char *common =
            textf("--stats-slowest 100 --stats-filter idle=off %s", options[seed % G_N_ELEMENTS(options)]);
        play(seed, textf("%s --stats-file alone.json", common), STEPS);
        play(seed, textf("%s --stats-file split.json", common), seed % 2 * STEPS / 2);
        assert_status(RUN("cmp", "alone.json", "split.json"), 0);
    }
}

/* A histogram holds them in one way while all are equal, in a second, and in a third once it is busy. */
static void short_durations_are_counted_exactly_however_they_repeat(UNUSED void **state)
{
    struct rng rng = {5};
    for (unsigned round = 0; round < 300; round++) {
        struct histogram parts[2] = {{0}};
        uint64_t counts[EXACT_BUCKETS] = {0};
        g_autoptr(GArray) samples = NULL;
        for (unsigned burst = 0; burst <= round % 6; burst++) {
            uint64_t value = rng_below(&rng, round % 5 ? EXACT_BUCKETS : 3);
            struct histogram *part = &parts[rng_one_in(&rng, 3)];
            for (uint64_t left = 1 + rng_below(&rng, rng_one_in(&rng, 2) ? 1000 : 20); left; left--) {
                histogram_add(part, value);
                counts[value]++;
                APPEND(samples, value);
            }
        }
        simtrack_durations together = histograms_durations((const struct histogram *[]){parts, parts + 1}, 2);
        assert_durations(&together, samples);
        histogram_merge(&parts[0], &parts[1]);
        g_autoptr(GArray) bins = histogram_bins(&parts[0]);
        uint64_t binned = 0;
        FOR_EACH_ITEM (const struct bin, bin, bins) {
            for (uint64_t value = bin->from; value <= bin->to; value++)
                binned += counts[value];
            together.count -= bin->count;
            assert_int_equal(together.count + binned, list_length(samples));
        }
        assert_int_equal(together.count, 0);
        histogram_clear(&parts[0]);
        histogram_clear(&parts[1]);
    }
}

static void cells_keep_their_sums_and_their_order_as_they_grow(UNUSED void **state)
{
    enum { KEYS = 5000 };
    struct cells cells = {0};
    for (uint64_t i = 0; i < 2 * (uint64_t)KEYS; i++)
        cell_add(cells_at(&cells, i % KEYS << 29), 1, i);
    uint64_t seen = 0;
    FOR_EACH_CELL(cell, &cells)
    {
        assert_true(cell->key == seen << 29 && cell->count == 2 && cell->total == 2 * seen + KEYS);
        seen++;
    }
    assert_int_equal(seen, KEYS);
    assert_null(cells_find(&cells, 1));
    cells_clear(&cells);
}

/* An area that needs more than 63 bits is converted in another way. */
static void heat_is_right_for_a_vast_occupancy(UNUSED void **state)
{
    const uint64_t bytes = UINT64_C(1) << 40, step = UINT64_C(1) << 20;
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *disk = entity_in(tracker, "disk");
    simtrack_capacity(disk, 2 * bytes, "bytes");
    simtrack_enter(disk, simtrack_object_new(disk, "image", bytes));
    for (uint64_t i = 1; i <= 64; i++) {
        simtrack_set_time(tracker, i * step);
        simtrack_object empty = simtrack_object_new(disk, "image", 0);
        simtrack_enter(disk, empty);
        simtrack_object_end(disk, empty);
    }
    const struct heat_row *row = row_of(close_and_load(tracker)->heat, "disk");
    assert_int_equal(row->occupancy->len, 64);
    FOR_EACH_ITEM (const double, mean, row->occupancy)
        assert_near(*mean, bytes, 1e-12);
}

static void a_stay_between_two_marks_heats_its_own_column(UNUSED void **state)
{
    enum { WIDTH = 64, COLUMNS = 80, BUSY_COLUMN = 70 };
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *fifo = entity_in(tracker, "fifo");
    simtrack_set_time(tracker, (uint64_t)BUSY_COLUMN * WIDTH + 8);
    simtrack_enter(fifo, SIMTRACK_NO_OBJECT);
    simtrack_set_time(tracker, (uint64_t)BUSY_COLUMN * WIDTH + 24);
    simtrack_exit(fifo, SIMTRACK_NO_OBJECT);
    simtrack_set_time(tracker, (uint64_t)COLUMNS * WIDTH - 1);
    const struct heat_row *row = row_of(close_and_load(tracker)->heat, "fifo");
    assert_int_equal(row->occupancy->len, COLUMNS);
    for (guint i = 0; i < COLUMNS; i++)
        assert_near(*ITEM(row->occupancy, double, i), i == BUSY_COLUMN ? 0.25 : 0, 0);
}

static void counted_moves_go_past_32_bits(UNUSED void **state)
{
    enum { MOVES = 10, SPARE = 3 };
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *fifo = entity_in(tracker, "fifo");
    struct stats_stream *stream = simtrack_backend_stream(tracker, "stats");
    relay_close(&stream->relay);
    g_autoptr(GList) presences = g_hash_table_get_values(stream->presences);
    for (const GList *each = presences; each; each = each->next)
        if (!strcmp(((const struct presence *)each->data)->node->name, "fifo"))
            OWNER_OF(each->data, struct entity)->steps[0] = UINT32_MAX - SPARE;
    for (unsigned i = 0; i < MOVES; i++) {
        simtrack_enter(fifo, SIMTRACK_NO_OBJECT);
        simtrack_exit(fifo, SIMTRACK_NO_OBJECT);
    }
    const struct entity_row *row = row_of(close_and_load(tracker)->entities, "fifo");
    assert_int_equal(row->figures.entered, (uint64_t)UINT32_MAX - SPARE + MOVES);
    assert_int_equal(row->figures.exited, MOVES);
}

static void a_sum_of_durations_goes_past_64_bits(UNUSED void **state)
{
    struct histogram parts[2] = {{0}};
    for (unsigned i = 0; i < 14; i++)
        histogram_add(&parts[i % 2], UINT64_C(1) << 62);
    histogram_merge(&parts[0], &parts[1]);
    assert_near(histogram_durations(&parts[0]).mean, UINT64_C(1) << 62, 0);
    histogram_clear(&parts[0]);
    histogram_clear(&parts[1]);
}

static void a_sample_of_minus_zero_is_zero(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_monitor *skew = simtrack_monitor_new(simtrack_root(tracker), "skew", "");
    const double values[] = {-0.0, -1, 0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        simtrack_sample(skew, values[i]);
    const struct monitor_row *row = row_of(close_and_load(tracker)->monitors, "skew");
    assert_true(row->samples.p50 == 0 && !signbit(row->samples.p50));
}

static void names_are_ordered_as_by_strverscmp(UNUSED void **state)
{
    struct rng rng = {6};
    for (unsigned round = 0; round < 100000; round++) {
        char a[32] = {0}, b[sizeof a] = {0};
        size_t shared = rng_below(&rng, 24), lengths[] = {rng_below(&rng, 5), rng_below(&rng, 5)};
        for (size_t i = 0; i < shared + lengths[0]; i++)
            a[i] = "0019a:"[rng_below(&rng, 6)];
        memcpy(b, a, shared);
        for (size_t i = shared; i < shared + lengths[1]; i++)
            b[i] = "0019a:"[rng_below(&rng, 6)];
        int found = compare_names(a, b), expected = strverscmp(a, b);
        assert_true((found < 0) == (expected < 0) && (found > 0) == (expected > 0));
    }
}

static void json_escapes_a_character_wherever_it_stands(UNUSED void **state)
{
    static const char *const odd[] = {"\"", "\\", "\n", "\x01", "\x1f", "\x7f", "<", " ", "é"};
    static const char plain[] = "abcdefghijklmnopqrstuvwx";
    enum { PLAIN = sizeof plain - 1, COUNT = G_N_ELEMENTS(odd) * PLAIN };
    const char *values[COUNT];
    simtrack_tracker *tracker = open_tracker("--stats-file s.json --stats-also s.html");
    for (int i = 0; i < COUNT; i++) {
        values[i] = textf("%.*s%s%s", i % PLAIN, plain, odd[i / PLAIN], plain + i % PLAIN);
        simtrack_metadata(tracker, textf("key%d", i), values[i]);
    }
    const struct summary *summary = close_and_load(tracker);
    for (int i = 0; i < COUNT; i++)
        assert_string_equal(((const struct named_text *)row_of(summary->metadata, textf("key%d", i)))->text,
                            values[i]);
    const char *json = file_read("s.json", NULL), *page = file_read("s.html", NULL);
    assert_int_equal(count_occurrences(json, "\\u00"), 4 * PLAIN);
    for (int i = 0; i < PLAIN; i++)
        assert_contains(page, textf("\"%.*s\\u003c%s\"", i, plain, plain + i));
}

static void a_decimal_of_four_places_is_spelled_as_it_was_written(UNUSED void **state)
{
    for (unsigned count = 1; count < 200000000; count += 1 + count / 5000) {
        char found[2 * SPELL_SLACK], expected[32];
        int length = g_snprintf(expected, sizeof expected, "%u.%04u", count / 10000, count % 10000);
        while (expected[length - 1] == '0')
            length--;
        expected[length - (expected[length - 1] == '.')] = '\0';
        *spell_double(found, count / 1e4) = '\0';
        assert_string_equal(found, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_idle_partition_changes_no_figure),
        TEST(short_durations_are_counted_exactly_however_they_repeat),
        TEST(cells_keep_their_sums_and_their_order_as_they_grow),
        TEST(heat_is_right_for_a_vast_occupancy),
        TEST(counted_moves_go_past_32_bits),
        TEST(a_sum_of_durations_goes_past_64_bits),
        TEST(a_sample_of_minus_zero_is_zero),
        TEST(a_stay_between_two_marks_heats_its_own_column),
        TEST(names_are_ordered_as_by_strverscmp),
        TEST(json_escapes_a_character_wherever_it_stands),
        TEST(a_decimal_of_four_places_is_spelled_as_it_was_written),
    };
    return RUN_TESTS(tests);
}
