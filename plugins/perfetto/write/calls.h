/* What the functions of the backend table that encode a call share. */
#ifndef PERFETTO_CALLS_H
#define PERFETTO_CALLS_H

#include "perfetto/write/short_events.h"
#include "perfetto/write/tracks.h"

#define DECLARE_CALL(function) __typeof__(*((simtrack_backend *)0)->function) encode_##function

bool is_among_sample(uint64_t share, uint64_t family);

ALWAYS_INLINE bool has_journey(const struct encoder *encoder, uint64_t family)
{
    return LIKELY(encoder->object_share == 1) || is_among_sample(encoder->object_share, family);
}

/* An event stands at this tick, which may be long before its call. A reader that seeks must not pass it by.
 */
ALWAYS_INLINE void note_reach(struct encoder *encoder, uint64_t stamp)
{
    encoder->reach = MIN(encoder->reach, stamp);
}

#endif
