#include "command/compare/cells.h"

#include "command/shared/student.h"

static const struct unit time_units[] = {{"fs", 1e-6}, {"ps", 1e-3}, {"ns", 1}, {"us", 1e3},
                                         {"ms", 1e6},  {"s", 1e9},   {0}};
static const struct unit rate_units[] = {{"1/s", 1},   {"k/s", 1e3},  {"M/s", 1e6},
                                         {"G/s", 1e9}, {"T/s", 1e12}, {0}};

/* A run that lacks a row which its replicates have saw none of its events. Blame lists only those who have
 * any.
 */
static struct moments moments_in(const struct sweep *sweep, const struct row *row,
                                 const struct column *column)
{
    bool is_blame = figure_is_blame(column->key), has_row = is_blame;
    for (guint i = 0; i < row->count; i++)
        has_row |= !isnan(column->values[row->runs[i]]);
    long double *values = g_new(long double, row->count);
    for (guint i = 0; i < row->count; i++) {
        bool would_have_it =
            !run_at(sweep->runs, row->runs[i])->lacks_keys || g_str_has_prefix(column->key, "blame");
        values[i] = column->values[row->runs[i]];
        if (isnan(values[i]) && column->is_tally && has_row && would_have_it)
            values[i] = 0;
    }
    struct moments moments = moments_of(values, row->count);
    g_free(values);
    return moments;
}

struct cell cell_of(const struct sweep *sweep, const struct row *row, const struct column *column)
{
    struct moments moments = moments_in(sweep, row, column);
    return (struct cell){(double)moments.mean, margin_of_mean(moments), (guint)moments.count};
}

static bool has_real_time(const struct sweep *sweep)
{
    return run_at(sweep->runs, 0)->tick_nanoseconds > 0;
}

struct unit own_unit(const struct sweep *sweep, const struct column *column)
{
    if (column->dimension == DIMENSION_TIME)
        return (struct unit){has_real_time(sweep) ? "ns" : "cycles", 1};
    if (column->dimension == DIMENSION_RATE)
        return (struct unit){has_real_time(sweep) ? "1/s" : "1/cycle", 1};
    return (struct unit){column->unit, 1};
}

struct unit fitting_unit(const struct sweep *sweep, const struct column *column)
{
    double least = INFINITY, most = 0;
    FOR_EACH_ITEM (const struct row, row, sweep->rows) {
        double size = fabs((double)moments_in(sweep, row, column).mean);
        least = size > 0 ? fmin(least, size) : least;
        most = fmax(most, size);
    }
    if (column->dimension == DIMENSION_NONE || !has_real_time(sweep) || most == 0)
        return own_unit(sweep, column);
    const struct unit *unit = column->dimension == DIMENSION_TIME ? time_units : rate_units;
    while (unit[1].name && unit[1].size <= fmax(least, most / 100))
        unit++;
    return *unit;
}

char *title_with_unit(const struct column *column, struct unit unit)
{
    return *unit.name ? g_strdup_printf("%s (%s)", column->title, unit.name) : g_strdup(column->title);
}

/* More digits of a margin would be noise themselves. */
static double two_digits_of(double number)
{
    double step = number > 0 ? pow(10, floor(log10(number)) - 1) : 1;
    return round(number / step) * step;
}

char *describe_cell(struct cell cell, const struct row *row, struct unit unit)
{
    GString *text = g_string_new(NUMBER(cell.mean / unit.size));
    if (!isnan(cell.margin))
        g_string_append_printf(text, " ± %s", NUMBER(two_digits_of(cell.margin / unit.size)));
    if (cell.count && cell.count < row->count)
        g_string_append_printf(text, " (%u)", cell.count);
    return g_string_free(text, false);
}
