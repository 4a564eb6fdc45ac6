/* A journey's hops, and its own time: each of its ticks goes to the stay that was entered last and is still
 * open, its children's included. The journey's lock is held for all of these. */
#ifndef STATS_HOPS_H
#define STATS_HOPS_H

#include <stdatomic.h>

#include "stats/collect.h"

#define NO_HOP UINT32_MAX

enum { MAX_HOPS = 4096, MAX_ACTIVITIES = 256 };

/* Whether hops_put may follow at once. */
static inline bool hops_have_room(const struct journey *journey)
{
    return journey->hop_count < journey->quick_room;
}

/* Adds a stay or, with a name, an activity, that partition 0 tells of outside any cut. Returns its place,
 * which is good until there are too many. */
ALWAYS_INLINE uint32_t hops_put(struct journey *journey, const simtrack_node *node, const char *activity,
                                uint64_t begin, uint64_t end)
{
    uint32_t place = journey->hop_count;
    struct hop *hop = &journey->hops[place];
    /* One by one, since a struct would be put together on the stack and then copied. */
    hop->node = node;
    hop->activity = activity;
    hop->begin = begin;
    hop->end = end;
    hop->own = 0;
    hop->object = journey->shown_id;
    hop->order = journey->stripe->hops_told++;
    hop->kind = journey->kind;
    hop->partition = 0;
    hop->is_restated = hop->is_cut = false;
    atomic_signal_fence(memory_order_release); /* a rescue reads only hops that are filled in */
    journey->hop_count = place + 1;
    return place;
}

/* Whether hops_put may follow at once, for an activity. If so, it is counted as one. */
static inline bool hops_take_room_for_activity(struct journey *journey)
{
    if (UNLIKELY(!hops_have_room(journey) || journey->activity_count == MAX_ACTIVITIES))
        return false;
    journey->activity_count++;
    return true;
}

/* As hops_put, in any state of the journey and of the stream. NO_HOP for an activity too many. */
uint32_t hops_add(const struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                  const char *activity, uint64_t begin, uint64_t end);

/* Whether the places that hops_put gave are good still. */
static inline bool hops_keep_places(const struct journey *journey)
{
    return !journey->fold_at;
}

/* Whether it has a hop of its own at this place, in that node, which ends at `end`. */
static inline bool hops_match(const struct journey *journey, uint32_t place, const simtrack_node *node,
                              uint64_t end)
{
    return place < journey->hop_count && journey->hops[place].node == node &&
           journey->hops[place].end == end && journey->hops[place].object == journey->shown_id;
}

/* The last that matches, or NULL. */
struct hop *hops_search(const struct journey *journey, const simtrack_node *node, uint64_t end);

/* The same, but `hint` is where it may be. */
static inline struct hop *hops_find(const struct journey *journey, const simtrack_node *node, uint64_t end,
                                    uint32_t hint)
{
    return LIKELY(hops_match(journey, hint, node, end)) ? &journey->hops[hint]
                                                        : hops_search(journey, node, end);
}

void family_join(struct journey *child, struct journey *parent);
/* Its hops go to its parent. It has one, and no children. */
void family_leave(struct journey *journey, uint64_t now);
/* Into the order in which they were entered. Hints are then stale. */
void hops_sort(struct journey *journey);
/* Gives out its ticks up to `until`. */
void hops_give_time(struct journey *journey, uint64_t until);
/* Leaves no more hops than a summary lists. */
void hops_trim(struct journey *journey);
/* Leaves none. It keeps its room if that is modest, and they used a fair part of it. */
void hops_clear(struct journey *journey);
void hops_free(struct journey *journey);

#endif
