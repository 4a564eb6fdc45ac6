/* The rows at the top of a view, which say in words what the rest shows. */
#ifndef PERFETTO_VIEW_FINDINGS_H
#define PERFETTO_VIEW_FINDINGS_H

#include "perfetto/view/parts.h"

/* `notes` are about the view itself, as struct named_text. */
void findings_draw(struct trace_view *view, const struct summary *summary, const GArray *notes);
/* The path of the entity that a reader should look at first; or NULL. */
const char *findings_worst(const struct summary *summary);

#endif
