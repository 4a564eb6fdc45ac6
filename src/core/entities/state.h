/* What a node holds for each kind of event, so that a cut can restate it. Its keeper looks after each part.
 */
#ifndef CORE_ENTITIES_STATE_H
#define CORE_ENTITIES_STATE_H

#include <glib.h>
#include <simtrack/backend.h>

#include "core/entities/roster.h"

/* A slot of an entity, and the object that is in it. */
struct stay_slot {
    simtrack_data word, *other_words;
    struct object *object; /* NULL while free */
    uint32_t next_free;    /* as `free_slot` */
    bool is_late;          /* it is for stays that begin in the past, and so is in no list of free ones */
    bool in_bytes;         /* as the entity was when the object entered */
};

/* A slot of a lane, and the activity that is in it. */
struct lane_slot {
    simtrack_data word;
    simtrack_activity handle; /* the latest: a generation, the two bits below, and the slot's number */
    simtrack_slice slice;
    simtrack_data *other_words;
    struct lane_slot *next_free;
};

/* The first is in every handle that a model gets, so that none is 0. */
#define SLOT_OPEN (UINT64_C(1) << 31)
#define SLOT_OWNS_MEMORY (UINT64_C(1) << 30)

static inline bool slot_is_open(const struct lane_slot *slot)
{
    return slot->handle & SLOT_OPEN;
}

struct entity_state {
    uint64_t occupancy;
    uint64_t held; /* the part of it that objects account for */
    struct stay_slot *slots;
    uint32_t slot_count;
    uint32_t free_slot; /* its number plus 1, or 0 */
    bool in_bytes, has_capacity, is_unknown;
    struct node *bandwidth;
    uint64_t capacity;
    uint64_t emptied_unseen; /* a bit per sink that missed its last destruction */
    struct roster *aliases, *connections;
    struct waits *waits; /* NULL until it first waits */
    GArray *late_slots;  /* a timetable */
};

struct lane_state {
    struct lane_slot first;
    struct lane_slot *free_slots;
    GPtrArray *slots;   /* all but the first, by number */
    GArray *span_slots; /* a timetable, for spans and instants */
    simtrack_activity state;
};

struct monitor_state {
    double value;
    /* For one whose values arrive at the end of a window, and stand at its start. */
    uint64_t window, window_start, window_bytes;
    bool window_is_open;
    bool is_counter; /* it has been added to */
};

#endif
