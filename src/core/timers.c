/* A partition's clock, and the heap of what is scheduled ahead of it. */
#include <inttypes.h>

#include "core/objects.h"

static struct timer *timers_of(const simtrack_tracker *partition)
{
    return (struct timer *)(void *)partition->timers->data;
}

static bool is_earlier(const struct timer *a, const struct timer *b)
{
    return a->tick != b->tick ? a->tick < b->tick : a->order < b->order;
}

static void push(simtrack_tracker *partition, struct timer timer)
{
    guint place = partition->timers->len;
    g_array_set_size(partition->timers, place + 1);
    struct timer *heap = timers_of(partition);
    for (; place && is_earlier(&timer, &heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = timer;
    partition->next_due = MIN(partition->next_due, timer.tick);
    if (timer.kind != TIMER_WINDOW)
        partition->horizon = MAX(partition->horizon, timer.tick);
}

static struct timer pop(simtrack_tracker *partition)
{
    struct timer *heap = timers_of(partition);
    guint count = partition->timers->len - 1, place = 0;
    struct timer first = heap[0], last = heap[count];
    for (guint child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &last))
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    g_array_set_size(partition->timers, count);
    return first;
}

static struct object *object_of(const struct timer *timer)
{
    return timer->kind == TIMER_SPAN ? NULL : timer->object;
}

void timer_add(simtrack_tracker *partition, struct timer timer)
{
    /* A window ends before anything enters in the next one. */
    timer.order = (uint64_t)(timer.kind != TIMER_WINDOW) << 63 | partition->timer_count++;
    timer.life = timer.node->life;
    struct object *object = object_of(&timer);
    if (object) {
        object->timer_count++;
        object_schedule(partition, object, timer.tick);
    }
    push(partition, timer);
}

void timers_move(simtrack_tracker *from, simtrack_tracker *to)
{
    g_autoptr(GArray) timers = from->timers;
    from->timers = g_array_new(false, false, sizeof(struct timer));
    from->horizon = 0;
    to->timer_count = from->timer_count;
    for (guint i = 0; i < timers->len; i++) {
        struct timer timer = g_array_index(timers, struct timer, i);
        struct object *object = object_of(&timer);
        if (object && timer.node->partition == to) {
            object->shared = true;
            object->scheduled_in = to;
        }
        push(timer.node->partition, timer);
    }
}

static void fire(simtrack_tracker *partition, const struct timer *timer)
{
    if (timer->kind == TIMER_WINDOW) {
        bandwidth_window_ended(timer->node);
        return;
    }
    if (timer->kind == TIMER_SPAN) {
        span_free(timer->span);
        return;
    }
    struct object *object = timer->object;
    /* Before the lock, since this may cut or empty the entity, which takes the locks of its objects. */
    bool passes = timer->kind != TIMER_OBJECT_END && timer->life == timer->node->life &&
                  node_accepts(timer->node, SIMTRACK_NODE_ENTITY);
    if (object)
        object_lock(partition, object);
    if (passes)
        entity_pass(timer->node, object, timer->kind == TIMER_ENTER);
    else if (timer->kind == TIMER_OBJECT_END)
        object_end_now(timer->node, object);
    if (object) {
        object->timer_count--;
        object_release(partition, object);
    }
}

static uint64_t next_edge(const simtrack_tracker *partition)
{
    uint64_t edge = partition->run->max_tick + 1;
    for (unsigned i = 0; i < partition->run->backend_count; i++) {
        const struct backend_config *config = partition->sinks[i].backend->config;
        uint64_t own = config->from > partition->now ? config->from : config->until;
        if (own > partition->now)
            edge = MIN(edge, own);
    }
    return edge;
}

static uint64_t next_event(const simtrack_tracker *partition)
{
    return MIN(next_edge(partition), partition->timers->len ? timers_of(partition)->tick : UINT64_MAX);
}

void timers_update_due(simtrack_tracker *partition)
{
    bool at_once = partition->cut_requests || partition->interrupted || !partition->has_run;
    partition->next_due = at_once ? partition->now + 1 : next_event(partition);
}

void time_advance(simtrack_tracker *partition, uint64_t tick)
{
    if (!partition->has_run && partition->now < tick) {
        partition->has_run = true;
        endings_guard_thread(partition->run);
    }
    while (partition->now < tick) {
        partition->now = MIN(tick, next_event(partition));
        cuts_apply_windows(partition);
        cuts_apply_requests(partition);
        while (partition->timers->len && timers_of(partition)->tick <= partition->now) {
            struct timer timer = pop(partition);
            fire(partition, &timer);
        }
    }
    timers_update_due(partition);
}

bool tick_is_valid(const simtrack_tracker *partition, const struct node *node, const char *what,
                   uint64_t tick, uint64_t earliest)
{
    if (tick < earliest)
        mistake(partition, node, "%s at tick %" PRIu64 " goes back before tick %" PRIu64, what, tick,
                earliest);
    else if (tick > partition->run->max_tick)
        mistake(partition, node, "%s at tick %" PRIu64 " is past the limit of %" PRIu64 " ticks of %s", what,
                tick, partition->run->max_tick, partition->run->config->time_unit.text);
    else
        return true;
    return false;
}

NEVER_INLINE void set_time_slowly(simtrack_tracker *tracker, uint64_t ticks)
{
    if (tracker->run->is_forked_copy)
        tracker->now = MAX(ticks, tracker->now);
    else if (tick_is_valid(tracker, NULL, "time", ticks, tracker->now))
        time_advance(tracker, ticks);
}

void simtrack_set_time(simtrack_tracker *tracker, uint64_t ticks)
{
    if (LIKELY(tracker && ticks >= tracker->now && ticks < tracker->next_due))
        tracker->now = ticks;
    else if (tracker)
        set_time_slowly(tracker, ticks);
}

uint64_t simtrack_now(const simtrack_tracker *tracker)
{
    return tracker ? tracker->now : 0;
}
