#include "core/events/stays.h"

#include <inttypes.h>

#include "base/ids.h"
#include "core/entities/levels.h"
#include "core/events/bandwidth.h"
#include "core/events/fast.h"
#include "core/events/moves.h"
#include "core/events/occupancy.h"
#include "core/events/stay_slots.h"
#include "core/tracker/mistakes.h"

enum passage { ENTERS, EXITS, IS_DROPPED };

ALWAYS_INLINE void tell_of_stay(struct sink *sink, struct object *object, const struct stay *stay,
                                enum passage passage, uint64_t occupancy)
{
    sink_introduce(sink, object);
    simtrack_stay_info info =
        stay_describe(object, stay, SINK_WORD(sink, object), SINK_WORD(sink, slot_of(stay)));
    info.is_dropped = passage == IS_DROPPED;
    if (passage == ENTERS)
        SINK_EVENT(sink, enter, stay->entity, &info, occupancy);
    else
        SINK_EVENT(sink, exit, stay->entity, &info, occupancy);
}

/* NULL if the object is not inside. An unseen stay there has had its day, and goes. */
ALWAYS_INLINE struct stay *find_seen(struct object *object, const struct node *entity)
{
    struct stay *stay = stay_list_find(object, entity);
    if (LIKELY(!stay || stay->slot != UNSEEN_SLOT))
        return stay;
    stay_free(object, stay, false);
    return NULL;
}

ALWAYS_INLINE bool may_enter(struct node *entity, struct object *object)
{
    if (LIKELY(!find_seen(object, entity)))
        return entity_has_room(entity, share_of(entity, object));
    mistake(entity->partition, entity, "%s %" PRIu64 " enters, but is inside already",
            object->info.kind->text, object_shown_id(&object->info));
    return false;
}

bool stay_may_begin(struct node *entity, struct object *object)
{
    return may_enter(entity, object);
}

/* False after a mistake. */
ALWAYS_INLINE bool admit(struct node *entity, struct object *object, uint64_t since)
{
    if (!may_enter(entity, object))
        return false;
    const struct stay *stay = stay_occupy(entity, object, since, stay_slot_take(&entity->entity), false);
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, node_sinks(entity))
        tell_of_stay(sink, object, stay, ENTERS, entity_shown_occupancy(entity));
    return true;
}

static void entity_enter(struct node *entity, struct object *object)
{
    if (admit(entity, object, entity->partition->now) && entity->entity.bandwidth)
        bandwidth_add(entity->entity.bandwidth, object->info.bytes);
}

void stay_restore(struct node *entity, struct object *object, uint64_t since)
{
    admit(entity, object, since);
}

static void vacate(struct object *object, struct stay *stay, uint64_t sinks, enum passage passage)
{
    stay_take_out(object, stay);
    struct sink *sink;
    FOR_EACH_SINK (sink, stay->entity->partition, sinks)
        tell_of_stay(sink, object, stay, passage, entity_shown_occupancy(stay->entity));
    stay_free(object, stay, false);
}

void stay_drop(struct node *entity, struct object *object)
{
    struct stay *stay = find_seen(object, entity);
    if (stay)
        vacate(object, stay, node_sinks(entity), IS_DROPPED);
    else
        entity_pass(entity, object, false);
}

void stays_end(const simtrack_tracker *partition, struct object *object)
{
    for (struct stay *stay = object->stays, *next; stay; stay = next) {
        next = stay->next;
        if (UNLIKELY(stay->slot == UNSEEN_SLOT))
            stay_free(object, stay, false);
        else if (stay->entity->partition == partition)
            vacate(object, stay, node_sinks(stay->entity),
                   object->outcome == SIMTRACK_OUTCOME_DROPPED ? IS_DROPPED : EXITS);
    }
}

/* The object may have entered while the entity was off. Then a stated occupancy includes it. */
static void exit_unseen(struct node *entity, const struct object *object)
{
    const struct entity_state *state = &entity->entity;
    if (state->is_unknown)
        return;
    if (object && share_of(entity, object) <= state->occupancy - state->held)
        entity_move(entity, share_of(entity, object), false);
    else
        entity_state_occupancy(entity, SIMTRACK_UNKNOWN_OCCUPANCY);
}

static void entity_exit(struct node *entity, struct object *object)
{
    struct stay *stay = object ? find_seen(object, entity) : NULL;
    if (LIKELY(stay))
        vacate(object, stay, node_sinks(entity), EXITS);
    else if (entity->missed_events)
        exit_unseen(entity, object);
    else if (object)
        mistake(entity->partition, entity, "an exit without an enter: %s %" PRIu64 " is not inside",
                object->info.kind->text, object_shown_id(&object->info));
    else
        mistake(entity->partition, entity, "an exit of a stale object: it has ended, or was never made");
}

void entity_pass(struct node *entity, struct object *object, bool entering)
{
    if (!object)
        entity_move(entity, 1, entering);
    else if (entering)
        entity_enter(entity, object);
    else
        entity_exit(entity, object);
}

/* A model's enter or exit, by the general way. */
NEVER_INLINE void stay_call(struct node *entity, simtrack_object handle, bool entering)
{
    if (!node_accepts(entity, SIMTRACK_NODE_ENTITY)) {
        moves_note_unseen(entity, handle, entering);
        return;
    }
    if (!handle) {
        entity_move(entity, 1, entering);
        return;
    }
    struct object *object = object_acquire(entity, handle, entering ? "an enter of" : NULL);
    if (!entering)
        entity_exit(entity, object);
    else if (object)
        entity_enter(entity, object);
    if (object)
        object_release(entity->partition, object);
}

/* This and the next are for an entity for which fast_partition gave `partition`. */
NEVER_INLINE void stay_enter_quickly(struct node *entity, simtrack_object handle,
                                     const simtrack_tracker *partition)
{
    struct object *object = object_find_quickly(partition, handle);
    struct stay *stay;
    if (UNLIKELY(!object || !stay_list_walk(object, entity, &stay) || stay ||
                 share_of(entity, object) > MAX_OCCUPANCY - entity->entity.occupancy)) {
        stay_call(entity, handle, true);
        return;
    }
    stay = stay_occupy(entity, object, partition->now, stay_slot_take(&entity->entity), true);
    simtrack_stay_info info = stay_describe(object, stay, &object->word, &slot_of(stay)->word);
    object_note_use(partition, object);
    FAST_EVENT(partition, enter, entity, &info, entity->entity.occupancy);
}

NEVER_INLINE void stay_exit_quickly(struct node *entity, simtrack_object handle,
                                    const simtrack_tracker *partition)
{
    struct object *object = object_find_quickly(partition, handle);
    struct stay *stay;
    if (UNLIKELY(!object || !stay_list_walk(object, entity, &stay) || !stay || stay->slot == UNSEEN_SLOT)) {
        stay_call(entity, handle, false);
        return;
    }
    simtrack_stay_info info =
        stay_describe(object, stay, &object->word, &entity->entity.slots[stay->slot].word);
    stay_take_out(object, stay);
    stay_free(object, stay, true);
    object_note_use(partition, object);
    FAST_EVENT(partition, exit, entity, &info, entity->entity.occupancy);
}

void(simtrack_enter)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(object && partition)) {
        stay_enter_quickly(node, object, partition);
        return;
    }
    if (UNLIKELY(!partition || node->entity.occupancy + 1 > MAX_OCCUPANCY)) {
        stay_call(node, object, true);
        return;
    }
    node->has_level = true;
    node->entity.occupancy++;
    FASTEST_EVENT(partition, occupancy, node, node->entity.occupancy, 1);
}

void(simtrack_exit)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(object && partition)) {
        stay_exit_quickly(node, object, partition);
        return;
    }
    if (UNLIKELY(!partition || node->entity.occupancy == node->entity.held)) {
        stay_call(node, object, false);
        return;
    }
    node->entity.occupancy--;
    FASTEST_EVENT(partition, occupancy, node, node->entity.occupancy, -1);
}

static void vacate_all(struct node *entity, uint64_t sinks, bool goes_unseen)
{
    for (uint32_t i = 0; i < entity->entity.slot_count; i++) {
        struct object *object = entity->entity.slots[i].object;
        if (!object)
            continue;
        object_lock(entity->partition, object);
        struct stay *stay = stay_list_find(object, entity);
        if (goes_unseen && object->life == OBJECT_LIVE) {
            stay_take_out(object, stay);
            stay->slot = UNSEEN_SLOT;
        } else {
            vacate(object, stay, sinks, EXITS);
        }
        object_release(entity->partition, object);
    }
}

static void forget_all(struct node *entity)
{
    vacate_all(entity, 0, entity->partition->has_moves);
}

static void end_all(struct node *entity)
{
    vacate_all(entity, node_sinks(entity), false);
}

struct resident {
    struct object *object;
    const struct stay *stay;
};

/* Never by slot, which depends on all that came before. */
static int by_arrival(gconstpointer a, gconstpointer b)
{
    const struct resident *first = a, *second = b;
    if (first->stay->since != second->stay->since)
        return first->stay->since > second->stay->since ? 1 : -1;
    return (first->object->info.id > second->object->info.id) -
           (first->object->info.id < second->object->info.id);
}

static void restate(struct node *entity, struct sink *sink, enum restatement restatement)
{
    if (!entity->entity.slot_count)
        return;
    g_autoptr(GArray) residents = g_array_new(false, false, sizeof(struct resident));
    for (uint32_t i = 0; i < entity->entity.slot_count; i++) {
        struct resident resident = {.object = entity->entity.slots[i].object};
        if (!resident.object)
            continue;
        object_lock(entity->partition, resident.object);
        resident.stay = stay_list_find(resident.object, entity);
        object_unlock(resident.object);
        g_array_append_val(residents, resident);
    }
    g_array_sort(residents, by_arrival);
    for (guint i = 0; i < residents->len; i++) {
        const struct resident *resident = &g_array_index(residents, struct resident, i);
        object_lock(entity->partition, resident->object);
        tell_of_stay(sink, resident->object, resident->stay, restatement == RESTATE_STARTS ? ENTERS : EXITS,
                     SIMTRACK_UNKNOWN_OCCUPANCY);
        object_unlock(resident->object);
    }
}

/* Its objects now have a stay in the new partition, and may have others in the old one. */
static void share_residents(struct node *entity)
{
    for (uint32_t i = 0; i < entity->entity.slot_count; i++) {
        struct object *object = entity->entity.slots[i].object;
        if (object)
            object->shared = true;
    }
}

static void free_slots(struct node *entity)
{
    for (uint32_t i = 0; i < entity->entity.slot_count; i++)
        g_free(entity->entity.slots[i].other_words);
    g_free(entity->entity.slots);
    g_clear_pointer(&entity->entity.late_slots, g_array_unref);
}

const struct keeper stays_keeper = {.forget = forget_all,
                                    .restate = restate,
                                    .hand_over = share_residents,
                                    .destroy = end_all,
                                    .free = free_slots};
