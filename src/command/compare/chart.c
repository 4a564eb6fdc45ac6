#include "command/compare/chart.h"

/* In the picture's own units, which are about a pixel on a phone. Whole numbers suit any locale. */
enum {
    WIDTH = 360,
    TOP = 10,
    BOTTOM = 200,
    RIGHT = WIDTH - 14,
    LINE = 16,
    LETTER = 7,
    COLOURS = 7,
    SLANTED_LETTERS = 16,
    TITLE_LETTERS = 28,
    SIDE_STEP = 7,
};

static const char *const shapes[] = {"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z",
                                     "m0-4l4 7h-8z", "m0-4l4 4-4 4-4-4z"};

struct frame {
    const struct chart *chart;
    struct scale y;
    int left;
    int slant; /* the height of labels that are too wide to lie flat; or 0 */
};

void print_markup(struct printer *printer, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    print_to(printer, "%s", escaped);
}

static int letters_in(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

/* Leaves out the middle of text that is too long. The end of a path or a title says the most. */
static void print_shortened(struct printer *printer, const char *text, int letters)
{
    int excess = letters_in(text) - letters;
    if (excess > 0) {
        g_autofree char *start = g_utf8_substring(text, 0, letters / 3);
        print_markup(printer, start);
        print_to(printer, "…");
        text = g_utf8_offset_to_pointer(text, letters / 3 + excess + 1);
    }
    print_markup(printer, text);
}

static int widest_label(const struct scale *scale)
{
    int letters = 0;
    FOR_EACH_ITEM (const struct mark, mark, scale->marks)
        letters = MAX(letters, letters_in(mark->label));
    return letters;
}

static int x_of(const struct frame *frame, double value)
{
    return frame->left + (int)lround(scale_position(frame->chart->x, value) * (RIGHT - frame->left));
}

static int y_of(const struct frame *frame, double value)
{
    return BOTTOM - (int)lround(scale_position(&frame->y, value) * (BOTTOM - TOP));
}

static int x_of_point(const struct frame *frame, const struct point *point)
{
    int spread = (int)frame->chart->spread, marks = (int)frame->chart->x->marks->len;
    int step = spread ? MIN(SIDE_STEP, (RIGHT - frame->left) / marks / (spread + 1)) : 0;
    return x_of(frame, point->x) + step * (2 * (int)point->look.number - spread + 1) / 2;
}

/* An interval that reaches below 0 is cut off there, unless a mean does too. */
static struct scale scale_for_points(const GArray *points)
{
    double least = 0, least_mean = 0, most = 0;
    FOR_EACH_ITEM (const struct point, point, points) {
        double margin = isnan(point->margin) ? 0 : point->margin;
        least = fmin(least, point->y - margin);
        least_mean = fmin(least_mean, point->y);
        most = fmax(most, point->y + margin);
    }
    return scale_for_range(least_mean < 0 ? least : 0, most);
}

static struct frame frame_for(const struct chart *chart)
{
    struct frame frame = {.chart = chart, .y = scale_for_points(chart->points)};
    frame.left = LINE + 10 + LETTER * widest_label(&frame.y);
    int letters = widest_label(chart->x);
    if (letters > 5 && letters * LETTER * (int)chart->x->marks->len > RIGHT - frame.left)
        frame.slant = MIN(letters, SLANTED_LETTERS) * LETTER * 3 / 4;
    frame.left = MAX(frame.left, frame.slant);
    return frame;
}

static void print_y_axis(struct printer *printer, const struct frame *frame)
{
    FOR_EACH_ITEM (const struct mark, mark, frame->y.marks) {
        int y = y_of(frame, mark->value);
        print_to(
            printer, "<path class=\"%s\" d=\"M%d %dH%d\"/><text x=\"%d\" y=\"%d\" class=\"end\">%s</text>\n",
            mark->value == 0 ? "axis" : "grid", frame->left, y, RIGHT, frame->left - 5, y + 4, mark->label);
    }
    print_to(printer, "<text class=\"title\" transform=\"translate(12 %d) rotate(-90)\">",
             (TOP + BOTTOM) / 2);
    print_shortened(printer, frame->chart->y_title, TITLE_LETTERS);
    print_to(printer, "</text>\n");
}

/* Labels that would touch are left out. */
static void print_x_axis(struct printer *printer, const struct frame *frame)
{
    int taken = -WIDTH;
    FOR_EACH_ITEM (const struct mark, mark, frame->chart->x->marks) {
        int x = x_of(frame, mark->value);
        int reach = frame->slant ? LINE / 2 : letters_in(mark->label) * LETTER / 2 + 2;
        bool has_room = x - reach >= taken;
        print_to(printer, "<path class=\"axis\" d=\"M%d %dv%d\"/>", x, BOTTOM, has_room ? 5 : 2);
        if (!has_room)
            continue;
        taken = x + reach;
        if (frame->slant)
            print_to(printer, "<text class=\"end\" transform=\"translate(%d %d) rotate(-45)\">", x + 3,
                     BOTTOM + 12);
        else
            print_to(printer, "<text x=\"%d\" y=\"%d\">", MIN(x, WIDTH - reach), BOTTOM + LINE + 2);
        print_shortened(printer, mark->label, frame->slant ? SLANTED_LETTERS : WIDTH / LETTER);
        print_to(printer, "</text>\n");
    }
    print_to(printer, "<text class=\"title\" x=\"%d\" y=\"%d\">", (frame->left + RIGHT) / 2,
             BOTTOM + frame->slant + 2 * LINE + 4);
    print_shortened(printer, frame->chart->x_title, TITLE_LETTERS);
    print_to(printer, "%s</text>\n", frame->chart->x->is_logarithmic ? " (log scale)" : "");
}

static void open_look(struct printer *printer, struct look look)
{
    print_to(printer, "<g class=\"c%u%s\">", look.number % COLOURS, look.is_hollow ? " hollow" : "");
}

static void print_dot(struct printer *printer, struct look look, int x, int y)
{
    print_to(printer, "<path class=\"dot\" d=\"M%d %d%s\"/>", x, y,
             shapes[look.number % G_N_ELEMENTS(shapes)]);
}

static void print_join(struct printer *printer, const struct frame *frame, const struct point *point)
{
    open_look(printer, point->look);
    print_to(printer, "<path class=\"curve\" d=\"M%d %dL%d %d\"/></g>\n", x_of_point(frame, point - 1),
             y_of(frame, point[-1].y), x_of_point(frame, point), y_of(frame, point->y));
}

static void print_point(struct printer *printer, const struct frame *frame, const struct point *point)
{
    int x = x_of_point(frame, point);
    open_look(printer, point->look);
    print_to(printer, "<title>");
    print_markup(printer, point->tip);
    print_to(printer, "</title>");
    if (!isnan(point->margin))
        print_to(printer, "<path class=\"interval\" d=\"M%d %dh8m-4 0V%dm-4 0h8\"/>", x - 4,
                 y_of(frame, point->y + point->margin), y_of(frame, point->y - point->margin));
    print_dot(printer, point->look, x, y_of(frame, point->y));
    print_to(printer, "</g>\n");
}

void print_chart(struct printer *printer, const struct chart *chart)
{
    struct frame frame = frame_for(chart);
    print_to(printer, "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", WIDTH,
             BOTTOM + frame.slant + 2 * LINE + 10);
    print_markup(printer, chart->y_title);
    print_to(printer, " against ");
    print_markup(printer, chart->x_title);
    print_to(printer, "\">\n");
    print_y_axis(printer, &frame);
    print_x_axis(printer, &frame);
    FOR_EACH_ITEM (const struct point, point, chart->points)
        if (point->is_joined)
            print_join(printer, &frame, point);
    FOR_EACH_ITEM (const struct point, point, chart->points)
        print_point(printer, &frame, point);
    print_to(printer, "</svg>\n");
    scale_clear(&frame.y);
}

void print_swatch(struct printer *printer, struct look look)
{
    print_to(printer, "<svg class=\"swatch\" viewBox=\"0 0 30 12\" aria-hidden=\"true\">");
    open_look(printer, look);
    print_to(printer, "<path class=\"curve\" d=\"M0 6H30\"/>");
    print_dot(printer, look, 15, 6);
    print_to(printer, "</g></svg>");
}
