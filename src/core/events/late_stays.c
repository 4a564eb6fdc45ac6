#include "core/events/late_stays.h"

#include "core/events/occupancy.h"
#include "core/events/stay_slots.h"
#include "core/events/stays.h"
#include "core/tracker/mistakes.h"

/* For a backend that takes nothing late. */
static void tell_as_now(struct sink *sink, struct node *entity, bool entering, const simtrack_stay_info *stay)
{
    uint64_t occupancy = entity_shown_occupancy(entity);
    if (!stay->object)
        SINK_EVENT(sink, occupancy, entity, occupancy, entering ? 1 : -1);
    else if (entering)
        SINK_EVENT(sink, enter, entity, stay, occupancy);
    else
        SINK_EVENT(sink, exit, entity, stay, occupancy);
}

static void tell(simtrack_late_kind kind, struct object *object, const struct stay *stay, uint64_t until)
{
    struct node *entity = stay->entity;
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, node_sinks(entity)) {
        bool was_unseen = stay->since < sink->started_at && until <= sink->started_at;
        if (kind == SIMTRACK_LATE_STAY && (was_unseen || !sink->ops->late))
            continue;
        simtrack_stay_info info = {.since = stay->since, .amount = 1};
        if (object) {
            sink_introduce(sink, object);
            info = stay_describe(object, stay, SINK_WORD(sink, object), SINK_WORD(sink, slot_of(stay)));
        }
        if (sink->ops->late)
            SINK_EVENT(sink, late, entity, kind, &info, until, entity_shown_occupancy(entity));
        else
            tell_as_now(sink, entity, kind == SIMTRACK_LATE_ENTER, &info);
    }
}

static void count(struct node *entity, simtrack_late_kind kind, uint64_t tick)
{
    if (entity_change(entity, 1, kind == SIMTRACK_LATE_ENTER))
        tell(kind, NULL, &(struct stay){.entity = entity, .since = tick}, tick);
}

void late_enter(struct node *entity, struct object *object, uint64_t since)
{
    if (!object)
        count(entity, SIMTRACK_LATE_ENTER, since);
    else if (stay_may_begin(entity, object))
        tell(SIMTRACK_LATE_ENTER, object,
             stay_occupy(entity, object, since, stay_slot_take_late(&entity->entity, since), false), since);
}

void late_exit(struct node *entity, struct object *object, uint64_t until)
{
    struct stay *stay = object ? stay_list_find(object, entity) : NULL;
    if (!object) {
        count(entity, SIMTRACK_LATE_EXIT, until);
    } else if (!stay || stay->slot == UNSEEN_SLOT) {
        entity_pass(entity, object, false); /* which knows whether that is a mistake */
    } else if (tick_is_valid(entity->partition, entity, "an exit", until, stay->since)) {
        stay_take_out(object, stay);
        tell(SIMTRACK_LATE_EXIT, object, stay, until);
        stay_free(object, stay, false);
    }
}

void late_stay(struct node *entity, struct object *object, uint64_t since, uint64_t until)
{
    struct entity_state *state = &entity->entity;
    struct stay stay = {.entity = entity, .since = since};
    if (object) {
        stay.arg_changes = object->info.arg_changes;
        stay.slot = stay_slot_take_late(state, since);
        slot_of(&stay)->in_bytes = state->in_bytes;
        timetable_put(&state->late_slots, stay.slot, until);
    }
    tell(SIMTRACK_LATE_STAY, object, &stay, until);
}
