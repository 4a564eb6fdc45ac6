/* What a reader gives to a replay: the calls of a run, the same in every format. */
#ifndef IMPORT_EVENT_H
#define IMPORT_EVENT_H

#include <simtrack/backend.h>

/* Beside each is the member of struct event that it fills in. */
enum event_kind {
    EVENT_TIME,       /* none: it only moves the clock, to the end of the run, say */
    EVENT_CLOCK_END,  /* none: the model's clock went no further; what follows was scheduled ahead */
    EVENT_NODE,       /* level: declares the node, again if need be */
    EVENT_DESTROY,    /* none */
    EVENT_ALIAS,      /* alias */
    EVENT_CAPACITY,   /* capacity */
    EVENT_CONNECT,    /* connected_to */
    EVENT_METADATA,   /* metadata, and no node */
    EVENT_LOG,        /* log */
    EVENT_OCCUPANCY,  /* occupancy */
    EVENT_ENTER,      /* move */
    EVENT_EXIT,       /* move */
    EVENT_LATE,       /* late */
    EVENT_VALUE,      /* value */
    EVENT_ADD,        /* add */
    EVENT_SAMPLE,     /* value */
    EVENT_BEGIN,      /* slice */
    EVENT_END,        /* slice */
    EVENT_INSTANT,    /* slice */
    EVENT_SPAN,       /* slice */
    EVENT_GROUP,      /* group */
    EVENT_WAIT,       /* wait */
    EVENT_WAIT_END,   /* wait, of which only the key */
    EVENT_OBJECT,     /* object; the node is its creator */
    EVENT_OBJECT_ARG, /* object_args */
    EVENT_OBJECT_END, /* object_end */
    EVENT_PLAN,       /* plan */
    EVENT_CUT,        /* cut; it has a node only for a FILTER or a PARTITION */
    EVENT_PARTITION,  /* partition; the node is its root */
};

#define EVENT_BIT(name) (1U << EVENT_##name)
/* Those that change what a cut restates of their node. */
#define EVENT_CHANGES \
    (EVENT_BIT(OCCUPANCY) | EVENT_BIT(ENTER) | EVENT_BIT(EXIT) | EVENT_BIT(VALUE) | EVENT_BIT(BEGIN) | \
     EVENT_BIT(END) | EVENT_BIT(WAIT) | EVENT_BIT(WAIT_END) | EVENT_BIT(ADD) | EVENT_BIT(LATE))
/* Those that are counted as the model's calls. */
#define EVENT_CALLS \
    (EVENT_CHANGES | EVENT_BIT(LOG) | EVENT_BIT(INSTANT) | EVENT_BIT(SPAN) | EVENT_BIT(GROUP) | \
     EVENT_BIT(SAMPLE) | EVENT_BIT(OBJECT) | EVENT_BIT(OBJECT_ARG) | EVENT_BIT(OBJECT_END))

/* A node as one run names it. */
struct recorded_node {
    const char *path; /* "" is the root */
    simtrack_node_kind kind;
    const char *unit;
    void *reader_data;
    /* The rest is the replay's. */
    struct node *live;
    struct strand *mover; /* that last changed its state */
    bool is_restated;
    GHashTable *waits; /* the handles of those that are open, by key; or NULL */
};

struct arg_list {
    const simtrack_arg *items;
    size_t count;
};

/* In these, ids of objects and groups are the run's own, and 0 is none. An `age` is for what a cut restates:
 * the ticks since it really began, or 0. */

struct move_event {
    uint64_t object, age;
    uint64_t amount;   /* if it has no object */
    bool exits_latest; /* an ENTER that is a simtrack_move */
    bool is_dropped;   /* an EXIT that the object's drop caused */
};

/* One whose ticks are its own, in the past or not. An enter or an exit has its tick in both. */
struct late_event {
    simtrack_late_kind kind;
    uint64_t object, since, until;
};

/* The key of simtrack_block's wait. Any other pairs an end with its begin, within one entity. */
#define BLOCK_KEY 0

struct wait_event {
    uint64_t key;
    simtrack_wait_kind kind;
    const char *reason;              /* or NULL */
    struct recorded_node *const *on; /* any may be NULL */
    size_t on_count;                 /* at most SIMTRACK_MAX_TARGETS; 1 for a block */
};

struct slice_event {
    const char *name; /* an END needs none, and has no group or object */
    uint64_t group, object;
    struct arg_list args;
    /* For a BEGIN and its END: a cell of the reader's, the same for both. The replay fills it, and zeroes it
     * at the end. It leaves the cell alone at an end in a cut, since a new partition's restatement needs it.
     */
    simtrack_activity *activity;
    uint64_t age;        /* of a BEGIN */
    uint64_t begin, end; /* of a SPAN, as is the next */
    bool is_clipped;
};

struct object_event {
    uint64_t id, parent, sequence, token, bytes, created;
    uint64_t family; /* or 0, if it follows from the rest */
    const char *kind;
    simtrack_origin origin;
    struct arg_list args;
};

struct object_end_event {
    uint64_t object, token;
    simtrack_outcome outcome;
};

struct plan_event {
    uint64_t due, object;
    simtrack_plan_kind kind;
    simtrack_outcome outcome; /* this and the token are for an END */
    uint64_t token;
};

struct cut_event {
    simtrack_cut_step step;
    simtrack_cut_reason reason;
    uint32_t partition; /* for a PARTITION: the new one */
    bool repeats_spans; /* it restates even those that came before it */
};

/* A reader sets `kind`, `tick`, `node` and the kind's own member. Pointers stay valid until the source's next
 * event. A node needs no EVENT_NODE before its first use. */
struct event {
    enum event_kind kind;
    uint64_t tick; /* in the run's own unit; never goes back within a partition */
    struct recorded_node *node;
    union {
        simtrack_level level;
        const char *alias;
        struct {
            uint64_t amount;
            bool in_bytes;
        } capacity;
        struct recorded_node *connected_to;
        struct {
            const char *key, *value;
        } metadata;
        struct {
            simtrack_level level;
            const char *text;
        } log;
        struct {
            uint64_t amount; /* or SIMTRACK_UNKNOWN_OCCUPANCY */
            bool is_stated;  /* no move led to it */
        } occupancy;
        struct move_event move;
        struct late_event late;
        struct {
            double number;
            uint64_t since; /* at most `tick` */
        } value;
        struct {
            double amount;
            double value; /* that it made, if `has_value` */
            bool has_value;
        } add;
        struct slice_event slice;
        struct {
            uint64_t id;
            const char *name;
        } group;
        struct wait_event wait;
        struct object_event object;
        struct {
            uint64_t object;
            struct arg_list args;
        } object_args;
        struct object_end_event object_end;
        struct plan_event plan;
        struct cut_event cut;
        struct {
            uint32_t index, parent;
        } partition;
    };
};

static inline bool event_is_among(const struct event *event, unsigned bits)
{
    return bits >> event->kind & 1;
}

/* Whether it stands for a call of the model's, unless a cut is restating it. */
static inline bool event_is_call(const struct event *event)
{
    return event_is_among(event, EVENT_CALLS) &&
           (event->kind != EVENT_OBJECT || !event->object.origin.restated);
}

/* Both formats number what a plan does in one series: an enter, an exit, and then an end with each outcome.
 */
static inline void plan_event_set_action(struct plan_event *plan, unsigned action)
{
    plan->kind = action < SIMTRACK_PLAN_END ? (simtrack_plan_kind)action : SIMTRACK_PLAN_END;
    plan->outcome = (simtrack_outcome)(action - plan->kind);
}

#endif
