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

/* For these, the partition's `stay` has been described, and the sinks know the object. */
ALWAYS_INLINE void tell_each(struct stay *stay, struct object *object, uint64_t sinks, uint64_t occupancy,
                             bool entering)
{
    struct node *entity = stay->entity;
    TELL_SINKS(entity->partition, sinks, {
        teller->stay.object_data = TOLD_WORD(object);
        teller->stay.slot_data = &stay->words[seat_index(sink, seat)];
        if (entering)
            TOLD_EVENT(enter, entity, &teller->stay, occupancy);
        else
            TOLD_EVENT(exit, entity, &teller->stay, occupancy);
    });
}

NEVER_INLINE void tell_any(struct stay *stay, struct object *object, uint64_t sinks, uint64_t occupancy,
                           bool entering)
{
    tell_each(stay, object, sinks, occupancy, entering);
}

/* With no loop left in them, these two keep all that they need in registers. */
NEVER_INLINE void tell_both_of_enter(struct stay *stay, struct object *object, uint64_t occupancy)
{
    ASSUME(stay->entity->partition->seated == BOTH_SEATS);
    tell_each(stay, object, BOTH_SEATS, occupancy, true);
}

NEVER_INLINE void tell_both_of_exit(struct stay *stay, struct object *object, uint64_t occupancy)
{
    ASSUME(stay->entity->partition->seated == BOTH_SEATS);
    tell_each(stay, object, BOTH_SEATS, occupancy, false);
}

/* The sinks know the object. */
ALWAYS_INLINE void tell(struct node *entity, struct object *object, struct stay *stay, uint64_t sinks,
                        uint64_t occupancy, bool entering)
{
    simtrack_tracker *partition = entity->partition;
    stay_describe(&partition->stay, stay, object);
    if (!is_first_alone(partition, sinks)) {
        if (is_both_seats(partition, sinks))
            (entering ? tell_both_of_enter : tell_both_of_exit)(stay, object, occupancy);
        else
            tell_any(stay, object, sinks, occupancy, entering);
        return;
    }
    partition->stay.object_data = &object->word;
    partition->stay.slot_data = stay->words;
    if (entering)
        FIRST_EVENT(partition, enter, entity, &partition->stay, occupancy);
    else
        FIRST_EVENT(partition, exit, entity, &partition->stay, occupancy);
}

static void introduce_and_tell(struct stay *stay, struct object *object, uint64_t sinks, uint64_t occupancy,
                               bool entering)
{
    object_introduce(stay->entity->partition, object, sinks);
    tell(stay->entity, object, stay, sinks, occupancy, entering);
}

/* NULL if the object is not inside. An unseen stay there has had its day, and goes. */
ALWAYS_INLINE struct stay *find_seen(struct object *object, const struct node *entity)
{
    struct stay *stay = stay_list_find(object, entity);
    if (!stay || !stay_is_unseen(stay))
        return stay;
    stay_list_remove_unseen(object, stay);
    return NULL;
}

bool stay_may_begin(struct node *entity, struct object *object)
{
    if (!find_seen(object, entity))
        return entity_has_room(entity, share_of(entity, object));
    mistake(entity->partition, entity, "%s %" PRIu64 " enters, but is inside already",
            object->info.kind->text, object_shown_id(&object->info));
    return false;
}

/* False after a mistake. */
static bool admit(struct node *entity, struct object *object, uint64_t since)
{
    if (!stay_may_begin(entity, object))
        return false;
    struct stay *stay = stay_slot_take(entity);
    stay_occupy(entity, stay, object, since, false);
    introduce_and_tell(stay, object, node_sinks(entity), entity_shown_occupancy(entity), true);
    return true;
}

NEVER_INLINE void enter_with_care(struct node *entity, struct object *object)
{
    if (admit(entity, object, entity->partition->now) && entity->entity.bandwidth)
        bandwidth_add(entity->entity.bandwidth, object->info.bytes);
}

void stay_restore(struct node *entity, struct object *object, uint64_t since)
{
    admit(entity, object, since);
}

void stay_restate(struct stay *stay, const struct sink *sink, bool entering)
{
    introduce_and_tell(stay, stay->object, sink->bit, SIMTRACK_UNKNOWN_OCCUPANCY, entering);
}

void stay_vacate(struct stay *stay)
{
    struct node *entity = stay->entity;
    struct object *object = stay->object;
    stay_list_remove(object, stay, false);
    stay_take_out(entity, stay, false);
    introduce_and_tell(stay, object, node_sinks(entity), entity_shown_occupancy(entity), false);
}

static void leave_as(struct stay *stay, bool is_dropped)
{
    simtrack_stay_info *info = &stay->entity->partition->stay;
    info->is_dropped = is_dropped;
    stay_vacate(stay);
    info->is_dropped = false;
}

void stay_drop(struct node *entity, struct object *object)
{
    struct stay *stay = find_seen(object, entity);
    if (stay)
        leave_as(stay, true);
    else
        stay_exit(entity, object);
}

void stays_end(const simtrack_tracker *partition, struct object *object)
{
    for (struct stay *stay = object->stays, *next; stay; stay = next) {
        next = stay->next;
        if (stay_is_unseen(stay))
            stay_list_remove_unseen(object, stay);
        else if (stay->entity->partition == partition)
            leave_as(stay, object->outcome == SIMTRACK_OUTCOME_DROPPED);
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

/* The object is NULL if it is stale. */
NEVER_INLINE void exit_without_stay(struct node *entity, const struct object *object)
{
    if (entity->missed_events)
        exit_unseen(entity, object);
    else if (object)
        mistake(entity->partition, entity, "an exit without an enter: %s %" PRIu64 " is not inside",
                object->info.kind->text, object_shown_id(&object->info));
    else
        mistake(entity->partition, entity, "an exit of a stale object: it has ended, or was never made");
}

NEVER_INLINE void exit_with_care(struct node *entity, struct object *object)
{
    struct stay *stay = find_seen(object, entity);
    if (stay)
        stay_vacate(stay);
    else
        exit_without_stay(entity, object);
}

/* For a plain entity and a plain object. False if something needs care all the same; then nothing is done. */
ALWAYS_INLINE bool pass_plainly(struct node *entity, struct object *object, bool entering)
{
    struct entity_state *state = &entity->entity;
    uint64_t sinks = node_sinks(entity), now = entity->partition->now;
    struct stay *stay;
    if (UNLIKELY((sinks & ~object->known_to) || !stay_list_walk(object, entity, &stay)))
        return false;
    if (entering) {
        if (UNLIKELY(stay || !state->free_slots ||
                     share_of(entity, object) > MAX_OCCUPANCY - state->occupancy))
            return false;
        stay = stay_slot_take(entity);
        stay_occupy(entity, stay, object, now, true);
    } else {
        if (UNLIKELY(!stay || stay_is_unseen(stay) || stay->is_late))
            return false;
        stay_list_remove(object, stay, true);
        stay_take_out(entity, stay, true);
    }
    object->last_use.tick = now;
    tell(entity, object, stay, sinks, state->occupancy, entering);
    return true;
}

void stay_enter(struct node *entity, struct object *object)
{
    if (UNLIKELY(!entity->is_plain_entity) || !object_is_plain(object, entity->partition) ||
        !pass_plainly(entity, object, true))
        enter_with_care(entity, object);
}

void stay_exit(struct node *entity, struct object *object)
{
    if (UNLIKELY(!entity->is_plain_entity) || !object_is_plain(object, entity->partition) ||
        !pass_plainly(entity, object, false))
        exit_with_care(entity, object);
}

NEVER_INLINE void call_with_care(struct node *entity, simtrack_object handle, bool entering)
{
    if (!node_accepts(entity, SIMTRACK_NODE_ENTITY)) {
        moves_note_unseen(entity, handle, entering);
        return;
    }
    struct object *object = object_acquire(entity, handle, entering ? "an enter of" : NULL);
    if (object) {
        (entering ? enter_with_care : exit_with_care)(entity, object);
        object_release(entity->partition, object);
    } else if (!entering) {
        exit_without_stay(entity, NULL);
    }
}

ALWAYS_INLINE void pass_object(struct node *entity, simtrack_object handle, bool entering)
{
    struct object *object = LIKELY(entity && entity->is_plain_entity && !entity->partition->interrupted)
                                ? object_if_plain(entity->partition, handle)
                                : NULL;
    if (UNLIKELY(!object) || !pass_plainly(entity, object, entering))
        call_with_care(entity, handle, entering);
}

NEVER_INLINE void enter_object(struct node *entity, simtrack_object handle)
{
    pass_object(entity, handle, true);
}

NEVER_INLINE void exit_object(struct node *entity, simtrack_object handle)
{
    pass_object(entity, handle, false);
}

NEVER_INLINE void count(struct node *entity, bool entering)
{
    if (node_accepts(entity, SIMTRACK_NODE_ENTITY))
        entity_move(entity, 1, entering);
}

void(simtrack_enter)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    if (object) {
        enter_object(node, object);
        return;
    }
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(!partition || node->entity.occupancy + 1 > MAX_OCCUPANCY)) {
        count(node, true);
        return;
    }
    node->has_level = true;
    node->entity.occupancy++;
    FAST_EVENT(partition, occupancy, node, node->entity.occupancy, 1);
}

void(simtrack_exit)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    if (object) {
        exit_object(node, object);
        return;
    }
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(!partition || node->entity.occupancy == node->entity.held)) {
        count(node, false);
        return;
    }
    node->entity.occupancy--;
    FAST_EVENT(partition, occupancy, node, node->entity.occupancy, -1);
}
