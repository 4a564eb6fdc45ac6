#include "stats/waits.h"

#include "stats/blame.h"
#include "stats/deadlocks.h"
#include "stats/debts.h"
#include "stats/entities.h"
#include "stats/junctions.h"

/* A wait has room for at least so many targets, so that nearly all can take one another's place. */
enum { USUAL_TARGETS = 4 };

static inline void wait_free(struct waits *waits, struct wait *wait)
{
    *wait->link_to_it = wait->next;
    *(wait->next ? &wait->next->link_to_it : &wait->owner->end_of_waits) = wait->link_to_it;
    if (UNLIKELY(wait->owns_reason))
        g_free((gpointer)wait->reason);
    if (UNLIKELY(wait->count > USUAL_TARGETS)) {
        g_free(wait);
        return;
    }
    wait->next = waits->spares;
    waits->spares = wait;
}

static void drop_waits(struct waits *waits, struct waiter *waiter)
{
    for (struct wait *wait = waiter->waits, *next; wait; wait = next) {
        next = wait->next;
        wait_free(waits, wait);
    }
    waiter->changed = NULL;
    waiter->open = 0;
    waiter->is_listed = false;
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

/* What a role's waiting was due to, as a change ends it. */
struct spell {
    struct role *role;
    struct causes causes;
};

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

/* ---- Settling a tick */

/* There is one for each role that changes. Returns their end. */
static inline struct spell *list_spells(struct waits *waits, guint counts[WAIT_KINDS])
{
    struct spell *spell = waits->spells;
    for (struct waiter **each = waits->changed, **end = each + waits->changed_count; each < end; each++) {
        struct waiter *waiter = *each;
        unsigned kinds = 0;
        waiter->is_listed = false;
        for (struct wait *wait = waiter->changed; wait; wait = wait->next_changed) {
            kinds |= 1U << wait->kind;
            if (wait->is_cleared)
                deadlocks_note_end(waits, wait);
        }
#pragma GCC unroll 2
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
            if (!(kinds >> kind & 1))
                continue;
            spell++->role = waiter->roles[kind];
            counts[kind]++;
        }
    }
    return spell;
}

static inline void apply_edges(struct waits *waits, struct waiter *waiter, uint64_t clock)
{
    for (struct wait *wait; (wait = waiter->changed);) {
        waiter->changed = wait->next_changed;
        atomic_signal_fence(memory_order_seq_cst); /* a rescue must not apply one twice */
        struct role *role = waiter->roles[wait->kind];
        if (wait->is_new) {
            FOR_EACH_TARGET(target, wait)
            {
                debt_begin_following((*target)->roles[wait->kind], clock);
            }
            role->waits++;
            role->edges += wait->count;
            wait->is_new = false;
        } else {
            FOR_EACH_TARGET(target, wait)
            {
                debt_end_following((*target)->roles[wait->kind], clock);
            }
            role->waits--;
            role->edges -= wait->count;
            wait_free(waits, wait);
        }
    }
}

NEVER_INLINE void settle(struct waits *waits)
{
    uint64_t clock = waits->clock;
    guint counts[WAIT_KINDS] = {0};
    struct spell *spells = waits->spells, *end = list_spells(waits, counts);
#pragma GCC unroll 2
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        if (counts[kind])
            junctions_before_change(&waits->graphs[kind], counts[kind], clock);
    for (struct spell *spell = spells; spell < end; spell++)
        debt_explain(spell->role, clock, &spell->causes);
    for (struct spell *spell = spells; spell < end; spell++) {
        blame_detach(spell->role, clock);
        debt_change(spell->role, clock, &spell->causes);
    }
    for (struct waiter **each = waits->changed, **last = each + waits->changed_count; each < last; each++)
        apply_edges(waits, *each, clock);
    for (struct spell *spell = spells; spell < end; spell++)
        if (spell->role->edges)
            blame_attach(spell->role, clock);
    waits->changed_count = 0;
}

void waits_charge(struct waits *waits, uint64_t clock)
{
    if (waits->changed_count && waits->clock < clock)
        settle(waits);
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
        waits->graphs[kind].waiting = 0;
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
    if (UNLIKELY(!node))
        return NULL;
    const struct cell *cell = cells_find(&stream->waits.waiters, node->id);
    return LIKELY(cell && ((struct waiter *)cell->item)->roles[kind]) ? cell->item
                                                                      : add_role(stream, node, kind);
}

static inline void start_tick(struct waits *waits, uint64_t tick, uint64_t clock)
{
    if (waits->tick != tick && waits->changed_count)
        settle(waits);
    waits->tick = tick;
    waits->clock = clock;
}

NEVER_INLINE void make_room_for_changes(struct waits *waits)
{
    uint32_t room = 2 * waits->changed_room + 1;
    waits->changed = g_renew(struct waiter *, waits->changed, room);
    waits->spells = g_renew(struct spell, waits->spells, (size_t)room * WAIT_KINDS);
    waits->changed_room = room;
}

static inline void note_change(struct waits *waits, struct wait *wait)
{
    struct waiter *waiter = wait->owner;
    wait->next_changed = waiter->changed;
    waiter->changed = wait;
    if (waiter->is_listed)
        return;
    waiter->is_listed = true;
    if (UNLIKELY(waits->changed_count == waits->changed_room))
        make_room_for_changes(waits);
    waits->changed[waits->changed_count] = waiter;
    atomic_signal_fence(memory_order_release);
    waits->changed_count++;
}

ALWAYS_INLINE void look_at_ends(const struct wait *wait, uint64_t clock)
{
    debt_look_at(wait->owner, clock);
    FOR_EACH_TARGET(target, wait)
    {
        debt_look_at(*target, clock);
    }
}

static bool is_same(const struct wait *wait, unsigned kind, struct told_wait told)
{
    if (wait->kind != kind || wait->count != told.count)
        return false;
    for (uint32_t i = 0; i < wait->count; i++)
        if ((wait->on[i] ? wait->on[i]->node : NULL) != told.on[i])
            return false;
    return true;
}

/* A wait that ends and begins again within a tick goes on, whatever its reason. */
static struct wait *revive(const struct wait_slot *slot, struct told_wait told)
{
    for (struct wait **link = &slot->waiter->changed; *link; link = &(*link)->next_changed) {
        struct wait *wait = *link;
        if (wait->is_ended && is_same(wait, slot->kind, told)) {
            *link = wait->next_changed;
            wait->is_ended = wait->is_cleared = false;
            if (UNLIKELY(wait->owns_reason))
                g_free((gpointer)wait->reason);
            return wait;
        }
    }
    return NULL;
}

static struct wait *wait_new(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick,
                             struct told_wait told)
{
    struct waiter *waiter = slot->waiter;
    struct wait *wait = stream->waits.spares;
    if (LIKELY(wait && told.count <= USUAL_TARGETS))
        stream->waits.spares = wait->next;
    else
        wait = g_malloc(sizeof *wait + MAX(told.count, USUAL_TARGETS) * sizeof(struct waiter *));
    wait->next = NULL;
    wait->link_to_it = waiter->end_of_waits;
    wait->owner = waiter;
    wait->reason = "";
    wait->since = tick;
    wait->count = told.count;
    wait->kind = (uint8_t)slot->kind;
    wait->is_restated = stream->cutting;
    wait->is_new = true;
    wait->owns_reason = wait->is_ended = wait->is_cleared = wait->is_dead = false;
    if (told.on[0] != slot->first_on) {
        slot->first_target = waiter_for(stream, told.on[0], slot->kind);
        slot->first_on = told.on[0];
    }
    wait->on[0] = slot->first_target;
    for (uint32_t i = 1; UNLIKELY(i < told.count); i++)
        wait->on[i] = waiter_for(stream, told.on[i], slot->kind);
    atomic_signal_fence(memory_order_release); /* a rescue finds only waits that are filled in */
    *waiter->end_of_waits = wait;
    waiter->end_of_waits = &wait->next;
    note_change(&stream->waits, wait);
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
                               .kind = slot->kind};
    if (entity)
        slot->waiter->entity = entity;
}

static inline void begin_tally(const struct stats_stream *stream, struct wait_slot *slot,
                               const simtrack_label *reason, uint64_t clock)
{
    struct waiting *waiting = slot->waiting;
    if (reason != slot->reason) {
        slot->tally = tally_find(&waiting->reasons, reason, stream->name_limit);
        slot->reason = reason->id ? reason : NULL;
    }
    opening_begin(&waiting->openings[slot->number], slot->tally, clock, !stream->cutting);
    if (!waiting->open++)
        waiting->since = clock;
}

static inline void end_tally(const struct stats_stream *stream, const struct wait_slot *slot, uint64_t clock)
{
    struct waiting *waiting = slot->waiting;
    if (!--waiting->open)
        waiting->ticks += clock - waiting->since;
    opening_end(&waiting->openings[slot->number], clock, stream->cutting);
}

void waits_on_begin(struct stats_stream *stream, struct wait_slot *slot, uint64_t tick, struct entity *entity,
                    struct told_wait told)
{
    uint64_t clock = stream_clock(stream, tick);
    start_tick(&stream->waits, tick, clock);
    if (UNLIKELY(slot->stream != stream || slot->entity != entity))
        bind_slot(stream, slot, entity);
    if (LIKELY(entity && stream->cutting != MOVING))
        begin_tally(stream, slot, told.reason, clock);
    struct wait *wait = revive(slot, told);
    if (!wait)
        wait = wait_new(stream, slot, tick, told);
    wait->owns_reason = !told.reason->id;
    wait->reason = UNLIKELY(wait->owns_reason) ? g_strdup(told.reason->text) : told.reason->text;
    wait->owner->open++;
    slot->wait = wait;
    look_at_ends(wait, clock);
}

/* A stop leaves the waits in place: if nothing follows, they are those that stand at the end. */
void waits_on_end(struct stats_stream *stream, const struct wait_slot *slot, uint64_t tick, bool is_shown)
{
    uint64_t clock = stream_clock(stream, tick);
    if (LIKELY(is_shown && stream->cutting != MOVING))
        end_tally(stream, slot, clock);
    if (stream->is_stopping)
        return;
    start_tick(&stream->waits, tick, clock);
    struct wait *wait = slot->wait;
    look_at_ends(wait, clock);
    wait->owner->open--;
    if (!wait->is_new) {
        wait->is_ended = true;
        wait->is_cleared = !stream->cutting;
        note_change(&stream->waits, wait);
        return;
    }
    struct wait **link = &wait->owner->changed;
    while (*link != wait)
        link = &(*link)->next_changed;
    *link = wait->next_changed;
    wait_free(&stream->waits, wait);
}
