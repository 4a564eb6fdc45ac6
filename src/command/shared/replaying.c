#include "command/shared/replaying.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/file.h"
#include "base/signals.h"
#include "command/command.h"
#include "command/shared/progress.h"

/* A second interrupt ends the command at once, but `timeout` sends its one twice. */
#define ECHO_US 200000
#define LISTED_FINDINGS 40U

static volatile sig_atomic_t caught_signal;

struct job {
    struct recording *const *recordings;
    size_t count;
    struct staging *staging;
    GError *write_error;
    bool reads_stream; /* so an interrupt ends the input, and not the replay */
};

static void catch_signal(int signal_number)
{
    static int64_t caught_at;
    int64_t now = g_get_monotonic_time();
    if (!caught_signal) {
        caught_signal = signal_number;
        caught_at = now;
        input_end_streams();
    } else if (now - caught_at > ECHO_US) {
        (void)signal(signal_number, SIG_DFL);
        (void)raise(signal_number);
    }
}

static void replace_interrupt_handlers(void (*old)(int), void (*new)(int))
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        struct sigaction action = {.sa_handler = new}, current;
        sigfillset(&action.sa_mask);
        if (!sigaction(interrupts[i], NULL, &current) && current.sa_handler == old)
            sigaction(interrupts[i], &action, NULL);
    }
}

static bool has_stream(const char *const *paths)
{
    while (*paths && !input_path_is_stream(*paths))
        paths++;
    return *paths;
}

void command_guard_streams(const char *const *input_paths)
{
    if (has_stream(input_paths))
        replace_interrupt_handlers(SIG_DFL, catch_signal);
}

void command_obey_interrupt(void)
{
    replace_interrupt_handlers(catch_signal, SIG_DFL);
    if (caught_signal)
        (void)raise(caught_signal);
}

void command_forget_interrupt(void)
{
    replace_interrupt_handlers(catch_signal, SIG_DFL);
}

/* As after `| head`. */
static bool nobody_reads_output(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
}

static bool prints_only(const struct config *config)
{
    for (guint i = 0; i < config->backends->len; i++) {
        const struct backend_config *backend = config->backends->pdata[i];
        if (!output_is_standard_output(backend->file) || backend->more_files->len)
            return false;
    }
    return true;
}

static char *redirect(void *job, const char *path, GError **error)
{
    return staging_redirect(((struct job *)job)->staging, path, error);
}

/* A live run goes on after a write error. A command stops, and says so once, at its end. */
static void note_write_error(void *job, const char *message)
{
    fail(&((struct job *)job)->write_error, "%s", message);
}

static void run_to_end(struct job *job, struct replay *replay, bool only_prints)
{
    struct progress progress = {0};
    while ((!caught_signal || job->reads_stream) && !job->write_error &&
           replay_step(replay, PROGRESS_EVENTS)) {
        if (only_prints && nobody_reads_output())
            fail(&job->write_error, "cannot write to standard output: %s", g_strerror(EPIPE));
        progress_update(&progress, job->recordings, job->count);
    }
    progress_clear(&progress);
}

/* A trace says so itself, but a text may have no end line to miss. */
static void note_interrupt(struct recording *recording)
{
    if (!recording->reader->is_written_by_hand || recording->ending)
        return;
    g_autofree char *name = signal_name(caught_signal);
    recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    recording->ending = g_strdup_printf("its reading was interrupted by %s", name);
}

static bool play(struct job *job, struct replay *replay, GError **error)
{
    const struct config *config = library_config(replay_tracker(replay));
    bool has_backend = config->backends->len, only_prints = prints_only(config);
    if (has_backend)
        run_to_end(job, replay, only_prints);
    for (size_t i = 0; caught_signal && job->reads_stream && i < job->count; i++)
        note_interrupt(job->recordings[i]);
    bool is_done =
        replay_finish(replay, error) && (!job->write_error || fail(error, "%s", job->write_error->message));
    if (job->write_error && only_prints && nobody_reads_output())
        caught_signal = SIGPIPE; /* which ends it quietly, as it does any filter */
    if (!is_done)
        return false;
    if (!has_backend)
        return fail(error, "no backend is on; give --perfetto-file FILE, --text-level trace or --stats");
    for (size_t i = 0; i < job->count; i++)
        command_print_warnings(job->recordings[i]);
    return !caught_signal || job->reads_stream;
}

/* After a bad line the command fails, so what was recovered may go only to new files. */
static bool commit(struct staging *staging, int status, GError **error)
{
    g_autofree char *victim = status == STATUS_OK ? NULL : staging_first_victim(staging);
    if (victim)
        console_report("'%s' is left as it was; to keep what was recovered, name a new file", victim);
    return victim || staging_commit(staging, error);
}

bool command_replay_staged(struct recording *const *recordings, const char *const *roots, size_t count,
                           struct staging *staging, simtrack_options *options, GError **error)
{
    struct job job = {.recordings = recordings,
                      .count = count,
                      .staging = staging,
                      .reads_stream = has_stream(staging->input_paths)};
    options->supervisor = (struct supervisor){&job, redirect, note_write_error, false};
    replace_interrupt_handlers(SIG_DFL, catch_signal);
    GError *problem = NULL;
    struct replay *replay = library_replay(recordings, roots, count, options, &problem);
    bool is_done = replay && play(&job, replay, &problem) &&
                   commit(staging, command_replay_status(recordings, count), &problem);
    staging_clear(staging, problem);
    g_clear_error(&job.write_error);
    options->supervisor = (struct supervisor){0};
    command_obey_interrupt();
    if (problem)
        g_propagate_error(error, problem);
    return is_done;
}

bool command_replay(struct recording *const *recordings, const char *const *roots, size_t count,
                    const char *const *input_paths, simtrack_options *options, GError **error)
{
    if (!command_check_output("-", input_paths, error))
        return false;
    struct staging staging;
    staging_init(&staging, input_paths);
    return command_replay_staged(recordings, roots, count, &staging, options, error);
}

int command_replay_status(struct recording *const *recordings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (recordings[i]->has_damage && recordings[i]->reader->is_written_by_hand)
            return STATUS_NEGATIVE;
    return STATUS_OK;
}

void command_print_warnings(const struct recording *recording)
{
    const GPtrArray *findings = recording->findings;
    if (findings->len)
        console_report("what is watched in %s, in the words of a --map:", recording->name);
    for (guint i = 0; i < MIN(findings->len, LISTED_FINDINGS); i++)
        console_report("  %s", (const char *)findings->pdata[i]);
    if (findings->len > LISTED_FINDINGS)
        console_report("  and %u more, which `simtrack verify` lists", findings->len - LISTED_FINDINGS);
    for (guint i = 0; i < recording->warnings->len; i++)
        console_report("warning: %s", (const char *)recording->warnings->pdata[i]);
}
