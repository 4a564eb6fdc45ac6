#include "base/signals.h"

#include <glib.h>
#include <libdeflate.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* A host's handler runs on it too. What is never touched takes no memory. */
#define SIGNAL_STACK_SIZE (1U << 20)
#define HOPELESS_REPEATS 1000

void signal_stack_provide(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_size = SIGNAL_STACK_SIZE};
    stack.ss_sp = mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp == MAP_FAILED)
        return;
    mprotect(stack.ss_sp, 1, PROT_NONE); /* so that a handler which overflows it spoils nothing */
    sigaltstack(&stack, NULL);
}

bool signal_is_fault(int number)
{
    return number == SIGABRT || number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
           number == SIGILL || number == SIGTRAP;
}

void signals_let_faults_in(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    for (int number = 1; number < NSIG; number++)
        if (signal_is_fault(number))
            sigaddset(&faults, number);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

void signals_block_all(sigset_t *saved)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, saved);
}

/* An older glibc's timer_create uses the heap. */
bool signal_send_later(int number, long delay_ns)
{
    int timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    return !syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) &&
           !syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_nsec = delay_ns}, NULL);
}

bool signal_fault_repeats(int number, const siginfo_t *info, const void *context)
{
    static atomic_uint last_digest, repeats;
    struct {
        siginfo_t info;
        mcontext_t registers;
    } copy;
    const struct iovec from[] = {
        {(void *)info, sizeof copy.info},
        {(char *)context + offsetof(ucontext_t, uc_mcontext), sizeof copy.registers}};
    const struct iovec to[] = {{&copy.info, sizeof copy.info}, {&copy.registers, sizeof copy.registers}};
    if (process_vm_readv(getpid(), to, 2, from, 2, 0) != sizeof copy.info + sizeof copy.registers ||
        copy.info.si_signo != number || copy.info.si_code <= 0)
        return false;
    unsigned digest = libdeflate_crc32(0, &copy.registers, sizeof copy.registers);
    if (atomic_exchange(&last_digest, digest) != digest)
        repeats = 0;
    return ++repeats > HOPELESS_REPEATS;
}

#define NAMED(signal) [signal] = #signal

/* glibc has had sigabbrev_np only since 2.32. */
char *signal_name(int number)
{
    static const char *const names[NSIG] = {
        NAMED(SIGHUP),    NAMED(SIGINT),  NAMED(SIGQUIT),  NAMED(SIGILL),  NAMED(SIGTRAP), NAMED(SIGABRT),
        NAMED(SIGBUS),    NAMED(SIGFPE),  NAMED(SIGKILL),  NAMED(SIGUSR1), NAMED(SIGSEGV), NAMED(SIGUSR2),
        NAMED(SIGPIPE),   NAMED(SIGALRM), NAMED(SIGTERM),  NAMED(SIGCHLD), NAMED(SIGCONT), NAMED(SIGSTOP),
        NAMED(SIGTSTP),   NAMED(SIGTTIN), NAMED(SIGTTOU),  NAMED(SIGURG),  NAMED(SIGXCPU), NAMED(SIGXFSZ),
        NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGWINCH), NAMED(SIGPOLL), NAMED(SIGPWR),  NAMED(SIGSYS)};
    const char *name = number > 0 && number < NSIG ? names[number] : NULL;
    return name ? g_strdup(name) : g_strdup_printf("signal %d", number);
}
