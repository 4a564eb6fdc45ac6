/* What a run answers to `simtrack attach`. All of it is for the listener's thread.
 *
 * A request has `command`, and may have `backend`, `filter`, `from`, `for` and `keep-waiting`. A reply has
 * `error` or `text`. That to `status` has `tick`, `rate` and `program` too. That to `report` has a file, or
 * the path of a `trace` or of its `parts`. */
#ifndef LIBRARY_REQUESTS_H
#define LIBRARY_REQUESTS_H

#include <simtrack.h>

#include "base/sockets.h"

/* On the thread that has just opened the tracker. */
struct desk *desk_new(simtrack_tracker *tracker);
void desk_free(struct desk *desk);
/* Notes where the clocks are. Call it a few times a second. */
void desk_look(struct desk *desk);
void desk_answer(struct desk *desk, const struct message *request, struct message *reply);

#endif
