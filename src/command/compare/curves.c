#include "command/compare/curves.h"

#include <string.h>

#include "command/compare/chart.h"
#include "command/shared/flaws.h"

struct drawing {
    const struct sweep *sweep;
    const struct axis *axis;
    GArray *lines;
    struct look *looks; /* of each line */
    guint look_count;
};

/* A figure, as one side of a chart shows it. */
struct quantity {
    const struct column *column;
    struct unit unit;
};

static const struct line *line_at(const struct drawing *drawing, guint place)
{
    return ITEM(drawing->lines, struct line, place);
}

/* Flawed runs share the colour of their configuration, unless two kinds of flaw would then look alike. */
static void choose_looks(struct drawing *drawing)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) flawed = g_hash_table_new(g_str_hash, g_str_equal);
    drawing->looks = g_new(struct look, drawing->lines->len);
    for (guint i = 0; i < drawing->lines->len; i++) {
        const struct line *line = line_at(drawing, i);
        bool is_taken = line->flaws && !g_hash_table_add(flawed, line->settings);
        gpointer number;
        if (is_taken || !g_hash_table_lookup_extended(numbers, line->settings, NULL, &number))
            number = GUINT_TO_POINTER(drawing->look_count++);
        if (!is_taken)
            g_hash_table_insert(numbers, g_strdup(line->settings), number);
        drawing->looks[i] = (struct look){GPOINTER_TO_UINT(number), line->flaws != 0};
    }
}

static char *name_line(const struct line *line)
{
    g_autofree char *flaws = describe_flaws(line->flaws);
    return g_strconcat(line->settings, *line->settings && *flaws ? ", " : "", flaws, NULL);
}

static void print_legend(struct printer *printer, const struct drawing *drawing)
{
    if (drawing->lines->len == 1 && !line_at(drawing, 0)->flaws)
        return;
    print_to(printer, "<ul class=\"legend\">");
    for (guint i = 0; i < drawing->lines->len; i++) {
        g_autofree char *name = name_line(line_at(drawing, i));
        print_to(printer, "<li>");
        print_swatch(printer, drawing->looks[i]);
        print_markup(printer, *name ? name : "runs that went well");
        print_to(printer, "</li>");
    }
    print_to(printer, "</ul>\n");
}

static char *tip_for(const struct drawing *drawing, const struct line *line, const struct row *row,
                     struct cell cell, struct unit unit)
{
    g_autofree char *name = name_line(line);
    g_autofree char *value = describe_cell(cell, row, unit);
    return g_strconcat(drawing->axis->key, " ", level_of_row(drawing->axis, row)->text, *name ? ", " : "",
                       name, ": ", value, *unit.name ? " " : "", unit.name, NULL);
}

static double place_row(const struct drawing *drawing, const struct row *row, const struct quantity *x)
{
    if (x)
        return cell_of(drawing->sweep, row, x->column).mean / x->unit.size;
    return drawing->axis->is_numeric ? level_of_row(drawing->axis, row)->number
                                     : drawing->axis->places[row->runs[0]];
}

static void clear_point(gpointer point)
{
    g_free(((struct point *)point)->tip);
}

/* `x` is NULL for the axis itself. Names have no order, so no curve joins them. */
static GArray *list_points(const struct drawing *drawing, const struct quantity *x, struct quantity y)
{
    GArray *points = g_array_new(false, false, sizeof(struct point));
    g_array_set_clear_func(points, clear_point);
    for (guint i = 0; i < drawing->lines->len; i++) {
        const struct line *line = line_at(drawing, i);
        bool follows_point = false;
        for (guint j = 0; j < line->rows->len; j++) {
            const struct row *row = line->rows->pdata[j];
            struct cell cell = cell_of(drawing->sweep, row, y.column);
            struct point point = {.x = place_row(drawing, row, x),
                                  .y = cell.mean / y.unit.size,
                                  .margin = cell.margin / y.unit.size,
                                  .look = drawing->looks[i],
                                  .is_joined = follows_point && drawing->axis->is_numeric};
            follows_point = isfinite(point.x) && isfinite(point.y);
            if (follows_point) {
                point.tip = tip_for(drawing, line, row, cell, y.unit);
                g_array_append_val(points, point);
            }
        }
    }
    return points;
}

static struct scale scale_across(const GArray *points)
{
    double most = 0;
    FOR_EACH_ITEM (const struct point, point, points)
        most = fmax(most, point->x);
    return scale_for_range(0, most);
}

/* `across` is NULL for the axis itself. */
static void print_figure(struct printer *printer, const struct drawing *drawing, const struct column *across,
                         const struct column *column)
{
    struct quantity y = {column, fitting_unit(drawing->sweep, column)};
    struct quantity x = {across, across ? fitting_unit(drawing->sweep, across) : y.unit};
    g_autoptr(GArray) points = list_points(drawing, across ? &x : NULL, y);
    g_autofree char *y_title = title_with_unit(column, y.unit);
    g_autofree char *x_title = across ? title_with_unit(across, x.unit) : g_strdup(drawing->axis->key);
    struct scale scale = across ? scale_across(points) : scale_for_axis(drawing->axis);
    print_to(printer, "<figure>\n<figcaption>");
    print_markup(printer, column->title);
    print_to(printer, "%s</figcaption>\n", across ? " against throughput" : "");
    print_chart(printer, &(struct chart){x_title, y_title, &scale, points,
                                         drawing->axis->is_numeric ? 0 : drawing->look_count});
    print_legend(printer, drawing);
    print_to(printer, "</figure>\n");
    scale_clear(&scale);
}

/* NULL unless the column is a kind's latency, and its throughput is shown. */
static const struct column *throughput_beside(const struct results *results, const struct column *latency)
{
    for (guint i = 0; i < results->shown && !strcmp(latency->key, LATENCY_KEY); i++) {
        const struct column *column = results->columns->pdata[i];
        if (!strcmp(column->key, THROUGHPUT_KEY) && !strcmp(column->path, latency->path))
            return column;
    }
    return NULL;
}

void print_curves(struct printer *printer, const struct results *results)
{
    const struct axis *axis = axis_at(results->sweep, 0);
    g_autoptr(GArray) lines = sweep_lines(results->sweep, axis);
    struct drawing drawing = {.sweep = results->sweep, .axis = axis, .lines = lines};
    choose_looks(&drawing);
    for (guint i = 0; i < results->shown; i++) {
        const struct column *column = results->columns->pdata[i];
        const struct column *throughput = throughput_beside(results, column);
        print_figure(printer, &drawing, NULL, column);
        if (throughput && axis->is_numeric)
            print_figure(printer, &drawing, throughput, column);
    }
    g_free(drawing.looks);
}
