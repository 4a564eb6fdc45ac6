#include "command/open/browser.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "base/text.h"
#include "base/units.h"

/* The only local port that the public UI's content policy lets it reach. */
enum { UI_PORT = 9001 };

static bool check_ui(const char *folder, GError **error)
{
    g_autofree char *page = folder ? g_build_filename(folder, "index.html", NULL) : NULL;
    return !page || (*folder && g_file_test(page, G_FILE_TEST_IS_REGULAR)) ||
           fail(error, "--ui: '%s' is not a build of the Perfetto UI: it has no index.html", folder);
}

static bool start_listening(struct server *server, const char *port_text, GError **error)
{
    uint64_t port = UI_PORT;
    if (port_text && !(parse_count(port_text, &port, NULL) && port <= UINT16_MAX))
        return fail(error, "--port takes a number from 0 to %d, not '%s'", UINT16_MAX, port_text);
    server->port = (uint16_t)port;
    int cause = server_listen(server);
    if (cause == EADDRINUSE)
        return fail(
            error, "port %u is busy: is another `simtrack open` or a `trace_processor --httpd` running? %s",
            server->port,
            server->ui_folder || port != UI_PORT
                ? "Stop it, or choose another with --port (0 takes any that is free)"
                : "Stop it, since the public UI can use no other port; or drop the file on " PUBLIC_UI);
    return !cause || fail(error, "cannot listen on 127.0.0.1:%u: %s", server->port, g_strerror(cause));
}

/* The UI decodes and splits the name in ways that differ by version, so it holds nothing that needs escaping.
 */
static char *name_in_url(const char *path)
{
    char *name = g_path_get_basename(path);
    return g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._", '_');
}

/* So that the Ctrl-C that stops us spares the browser. */
static void leave_session(G_GNUC_UNUSED gpointer unused)
{
    setsid();
}

/* `command` is split as in a shell; %s in it stands for the URL, which otherwise comes last. */
static bool launch(const char *command, const char *url)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return false;
    GPtrArray *filled = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(filled, text_replace(*word, "%s", url));
    if (!strstr(command, "%s"))
        g_ptr_array_add(filled, g_strdup(url));
    g_auto(GStrv) argv = array_to_strv(filled);
    return g_spawn_async(NULL, argv, NULL,
                         G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                         leave_session, NULL, NULL, NULL);
}

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

/* With no display xdg-open would start a text browser, which cannot run the UI. */
static bool launch_browser(const char *url)
{
    g_auto(GStrv) commands = g_strsplit(is_set("BROWSER") ? g_getenv("BROWSER") : "", ":", -1);
    for (char **command = commands; *command; command++)
        if (launch(*command, url))
            return true;
    return (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && launch("xdg-open", url);
}

/* The part of the URL that opens rows. */
static char *startup_commands(const char *open_rows)
{
    if (!open_rows)
        return g_strdup("");
    g_autoptr(GString) json = g_string_new("[{\"id\":\"dev.perfetto.ExpandTracksByRegex\",\"args\":[\"");
    for (const char *c = open_rows; *c; c++) {
        if (*c == '"' || *c == '\\' || g_ascii_iscntrl(*c))
            g_string_append_printf(json, "\\u%04x", *c);
        else
            g_string_append_c(json, *c);
    }
    g_autofree char *escaped = g_uri_escape_string(g_string_append(json, "\",\"path\"]}]")->str, NULL, false);
    return g_strconcat("&startupCommands=", escaped, NULL);
}

static void invite(const struct server *server, const char *open_rows, bool wants_browser)
{
    unsigned port = server->ui_folder ? server->port : UI_PORT; /* as the browser sees it */
    g_autofree char *own = g_strdup_printf("http://127.0.0.1:%u", port);
    g_autofree char *commands = startup_commands(open_rows);
    g_autofree char *url = g_strdup_printf("%s/#!/?url=%s/%s%s", server->ui_folder ? own : PUBLIC_UI, own,
                                           server->trace_name, commands);
    if (wants_browser && port == server->port && launch_browser(url))
        fputs("Opening this in your browser:\n", stderr);
    else
        fprintf(stderr, "Open this in a browser%s first run there: ssh -N -L %u:127.0.0.1:%u %s\n",
                port == server->port ? ". From another machine," : " on another machine;", port, server->port,
                g_get_host_name());
    puts(url);
    fflush(stdout);
    fputs(server->ui_folder ? "Serving the UI until Ctrl-C.\n"
                            : "Waiting for the UI to fetch the trace; Ctrl-C stops.\n",
          stderr);
}

static void explain_silence(const struct server *server)
{
    fputs("The UI has not fetched the trace yet.\n", stderr);
    if (server->has_refused)
        fputs("  A request for it was refused: it came from another page than the UI's, or by another host "
              "name than "
              "127.0.0.1.\n",
              stderr);
    if (server->has_been_asked)
        fputs(
            "  A browser has reached this server, so reload the page; its console may say what went wrong.\n",
            stderr);
    else
        fputs("  No request has come. If the browser is on another machine, it needs the tunnel above.\n",
              stderr);
    if (!server->ui_folder)
        fputs("  The browser may be asking whether the page may reach your local network: allow it. Safari, "
              "and some\n"
              "  proxies and extensions, block that. With no internet, give --ui DIR.\n",
              stderr);
    fputs("  Or write the trace with --save FILE, and drop that file on the UI's page.\n", stderr);
}

bool browser_prepare(struct server *server, const char *port_text, GError **error)
{
    return check_ui(server->ui_folder, error) && start_listening(server, port_text, error);
}

bool browser_show(struct server *server, const char *path, const char *open_rows, bool wants_browser,
                  GError **error)
{
    g_autofree char *name = name_in_url(path);
    server->trace_name = name;
    invite(server, open_rows, wants_browser);
    return server_run(server, explain_silence, error);
}
