/* Figures over time, in bins that widen as the run grows. So they take the same memory for any length of run,
 * and fewer bins where there are many. */
#ifndef PERFETTO_VIEW_STRIPS_H
#define PERFETTO_VIEW_STRIPS_H

#include "perfetto/view/sheet.h"

/* What all strips share. */
struct bins {
    uint64_t origin; /* a tick */
    unsigned shift;  /* a bin is two to this many ticks */
    guint limit;
    uint64_t last_tick;
    GPtrArray *strips;
};

/* All zeros is an empty one. */
struct strip {
    GArray *cells;
    uint64_t first_tick;
};

void bins_init(struct bins *bins);
void bins_clear(struct bins *bins);

/* A level that was `value` for these ticks, or only for a moment. */
void strip_hold(struct bins *bins, struct strip *strip, uint64_t from, uint64_t until, double value);
/* More of the level in that time than was known then. */
void strip_raise(struct bins *bins, struct strip *strip, uint64_t from, uint64_t until, double value);
void strip_observe(struct bins *bins, struct strip *strip, uint64_t tick, double value);

double strip_total(const struct strip *strip);

enum strip_figure {
    STRIP_MEAN,  /* of what was held or observed; the peak stands beside it, for no time, at its own tick */
    STRIP_SHARE, /* what was held or raised, over the bin's length */
    STRIP_RATE   /* the observations in each RATE_TICKS */
};

#define RATE_TICKS 1000

/* `end` is where the last bin stops. */
void strip_draw(const struct bins *bins, const struct strip *strip, enum strip_figure figure, uint64_t end,
                struct sheet *sheet, uint64_t row);

/* A strip, and the value that it is holding. */
struct level {
    struct strip strip;
    double value;
    uint64_t since;
    bool is_known;
};

/* Adds what it has held up to `tick`. */
static inline void level_settle(struct bins *bins, struct level *level, uint64_t tick)
{
    if (level->is_known)
        strip_hold(bins, &level->strip, level->since, MAX(tick, level->since), level->value);
    level->since = MAX(tick, level->since);
}

static inline void level_set(struct bins *bins, struct level *level, uint64_t tick, double value)
{
    level_settle(bins, level, tick);
    level->value = value;
    level->is_known = true;
}

#endif
