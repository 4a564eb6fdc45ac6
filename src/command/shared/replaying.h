/* A replay as a command runs it: with progress and warnings, and with no half-written output. */
#ifndef COMMAND_SHARED_REPLAYING_H
#define COMMAND_SHARED_REPLAYING_H

#include "command/shared/staging.h"
#include "library/library.h"

/* Call it before opening the inputs. If one is a stream, an interrupt then ends that, and what came is kept.
 */
void command_guard_streams(const char *const *input_paths);
/* Ends the process by an interrupt that has come. */
void command_obey_interrupt(void);
/* Once the streams have been read: the next interrupt ends the process. */
void command_forget_interrupt(void);
/* Output files appear only on success, and none may be one of `input_paths`, which ends with NULL. */
bool command_replay(struct recording *const *recordings, const char *const *roots, size_t count,
                    const char *const *input_paths, simtrack_options *options, GError **error);
/* The same, for a backend that stages files of its own as it opens. It commits and clears `staging`. */
bool command_replay_staged(struct recording *const *recordings, const char *const *roots, size_t count,
                           struct staging *staging, simtrack_options *options, GError **error);
/* After a replay. Damage to a trace is rescued from, but a bad line of text is for the user to mend. */
int command_replay_status(struct recording *const *recordings, size_t count);
void command_print_warnings(const struct recording *recording);

#endif
