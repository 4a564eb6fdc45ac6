#include "command/compare/axis.h"

#include <string.h>

#include "command/shared/run_keys.h"

static const struct prefix {
    const char *text;
    double factor;
} prefixes[] = {
    {"", 1},        {"f", 1e-15},   {"p", 1e-12},   {"n", 1e-9},    {"u", 1e-6}, {"µ", 1e-6},
    {"m", 1e-3},    {"k", 1e3},     {"K", 1e3},     {"M", 1e6},     {"G", 1e9},  {"T", 1e12},
    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40},
};

/* Gives what follows the number, or NULL if the text does not start with one. */
static const char *read_number(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end == text || !isfinite(*number) ? NULL : end + strspn(end, " ");
}

/* NaN unless the text is a number, perhaps a prefix, and then this unit. */
static double number_in(const char *text, const char *unit)
{
    double number;
    const char *suffix = read_number(text, &number);
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(suffix, prefixes[i].text) && !strcmp(suffix + strlen(prefixes[i].text), unit))
            return number * prefixes[i].factor;
    return NAN;
}

static bool is_missing(const struct level *level)
{
    return !strcmp(level->text, NO_VALUE);
}

static bool number_levels_in(GArray *levels, const char *unit)
{
    FOR_EACH_ITEM (const struct level, level, levels)
        if (!is_missing(level) && isnan(number_in(level->text, unit)))
            return false;
    FOR_EACH_ITEM (struct level, level, levels)
        level->number = number_in(level->text, unit);
    return true;
}

/* Any level's suffix is the common unit, with or without a prefix. */
static void number_levels(GArray *levels)
{
    const struct level *first = ITEM(levels, struct level, 0);
    double number;
    const char *suffix = read_number(first[levels->len > 1 && is_missing(first)].text, &number);
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(suffix, prefixes[i].text) &&
            number_levels_in(levels, suffix + strlen(prefixes[i].text)))
            return;
}

static int lowest_first(gconstpointer a, gconstpointer b)
{
    const struct level *first = a, *second = b;
    if (is_missing(first) != is_missing(second))
        return is_missing(first) ? 1 : -1;
    if (islessgreater(first->number, second->number))
        return first->number < second->number ? -1 : 1;
    return compare_names(first->text, second->text);
}

/* Levels are told apart by their text: versions 1.1 and 1.10 are one number. */
void axis_init(struct axis *axis, const char *key, const GPtrArray *runs)
{
    *axis = (struct axis){.key = key,
                          .levels = g_array_new(false, false, sizeof(struct level)),
                          .places = g_new(guint, runs->len),
                          .is_numeric = true};
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++) {
        struct level level = {metadata_value(runs->pdata[i], key), NAN};
        if (g_hash_table_add(places, (gpointer)level.text))
            g_array_append_val(axis->levels, level);
    }
    number_levels(axis->levels);
    g_array_sort(axis->levels, lowest_first);
    for (guint i = 0; i < axis->levels->len; i++) {
        const struct level *level = ITEM(axis->levels, struct level, i);
        g_hash_table_insert(places, (gpointer)level->text, GUINT_TO_POINTER(i));
        axis->is_numeric &= !isnan(level->number) && (!i || level[-1].number != level->number);
    }
    for (guint i = 0; i < runs->len; i++)
        axis->places[i] = GPOINTER_TO_UINT(g_hash_table_lookup(places, metadata_value(runs->pdata[i], key)));
}

void axis_clear(struct axis *axis)
{
    g_array_unref(axis->levels);
    g_free(axis->places);
}

bool axes_move_together(const struct axis *a, const struct axis *b, guint run_count)
{
    if (a->levels->len != b->levels->len)
        return false;
    guint *partners = g_new0(guint, a->levels->len);
    bool are_in_step = true;
    for (guint i = 0; i < run_count; i++) {
        guint *partner = &partners[a->places[i]];
        are_in_step &= !*partner || *partner == b->places[i] + 1;
        *partner = b->places[i] + 1;
    }
    g_free(partners);
    return are_in_step;
}
