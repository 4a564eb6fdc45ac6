/* Blame over time, from the summary. A row's value is how many entities are waiting because of it. */
#ifndef PERFETTO_VIEW_BLAME_H
#define PERFETTO_VIEW_BLAME_H

#include "perfetto/view/parts.h"

/* Gives each subject its blame. Returns the most events that drawing it can take. */
uint64_t blame_gather(struct trace_view *view, struct summary *summary);
/* Declares the row as a counter on the scale of its siblings, and fills it. */
void blame_draw(struct trace_view *view, const struct summary *summary, const struct subject *subject,
                bool with_all_below, struct row row);

#endif
