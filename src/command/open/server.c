#include "command/open/server.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/errors.h"

enum { PATIENCE_US = 10 * G_USEC_PER_SEC, LOOK_PERIOD_MS = 500 };

int server_listen(struct server *server)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(server->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int reuse = 1; /* or the last run's closed connections would hold the port for a minute */
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return errno;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
        bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        int cause = errno;
        close(fd);
        return cause;
    }
    server->listener = fd;
    server->port = ntohs(address.sin_port);
    return 0;
}

/* ---- Who may ask */

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* A site that points its own name at 127.0.0.1 would otherwise count as our origin. The port may be a
 * tunnel's. */
static bool is_addressed_to_us(struct MHD_Connection *connection)
{
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    return host && g_regex_match_simple("^(127\\.0\\.0\\.1|localhost)(:\\d+)?$", host, 0, 0);
}

/* A browser names the page that asks in Origin or, for an image or a script, hints at it in Sec-Fetch-Site.
 */
static bool is_from_the_ui(const struct server *server, struct MHD_Connection *connection)
{
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    const char *site = header(connection, "Sec-Fetch-Site");
    if (!origin)
        return !site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0;
    g_autofree char *own = g_strconcat("http://", header(connection, MHD_HTTP_HEADER_HOST), NULL);
    return strcmp(origin, server->ui_folder ? own : PUBLIC_UI) == 0;
}

/* ---- Answers */

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status,
                             struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *empty_response(void)
{
    return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
}

static const char *content_type(const char *name)
{
    static const char *const types[][2] = {
        {".css", "text/css"},          {".html", "text/html"},   {".js", "text/javascript"},
        {".json", "application/json"}, {".png", "image/png"},    {".svg", "image/svg+xml"},
        {".wasm", "application/wasm"}, {".woff2", "font/woff2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_suffix(name, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

/* Takes over `fd`. NULL unless it is a regular file. */
static struct MHD_Response *file_response(int fd, const char *type)
{
    struct stat status;
    if (fd < 0)
        return NULL;
    struct MHD_Response *response = fstat(fd, &status) == 0 && S_ISREG(status.st_mode)
                                        ? MHD_create_response_from_fd64((uint64_t)status.st_size, fd)
                                        : NULL;
    if (!response) {
        close(fd);
        return NULL;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    return response;
}

static enum MHD_Result send_trace(struct server *server, struct MHD_Connection *connection, bool is_preflight)
{
    struct MHD_Response *response =
        is_preflight ? empty_response()
                     : file_response(fcntl(server->trace, F_DUPFD_CLOEXEC, 0), content_type(""));
    if (response && !server->ui_folder) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_ACCESS_CONTROL_ALLOW_ORIGIN, PUBLIC_UI);
        if (is_preflight) /* Chromium asks before it lets a public page reach this machine */
            MHD_add_response_header(response, "Access-Control-Allow-Private-Network", "true");
    }
    return reply(connection, is_preflight ? MHD_HTTP_NO_CONTENT : MHD_HTTP_OK, response);
}

static struct MHD_Response *ui_response(const struct server *server, const char *path)
{
    if (!server->ui_folder || path[0] != '/' || strstr(path, "/.")) /* nothing above the folder, or hidden */
        return NULL;
    g_autofree char *file = g_strconcat(server->ui_folder, path, path[1] ? "" : "index.html", NULL);
    return file_response(open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK), content_type(file));
}

/* `*request` becomes the server if the answer is the trace itself. */
static enum MHD_Result answer(void *self, struct MHD_Connection *connection, const char *path,
                              const char *method, G_GNUC_UNUSED const char *version,
                              G_GNUC_UNUSED const char *body, G_GNUC_UNUSED size_t *body_size, void **request)
{
    struct server *server = self;
    bool is_trace = path[0] == '/' && strcmp(path + 1, server->trace_name) == 0;
    server->has_been_asked = true;
    if (!is_addressed_to_us(connection) || (is_trace && !is_from_the_ui(server, connection))) {
        server->has_refused = true;
        return reply(connection, MHD_HTTP_FORBIDDEN, empty_response());
    }

    bool is_get = strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    bool is_read = is_get || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    if (is_trace && (is_read || strcmp(method, MHD_HTTP_METHOD_OPTIONS) == 0)) {
        *request = is_get ? server : NULL;
        server->has_offered_trace |= is_get;
        return send_trace(server, connection, !is_read);
    }
    /* The UI probes this port for a trace processor, and takes a 404 to mean that there is none. */
    struct MHD_Response *response = is_read ? ui_response(server, path) : NULL;
    return response ? reply(connection, MHD_HTTP_OK, response)
                    : reply(connection, MHD_HTTP_NOT_FOUND, empty_response());
}

static void note_completion(void *self, G_GNUC_UNUSED struct MHD_Connection *connection, void **request,
                            enum MHD_RequestTerminationCode ending)
{
    struct server *server = self;
    server->has_sent_trace |= *request == server && ending == MHD_REQUEST_TERMINATED_COMPLETED_OK;
}

bool server_run(struct server *server, void (*on_silence)(const struct server *server), GError **error)
{
    signal(SIGPIPE, SIG_IGN); /* a tab may be closed during a download */
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_AUTO, server->port, NULL, NULL, answer, server, MHD_OPTION_LISTEN_SOCKET,
                         server->listener, MHD_OPTION_NOTIFY_COMPLETED, note_completion, server,
                         MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, MHD_OPTION_END);
    if (!daemon)
        return fail(error, "cannot start the web server on port %u", server->port);
    bool ok = true;
    int64_t patience_ends = g_get_monotonic_time() + PATIENCE_US;
    while (ok && (server->ui_folder || !server->has_sent_trace)) {
        ok = MHD_run_wait(daemon, on_silence ? LOOK_PERIOD_MS : -1) == MHD_YES;
        if (on_silence && !server->has_offered_trace && g_get_monotonic_time() < patience_ends)
            continue;
        if (on_silence && !server->has_offered_trace)
            on_silence(server);
        on_silence = NULL;
    }
    MHD_stop_daemon(daemon);
    return ok || fail(error, "the web server on port %u failed", server->port);
}
