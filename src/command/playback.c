/* A replay as a command runs it: with progress and warnings, and with no half-written output. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "command/command.h"
#include "command/staging.h"
#include "core/errors.h"
#include "core/tracker.h"
#include "output/console.h"

static volatile sig_atomic_t caught_signal;
static GError *write_error;

static void catch_signal(int signal_number)
{
    caught_signal = signal_number;
}

/* Only once, so that a second one ends a replay that is waiting for input. */
static void replace_interrupt_handlers(void (*old)(int), void (*new)(int))
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        struct sigaction action = {.sa_handler = new, .sa_flags = (int)SA_RESETHAND}, current;
        if (!sigaction(interrupts[i], NULL, &current) && current.sa_handler == old)
            sigaction(interrupts[i], &action, NULL);
    }
}

static bool prints_only(const struct run *run)
{
    for (unsigned i = 0; i < run->backend_count; i++) {
        const char *file = run->backends[i].host.file;
        if (g_strcmp0(file, "-") != 0 && g_strcmp0(file, "/dev/stdout") != 0)
            return false;
    }
    return true;
}

/* As after `| head`. */
static bool nobody_reads_output(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
}

/* A live run goes on after a write error. A command stops, and says so once, at its end. */
G_GNUC_PRINTF(2, 3) static void hear_warning(G_GNUC_UNUSED const simtrack_host *host, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_str_has_prefix(text, "cannot write "))
        fail(&write_error, "%s", text);
    else
        console_report("%s", text);
}

static void run_to_end(struct replay *replay, struct recording *const *recordings, size_t count,
                       bool only_prints)
{
    struct progress progress = {0};
    while (!caught_signal && !write_error && replay_step(replay, PROGRESS_EVENTS)) {
        if (only_prints && nobody_reads_output())
            fail(&write_error, "cannot write to standard output: %s", g_strerror(EPIPE));
        progress_update(&progress, recordings, count);
    }
    progress_clear(&progress);
}

static bool play(struct replay *replay, struct recording *const *recordings, size_t count, GError **error)
{
    struct run *run = replay_tracker(replay)->run;
    bool has_backend = run->backend_count, only_prints = prints_only(run);
    for (unsigned i = 0; i < run->backend_count; i++)
        run->backends[i].host.warn = hear_warning;
    if (has_backend)
        run_to_end(replay, recordings, count, only_prints);
    bool is_done = replay_finish(replay, error) && (!write_error || fail(error, "%s", write_error->message));
    if (write_error && only_prints && nobody_reads_output())
        caught_signal = SIGPIPE; /* which ends it quietly, as it does any filter */
    g_clear_error(&write_error);
    if (!is_done)
        return false;
    if (!has_backend)
        return fail(error, "no backend is on; give --perfetto-file FILE, --text-level trace or --stats");
    for (size_t i = 0; i < count; i++)
        for (guint j = 0; j < recordings[i]->warnings->len; j++)
            console_report("warning: %s", (const char *)recordings[i]->warnings->pdata[j]);
    return !caught_signal;
}

/* After a bad line the command fails, so what was recovered may go only to new files. */
static bool commit(struct staging *staging, int status, GError **error)
{
    g_autofree char *victim = status == STATUS_OK ? NULL : staging_first_victim(staging);
    if (victim)
        console_report("'%s' is left as it was; to keep what was recovered, name a new file", victim);
    return victim || staging_commit(staging, error);
}

bool command_replay(struct recording *const *recordings, const char *const *roots, size_t count,
                    const char *const *input_paths, simtrack_options *options, GError **error)
{
    if (!command_check_output("-", input_paths, error))
        return false;
    struct staging staging;
    staging_init(&staging, input_paths);
    options->redirect = staging_redirect;
    options->redirect_data = &staging;
    replace_interrupt_handlers(SIG_DFL, catch_signal);
    GError *problem = NULL;
    struct replay *replay = replay_new(recordings, roots, count, options, &problem);
    bool is_done = replay && play(replay, recordings, count, &problem) &&
                   commit(&staging, command_replay_status(recordings, count), &problem);
    staging_clear(&staging, problem);
    options->redirect = NULL;
    options->redirect_data = NULL;
    replace_interrupt_handlers(catch_signal, SIG_DFL);
    if (caught_signal)
        (void)raise(caught_signal);
    if (problem)
        g_propagate_error(error, problem);
    return is_done;
}

int command_replay_status(struct recording *const *recordings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (recordings[i]->has_damage && g_strcmp0(recordings[i]->format, "pftrace") != 0)
            return STATUS_NEGATIVE;
    return STATUS_OK;
}
