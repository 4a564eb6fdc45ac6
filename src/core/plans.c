/* Enters, exits and ends of objects that are scheduled ahead of the clock. A signal handler cannot play them,
 * so backends are told of each at once. */
#include "core/objects.h"

void plan_tell(struct node *entity, struct object *object, simtrack_plan plan, uint64_t sinks)
{
    simtrack_tracker *partition = entity->partition;
    uint64_t followers = object && plan.kind == SIMTRACK_PLAN_END ? object_followers(partition, object) : 0;
    struct sink *sink;
    FOR_EACH_SINK (sink, partition, sinks & (node_sinks(entity) | followers)) {
        if (!sink->ops->plan || plan.due >= sink->backend->config->until)
            continue;
        if (object) {
            sink_introduce(sink, object);
            plan.object = &object->info;
            plan.object_data = SINK_WORD(sink, object);
        }
        sink_declare(sink, entity);
        SINK_EVENT(sink, plan, entity, &plan);
    }
}

static simtrack_plan_kind kind_of(const struct timer *timer)
{
    if (timer->kind == TIMER_OBJECT_END)
        return SIMTRACK_PLAN_END;
    return timer->kind == TIMER_ENTER ? SIMTRACK_PLAN_ENTER : SIMTRACK_PLAN_EXIT;
}

static void tell_of_timer(const struct timer *timer, uint64_t sinks)
{
    simtrack_plan plan = {.due = timer->tick, .kind = kind_of(timer)};
    if (timer->object && plan.kind == SIMTRACK_PLAN_END) {
        plan.outcome = (simtrack_outcome)timer->object->outcome;
        plan.token = timer->object->export_token;
    }
    plan_tell(timer->node, timer->object, plan, sinks);
}

void plan_add(struct node *entity, struct object *object, enum timer_kind kind, uint64_t due)
{
    struct timer timer = {.tick = due, .kind = kind, .node = entity, .object = object};
    entity->entity.has_planned = true;
    timer_add(entity->partition, timer);
    tell_of_timer(&timer, UINT64_MAX);
}

void plan_restate(const struct timer *timer, struct sink *sink, const struct node *only)
{
    bool is_stay = timer->kind == TIMER_ENTER || timer->kind == TIMER_EXIT;
    if (!sink->ops->plan || !(is_stay ? timer->life == timer->node->life : timer->kind == TIMER_OBJECT_END) ||
        !plan_is_restated(timer->node, kind_of(timer), only))
        return;
    if (timer->object)
        object_lock(sink->partition, timer->object);
    tell_of_timer(timer, sink->bit);
    if (timer->object)
        object_unlock(timer->object);
}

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
    if (tick == partition->now)
        entity_pass(entity, object, entering);
    else
        plan_add(entity, object, entering ? TIMER_ENTER : TIMER_EXIT, tick);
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
