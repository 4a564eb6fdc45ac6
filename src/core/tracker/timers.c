#include "core/tracker/timers.h"

#include "base/heap.h"

#define FIRST_ROOM 16U

static inline bool is_earlier(const void *a, const void *b)
{
    const struct timer_batch *first = a, *second = b;
    return first->tick != second->tick ? first->tick < second->tick : first->order < second->order;
}

static inline void push_timer(struct timer **list, struct timer *timer)
{
    timer->next = *list;
    *list = timer;
}

ALWAYS_INLINE void push_batch(struct timers *timers, struct timer_batch batch)
{
    heap_push(timers->batches, timers->batch_count++, sizeof batch, &batch, is_earlier);
}

void timers_file_alone(simtrack_tracker *partition, struct timer *timer)
{
    struct timers *timers = &partition->timers;
    if (UNLIKELY(timer->type->list)) {
        push_timer(&timers->standing, timer);
        return;
    }
    if (UNLIKELY(timers->batch_count == timers->batch_room)) {
        timers->batch_room = MAX(2 * timers->batch_room, FIRST_ROOM);
        timers->batches = g_renew(struct timer_batch, timers->batches, timers->batch_room);
    }
    push_batch(timers, (struct timer_batch){timer->tick, timer->order, timer});
    if (timer->tick < partition_due(partition))
        partition_set_due(partition, timer->tick);
}

/* One at a time, since a timer may make a cut, which restates the rest. */
void timers_fire(simtrack_tracker *partition)
{
    struct timers *timers = &partition->timers;
    while (timers->batch_count && timers->batches->tick <= partition->now) {
        struct timer *timer = timers->batches->first;
        timers->batches->first = timer->next;
        if (!timer->next) {
            struct timer **latest = timers_latest_at(timers, timer->tick);
            *latest = *latest == timer ? NULL : *latest;
            heap_pop(timers->batches, timers->batch_count--, sizeof *timers->batches, is_earlier);
        }
        timer->type->fire(timer);
        push_timer(&timers->spare, timer);
    }
}

uint64_t timers_next_edge(const simtrack_tracker *partition)
{
    uint64_t edge = partition->run->max_tick + 1;
    for (unsigned i = 0; i < partition->run->backend_count; i++) {
        const struct backend_config *config = sinks_of(partition)[i].backend->config;
        uint64_t own = config->from > partition->now ? config->from : config->until;
        if (own > partition->now)
            edge = MIN(edge, own);
    }
    return edge;
}

void timers_update_due(simtrack_tracker *partition)
{
    bool at_once = partition->cut_requests || partition->interrupted || !partition->has_run;
    uint64_t edge = at_once ? partition->now + 1 : timers_next_edge(partition);
    partition->calm_until = MIN(edge, partition->alarm);
    timers_note_progress(partition);
}

static int by_schedule(gconstpointer a, gconstpointer b)
{
    const struct timer *first = a, *second = b;
    if (first->tick != second->tick)
        return first->tick > second->tick ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

static GArray *list_passing(const struct timers *timers, timer_test *test, const void *data)
{
    GArray *chosen = g_array_new(false, false, sizeof(struct timer));
    for (const struct timer *timer = timers->standing; timer; timer = timer->next)
        timer->type->list(timer, chosen);
    guint count = 0;
    for (guint i = 0; i < chosen->len; i++)
        if (test(&g_array_index(chosen, struct timer, i), data))
            g_array_index(chosen, struct timer, count++) = g_array_index(chosen, struct timer, i);
    g_array_set_size(chosen, count);
    for (uint32_t i = 0; i < timers->batch_count; i++)
        for (const struct timer *timer = timers->batches[i].first; timer; timer = timer->next)
            if (test(timer, data))
                g_array_append_vals(chosen, timer, 1);
    return chosen;
}

GArray *timers_select(const simtrack_tracker *partition, timer_test *test, const void *data)
{
    GArray *chosen = list_passing(&partition->timers, test, data);
    g_array_sort(chosen, by_schedule);
    return chosen;
}

static void sift(struct timer **link, timer_test *test, const void *data, struct timer **taken)
{
    for (struct timer *timer; (timer = *link);) {
        if (test(timer, data)) {
            *link = timer->next;
            push_timer(taken, timer);
        } else {
            link = &timer->next;
        }
    }
}

/* Returns a list of those that pass the test. It builds the heap again in place, which is safe since that
 * never outgrows what was read. */
static struct timer *take_out(struct timers *timers, timer_test *test, const void *data)
{
    struct timer *taken = NULL;
    uint32_t count = timers->batch_count;
    timers->batch_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct timer_batch batch = timers->batches[i];
        sift(&batch.first, test, data, &taken);
        if (batch.first)
            push_batch(timers, batch);
    }
    sift(&timers->standing, test, data, &taken);
    memset((void *)timers->latest, 0, sizeof timers->latest);
    return taken;
}

void timers_discard(simtrack_tracker *partition, timer_test *test, const void *data)
{
    for (struct timer *timer = take_out(&partition->timers, test, data), *next; timer; timer = next) {
        next = timer->next;
        if (timer->type->discard)
            timer->type->discard(timer);
        push_timer(&partition->timers.spare, timer);
    }
}

static bool lengthens_run(const struct timer *timer, G_GNUC_UNUSED const void *unused)
{
    return timer->type->lengthens_run;
}

static void find_horizon(struct timers *timers)
{
    g_autoptr(GArray) ahead = list_passing(timers, lengthens_run, NULL);
    timers->horizon = 0;
    for (guint i = 0; i < ahead->len; i++)
        timers_reach(timers, g_array_index(ahead, struct timer, i).tick);
}

static bool belongs_to(const struct timer *timer, const void *partition)
{
    return timer->node->partition == partition;
}

void timers_move(simtrack_tracker *from, simtrack_tracker *to)
{
    to->timers.added = from->timers.added;
    for (struct timer *timer = take_out(&from->timers, belongs_to, to), *next; timer; timer = next) {
        next = g_steal_pointer(&timer->next);
        if (timer->type->hand_over)
            timer->type->hand_over(timer);
        timers_file_alone(to, timer);
    }
    find_horizon(&from->timers);
    find_horizon(&to->timers);
}

static bool is_any(G_GNUC_UNUSED const struct timer *timer, G_GNUC_UNUSED const void *unused)
{
    return true;
}

void timers_free(simtrack_tracker *partition)
{
    timers_discard(partition, is_any, NULL);
    for (struct timer *timer = partition->timers.spare, *next; timer; timer = next) {
        next = timer->next;
        g_free(timer);
    }
    g_free(partition->timers.batches);
}
