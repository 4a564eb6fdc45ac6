/* Turns a recording's events back into calls on a tracker. */
#ifndef REPLAY_PLAYER_H
#define REPLAY_PLAYER_H

#include "core/objects.h"
#include "replay/source.h"

/* What the players of one replay share. */
struct stage {
    simtrack_tracker *tracker;
    bool renumbers;       /* there are several recordings, whose ids would clash */
    bool is_one_run;      /* they share one hierarchy and one clock, and exported objects go on */
    GHashTable *movers;   /* live node to player, if it is one run */
    GHashTable *exported; /* token to handle */
    unsigned stopped_strands;
    uint64_t id_ranges, renamed_objects;
};

/* One recording. */
struct player {
    struct stage *stage;
    struct recording *recording;
    struct node *base;          /* stands for its root */
    uint64_t scale;             /* the replay's ticks in one of its own */
    GPtrArray *strands;         /* by partition */
    GHashTable *objects;        /* its id to handle */
    GHashTable *id_ranges;      /* by the high bits of its ids */
    struct ended_object *ended; /* a ring of those that ended last, if it has partitions */
    uint64_t ended_count, unseen_events;
    uint64_t late_events; /* scheduled for after the run's end */
};

enum strand_mode {
    STRAND_PLAYING,
    STRAND_SKIPPING,  /* a cut describes state that the tracker has already */
    STRAND_RESTATING, /* a cut builds state, out of the backends' sight */
};

/* One partition of a recording. */
struct strand {
    struct player *player;
    simtrack_tracker *partition; /* NULL until it is made */
    uint64_t first_tick;         /* of one that no cut of its parent's made, plus 1 */
    enum strand_mode mode;
    bool is_stopped;
    bool continues;               /* its parent's cut handed it its state */
    struct replay_node *filtered; /* whose cut is being played */
    bool loses_block;             /* that cut has ended the node's block, and not restated it */
    GArray *late_values;          /* restated, and held until the cut is over */
    GSequence *plans;             /* still to happen, in order. NULL until there is one */
    uint64_t plan_count;          /* ever */
    bool is_past_its_end;         /* its events now come from those plans */
};

/* player.c */
void player_init(struct player *player, struct stage *stage, struct recording *recording, struct node *base,
                 uint64_t scale);
void player_clear(struct player *player);
struct strand *player_strand(struct player *player, uint32_t partition);
/* The event's times must be in the replay's unit. */
void strand_play(struct strand *strand, const struct event *event);
/* Finds or makes the node. NULL after a refusal. */
struct node *player_node_anew(struct player *player, struct replay_node *node, simtrack_level ceiling);

static inline struct node *player_node(struct player *player, struct replay_node *node,
                                       simtrack_level ceiling)
{
    return LIKELY(node->live && !node->live->is_destroyed) ? node->live
                                                           : player_node_anew(player, node, ceiling);
}

/* A node that a recording only names is shown no more than its messages. */
#define NAMED_ONLY SIMTRACK_LEVEL_DEBUG

/* player_cuts.c */
void play_cut(struct strand *strand, const struct event *event);
void play_partition(struct strand *strand, const struct event *event);
void play_declaration(struct strand *strand, const struct event *event);
void hold_late_value(struct strand *strand, struct node *monitor, const struct event *event);
/* For an event that reaches back from a pause. A filter may have turned its node on since, with no cut. */
void reveal_if_stopped(const struct strand *strand, struct node *node);

/* player_objects.c */
uint64_t player_id(struct player *player, uint64_t id);
/* NULL if it is not live. */
struct object *player_object(struct player *player, uint64_t id, simtrack_object *handle);
void play_object(struct strand *strand, const struct event *event);
void play_object_args(struct strand *strand, struct node *entity, const struct event *event);
void play_object_end(struct strand *strand, struct node *entity, const struct event *event);
void play_stay(struct strand *strand, struct node *entity, const struct event *event);
void player_free_ended(struct player *player);

/* player_plans.c */
#define NOTHING_DUE UINT64_MAX
void play_plan(struct strand *strand, const struct event *event);
/* These two are for a strand that has `plans`. */
void plans_cross_off(struct strand *strand, const struct event *event);
void plans_forget_at_cut(struct strand *strand, const struct event *cut);
/* Once its source has ended: the tick of the next event that the run was too short for. It may be NULL. */
uint64_t plans_next_due(struct strand *strand);
void plans_take_next(struct strand *strand, struct event *event);
void stage_stop_keeping_plans(struct stage *stage);

#endif
