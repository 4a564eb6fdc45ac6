/* What a node holds for each kind of event, so that a cut can restate it. Its keeper looks after each part.
 */
#ifndef CORE_ENTITIES_STATE_H
#define CORE_ENTITIES_STATE_H

#include <glib.h>
#include <simtrack/backend.h>

#include "core/entities/roster.h"

/* A slot of a lane, and the activity that is in it. */
struct lane_slot {
    simtrack_data word;
    simtrack_activity handle; /* the latest: a generation, the two bits below, and the slot's number */
    simtrack_slice slice;
    simtrack_data second_word, *other_words;
    union {
        struct lane_slot *next_free;
        struct span *latest_span; /* in a slot for spans */
    };
    struct kept_annotations *kept; /* NULL until an activity has some */
};

/* The first is in every handle that a model gets, so that none is 0. */
#define SLOT_OPEN (UINT64_C(1) << 31)
#define SLOT_OWNS_NAME (UINT64_C(1) << 30)

static inline bool slot_is_open(const struct lane_slot *slot)
{
    return slot->handle & SLOT_OPEN;
}

struct entity_state {
    uint64_t occupancy;
    uint64_t held; /* the part of it that objects account for */
    struct stay *free_slots;
    bool in_bytes, has_capacity, is_unknown;
    bool is_blocked; /* by simtrack_block */
    uint32_t slot_count;
    struct node *bandwidth;
    struct stay **slots;
    uint64_t capacity;
    uint64_t emptied_unseen; /* a bit per sink that missed its last destruction */
    struct roster *aliases, *connections;
    struct waits *waits; /* NULL until it first waits */
    struct timetable *late_slots;
};

struct lane_state {
    struct lane_slot first;       /* its `next_free` starts the list of the others */
    GPtrArray *slots;             /* all but the first, by number */
    struct timetable *span_slots; /* for spans and instants */
    struct lane_slot *state_slot; /* or NULL */
};

struct monitor_state {
    double value;
    /* For one whose values arrive at the end of a window, and stand at its start. */
    uint64_t window, window_start, window_bytes;
    bool window_is_open;
    bool is_counter; /* it has been added to */
};

#endif
