/* Entities, lanes and monitors: their place in the tree, their levels, and the state that a cut restates. */
#ifndef CORE_NODE_H
#define CORE_NODE_H

#include "core/tracker.h"

/* A slot of an entity, and the object that is in it. */
struct berth {
    simtrack_data word, *other_words;
    struct object *object; /* NULL while free */
    uint32_t next_free;
    bool in_bytes; /* as the entity was when the object entered */
};

/* A slot of a lane, and the activity that is in it. */
struct slot {
    simtrack_data word;
    simtrack_activity handle; /* the latest: a generation, the two bits below, and the slot's number */
    simtrack_slice slice;
    simtrack_data *other_words;
    union {
        struct slot *next_free;
        uint64_t busy_until; /* in a slot for spans and instants */
    };
};

/* The first is in every handle that a model gets, so that none is 0. */
#define SLOT_OPEN (UINT64_C(1) << 31)
#define SLOT_OWNS_MEMORY (UINT64_C(1) << 30)

static inline bool slot_is_open(const struct slot *slot)
{
    return slot->handle & SLOT_OPEN;
}

struct entity_state {
    uint64_t occupancy;
    uint64_t held; /* the part of it that objects account for */
    struct berth *berths;
    uint32_t berth_count, free_berth; /* equal if none is free */
    bool in_bytes, has_capacity, is_unknown;
    bool has_planned; /* ever; if not, its cuts need not search the timers */
    struct node *bandwidth;
    uint64_t capacity;
    GPtrArray *aliases, *connections;
    const simtrack_label *block_reason; /* NULL unless blocked */
    struct node *blocked_on;
};

struct lane_state {
    struct slot first;
    struct slot *free_slots;
    GPtrArray *slots;      /* all but the first, by number */
    GPtrArray *span_slots; /* in order of `busy_until` */
    simtrack_activity state;
};

struct monitor_state {
    double value;
    /* For one whose values arrive at the end of a window, and stand at its start. */
    uint64_t window, window_start, window_bytes;
    bool window_is_open;
};

/* What the fast path reads fills the first cache line. */
struct node {
    struct simtrack_gate gate;
    uint8_t fast_kind; /* FAST_KIND(kind) if only the first sink traces it and nothing is special, else 0 */
    bool has_level;    /* an occupancy or a value that a cut should restate */
    bool keeps_state;
    bool missed_events; /* so an exit or end with no known start is not the model's mistake */
    bool is_destroyed;
    simtrack_tracker *partition;
    simtrack_data word;
    union {
        struct entity_state entity;
        struct lane_state lane;
        struct monitor_state monitor;
    };
    simtrack_data *other_words;
    uint64_t traced_by; /* a bit per sink */
    simtrack_node info;
    uint8_t *levels; /* by sink */
    struct node *last_child, *previous_sibling;
    uint32_t name_repeats;
    uint32_t life; /* counts its destructions */
    uint8_t depth;
    bool passes_a_filter; /* at trace level, for some sink */
    uint8_t ceiling;      /* a replay's cap on its level; state is kept all the same */
};

#define FAST_KIND(kind) ((kind) + 1)

/* Nodes lie in blocks of this size and alignment, each of which starts with a node_block. */
#define NODE_BLOCK_SIZE ((uintptr_t)1 << 18)

struct node_block {
    simtrack_tracker *likely_partition; /* the one that made them */
};

static inline struct node *node_of(const simtrack_node *info)
{
    return info ? (struct node *)(void *)((char *)info - offsetof(struct node, info)) : NULL;
}

static inline struct node *node_parent(const struct node *node)
{
    return node_of(node->info.parent);
}

/* Calls a backend function that takes (stream, node, data, tick, ...). */
#define SINK_EVENT(sink, function, node, ...) \
    SINK_CALL(sink, function, &(node)->info, SINK_WORD(sink, node), (node)->partition->now, __VA_ARGS__)

/* The sinks that take this node's events now. */
static inline uint64_t node_sinks(const struct node *node)
{
    return node->traced_by & node->partition->recording;
}

/* tree.c */
struct tree *tree_new(void);
void tree_free(struct tree *tree);
struct node *tree_add_root(simtrack_tracker *partition);
/* Finds or makes the node at a path below `base`, with its level capped at `ceiling`. Never NULL. */
struct node *node_at(struct node *base, const char *path, simtrack_node_kind kind, const char *unit,
                     simtrack_level ceiling);
struct node *node_new(struct node *parent, const char *name, simtrack_node_kind kind, const char *unit);
void node_destroy(struct node *node, simtrack_node_kind kind);
/* The node and all below it that its partition owns, parents first. */
GPtrArray *node_subtree(struct node *node);
/* False if the entity has that name already. */
bool tree_add_alias(struct node *entity, const char *path);

/* gates.c */
bool node_usable_slowly(struct node *node, simtrack_node_kind kind);
bool node_accepts_slowly(struct node *node, simtrack_node_kind kind);
/* Whether `node` can connect to or wait for `other`. */
bool node_can_be_named(const struct node *node, const struct node *other);
void node_set_level(struct node *node, const struct sink *sink, simtrack_level level);
/* Works out its levels and gate from the filters, and tells sinks of the change unless it is new. */
void node_update_levels(struct node *node, bool is_new);
void node_update_gate(struct node *node);
/* The path and its alternatives, for filters. */
GPtrArray *node_names(const struct node *node);

static inline bool node_is_fast(const struct node *node, simtrack_node_kind kind)
{
    return node->fast_kind == FAST_KIND(kind) && node->partition->fast.ops;
}

/* Whether a call that names this node can go on. It reports a destroyed node or one of the wrong kind. */
static inline bool node_usable(struct node *node, simtrack_node_kind kind)
{
    return node && (node_is_fast(node, kind) || node_usable_slowly(node, kind));
}

/* Whether an event call can go on. On a node that is filtered out it drops the state and shuts the gate. */
static inline bool node_accepts(struct node *node, simtrack_node_kind kind)
{
    if (!node || !node->gate.events)
        return false;
    if (node_is_fast(node, kind))
        return true;
    if (LIKELY(node->keeps_state && node->info.kind == kind && !node->partition->interrupted))
        return true;
    return node_accepts_slowly(node, kind);
}

/* structure.c: makes sure that the sink has been told of the node since its last cut. */
void sink_declare_anew(struct sink *sink, struct node *node);
void sink_restate_connections(struct sink *sink, struct node *node);

static inline bool sink_knows(const struct sink *sink, const struct node *node)
{
    uint32_t id = node->info.id;
    return id / 8 < sink->declared->len && (sink->declared->data[id / 8] >> id % 8 & 1);
}

static inline void sink_declare(struct sink *sink, struct node *node)
{
    if (UNLIKELY(!sink_knows(sink, node)))
        sink_declare_anew(sink, node);
}

#endif
