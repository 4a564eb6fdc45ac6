/* Trees that are joined and cut, and that know their roots and sizes however deep they grow.
 *
 * These are link-cut trees: each path that was lately walked is a splay tree. A short walk changes nothing,
 * so a shallow forest is no more than pointers to parents. */
#ifndef STATS_FOREST_H
#define STATS_FOREST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/hints.h"

#define FOREST_SHORT_WALK 24

/* All zeros is a tree of one. */
struct vertex {
    struct vertex *up;       /* in its splay tree, or else the parent of its path. Only a root has none */
    struct vertex *sides[2]; /* in its splay tree: toward the root, and away from it */
    uint64_t below;          /* those whose `up` leads through it: for a root, the rest of its tree */
};

/* The rare halves of forest_root and forest_cut. */
struct vertex *forest_root_slowly(struct vertex *vertex);
void forest_cut_slowly(struct vertex *vertex);

static inline struct vertex *forest_root(struct vertex *vertex)
{
    struct vertex *top = vertex;
    for (unsigned steps = FOREST_SHORT_WALK; top->up; top = top->up)
        if (UNLIKELY(!--steps))
            return forest_root_slowly(vertex);
    return top;
}

/* Hangs a root below a vertex of another tree. Ask for that vertex's root first, which makes this quick. */
static inline void forest_link(struct vertex *root, struct vertex *parent)
{
    uint64_t size = root->below + 1;
    root->up = parent;
    for (; parent; parent = parent->up)
        parent->below += size;
}

/* Makes a root of a vertex that is none. Ask for its old root first, as above. */
static inline void forest_cut(struct vertex *vertex)
{
    struct vertex *above = vertex->up;
    if (UNLIKELY(vertex->sides[0] || above->sides[0] || above->sides[1])) {
        forest_cut_slowly(vertex);
        return;
    }
    uint64_t size = vertex->below + 1;
    vertex->up = NULL;
    for (; above; above = above->up)
        above->below -= size;
}

#endif
