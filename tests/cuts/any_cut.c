/* Any cut equals the same interval of the whole run. Perfetto reads the first seed, and a replay all. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cuts/scene.h"

#define TRACE "trace.pftrace"
#define SEEDS 24

struct trial {
    uint64_t seed;
    struct rng rng;
    struct scene *scene;
    simtrack_tracker *tracker;
    const char *what;
    bool is_split;
};

/* Every second seed runs in partitions, and the seeds go through the ways of writing that `options` allow. */
static void begin_trial(struct trial *trial, const char *options)
{
    static const char *const forms[] = {"", "--perfetto-compress", "--perfetto-durable"};
    bool may_be_durable = !strstr(options, "ring") && !strstr(options, "rollover");
    options = textf("--perfetto %s %s", options, forms[trial->seed / 2 % (may_be_durable ? 3 : 2)]);
    remove_files();
    trial->what = textf("seed %" PRIu64 ", %s", trial->seed, options);
    trial->tracker = open_run(options);
    trial->scene = scene_new(trial->tracker, trial->seed);
    trial->is_split = trial->seed % 2;
    if (trial->is_split)
        scene_split(trial->scene);
}

static void for_each_seed(void (*try)(struct trial *trial))
{
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++)
        try(&(struct trial){.seed = seed, .rng = {~seed}});
}

static uint64_t between(struct trial *trial, uint64_t low, uint64_t high)
{
    return low + rng_below(&trial->rng, high - low);
}

static void check_file(const struct trial *trial, struct picture truth, const char *path,
                       const struct view *views, size_t count)
{
    for (int by_perfetto = 0; by_perfetto <= (trial->seed == 0 && g_str_has_suffix(path, ".pftrace"));
         by_perfetto++) {
        struct picture found = picture_of(path, by_perfetto);
        for (size_t i = 0; i < count; i++)
            assert_true(assert_same_view(truth, found, views[i], textf("%s, %s", path, trial->what)) > 0);
        picture_free(found);
    }
}

static void try_whole_run(struct trial *trial)
{
    begin_trial(trial, "--text-file trace.txt --text-level trace");
    struct picture truth = scene_finish(trial->scene);
    struct view all = {"", 0, SCENE_TICKS, FOR_EVER};
    check_file(trial, truth, TRACE, &all, 1);
    check_file(trial, truth, "trace.txt", &all, 1);
    picture_free(truth);
}

static void a_whole_run_is_what_the_model_did(void **state UNUSED)
{
    for_each_seed(try_whole_run);
}

static void assert_nothing_outside(const char *path, struct view view)
{
    struct picture found = picture_of(path, false);
    for (guint i = 0; i < found.slices->len; i++) {
        const struct slice *slice = &g_array_index(found.slices, struct slice, i);
        assert_in_range(slice->begin, view.from, view.until - 1);
        assert_in_range(slice->end, view.from, view.until);
    }
    for (guint i = 0; i < found.samples->len; i++)
        assert_in_range(g_array_index(found.samples, struct sample, i).tick, view.from, view.until - 1);
    picture_free(found);
}

static struct view any_window(struct trial *trial)
{
    uint64_t from = between(trial, 0, SCENE_TICKS - 1);
    return (struct view){"", from, between(trial, from + 1, SCENE_TICKS), FOR_EVER};
}

static const char *window_options(const char *backend, struct view view)
{
    return textf("--%s-from %" PRIu64 " --%s-until %" PRIu64, backend, view.from, backend, view.until);
}

static void try_window(struct trial *trial)
{
    struct view window = any_window(trial), text_window = any_window(trial);
    begin_trial(trial, textf("%s --text-file trace.txt --text-level trace %s",
                             window_options("perfetto", window), window_options("text", text_window)));
    struct picture truth = scene_finish(trial->scene);
    check_file(trial, truth, TRACE, &window, 1);
    assert_nothing_outside(TRACE, window);
    check_file(trial, truth, "trace.txt", &text_window, 1);
    assert_nothing_outside("trace.txt", text_window);
    picture_free(truth);
}

static void a_window_is_its_interval(void **state UNUSED)
{
    for_each_seed(try_window);
}

#define STRETCHES 4

/* Records some stretches, with gaps that no span can bridge. */
static void alternate(struct trial *trial, struct view *views, void (*stop)(simtrack_tracker *),
                      void (*start)(simtrack_tracker *))
{
    const uint64_t length = SCENE_TICKS / STRETCHES;
    for (uint64_t i = 0; i < STRETCHES; i++) {
        uint64_t from = i ? i * length + between(trial, 2 * SCENE_REACH, length / 2) : 0;
        views[i] = (struct view){"", from, between(trial, from + 1, (i + 1) * length), FOR_EVER};
        scene_play_until(trial->scene, from);
        scene_steer(trial->scene, start);
        scene_play_until(trial->scene, views[i].until);
        scene_steer(trial->scene, stop);
    }
}

static void assert_no_note_in_gaps(const struct view *views, const char *prefix)
{
    struct picture found = picture_of(TRACE, false);
    for (guint i = 0; i < found.slices->len; i++) {
        const struct slice *slice = &g_array_index(found.slices, struct slice, i);
        bool is_in_a_view = false;
        for (size_t j = 0; j < STRETCHES; j++)
            is_in_a_view |= slice->begin >= views[j].from && slice->begin < views[j].until;
        assert_true(is_in_a_view || !g_str_has_prefix(slice->name, "note") ||
                    !g_str_has_prefix(slice->path, prefix));
    }
    picture_free(found);
}

static void try_pauses(struct trial *trial)
{
    struct view views[STRETCHES];
    begin_trial(trial, "--text-file trace.txt --text-level trace");
    alternate(trial, views, simtrack_pause, simtrack_resume);
    struct picture truth = scene_finish(trial->scene);
    check_file(trial, truth, TRACE, views, STRETCHES);
    check_file(trial, truth, "trace.txt", views, STRETCHES);
    assert_no_note_in_gaps(views, "");
    picture_free(truth);
}

static void each_stretch_between_pauses_is_its_interval(void **state UNUSED)
{
    for_each_seed(try_pauses);
}

static void hide_unit(simtrack_tracker *tracker)
{
    assert_true(simtrack_filter(tracker, "perfetto", "unit1=off", NULL));
}

static void show_unit(simtrack_tracker *tracker)
{
    assert_true(simtrack_filter(tracker, "perfetto", "unit1=trace", NULL));
}

static void try_filters_beside_another_backend(struct trial *trial)
{
    struct view views[STRETCHES + 1];
    begin_trial(trial, "--null-level trace");
    alternate(trial, views, hide_unit, show_unit);
    struct picture truth = scene_finish(trial->scene);
    for (size_t i = 0; i < STRETCHES; i++) {
        views[i].prefix = scene_unit_prefix(1);
        views[i].known_by = views[i].until;
    }
    views[STRETCHES] = (struct view){scene_unit_prefix(0), 0, SCENE_TICKS, FOR_EVER};
    check_file(trial, truth, TRACE, views, STRETCHES + 1);
    assert_no_note_in_gaps(views, scene_unit_prefix(1));
    picture_free(truth);
}

static void a_node_that_another_backend_kept_is_exact_once_on(void **state UNUSED)
{
    for_each_seed(try_filters_beside_another_backend);
}

/* Every slice that `part` has in the view, from calls at `since` or later, is in `whole`. */
static void assert_slices_among(struct picture part, struct picture whole, struct view view, uint64_t since,
                                const char *what)
{
    struct picture slices = picture_new();
    for (guint i = 0; i < part.slices->len; i++)
        if (g_array_index(part.slices, struct slice, i).reported >= since)
            picture_add_slice(slices, g_array_index(part.slices, struct slice, i));
    g_autoptr(GPtrArray) wanted = picture_lines(slices, view);
    g_autoptr(GPtrArray) lines = picture_lines(whole, view);
    picture_free(slices);
    for (guint i = 0; i < wanted->len; i++) {
        /* A state that goes on unseen is shown from the call that repeats it. */
        if (!strstr(wanted->pdata[i], "::mode ") &&
            !g_ptr_array_find_with_equal_func(lines, wanted->pdata[i], g_str_equal, NULL))
            fail_msg("%s: not on both sides: %s", what, (char *)wanted->pdata[i]);
    }
}

/* From its first sample in the view on, each counter must be right at every tick. */
static guint assert_counters_true(struct picture truth, struct picture found, struct view view,
                                  const char *what)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < found.samples->len; i++) {
        struct sample sample = g_array_index(found.samples, struct sample, i);
        if (sample.tick >= view.from && sample.tick < view.until &&
            g_str_has_prefix(sample.path, view.prefix) && g_hash_table_add(seen, (gpointer)sample.path))
            assert_same_view(truth, found, (struct view){sample.path, sample.tick, view.until, FOR_EVER},
                             what);
    }
    return g_hash_table_size(seen);
}

static void try_filters_alone(struct trial *trial)
{
    struct view views[STRETCHES];
    begin_trial(trial, "");
    alternate(trial, views, hide_unit, show_unit);
    struct picture truth = scene_finish(trial->scene), found = picture_of(TRACE, trial->seed == 0);
    guint counters = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        struct view view = {scene_unit_prefix(1), views[i].from, views[i].until, views[i].until};
        assert_slices_among(found, truth, view, 0, trial->what);
        assert_slices_among(truth, found, view, view.from, trial->what);
        counters += assert_counters_true(truth, found, view, trial->what);
    }
    assert_true(counters > 0);
    assert_same_view(truth, found, (struct view){scene_unit_prefix(2), 0, SCENE_TICKS, FOR_EVER},
                     trial->what);
    picture_free(truth);
    picture_free(found);
}

static void a_node_that_kept_no_state_shows_nothing_false_and_blames_no_one(void **state UNUSED)
{
    for_each_seed(try_filters_alone);
}

/* Each partition moves on at a tick of its own, so the units are judged apart. */
static void check_last_stretch(const struct trial *trial, struct picture truth, const char *path,
                               bool by_perfetto, uint64_t until[SCENE_UNITS])
{
    struct picture found = picture_of(path, by_perfetto);
    for (unsigned unit = 0; unit < SCENE_UNITS; unit++) {
        const char *prefix = scene_unit_prefix(unit);
        uint64_t from = picture_first_tick(found, prefix);
        assert_true(from != FOR_EVER || trial->is_split);
        if (from >= until[unit])
            continue;
        assert_same_view(truth, found, (struct view){prefix, from, until[unit], until[unit]},
                         textf("%s, %s", path, trial->what));
        until[unit] = from;
    }
    picture_free(found);
}

static void try_parts(struct trial *trial)
{
    begin_trial(trial, textf("--perfetto-rollover %" PRIu64 "K", between(trial, 8, 24)));
    struct picture truth = scene_finish(trial->scene);
    const char *const *parts = numbered_files("trace");
    size_t count = count_paths(parts);
    assert_true(count >= 3);
    uint64_t until[SCENE_UNITS] = {SCENE_TICKS, SCENE_TICKS, SCENE_TICKS};
    for (size_t i = count; i--;)
        check_last_stretch(trial, truth, parts[i], trial->seed < 2 && i == 1, until);
    for (unsigned unit = 0; unit < SCENE_UNITS; unit++)
        assert_int_equal(until[unit], 0);

    struct picture joined = picture_of_replay(parts);
    assert_same_view(truth, joined, (struct view){"", 0, SCENE_TICKS, FOR_EVER}, trial->what);
    picture_free(joined);
    picture_free(truth);
}

static void each_part_is_its_interval_and_together_they_are_the_run(void **state UNUSED)
{
    for_each_seed(try_parts);
}

static void try_ring(struct trial *trial)
{
    begin_trial(trial, textf("--perfetto-ring %" PRIu64 "K", between(trial, 8, 16)));
    uint64_t dump_tick = between(trial, 1, SCENE_TICKS);
    scene_play_until(trial->scene, dump_tick);
    assert_true(simtrack_dump(trial->tracker, NULL));
    struct picture truth = scene_finish(trial->scene);
    uint64_t dumped[SCENE_UNITS] = {dump_tick, dump_tick, dump_tick};
    uint64_t last[SCENE_UNITS] = {SCENE_TICKS, SCENE_TICKS, SCENE_TICKS};
    check_last_stretch(trial, truth, "trace.000001.pftrace", trial->seed == 0, dumped);
    check_last_stretch(trial, truth, TRACE, trial->seed == 1, last);
    for (unsigned unit = 0; unit < SCENE_UNITS; unit++) {
        assert_true(dumped[unit] < dump_tick);
        assert_in_range(last[unit], !trial->is_split, SCENE_TICKS - SCENE_REACH);
    }
    picture_free(truth);
}

static void a_ring_and_its_dumps_are_their_intervals(void **state UNUSED)
{
    for_each_seed(try_ring);
}

static void try_late_split(struct trial *trial)
{
    uint64_t tick = between(trial, 1, SCENE_TICKS);
    trial->what = textf("seed %" PRIu64 ", a split at %" PRIu64, trial->seed, tick);
    struct scene *scene =
        scene_new(open_run(trial->seed % 2 ? "--perfetto-durable" : "--perfetto"), trial->seed);
    scene_play_until(scene, tick);
    scene_split(scene);
    struct picture truth = scene_finish(scene);
    check_file(trial, truth, TRACE,
               (struct view[]){{"", 0, tick, FOR_EVER}, {"", tick, SCENE_TICKS, FOR_EVER}}, 2);
    picture_free(truth);
}

static void a_subtree_takes_its_state_into_a_partition(void **state UNUSED)
{
    for_each_seed(try_late_split);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_whole_run_is_what_the_model_did),
        TEST(a_window_is_its_interval),
        TEST(each_stretch_between_pauses_is_its_interval),
        TEST(a_node_that_another_backend_kept_is_exact_once_on),
        TEST(a_node_that_kept_no_state_shows_nothing_false_and_blames_no_one),
        TEST(each_part_is_its_interval_and_together_they_are_the_run),
        TEST(a_ring_and_its_dumps_are_their_intervals),
        TEST(a_subtree_takes_its_state_into_a_partition),
    };
    return RUN_TESTS(tests);
}
