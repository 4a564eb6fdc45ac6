/* An entity's slots, and what an object's stay in one does to the occupancy. */
#ifndef CORE_EVENTS_STAY_SLOTS_H
#define CORE_EVENTS_STAY_SLOTS_H

#include "core/entities/node.h"
#include "core/events/stay_list.h"
#include "core/events/timetable.h"

/* The slot of a stay in an entity that is filtered out. Only its place in the object's list counts. */
#define UNSEEN_SLOT UINT32_MAX

/* Returns the number of a new one. */
uint32_t stay_slot_add(struct entity_state *state);
/* One in which no stay has ended after `since`. */
uint32_t stay_slot_take_late(struct entity_state *state, uint64_t since);

static inline uint32_t stay_slot_take(struct entity_state *state)
{
    if (UNLIKELY(!state->free_slot))
        return stay_slot_add(state);
    uint32_t number = state->free_slot - 1;
    state->free_slot = state->slots[number].next_free;
    return number;
}

static inline uint64_t share_of(const struct node *entity, const struct object *object)
{
    return entity->entity.in_bytes ? object->info.bytes : 1;
}

static inline struct stay_slot *slot_of(const struct stay *stay)
{
    return &stay->entity->entity.slots[stay->slot];
}

static inline uint64_t amount_of(const struct object *object, const struct stay *stay)
{
    return slot_of(stay)->in_bytes ? object->info.bytes : 1;
}

ALWAYS_INLINE struct stay *stay_new(struct node *entity, struct object *object, uint64_t since, uint32_t slot,
                                    bool is_quick)
{
    struct stay *stay = LIKELY(!object->own_stay.entity) ? &object->own_stay : g_new(struct stay, 1);
    *stay = (struct stay){
        .entity = entity, .since = since, .arg_changes = object->info.arg_changes, .slot = slot};
    stay_list_add(object, stay, is_quick);
    return stay;
}

ALWAYS_INLINE void stay_free(struct object *object, struct stay *stay, bool is_quick)
{
    stay_list_remove(object, stay, is_quick);
    stay->entity = NULL;
    if (UNLIKELY(stay != &object->own_stay))
        g_free(stay);
}

ALWAYS_INLINE struct stay *stay_occupy(struct node *entity, struct object *object, uint64_t since,
                                       uint32_t slot, bool is_quick)
{
    struct entity_state *state = &entity->entity;
    state->slots[slot].object = object;
    state->slots[slot].in_bytes = state->in_bytes;
    uint64_t amount = share_of(entity, object);
    state->occupancy += amount;
    state->held += amount;
    entity->has_level = true;
    return stay_new(entity, object, since, slot, is_quick);
}

/* Frees its slot, which keeps its words until the next stay. */
ALWAYS_INLINE void stay_take_out(const struct object *object, const struct stay *stay)
{
    struct entity_state *state = &stay->entity->entity;
    struct stay_slot *slot = slot_of(stay);
    uint64_t amount = amount_of(object, stay);
    state->occupancy -= amount;
    state->held -= amount;
    slot->object = NULL;
    if (UNLIKELY(slot->is_late)) {
        timetable_put(&state->late_slots, stay->slot, stay->entity->partition->now);
        return;
    }
    slot->next_free = state->free_slot;
    state->free_slot = stay->slot + 1;
}

ALWAYS_INLINE simtrack_stay_info stay_describe(const struct object *object, const struct stay *stay,
                                               simtrack_data *object_data, simtrack_data *slot_data)
{
    return (simtrack_stay_info){&object->info,           object_data, slot_data,         stay->since,
                                amount_of(object, stay), stay->slot,  stay->arg_changes, false};
}

#endif
