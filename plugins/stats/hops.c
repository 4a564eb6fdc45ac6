#include "stats/hops.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_HOPS = 4096, MAX_ACTIVITIES = 256, STACKED_HOPS = 64 };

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

NEVER_INLINE void widen(struct journey *journey)
{
    struct hop *old = journey->hops;
    journey->hop_room *= journey->hop_room < STACKED_HOPS ? 4 : 2;
    journey->hops = memcpy(g_new(struct hop, journey->hop_room), old, journey->hop_count * sizeof *old);
    if (old != journey->first_hops)
        g_free(old);
}

static inline struct hop *append(struct journey *journey, struct hop hop)
{
    if (UNLIKELY(journey->hop_count == journey->hop_room))
        widen(journey);
    journey->hops[journey->hop_count] = hop;
    return &journey->hops[journey->hop_count++];
}

static inline void append_within_limit(struct journey *journey, struct hop hop)
{
    if (hop.activity && UNLIKELY(journey->activity_count == MAX_ACTIVITIES)) {
        overflow_of(journey)->activities++;
        return;
    }
    journey->activity_count += hop.activity != NULL;
    append(journey, hop)->own = 0;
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

void hops_give_time(struct journey *journey, uint64_t until)
{
    struct hop *few[STACKED_HOPS];
    struct hop **stays = journey->hop_count <= STACKED_HOPS ? few : g_new(struct hop *, journey->hop_count);
    uint32_t count = 0;
    bool is_sorted = true;
    for (struct hop *hop = journey->hops; hop < journey->hops + journey->hop_count; hop++) {
        if (hop->activity || hop->end <= journey->given_until)
            continue;
        is_sorted &= !count || comes_before(stays[count - 1], hop);
        stays[count++] = hop;
    }
    if (!is_sorted)
        qsort((void *)stays, count, sizeof(struct hop *), by_entry_pointed_to);
    sweep(stays, count, journey->given_until, until);
    journey->given_until = MAX(journey->given_until, until);
    if (stays != few)
        g_free((gpointer)stays);
}

/* ---- Families */

static void borrow_from_descendants(struct journey *journey, const struct journey *ancestor)
{
    for (const struct journey *child = ancestor->children; child; child = child->next_sibling) {
        for (const struct hop *hop = child->hops; hop < child->hops + child->hop_count; hop++)
            if (!hop->activity)
                append(journey, *hop)->own = 0;
        borrow_from_descendants(journey, child);
    }
}

/* ---- Limits */

static void keep_own_time(struct journey *journey, const struct hop *hop)
{
    if (hop->own)
        cell_add(cells_at(&overflow_of(journey)->own, (uint64_t)hop->node->id + 1), 0, hop->own);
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

uint32_t hops_add(struct journey *journey, struct hop hop, uint64_t now)
{
    fold_if_long(journey, now);
    hop.object = journey->shown_id;
    hop.kind = journey->kind;
    hop.order = journey->stripe->hops_told++;
    append_within_limit(journey, hop);
    return journey->hop_count - 1;
}

static bool is_hop(const struct journey *journey, uint32_t place, const simtrack_node *node, uint64_t end)
{
    const struct hop *hop = &journey->hops[place];
    return hop->node == node && hop->end == end && hop->object == journey->shown_id;
}

struct hop *hops_find(const struct journey *journey, const simtrack_node *node, uint64_t end, uint32_t hint)
{
    if (LIKELY(hint < journey->hop_count && is_hop(journey, hint, node, end)))
        return &journey->hops[hint];
    for (uint32_t place = journey->hop_count; place--;)
        if (is_hop(journey, place, node, end))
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
    for (uint32_t i = 0; i < journey->hop_count; i++) {
        struct hop hop = journey->hops[i];
        /* The end of an activity that outlasts its object never reaches the journey. */
        if (hop.activity && journey->fate && hop.object == journey->shown_id)
            hop.end = MIN(hop.end, MAX(journey->end, hop.begin));
        if (hop.begin < needed_until)
            append_within_limit(journey->parent, hop);
    }
    fold_if_long(journey->parent, now);
}
