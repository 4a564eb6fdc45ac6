/* A setting that differs among the runs, with its values in order. */
#ifndef COMMAND_COMPARE_AXIS_H
#define COMMAND_COMPARE_AXIS_H

#include "summary/summary.h"

struct level {
    const char *text;
    double number; /* on one scale with the others, so that 1MiB is twice 512KiB; or NaN */
};

struct axis {
    const char *key;
    GArray *levels;  /* of struct level */
    guint *places;   /* of each run's level */
    bool is_numeric; /* each level has a number of its own */
    bool is_echo;    /* it changes in step with an earlier axis */
};

/* `runs` holds the tables of metadata_of, which must outlive it. */
void axis_init(struct axis *axis, const char *key, const GPtrArray *runs);
void axis_clear(struct axis *axis);
bool axes_move_together(const struct axis *a, const struct axis *b, guint run_count);

static inline const struct level *level_of_run(const struct axis *axis, guint run)
{
    return ITEM(axis->levels, struct level, axis->places[run]);
}

#endif
