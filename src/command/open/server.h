/* Serves one trace on 127.0.0.1 to the Perfetto UI and, for sites with no internet, a build of that UI. */
#ifndef COMMAND_OPEN_SERVER_H
#define COMMAND_OPEN_SERVER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define PUBLIC_UI "https://ui.perfetto.dev"

struct server {
    int trace;              /* an open regular file */
    const char *trace_name; /* its path in the URL, after the slash */
    const char *ui_folder;  /* NULL for the public UI */
    int listener;
    uint16_t port;
    bool has_been_asked, has_refused, has_offered_trace, has_sent_trace;
};

/* Sets `listener`, and `port` if that is 0. Returns 0 or an errno value. */
int server_listen(struct server *server);
/* Returns once the public UI has the whole trace. A local UI is served until a signal ends the process. */
/* It calls `on_silence` once, if nobody asks for the trace for a while. */
bool server_run(struct server *server, void (*on_silence)(const struct server *server), GError **error);

#endif
