#include "stats/forest.h"

static bool tops_its_path(const struct vertex *vertex)
{
    return !vertex->up || (vertex->up->sides[0] != vertex && vertex->up->sides[1] != vertex);
}

static bool side_of(const struct vertex *vertex)
{
    return vertex->up->sides[1] == vertex;
}

static void rotate(struct vertex *vertex)
{
    struct vertex *above = vertex->up;
    bool side = side_of(vertex);
    struct vertex *inner = vertex->sides[!side];
    if (!tops_its_path(above))
        above->up->sides[side_of(above)] = vertex;
    vertex->up = above->up;
    vertex->sides[!side] = above;
    above->up = vertex;
    above->sides[side] = inner;
    if (inner)
        inner->up = above;
    uint64_t all = above->below;
    above->below -= vertex->below + 1 - (inner ? inner->below + 1 : 0);
    vertex->below = all;
}

static void splay(struct vertex *vertex)
{
    while (!tops_its_path(vertex)) {
        if (!tops_its_path(vertex->up))
            rotate(side_of(vertex) == side_of(vertex->up) ? vertex->up : vertex);
        rotate(vertex);
    }
}

/* Makes one splay tree of the way from the root to `vertex`, with `vertex` on top. */
static void expose(struct vertex *vertex)
{
    splay(vertex);
    vertex->sides[1] = NULL;
    for (struct vertex *at = vertex; at->up; at = at->up) {
        splay(at->up);
        at->up->sides[1] = at;
    }
    splay(vertex);
}

/* Puts the root back on top. */
static struct vertex *raise_root(struct vertex *top)
{
    while (top->sides[0])
        top = top->sides[0];
    splay(top);
    return top;
}

struct vertex *forest_root_slowly(struct vertex *vertex)
{
    expose(vertex);
    return raise_root(vertex);
}

void forest_cut_slowly(struct vertex *vertex)
{
    expose(vertex);
    struct vertex *rest = vertex->sides[0];
    vertex->sides[0] = rest->up = NULL;
    vertex->below -= rest->below + 1;
    raise_root(rest);
}
