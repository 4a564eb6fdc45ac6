/* A summary needs the heap, which a signal handler cannot trust. A copy of the process can try: if it crashes
 * or hangs, nothing else is lost, and no other thread changes its figures. The copy is made by a thread that
 * has waited since the open, since glibc gives that one a heap which the interrupted thread has not locked.
 */
#ifndef STATS_COPIER_H
#define STATS_COPIER_H

#include <simtrack/backend.h>

struct copier;
struct writer;
typedef bool copier_job(void *self, const simtrack_run *run);

/* NULL, with errno set, if there is no thread to be had. */
struct copier *copier_new(void);
/* Its thread, which also makes the calls of a relay, and so never copies a figure that is half changed. */
struct writer *copier_thread(const struct copier *copier);
/* Waits for a job that is running, and refuses later ones. */
void copier_stop(struct copier *copier);
void copier_free(struct copier *copier);

/* ---- These are async-signal-safe. */

/* Whether the job succeeded, in a copy of the process. */
bool copier_run(struct copier *copier, copier_job *job, void *self, const simtrack_run *run);
/* One attempt at the same. `copied` is called, on the copier's thread, as soon as the process may go on. */
bool copier_try(struct copier *copier, copier_job *job, void (*copied)(void *self), void *self,
                const simtrack_run *run);
/* Whether a rehearsal, with standard error shut, soon fails, crashes or meets a lock. Only the real work can
 * tell which locks it needs, since some allocators have one for each size of block. */
bool copier_should_wait(struct copier *copier, copier_job *rehearsal, void *self, const simtrack_run *run);
/* Ends the thread, at exit. */
void copier_retire(struct copier *copier);

#endif
