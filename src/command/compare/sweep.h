/* Runs, sorted into a row for each configuration. */
#ifndef COMMAND_COMPARE_SWEEP_H
#define COMMAND_COMPARE_SWEEP_H

#include "command/compare/axis.h"
#include "command/compare/runs.h"
#include "command/shared/run_keys.h"

/* Replicates. Runs of one configuration that have other flaws have another row. */
struct row {
    const guint *runs; /* their places */
    guint count;
    unsigned flaws;
};

struct sweep {
    const struct runs *runs;
    struct run_keys keys;
    GArray *axes;             /* of struct axis. Curves run along the first */
    GArray *rows;             /* of struct row, in which the first axis changes fastest */
    guint *order;             /* of the runs, row by row */
    unsigned common_coverage; /* the flaws of coverage that every run has, and that no row names */
    const char *file_key;     /* of an axis that stands in for missing metadata; or NULL */
};

/* May add a key to the runs' metadata. Clear it even if this fails. */
bool sweep_init(struct sweep *sweep, struct runs *runs, const struct key_flags *flags, GError **error);
void sweep_clear(struct sweep *sweep);
bool sweep_has_flaws(const struct sweep *sweep);

static inline const struct axis *axis_at(const struct sweep *sweep, guint place)
{
    return ITEM(sweep->axes, struct axis, place);
}

static inline const struct level *level_of_row(const struct axis *axis, const struct row *row)
{
    return level_of_run(axis, row->runs[0]);
}

/* Rows that differ only along one axis, and in its echoes. */
struct line {
    GPtrArray *rows; /* in the axis's order */
    char *settings;  /* those that they share: "buffer 4, service 10"; or "" */
    unsigned flaws;
};

/* Of struct line. `along` may be NULL if there are no axes. The caller frees it. */
GArray *sweep_lines(const struct sweep *sweep, const struct axis *along);

#endif
