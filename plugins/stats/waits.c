#include "stats/waits.h"

#include "stats/blame.h"
#include "stats/deadlocks.h"
#include "stats/debts.h"
#include "stats/entities.h"
#include "stats/junctions.h"
#include "stats/settling.h"

static void drop_waits(struct waits *waits, struct waiter *waiter)
{
    for (struct wait *wait = waiter->waits, *next; wait; wait = next) {
        next = wait->next;
        wait_free(waits, wait);
    }
    waiter->changed = NULL;
    waiter->open = 0;
    waiter->changes = 0;
}

static void waiter_free(struct waits *waits, struct waiter *waiter)
{
    drop_waits(waits, waiter);
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
        if (waiter->roles[kind])
            g_clear_pointer(&waiter->roles[kind]->marks, g_array_unref);
        g_free(waiter->roles[kind]);
    }
    g_free(waiter);
}

void waits_init(struct waits *waits)
{
    *waits = (struct waits){0};
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        waits->graphs[kind] = (struct wait_graph){.kind = kind, .junctions = g_ptr_array_new()};
}

void waits_clear(struct waits *waits)
{
    FOR_EACH_CELL(cell, &waits->waiters)
    waiter_free(waits, cell->item);
    cells_clear(&waits->waiters);
    for (struct wait *wait = waits->spares, *next; wait; wait = next) {
        next = wait->next;
        g_free(wait);
    }
    g_clear_pointer(&waits->graphs[SIMTRACK_WAIT_STALLED].cycle.marks, g_array_unref);
    g_free((gpointer)waits->changed);
    g_free(waits->spells);
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        g_ptr_array_unref(waits->graphs[kind].junctions);
}

void waits_charge(struct waits *waits, uint64_t clock)
{
    if (waits->changed_count && waits->clock < clock)
        waits_settle(waits);
    if (waits->charged_until == clock)
        return;
    waits->charged_until = clock;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        junctions_spread(&waits->graphs[kind], clock);
    FOR_EACH_CELL(cell, &waits->waiters)
    {
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
            if (role_of(cell->item, kind))
                blame_charge(role_of(cell->item, kind), clock);
    }
}

void waits_forget(struct waits *waits, uint64_t clock)
{
    waits_charge(waits, clock);
    FOR_EACH_CELL(cell, &waits->waiters)
    {
        struct waiter *waiter = cell->item;
        drop_waits(waits, waiter);
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
            if (waiter->roles[kind])
                blame_reset(waiter->roles[kind]);
    }
    waits->changed_count = 0;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
        waits->graphs[kind].junctions->len = 0;
        waits->graphs[kind].waiting = waits->graphs[kind].cycles = 0;
    }
}

/* ---- Events */

NEVER_INLINE struct waiter *add_role(struct stats_stream *stream, const simtrack_node *node, unsigned kind)
{
    struct waiter *waiter = waiter_of(&stream->waits, node);
    if (!waiter) {
        struct presence *presence = g_hash_table_lookup(stream->presences, node);
        waiter = g_new0(struct waiter, 1);
        waiter->node = node;
        waiter->entity = presence ? OWNER_OF(presence, struct entity) : NULL;
        waiter->end_of_waits = &waiter->waits;
        cells_insert(&stream->waits.waiters, node->id)->item = waiter;
    }
    struct role *role = g_new0(struct role, 1);
    role->waiter = waiter;
    role->graph = &stream->waits.graphs[kind];
    waiter->roles[kind] = role;
    return waiter;
}

ALWAYS_INLINE struct waiter *waiter_for(struct stats_stream *stream, const simtrack_node *node, unsigned kind)
{
    if (!node)
        return NULL;
    const struct cell *cell = cells_find(&stream->waits.waiters, node->id);
    return LIKELY(cell && ((struct waiter *)cell->item)->roles[kind]) ? cell->item
                                                                      : add_role(stream, node, kind);
}

void waits_start_tick(struct stats_stream *stream, uint64_t tick)
{
    struct waits *waits = &stream->waits;
    uint64_t clock = stream_clock(stream, tick);
    if (waits->changed_count)
        waits_settle(waits);
    waits->tick = tick;
    waits->clock = clock;
}

/* Here and below, `is_plain` vouches for what is_plain_change tests. */
ALWAYS_INLINE void note_change(struct waits *waits, const struct wait_slot *slot, struct wait *wait,
                               bool is_plain)
{
    struct waiter *waiter = slot->waiter;
    unsigned earlier = is_plain ? 0 : waiter->changes;
    wait->next_changed = is_plain ? NULL : waiter->changed;
    waiter->changed = wait;
    waiter->changes = (uint8_t)(earlier | slot->changes);
    if (earlier)
        return;
    if (!is_plain && UNLIKELY(waits->changed_count == waits->changed_room))
        waits_make_room_for_changes(waits);
    waits->changed[waits->changed_count] = waiter;
    atomic_signal_fence(memory_order_release);
    waits->changed_count++;
}

/* The wait is as it was before this tick. */
NEVER_INLINE void forget_change(const struct wait *wait)
{
    struct waiter *waiter = wait->owner;
    waiter->changes = IS_LISTED;
    for (struct wait **link = &waiter->changed; *link;) {
        if (*link == wait) {
            *link = wait->next_changed;
        } else {
            waiter->changes |= (uint8_t)(1U << (*link)->kind);
            link = &(*link)->next_changed;
        }
    }
}

ALWAYS_INLINE void look_at(struct waiter *waiter, G_GNUC_UNUSED unsigned kind, uint64_t clock)
{
    debt_look_at(waiter, clock);
}

ALWAYS_INLINE void look_at_ends(struct waiter *owner, const struct wait *wait, uint64_t clock)
{
    debt_look_at(owner, clock);
    wait_visit_targets(wait, look_at, clock);
}

static bool is_same(const struct wait *wait, unsigned kind, const simtrack_node *const *on, uint32_t count)
{
    if (wait->kind != kind || wait->count != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if ((wait->on[i] ? wait->on[i]->node : NULL) != on[i])
            return false;
    return true;
}

/* A wait that ends and begins again within a tick goes on, whatever its reason. */
NEVER_INLINE struct wait *revive(const struct wait_slot *slot, const simtrack_node *const *on, uint32_t count)
{
    struct wait *wait = slot->waiter->changed;
    while (wait && !(wait->is_ended && is_same(wait, slot->kind, on, count)))
        wait = wait->next_changed;
    if (wait) {
        forget_change(wait);
        wait->is_ended = wait->is_cleared = false;
        wait_drop_reason(wait);
    }
    return wait;
}

NEVER_INLINE void bind_slot(struct stats_stream *stream, struct wait_slot *slot, struct entity *entity)
{
    *slot = (struct wait_slot){.stream = stream,
                               .entity = entity,
                               .waiter = waiter_for(stream, slot->node, slot->kind),
                               .waiting = entity ? entity_waiting(entity, slot->kind, slot->number) : NULL,
                               .node = slot->node,
                               .number = slot->number,
                               .kind = slot->kind,
                               .changes = (uint8_t)(IS_LISTED | 1U << slot->kind)};
    if (entity)
        slot->waiter->entity = entity;
}

/* Puts a wait that has its targets among its owner's. */
ALWAYS_INLINE void add_wait(struct waits *waits, const struct wait_slot *slot, struct wait *wait,
                            const char *reason, bool is_restated, bool is_plain)
{
    struct waiter *waiter = slot->waiter;
    wait->next = NULL;
    wait->link_to_it = waiter->end_of_waits;
    wait->owner = waiter;
    wait->reason = reason;
    wait->since = waits->tick;
    wait->kind = slot->kind;
    wait->is_restated = is_restated;
    wait->is_new = true;
    wait->owns_reason = wait->is_ended = wait->is_cleared = wait->is_dead = false;
    atomic_signal_fence(memory_order_release); /* a rescue finds only waits that are filled in */
    *waiter->end_of_waits = wait;
    waiter->end_of_waits = &wait->next;
    note_change(waits, slot, wait, is_plain);
}

static struct wait *wait_new(struct stats_stream *stream, struct wait_slot *slot,
                             const simtrack_node *const *on, uint32_t count)
{
    struct wait *wait = stream->waits.spares;
    if (LIKELY(wait && count <= USUAL_TARGETS))
        stream->waits.spares = wait->next;
    else
        wait = g_malloc(sizeof *wait + MAX(count, USUAL_TARGETS) * sizeof(struct waiter *));
    wait->count = count;
    wait->on[0] = slot->first_target = waiter_for(stream, on[0], slot->kind);
    slot->first_on = on[0];
    for (uint32_t i = 1; i < count; i++)
        wait->on[i] = waiter_for(stream, on[i], slot->kind);
    add_wait(&stream->waits, slot, wait, "", stream->cutting, false);
    return wait;
}

ALWAYS_INLINE void begin_tally(const struct wait_slot *slot, uint64_t clock, bool is_whole)
{
    struct waiting *waiting = slot->waiting;
    opening_begin(&waiting->openings[slot->number], slot->tally, clock, is_whole);
    if (!waiting->open++)
        waiting->since = clock;
}

ALWAYS_INLINE void end_tally(const struct wait_slot *slot, uint64_t clock, bool is_cut)
{
    struct waiting *waiting = slot->waiting;
    if (!--waiting->open)
        waiting->ticks += clock - waiting->since;
    opening_end(&waiting->openings[slot->number], clock, is_cut);
}

/* The first change to its waiter in this tick, outside any cut. */
static inline bool is_plain_change(const struct stats_stream *stream, const struct wait_slot *slot,
                                   uint64_t tick)
{
    const struct waits *waits = &stream->waits;
    return stream_is_plain(stream, tick) && !slot->waiter->changes &&
           waits->changed_count < waits->changed_room;
}

NEVER_INLINE void begin_slowly(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                               const struct told_wait *told, const simtrack_node *const *on, uint32_t count)
{
    const simtrack_label *reason = told->reason;
    uint64_t clock = stream_clock(stream, tick);
    if (UNLIKELY(slot->stream != stream || slot->entity != told->entity))
        bind_slot(stream, slot, told->entity);
    if (LIKELY(told->entity && stream->cutting != MOVING)) {
        slot->tally = tally_find(&slot->waiting->reasons, reason, stream->name_limit);
        slot->reason = reason->id ? reason : NULL;
        begin_tally(slot, clock, !stream->cutting);
    }
    struct wait *wait = slot->waiter->changed ? revive(slot, on, count) : NULL;
    if (!wait)
        wait = wait_new(stream, slot, on, count);
    wait->reason = LIKELY(reason->id) ? reason->text : g_strdup(reason->text);
    wait->owns_reason = !reason->id;
    slot->wait = wait;
    slot->waiter->open++;
    look_at_ends(slot->waiter, wait, clock);
}

void waits_begin(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                 const struct told_wait *told, const simtrack_node *const *on, uint32_t count)
{
    struct waits *waits = &stream->waits;
    if (UNLIKELY(slot->stream != stream || slot->entity != told->entity || slot->reason != told->reason ||
                 count > 1 || slot->first_on != *on || !waits->spares ||
                 !is_plain_change(stream, slot, tick))) {
        begin_slowly(stream, slot, tick, told, on, count);
        return;
    }
    uint64_t clock = stream_clock_plainly(stream, tick);
    struct wait *wait = slot->wait = waits->spares;
    waits->spares = wait->next;
    wait->count = 1;
    wait->on[0] = slot->first_target;
    add_wait(waits, slot, wait, slot->reason->text, false, true);
    begin_tally(slot, clock, true);
    slot->waiter->open++;
    debt_look_at(slot->waiter, clock);
    if (slot->first_target)
        debt_look_at(slot->first_target, clock);
}

ALWAYS_INLINE void end_settled_wait(struct waits *waits, const struct wait_slot *slot, bool is_cut,
                                    bool is_plain)
{
    slot->wait->is_ended = true;
    slot->wait->is_cleared = !is_cut;
    deadlocks_note_end(waits);
    note_change(waits, slot, slot->wait, is_plain);
}

NEVER_INLINE void end_slowly(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick,
                             bool is_shown)
{
    uint64_t clock = stream_clock(stream, tick);
    if (LIKELY(is_shown && stream->cutting != MOVING))
        end_tally(slot, clock, stream->cutting);
    if (UNLIKELY(stream->is_stopping))
        return;
    look_at_ends(slot->waiter, slot->wait, clock);
    slot->waiter->open--;
    if (UNLIKELY(slot->wait->is_new)) {
        forget_change(slot->wait);
        wait_free(&stream->waits, slot->wait);
    } else {
        end_settled_wait(&stream->waits, slot, stream->cutting, false);
    }
}

void waits_end(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick, bool is_shown)
{
    if (UNLIKELY(!is_shown || !is_plain_change(stream, slot, tick) || slot->wait->count > 1)) {
        end_slowly(stream, slot, tick, is_shown);
        return;
    }
    uint64_t clock = stream_clock_plainly(stream, tick);
    debt_look_at(slot->waiter, clock);
    if (slot->wait->on[0])
        debt_look_at(slot->wait->on[0], clock);
    slot->waiter->open--;
    end_settled_wait(&stream->waits, slot, false, true);
    end_tally(slot, clock, false);
}
