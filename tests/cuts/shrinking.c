/* Smaller files: journeys for some objects only, and compression. */
#include <inttypes.h>
#include <string.h>

#include "cuts/scene.h"
#include "endings/ticker.h"

#define TRACE "trace.pftrace"

static bool is_stay(const struct slice *slice)
{
    return g_str_has_suffix(slice->path, "::objects");
}

/* The truth without the stays of the objects that `found` lacks altogether. Counts those that it has. */
static struct picture keep_sampled(struct picture truth, struct picture found, guint *kept, guint *all)
{
    g_autoptr(GHashTable) sampled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < found.slices->len; i++) {
        const struct slice *slice = &g_array_index(found.slices, struct slice, i);
        if (is_stay(slice))
            g_hash_table_add(sampled, GSIZE_TO_POINTER(slice->number));
    }
    for (guint i = truth.slices->len; i--;) {
        const struct slice *slice = &g_array_index(truth.slices, struct slice, i);
        if (!is_stay(slice))
            continue;
        g_hash_table_add(objects, GSIZE_TO_POINTER(slice->number));
        if (!g_hash_table_contains(sampled, GSIZE_TO_POINTER(slice->number)))
            g_array_remove_index_fast(truth.slices, i);
    }
    *kept = g_hash_table_size(sampled);
    *all = g_hash_table_size(objects);
    return truth;
}

static void one_object_in_n_has_its_whole_journey_and_occupancy_stays_exact(void **state UNUSED)
{
    static const guint shares[] = {4, 0, 1, 2, 7, 50};
    for (uint64_t seed = 0; seed < seed_count(24); seed++) {
        guint share = shares[seed / 2 % G_N_ELEMENTS(shares)], kept, all;
        bool rolls = seed >= 12, is_split = seed % 2;
        remove_files();
        struct scene *scene = scene_new(
            open_run(textf("--perfetto-objects %u %s", share, rolls ? "--perfetto-rollover 12K" : "")), seed);
        if (is_split)
            scene_split(scene);
        struct picture truth = scene_finish(scene);
        struct picture found =
            rolls ? picture_of_replay(numbered_files("trace")) : picture_of(TRACE, seed == 1);
        assert_same_view(keep_sampled(truth, found, &kept, &all), found,
                         (struct view){"", 0, SCENE_TICKS, FOR_EVER}, textf("seed %" PRIu64, seed));
        /* Each partition counts its own objects, and may end in the middle of a block. */
        guint slack = is_split ? SCENE_UNITS : 1, wanted = share ? all / share : 0;
        assert_in_range(kept, wanted - MIN(wanted, slack - 1), share ? wanted + slack : 0);
        picture_free(truth);
        picture_free(found);
    }
}

static void a_sample_does_not_lock_on_to_a_period_of_the_model(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto-objects 2");
    simtrack_entity *first = simtrack_entity_new(simtrack_root(tracker), "first");
    simtrack_entity *second = simtrack_entity_new(simtrack_root(tracker), "second");
    for (uint64_t i = 0; i < 400; i++) {
        simtrack_object object = simtrack_object_new(first, i % 2 ? "response" : "request", 8);
        simtrack_stay(first, object, 2 * i, 2 * i + 1);
        simtrack_stay(second, object, 2 * i + 1, 2 * i + 2);
        simtrack_object_end(second, object);
    }
    close_run(tracker);
    assert_perfetto(TRACE, "SELECT count(*), sum(from_object = to_object) FROM arrows", "200,200",
                    "SELECT name, count(DISTINCT object) BETWEEN 70 AND 130 FROM timeline GROUP BY name",
                    "request,1\nresponse,1", "SELECT count(*) FROM samples", "1600");
    assert_contains(text_of(TRACE), "sampled");
}

static void a_compressed_file_holds_the_same_in_less_room(void **state UNUSED)
{
    uint64_t sizes[2];
    for (int mode = MODE_PLAIN; mode <= MODE_COMPRESSED; mode++) {
        simtrack_tracker *tracker = open_run(modes[mode].options);
        struct ticker ticker = ticker_new(tracker, 0);
        ticker_run_until(&ticker, 40000);
        close_run(tracker);
        sizes[mode] = file_size(TRACE);
    }
    assert_true(3 * sizes[MODE_COMPRESSED] < sizes[MODE_PLAIN]);
    struct stretch seen = tally_of_perfetto(TRACE).units[0];
    assert_true(seen.first == 0 && seen.end == 40000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_object_in_n_has_its_whole_journey_and_occupancy_stays_exact),
        TEST(a_sample_does_not_lock_on_to_a_period_of_the_model),
        TEST(a_compressed_file_holds_the_same_in_less_room),
    };
    return RUN_TESTS(tests);
}
