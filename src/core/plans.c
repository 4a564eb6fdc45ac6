/* Enters and exits that are scheduled ahead of the clock. */
#include "core/objects.h"

/* Whether the entity takes what is scheduled. If it is filtered out, the object must still last that long. */
static bool accepts_plan(struct node *entity, simtrack_object handle, uint64_t tick)
{
    if (node_accepts(entity, SIMTRACK_NODE_ENTITY))
        return true;
    if (!handle || !entity || !entity->gate.tracing || !partition_ready(entity->partition))
        return false;
    simtrack_tracker *partition = entity->partition;
    struct object *object = tick <= partition->run->max_tick ? object_acquire(entity, handle, NULL) : NULL;
    if (object) {
        object_schedule(partition, object, tick);
        object_release(partition, object);
    }
    return false;
}

/* False after a mistake. */
static bool schedule(struct node *entity, simtrack_object handle, uint64_t tick, bool entering)
{
    if (!accepts_plan(entity, handle, tick))
        return false;
    simtrack_tracker *partition = entity->partition;
    if (!tick_is_valid(partition, entity, entering ? "an enter" : "an exit", tick, partition->now))
        return false;
    struct object *object = handle ? object_acquire(entity, handle, "a stay of") : NULL;
    if (handle && !object)
        return false;
    struct timer timer = {
        .tick = tick, .kind = entering ? TIMER_ENTER : TIMER_EXIT, .node = entity, .object = object};
    if (tick == partition->now)
        entity_pass(entity, object, entering);
    else
        timer_add(partition, timer);
    if (object)
        object_release(partition, object);
    return true;
}

void(simtrack_enter_at)(simtrack_entity *entity, simtrack_object object, uint64_t tick)
{
    schedule((struct node *)entity, object, tick, true);
}

void(simtrack_exit_at)(simtrack_entity *entity, simtrack_object object, uint64_t tick)
{
    schedule((struct node *)entity, object, tick, false);
}

void(simtrack_stay)(simtrack_entity *entity, simtrack_object object, uint64_t begin, uint64_t end)
{
    struct node *node = (struct node *)entity;
    if (accepts_plan(node, object, end) && tick_is_valid(node->partition, node, "an exit", end, begin) &&
        schedule(node, object, begin, true))
        schedule(node, object, end, false);
}
