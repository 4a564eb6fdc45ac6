/* What a recording says is scheduled. Each plan is followed by its event, unless the run ended first. */
#include "replay/player.h"

struct pending {
    simtrack_plan plan; /* without its object */
    struct replay_node *node;
    uint64_t object, order;
    uint32_t life; /* the node's, when it was scheduled */
};

static int by_schedule(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    const struct pending *first = a, *second = b;
    if (first->plan.due != second->plan.due)
        return first->plan.due < second->plan.due ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

static GSequenceIter *first_of(const struct strand *strand)
{
    return g_sequence_get_begin_iter(strand->plans);
}

/* NULL past the last. */
static const struct pending *pending_at(GSequenceIter *place)
{
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

static bool is_void(const struct pending *pending)
{
    return pending->plan.kind != SIMTRACK_PLAN_END && pending->life != pending->node->live->life;
}

/* To the sink that a cut restates it for or, as news, to all. */
static void tell(struct player *player, const struct pending *pending, const struct sink *sink)
{
    struct node *entity = pending->node->live;
    simtrack_object handle;
    struct object *object = pending->object ? player_object(player, pending->object, &handle) : NULL;
    if (pending->object && !object)
        return;
    if (object)
        object_lock(entity->partition, object);
    plan_tell(entity, object, pending->plan, sink ? sink->bit : UINT64_MAX);
    if (object && !sink)
        object_note_use(entity->partition, object);
    if (object)
        object_unlock(object);
}

static void restate(void *strands, struct sink *sink, const struct node *entity)
{
    for (guint i = 0; i < ((GPtrArray *)strands)->len; i++) {
        const struct strand *strand = ((GPtrArray *)strands)->pdata[i];
        const struct pending *pending;
        for (GSequenceIter *at = first_of(strand); (pending = pending_at(at)); at = g_sequence_iter_next(at))
            if (pending->node->live->partition == sink->partition &&
                pending->plan.due >= sink->partition->now && !is_void(pending) &&
                plan_is_restated(pending->node->live, pending->plan.kind, entity))
                tell(strand->player, pending, sink);
    }
}

static void start_keeping_plans(struct strand *strand)
{
    struct run *run = strand->player->stage->tracker->run;
    if (!run->replayed_plans.self)
        run->replayed_plans = (struct replayed_plans){g_ptr_array_new(), restate};
    g_ptr_array_add(run->replayed_plans.self, strand);
    strand->plans = g_sequence_new(g_free);
}

void stage_stop_keeping_plans(struct stage *stage)
{
    struct run *run = stage->tracker->run;
    if (run->replayed_plans.self)
        g_ptr_array_unref(run->replayed_plans.self);
    run->replayed_plans = (struct replayed_plans){0};
}

void play_plan(struct strand *strand, const struct event *event)
{
    struct node *entity = player_node(strand->player, event->node, SIMTRACK_LEVEL_TRACE);
    if (!entity || !partition_ready(entity->partition))
        return;
    entity->entity.has_planned = true;
    /* A filter's cut restates a stay but not its object's end, which must still come after. */
    uint64_t rank = strand->filtered ? 0 : UINT64_C(1) << 63;
    struct pending pending = {
        .plan = {.due = event->end, .kind = event->plan, .outcome = event->outcome, .token = event->token},
        .node = event->node,
        .object = event->object,
        .order = rank | strand->plan_count++,
        .life = entity->life};
    if (strand->mode == STRAND_PLAYING)
        tell(strand->player, &pending, NULL);
    if (!strand->plans)
        start_keeping_plans(strand);
    g_sequence_insert_sorted(strand->plans, g_memdup2(&pending, sizeof pending), by_schedule, NULL);
}

static bool is_move(const struct event *event)
{
    return event->kind == EVENT_ENTER || event->kind == EVENT_EXIT || event->kind == EVENT_OBJECT_END ||
           (event->kind == EVENT_OCCUPANCY && !event->flag);
}

static enum event_kind event_for(const simtrack_plan *plan)
{
    if (plan->kind == SIMTRACK_PLAN_END)
        return EVENT_OBJECT_END;
    return plan->kind == SIMTRACK_PLAN_ENTER ? EVENT_ENTER : EVENT_EXIT;
}

static bool fulfils(const struct event *event, const struct pending *pending)
{
    if (event->node != pending->node)
        return false;
    if (event->kind == EVENT_OCCUPANCY)
        return !pending->object;
    return event->kind == event_for(&pending->plan) && event->object == pending->object;
}

/* An object's end first takes it out of whatever it is inside. */
static bool leads_up_to(const struct event *event, const struct pending *pending)
{
    return event->kind == EVENT_EXIT && pending->plan.kind == SIMTRACK_PLAN_END &&
           event->object == pending->object;
}

static void drop_plans_before(const struct strand *strand, uint64_t tick)
{
    for (const struct pending *first; (first = pending_at(first_of(strand))) && first->plan.due < tick;)
        g_sequence_remove(first_of(strand));
}

void plans_cross_off(struct strand *strand, const struct event *event)
{
    drop_plans_before(strand, event->tick);
    if (strand->mode != STRAND_PLAYING || strand->is_past_its_end || !is_move(event))
        return;
    const struct pending *pending;
    for (GSequenceIter *at = first_of(strand); (pending = pending_at(at)) && pending->plan.due == event->tick;
         at = g_sequence_iter_next(at)) {
        if (leads_up_to(event, pending))
            return;
        if (fulfils(event, pending)) {
            g_sequence_remove(at);
            return;
        }
    }
    /* A tick's plans come before the model's own moves, so those that are left had no effect. */
    drop_plans_before(strand, event->tick + 1);
}

static bool is_ended_by(const struct event *cut, const struct pending *pending)
{
    if (cut->cut_reason == SIMTRACK_CUT_FILTER && cut->node)
        return pending->node == cut->node && pending->plan.kind != SIMTRACK_PLAN_END;
    if (cut->cut_reason != SIMTRACK_CUT_PARTITION || !cut->node || !cut->node->live)
        return true;
    const struct node *node = pending->node->live;
    while (node && node != cut->node->live)
        node = node_parent(node);
    return node;
}

void plans_forget_at_cut(struct strand *strand, const struct event *cut)
{
    for (GSequenceIter *at = first_of(strand), *next; pending_at(at); at = next) {
        next = g_sequence_iter_next(at);
        if (is_ended_by(cut, pending_at(at)))
            g_sequence_remove(at);
    }
}

/* Where calls are missing, the plans alone would give a wrong occupancy. */
static bool ends_with_its_run(const struct strand *strand)
{
    const struct recording *recording = strand->player->recording;
    return recording->holds_last_call && !recording->refusal && !strand->is_stopped &&
           strand->mode == STRAND_PLAYING &&
           !(recording->caveats & (SIMTRACK_CAVEAT_DAMAGED | SIMTRACK_CAVEAT_DROPPED));
}

uint64_t plans_next_due(struct strand *strand)
{
    const struct pending *pending = NULL;
    while (strand && strand->plans && ends_with_its_run(strand) && (pending = pending_at(first_of(strand))) &&
           is_void(pending))
        g_sequence_remove(first_of(strand));
    return pending ? pending->plan.due : NOTHING_DUE;
}

void plans_take_next(struct strand *strand, struct event *event)
{
    const struct pending *pending = pending_at(first_of(strand));
    *event = (struct event){.kind = event_for(&pending->plan),
                            .tick = pending->plan.due,
                            .node = pending->node,
                            .object = pending->object,
                            .amount = 1,
                            .outcome = pending->plan.outcome,
                            .token = pending->plan.token};
    g_sequence_remove(first_of(strand));
    strand->is_past_its_end = true;
    strand->player->late_events++;
}
