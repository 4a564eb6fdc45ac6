#include "stats/hops.h"

#include <stdlib.h>
#include <string.h>

enum { STACKED_HOPS = 64, MOST_SLACK = 8 /* of room over hops, for the room to be kept */ };

static struct overflow *overflow_of(struct journey *journey)
{
    if (!journey->overflow)
        journey->overflow = g_new0(struct overflow, 1);
    return journey->overflow;
}

void hops_free(struct journey *journey)
{
    if (journey->hops != journey->first_hops)
        g_free(journey->hops);
    if (journey->overflow)
        cells_clear(&journey->overflow->own);
    g_free(journey->overflow);
}

void hops_clear(struct journey *journey)
{
    if (UNLIKELY(
            journey->overflow || journey->hop_room > STACKED_HOPS ||
            (journey->hops != journey->first_hops && journey->hop_count <= journey->hop_room / MOST_SLACK))) {
        hops_free(journey);
        journey->overflow = NULL;
        journey->hops = journey->first_hops;
        journey->hop_room = journey->quick_room = FIRST_HOP_ROOM;
    }
    journey->hop_count = journey->fold_at = journey->activity_count = 0;
}

NEVER_INLINE void widen(struct journey *journey)
{
    struct hop *old = journey->hops;
    journey->hop_room *= journey->hop_room < STACKED_HOPS ? 4 : 2;
    journey->hops = memcpy(g_new(struct hop, journey->hop_room), old, journey->hop_count * sizeof *old);
    journey->quick_room = MIN(journey->hop_room, 2 * MAX_HOPS);
    if (old != journey->first_hops)
        g_free(old);
}

/* With no own time yet. */
static inline void append(struct journey *journey, const struct hop *hop)
{
    if (UNLIKELY(journey->hop_count == journey->hop_room))
        widen(journey);
    struct hop *copy = &journey->hops[journey->hop_count];
    *copy = *hop;
    copy->own = 0;
    journey->hop_count++;
}

/* Counts one more activity, as kept or else as left out. */
static inline bool admit_activity(struct journey *journey)
{
    if (UNLIKELY(journey->activity_count == MAX_ACTIVITIES)) {
        overflow_of(journey)->activities++;
        return false;
    }
    journey->activity_count++;
    return true;
}

/* ---- Own time */

/* Within a tick, partitions have no order among them that a replay could repeat. */
static bool comes_before(const struct hop *a, const struct hop *b)
{
    if (a->begin != b->begin)
        return a->begin < b->begin;
    if (UNLIKELY(a->is_restated != b->is_restated))
        return a->is_restated;
    if (UNLIKELY(a->is_restated))
        return a->object != b->object ? a->object < b->object : strcmp(a->node->path, b->node->path) < 0;
    return a->partition != b->partition ? a->partition < b->partition : (int32_t)(a->order - b->order) < 0;
}

static int by_entry(const void *a, const void *b)
{
    return comes_before(b, a) - comes_before(a, b);
}

static int by_entry_pointed_to(const void *a, const void *b)
{
    return by_entry(*(struct hop *const *)a, *(struct hop *const *)b);
}

void hops_sort(struct journey *journey)
{
    qsort(journey->hops, journey->hop_count, sizeof(struct hop), by_entry);
}

/* The stays that have been entered are stacked at the start of the same array. */
static void sweep(struct hop **stays, uint32_t count, uint64_t from, uint64_t until)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; i <= count && from < until; i++) {
        uint64_t next = i < count ? MIN(stays[i]->begin, until) : until;
        while (depth && from < next) {
            struct hop *top = stays[depth - 1];
            uint64_t end = CLAMP(top->end, from, next);
            top->own += end - from;
            from = end;
            depth -= top->end <= next;
        }
        from = MAX(from, next);
        if (i < count)
            stays[depth++] = stays[i];
    }
}

/* They are nearly always in order already, or nearly so. */
static void sort_stays(struct hop **stays, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        struct hop *stay = stays[i];
        if (!comes_before(stay, stays[i - 1]))
            continue;
        if (count > STACKED_HOPS) {
            qsort((void *)stays, count, sizeof(struct hop *), by_entry_pointed_to);
            return;
        }
        uint32_t place = i;
        do
            stays[place] = stays[place - 1];
        while (--place && comes_before(stay, stays[place - 1]));
        stays[place] = stay;
    }
}

NEVER_INLINE void give_to_overlapping(struct hop *first, struct hop *end, uint64_t from, uint64_t until)
{
    struct hop *few[STACKED_HOPS];
    struct hop **stays = end - first <= STACKED_HOPS ? few : g_new(struct hop *, (size_t)(end - first));
    uint32_t count = 0;
    for (struct hop *hop = first; hop < end; hop++)
        if (!hop->activity && hop->end > from)
            stays[count++] = hop;
    sort_stays(stays, count);
    sweep(stays, count, from, until);
    if (stays != few)
        g_free((gpointer)stays);
}

/* Stays mostly follow one another within the time to be given, and then each has all its ticks. */
void hops_give_time(struct journey *journey, uint64_t until)
{
    struct hop *first = journey->hops, *end = first + journey->hop_count, *hop = first;
    uint64_t from = journey->given_until, reached = from;
    journey->given_until = MAX(from, until);
    for (; hop < end; hop++) {
        if (hop->activity)
            continue;
        if (hop->begin < reached)
            break;
        reached = hop->end;
        hop->own += reached - hop->begin;
    }
    if (LIKELY(hop == end && reached <= until))
        return;
    while (hop > first)
        if (!(--hop)->activity)
            hop->own -= hop->end - hop->begin;
    give_to_overlapping(first, end, from, until);
}

/* ---- Families */

static void borrow_from_descendants(struct journey *journey, const struct journey *ancestor)
{
    for (const struct journey *child = ancestor->children; child; child = child->next_sibling) {
        for (const struct hop *hop = child->hops; hop < child->hops + child->hop_count; hop++)
            if (!hop->activity)
                append(journey, hop);
        borrow_from_descendants(journey, child);
    }
}

/* ---- Limits */

static void keep_own_time(struct journey *journey, const struct hop *hop)
{
    if (hop->own)
        cell_add(cells_at(&overflow_of(journey)->own, hop->node->id), 0, hop->own);
}

static void give_time_so_far(struct journey *journey, uint64_t now)
{
    uint32_t count = journey->hop_count;
    borrow_from_descendants(journey, journey);
    hops_give_time(journey, journey->fate ? MIN(now, journey->end) : now);
    while (journey->hop_count > count)
        keep_own_time(journey, &journey->hops[--journey->hop_count]);
}

/* The last place goes to the longest of the stays that do not fit. One that is open stays, for its exit. */
void hops_trim(struct journey *journey)
{
    uint32_t kept = 0, closed = 0;
    struct hop *last = NULL;
    for (uint32_t i = 0; i < journey->hop_count; i++) {
        struct hop hop = journey->hops[i];
        bool may_go = !hop.activity && hop.end != STILL_OPEN;
        if (!may_go || !last) {
            last = may_go && ++closed == MAX_HOPS ? &journey->hops[kept] : last;
            journey->hops[kept++] = hop;
            continue;
        }
        if (hop.end - hop.begin > last->end - last->begin) {
            struct hop shorter = *last;
            *last = hop;
            hop = shorter;
        }
        overflow_of(journey)->hops++;
        journey->overflow->ticks += hop.end - hop.begin;
        keep_own_time(journey, &hop);
    }
    journey->hop_count = kept;
}

/* Its ancestors will never see the hops that go, so they too must have their time so far. */
NEVER_INLINE void fold(struct journey *journey, uint64_t now)
{
    for (struct journey *each = journey; each; each = each->parent)
        give_time_so_far(each, now);
    hops_trim(journey);
    journey->fold_at = MAX(2 * journey->hop_count, 2 * MAX_HOPS);
}

static inline void fold_if_long(struct journey *journey, uint64_t now)
{
    if (UNLIKELY(journey->hop_count >= 2 * MAX_HOPS) && journey->hop_count >= journey->fold_at)
        fold(journey, now);
}

uint32_t hops_add(const struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                  const char *activity, uint64_t begin, uint64_t end)
{
    fold_if_long(journey, stream->now);
    if (activity && !admit_activity(journey))
        return NO_HOP;
    if (UNLIKELY(journey->hop_count == journey->hop_room))
        widen(journey);
    uint32_t place = hops_put(journey, node, activity, begin, end);
    journey->hops[place].partition = stream->index & PARTITION_MASK;
    journey->hops[place].is_restated = stream->cutting;
    return place;
}

struct hop *hops_search(const struct journey *journey, const simtrack_node *node, uint64_t end)
{
    for (uint32_t place = journey->hop_count; place--;)
        if (hops_match(journey, place, node, end))
            return &journey->hops[place];
    return NULL;
}

void family_join(struct journey *child, struct journey *parent)
{
    child->parent = parent;
    child->next_sibling = parent->children;
    child->link_to_it = &parent->children;
    if (parent->children)
        parent->children->link_to_it = &child->next_sibling;
    parent->children = child;
}

void family_leave(struct journey *journey, uint64_t now)
{
    *journey->link_to_it = journey->next_sibling;
    if (journey->next_sibling)
        journey->next_sibling->link_to_it = journey->link_to_it;
    uint64_t needed_until = 0;
    const struct journey *ancestor = journey->parent;
    do
        needed_until = MAX(needed_until, ancestor->fate ? ancestor->end : UINT64_MAX);
    while ((ancestor = ancestor->parent));
    struct journey *parent = journey->parent;
    for (const struct hop *hop = journey->hops, *end = hop + journey->hop_count; hop < end; hop++) {
        if (hop->begin >= needed_until || (hop->activity && !admit_activity(parent)))
            continue;
        append(parent, hop);
        /* The end of an activity that outlasts its object never reaches the journey. */
        if (hop->activity && journey->fate && hop->object == journey->shown_id)
            parent->hops[parent->hop_count - 1].end = MIN(hop->end, MAX(journey->end, hop->begin));
    }
    fold_if_long(parent, now);
}
