#include "stats/copier.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/signals.h"
#include "base/threads.h"
#include "base/writer.h"
#include "stats/calls.h"

/* A block of this size comes from the heap itself, and not from the thread's cache. */
enum { PROBE_SIZE = 16384, PATIENCE_SECONDS = 20, ATTEMPTS = 16 };
/* Of processor time. The other outputs are not saved meanwhile, and a SIGKILL may soon follow. */
enum { REHEARSAL_US = 200000 };

enum result { RESULT_FAILED, RESULT_DONE, RESULT_LOCKED_OUT, RESULT_NO_COPY };

struct copier {
    struct writer *writer;
    void *models_block; /* from the heap of the thread that opened the tracker */
    _Atomic(enum result) result;
};

struct request {
    copier_job *job; /* or NULL */
    void *self;
    simtrack_run run;
    void (*copied)(void *self); /* or NULL */
    bool is_rehearsal;
};

/* ThreadSanitizer's, where the process has it. */
void AnnotateIgnoreWritesBegin(const char *file, int line) __attribute__((weak));

/* Calls can fault, on a heap that the model has spoilt or used up, and the trace must then be saved. */
static void prepare_thread(G_GNUC_UNUSED void *self, G_GNUC_UNUSED void *argument)
{
    signals_let_faults_in();
    void *volatile block = malloc(PROBE_SIZE); /* gives this thread a heap of its own */
    free(block);
}

static void be_ended_by(int number)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static void begin_rehearsal(const struct copier *copier)
{
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    be_ended_by(SIGPROF);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = REHEARSAL_US}, NULL);
    /* A summary frees a few blocks of the model's heap too, but maybe only after the time is up. */
    g_free(copier->models_block);
}

static _Noreturn void be_the_copy(const struct copier *copier, const struct request *request)
{
    /* The threads that it would race with are not in the copy. */
    if (AnnotateIgnoreWritesBegin)
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    signals_block_all(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* its core file would pass for the model's */
    be_ended_by(SIGALRM);
    alarm(PATIENCE_SECONDS);
    if (request->is_rehearsal)
        begin_rehearsal(copier);
    writer_catch_up(copier->writer); /* with a model that was still running */
    for (bool is_done = request->job(request->self, &request->run);;)
        syscall(SYS_exit_group, !is_done); /* a sanitizer's _exit would judge the copy as a process */
}

/* SIGPROF ends a rehearsal that has met no trouble in its time. */
static bool has_succeeded(int status)
{
    return !status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF);
}

static enum result await_copy(struct copier *copier, pid_t child)
{
    int status;
    bool is_locked_out = false;
    pid_t ended;
    while (!(ended = waitpid(child, &status, WNOHANG | __WALL))) {
        /* It has one thread, so nobody will ever unlock what it waits for. */
        if (!is_locked_out && (is_locked_out = process_awaits_lock(child)))
            kill(child, SIGKILL);
        writer_catch_up(copier->writer);
        writer_note_progress(copier->writer);
        poll(NULL, 0, 1);
    }
    if (is_locked_out)
        return RESULT_LOCKED_OUT;
    return ended == child && has_succeeded(status) ? RESULT_DONE : RESULT_FAILED;
}

static void serve(void *self, const void *note)
{
    struct copier *copier = self;
    const struct request *request = note;
    if (!request->job)
        return;
    /* fork would run handlers that take locks, and the model would get a SIGCHLD. */
    pid_t child = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    if (!child)
        be_the_copy(copier, request);
    if (request->copied)
        request->copied(request->self);
    copier->result = child > 0 ? await_copy(copier, child) : RESULT_NO_COPY;
}

static void make_calls(G_GNUC_UNUSED void *self, const struct chunk *chunk)
{
    calls_make(chunk);
}

struct copier *copier_new(void)
{
    struct copier *copier = g_new0(struct copier, 1);
    copier->writer = writer_new(
        (struct consumer){.self = copier, .chunk = make_calls, .rescued = serve, .uses_heap = true});
    if (!copier->writer) {
        g_free(copier);
        return NULL;
    }
    copier->models_block = g_malloc(PROBE_SIZE);
    writer_sync(copier->writer, prepare_thread, NULL);
    return copier;
}

struct writer *copier_thread(const struct copier *copier)
{
    return copier->writer;
}

void copier_stop(struct copier *copier)
{
    writer_stop(copier->writer);
}

void copier_free(struct copier *copier)
{
    if (!copier)
        return;
    writer_free(copier->writer);
    g_free(copier->models_block);
    g_free(copier);
}

static enum result ask(struct copier *copier, struct request request, enum sequel sequel)
{
    if (writer_rescue(copier->writer, &request, sizeof request, sequel))
        return copier->result;
    return writer_is_locked_out(copier->writer) ? RESULT_LOCKED_OUT : RESULT_NO_COPY;
}

bool copier_run(struct copier *copier, copier_job *job, void *self, const simtrack_run *run)
{
    /* A thread that is still running may have held the lock. */
    enum result result = RESULT_LOCKED_OUT;
    for (int i = 0; i < ATTEMPTS && result == RESULT_LOCKED_OUT; i++)
        result = ask(copier, (struct request){job, self, *run, NULL, false}, SEQUEL_GO_ON);
    return result == RESULT_DONE;
}

bool copier_try(struct copier *copier, copier_job *job, void (*copied)(void *self), void *self,
                const simtrack_run *run)
{
    return ask(copier, (struct request){job, self, *run, copied, false}, SEQUEL_GO_ON) == RESULT_DONE;
}

bool copier_should_wait(struct copier *copier, copier_job *rehearsal, void *self, const simtrack_run *run)
{
    enum result result = ask(copier, (struct request){rehearsal, self, *run, NULL, true}, SEQUEL_GO_ON);
    return result == RESULT_FAILED || result == RESULT_LOCKED_OUT;
}

void copier_retire(struct copier *copier)
{
    ask(copier, (struct request){0}, SEQUEL_RETIRE);
}
