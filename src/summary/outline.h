/* Paths as a tree, with figures that add up from the leaves. */
#ifndef SUMMARY_OUTLINE_H
#define SUMMARY_OUTLINE_H

#include "summary/summary.h"

struct branch {
    char *name, *path;
    struct branch *parent;
    GPtrArray *children; /* those that are shown */
    const struct entity_row *row;
    double own, total;
    double second_total; /* of a figure that is shown beside the first */
    double rank;         /* a parent's is never below its child's */
    unsigned depth;
    bool is_kept;
};

struct outline {
    GHashTable *by_path;
    GPtrArray *branches; /* parents first; the root is the first */
};

void outline_init(struct outline *outline);
void outline_clear(struct outline *outline);
/* Adds it if need be, and any ancestors. */
struct branch *outline_at(struct outline *outline, const char *path, bool parent_only);
/* Sorts branches by rank, and makes the first `limit` the children of their parents. Returns how many. */
guint outline_show(GPtrArray *branches, uint64_t limit);

#endif
