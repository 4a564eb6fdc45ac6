/* A node is an entity, a lane or a monitor. The entity manager, which is this folder, owns them all. */
#ifndef CORE_ENTITIES_NODE_H
#define CORE_ENTITIES_NODE_H

#include "core/entities/filter_set.h"
#include "core/entities/state.h"
#include "core/tracker/sinks.h"

/* What the fast path reads fills the first cache line. */
struct node {
    struct simtrack_gate gate;
    uint8_t fast_kind;   /* FAST_KIND(kind) if only the first sink traces it and nothing is special, else 0 */
    uint8_t usable_kind; /* FAST_KIND(kind) unless it is destroyed */
    uint8_t taking_kind; /* the same if it `keeps_state` */
    bool has_level;      /* an occupancy or a value that a cut should restate */
    bool is_plain_entity; /* it keeps state, with a known occupancy and no bandwidth */
    simtrack_tracker *partition;
    simtrack_data word;
    union {
        struct entity_state entity;
        struct lane_state lane;
        struct monitor_state monitor;
    };
    simtrack_data second_word;
    uint64_t traced_by; /* a bit per sink */
    simtrack_node info;
    simtrack_data *other_words;
    uint8_t *levels;          /* by sink */
    filter_verdict *verdicts; /* by sink; NULL until a filter matches it */
    struct node *last_child, *previous_sibling;
    /* The same list, of only those that have been alive in the parent's present life. */
    struct node *last_recent_child, *previous_recent;
    uint32_t life; /* counts its destructions */
    uint8_t depth;
    bool keeps_state, is_destroyed;
    bool missed_events;   /* so an exit or end with no known start is not the model's mistake */
    bool is_recent;       /* it is in the list of recent children */
    bool passes_a_filter; /* at trace level, for some sink */
    bool has_timers;      /* ever; if not, its cuts need not search them */
    uint8_t ceiling;      /* a replay's cap on its level; state is kept all the same */
};

/* What a gate's `tracing` lets through a filter: objects and waits, or objects' stays too. */
enum { TRACING_OBJECTS = 1, TRACING_STAYS };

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

/* Each node counts its slots' generations from elsewhere, so a handle given to the wrong node is caught. */
static inline uint64_t node_first_handle(const struct node *node, uint32_t slot)
{
    return (uint64_t)(node->info.id * 0x9e3779b1U) << 32 | slot;
}

/* For sorting an array of pointers to nodes. */
static inline int nodes_by_creation(gconstpointer a, gconstpointer b)
{
    uint32_t first = (*(struct node *const *)a)->info.id, second = (*(struct node *const *)b)->info.id;
    return (first > second) - (first < second);
}

/* Calls a backend function that takes (stream, node, data, tick, ...). */
#define SINK_EVENT(sink, function, node, ...) \
    SINK_CALL(sink, function, &(node)->info, SINK_WORD(sink, node), (node)->partition->now, __VA_ARGS__)

#define TOLD_EVENT(function, node, ...) \
    TOLD_CALL(function, &(node)->info, TOLD_WORD(node), teller->now, __VA_ARGS__)
/* The same for each sink that takes the node's events now. */
#define NODE_EVENT(function, node, ...) \
    TELL_SINKS((node)->partition, node_sinks(node), TOLD_EVENT(function, node, __VA_ARGS__))

/* Interns `text` while there is room, and otherwise describes it in `scratch`. NULL after a mistake. */
ALWAYS_INLINE const simtrack_label *node_label(const struct node *node, const char *what, const char *text,
                                               simtrack_label *scratch)
{
    const simtrack_label *label = label_if_recent(&node->partition->labels, text);
    return LIKELY(label) ? label : label_for_text(node, what, text, scratch);
}

/* The sinks that take this node's events now. */
static inline uint64_t node_sinks(const struct node *node)
{
    return node->traced_by & node->partition->recording;
}

/* The same for what was scheduled, which may outlast the node. */
static inline uint64_t live_node_sinks(const struct node *node)
{
    return UNLIKELY(!node->usable_kind) ? 0 : node_sinks(node);
}

static inline void node_set_level(struct node *node, const struct sink *sink, simtrack_level level)
{
    node->levels[sink->index] = (uint8_t)level;
    node->traced_by &= ~sink->bit;
    if (level == SIMTRACK_LEVEL_TRACE)
        node->traced_by |= sink->bit;
}

#endif
