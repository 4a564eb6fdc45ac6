#include "stats/journeys.h"

#include "base/args.h"
#include "base/arrays.h"
#include "stats/breakdown.h"
#include "stats/kinds.h"
#include "stats/registry.h"
#include "stats/streams.h"

/* A descendant that is further down starts a family of its own. */
#define MAX_GENERATIONS 64
/* Of each kind, in each partition. */
#define MAX_SPARES 64

void journey_free(void *data)
{
    struct journey *journey = data;
    hops_free(journey);
    if (journey->args)
        g_strfreev(journey->args);
    g_free(journey);
}

/* It is in no family and no ranking. */
static void retire(struct stats_stream *stream, struct journey *journey)
{
    struct kind *kind = stream->kinds[journey->kind];
    if (UNLIKELY(!kind || kind->spare_count == MAX_SPARES)) {
        journey_free(journey);
        return;
    }
    if (UNLIKELY(journey->args))
        g_strfreev(g_steal_pointer(&journey->args));
    hops_clear(journey);
    journey->next = kind->spares;
    kind->spares = journey;
    kind->spare_count++;
}

/* It has no hops, arguments or children. */
static inline struct journey *take_spare(struct kind *kind)
{
    struct journey *journey = kind ? kind->spares : NULL;
    if (LIKELY(journey)) {
        kind->spares = journey->next;
        kind->spare_count--;
        return journey;
    }
    journey = memset(g_new(struct journey, 1), 0, offsetof(struct journey, first_hops));
    journey->self = journey;
    journey->hops = journey->first_hops;
    journey->hop_room = journey->quick_room = FIRST_HOP_ROOM;
    return journey;
}

void journeys_free_spares(struct stats_stream *stream)
{
    for (size_t place = 0; place < G_N_ELEMENTS(stream->kinds); place++)
        while (stream->kinds[place] && stream->kinds[place]->spares)
            journey_free(take_spare(stream->kinds[place]));
}

static void copy_args(struct journey *journey)
{
    const simtrack_object_info *object = journey->object;
    if (journey->args)
        return;
    GPtrArray *texts = g_ptr_array_new();
    for (uint32_t i = 0; i < object->arg_count; i++) {
        char room[ARG_TEXT_ROOM];
        g_ptr_array_add(texts, g_strdup(object->args[i].name));
        g_ptr_array_add(texts, g_strdup(arg_text(&object->args[i], room)));
    }
    journey->args = array_to_strv(texts);
}

static bool is_alive(const struct journey *journey)
{
    return !journey->fate && journey->seen_by && journey->seen_in == journey->seen_by->stretch_count;
}

/* One that is only restated may have outlived its parent, which a replay would still have. */
NEVER_INLINE void find_family(struct registry *registry, struct journey *journey, uint64_t parent_id,
                              bool is_restated)
{
    journey->family = parent_id;
    struct journey *parent = registry_lock(registry, parent_id);
    if (!parent)
        return;
    bool joins = parent->begin <= journey->begin &&
                 (!is_restated || (parent->seen_by ? is_alive(parent) : !parent->fate));
    if (joins && parent->generation + 1 == MAX_GENERATIONS) {
        journey->family = journey->id;
    } else if (joins) {
        journey->family = parent->family;
        journey->generation = (uint8_t)(parent->generation + 1);
        journey->stripe = parent->stripe;
        family_join(journey, parent);
    }
    journey_unlock(registry, parent);
}

ALWAYS_INLINE struct journey *journey_new(struct stats_stream *stream, const simtrack_object_info *object,
                                          bool is_restated)
{
    struct registry *registry = stream->registry;
    uint16_t kind = kind_place(stream, object->kind);
    struct journey *journey = take_spare(stream->kinds[kind]);
    journey->id = journey->family = object->id;
    journey->kind = kind;
    journey->value = 0;
    journey->fate = FATE_UNKNOWN;
    journey->generation = 0;
    journey->place = NULL;
    journey->placed_at = journey->end = journey->seen_in = 0;
    journey->seen_by = NULL;
    journey->parent = NULL;
    journey->stripe = registry_stripe(registry, object->id);
    journey->begin = journey->given_until = object->created;
    journey->creator = object->creator;
    journey->shown_id = object_shown_id(object);
    journey->bytes = object->bytes;
    journey->is_imported = object->token;
    journey->object = object;
    if (object->parent)
        find_family(registry, journey, object->parent, is_restated);
    registry_insert(registry, journey);
    return journey;
}

struct journey *journey_follow_child(struct stats_stream *stream, const simtrack_object_info *object)
{
    struct journey *parent = registry_lock(stream->registry, object->parent);
    if (!parent)
        return NULL;
    journey_unlock(stream->registry, parent);
    return journey_new(stream, object, true);
}

struct journey *journey_on_object(struct stats_stream *stream, struct journey *journey,
                                  const simtrack_object_info *object, uint64_t tick, bool is_restated)
{
    if (!stream->is_following)
        stream_clock(stream, tick);
    if (!journey) {
        journey = journey_new(stream, object, is_restated);
        simtrack_kind_stats *counts = &kind_at(stream, journey->kind)->counts;
        counts->count++;
        counts->bytes += object->bytes;
        counts->imported += object->token != 0;
    } else if (!journey->seen_by) {
        return journey;
    }
    if (!is_restated) {
        journey->place = object->creator;
        journey->placed_at = tick;
    } else if (journey->placed_at < stream->stretch_tick) {
        journey->place = NULL;
    }
    if (UNLIKELY(journey->args))
        g_strfreev(g_steal_pointer(&journey->args));
    journey_lock(stream->registry, journey);
    journey->seen_by = stream;
    journey->seen_in = stream->stretch_count;
    journey_unlock(stream->registry, journey);
    return journey;
}

uint32_t journey_enter(struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                       uint64_t begin, uint64_t end)
{
    const struct registry *registry = stream->registry;
    if (!stream->cutting && !stream->is_following) {
        journey_move(stream, journey, node, stream->now, NULL);
    } else {
        /* A cut restates entities in no order of the object's, so it cannot tell the last of several. */
        if (!stream->cutting || !journey->place)
            journey->place = node;
        journey->placed_at = stream->now;
    }
    journey_lock(registry, journey);
    struct hop *cut = stream->cutting ? hops_search(journey, node, begin) : NULL;
    uint32_t hint;
    if (cut && cut->is_cut) {
        cut->is_cut = false;
        cut->end = STILL_OPEN;
        hint = (uint32_t)(cut - journey->hops);
    } else {
        hint = hops_add(stream, journey, node, NULL, begin, end);
    }
    journey_unlock(registry, journey);
    return hint;
}

static inline void close_hop(const struct stats_stream *stream, const struct journey *journey,
                             const simtrack_node *node, uint64_t end, uint32_t hint)
{
    struct hop *hop = hops_find(journey, node, STILL_OPEN, hint);
    if (!hop)
        return;
    hop->end = MAX(end, hop->begin);
    hop->is_cut = stream->is_stopping;
}

void journey_exit(const struct stats_stream *stream, struct journey *journey, const simtrack_node *node,
                  uint64_t end, uint32_t hint)
{
    if (UNLIKELY(stream->is_stopping))
        copy_args(journey);
    journey_lock(stream->registry, journey);
    close_hop(stream, journey, node, end, hint);
    journey_unlock(stream->registry, journey);
}

NEVER_INLINE uint32_t begin_activity_slowly(const struct stats_stream *stream, uint64_t id,
                                            const simtrack_node *lane, const char *name, uint64_t begin,
                                            uint64_t end)
{
    struct journey *journey = registry_lock(stream->registry, id);
    if (!journey)
        return NO_HOP;
    uint32_t hint = journey->fate ? NO_HOP : hops_add(stream, journey, lane, name, begin, end);
    journey_unlock(stream->registry, journey);
    return hint;
}

uint32_t journey_begin_activity(const struct stats_stream *stream, uint64_t id, const simtrack_node *lane,
                                const char *name, uint64_t begin, uint64_t end)
{
    struct journey *journey =
        LIKELY(stream_is_alone(stream, stream->now)) ? registry_find(stream->registry, id) : NULL;
    if (UNLIKELY(!journey || journey->fate || !hops_take_room_for_activity(journey)))
        return begin_activity_slowly(stream, id, lane, name, begin, end);
    return hops_put(journey, lane, name, begin, end);
}

void journey_end_activity(const struct stats_stream *stream, uint64_t id, const simtrack_node *lane,
                          uint64_t end, uint32_t hint)
{
    struct journey *journey = registry_lock(stream->registry, id);
    if (!journey)
        return;
    close_hop(stream, journey, lane, end, hint);
    journey_unlock(stream->registry, journey);
}

static inline enum fate count_end(struct stats_stream *stream, const struct journey *journey, uint64_t tick,
                                  simtrack_outcome outcome)
{
    struct kind *kind = kind_at(stream, journey->kind);
    enum fate fate = FATE_OTHER_END;
    if (outcome == SIMTRACK_OUTCOME_DROPPED) {
        kind->counts.dropped++;
    } else if (outcome == SIMTRACK_OUTCOME_EXPORTED) {
        kind->counts.exported++;
    } else if (journey->is_imported || journey->begin < stream->whole_from || journey->begin > tick) {
        kind->counts.incomplete++;
    } else {
        fate = FATE_WHOLE;
        histogram_add(&kind->lifetime, tick - journey->begin);
    }
    kind->ends++;
    kind->longest = MAX(kind->longest, tick - MIN(journey->begin, tick));
    return fate;
}

void journey_end(struct stats_stream *stream, struct journey *journey, uint64_t tick,
                 simtrack_outcome outcome)
{
    enum fate fate = journey->seen_by ? count_end(stream, journey, tick, outcome) : FATE_OTHER_END;
    journey_lock(stream->registry, journey);
    journey->fate = (uint8_t)fate;
    journey->end = tick;
    journey_unlock(stream->registry, journey);
}

void journey_on_end(struct stats_stream *stream, struct journey *journey, uint64_t tick,
                    const simtrack_node *node, simtrack_outcome outcome)
{
    stream_clock(stream, tick);
    if (outcome != SIMTRACK_OUTCOME_DROPPED) {
        stream->last_finish = tick;
    } else {
        struct presence *presence = g_hash_table_lookup(stream->presences, node);
        if (presence && presence->is_active)
            OWNER_OF(presence, struct entity)->dropped++;
    }
    journey_end(stream, journey, tick, outcome);
    if (stream->interval && outcome == SIMTRACK_OUTCOME_DONE) {
        struct kind *kind = kind_at(stream, journey->kind);
        kind->finished++;
        kind->timely_count += journey->fate == FATE_WHOLE;
        kind->timely_ticks += journey->fate == FATE_WHOLE ? tick - journey->begin : 0;
    }
}

/* ---- The slowest and the oldest */

/* Ties go by what does not depend on how the model was split into partitions or processes. */
int journey_compare_oldest(const void *a, const void *b)
{
    const struct journey *first = *(struct journey *const *)a, *second = *(struct journey *const *)b;
    int order = compare_counts(first->begin, second->begin);
    order = order ? order : first->generation - second->generation;
    order = order ? order : strcmp(first->creator->path, second->creator->path);
    return order ? order : compare_counts(first->shown_id, second->shown_id);
}

int journey_compare_slowest(const void *a, const void *b)
{
    const struct journey *first = *(struct journey *const *)a, *second = *(struct journey *const *)b;
    int order = compare_counts(second->end - second->begin, first->end - first->begin);
    return order ? order : journey_compare_oldest(a, b);
}

/* Puts it in its place in a ranking, in which a family has one. False if it has no place among the first
 * `limit`. */
static bool rank(GPtrArray *ranking, struct journey *journey, GCompareFunc compare, uint64_t limit)
{
    guint place = ranking->len;
    while (place && compare(&journey, &ranking->pdata[place - 1]) < 0)
        place--;
    if (place >= limit)
        return false;
    for (guint i = 0; i < ranking->len; i++) {
        if (((struct journey *)ranking->pdata[i])->family != journey->family)
            continue;
        if (i < place)
            return false;
        g_ptr_array_remove_index(ranking, i);
        break;
    }
    g_ptr_array_insert(ranking, (gint)place, journey);
    copy_args(journey);
    return true;
}

static bool keep_if_slow(struct stats_stream *stream, struct journey *journey)
{
    hops_give_time(journey, journey->end);
    if (stream->collector->classed_by)
        kinds_count_in_class(stream, journey);
    breakdown_add(stream, journey);
    uint64_t limit = stream->collector->slowest_limit;
    const struct journey *last =
        limit && stream->slowest->len == limit ? stream->slowest->pdata[limit - 1] : NULL;
    if (LIKELY(last && journey->end - journey->begin < last->end - last->begin))
        return false;
    if (!rank(stream->slowest, journey, journey_compare_slowest, limit))
        return false;
    if (stream->slowest->len > limit)
        g_ptr_array_remove_index(stream->slowest, stream->slowest->len - 1);
    return true;
}

static bool has_kind(const GPtrArray *journeys, guint count, uint16_t kind)
{
    for (guint i = 0; i < count; i++)
        if (((const struct journey *)journeys->pdata[i])->kind == kind)
            return true;
    return false;
}

/* The oldest of each kind stays too, lest objects that are meant to last hide one that is lost. */
static bool keep_if_old(struct stats_stream *stream, struct journey *journey)
{
    struct kind *kind = kind_at(stream, journey->kind);
    GPtrArray *oldest = stream->oldest;
    guint limit = (guint)MAX(stream->collector->slowest_limit, 1);
    bool is_oldest_of_kind = kind->oldest_in != stream->stretch_count || journey->begin <= kind->oldest;
    if (!is_oldest_of_kind && oldest->len >= limit &&
        journey_compare_oldest(&journey, &oldest->pdata[limit - 1]) > 0)
        return false;
    if (!rank(oldest, journey, journey_compare_oldest, UINT64_MAX))
        return false;
    if (is_oldest_of_kind) {
        kind->oldest = journey->begin;
        kind->oldest_in = stream->stretch_count;
    }
    for (guint i = oldest->len; i-- > limit;)
        if (has_kind(oldest, i, ((struct journey *)oldest->pdata[i])->kind))
            g_ptr_array_remove_index(oldest, i);
    return true;
}

bool journey_is_inside(const struct journey *journey, uint64_t until)
{
    for (const struct hop *hop = journey->hops; hop < journey->hops + journey->hop_count; hop++)
        if (hop_holds_at(hop, until))
            return true;
    return false;
}

bool journey_is_surely_alive(const struct collector *collector, const struct journey *journey, uint64_t until)
{
    return is_alive(journey) &&
           (collector->last_start <= journey->begin || journey_is_inside(journey, until));
}

static void rank_or_retire(struct stats_stream *stream, struct journey *journey)
{
    bool is_kept = journey->fate == FATE_WHOLE
                       ? keep_if_slow(stream, journey)
                       : journey_is_surely_alive(stream->collector, journey, stream_last_tick(stream)) &&
                             keep_if_old(stream, journey);
    if (!is_kept)
        retire(stream, journey);
}

/* A journey is complete when the object and all its descendants are released, in whatever order. */
static void release(struct stats_stream *stream, struct journey *journey, const simtrack_object_info *object)
{
    struct registry *registry = stream->registry;
    registry_remove(registry, journey);
    /* Those that it has now may have been set since recording stopped. */
    if (!journey->fate && !journey->args && journey->seen_by && !journey->seen_by->is_recording)
        journey->args = g_new0(char *, 1);
    if (stream->collector->classed_by && journey->fate == FATE_WHOLE)
        journey->value = kind_value_place(stream, object);
    journey_lock(registry, journey);
    journey->object = object;
    if (journey->children) {
        copy_args(journey);
        journey->object = NULL;
        journey_unlock(registry, journey);
        return;
    }
    for (;;) {
        struct journey *parent = journey->parent;
        if (parent)
            family_leave(journey, stream->now);
        bool completes_parent = parent && !parent->object && !parent->children;
        journey_unlock(registry, journey);
        rank_or_retire(stream, journey);
        if (!completes_parent)
            return;
        journey_lock(registry, journey = parent);
    }
}

/* A stay in another partition may exit after the end, so the release comes later. One that has no end here
 * was alive when recording last stopped. */
void journey_on_release(struct stats_stream *stream, struct journey *journey, const simtrack_arg *args,
                        uint32_t arg_count)
{
    simtrack_object_info last = {.creator = journey->creator, .args = args, .arg_count = arg_count};
    release(stream, journey, &last);
}

void journeys_settle(struct collector *collector)
{
    g_autoptr(GPtrArray) journeys = registry_list(collector->registry);
    collector->registry->is_shared = false; /* a thread that a rescue has left behind may hold a lock */
    for (guint i = 0; i < journeys->len; i++) {
        struct journey *journey = journeys->pdata[i];
        release(journey->seen_by ? journey->seen_by : collector_first_stream(collector), journey,
                journey->object);
    }
}
