/* A journey's hops, and its own time: each of its ticks goes to the stay that was entered last and is still
 * open, its children's included. The journey's lock is held for all of these. */
#ifndef STATS_HOPS_H
#define STATS_HOPS_H

#include "stats/journey.h"

/* Returns its place, which is good until there are too many. `now` is the stream's tick. */
uint32_t hops_add(struct journey *journey, struct hop hop, uint64_t now);
/* The journey's own hop in that node which ends at `end`, or NULL. `hint` is where it may be. */
struct hop *hops_find(const struct journey *journey, const simtrack_node *node, uint64_t end, uint32_t hint);
void family_join(struct journey *child, struct journey *parent);
/* Its hops go to its parent. It has one, and no children. */
void family_leave(struct journey *journey, uint64_t now);
/* Into the order in which they were entered. Hints are then stale. */
void hops_sort(struct journey *journey);
/* Gives out its ticks up to `until`. */
void hops_give_time(struct journey *journey, uint64_t until);
/* Leaves no more hops than a summary lists. */
void hops_trim(struct journey *journey);
void hops_free(struct journey *journey);

#endif
