/* The model's hierarchy as rows: an entity's is its occupancy, and a group's the blame that falls inside it.
 */
#ifndef PERFETTO_VIEW_TREE_H
#define PERFETTO_VIEW_TREE_H

#include "perfetto/view/parts.h"

/* The most that tree_draw adds to a view's detail. */
uint64_t tree_rows_for_detail(const struct trace_view *view);
/* Draws the strips, unless the view has its detail. Opens the path to `worst`, which may be NULL. Returns how
 * many nodes there was no room for. */
uint64_t tree_draw(struct trace_view *view, const struct summary *summary, struct subject *worst);

#endif
