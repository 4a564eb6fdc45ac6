/* The functions of the backend table that encode a call. */
#ifndef PERFETTO_CALLS_H
#define PERFETTO_CALLS_H

#include "perfetto/write/short_events.h"
#include "perfetto/write/tracks.h"

#define DECLARE_CALL(function) __typeof__(*((simtrack_backend *)0)->function) encode_##function

/* structure.c */
DECLARE_CALL(node);
DECLARE_CALL(destroy);
DECLARE_CALL(alias);
DECLARE_CALL(capacity);
DECLARE_CALL(connect);
DECLARE_CALL(metadata);

/* slices.c */
DECLARE_CALL(instant);
DECLARE_CALL(span);
DECLARE_CALL(group);
DECLARE_CALL(block);
DECLARE_CALL(unblock);
DECLARE_CALL(log);

/* journeys.c */
DECLARE_CALL(enter);
DECLARE_CALL(exit);
DECLARE_CALL(object);
DECLARE_CALL(object_arg);
DECLARE_CALL(object_end);
DECLARE_CALL(plan);

bool is_among_sample(uint64_t share, uint64_t sequence);

ALWAYS_INLINE bool has_journey(const struct encoder *encoder, uint64_t sequence)
{
    return LIKELY(encoder->object_share == 1) || is_among_sample(encoder->object_share, sequence);
}

#endif
