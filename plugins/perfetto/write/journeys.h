/* Objects and their stays. */
#ifndef PERFETTO_WRITE_JOURNEYS_H
#define PERFETTO_WRITE_JOURNEYS_H

#include "perfetto/write/calls.h"

DECLARE_CALL(enter);
DECLARE_CALL(exit);
DECLARE_CALL(object);
DECLARE_CALL(object_arg);
DECLARE_CALL(object_end);
DECLARE_CALL(plan);

/* What follows the BEGIN of a stay's slice. */
ALWAYS_INLINE void draft_stay(struct draft *draft, const simtrack_object_info *object)
{
    draft_name(draft, object->kind);
    draft->at = put_flow(draft->at, object->id);
    draft_own_number(draft, OWN_BYTES, object->bytes);
    if (object->parent)
        draft_own_number(draft, OWN_PARENT, object->parent);
    draft_args(draft, TRACK_EVENT_ANNOTATION, object->args, object->arg_count);
}

/* The slice on this track begins later than its stay did, and a late exit must not end it before then. */
static inline void note_shown_begin(struct encoder *encoder, uint64_t track, uint64_t tick)
{
    g_hash_table_insert(encoder->shown_begins, GSIZE_TO_POINTER(track), GSIZE_TO_POINTER(tick));
}

#endif
