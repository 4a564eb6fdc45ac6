/* Visits the figures of several summaries together, row by row of the same path or name. */
#ifndef COMMAND_SHARED_FIGURE_WALK_H
#define COMMAND_SHARED_FIGURE_WALK_H

#include "summary/view.h"

/* A kind's path is this and its name. */
#define KIND_PREFIX "kind "

struct figure {
    const char *path;          /* "" for the run as a whole */
    const char *key;           /* joined by dots: "entities.residence.p99". It lasts only for the visit */
    const char *name;          /* of an activity or a reason, or NULL */
    const char *family;        /* a monitor's own name; else "" */
    const char *unit;          /* a monitor's; else "" */
    const struct field *field; /* NULL if the figure is whether the row is there, as 0 or 1 */
    /* For each run: */
    const void *const *holders; /* the struct that has the field, or NULL if the run lacks the row */
    const long double *values;  /* NaN for none, and for text */
};

/* What --filter and --figure choose. */
struct selection {
    struct view paths, figures;
};

/* Either pattern may be NULL. Clear it even if this fails. */
bool selection_init(struct selection *selection, const char *filter, const char *figure, GError **error);
void selection_clear(struct selection *selection);
bool selection_takes(const struct selection *selection, const char *path, const char *key);

static inline bool selection_is_narrowed(const struct selection *selection)
{
    return selection->paths.filter || selection->figures.filter;
}

typedef void figure_visitor(const struct figure *figure, void *data);

/* Whether a row is there is visited only if the runs differ in that, and any of its figures is selected.
 * Paths go into `strings`. Returns how many figures were selected. */
size_t walk_figures(const struct summary *const *runs, size_t count, const struct selection *selection,
                    GStringChunk *strings, figure_visitor *visit, void *data);

/* Whether it counts or adds up events, so that it is 0 in a run that lacks its row. */
bool figure_is_tally(const struct figure *figure);
/* Whether its list names only those who have any, as `blame` does. */
bool figure_is_blame(const char *key);

#endif
