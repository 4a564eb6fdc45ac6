#include "stats/waits.h"

#include "stats/blame.h"
#include "stats/deadlocks.h"
#include "stats/debts.h"
#include "stats/entities.h"
#include "stats/junctions.h"

static void wait_free(struct wait *wait)
{
    g_queue_unlink(&wait->owner->waits, &wait->link);
    if (wait->owns_reason)
        g_free((gpointer)wait->reason);
    g_free(wait);
}

static void drop_waits(struct waiter *waiter)
{
    for (struct wait *wait = (struct wait *)waiter->waits.head, *next; wait; wait = next) {
        next = (struct wait *)wait->link.next;
        wait_free(wait);
    }
    waiter->changed = NULL;
    waiter->open = 0;
    waiter->is_listed = false;
}

static void waiter_free(gpointer data)
{
    struct waiter *waiter = data;
    drop_waits(waiter);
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
    unsigned kind;
    struct causes causes;
};

void waits_init(struct waits *waits)
{
    *waits = (struct waits){.waiters = g_hash_table_new_full(NULL, NULL, NULL, waiter_free),
                            .changed = g_ptr_array_new(),
                            .spells = g_array_new(false, false, sizeof(struct spell))};
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        waits->graphs[kind].junctions = g_ptr_array_new();
}

void waits_clear(struct waits *waits)
{
    g_hash_table_unref(waits->waiters);
    g_clear_pointer(&waits->graphs[SIMTRACK_WAIT_STALLED].cycle.marks, g_array_unref);
    g_ptr_array_unref(waits->changed);
    g_array_unref(waits->spells);
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        g_ptr_array_unref(waits->graphs[kind].junctions);
}

/* ---- Settling a tick */

/* Returns how many spells there are: one for each role that changes. */
static guint list_spells(struct waits *waits, guint counts[WAIT_KINDS])
{
    guint count = 0;
    if (UNLIKELY(waits->spells->len < WAIT_KINDS * waits->changed->len))
        g_array_set_size(waits->spells, WAIT_KINDS * waits->changed->len);
    for (guint i = 0; i < waits->changed->len; i++) {
        struct waiter *waiter = waits->changed->pdata[i];
        unsigned kinds = 0;
        for (struct wait *wait = waiter->changed; wait; wait = wait->next_changed) {
            kinds |= 1U << wait->kind;
            if (wait->is_cleared)
                deadlocks_note_end(waits, wait);
        }
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
            if (!(kinds >> kind & 1))
                continue;
            struct spell *spell = &g_array_index(waits->spells, struct spell, count++);
            spell->role = waiter->roles[kind];
            spell->kind = kind;
            counts[kind]++;
        }
    }
    return count;
}

static void apply_edges(struct waits *waits, struct waiter *waiter)
{
    for (struct wait *wait = waiter->changed, *next; wait; wait = next) {
        next = wait->next_changed;
        struct role *role = waiter->roles[wait->kind];
        for (uint32_t i = 0; i < wait->count; i++)
            if (wait->on[i])
                debt_follow(waits, wait->on[i]->roles[wait->kind], wait->kind, wait->is_new);
        role->waits = wait->is_new ? role->waits + 1 : role->waits - 1;
        role->edges = wait->is_new ? role->edges + wait->count : role->edges - wait->count;
        wait->is_new = false;
        if (wait->is_ended)
            wait_free(wait);
    }
    waiter->changed = NULL;
    waiter->is_listed = false;
}

static void settle(struct waits *waits)
{
    guint counts[WAIT_KINDS] = {0}, count = list_spells(waits, counts);
    struct spell *spells = (struct spell *)(void *)waits->spells->data, *end = spells + count;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        if (counts[kind])
            junctions_before_change(&waits->graphs[kind], kind, counts[kind], waits->clock);
    for (struct spell *spell = spells; spell < end; spell++)
        debt_explain(&waits->graphs[spell->kind], spell->role, spell->kind, waits->clock, &spell->causes);
    for (struct spell *spell = spells; spell < end; spell++) {
        blame_detach(&waits->graphs[spell->kind], spell->role, waits->clock);
        debt_change(waits, spell->role, spell->kind, &spell->causes);
    }
    for (guint i = 0; i < waits->changed->len; i++)
        apply_edges(waits, waits->changed->pdata[i]);
    for (struct spell *spell = spells; spell < end; spell++)
        blame_attach(&waits->graphs[spell->kind], spell->role, spell->kind, waits->clock);
    waits->changed->len = 0;
}

static void charge_waiter(G_GNUC_UNUSED gpointer node, gpointer waiter, gpointer data)
{
    struct waits *waits = data;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        if (role_of(waiter, kind))
            blame_charge(&waits->graphs[kind], role_of(waiter, kind), waits->charged_until);
}

void waits_charge(struct waits *waits, uint64_t clock)
{
    if (waits->changed->len && waits->clock < clock)
        settle(waits);
    if (waits->charged_until == clock)
        return;
    waits->charged_until = clock;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
        junctions_spread(&waits->graphs[kind], kind, clock);
    g_hash_table_foreach(waits->waiters, charge_waiter, waits);
}

void waits_forget(struct waits *waits, uint64_t clock)
{
    waits_charge(waits, clock);
    GHashTableIter iterator;
    gpointer value;
    g_hash_table_iter_init(&iterator, waits->waiters);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        struct waiter *waiter = value;
        drop_waits(waiter);
        for (unsigned kind = 0; kind < WAIT_KINDS; kind++)
            if (waiter->roles[kind])
                blame_reset(waiter->roles[kind]);
    }
    waits->changed->len = 0;
    for (unsigned kind = 0; kind < WAIT_KINDS; kind++) {
        waits->graphs[kind].junctions->len = 0;
        waits->graphs[kind].waiting = 0;
    }
}

/* ---- Events */

static struct waiter *waiter_for(struct stats_stream *stream, const simtrack_node *node, unsigned kind)
{
    struct waiter *waiter = g_hash_table_lookup(stream->waits.waiters, node);
    if (UNLIKELY(!waiter)) {
        struct presence *presence = g_hash_table_lookup(stream->presences, node);
        waiter = g_new0(struct waiter, 1);
        waiter->node = node;
        waiter->entity = presence ? OWNER_OF(presence, struct entity) : NULL;
        g_hash_table_insert(stream->waits.waiters, (gpointer)node, waiter);
    }
    if (UNLIKELY(!waiter->roles[kind])) {
        waiter->roles[kind] = g_new0(struct role, 1);
        waiter->roles[kind]->waiter = waiter;
    }
    return waiter;
}

static void start_tick(struct waits *waits, uint64_t tick, uint64_t clock)
{
    if (waits->tick != tick && waits->changed->len)
        settle(waits);
    waits->tick = tick;
    waits->clock = clock;
}

static void note_change(struct waits *waits, struct wait *wait)
{
    struct waiter *waiter = wait->owner;
    wait->next_changed = waiter->changed;
    waiter->changed = wait;
    if (!waiter->is_listed)
        g_ptr_array_add(waits->changed, waiter);
    waiter->is_listed = true;
}

static void look_at_ends(const struct wait *wait, uint64_t clock)
{
    debt_look_at(wait->owner, clock);
    for (uint32_t i = 0; i < wait->count; i++)
        if (wait->on[i])
            debt_look_at(wait->on[i], clock);
}

static bool is_same(const struct wait *wait, const simtrack_wait_info *info)
{
    if (wait->kind != info->kind || wait->count != info->on_count)
        return false;
    for (uint32_t i = 0; i < wait->count; i++)
        if ((wait->on[i] ? wait->on[i]->node : NULL) != info->on[i])
            return false;
    return true;
}

/* A wait that ends and begins again within a tick goes on, whatever its reason. */
static struct wait *revive(struct waiter *waiter, const simtrack_wait_info *info)
{
    for (struct wait **link = &waiter->changed; *link; link = &(*link)->next_changed) {
        struct wait *wait = *link;
        if (wait->is_ended && is_same(wait, info)) {
            *link = wait->next_changed;
            wait->is_ended = wait->is_cleared = false;
            return wait;
        }
    }
    return NULL;
}

static struct wait *wait_new(struct stats_stream *stream, struct waiter *waiter, uint64_t tick,
                             const simtrack_wait_info *info)
{
    struct wait *wait = g_malloc(sizeof *wait + info->on_count * sizeof(struct waiter *));
    *wait = (struct wait){.owner = waiter,
                          .since = tick,
                          .count = info->on_count,
                          .kind = (uint8_t)info->kind,
                          .is_restated = stream->cutting,
                          .is_new = true};
    for (uint32_t i = 0; i < wait->count; i++)
        wait->on[i] = info->on[i] ? waiter_for(stream, info->on[i], info->kind) : NULL;
    g_queue_push_tail_link(&waiter->waits, &wait->link);
    note_change(&stream->waits, wait);
    return wait;
}

void waits_on_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_wait_info *info)
{
    struct stats_stream *stream = self;
    uint64_t clock = stream_clock(stream, tick);
    start_tick(&stream->waits, tick, clock);
    struct waiter *waiter = waiter_for(stream, node, info->kind);
    if (info->shown)
        waiter->entity = data->pointer;
    if (info->shown && stream->cutting != MOVING)
        entity_begin_wait(stream, data->pointer, info, clock);
    struct wait *wait = revive(waiter, info);
    if (!wait)
        wait = wait_new(stream, waiter, tick, info);
    if (wait->owns_reason)
        g_free((gpointer)wait->reason);
    wait->owns_reason = !info->reason->id;
    wait->reason = wait->owns_reason ? g_strdup(info->reason->text) : info->reason->text;
    waiter->open++;
    info->slot_data->pointer = wait;
    look_at_ends(wait, clock);
}

/* A stop leaves the waits in place: if nothing follows, they are those that stand at the end. */
void waits_on_end(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_wait_info *info)
{
    struct stats_stream *stream = self;
    uint64_t clock = stream_clock(stream, tick);
    if (info->shown && stream->cutting != MOVING)
        entity_end_wait(stream, data->pointer, info, clock);
    if (stream->is_stopping)
        return;
    start_tick(&stream->waits, tick, clock);
    struct wait *wait = info->slot_data->pointer;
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
    wait_free(wait);
}
