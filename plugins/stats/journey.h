/* What is kept of each live object, and of the slowest and the oldest.
 *
 * A child's stays count as its parent's too, though the two may be in different partitions. So once a run has
 * partitions, the hops and links of a whole family are guarded by one lock. */
#ifndef STATS_JOURNEY_H
#define STATS_JOURNEY_H

#include "base/hints.h"
#include "stats/cells.h"
#include <pthread.h>
#include <simtrack/backend.h>

enum { FIRST_HOP_ROOM = 2, LOCK_STRIPES = 64 };

#define STILL_OPEN UINT64_MAX
#define PARTITION_MASK 0x3fffU

/* A stay, or an activity that is tied to the object. */
struct hop {
    const simtrack_node *node;
    const char *activity; /* its name; NULL for a stay */
    uint64_t begin, end;
    uint64_t own;    /* ticks that it has been given */
    uint64_t object; /* the shown id of the one whose hop it is */
    uint32_t order;  /* in which the family's hops were told; it wraps */
    uint16_t kind;   /* of that object */
    unsigned partition : 14;
    bool is_restated : 1; /* so it began earlier, and in no known order */
    bool is_cut : 1;      /* it was open when recording stopped */
};

/* Whether it is a stay that the object was still in at the end of the recording. */
static inline bool hop_holds_at(const struct hop *hop, uint64_t until)
{
    return !hop->activity && (hop->end > until || (hop->is_cut && hop->end == until));
}

enum fate { FATE_UNKNOWN, FATE_WHOLE /* it has a lifetime */, FATE_OTHER_END };

/* What is left of the hops beyond a journey's limits. */
struct overflow {
    uint64_t hops, ticks, activities;
    struct cells own; /* by node id: the total is its own time */
};

/* The members that every stay touches come first. */
struct journey {
    struct journey *self; /* so that it can be its own ticket: see journey_in */
    struct hop *hops;
    uint32_t hop_count, quick_room; /* the second is `hop_room`, as far as hops need no folding */
    const simtrack_node *place;     /* where it went last, if that is known, and when */
    uint64_t placed_at;
    uint64_t shown_id, bytes;
    struct stripe *stripe;
    uint16_t kind;
    uint16_t value; /* the place of its class's, once it is released */
    uint8_t fate, generation;
    uint16_t activity_count;
    uint32_t
        fold_at; /* a count of hops at which those beyond the limit are pooled, if it is past the limit */
    uint32_t hop_room;
    uint64_t id;
    struct journey *next; /* in its bucket of the registry, or among the spares */
    uint64_t begin, end;
    uint64_t given_until;         /* each of its ticks before this has been given to a hop, or to none */
    struct stats_stream *seen_by; /* NULL for one that is followed only for its parent's sake */
    uint64_t seen_in;             /* a count of that one's stretches */
    const simtrack_node *creator;
    uint64_t family; /* the id of its first known ancestor, or its own */
    struct journey *parent, *children, *next_sibling, **link_to_it;
    /* The core's, until it is released. A relay may lag behind it, so only a cut or a summary reads it. */
    const simtrack_object_info *object;
    char **args; /* after that, if it is kept: names and values, in turn */
    bool is_imported;
    struct overflow *overflow; /* or NULL */
    struct hop first_hops[FIRST_HOP_ROOM];
};

/* An object's word is a ticket: the address of a pointer to its journey. NULL if it has none. */
static inline struct journey *journey_in(const simtrack_data *data)
{
    return data->pointer ? *(struct journey **)data->pointer : NULL;
}

struct stripe {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    uint32_t hops_told;
};

/* Live journeys by id. */
struct shelf {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    struct journey **buckets;
    size_t room, count;
};

struct registry {
    bool is_shared; /* by partitions, so the locks are in use */
    struct stripe stripes[LOCK_STRIPES];
    struct shelf shelves[LOCK_STRIPES];
};

#endif
