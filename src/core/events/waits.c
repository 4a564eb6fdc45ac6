#include "core/events/waits.h"

#include <string.h>

#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/tracker/mistakes.h"

#define WAIT_KINDS 2
#define NEXT_GENERATION (UINT64_C(1) << 32)

/* A slot of an entity, and the wait that is in it. */
struct wait {
    GList link;              /* among the open or the free ones of its kind */
    simtrack_wait_info info; /* its reason is NULL while it is free */
    simtrack_wait handle;    /* the latest: a generation, and the slot's number */
    simtrack_data word, *other_words;
    const simtrack_node *only_target;
};

struct waits {
    GQueue open[WAIT_KINDS]; /* oldest first */
    struct wait block;
    GQueue spare[WAIT_KINDS];
    GPtrArray *slots; /* all but the block's, by number; or NULL */
};

static bool is_oldest_stalled(const struct wait *open)
{
    return open->info.kind == SIMTRACK_WAIT_STALLED && !open->link.prev;
}

static inline void tell(struct sink *sink, struct node *entity, struct wait *wait, bool begins)
{
    simtrack_wait_info *info = &wait->info;
    if (!sink->ops->wait_begin && !is_oldest_stalled(wait))
        return;
    info->shown = entity->traced_by & sink->bit;
    info->slot_data = SINK_WORD(sink, wait);
    sink_declare(sink, entity);
    for (uint32_t i = 0; begins && i < info->on_count; i++)
        if (info->on[i])
            sink_declare(sink, node_of(info->on[i]));
    if (sink->ops->wait_begin && begins)
        SINK_EVENT(sink, wait_begin, entity, info);
    else if (sink->ops->wait_begin)
        SINK_EVENT(sink, wait_end, entity, info);
    else if (begins)
        SINK_EVENT(sink, block, entity, info->on[0], info->reason, info->shown);
    else
        SINK_EVENT(sink, unblock, entity, info->shown);
}

static uint64_t listeners(const struct node *entity)
{
    return entity->partition->recording & entity->partition->tracing;
}

static void open_wait(struct node *entity, struct wait *wait, const simtrack_label *reason)
{
    wait->info.reason = label_keep(reason);
    g_queue_push_tail_link(&entity->entity.waits->open[wait->info.kind], &wait->link);
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, listeners(entity))
        tell(sink, entity, wait, true);
}

static void empty_slot(struct wait *wait)
{
    label_drop(wait->info.reason);
    wait->info.reason = NULL;
    if (wait->info.on != &wait->only_target)
        g_free((gpointer)wait->info.on);
    wait->info.on = &wait->only_target;
}

static void close_wait(struct node *entity, struct wait *wait)
{
    struct waits *waits = entity->entity.waits;
    const GList *next_oldest = is_oldest_stalled(wait) ? wait->link.next : NULL;
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, listeners(entity))
        tell(sink, entity, wait, false);
    g_queue_unlink(&waits->open[wait->info.kind], &wait->link);
    empty_slot(wait);
    if (wait != &waits->block)
        g_queue_push_head_link(&waits->spare[wait->info.kind], &wait->link);
    FOR_EACH_SINK (sink, entity->partition, next_oldest ? listeners(entity) : 0)
        if (!sink->ops->wait_begin)
            tell(sink, entity, next_oldest->data, true);
}

static void restate(struct node *entity, struct sink *sink, enum restatement restatement)
{
    const struct waits *waits = entity->entity.waits;
    for (int kind = 0; waits && (entity->partition->tracing & sink->bit) && kind < WAIT_KINDS; kind++)
        for (const GList *link = waits->open[kind].head; link; link = link->next)
            tell(sink, entity, link->data, restatement == RESTATE_STARTS);
}

/* Newest first, so that none becomes the oldest on its way out. */
static void end_all(struct node *entity)
{
    const struct waits *waits = entity->entity.waits;
    for (int kind = 0; waits && kind < WAIT_KINDS; kind++)
        while (waits->open[kind].tail)
            close_wait(entity, waits->open[kind].tail->data);
}

static void clear_slot(struct wait *wait)
{
    empty_slot(wait);
    g_free(wait->other_words);
}

static void free_slot(gpointer wait)
{
    clear_slot(wait);
    g_free(wait);
}

static void free_all(struct node *entity)
{
    struct waits *waits = entity->entity.waits;
    if (!waits)
        return;
    clear_slot(&waits->block);
    g_clear_pointer(&waits->slots, g_ptr_array_unref);
    g_free(waits);
}

const struct keeper waits_keeper = {
    .restate = restate, .destroy = end_all, .free = free_all, .passes_filters = true};

static void init_slot(struct wait *wait, simtrack_wait_kind kind, uint32_t number)
{
    wait->link.data = wait;
    wait->info = (simtrack_wait_info){.on = &wait->only_target, .on_count = 1, .slot = number, .kind = kind};
}

static struct waits *waits_of(struct node *entity)
{
    if (UNLIKELY(!entity->entity.waits)) {
        entity->entity.waits = g_new0(struct waits, 1);
        init_slot(&entity->entity.waits->block, SIMTRACK_WAIT_STALLED, 0);
    }
    return entity->entity.waits;
}

static struct wait *take_slot(struct node *entity, simtrack_wait_kind kind)
{
    struct waits *waits = waits_of(entity);
    if (waits->spare[kind].head)
        return g_queue_pop_head_link(&waits->spare[kind])->data;
    if (!waits->slots)
        waits->slots = g_ptr_array_new_with_free_func(free_slot);
    struct wait *wait = g_new0(struct wait, 1);
    g_ptr_array_add(waits->slots, wait);
    init_slot(wait, kind, waits->slots->len);
    wait->handle = node_first_handle(entity, wait->info.slot);
    return wait;
}

static struct wait *find_open(const struct node *entity, simtrack_wait handle)
{
    const GPtrArray *slots = entity->entity.waits ? entity->entity.waits->slots : NULL;
    uint32_t index = (uint32_t)handle - 1;
    struct wait *wait = slots && index < slots->len ? slots->pdata[index] : NULL;
    return wait && wait->info.reason && wait->handle == handle ? wait : NULL;
}

bool wait_is_open(const struct node *entity, simtrack_wait wait)
{
    return find_open(entity, wait);
}

bool entity_is_waiting(const struct node *entity)
{
    const struct waits *waits = entity->entity.waits;
    return waits && (waits->open[SIMTRACK_WAIT_STALLED].head || waits->open[SIMTRACK_WAIT_STARVED].head);
}

/* NULL for one that is off. */
static const simtrack_node *target_of(const simtrack_entity *handle)
{
    const struct node *node = (const struct node *)handle;
    return node && node->partition ? &node->info : NULL;
}

static bool can_wait(const struct node *entity, simtrack_wait_kind kind, simtrack_entity *const *on,
                     size_t on_count)
{
    if ((unsigned)kind >= WAIT_KINDS) {
        mistake(entity->partition, entity, "a wait is neither stalled nor starved");
        return false;
    }
    if (on_count > SIMTRACK_MAX_TARGETS || (on_count && !on)) {
        mistake(entity->partition, entity, "a wait on %zu entities%s; the limit is %d", on_count,
                on ? "" : " at NULL", SIMTRACK_MAX_TARGETS);
        return false;
    }
    for (size_t i = 0; i < on_count; i++)
        if (target_of(on[i]) && !node_can_be_named(entity, (const struct node *)on[i]))
            return false;
    return true;
}

static const simtrack_label *reason_for(const struct node *entity, simtrack_wait_kind kind, const char *text,
                                        simtrack_label *scratch)
{
    const char *unsaid = kind == SIMTRACK_WAIT_STALLED ? "blocked" : "starved";
    return label_for_text(entity, "a reason", text ? text : unsaid, scratch);
}

simtrack_wait(simtrack_wait_begin)(simtrack_entity *entity, simtrack_wait_kind kind,
                                   simtrack_entity *const *on, size_t on_count, const char *reason)
{
    struct node *node = (struct node *)entity;
    if (!entity_follows(node) || !can_wait(node, kind, on, on_count))
        return 0;
    simtrack_label scratch;
    const simtrack_label *label = reason_for(node, kind, reason, &scratch);
    if (!label)
        return 0;
    struct wait *wait = take_slot(node, kind);
    const simtrack_node **targets =
        on_count > 1 ? g_new(const simtrack_node *, on_count) : &wait->only_target;
    wait->only_target = NULL;
    for (size_t i = 0; i < on_count; i++)
        targets[i] = target_of(on[i]);
    wait->info.on = targets;
    wait->info.on_count = (uint32_t)MAX(on_count, 1);
    open_wait(node, wait, label);
    return wait->handle += NEXT_GENERATION;
}

void(simtrack_wait_end)(simtrack_entity *entity, simtrack_wait wait)
{
    struct node *node = (struct node *)entity;
    if (!wait || !entity_follows(node))
        return;
    struct wait *found = find_open(node, wait);
    if (found)
        close_wait(node, found);
    else
        mistake(node->partition, node,
                "an end of a wait that is not open: a second end, or another entity's");
}

void(simtrack_block)(simtrack_entity *entity, simtrack_entity *on, const char *reason)
{
    struct node *node = (struct node *)entity;
    if (!entity_follows(node) || !can_wait(node, SIMTRACK_WAIT_STALLED, &on, 1))
        return;
    simtrack_label scratch;
    const simtrack_label *label = reason_for(node, SIMTRACK_WAIT_STALLED, reason, &scratch);
    struct wait *block = &waits_of(node)->block;
    const simtrack_label *old = block->info.reason;
    if (!label ||
        (old && block->only_target == target_of(on) && (old == label || !strcmp(old->text, label->text))))
        return;
    if (old)
        close_wait(node, block);
    block->only_target = target_of(on);
    open_wait(node, block, label);
}

void(simtrack_unblock)(simtrack_entity *entity)
{
    struct node *node = (struct node *)entity;
    if (entity_follows(node) && node->entity.waits && node->entity.waits->block.info.reason)
        close_wait(node, &node->entity.waits->block);
}
