#include "command/diff/figures.h"

#include <math.h>
#include <string.h>

struct summary_walk {
    const struct summary *a, *b;
    GArray *changes;
    GStringChunk *strings;
    GString *figure;    /* the keys that lead to where the walk is */
    GHashTable *scales; /* a figure, with its family, to the largest size that it has, as a double */
    struct selection selection;
    size_t selected;
};

struct row_name {
    const char *path, *name;
    const char *family; /* monitors are on one scale only if they have one name; else "" */
};

static void compare_structs(struct summary_walk *walk, struct row_name place, const void *a, const void *b,
                            const struct schema *schema);

static double size_of(long double before, long double after)
{
    return fmax(fmax(fabs((double)before), fabs((double)after)), 0);
}

static bool takes(const struct summary_walk *walk, struct row_name place)
{
    return walk->selection.takes(place.path ? place.path : "", walk->figure->str, walk->selection.data);
}

static void add_change(struct summary_walk *walk, struct row_name place, struct change change)
{
    change.path = place.path;
    change.name = place.name;
    change.figure = g_string_chunk_insert_const(walk->strings, walk->figure->str);
    g_array_append_val(walk->changes, change);
}

/* Most figures move together with one of these, so the others would only repeat the news. */
static double importance_of(const char *figure)
{
    static const struct {
        const char *figure;
        double importance;
    } leading[] = {
        {"ticks", 4},
        {"cycle_ticks", 4},
        {"kinds.count", 2},
        {"kinds.dropped", 2},
        {"kinds.lifetime.mean", 2},
        {"kinds.lifetime.p99", 2},
        {"blame.ticks", 2},
        {"entities.capacity", 2},
        {"entities.entered", 1},
        {"entities.mean_occupancy", 1},
        {"entities.residence.mean", 1},
        {"entities.blocked_ticks", 1},
        {"lanes.activities.ticks", 0.5},
        {"monitors.mean", 0.5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(leading); i++)
        if (!strcmp(leading[i].figure, figure))
            return leading[i].importance;
    return 0.125;
}

static double *scale_of(struct summary_walk *walk, struct row_name place)
{
    g_autofree char *key = g_strconcat(walk->figure->str, " ", place.family, NULL);
    double *scale = g_hash_table_lookup(walk->scales, key);
    if (!scale) {
        scale = g_new0(double, 1);
        g_hash_table_insert(walk->scales, g_steal_pointer(&key), scale);
    }
    return scale;
}

static void compare_numbers(struct summary_walk *walk, struct row_name place, long double before,
                            long double after)
{
    double size = size_of(before, after), *scale = scale_of(walk, place);
    *scale = fmax(*scale, size);
    if (before == after || (isnan(before) && isnan(after)))
        return;
    /* A figure that one side lacks is a lesser change: a count beside it says why. */
    double distance = isnan(before) || isnan(after) ? size / 4 : fmin((double)fabsl(after - before), size);
    add_change(walk, place,
               (struct change){.before = before,
                               .after = after,
                               .scale = scale,
                               .weight = distance * importance_of(walk->figure->str)});
}

static void compare_values(struct summary_walk *walk, struct row_name place, const void *a, const void *b,
                           const struct field *field)
{
    walk->selected++;
    if ((field->flags & FIELD_IF_IN_BOTH) && (field_is_null(a, field) || field_is_null(b, field)))
        return;
    if (field->type != FIELD_TEXT) {
        compare_numbers(walk, place, field_number(a, field), field_number(b, field));
        return;
    }
    const char *before = FIELD_IN(a, field, const char *), *after = FIELD_IN(b, field, const char *);
    if (strcmp(before, after) != 0)
        add_change(walk, place,
                   (struct change){.before = NAN, .after = NAN, .texts = {before, after}, .weight = 1});
}

static const char *name_of(const void *row)
{
    return *(const char *const *)row;
}

/* Top-level rows are named by a path; those inside them, by an activity or a reason. */
static struct row_name place_of(struct summary_walk *walk, struct row_name outer, const struct field *list,
                                const void *row)
{
    if (outer.path)
        return (struct row_name){outer.path, name_of(row), ""};
    const char *prefix = strcmp(list->key, "kinds") ? "" : "kind ";
    g_autofree char *path = g_strconcat(prefix, *name_of(row) ? name_of(row) : "\"\"", NULL);
    const char *last_name = strrchr(name_of(row), ':');
    const char *family = strcmp(list->key, "monitors") ? "" : last_name ? last_name + 1 : name_of(row);
    return (struct row_name){g_string_chunk_insert(walk->strings, path), NULL, family};
}

/* A row that is on one side only counts if any of its figures would have. */
static bool takes_any(struct summary_walk *walk, struct row_name place, const void *row,
                      const struct schema *schema)
{
    size_t before = walk->selected;
    compare_structs(walk, place, row, row, schema);
    return walk->selected > before;
}

static void compare_rows(struct summary_walk *walk, struct row_name outer, const struct field *list,
                         const void *a, const void *b)
{
    static const struct time_row blameless = {"", 0};
    const void *either = a ? a : b;
    g_assert(either);
    struct row_name place = place_of(walk, outer, list, either);
    if (!strcmp(list->key, "blame") || (!outer.path && !strcmp(list->key, "starved")))
        compare_structs(walk, place, a ? a : &blameless, b ? b : &blameless, list->inner);
    else if (a && b)
        compare_structs(walk, place, a, b, list->inner);
    else if (takes_any(walk, place, either, list->inner))
        add_change(walk, place,
                   (struct change){
                       .before = a != NULL,
                       .after = b != NULL,
                       .is_presence = true,
                       .weight = strcmp(list->key, "entities") && strcmp(list->key, "kinds") ? 0.1 : 0.5});
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(name_of(*(const void *const *)a), name_of(*(const void *const *)b));
}

static GPtrArray *sorted_rows(const GArray *list, const struct schema *schema)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < list_length(list); i++)
        g_ptr_array_add(rows, list_item(list, schema, i));
    g_ptr_array_sort(rows, by_name);
    return rows;
}

static void compare_lists(struct summary_walk *walk, struct row_name place, const struct field *list,
                          const GArray *a, const GArray *b)
{
    g_autoptr(GPtrArray) first = sorted_rows(a, list->inner);
    g_autoptr(GPtrArray) second = sorted_rows(b, list->inner);
    for (guint i = 0, j = 0; i < first->len || j < second->len;) {
        int order = i == first->len    ? 1
                    : j == second->len ? -1
                                       : by_name(&first->pdata[i], &second->pdata[j]);
        const void *before = order <= 0 ? first->pdata[i++] : NULL,
                   *after = order >= 0 ? second->pdata[j++] : NULL;
        compare_rows(walk, place, list, before, after);
    }
}

static void compare_structs(struct summary_walk *walk, struct row_name place, const void *a, const void *b,
                            const struct schema *schema)
{
    gsize length = walk->figure->len;
    for (const struct field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (!(field->flags & FIELD_COMPARED) || summary_lacks(walk->a, field) ||
            summary_lacks(walk->b, field))
            continue;
        g_string_append(g_string_append(walk->figure, length ? "." : ""), field->key);
        if (field->type == FIELD_LIST)
            compare_lists(walk, place, field, FIELD_IN(a, field, GArray *), FIELD_IN(b, field, GArray *));
        else if (field->type == FIELD_GROUP)
            compare_structs(walk, place, &FIELD_IN(a, field, char), &FIELD_IN(b, field, char), field->inner);
        else if (takes(walk, place))
            compare_values(walk, place, a, b, field);
        g_string_truncate(walk->figure, length);
    }
}

static int weightiest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const struct change *)a)->weight, second = ((const struct change *)b)->weight;
    return (first < second) - (first > second);
}

/* A change weighs its size against the largest value of that figure in either run. So a queue that goes from
 * 900 to 1,800 ranks above one that goes from 1 to 5. */
GArray *compare_summaries(const struct summary *a, const struct summary *b, struct selection selection,
                          GStringChunk *strings, size_t *selected)
{
    g_autoptr(GString) figure = g_string_new(NULL);
    g_autoptr(GHashTable) scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct summary_walk walk = {
        a, b, g_array_new(false, false, sizeof(struct change)), strings, figure, scales, selection, 0};
    compare_structs(&walk, (struct row_name){.family = ""}, a, b, a->schema);
    FOR_EACH_ITEM (struct change, change, walk.changes) {
        if (change->scale && *change->scale > 0)
            change->weight /= *change->scale;
        change->scale = NULL;
        if (!change->path)
            change->path = "";
    }
    g_array_sort(walk.changes, weightiest_first);
    *selected = walk.selected;
    return walk.changes;
}
