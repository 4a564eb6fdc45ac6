#include "command/attach/client.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/errors.h"
#include "summary/summary.h"

enum { START_PATIENCE_MS = 2000, RETRY_MS = 10 };

bool is_run_name(const char *word)
{
    return g_regex_match_simple("^[1-9][0-9]{0,8}(\\.[1-9][0-9]*)?$", word,
                                G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

/* 0 if it is there and is the user's; otherwise an errno value. */
static int probe_process(const char *name)
{
    return kill((pid_t)g_ascii_strtoll(name, NULL, 10), 0) ? errno : 0;
}

/* A folder that is not there has no runs, which is no error. */
static bool check_folder(const char *folder, GError **error)
{
    g_autoptr(GError) problem = NULL;
    return sockets_folder_is_private(folder, &problem) ||
           g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT) || fail(error, "%s", problem->message);
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return compare_names(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *list_runs(GError **error)
{
    g_autofree char *folder = sockets_folder();
    if (!check_folder(folder, error))
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!is_run_name(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int fd = socket_connect(path);
        /* A stopped process's queue may be full. One that is alive may be just about to listen. */
        if (fd >= 0 || errno == EAGAIN)
            g_ptr_array_add(names, g_strdup(name));
        else if (errno == ECONNREFUSED && probe_process(name) == ESRCH)
            unlink(path);
        if (fd >= 0)
            close(fd);
    }
    rmdir(folder);
    g_ptr_array_sort(names, by_name);
    return names;
}

static bool cannot_reach(const char *name, const char *folder, int cause, GError **error)
{
    int process = probe_process(name);
    if (cause != ENOENT && cause != ECONNREFUSED)
        return fail(error, "cannot reach %s in '%s': %s", name, folder, g_strerror(cause));
    if (process == ESRCH)
        return fail(error,
                    "there is no process %s on this machine; `simtrack attach` lists the runs that listen",
                    name);
    if (process)
        return fail(error, "process %s is another user's", name);
    return fail(
        error,
        "process %s does not listen in '%s', or not yet; start it with --simtrack-listen, on its command "
        "line or in $SIMTRACK",
        name, folder);
}

/* A run that has just been started may not have opened its tracker yet. */
static int await_socket(const char *name, const char *path)
{
    for (int waited_ms = 0;; waited_ms += RETRY_MS) {
        bool is_last_try = waited_ms >= START_PATIENCE_MS || probe_process(name);
        int fd = socket_connect(path);
        if (fd >= 0 || is_last_try || (errno != ENOENT && errno != ECONNREFUSED))
            return fd;
        poll(NULL, 0, RETRY_MS);
    }
}

static bool exchange(int fd, const char *name, const struct message *request, int seconds,
                     struct message *reply, GError **error)
{
    if (!message_send(request, fd))
        return errno == EMSGSIZE ? fail(error, "a request is at most %d bytes", MAX_MESSAGE_SIZE)
                                 : fail(error, "cannot ask %s: %s", name, g_strerror(errno));
    enum arrival arrival = ARRIVAL_PART;
    while (arrival == ARRIVAL_PART && poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, seconds * 1000))
        arrival = message_receive(reply, fd, true);
    if (arrival == ARRIVAL_PART)
        return fail(error, "%s gave no answer in %d s; a signal or a debugger may have stopped it", name,
                    seconds);
    if (arrival != ARRIVAL_WHOLE)
        return fail(error, "%s ended before it had answered", name);
    const char *refusal = message_get(reply, "error");
    return message_get(reply, "text") ||
           fail(error, "%s: %s", name, refusal ? refusal : "its answer makes no sense");
}

bool ask_run(const char *name, const struct message *request, int seconds, struct message *reply,
             GError **error)
{
    g_autofree char *folder = sockets_folder();
    if (!check_folder(folder, error))
        return false;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int fd = await_socket(name, path);
    if (fd < 0)
        return cannot_reach(name, folder, errno, error);
    bool is_answered = exchange(fd, name, request, seconds, reply, error);
    close(fd);
    return is_answered;
}
