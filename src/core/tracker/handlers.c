#include "core/tracker/handlers.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/signals.h"

#define LAYERS 4
/* After these, saves for faults that a host may recover from get one part in FAULT_TIME_SHARE of the time. */
#define FREE_FAULT_SAVES 8
#define FAULT_TIME_SHARE 100
#define DELAY_PATIENCE_US 2000000
#define DELAY_NS 100000
#define OTHER_ENDING_PATIENCE_MS 60000
#define FIRST_MARK_SIGNAL 40
#define MARK_BITS 20

/* Those that end a process by default. Batch systems use USR1, USR2 and XCPU for a run that is out of time.
 */
static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGINT,  SIGTERM, SIGHUP,
                                    SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGTRAP};

typedef void handler(int number, siginfo_t *info, void *context);

/* One of our handlers, and what it replaced. A host's that came later may call it from below another of
 * ours, so each layer has a function of its own. */
struct layer {
    struct sigaction earlier;
    atomic_bool is_used;
};

/* Given to another copy of the library as the context of signal 0, so this layout must stay. */
struct departure {
    int number;
    handler *leaving;
    struct sigaction successor;
};

static struct {
    _Atomic(const struct rescuer *) rescuer; /* NULL while no run wants signals */
    struct layer layers[SIGSYS][LAYERS];
    atomic_uint fault_saves;
    _Atomic int64_t next_fault_save;
    _Atomic int64_t end_of_delays; /* or 0 */
    atomic_bool is_ending, has_ended;
} handlers;

static void handle(unsigned layer, int number, siginfo_t *info, void *context);

#define ENTRY(layer) \
    static void enter_##layer(int number, siginfo_t *info, void *context) \
    { \
        handle(layer, number, info, context); \
    }
ENTRY(0)
ENTRY(1)
ENTRY(2)
ENTRY(3)
static handler *const entries[LAYERS] = {enter_0, enter_1, enter_2, enter_3};

static struct sigaction action_of(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigaction(number, NULL, &action);
    return action;
}

/* NULL if the action is not ours. */
static struct layer *layer_of(int number, const struct sigaction *action)
{
    for (unsigned i = 0; i < LAYERS; i++)
        if (action->sa_sigaction == entries[i])
            return &handlers.layers[number][i];
    return NULL;
}

/* ---- Copies of the library know each other's stand-ins for the default by a mark: some bits of the
 * function's address, in the mask. A host that reuses our mask for its own function does not pass for one. */

static bool mark_bit(handler *function, int bit)
{
    return ((uintptr_t)function | 1) >> bit & 1;
}

static bool is_stand_in(const struct sigaction *action)
{
    for (int bit = 0; bit < MARK_BITS; bit++)
        if (sigismember(&action->sa_mask, FIRST_MARK_SIGNAL + bit) == mark_bit(action->sa_sigaction, bit))
            return false;
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool acts_as_default(const struct sigaction *action)
{
    return action->sa_handler == SIG_DFL || is_stand_in(action);
}

static struct sigaction stand_in(handler *function)
{
    struct sigaction action = {.sa_sigaction = function, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    for (int bit = 0; bit < MARK_BITS; bit++)
        if (mark_bit(function, bit))
            sigdelset(&action.sa_mask, FIRST_MARK_SIGNAL + bit);
    return action;
}

static void pass_departure(struct sigaction *action, struct departure *departure)
{
    if (action->sa_sigaction == departure->leaving)
        *action = departure->successor;
    else if (is_stand_in(action))
        action->sa_sigaction(0, NULL, departure);
}

/* ---- Taking and giving back */

/* With the host's own mask and flags, so that the system prepares for its handler as it would have. */
static struct sigaction forerunner(handler *function, struct sigaction action)
{
    if (action.sa_handler == SIG_IGN)
        action.sa_flags |= SA_RESTART;
    action.sa_sigaction = function;
    action.sa_flags = (action.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~(int)SA_RESETHAND;
    return action;
}

static void step_before(int number, const struct sigaction *earlier)
{
    struct layer *layers = handlers.layers[number];
    unsigned i = 0;
    while (i < LAYERS && !(layers[i].is_used && layers[i].earlier.sa_handler == earlier->sa_handler))
        i++;
    if (i == LAYERS)
        for (i = 0; i < LAYERS && atomic_exchange(&layers[i].is_used, true);)
            i++;
    if (i == LAYERS)
        return;
    layers[i].earlier = *earlier;
    struct sigaction action =
        acts_as_default(earlier) ? stand_in(entries[i]) : forerunner(entries[i], *earlier);
    sigaction(number, &action, NULL);
}

static void take_signals(bool is_renewal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        int number = fatal_signals[i];
        struct sigaction current = action_of(number);
        if (!layer_of(number, &current) && !(is_renewal && is_stand_in(&current)) &&
            (signal_is_fault(number) || acts_as_default(&current)))
            step_before(number, &current);
    }
}

void handlers_take(const struct rescuer *rescuer)
{
    signal_stack_provide();
    handlers.rescuer = rescuer;
    take_signals(false);
}

void handlers_renew(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    signal_stack_provide();
    if (handlers.rescuer && !pthread_mutex_trylock(&lock)) {
        take_signals(true);
        pthread_mutex_unlock(&lock);
    }
}

static void give_back(int number)
{
    struct sigaction top = action_of(number);
    for (struct layer *layer; (layer = layer_of(number, &top)) && atomic_exchange(&layer->is_used, false);) {
        top = layer->earlier;
        sigaction(number, &top, NULL);
    }
    /* This copy may be about to be unloaded, so one above it must forget it. */
    for (unsigned i = 0; i < LAYERS; i++)
        if (handlers.layers[number][i].is_used)
            pass_departure(&top, &(struct departure){number, entries[i], handlers.layers[number][i].earlier});
}

void handlers_give_back(void)
{
    if (!atomic_exchange(&handlers.rescuer, NULL))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        give_back(fatal_signals[i]);
    handlers.fault_saves = 0;
    handlers.end_of_delays = 0;
    handlers.is_ending = handlers.has_ended = false;
}

bool handlers_may_be_running(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        struct sigaction action = action_of(fatal_signals[i]);
        if (sigismember(&blocked, fatal_signals[i]) && !acts_as_default(&action) &&
            action.sa_handler != SIG_IGN)
            return true;
    }
    return false;
}

/* ---- In a handler */

static void save(simtrack_ending ending, int number)
{
    const struct rescuer *rescuer = handlers.rescuer;
    sigset_t saved;
    signals_block_all(&saved);
    if (rescuer)
        rescuer->save(ending, number);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

static void save_in_case(int number)
{
    int64_t start = g_get_monotonic_time();
    if (signal_is_fault(number) && number != SIGABRT && handlers.fault_saves >= FREE_FAULT_SAVES &&
        start < handlers.next_fault_save)
        return;
    save(SIMTRACK_ENDING_POSSIBLE, number);
    handlers.fault_saves++;
    handlers.next_fault_save = start + (g_get_monotonic_time() - start) * FAULT_TIME_SHARE;
}

/* Lets the model go on for a moment, out of whatever stands in the way. */
static bool is_put_off(int number)
{
    const struct rescuer *rescuer = handlers.rescuer;
    int64_t now = g_get_monotonic_time();
    if (!handlers.end_of_delays)
        handlers.end_of_delays = now + DELAY_PATIENCE_US;
    return rescuer && !signal_is_fault(number) && now < handlers.end_of_delays && !rescuer->is_ready() &&
           signal_send_later(number, DELAY_NS);
}

static void end_process(int number, const struct sigaction *successor)
{
    if (!handlers.is_ending && is_put_off(number))
        return;
    /* A second signal, on another thread, must not cut the first one's work short. */
    if (!atomic_exchange(&handlers.is_ending, true)) {
        save(SIMTRACK_ENDING_SIGNAL, number);
        handlers.has_ended = true;
    }
    for (int ms = 0; ms < OTHER_ENDING_PATIENCE_MS && !handlers.has_ended; ms++)
        poll(NULL, 0, 1);
    sigaction(number, successor, NULL);
    (void)raise(number); /* held back until this handler returns */
}

static void call_host(int number, const struct sigaction *host, siginfo_t *info, void *context)
{
    if (host->sa_flags & SA_SIGINFO)
        host->sa_sigaction(number, info, context);
    else
        host->sa_handler(number);
}

static bool is_on_top(unsigned layer, int number)
{
    return action_of(number).sa_sigaction == entries[layer];
}

static bool is_the_end(unsigned layer, int number, const siginfo_t *info, const void *context)
{
    /* A handler above ours may call it and expect to go on, or take the fault for mended and return to it. */
    if (!is_on_top(layer, number))
        return signal_is_fault(number) && signal_fault_repeats(number, info, context);
    /* The first process of a container is ended by its own faults, and by no other signal at its default. */
    return getpid() != 1 || signal_is_fault(number);
}

static void handle(unsigned layer, int number, siginfo_t *info, void *context)
{
    static const struct sigaction default_action = {.sa_handler = SIG_DFL};
    if (!number) {
        struct departure *departure = context;
        pass_departure(&handlers.layers[departure->number][layer].earlier, departure);
        return;
    }
    int model_errno = errno;
    struct sigaction earlier = handlers.layers[number][layer].earlier;
    /* A fault of the processor's cannot be ignored. */
    if (earlier.sa_handler == SIG_IGN && is_on_top(layer, number) && info->si_code > 0)
        earlier = default_action;
    if (acts_as_default(&earlier) && is_the_end(layer, number, info, context)) {
        end_process(number, &earlier);
        errno = model_errno;
        return;
    }
    save_in_case(number);
    bool is_function = earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN;
    if (is_function && (earlier.sa_flags & (int)SA_RESETHAND) && is_on_top(layer, number))
        step_before(number, &default_action);
    errno = model_errno;
    if (!is_function)
        return;
    call_host(number, &earlier, info, context);
    /* A host that gives up restores the default, and a one-shot handler that goes on installs itself. */
    struct sigaction current = action_of(number);
    if (handlers.rescuer && (current.sa_handler == SIG_DFL || current.sa_handler == earlier.sa_handler))
        step_before(number, &current);
}
