/* The making and the end of objects. */
#ifndef PERFETTO_WRITE_OBJECTS_H
#define PERFETTO_WRITE_OBJECTS_H

#include "perfetto/write/calls.h"

DECLARE_CALL(object);
DECLARE_CALL(object_arg);
DECLARE_CALL(object_end);
DECLARE_CALL(object_release);
DECLARE_CALL(plan);

/* An object's word has these bits and, above them, the tick at which its last stay began. */
enum {
    OBJECT_IS_UNSHOWN = 1, /* no slice has it with all of its arguments */
    OBJECT_HAS_STAYED = 2,
    OBJECT_TICK_SHIFT = 2
};

ALWAYS_INLINE uint64_t shown_at(uint64_t tick)
{
    return tick << OBJECT_TICK_SHIFT | OBJECT_HAS_STAYED;
}

ALWAYS_INLINE void note_shown_at(simtrack_data *data, uint64_t tick)
{
    data->word = shown_at(tick);
}

#endif
