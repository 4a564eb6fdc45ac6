/* The thread that takes the requests of `simtrack attach`. It never waits for a client. */
#ifndef LIBRARY_LISTENER_H
#define LIBRARY_LISTENER_H

#include <glib.h>
#include <simtrack.h>

/* Makes the socket, before any backend has changed a file. NULL on an error. */
struct listener *listener_new(GError **error);
/* Gives it to the run, which ends and frees it, and waits for a client if the options say so. If `tracker` is
 * NULL it is only freed. */
void listener_start(struct listener *listener, simtrack_tracker *tracker);

#endif
