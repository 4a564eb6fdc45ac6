/* What a replay knows of each recording that it plays, and of each partition in it. */
#ifndef REPLAY_PLAYER_H
#define REPLAY_PLAYER_H

#include "core/playback.h"
#include "import/recording.h"

/* Finds where the model's clock ended, in a run that has several sources. */
struct clock_end {
    size_t running; /* sources whose clocks may go on */
    uint64_t tick;  /* the furthest of the others */
};

/* What the players of one replay share. */
struct stage {
    simtrack_tracker *tracker;
    struct playback_terms terms;
    bool renumbers;       /* there are several recordings, whose ids would clash */
    bool is_one_run;      /* they share one hierarchy and one clock, and exported objects go on */
    GHashTable *movers;   /* live node to player, if it is one run */
    GHashTable *exported; /* token to handle */
    unsigned stopped_strands;
    struct clock_end clock_end; /* if it is one run */
    uint64_t id_ranges, renamed_objects;
};

/* One recording. */
struct player {
    struct stage *stage;
    struct recording *recording;
    const char *name;           /* of its root, if runs are side by side */
    struct node *base;          /* stands for its root */
    uint64_t scale;             /* the replay's ticks in one of its own */
    GPtrArray *strands;         /* by partition */
    GHashTable *objects;        /* its id to handle */
    GHashTable *id_ranges;      /* by the high bits of its ids */
    struct ended_object *ended; /* a ring of those that ended last, if it has partitions */
    uint64_t ended_count, unseen_events;
    struct clock_end clock_end;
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
    struct feed *feed;           /* that plays it, or NULL */
    simtrack_tracker *partition; /* NULL until it is made */
    uint64_t first_tick;         /* of one that no cut of its parent's made, plus 1 */
    enum strand_mode mode;
    bool is_stopped;
    bool is_past_clock_end;         /* what it still plays was scheduled ahead */
    bool continues;                 /* its parent's cut handed it its state */
    struct recorded_node *filtered; /* whose cut is being played */
    GHashTable *doubted_waits;      /* those of its waits that the cut has yet to restate, */
    bool doubts_block;              /* and whether its block is one */
    GArray *late_values;            /* restated, and held until the cut is over */
    struct agenda *agenda;          /* NULL until there is a plan */
    GArray *late_events; /* once its source has ended: those that its plans still owe, last first */
};

void player_init(struct player *player, struct stage *stage, struct recording *recording, struct node *base,
                 uint64_t scale);
void player_clear(struct player *player);
struct strand *player_strand(struct player *player, uint32_t partition);
/* Finds or makes the node. NULL after a refusal. */
struct node *player_node_anew(struct player *player, struct recorded_node *node, simtrack_level ceiling);

static inline bool recorded_node_is_live(const struct recorded_node *node)
{
    return node->live && !playback_is_destroyed(node->live);
}

static inline simtrack_tracker *partition_of(const struct node *node)
{
    return simtrack_entity_tracker((const simtrack_entity *)node);
}

static inline struct node *player_node(struct player *player, struct recorded_node *node,
                                       simtrack_level ceiling)
{
    return LIKELY(recorded_node_is_live(node)) ? node->live : player_node_anew(player, node, ceiling);
}

/* For an event that may outlast its node, and must not bring a destroyed one back to life. */
static inline struct node *player_node_as_it_is(struct player *player, struct recorded_node *node,
                                                simtrack_level ceiling)
{
    return node->live ? node->live : player_node_anew(player, node, ceiling);
}

/* An event's `age` in the replay's ticks, if a cut is restating the event. */
static inline uint64_t strand_age(const struct strand *strand, uint64_t age)
{
    uint64_t scaled;
    return strand->mode == STRAND_RESTATING && !__builtin_mul_overflow(age, strand->player->scale, &scaled)
               ? scaled
               : 0;
}

/* A node that a recording only names is shown no more than its messages. */
#define NAMED_ONLY SIMTRACK_LEVEL_DEBUG

/* One that an event names besides its own, or NULL. */
static inline simtrack_entity *player_other_entity(struct player *player, struct recorded_node *other)
{
    bool is_traced = other && !other->live && player->recording->omits_declarations;
    return other
               ? (simtrack_entity *)player_node(player, other, is_traced ? SIMTRACK_LEVEL_TRACE : NAMED_ONLY)
               : NULL;
}

#endif
