#include "core/events/waits.h"

#include <sys/queue.h>

#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/tracker/mistakes.h"

#define WAIT_KINDS 2
#define NEXT_GENERATION (UINT64_C(1) << 32)

/* A slot of an entity, and the wait that is in it. */
struct wait {
    TAILQ_ENTRY(wait) link;  /* among the open or the free ones of its kind */
    simtrack_wait_info info; /* its reason is NULL while it is free */
    simtrack_wait handle;    /* the latest: a generation, and the slot's number */
    simtrack_data word, second_word, *other_words;
    const simtrack_node *only_target;
    uint32_t target_room; /* in `info.on`, which is `only_target` at first */
};

TAILQ_HEAD(wait_list, wait);

struct waits {
    const simtrack_entity *blocked_on; /* as the model gave it */
    struct wait block;
    struct wait_list open[WAIT_KINDS]; /* oldest first */
    struct wait_list spare[WAIT_KINDS];
    GPtrArray *slots; /* all but the block's, by number; or NULL */
};

static struct wait *oldest_stalled(const struct node *entity)
{
    return TAILQ_FIRST(&entity->entity.waits->open[SIMTRACK_WAIT_STALLED]);
}

NEVER_INLINE void declare_ends(struct node *entity, const simtrack_wait_info *info, uint64_t sinks,
                               bool begins)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, sinks) {
        sink_declare(sink, entity);
        for (uint32_t i = 0; begins && i < info->on_count; i++)
            if (info->on[i])
                sink_declare(sink, node_of(info->on[i]));
    }
}

/* Those of the entity's sinks that surely know the target, since they trace it. */
ALWAYS_INLINE uint64_t sinks_that_know(const struct node *entity, const simtrack_node *info)
{
    const struct node *target = node_of(info);
    return LIKELY(target && target->partition == entity->partition && target->usable_kind) ? target->traced_by
                                                                                           : 0;
}

NEVER_INLINE void tell_as_block(struct node *entity, const struct wait *wait, uint64_t sinks, bool begins)
{
    if (wait != oldest_stalled(entity))
        return;
    declare_ends(entity, &wait->info, sinks, begins);
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, sinks) {
        bool is_shown = entity->traced_by & sink->bit;
        if (begins)
            SINK_EVENT(sink, block, entity, wait->info.on[0], wait->info.reason, is_shown);
        else
            SINK_EVENT(sink, unblock, entity, is_shown);
    }
}

ALWAYS_INLINE void tell_sink(const simtrack_tracker *teller, struct sink *sink, enum seat seat,
                             struct node *entity, struct wait *wait, bool begins)
{
    wait->info.slot_data = TOLD_WORD(wait);
    if (begins)
        TOLD_EVENT(wait_begin, entity, &wait->info);
    else
        TOLD_EVENT(wait_end, entity, &wait->info);
}

NEVER_INLINE void tell_with_care(struct node *entity, struct wait *wait, uint64_t sinks, bool begins)
{
    uint64_t block_only = entity->partition->block_only;
    if (sinks & block_only)
        tell_as_block(entity, wait, sinks & block_only, begins);
    declare_ends(entity, &wait->info, sinks & ~block_only, begins);
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, sinks & ~block_only) {
        wait->info.shown = entity->traced_by & sink->bit;
        tell_sink(entity->partition, sink, ANY_SEAT, entity, wait, begins);
    }
}

ALWAYS_INLINE void tell(struct node *entity, struct wait *wait, uint64_t sinks, bool begins)
{
    uint64_t plain = entity->traced_by & ~entity->partition->block_only;
    if (begins)
        plain &= wait->info.on == &wait->only_target ? sinks_that_know(entity, wait->only_target) : 0;
    if (UNLIKELY(sinks & ~plain) || UNLIKELY(sinks > entity->partition->seated)) {
        tell_with_care(entity, wait, sinks, begins);
        return;
    }
    wait->info.shown = true;
    TELL_SINKS(entity->partition, sinks, tell_sink(teller, sink, seat, entity, wait, begins));
}

static uint64_t listeners(const struct node *entity)
{
    return entity->partition->recording & entity->partition->tracing;
}

ALWAYS_INLINE void open_wait(struct node *entity, struct wait_list *list, struct wait *wait,
                             const simtrack_label *reason)
{
    wait->info.reason = label_keep(reason);
    TAILQ_INSERT_TAIL(list, wait, link);
    tell(entity, wait, listeners(entity), true);
}

ALWAYS_INLINE void close_among(struct node *entity, struct wait_list *list, struct wait *wait)
{
    tell(entity, wait, listeners(entity), false);
    struct wait *next_oldest =
        UNLIKELY(TAILQ_NEXT(wait, link)) && wait == oldest_stalled(entity) ? TAILQ_NEXT(wait, link) : NULL;
    TAILQ_REMOVE(list, wait, link);
    label_drop(g_steal_pointer(&wait->info.reason));
    if (UNLIKELY(next_oldest))
        tell_as_block(entity, next_oldest, listeners(entity) & entity->partition->block_only, true);
}

NEVER_INLINE void close_block(struct node *entity)
{
    struct waits *waits = entity->entity.waits;
    entity->entity.is_blocked = false;
    close_among(entity, &waits->open[SIMTRACK_WAIT_STALLED], &waits->block);
}

static void close_wait(struct node *entity, struct wait *wait)
{
    struct waits *waits = entity->entity.waits;
    if (wait == &waits->block) {
        close_block(entity);
        return;
    }
    close_among(entity, &waits->open[wait->info.kind], wait);
    TAILQ_INSERT_HEAD(&waits->spare[wait->info.kind], wait, link);
}

static void restate(struct node *entity, struct sink *only, enum restatement restatement)
{
    const struct waits *waits = entity->entity.waits;
    for (int kind = 0; waits && (entity->partition->tracing & only->bit) && kind < WAIT_KINDS; kind++)
        for (struct wait *wait = TAILQ_FIRST(&waits->open[kind]); wait; wait = TAILQ_NEXT(wait, link))
            tell(entity, wait, only->bit, restatement == RESTATE_STARTS);
}

/* Newest first, so that none becomes the oldest on its way out. */
static void end_all(struct node *entity)
{
    const struct waits *waits = entity->entity.waits;
    for (int kind = 0; waits && kind < WAIT_KINDS; kind++)
        while (!TAILQ_EMPTY(&waits->open[kind]))
            close_wait(entity, TAILQ_LAST(&waits->open[kind], wait_list));
}

static void free_targets(const struct wait *wait)
{
    if (wait->info.on != &wait->only_target)
        g_free((gpointer)wait->info.on);
}

static void clear_slot(struct wait *wait)
{
    label_drop(wait->info.reason);
    free_targets(wait);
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
    wait->target_room = 1;
    wait->info = (simtrack_wait_info){.on = &wait->only_target, .on_count = 1, .slot = number, .kind = kind};
}

NEVER_INLINE struct waits *waits_new(void)
{
    struct waits *waits = g_new0(struct waits, 1);
    init_slot(&waits->block, SIMTRACK_WAIT_STALLED, 0);
    for (int kind = 0; kind < WAIT_KINDS; kind++) {
        TAILQ_INIT(&waits->open[kind]);
        TAILQ_INIT(&waits->spare[kind]);
    }
    return waits;
}

ALWAYS_INLINE struct waits *waits_of(struct node *entity)
{
    if (UNLIKELY(!entity->entity.waits))
        entity->entity.waits = waits_new();
    return entity->entity.waits;
}

static struct wait *take_slot(struct node *entity, simtrack_wait_kind kind)
{
    struct waits *waits = waits_of(entity);
    struct wait *wait = TAILQ_FIRST(&waits->spare[kind]);
    if (wait) {
        TAILQ_REMOVE(&waits->spare[kind], wait, link);
        return wait;
    }
    if (!waits->slots)
        waits->slots = g_ptr_array_new_with_free_func(free_slot);
    wait = g_new0(struct wait, 1);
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
    return waits && (oldest_stalled(entity) || !TAILQ_EMPTY(&waits->open[SIMTRACK_WAIT_STARVED]));
}

/* NULL for one that is off. */
static const simtrack_node *target_of(const simtrack_entity *handle)
{
    const struct node *node = (const struct node *)handle;
    return node && node->partition ? &node->info : NULL;
}

ALWAYS_INLINE bool can_wait(const struct node *entity, simtrack_wait_kind kind, simtrack_entity *const *on,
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

ALWAYS_INLINE const simtrack_label *reason_for(const struct node *entity, simtrack_wait_kind kind,
                                               const char *text, simtrack_label *scratch)
{
    const char *unsaid = kind == SIMTRACK_WAIT_STALLED ? "blocked" : "starved";
    return node_label(entity, "a reason", text ? text : unsaid, scratch);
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
    if (on_count > wait->target_room) {
        free_targets(wait);
        wait->info.on = g_new(const simtrack_node *, on_count);
        wait->target_room = (uint32_t)on_count;
    }
    const simtrack_node **targets = (const simtrack_node **)wait->info.on;
    targets[0] = NULL;
    for (size_t i = 0; i < on_count; i++)
        targets[i] = target_of(on[i]);
    wait->info.on_count = (uint32_t)MAX(on_count, 1);
    open_wait(node, &node->entity.waits->open[kind], wait, label);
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

NEVER_INLINE void change_block(struct node *entity, simtrack_entity *on, const char *reason)
{
    if (!entity_follows(entity))
        return;
    struct waits *waits = waits_of(entity);
    struct wait *block = &waits->block;
    const simtrack_node *target = block->only_target;
    if (on != waits->blocked_on) {
        if (!can_wait(entity, SIMTRACK_WAIT_STALLED, &on, 1))
            return;
        target = target_of(on);
    }
    simtrack_label scratch;
    const simtrack_label *label = reason_for(entity, SIMTRACK_WAIT_STALLED, reason, &scratch);
    const simtrack_label *old = block->info.reason;
    if (!label || (old && block->only_target == target && label_has_text(old, label->text)))
        return;
    if (old)
        close_block(entity);
    entity->entity.is_blocked = true;
    waits->blocked_on = on;
    block->only_target = target;
    open_wait(entity, &waits->open[SIMTRACK_WAIT_STALLED], block, label);
}

static inline bool is_usable_entity(const struct node *node)
{
    return LIKELY(node && node->usable_kind == FAST_KIND(SIMTRACK_NODE_ENTITY));
}

/* Models repeat this call and the next at every cycle, so most change nothing. */
void(simtrack_block)(simtrack_entity *entity, simtrack_entity *on, const char *reason)
{
    struct node *node = (struct node *)entity;
    if (!is_usable_entity(node) || !node->entity.is_blocked || node->entity.waits->blocked_on != on ||
        node->entity.waits->block.info.reason->text != reason)
        change_block(node, on, reason);
}

NEVER_INLINE void end_block(struct node *entity)
{
    if (entity_follows(entity) && entity->entity.is_blocked)
        close_block(entity);
}

void(simtrack_unblock)(simtrack_entity *entity)
{
    struct node *node = (struct node *)entity;
    if (!is_usable_entity(node) || node->entity.is_blocked)
        end_block(node);
}
