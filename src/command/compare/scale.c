#include "command/compare/scale.h"

#include "summary/view.h"

enum { MOST_STEPS = 6 };
#define END_ROOM 0.04

static void add_mark(struct scale *scale, double value, const char *label)
{
    struct mark mark = {value, g_strdup(label)};
    APPEND(scale->marks, mark);
}

static double round_step(double range)
{
    double power = pow(10, floor(log10(range / MOST_STEPS))), steps = range / power;
    return power * (steps <= MOST_STEPS ? 1 : steps <= 2 * MOST_STEPS ? 2 : steps <= 5 * MOST_STEPS ? 5 : 10);
}

struct scale scale_for_range(double least, double most)
{
    least = fmin(least, 0);
    most = fmax(most, 0);
    if (!isnormal((most - least) / 100)) {
        least = 0;
        most = 1;
    }
    double step = round_step(most - least);
    int first = (int)floor(least / step), last = (int)ceil(most / step);
    struct scale scale = {.low = first * step, .high = last * step};
    for (int i = first; i <= last; i++)
        add_mark(&scale, i * step, NUMBER(i * step));
    return scale;
}

double scale_position(const struct scale *scale, double value)
{
    double position = scale->is_logarithmic ? log(value / scale->low) / log(scale->high / scale->low)
                                            : (value - scale->low) / (scale->high - scale->low);
    return fmin(fmax(position, 0), 1);
}

static double narrowest_gap(const struct scale *scale)
{
    double gap = 1;
    for (guint i = 1; i < list_length(scale->marks); i++) {
        const struct mark *mark = ITEM(scale->marks, struct mark, i);
        gap = fmin(gap, scale_position(scale, mark->value) - scale_position(scale, mark[-1].value));
    }
    return gap;
}

struct scale scale_for_axis(const struct axis *axis)
{
    struct scale scale = {.low = -0.5, .high = axis->levels->len - 0.5};
    for (guint i = 0; i < axis->levels->len; i++) {
        const struct level *level = ITEM(axis->levels, struct level, i);
        add_mark(&scale, axis->is_numeric ? level->number : i, level->text);
    }
    if (!axis->is_numeric)
        return scale;
    scale.low = ITEM(axis->levels, struct level, 0)->number;
    scale.high = ITEM(axis->levels, struct level, axis->levels->len - 1)->number;
    /* Sizes that double would crowd one end. */
    struct scale logarithmic = {scale.low, scale.high, true, scale.marks};
    if (scale.low > 0 && narrowest_gap(&logarithmic) > 2 * narrowest_gap(&scale)) {
        double room = pow(scale.high / scale.low, END_ROOM);
        return (struct scale){scale.low / room, scale.high * room, true, scale.marks};
    }
    double room = (scale.high - scale.low) * END_ROOM;
    return (struct scale){scale.low - room, scale.high + room, false, scale.marks};
}

void scale_clear(struct scale *scale)
{
    FOR_EACH_ITEM (struct mark, mark, scale->marks)
        g_free(mark->label);
    g_clear_pointer(&scale->marks, g_array_unref);
}
