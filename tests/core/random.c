/* Random models, mistakes and all, give the trace that a plain reference works out. */
#include "decoded.h"
#include "reference.h"

#include <inttypes.h>
#include <string.h>

#define TRACE "trace.pftrace"
#define PERFETTO "--perfetto-filter hidden=off "
#define ANOTHER "--null-level trace --null-filter hidden=off "

#define ADD_ROW(rows, ...) g_ptr_array_add(rows, (gpointer)textf(__VA_ARGS__))

struct track_state {
    const struct event *open;
    uint64_t sample_count;
};

static int by_time(gconstpointer a, gconstpointer b, gpointer context UNUSED)
{
    const struct event *first = a, *second = b;
    return (first->time > second->time) - (first->time < second->time);
}

static void draw_slice(GPtrArray *slices, const struct event *begin, int64_t length)
{
    ADD_ROW(slices, "%s,%s,%" PRIu64 ",%" PRId64, begin->track->path, begin->name, begin->time, length);
}

static void draw_arrows(GPtrArray *arrows, GHashTable *chain_ends, struct event *event)
{
    for (size_t i = 0; i < event->fields->n_flow_ids; i++) {
        const struct event *from = g_hash_table_lookup(chain_ends, &event->fields->flow_ids[i]);
        if (from)
            ADD_ROW(arrows, "%s,%" PRIu64 ",%s,%" PRIu64, from->track->path, from->time, event->track->path,
                    event->time);
        g_hash_table_insert(chain_ends, &event->fields->flow_ids[i], event);
    }
}

/* As Perfetto does it, at a thousandth of the cost, except that slices on one track may not nest. */
static struct picture draw(struct decoded decoded)
{
    struct picture picture = picture_new();
    struct track_state *states = until_teardown(g_new0(struct track_state, decoded.track_count));
    GHashTable *chain_ends = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_qsort_with_data(decoded.events, (gint)decoded.event_count, sizeof *decoded.events, by_time, NULL);
    for (struct event *event = decoded.events; event < decoded.events + decoded.event_count; event++) {
        struct track_state *state = &states[event->track - decoded.tracks];
        const Pftrace__TrackEvent *fields = event->fields;
        assert_int_equal(state->open != NULL, fields->type == EVENT_TYPE(END));
        if (state->open)
            draw_slice(picture.slices, state->open, (int64_t)(event->time - state->open->time));
        else if (fields->type == EVENT_TYPE(INSTANT))
            draw_slice(picture.slices, event, 0);
        else if (fields->type == EVENT_TYPE(COUNTER))
            ADD_ROW(picture.samples, "%s,%" PRIu64 ",%" PRIu64 ",%" PRId64, event->track->path,
                    ++state->sample_count, event->time,
                    fields->counter_value + (int64_t)fields->double_counter_value);
        state->open = fields->type == EVENT_TYPE(BEGIN) ? event : NULL;
        draw_arrows(picture.arrows, chain_ends, event);
    }
    for (size_t i = 0; i < decoded.track_count; i++)
        if (states[i].open)
            draw_slice(picture.slices, states[i].open, -1);
    g_hash_table_unref(chain_ends);
    return picture;
}

static void assert_rows(const char *found, GPtrArray *rows, uint64_t seed)
{
    const char *expected = rows_join(rows);
    assert_string_not_equal(expected, "");
    size_t line = 0;
    for (size_t i = 0; found[i] && found[i] == expected[i]; i++)
        line = found[i] == '\n' ? i + 1 : line;
    if (strcmp(found, expected) != 0)
        fail_msg("seed %" PRIu64 ": expected\n%.200s\nfound\n%.200s", seed, expected + line, found + line);
}

/* The first backend takes a fast path through the core, if it is alone. */
static struct picture record(uint64_t seed, unsigned steps)
{
    static const char *const options[] = {PERFETTO, PERFETTO ANOTHER, ANOTHER PERFETTO};
    start_with(spy_options(options[seed % G_N_ELEMENTS(options)]));
    struct picture expected = run_random_model(seed, steps);
    assert_contains(finish(), textf("made %" PRIu64 " mistakes", expected.mistakes));
    return expected;
}

static void many_random_models_match_the_reference(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct picture expected = record(seed, 600), found = draw(decode(TRACE));
        assert_rows(rows_join(found.slices), expected.slices, seed);
        assert_rows(rows_join(found.samples), expected.samples, seed);
        assert_rows(rows_join(found.arrows), expected.arrows, seed);
    }
}

static const char *sorted(const char *text)
{
    GPtrArray *rows = list_new();
    char **lines = until_teardown(g_strsplit(text, "\n", -1));
    for (; *lines; lines++)
        g_ptr_array_add(rows, until_teardown(*lines));
    return rows_join(rows);
}

static void long_random_models_match_the_reference_in_perfetto(void **state UNUSED)
{
    for (uint64_t seed = 1000; seed < 1003; seed++) {
        struct picture expected = record(seed, 20000);
        const char *const *found = PERFETTO_QUERY(
            TRACE, "SELECT path, name, ts, dur FROM timeline",
            "SELECT path, row_number() OVER (PARTITION BY path ORDER BY ts, id), ts, value FROM samples",
            "SELECT from_path, from_ts, to_path, to_ts FROM arrows", "SELECT max(depth) FROM slice");
        assert_rows(sorted(found[0]), expected.slices, seed);
        assert_rows(sorted(found[1]), expected.samples, seed);
        assert_rows(sorted(found[2]), expected.arrows, seed);
        assert_string_equal(found[3], "0");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(many_random_models_match_the_reference),
        TEST(long_random_models_match_the_reference_in_perfetto),
    };
    return RUN_TESTS(tests);
}
