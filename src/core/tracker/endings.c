#include "core/tracker/endings.h"

#include <errno.h>
#include <sched.h>

#include "core/tracker/backends.h"
#include "core/tracker/handlers.h"
#include "core/tracker/time.h"

/* A signal handler walks this list with no lock, so removal waits for the walkers. */
static struct {
    _Atomic(struct run *) first;
    atomic_uint walkers;
    pthread_mutex_t lock;
    bool watches_forks;
} open_runs = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* One that needs the heap may fail or be slow, so the others of every run come first. */
enum turn { TURN_SAFE, TURN_RISKY, TURNS };

static enum turn turn_of(const struct backend *backend)
{
    return backend->config->offer.traits.can_rescue ? TURN_RISKY : TURN_SAFE;
}

static void rescue_run(struct run *run, enum turn turn, simtrack_ending ending, int signal_number, bool quiet)
{
    for (unsigned i = 0; i < run->backend_count && !run->is_forked_copy; i++) {
        const struct backend *backend = &run->backends[i];
        if (!backend->ops->rescue || backend->is_closed || turn_of(backend) != turn)
            continue;
        simtrack_run note = backend_describe_run(run, backend, ending, quiet);
        note.signal_number = signal_number;
        backend->ops->rescue(backend->self, &note);
    }
}

static void tell_companions(simtrack_ending ending)
{
    for (struct run *run = open_runs.first; run; run = run->next_open)
        if (run->companion && !run->is_forked_copy)
            run->companion->end(run->companion, ending);
}

static void rescue_all(simtrack_ending ending, int signal_number)
{
    int saved_errno = errno;
    open_runs.walkers++;
    tell_companions(ending);
    for (enum turn turn = 0; turn < TURNS; turn++)
        for (struct run *run = open_runs.first; run; run = run->next_open)
            rescue_run(run, turn, ending, signal_number, false);
    open_runs.walkers--;
    errno = saved_errno;
}

static bool can_rescue_all(void)
{
    bool can = true;
    open_runs.walkers++;
    for (struct run *run = open_runs.first; run; run = run->next_open)
        for (const struct backend *backend = run->backends;
             can && !run->is_forked_copy && backend < run->backends + run->backend_count; backend++)
            can = backend->is_closed || turn_of(backend) == TURN_SAFE ||
                  backend->config->offer.traits.can_rescue(backend->self);
    open_runs.walkers--;
    return can;
}

void simtrack_flush_from_signal(int signal_number)
{
    rescue_all(SIMTRACK_ENDING_POSSIBLE, signal_number);
}

static void before_fork(void)
{
    pthread_mutex_lock(&open_runs.lock);
    for (struct run *run = open_runs.first; run; run = run->next_open) {
        if (run->is_forked_copy)
            continue;
        g_rec_mutex_lock(&run->lock);
        for (const struct backend *backend = run->backends; backend < run->backends + run->backend_count;
             backend++)
            if (backend->config->offer.traits.prepare_to_fork)
                backend->config->offer.traits.prepare_to_fork(backend->self);
    }
}

static void after_fork_in_parent(void)
{
    for (struct run *run = open_runs.first; run; run = run->next_open)
        if (!run->is_forked_copy)
            g_rec_mutex_unlock(&run->lock);
    pthread_mutex_unlock(&open_runs.lock);
}

/* The copies stay on the list, locked and silent. */
static void after_fork_in_child(void)
{
    for (struct run *run = open_runs.first; run; run = run->next_open) {
        for (unsigned i = 0; i < run->backend_count && !run->is_forked_copy; i++)
            if (run->backends[i].ops->forked && !run->backends[i].is_closed)
                run->backends[i].ops->forked(run->backends[i].self);
        if (run->companion && !run->is_forked_copy)
            run->companion->forked(run->companion);
        run->is_forked_copy = true;
        run->saves_on_signals = false;
        for (guint i = 0; i < run->partitions->len; i++) {
            simtrack_tracker *partition = run->partitions->pdata[i];
            partition->interrupted = true;
            partition->fast = (struct fast_path){0};
        }
    }
    open_runs.walkers = 0;
    handlers_give_back();
    pthread_mutex_unlock(&open_runs.lock);
}

void endings_add(struct run *run)
{
    static const struct rescuer rescuer = {rescue_all, can_rescue_all};
    for (unsigned i = 0; i < run->backend_count && !run->config->leaves_signals; i++)
        run->saves_on_signals |= run->backends[i].ops->rescue != NULL;
    pthread_mutex_lock(&open_runs.lock);
    if (!open_runs.watches_forks)
        open_runs.watches_forks = !pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    run->next_open = open_runs.first;
    open_runs.first = run;
    if (run->saves_on_signals)
        handlers_take(&rescuer);
    pthread_mutex_unlock(&open_runs.lock);
}

void endings_remove(struct run *run)
{
    pthread_mutex_lock(&open_runs.lock);
    bool others_want_signals = false;
    for (_Atomic(struct run *) *link = &open_runs.first; *link;) {
        struct run *other = *link;
        if (other == run) {
            *link = run->next_open;
        } else {
            others_want_signals |= other->saves_on_signals;
            link = &other->next_open;
        }
    }
    if (!others_want_signals)
        handlers_give_back();
    pthread_mutex_unlock(&open_runs.lock);
    while (open_runs.walkers)
        sched_yield();
}

/* It comes after the atexit handlers and the other destructors, which may yet close a run. dlclose runs it
 * too, so it leaves no handler and no thread behind. */
__attribute__((destructor(101))) static void on_exit_without_close(void)
{
    open_runs.walkers++;
    tell_companions(SIMTRACK_ENDING_EXIT);
    for (enum turn turn = 0; turn < TURNS; turn++) {
        for (struct run *run = open_runs.first; run; run = run->next_open) {
            bool quiet = !run->is_forked_copy && !run->has_partitions && !run->is_closing &&
                         pthread_equal(run->opener, pthread_self()) && !handlers_may_be_running();
            if (quiet && turn == TURN_SAFE)
                time_run_out(run->main);
            rescue_run(run, turn, SIMTRACK_ENDING_EXIT, 0, quiet);
        }
    }
    open_runs.walkers--;
    handlers_give_back();
}
