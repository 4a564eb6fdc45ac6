/* The stays of objects. */
#ifndef PERFETTO_WRITE_STAYS_H
#define PERFETTO_WRITE_STAYS_H

#include "perfetto/write/objects.h"

DECLARE_CALL(enter);
DECLARE_CALL(exit);

/* What follows the BEGIN of a stay's slice. */
ALWAYS_INLINE void draft_stay(struct draft *draft, const simtrack_stay_info *stay, uint64_t begin)
{
    draft_name(draft, stay->object->kind);
    draft->at = put_object(draft->at, stay->object);
    note_shown_at(stay->object_data, begin);
}

/* What follows its END. */
ALWAYS_INLINE void draft_stay_end(struct draft *draft, const simtrack_stay_info *stay)
{
    draft->at = put_stay_end(draft->at, stay);
    if (stay->object->arg_changes != stay->arg_changes)
        stay->object_data->word &= ~(uint64_t)OBJECT_IS_UNSHOWN;
}

/* The slice on this track begins later than its stay did, and a late exit must not end it before then. */
static inline void note_shown_begin(struct encoder *encoder, uint64_t track, uint64_t tick)
{
    g_hash_table_insert(encoder->shown_begins, GSIZE_TO_POINTER(track), GSIZE_TO_POINTER(tick));
}

#endif
