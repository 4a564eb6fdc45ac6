#include "library/listener.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/console.h"
#include "base/signals.h"
#include "base/threads.h"
#include "core/tracker/steering.h"
#include "library/requests.h"

#define MAX_CLIENTS 16U
#define LOOK_PERIOD_MS 250
#define REQUEST_PATIENCE_US (INT64_C(5) * G_USEC_PER_SEC)
#define EXIT_PATIENCE_MS 30000

struct client {
    int fd; /* -1 in a free place */
    int64_t came_at;
    struct message request;
};

struct listener {
    struct companion companion;
    char *folder, *path;
    int fd;
    struct client clients[MAX_CLIENTS];
    struct desk *desk;
    pthread_t thread;
    bool has_thread;
    atomic_int thread_id;
    atomic_bool is_stopping, is_removed;
};

static void dismiss(struct client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    client->fd = -1;
    message_clear(&client->request);
}

/* With no place free, the client that has dawdled longest loses its own. */
static void admit(struct listener *listener)
{
    int fd = socket_accept(listener->fd);
    if (fd < 0) {
        poll(NULL, 0, 1); /* or a process that is out of descriptors would spin */
        return;
    }
    struct client *place = listener->clients;
    for (struct client *client = place; client < listener->clients + MAX_CLIENTS && place->fd >= 0; client++)
        place = client->fd < 0 || client->came_at < place->came_at ? client : place;
    dismiss(place);
    place->fd = fd;
    place->came_at = g_get_monotonic_time();
}

/* One that has gone has given up, so what it asked for is not done. */
static void serve(struct listener *listener, struct client *client, bool has_gone)
{
    enum arrival arrival = has_gone ? ARRIVAL_CUT : message_receive(&client->request, client->fd, false);
    if (arrival == ARRIVAL_PART)
        return;
    struct message reply = MESSAGE_INIT;
    if (arrival == ARRIVAL_WHOLE)
        desk_answer(listener->desk, &client->request, &reply);
    else
        message_add(&reply, "error",
                    "a request is whole, and at most " G_STRINGIFY(MAX_MESSAGE_SIZE) " bytes");
    message_send(&reply, client->fd);
    message_clear(&reply);
    dismiss(client);
}

static void take_turn(struct listener *listener)
{
    struct pollfd polled[MAX_CLIENTS + 1] = {[MAX_CLIENTS] = {.fd = listener->fd, .events = POLLIN}};
    for (unsigned i = 0; i < MAX_CLIENTS; i++)
        polled[i] = (struct pollfd){.fd = listener->clients[i].fd, .events = POLLIN};
    poll(polled, G_N_ELEMENTS(polled), LOOK_PERIOD_MS);
    int64_t now = g_get_monotonic_time();
    for (unsigned i = 0; i < MAX_CLIENTS && !listener->is_stopping; i++) {
        struct client *client = &listener->clients[i];
        if (polled[i].revents)
            serve(listener, client, polled[i].revents & ~POLLIN);
        else if (now - client->came_at > REQUEST_PATIENCE_US)
            dismiss(client);
    }
    if (polled[MAX_CLIENTS].revents && !listener->is_stopping)
        admit(listener);
}

static void *run(void *data)
{
    struct listener *listener = data;
    listener->thread_id = thread_enlist();
    /* After pthread_exit from main, the process lasts as long as any thread does. */
    while (!listener->is_stopping && !only_enlisted_threads_remain()) {
        desk_look(listener->desk);
        take_turn(listener);
    }
    return NULL;
}

static void end(struct companion *companion, simtrack_ending ending)
{
    struct listener *listener = (struct listener *)companion;
    if (ending == SIMTRACK_ENDING_POSSIBLE)
        return;
    listener->is_stopping = true;
    if (!atomic_exchange(&listener->is_removed, true)) {
        unlink(listener->path);
        rmdir(listener->folder);
        shutdown(listener->fd, SHUT_RDWR); /* which wakes the thread */
    }
    if (ending == SIMTRACK_ENDING_EXIT && listener->thread_id)
        thread_await_end(listener->thread_id, EXIT_PATIENCE_MS);
    if (ending != SIMTRACK_ENDING_CLOSE || !listener->has_thread)
        return;
    /* The last thread of a process runs its exit handlers, which may close the run. */
    if (!pthread_equal(listener->thread, pthread_self()))
        pthread_join(listener->thread, NULL);
    listener->thread_id = 0;
}

static void forked(struct companion *companion)
{
    close(((struct listener *)companion)->fd);
}

static void listener_free(struct companion *companion)
{
    struct listener *listener = (struct listener *)companion;
    for (unsigned i = 0; i < MAX_CLIENTS; i++)
        dismiss(&listener->clients[i]);
    if (listener->fd >= 0)
        close(listener->fd);
    desk_free(listener->desk);
    g_free(listener->folder);
    g_free(listener->path);
    g_free(listener);
}

struct listener *listener_new(GError **error)
{
    struct listener *listener = g_new0(struct listener, 1);
    listener->companion = (struct companion){end, forked, listener_free};
    for (unsigned i = 0; i < MAX_CLIENTS; i++)
        listener->clients[i] = (struct client){.fd = -1, .request = MESSAGE_INIT};
    listener->folder = sockets_folder();
    listener->fd = socket_listen(listener->folder, &listener->path, error);
    if (listener->fd >= 0)
        return listener;
    g_prefix_error(error, "--simtrack-listen: ");
    listener_free(&listener->companion);
    return NULL;
}

static void start_thread(struct listener *listener)
{
    sigset_t saved;
    signals_block_all(&saved);
    int cause = pthread_create(&listener->thread, NULL, run, listener);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    listener->has_thread = !cause;
    if (cause)
        console_report("warning: the run cannot listen: %s", g_strerror(cause));
    /* An exit must find the thread, since the library may be unloaded then. */
    while (listener->has_thread && !listener->thread_id)
        sched_yield();
}

void listener_start(struct listener *listener, simtrack_tracker *tracker)
{
    if (tracker) {
        listener->desk = desk_new(tracker);
        start_thread(listener);
    }
    if (!tracker || !listener->has_thread) {
        end(&listener->companion, SIMTRACK_ENDING_CLOSE);
        listener_free(&listener->companion);
        return;
    }
    tracker->run->companion = &listener->companion;
    uint64_t seconds = tracker->run->config->wait_seconds;
    if (!seconds)
        return;
    g_autofree char *name = g_path_get_basename(listener->path);
    console_report("waiting up to %" PRIu64 " s for `simtrack attach %s`", seconds, name);
    if (!steering_hold(tracker, seconds))
        console_report("nobody has let the run start, so it starts now");
}
