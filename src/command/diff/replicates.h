/* `simtrack diff` with several runs on a side. */
#ifndef COMMAND_DIFF_REPLICATES_H
#define COMMAND_DIFF_REPLICATES_H

#include "command/diff/gate.h"
#include "command/shared/run_keys.h"

/* `files` has A's and then B's, and `summaries` the summary of each. Returns the exit status, and sets
 * `error` with STATUS_ERROR. */
int judge_replicates(struct printer *printer, const char *const *files, const GPtrArray *summaries,
                     size_t count_in_a, const struct key_flags *flags, const struct gate *gate,
                     GError **error);

#endif
