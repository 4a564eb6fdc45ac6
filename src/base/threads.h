/* What the library's own threads need of the system. All of it is async-signal-safe. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Wakes one thread. Unlike a semaphore's, its wait does not depend on the time of day. */
struct bell {
    atomic_int has_rung;
};

/* Leaves errno alone. */
void bell_ring(struct bell *bell);
/* May return early. */
void bell_wait(struct bell *bell, int64_t microseconds);

/* Names the calling thread as one of the library's, and returns its id. */
pid_t thread_enlist(void);
/* Whether main has called pthread_exit, and all other threads are of some copy of the library. */
bool only_enlisted_threads_remain(void);
/* Unlike pthread_join, it takes no lock. It does not wait for the calling thread. */
void thread_await_end(pid_t thread, int patience_ms);
/* Whether a child or a thread is asleep on a lock. False where the system does not say. */
bool process_awaits_lock(pid_t id);

#endif
