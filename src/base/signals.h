/* What the library needs of signals, beyond their handlers. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Gives the calling thread a stack for handlers, unless it has one, so that a stack overflow can be handled.
 * The stack stays for the life of the process. */
void signal_stack_provide(void);
/* On this thread. A fault that is blocked would end the process with no handler run. */
void signals_let_faults_in(void);
/* The rest are async-signal-safe, but for signal_name. */
bool signal_is_fault(int number);
/* On this thread. */
void signals_block_all(sigset_t *saved);
/* Sends the signal to this process, in less than a second. False if there is no timer to be had. */
bool signal_send_later(int number, long delay_ns);
/* Whether the processor has faulted many times in a row with the same registers. The pointers may be wild, as
 * they are from a host that calls a handler with one argument. */
bool signal_fault_repeats(int number, const siginfo_t *info, const void *context);
/* "SIGSEGV", or "signal 40" for one with no name. The caller frees it. */
char *signal_name(int number);

#endif
