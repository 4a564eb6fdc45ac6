/* Replays recordings through a tracker, so that any backend, filter and window works on an old run. */
#ifndef SIMTRACK_READER_H
#define SIMTRACK_READER_H

#include <simtrack/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simtrack_reader simtrack_reader;

/** Opens one run: a .pftrace file, its rolled-over parts, or another input of the command's, such as a text
 * log. "-" is standard input. */
SIMTRACK_API simtrack_reader *simtrack_reader_open(const char *const *paths, size_t path_count,
                                                   simtrack_error **error);
/** Opens a tracker with @p options and the recording's time unit, replays into it and closes it; once per
 * reader. Damage or an unfinished run is no failure: all before it is replayed, and the caveats say so. */
SIMTRACK_API bool simtrack_reader_replay(simtrack_reader *reader, simtrack_options *options,
                                         simtrack_error **error);
/** After a replay: SIMTRACK_CAVEAT_ bits. */
SIMTRACK_API uint32_t simtrack_reader_caveats(const simtrack_reader *reader);
/** After a replay: what the user should be told, one line per index, then NULL. The reader owns it. */
SIMTRACK_API const char *simtrack_reader_warning(const simtrack_reader *reader, size_t index);
SIMTRACK_API void simtrack_reader_free(simtrack_reader *reader);

#ifdef __cplusplus
}
#endif

#endif
