/* What is inside an entity: a count, and a slot for each object. */
#include <inttypes.h>

#include "core/objects.h"

#define MAX_OCCUPANCY ((uint64_t)INT64_MAX)

static uint64_t shown_occupancy(const struct entity_state *state)
{
    return state->is_unknown ? SIMTRACK_UNKNOWN_OCCUPANCY : state->occupancy;
}

static void emit_occupancy(struct node *entity, int64_t change)
{
    struct sink *sink;
    entity->has_level = true;
    FOR_EACH_SINK (sink, entity->partition, node_sinks(entity))
        SINK_EVENT(sink, occupancy, entity, shown_occupancy(&entity->entity), change);
}

static bool has_room(struct node *entity, uint64_t amount)
{
    if (LIKELY(amount <= MAX_OCCUPANCY - entity->entity.occupancy))
        return true;
    mistake(entity->partition, entity, "an enter of %" PRIu64 " takes the occupancy past 2^63", amount);
    return false;
}

void entity_state_occupancy(struct node *entity, uint64_t occupancy)
{
    struct entity_state *state = &entity->entity;
    state->is_unknown = occupancy > MAX_OCCUPANCY;
    state->occupancy = state->is_unknown ? state->held : MAX(occupancy, state->held);
    entity->missed_events |= state->is_unknown;
    node_update_gate(entity);
    emit_occupancy(entity, 0);
}

void entity_move(struct node *entity, uint64_t amount, bool entering)
{
    struct entity_state *state = &entity->entity;
    if (entering && state->bandwidth && state->in_bytes)
        bandwidth_add(state->bandwidth, amount);
    if (!amount || state->is_unknown || (entering && !has_room(entity, amount)))
        return;
    if (!entering && amount > state->occupancy - state->held) {
        mistake(entity->partition, entity,
                "an exit without an enter: %" PRIu64 " out, but %" PRIu64 " inside%s", amount,
                state->occupancy - state->held, state->held ? " besides its objects" : "");
        return;
    }
    state->occupancy = entering ? state->occupancy + amount : state->occupancy - amount;
    emit_occupancy(entity, entering ? (int64_t)amount : -(int64_t)amount);
}

static struct stay *find_stay(const struct node *entity, const struct object *object)
{
    struct stay *stay = object->stays;
    while (stay && stay->entity != entity)
        stay = stay->next;
    return stay;
}

static struct stay *take_slot(struct node *entity)
{
    struct entity_state *state = &entity->entity;
    struct stay *stay = state->free_stays;
    if (LIKELY(stay)) {
        state->free_stays = stay->next;
        return stay;
    }
    if (!state->stays)
        state->stays = g_ptr_array_new();
    stay = g_new0(struct stay, 1);
    stay->entity = entity;
    stay->info.slot = state->stays->len;
    g_ptr_array_add(state->stays, stay);
    return stay;
}

static inline void tell_of_stay(struct sink *sink, struct stay *stay, bool entering, uint64_t occupancy)
{
    sink_introduce(sink, stay->object);
    stay->info.object_data = SINK_WORD(sink, stay->object);
    stay->info.slot_data = SINK_WORD(sink, stay);
    if (entering)
        SINK_EVENT(sink, enter, stay->entity, &stay->info, occupancy);
    else
        SINK_EVENT(sink, exit, stay->entity, &stay->info, occupancy);
}

static uint64_t share_of(const struct node *entity, const struct object *object)
{
    return entity->entity.in_bytes ? object->info.bytes : 1;
}

static void entity_enter(struct node *entity, struct object *object)
{
    struct entity_state *state = &entity->entity;
    if (UNLIKELY(find_stay(entity, object))) {
        mistake(entity->partition, entity, "%s %" PRIu64 " enters, but is inside already",
                object->info.kind->text, object->info.id);
        return;
    }
    uint64_t amount = share_of(entity, object);
    if (!has_room(entity, amount))
        return;
    struct stay *stay = take_slot(entity);
    stay->object = object;
    stay->next = object->stays;
    object->stays = stay;
    stay->info.object = &object->info;
    stay->info.since = entity->partition->now;
    stay->info.amount = amount;
    stay->info.arg_changes = object->info.arg_changes;
    state->occupancy += amount;
    state->held += amount;
    entity->has_level = true;
    if (state->bandwidth)
        bandwidth_add(state->bandwidth, object->info.bytes);
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, node_sinks(entity))
        tell_of_stay(sink, stay, true, shown_occupancy(state));
}

static inline void vacate(struct stay *stay, uint64_t sinks)
{
    struct entity_state *state = &stay->entity->entity;
    state->occupancy -= stay->info.amount;
    state->held -= stay->info.amount;
    struct sink *sink;
    FOR_EACH_SINK (sink, stay->entity->partition, sinks)
        tell_of_stay(sink, stay, false, shown_occupancy(state));
    struct stay **link = &stay->object->stays;
    while (*link != stay)
        link = &(*link)->next;
    *link = stay->next;
    stay->object = NULL;
    stay->next = state->free_stays;
    state->free_stays = stay;
}

void stay_end(struct stay *stay)
{
    vacate(stay, node_sinks(stay->entity));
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
    struct stay *stay = object ? find_stay(entity, object) : NULL;
    if (LIKELY(stay))
        stay_end(stay);
    else if (entity->missed_events)
        exit_unseen(entity, object);
    else if (object)
        mistake(entity->partition, entity, "an exit without an enter: %s %" PRIu64 " is not inside",
                object->info.kind->text, object->info.id);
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

void entity_clear(struct node *entity, bool silently)
{
    struct entity_state *state = &entity->entity;
    for (guint i = 0; state->stays && i < state->stays->len; i++) {
        struct stay *stay = state->stays->pdata[i];
        struct object *object = stay->object;
        if (!object)
            continue;
        object_lock(entity->partition, object);
        vacate(stay, silently ? 0 : node_sinks(entity));
        object_release(entity->partition, object);
    }
    if (silently) {
        state->occupancy = 0;
        state->is_unknown = entity->has_level = true;
    } else {
        entity_move(entity, state->occupancy, false);
    }
}

static int by_arrival(gconstpointer a, gconstpointer b)
{
    uint64_t first = (*(struct stay *const *)a)->info.since, second = (*(struct stay *const *)b)->info.since;
    return (first > second) - (first < second);
}

void entity_restate(struct node *entity, struct sink *sink, enum restatement restatement)
{
    const struct entity_state *state = &entity->entity;
    g_autoptr(GPtrArray) stays = state->stays ? g_ptr_array_copy(state->stays, NULL, NULL) : NULL;
    if (stays)
        g_ptr_array_sort(stays, by_arrival);
    for (guint i = 0; stays && i < stays->len; i++) {
        struct stay *stay = stays->pdata[i];
        if (!stay->object)
            continue;
        object_lock(entity->partition, stay->object);
        tell_of_stay(sink, stay, restatement == RESTATE_STARTS, SIMTRACK_UNKNOWN_OCCUPANCY);
        object_unlock(stay->object);
    }
    if (restatement == RESTATE_STARTS && entity->has_level)
        SINK_EVENT(sink, occupancy, entity, shown_occupancy(state), 0);
}

static void pass(struct node *entity, simtrack_object handle, bool entering)
{
    if (!node_accepts(entity, SIMTRACK_NODE_ENTITY))
        return;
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

void(simtrack_enter)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(!partition || object || node->entity.occupancy + 1 > MAX_OCCUPANCY)) {
        pass(node, object, true);
        return;
    }
    node->has_level = true;
    node->entity.occupancy++;
    FAST_EVENT(partition, occupancy, node, node->entity.occupancy, 1);
}

void(simtrack_exit)(simtrack_entity *entity, simtrack_object object)
{
    struct node *node = (struct node *)entity;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_ENTITY);
    if (UNLIKELY(!partition || object || node->entity.occupancy == node->entity.held)) {
        pass(node, object, false);
        return;
    }
    node->entity.occupancy--;
    FAST_EVENT(partition, occupancy, node, node->entity.occupancy, -1);
}

void(simtrack_enter_amount)(simtrack_entity *entity, uint64_t amount)
{
    if (node_accepts((struct node *)entity, SIMTRACK_NODE_ENTITY))
        entity_move((struct node *)entity, amount, true);
}

void(simtrack_exit_amount)(simtrack_entity *entity, uint64_t amount)
{
    if (node_accepts((struct node *)entity, SIMTRACK_NODE_ENTITY))
        entity_move((struct node *)entity, amount, false);
}

void(simtrack_set_occupancy)(simtrack_entity *entity, uint64_t amount)
{
    struct node *node = (struct node *)entity;
    if (!node_accepts(node, SIMTRACK_NODE_ENTITY))
        return;
    const struct entity_state *state = &node->entity;
    if (amount > MAX_OCCUPANCY)
        mistake(node->partition, node, "an occupancy of %" PRIu64 " is past 2^63; is it negative?", amount);
    else if (amount < state->held)
        mistake(node->partition, node, "an occupancy of %" PRIu64 ", but objects inside take %" PRIu64,
                amount, state->held);
    else if (state->is_unknown)
        entity_state_occupancy(node, amount);
    else if (amount > state->occupancy)
        entity_move(node, amount - state->occupancy, true);
    else
        entity_move(node, state->occupancy - amount, false);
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
