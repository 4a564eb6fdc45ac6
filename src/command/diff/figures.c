#include "command/diff/figures.h"

#include <math.h>
#include <string.h>

#include "command/shared/student.h"

struct comparison {
    const struct sides *sides;
    GArray *changes;
    GStringChunk *strings;
    GHashTable *scales;  /* a figure, with its family, to the largest size that it has, as a double */
    struct noise *noise; /* NULL without replicates */
    long double *values; /* room for one from each run */
};

static void add_change(struct comparison *comparison, const struct figure *figure, struct change change)
{
    change.path = figure->path;
    change.name = figure->name;
    change.figure = g_string_chunk_insert_const(comparison->strings, figure->key);
    g_array_append_val(comparison->changes, change);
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

/* Monitors are on one scale only if they have one name. */
static double *scale_of(struct comparison *comparison, const struct figure *figure)
{
    g_autofree char *key = g_strconcat(figure->key, " ", figure->family, NULL);
    double *scale = g_hash_table_lookup(comparison->scales, key);
    if (!scale) {
        scale = g_new0(double, 1);
        g_hash_table_insert(comparison->scales, g_steal_pointer(&key), scale);
    }
    return scale;
}

static struct change change_in(struct comparison *comparison, const struct figure *figure,
                               const long double *values, bool is_presence)
{
    const size_t *counts = comparison->sides->counts;
    return (struct change){
        .before = moments_of(values, counts[0]).mean,
        .after = moments_of(values + counts[0], counts[1]).mean,
        .is_presence = is_presence,
        .scatter = comparison->noise ? noise_measure(comparison->noise, figure, values, is_presence) : NULL};
}

static void compare_presence(struct comparison *comparison, const struct figure *figure,
                             const long double *values)
{
    struct change change = change_in(comparison, figure, values, true);
    change.weight = strcmp(figure->key, "entities") && strcmp(figure->key, "kinds") ? 0.1 : 0.5;
    if (islessgreater(change.before, change.after))
        add_change(comparison, figure, change);
}

/* Among replicates, whether a figure exists is a matter of chance too. */
static void compare_existence(struct comparison *comparison, const struct figure *figure)
{
    for (size_t i = 0; i < sides_total(comparison->sides); i++)
        comparison->values[i] = figure->holders[i] ? (long double)!isnan(figure->values[i]) : NAN;
    compare_presence(comparison, figure, comparison->values);
}

static void compare_numbers(struct comparison *comparison, const struct figure *figure)
{
    bool is_lacked = false, is_null = false;
    for (size_t i = 0; i < sides_total(comparison->sides); i++) {
        is_lacked |= !figure->holders[i];
        is_null |= figure->holders[i] && isnan(figure->values[i]);
        comparison->values[i] = !figure->holders[i] && figure_is_tally(figure) ? 0 : figure->values[i];
    }
    if (is_null && (figure->field->flags & FIELD_IF_IN_BOTH))
        return;
    struct change change = change_in(comparison, figure, comparison->values, false);
    double size = fmax(fmax(fabs((double)change.before), fabs((double)change.after)), 0);
    double *scale = scale_of(comparison, figure);
    *scale = fmax(*scale, size);
    bool is_one_sided = !isnan(change.before) != !isnan(change.after);
    bool differs = islessgreater(change.before, change.after);
    if (comparison->noise ? differs : !is_lacked && (differs || is_one_sided)) {
        /* A figure that one side lacks is a lesser change: a count beside it says why. */
        double distance = is_one_sided ? size / 4 : fmin((double)fabsl(change.after - change.before), size);
        change.scale = scale;
        change.weight = distance * importance_of(figure->key);
        add_change(comparison, figure, change);
    }
    if (comparison->noise && is_null)
        compare_existence(comparison, figure);
}

/* Reports the first of B's texts that is not A's first. */
static void compare_texts(struct comparison *comparison, const struct figure *figure)
{
    const char *before = NULL;
    for (size_t i = 0; i < sides_total(comparison->sides); i++) {
        const char *text =
            figure->holders[i] ? FIELD_IN(figure->holders[i], figure->field, const char *) : NULL;
        if (i < comparison->sides->counts[0]) {
            before = before ? before : text;
        } else if (before && text && strcmp(before, text) != 0) {
            add_change(comparison, figure,
                       (struct change){.before = NAN, .after = NAN, .texts = {before, text}, .weight = 1});
            return;
        }
    }
}

static void compare_figure(const struct figure *figure, void *data)
{
    if (!figure->field)
        compare_presence(data, figure, figure->values);
    else if (figure->field->type == FIELD_TEXT)
        compare_texts(data, figure);
    else
        compare_numbers(data, figure);
}

static int weightiest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const struct change *)a)->weight, second = ((const struct change *)b)->weight;
    return (first < second) - (first > second);
}

/* A change weighs its size against the largest value of that figure in either run. So a queue that goes from
 * 900 to 1,800 ranks above one that goes from 1 to 5. */
GArray *compare_sides(const struct sides *sides, const struct selection *selection, bool is_one_sided,
                      GStringChunk *strings, size_t *selected)
{
    g_autoptr(GHashTable) scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    long double *values = g_new(long double, sides_total(sides));
    struct comparison comparison = {.sides = sides,
                                    .changes = g_array_new(false, false, sizeof(struct change)),
                                    .strings = strings,
                                    .scales = scales,
                                    .noise = has_replicates(sides) ? noise_new(sides, is_one_sided) : NULL,
                                    .values = values};
    *selected =
        walk_figures(sides->runs, sides_total(sides), selection, strings, compare_figure, &comparison);
    FOR_EACH_ITEM (struct change, change, comparison.changes) {
        if (change->scale && *change->scale > 0)
            change->weight /= *change->scale;
        change->noise = change->scatter ? noise_margin(comparison.noise, change->scatter) : NAN;
        change->scale = NULL;
        change->scatter = NULL;
    }
    g_free(values);
    g_clear_pointer(&comparison.noise, noise_free);
    g_array_sort(comparison.changes, weightiest_first);
    return comparison.changes;
}
