/* Serves a trace to the Perfetto UI, and sends a browser there. */
#ifndef COMMAND_OPEN_BROWSER_H
#define COMMAND_OPEN_BROWSER_H

#include "command/open/server.h"

/* Call it before the trace is ready, so that a busy port is told of at once. The port may be NULL. */
bool browser_prepare(struct server *server, const char *port_text, GError **error);
/* `open_rows` is a pattern for the paths of rows, or NULL. Returns once the server has ended. */
bool browser_show(struct server *server, const char *path, const char *open_rows, bool wants_browser,
                  GError **error);

#endif
