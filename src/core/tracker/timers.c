#include "core/tracker/timers.h"

#include "base/heap.h"
#include "core/entities/node.h"

#define FIRST_ROOM 16U

static inline bool is_earlier(const void *a, const void *b)
{
    const struct timer *first = a, *second = b;
    return first->tick != second->tick ? first->tick < second->tick : first->order < second->order;
}

ALWAYS_INLINE void push(simtrack_tracker *partition, const struct timer *timer)
{
    if (UNLIKELY(partition->timer_count == partition->timer_room)) {
        partition->timer_room = MAX(2 * partition->timer_room, FIRST_ROOM);
        partition->timers = g_renew(struct timer, partition->timers, partition->timer_room);
    }
    heap_push(partition->timers, partition->timer_count++, sizeof *timer, timer, is_earlier);
    if (timer->tick < partition_due(partition))
        partition_set_due(partition, timer->tick);
    if (timer->type->lengthens_run)
        partition->horizon = MAX(partition->horizon, timer->tick);
}

void timer_add(struct timer *timer)
{
    struct node *node = timer->node;
    timer->order = (uint64_t)!timer->goes_first << 63 | node->partition->timers_added++;
    timer->life = node->life;
    if (timer->type->restate)
        node->has_timers = true;
    push(node->partition, timer);
}

void timers_fire(simtrack_tracker *partition)
{
    while (partition->timer_count && partition->timers->tick <= partition->now) {
        struct timer timer = *partition->timers;
        heap_pop(partition->timers, partition->timer_count--, sizeof timer, is_earlier);
        timer.type->fire(&timer);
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

uint64_t timers_next_tick(const simtrack_tracker *partition)
{
    uint64_t edge = next_edge(partition);
    return partition->timer_count ? MIN(edge, partition->timers->tick) : edge;
}

void timers_update_due(simtrack_tracker *partition)
{
    bool at_once = partition->cut_requests || partition->interrupted || !partition->has_run ||
                   atomic_load_explicit(&partition->is_hailed, memory_order_relaxed);
    uint64_t due = at_once ? partition->now + 1 : timers_next_tick(partition);
    partition_set_due(partition, MIN(due, partition->alarm));
}

static int by_schedule(gconstpointer a, gconstpointer b)
{
    return is_earlier(b, a) - is_earlier(a, b);
}

GArray *timers_select(const simtrack_tracker *partition, timer_test *test, const void *data)
{
    GArray *chosen = g_array_new(false, false, sizeof(struct timer));
    for (uint32_t i = 0; i < partition->timer_count; i++)
        if (test(&partition->timers[i], data))
            g_array_append_val(chosen, partition->timers[i]);
    g_array_sort(chosen, by_schedule);
    return chosen;
}

static void discard(const struct timer *timer)
{
    if (timer->type->discard)
        timer->type->discard(timer);
}

/* This and timers_move build the heap again in place, which is safe since it never outgrows what was read. */
void timers_discard(simtrack_tracker *partition, timer_test *test, const void *data)
{
    uint32_t count = partition->timer_count;
    partition->timer_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct timer timer = partition->timers[i];
        if (test(&timer, data))
            discard(&timer);
        else
            push(partition, &timer);
    }
}

void timers_move(simtrack_tracker *from, simtrack_tracker *to)
{
    uint32_t count = from->timer_count;
    from->horizon = from->timer_count = 0;
    to->timers_added = from->timers_added;
    for (uint32_t i = 0; i < count; i++) {
        struct timer timer = from->timers[i];
        if (timer.node->partition == to && timer.type->hand_over)
            timer.type->hand_over(&timer);
        push(timer.node->partition, &timer);
    }
}

void timers_free(simtrack_tracker *partition)
{
    for (uint32_t i = 0; i < partition->timer_count; i++)
        discard(&partition->timers[i]);
    g_free(partition->timers);
}
