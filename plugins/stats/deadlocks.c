#include "stats/deadlocks.h"

#define FAR_LONGER 4
/* Searches in mid-run may follow this many edges, beyond their credit. */
enum { FREE_WORK = 1 << 20, QUICK_STEPS = 32 };
#define NONE G_MAXUINT

struct member {
    struct waiter *waiter;
    guint first_input;
    guint dead_waits;
    /* For Tarjan's search of the dead waits, which keeps its own stack. */
    guint number, lowest, group, caller;
    struct wait *wait;
    uint32_t target;
};

/* A wait that is on some member. */
struct input {
    struct wait *wait;
    guint next;
};

struct search {
    struct waits *waits;
    bool is_before_tick; /* it sees the waits as they were before this tick's changes */
    GArray *members, *inputs;
    GArray *stack; /* of places among the members */
    guint numbered;
};

static struct member *member_at(const struct search *search, guint place)
{
    return &g_array_index(search->members, struct member, place);
}

static bool stands(const struct search *search, const struct wait *wait)
{
    return search->is_before_tick ? !wait->is_new : !wait->is_ended;
}

static guint place_of(struct search *search, struct waiter *waiter)
{
    if (waiter->search != search->waits->searches) {
        waiter->search = search->waits->searches;
        waiter->place = search->members->len;
        g_array_append_vals(search->members,
                            &(struct member){.waiter = waiter, .first_input = NONE, .group = NONE}, 1);
    }
    return waiter->place;
}

static bool is_on_null(const struct wait *wait)
{
    for (uint32_t i = 0; i < wait->count; i++)
        if (!wait->on[i])
            return true;
    return false;
}

/* Adds all that the members lead to, and takes each wait as dead until it is shown to be live. */
static void gather(struct search *search)
{
    for (guint place = 0; place < search->members->len; place++) {
        FOR_EACH_WAIT(wait, member_at(search, place)->waiter)
        {
            wait->is_dead = stands(search, wait) && !is_on_null(wait);
            member_at(search, place)->dead_waits += wait->is_dead;
            for (uint32_t i = 0; wait->is_dead && i < wait->count; i++) {
                guint target_place = place_of(search, wait->on[i]);
                struct member *target = member_at(search, target_place);
                g_array_append_vals(search->inputs, &(struct input){wait, target->first_input}, 1);
                target->first_input = search->inputs->len - 1;
            }
        }
    }
}

static guint pop(GArray *stack)
{
    guint place = g_array_index(stack, guint, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return place;
}

static void release(const struct search *search)
{
    for (guint place = 0; place < search->members->len; place++)
        if (!member_at(search, place)->dead_waits)
            g_array_append_val(search->stack, place);
    while (search->stack->len) {
        for (guint next = member_at(search, pop(search->stack))->first_input; next != NONE;) {
            const struct input *input = &g_array_index(search->inputs, struct input, next);
            guint place = input->wait->owner->place;
            if (input->wait->is_dead && !--member_at(search, place)->dead_waits)
                g_array_append_val(search->stack, place);
            input->wait->is_dead = false;
            next = input->next;
        }
    }
}

static void open_member(struct search *search, guint place, guint caller)
{
    struct member *member = member_at(search, place);
    member->number = member->lowest = ++search->numbered;
    member->caller = caller;
    member->wait = member->waiter->waits;
    g_array_append_val(search->stack, place);
}

static guint next_target(struct member *member)
{
    for (; member->wait; member->wait = member->wait->next, member->target = 0)
        if (member->wait->is_dead && member->target < member->wait->count)
            return member->wait->on[member->target++]->place;
    return NONE;
}

static bool is_within(const struct search *search, const struct wait *wait, guint group)
{
    for (uint32_t i = 0; wait->is_dead && i < wait->count; i++)
        if (member_at(search, wait->on[i]->place)->group == group)
            return true;
    return false;
}

/* Leaves only the waits within the group as dead. Returns whether any of them is stalled. */
static bool describe(const struct search *search, guint group, struct cycle *cycle)
{
    bool is_stalled = false;
    for (guint i = 0; i < cycle->members->len; i++) {
        const struct waiter *waiter = cycle->members->pdata[i];
        cycle->longest_before = MAX(cycle->longest_before, waiter->longest_cycle);
        FOR_EACH_WAIT(wait, waiter)
        {
            if (!(wait->is_dead = is_within(search, wait, group)))
                continue;
            is_stalled |= wait->kind == SIMTRACK_WAIT_STALLED;
            if (wait->since >= cycle->since)
                cycle->or_earlier = wait->is_restated && (cycle->or_earlier || wait->since > cycle->since);
            cycle->since = MAX(cycle->since, wait->since);
        }
    }
    return is_stalled;
}

static void close_group(const struct search *search, guint group, GArray *cycles)
{
    struct cycle cycle = {.members = g_ptr_array_new(), .or_earlier = true};
    for (guint place = NONE; place != group;) {
        place = pop(search->stack);
        member_at(search, place)->group = group;
        g_ptr_array_add(cycle.members, member_at(search, place)->waiter);
    }
    if (describe(search, group, &cycle))
        g_array_append_val(cycles, cycle);
    else
        g_ptr_array_unref(cycle.members);
}

static void find_groups(struct search *search, guint place, GArray *cycles)
{
    open_member(search, place, NONE);
    while (place != NONE) {
        struct member *member = member_at(search, place);
        guint next = next_target(member);
        if (next == NONE) {
            if (member->lowest == member->number)
                close_group(search, place, cycles);
            place = member->caller;
            if (place != NONE)
                member_at(search, place)->lowest = MIN(member_at(search, place)->lowest, member->lowest);
        } else if (!member_at(search, next)->number) {
            open_member(search, next, place);
            place = next;
        } else if (member_at(search, next)->group == NONE) {
            member->lowest = MIN(member->lowest, member_at(search, next)->number);
        }
    }
}

static void start_from_all(struct search *search)
{
    FOR_EACH_CELL(cell, &search->waits->waiters)
    if (((struct waiter *)cell->item)->open)
        place_of(search, cell->item);
}

static void cycle_clear(gpointer cycle)
{
    g_ptr_array_unref(((struct cycle *)cycle)->members);
}

static GArray *find(struct waits *waits, struct waiter *from, bool is_before_tick)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(struct member));
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(struct input));
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(guint));
    struct search search = {waits, is_before_tick, members, inputs, stack, 0};
    waits->searches++;
    if (from)
        place_of(&search, from);
    else
        start_from_all(&search);
    gather(&search);
    release(&search);
    GArray *cycles = g_array_new(false, false, sizeof(struct cycle));
    g_array_set_clear_func(cycles, cycle_clear);
    for (guint place = 0; place < members->len; place++)
        if (member_at(&search, place)->dead_waits && !member_at(&search, place)->number)
            find_groups(&search, place, cycles);
    waits->search_credit -= is_before_tick ? inputs->len : 0;
    return cycles;
}

GArray *deadlocks_find(struct waits *waits)
{
    return find(waits, NULL, false);
}

/* NULL if it is in none. */
static const struct cycle *cycle_with(const GArray *cycles, const struct waiter *waiter)
{
    for (guint i = 0; i < cycles->len; i++)
        if (g_ptr_array_find(g_array_index(cycles, struct cycle, i).members, waiter, NULL))
            return &g_array_index(cycles, struct cycle, i);
    return NULL;
}

bool waiter_is_deadlocked(struct waits *waits, struct waiter *waiter, uint64_t now)
{
    g_autoptr(GArray) cycles = find(waits, waiter, false);
    const struct cycle *cycle = cycle_with(cycles, waiter);
    return cycle && cycle_is_deadlock(cycle, now);
}

bool cycle_is_deadlock(const struct cycle *cycle, uint64_t now)
{
    return !cycle->longest_before || now - cycle->since > (uint128)cycle->longest_before * FAR_LONGER;
}

static uint32_t edges_of(const struct waiter *waiter, unsigned kind)
{
    return waiter->roles[kind] ? waiter->roles[kind]->edges : 0;
}

/* Nearly every wait leads down a short chain to something that can move. */
static bool plainly_moves(const struct waiter *waiter)
{
    for (unsigned steps = 0; waiter && steps < QUICK_STEPS; steps++) {
        uint32_t stalled = edges_of(waiter, SIMTRACK_WAIT_STALLED),
                 starved = edges_of(waiter, SIMTRACK_WAIT_STARVED);
        if (stalled + starved != 1)
            return !stalled && !starved;
        const struct role *on = waiter->roles[stalled ? SIMTRACK_WAIT_STALLED : SIMTRACK_WAIT_STARVED]->on;
        waiter = on ? on->waiter : NULL;
    }
    return !waiter;
}

NEVER_INLINE void measure_cycle(struct waits *waits, const struct wait *wait)
{
    struct waiter *waiter = wait->owner;
    g_autoptr(GArray) cycles = find(waits, waiter, true);
    const struct cycle *cycle = wait->is_dead ? cycle_with(cycles, waiter) : NULL;
    if (cycle)
        waiter->longest_cycle = MAX(waiter->longest_cycle, waits->tick - cycle->since);
}

static inline bool is_waited_on(const struct waiter *waiter)
{
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        if (waiter->roles[kind] && waiter->roles[kind]->followers)
            return true;
    return false;
}

static inline bool may_have_cleared_longer(const struct waits *waits, const struct wait *wait)
{
    if (!wait->is_cleared || !is_waited_on(wait->owner) ||
        waits->tick - wait->since <= wait->owner->longest_cycle || waits->search_credit < -FREE_WORK)
        return false;
    for (uint32_t i = 0; i < wait->count; i++)
        if (plainly_moves(wait->on[i]))
            return false;
    return true;
}

void deadlocks_look_for_cleared(struct waits *waits)
{
    for (uint32_t i = 0; i < waits->changed_count; i++)
        for (const struct wait *wait = waits->changed[i]->changed; wait; wait = wait->next_changed)
            if (may_have_cleared_longer(waits, wait))
                measure_cycle(waits, wait);
}
