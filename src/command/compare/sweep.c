#include "command/compare/sweep.h"

#include <string.h>

#include "command/shared/flaws.h"

/* The length of the folders that all the texts start with. */
static size_t common_folder(const GPtrArray *paths)
{
    const char *first = paths->pdata[0];
    size_t length = strlen(first);
    for (guint i = 1; i < paths->len; i++) {
        size_t shared = 0;
        while (shared < length && first[shared] == ((const char *)paths->pdata[i])[shared])
            shared++;
        length = shared;
    }
    while (length && first[length - 1] != '/')
        length--;
    return length;
}

/* Without their common folder, which says nothing and would give away a local path. */
static void set_paths(GPtrArray *metadata, const char *key, const GPtrArray *paths)
{
    size_t skipped = common_folder(paths);
    for (guint i = 0; i < metadata->len; i++)
        g_hash_table_insert(metadata->pdata[i], g_strdup(key),
                            g_utf8_make_valid((const char *)paths->pdata[i] + skipped, -1));
}

static void shorten_paths(GPtrArray *metadata, const char *key)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < metadata->len; i++)
        g_ptr_array_add(paths, g_strdup(metadata_value(metadata->pdata[i], key)));
    if (g_path_is_absolute(paths->pdata[0]))
        set_paths(metadata, key, paths);
}

static char *mask_file_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return mask_numbers(name);
}

/* Runs with equal metadata and seeds differ in something that was not recorded, such as the model's code. The
 * coarsest part of their files' names that tells them apart stands in for it. */
static void tell_twins_apart(struct sweep *sweep, struct runs *runs)
{
    static const struct {
        const char *key;
        char *(*part_of)(const char *path);
    } parts[] = {{"(folder)", g_path_get_dirname}, {"(files)", mask_file_name}, {"(file)", g_strdup}};
    guint twins[2];
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && find_twins(&sweep->keys, runs->metadata, twins); i++) {
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        FOR_EACH_ITEM (const struct run, run, runs->list)
            g_ptr_array_add(values, parts[i].part_of(run->file));
        g_ptr_array_remove(sweep->keys.settings, (gpointer)sweep->file_key);
        sweep->file_key = parts[i].key;
        set_paths(runs->metadata, sweep->file_key, values);
        g_ptr_array_add(sweep->keys.settings, (gpointer)sweep->file_key);
    }
}

static guint place_in(char **keys, const char *key)
{
    for (guint i = 0; keys && keys[i]; i++)
        if (!strcmp(keys[i], key))
            return i;
    return G_MAXUINT;
}

/* The user's choice, then the model's own keys before ours, and then whichever gives the fullest curve. */
static int fittest_first(gconstpointer a, gconstpointer b, gpointer chosen)
{
    const struct axis *first = a, *second = b;
    int order = compare_counts(place_in(chosen, first->key), place_in(chosen, second->key));
    order = order ? order : (*first->key == '(') - (*second->key == '(');
    order = order ? order : compare_counts(second->levels->len, first->levels->len);
    return order ? order : second->is_numeric - first->is_numeric;
}

static void find_axes(struct sweep *sweep, GPtrArray *metadata, char **chosen)
{
    for (guint i = 0; i < sweep->keys.settings->len; i++) {
        const char *key = sweep->keys.settings->pdata[i];
        shorten_paths(metadata, key);
        struct axis axis;
        axis_init(&axis, key, metadata);
        g_array_append_val(sweep->axes, axis);
    }
    g_array_sort_with_data(sweep->axes, fittest_first, chosen);
    FOR_EACH_ITEM (struct axis, axis, sweep->axes)
        for (const struct axis *earlier = axis_at(sweep, 0); earlier < axis; earlier++)
            axis->is_echo |= axes_move_together(earlier, axis, metadata->len);
}

static unsigned flaws_at(const struct sweep *sweep, guint run)
{
    return run_at(sweep->runs, run)->flaws & ~sweep->common_coverage;
}

static int in_row_order(gconstpointer a, gconstpointer b, gpointer data)
{
    const struct sweep *sweep = data;
    guint first = *(const guint *)a, second = *(const guint *)b;
    for (guint i = sweep->axes->len; i--;) {
        const struct axis *axis = axis_at(sweep, i);
        if (!axis->is_echo && axis->places[first] != axis->places[second])
            return compare_counts(axis->places[first], axis->places[second]);
    }
    return compare_counts(flaws_at(sweep, first), flaws_at(sweep, second));
}

static void find_rows(struct sweep *sweep)
{
    guint count = sweep->runs->list->len;
    sweep->order = g_new(guint, count);
    for (guint i = 0; i < count; i++) {
        sweep->order[i] = i;
        sweep->common_coverage &= run_at(sweep->runs, i)->flaws;
    }
    g_qsort_with_data(sweep->order, (gint)count, sizeof *sweep->order, in_row_order, sweep);
    for (const guint *run = sweep->order; run < sweep->order + count; run++) {
        if (run == sweep->order || in_row_order(run - 1, run, sweep))
            g_array_append_vals(sweep->rows, &(struct row){run, 0, flaws_at(sweep, *run)}, 1);
        ITEM(sweep->rows, struct row, sweep->rows->len - 1)->count++;
    }
}

bool sweep_init(struct sweep *sweep, struct runs *runs, const struct key_flags *flags, GError **error)
{
    *sweep = (struct sweep){.runs = runs,
                            .axes = g_array_new(false, false, sizeof(struct axis)),
                            .rows = g_array_new(false, false, sizeof(struct row)),
                            .common_coverage = FLAWS_OF_COVERAGE};
    if (!check_key_flags(flags, runs->metadata, error) || !runs_check_clocks(runs, error))
        return false;
    run_keys_init(&sweep->keys, runs->metadata, flags);
    tell_twins_apart(sweep, runs);
    find_axes(sweep, runs->metadata, flags->axes);
    find_rows(sweep);
    return true;
}

void sweep_clear(struct sweep *sweep)
{
    FOR_EACH_ITEM (struct axis, axis, sweep->axes)
        axis_clear(axis);
    g_array_unref(sweep->axes);
    g_array_unref(sweep->rows);
    g_free(sweep->order);
    run_keys_clear(&sweep->keys);
}

bool sweep_has_flaws(const struct sweep *sweep)
{
    FOR_EACH_ITEM (const struct row, row, sweep->rows)
        if (row->flaws)
            return true;
    return false;
}

static void clear_line(gpointer data)
{
    struct line *line = data;
    g_ptr_array_unref(line->rows);
    g_free(line->settings);
}

GArray *sweep_lines(const struct sweep *sweep, const struct axis *along)
{
    GArray *lines = g_array_new(false, false, sizeof(struct line));
    g_array_set_clear_func(lines, clear_line);
    g_autoptr(GHashTable) rows_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_ITEM (struct row, row, sweep->rows) {
        g_autoptr(GString) settings = g_string_new(NULL);
        g_autoptr(GString) name = g_string_new(NULL);
        g_string_printf(name, "%u", row->flaws);
        FOR_EACH_ITEM (const struct axis, axis, sweep->axes) {
            if (axis == along || axis->is_echo)
                continue;
            g_string_append_printf(name, " %u", axis->places[row->runs[0]]);
            g_string_append_printf(settings, "%s%s %s", settings->len ? ", " : "", axis->key,
                                   level_of_row(axis, row)->text);
        }
        GPtrArray *rows = g_hash_table_lookup(rows_by_name, name->str);
        if (!rows) {
            rows = g_ptr_array_new();
            g_hash_table_insert(rows_by_name, g_strdup(name->str), rows);
            g_array_append_vals(lines, &(struct line){rows, g_strdup(settings->str), row->flaws}, 1);
        }
        g_ptr_array_add(rows, row);
    }
    return lines;
}
