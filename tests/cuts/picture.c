#include "cuts/picture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct picture picture_new(void)
{
    return (struct picture){g_array_new(false, false, sizeof(struct slice)),
                            g_array_new(false, false, sizeof(struct sample))};
}

void picture_free(struct picture picture)
{
    g_array_unref(picture.slices);
    g_array_unref(picture.samples);
}

guint picture_add_slice(struct picture picture, struct slice slice)
{
    slice.path = g_intern_string(slice.path);
    slice.name = g_intern_string(slice.name);
    g_array_append_val(picture.slices, slice);
    return picture.slices->len - 1;
}

void picture_end_slice(struct picture picture, guint place, uint64_t tick)
{
    g_array_index(picture.slices, struct slice, place).end = tick;
}

void picture_add_sample(struct picture picture, const char *path, uint64_t tick, double value)
{
    struct sample sample = {g_intern_string(path), tick, value};
    g_array_append_val(picture.samples, sample);
}

/* What was open as the first tick began, and ended in it, is rightly shown with no length. */
static bool is_in_view(const struct slice *slice, struct view view)
{
    if (!g_str_has_prefix(slice->path, view.prefix) || slice->reported >= view.known_by ||
        slice->begin >= view.until)
        return false;
    return slice->end > view.from || (slice->end == view.from && g_str_has_prefix(slice->name, "note"));
}

static int by_path_and_tick(gconstpointer a, gconstpointer b)
{
    const struct sample *first = a, *second = b;
    if (first->path != second->path)
        return strcmp(first->path, second->path);
    return (first->tick > second->tick) - (first->tick < second->tick);
}

static void add_counter_lines(GPtrArray *lines, struct picture picture, struct view view)
{
    g_array_sort(picture.samples, by_path_and_tick);
    const struct sample *shown = NULL;
    for (guint i = 0; i < picture.samples->len; i++) {
        const struct sample *sample = &g_array_index(picture.samples, struct sample, i), *next = sample + 1;
        uint64_t tick = MAX(sample->tick, view.from);
        bool is_replaced = i + 1 < picture.samples->len && next->path == sample->path && next->tick <= tick;
        bool is_repeat = shown && shown->path == sample->path && shown->value == sample->value;
        if (is_replaced || is_repeat || tick >= view.until || !g_str_has_prefix(sample->path, view.prefix))
            continue;
        shown = sample;
        g_ptr_array_add(lines,
                        g_strdup_printf("%06" PRIu64 " %s = %.12g", tick, sample->path, sample->value));
    }
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *picture_lines(struct picture picture, struct view view)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < picture.slices->len; i++) {
        const struct slice *slice = &g_array_index(picture.slices, struct slice, i);
        if (is_in_view(slice, view))
            g_ptr_array_add(lines, g_strdup_printf("%06" PRIu64 " %s '%s' %" PRIu64 " until %" PRIu64,
                                                   MAX(slice->begin, view.from), slice->path, slice->name,
                                                   slice->number, MIN(slice->end, view.until)));
    }
    add_counter_lines(lines, picture, view);
    g_ptr_array_sort(lines, by_text);
    return lines;
}

static const char *line_at(const GPtrArray *lines, guint place)
{
    return place < lines->len ? lines->pdata[place] : "~"; /* sorts after every line */
}

guint assert_same_view(struct picture expected, struct picture found, struct view view, const char *what)
{
    g_autoptr(GPtrArray) wanted = picture_lines(expected, view);
    g_autoptr(GPtrArray) shown = picture_lines(found, view);
    unsigned differences = 0;
    for (guint i = 0, j = 0; i < wanted->len || j < shown->len;) {
        int order = strcmp(line_at(wanted, i), line_at(shown, j));
        if (order && differences++ < 10)
            print_error("%s %s\n", order < 0 ? "missing:" : "extra:  ",
                        order < 0 ? line_at(wanted, i) : line_at(shown, j));
        i += order <= 0;
        j += order >= 0;
    }
    if (differences)
        fail_msg("%s: %u differences in '%s' from %" PRIu64 " until %" PRIu64, what, differences, view.prefix,
                 view.from, view.until);
    return wanted->len;
}

uint64_t picture_first_tick(struct picture picture, const char *prefix)
{
    uint64_t first = FOR_EVER;
    for (guint i = 0; i < picture.samples->len; i++) {
        const struct sample *sample = &g_array_index(picture.samples, struct sample, i);
        if (g_str_has_prefix(sample->path, prefix))
            first = MIN(first, sample->tick);
    }
    return first;
}

double picture_value_at(struct picture picture, const char *path, uint64_t tick)
{
    const struct sample *last = NULL;
    path = g_intern_string(path);
    for (guint i = 0; i < picture.samples->len; i++) {
        const struct sample *sample = &g_array_index(picture.samples, struct sample, i);
        if (sample->path == path && sample->tick <= tick && (!last || sample->tick >= last->tick))
            last = sample;
    }
    return last ? last->value : NAN;
}
