/* What each kind of event offers the rest of the core, and a replay. */
#ifndef CORE_EVENTS_H
#define CORE_EVENTS_H

#include "core/node.h"

/* A cut ends what is open, or restates it. */
enum restatement { RESTATE_ENDS, RESTATE_STARTS };

/* args.c */
bool args_are_valid(const struct node *node, const simtrack_arg *args, size_t count);
/* One allocation, strings included, after `offset` bytes that are the caller's. */
void *args_copy(size_t offset, const simtrack_arg *args, size_t count);
/* NULL gives NULL. Free it with g_free. */
const simtrack_annotations *annotations_copy(const simtrack_annotations *annotations);

/* occupancy.c */
#define MAX_OCCUPANCY ((uint64_t)INT64_MAX)
void entity_move(struct node *entity, uint64_t amount, bool entering);
/* Reports an enter that would overflow as a mistake. */
bool entity_has_room(struct node *entity, uint64_t amount);
/* Says what the occupancy is, or that it is unknown, without a move. */
void entity_state_occupancy(struct node *entity, uint64_t occupancy);
/* Empties it: as events, or silently, leaving the occupancy unknown. */
void entity_clear(struct node *entity, bool silently);
void entity_restate(struct node *entity, struct sink *sink, enum restatement restatement);

static inline uint64_t entity_shown_occupancy(const struct node *entity)
{
    return entity->entity.is_unknown ? SIMTRACK_UNKNOWN_OCCUPANCY : entity->entity.occupancy;
}

/* stays.c */
struct stay;
/* A model's enter or exit, by the general way. */
void stay_call(struct node *entity, simtrack_object handle, bool entering);
/* The same, with an object, on an entity for which fast_partition gave `partition`. */
void stay_enter_quickly(struct node *entity, simtrack_object handle, const simtrack_tracker *partition);
void stay_exit_quickly(struct node *entity, simtrack_object handle, const simtrack_tracker *partition);
/* For these two the entity has accepted the event, and the object is locked. */
void entity_pass(struct node *entity, struct object *object, bool entering);
void stay_end(struct object *object, struct stay *stay);
void stays_clear(struct node *entity, bool silently);
void stays_restate(struct node *entity, struct sink *sink, enum restatement restatement);
void stays_free(struct node *entity);

/* blocks.c */
void block_end(struct node *entity);
void block_restate(struct node *entity, struct sink *sink, enum restatement restatement);

/* lanes.c */
void lane_init(struct node *lane);
/* Keeps what is valid of `details`, and tells the sinks of its object. Returns `storage`, or NULL if empty.
 */
const simtrack_annotations *lane_annotate(struct node *lane, const simtrack_details *details,
                                          simtrack_annotations *storage);
void lane_end_state(struct node *lane);
simtrack_activity lane_begin(struct node *lane, const simtrack_label *name,
                             const simtrack_annotations *annotations);
struct slot *lane_add_slot(struct node *lane);
void lane_clear(struct node *lane, bool silently);
void lane_restate(struct node *lane, struct sink *sink, enum restatement restatement);
uint64_t lane_open_count(struct node *lane);
void group_announce(struct node *entity, uint64_t group, const char *name);

/* spans.c */
struct span;
void lane_span(struct node *lane, simtrack_slice slice, uint64_t end);
void lane_instant(struct node *lane, const simtrack_label *name, const simtrack_annotations *annotations);
/* `again` is for a sink that starts afresh, and has lost what it was told before. */
void span_restate(struct span *span, struct sink *sink, bool again);
void span_free(struct span *span);

/* monitors.c */
void monitor_set(struct node *monitor, double value, uint64_t since);
void monitor_tell(struct node *monitor, struct sink *sink, double value, uint64_t since);
void monitor_restate(struct node *monitor, struct sink *sink);

/* bandwidth.c */
void bandwidth_attach(struct node *entity);
void bandwidth_add(struct node *monitor, uint64_t bytes);
/* Its entity has missed an event, so the open window's bytes are unknown. */
void bandwidth_forget(struct node *monitor);
/* Its entity counts again: a short window runs from now to the start of the next. */
void bandwidth_restart(struct node *monitor);
void bandwidth_window_ended(struct node *monitor);
/* For output that ends here, and so will never get the open window's value. */
void bandwidth_state_so_far(struct node *monitor, struct sink *sink);
/* Whether bytes have entered a window that has no length yet. */
bool bandwidth_needs_a_tick(const struct node *monitor);
/* Writes the last, partial window. */
void bandwidth_finish(struct node *monitor);

/* cuts.c */
/* Starts or stops each sink as its window and the pause demand. */
void cuts_apply_windows(simtrack_tracker *partition);
void cuts_apply_requests(simtrack_tracker *partition);
/* Changes a node's level to or from trace. */
void cut_node(struct node *node, struct sink *sink, simtrack_level level);
/* The two halves of a move into a new partition: call them before and after the nodes change hands. */
void cut_subtree_out(struct node *root, const GPtrArray *nodes, uint32_t new_index);
void cut_subtree_in(simtrack_tracker *partition);
/* The end of the time that the sink records, as far as is known now. */
uint64_t sink_record_limit(const struct sink *sink);

/* timers.c */
enum timer_kind { TIMER_WINDOW, TIMER_ENTER, TIMER_EXIT, TIMER_OBJECT_END, TIMER_SPAN };

struct timer {
    uint64_t tick, order;
    enum timer_kind kind;
    uint32_t life; /* the node's, when this was scheduled */
    struct node *node;
    union {
        struct object *object; /* may be NULL */
        struct span *span;
    };
};

void timer_add(simtrack_tracker *partition, struct timer timer);
/* Hands over the timers of nodes that have changed partition. */
void timers_move(simtrack_tracker *from, simtrack_tracker *to);
void timers_update_due(simtrack_tracker *partition);
/* Moves the clock on, through every timer and edge of a window on the way. */
void time_advance(simtrack_tracker *partition, uint64_t tick);
/* Reports a tick that is past the limit, or before `earliest`, as a mistake. */
bool tick_is_valid(const simtrack_tracker *partition, const struct node *node, const char *what,
                   uint64_t tick, uint64_t earliest);

/* plans.c. For the first two the object, if there is one, is locked. */
void plan_add(struct node *entity, struct object *object, enum timer_kind kind, uint64_t due);
/* Tells those of `sinks` that will get the event, and fills in the plan's object for each. */
void plan_tell(struct node *entity, struct object *object, simtrack_plan plan, uint64_t sinks);
/* For a cut of one node, or of all if `only` is NULL. A timer that is no plan is passed over. */
void plan_restate(const struct timer *timer, struct sink *sink, const struct node *only);

/* An object ends whatever the level of the entity that ends it, so a filter's cut leaves that plan alone. */
static inline bool plan_is_restated(const struct node *entity, simtrack_plan_kind kind,
                                    const struct node *only)
{
    return !only || (entity == only && kind != SIMTRACK_PLAN_END);
}

#endif
