#include "stats/common.h"

#include <math.h>

#include "summary/read_json.h"

simtrack_tracker *open_tracker(const char *options)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open(textf("--strict %s", options), &error);
    if (!tracker)
        fail_msg("%s", simtrack_error_message(error));
    return tracker;
}

void close_tracker(simtrack_tracker *tracker)
{
    simtrack_error *error = NULL;
    if (!simtrack_close(tracker, &error))
        fail_msg("%s", simtrack_error_message(error));
}

const struct summary *load_summary(const char *path)
{
    static struct summary *loaded;
    size_t size;
    const char *text = file_read(path, &size);
    GError *error = NULL;
    summary_free(loaded);
    loaded = summary_parse(text, size, &summary_schema, &error);
    if (!loaded)
        fail_msg("%s: %s", path, error->message);
    return loaded;
}

const struct summary *close_and_load(simtrack_tracker *tracker)
{
    close_tracker(tracker);
    return load_summary("s.json");
}

const void *find_row(const GArray *list, const char *name)
{
    for (size_t i = 0; i < list_length(list); i++) {
        const void *row = list->data + i * g_array_get_element_size((GArray *)list);
        if (!strcmp(*(const char *const *)row, name))
            return row;
    }
    return NULL;
}

const void *row_of(const GArray *list, const char *name)
{
    const void *row = find_row(list, name);
    if (!row) {
        fail_msg("there is no row for '%s'", name);
        abort();
    }
    return row;
}

uint64_t time_of_row(const GArray *rows, const char *path)
{
    const struct time_row *row = find_row(rows, path);
    return row ? row->ticks : 0;
}

uint64_t blame_of(const struct summary *summary, const char *path)
{
    return time_of_row(summary->blame, path);
}

void check_near(double found, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(found - expected) <= tolerance * fabs(expected))
        return;
    print_error("%s is %.17g, expected %.17g within %g\n", what, found, expected, tolerance);
    _fail(file, line);
}

static int ascending(gconstpointer a, gconstpointer b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void assert_durations(const simtrack_durations *found, GArray *samples)
{
    guint count = list_length(samples);
    assert_int_equal(found->count, count);
    if (!count)
        return;
    list_sort(samples, ascending);
    uint64_t total = 0;
    FOR_EACH_ITEM (const uint64_t, sample, samples)
        total += *sample;
    assert_int_equal(found->total, total);
    assert_int_equal(found->min, *ITEM(samples, uint64_t, 0));
    assert_int_equal(found->max, *ITEM(samples, uint64_t, count - 1));
    assert_near(found->mean, (double)total / count, 1e-14);
    guint p50_rank = (count + 1) / 2, p99_rank = (count * 99 + 99) / 100;
    assert_near(found->p50, *ITEM(samples, uint64_t, p50_rank - 1), 0.01);
    assert_near(found->p99, *ITEM(samples, uint64_t, p99_rank - 1), 0.01);
}

const char *const every_output[] = {"s.json", "trace.pftrace", "trace.log", NULL};

const struct summary *report_on(const char *file)
{
    assert_status(SIMTRACK("report", file, "-o", "report.json"), 0);
    return load_summary("report.json");
}

simtrack_entity *entity_in(simtrack_tracker *tracker, const char *path)
{
    return simtrack_entity_at(simtrack_root(tracker), path);
}
