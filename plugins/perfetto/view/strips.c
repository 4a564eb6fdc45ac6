#include "perfetto/view/strips.h"

#include <math.h>

enum { MOST_BINS = 1024, FEWEST_BINS = 32, MOST_CELLS = 600000 };

struct cell {
    double sum, weight;
    double peak;
    uint64_t peak_tick; /* plus 1; 0 if there is no peak */
};

void bins_init(struct bins *bins)
{
    *bins = (struct bins){.limit = MOST_BINS,
                          .strips = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
}

void bins_clear(struct bins *bins)
{
    g_ptr_array_unref(bins->strips);
}

static void note_peak(struct cell *cell, double value, uint64_t tick_plus_1)
{
    if (tick_plus_1 && (!cell->peak_tick || value > cell->peak)) {
        cell->peak = value;
        cell->peak_tick = tick_plus_1;
    }
}

static void halve(GArray *cells)
{
    for (guint i = 0; 2 * i < cells->len; i++) {
        struct cell merged = g_array_index(cells, struct cell, 2 * i);
        if (2 * i + 1 < cells->len) {
            const struct cell *second = &g_array_index(cells, struct cell, 2 * i + 1);
            merged.sum += second->sum;
            merged.weight += second->weight;
            note_peak(&merged, second->peak, second->peak_tick);
        }
        g_array_index(cells, struct cell, i) = merged;
    }
    g_array_set_size(cells, (cells->len + 1) / 2);
}

static uint64_t bin_of(const struct bins *bins, uint64_t tick)
{
    return (tick - MIN(tick, bins->origin)) >> bins->shift;
}

static uint64_t start_of(const struct bins *bins, uint64_t bin)
{
    return bins->origin + (bin << bins->shift);
}

NEVER_INLINE void make_room(struct bins *bins, struct strip *strip, uint64_t from, uint64_t last)
{
    if (!strip->cells) {
        strip->cells = g_array_new(false, true, sizeof(struct cell));
        strip->first_tick = MAX(from, bins->origin);
        g_ptr_array_add(bins->strips, strip->cells);
        if ((uint64_t)bins->strips->len * bins->limit > MOST_CELLS && bins->limit > FEWEST_BINS)
            bins->limit /= 2;
    }
    bins->last_tick = MAX(bins->last_tick, last);
    for (; bin_of(bins, bins->last_tick) >= bins->limit; bins->shift++)
        for (guint i = 0; i < bins->strips->len; i++)
            halve(bins->strips->pdata[i]);
    g_array_set_size(strip->cells, MAX(strip->cells->len, (guint)bin_of(bins, last) + 1));
}

static void spread(struct bins *bins, struct strip *strip, uint64_t from, uint64_t until, double value,
                   bool is_held)
{
    from = MAX(from, bins->origin);
    until = MAX(until, from);
    uint64_t last = until - (until > from);
    if (UNLIKELY(!strip->cells || bin_of(bins, last) >= strip->cells->len))
        make_room(bins, strip, from, last);
    strip->first_tick = MIN(strip->first_tick, from);
    for (uint64_t bin = bin_of(bins, from), last_bin = bin_of(bins, last); bin <= last_bin; bin++) {
        struct cell *cell = &g_array_index(strip->cells, struct cell, bin);
        uint64_t end = bin == last_bin ? until : start_of(bins, bin + 1);
        cell->sum += value * (double)(end - from);
        if (is_held) {
            cell->weight += (double)(end - from);
            note_peak(cell, value, from + 1);
        }
        from = end;
    }
}

void strip_hold(struct bins *bins, struct strip *strip, uint64_t from, uint64_t until, double value)
{
    spread(bins, strip, from, until, value, true);
}

void strip_raise(struct bins *bins, struct strip *strip, uint64_t from, uint64_t until, double value)
{
    spread(bins, strip, from, until, value, false);
}

void strip_observe(struct bins *bins, struct strip *strip, uint64_t tick, double value)
{
    spread(bins, strip, tick, tick, value, true);
    struct cell *cell = &g_array_index(strip->cells, struct cell, bin_of(bins, tick));
    cell->sum += value;
    cell->weight++;
}

double strip_total(const struct strip *strip)
{
    double total = 0;
    for (guint i = 0; strip->cells && i < strip->cells->len; i++)
        total += g_array_index(strip->cells, struct cell, i).sum;
    return total;
}

/* NaN if the bin has none. */
static double figure_of(const struct cell *cell, enum strip_figure figure, uint64_t ticks)
{
    if (figure == STRIP_MEAN && cell->weight > 0)
        return cell->sum / cell->weight;
    if (figure == STRIP_MEAN && cell->sum == 0)
        return NAN;
    return (figure == STRIP_RATE ? RATE_TICKS * cell->weight : cell->sum) / (double)MAX(ticks, 1);
}

void strip_draw(const struct bins *bins, const struct strip *strip, enum strip_figure figure, uint64_t end,
                struct sheet *sheet, uint64_t row)
{
    static const struct cell empty;
    uint64_t first = figure == STRIP_MEAN ? strip->first_tick : bins->origin;
    double shown = NAN;
    for (uint64_t bin = bin_of(bins, first); strip->cells && bin <= strip->cells->len; bin++) {
        const struct cell *cell =
            bin < strip->cells->len ? &g_array_index(strip->cells, struct cell, bin) : &empty;
        uint64_t start = MAX(first, start_of(bins, bin));
        if (start > end)
            return;
        double value = figure_of(cell, figure, MIN(end, start_of(bins, bin + 1)) - start);
        if (!isnan(value) && value != shown)
            sheet_put_value(sheet, row, start, shown = value);
        if (figure != STRIP_MEAN || !cell->peak_tick || cell->peak == shown)
            continue;
        sheet_put_value(sheet, row, cell->peak_tick - 1, cell->peak);
        if (isnan(shown))
            shown = cell->peak;
        else
            sheet_put_value(sheet, row, cell->peak_tick - 1, shown);
    }
}
