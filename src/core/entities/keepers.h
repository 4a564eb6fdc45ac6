/* A keeper looks after what one kind of event leaves on a node: residents, waits, open activities. The
 * tracker and the entity manager reach the kinds of event only through these, and so name none of them. */
#ifndef CORE_ENTITIES_KEEPERS_H
#define CORE_ENTITIES_KEEPERS_H

#include "core/entities/node.h"

/* A cut ends what is open, or restates it. */
enum restatement { RESTATE_ENDS, RESTATE_STARTS };

/* Any function may be NULL. */
struct keeper {
    /* The node has just been allocated, and is all zeros. */
    void (*init)(struct node *node);
    /* It was destroyed and has been made again, and the sinks have been told of it. */
    void (*revive)(struct node *node);
    /* It has gained `name`, which filters may match; or, if that is NULL, it has come to life. */
    void (*named)(struct node *node, const char *name);
    /* It is filtered out and misses an event: drop its state, and tell no sink. */
    void (*forget)(struct node *node);
    /* It has missed events, and from now on takes them again. */
    void (*resume)(struct node *node);
    /* Tells one sink of the state, which does not change. */
    void (*restate)(struct node *node, struct sink *sink, enum restatement restatement);
    /* The sink's output for it ends here: tell it now of whatever would have come later. */
    void (*leave)(struct node *node, struct sink *sink);
    /* It has moved to a new partition. */
    void (*hand_over)(struct node *node);
    /* It is being destroyed: end what is open, as events, and make it ready for another life. */
    void (*destroy)(struct node *node);
    /* The run is ending. The first sets the flag if the clock must first move on by one tick. */
    void (*ask_for_a_tick)(struct node *node, bool *needs_a_tick);
    void (*run_out)(struct node *node);
    /* Adds the activities that are open. */
    void (*count_activities)(struct node *node, uint64_t *count);
    void (*free)(struct node *node);
    /* Its events reach every sink that traces anything, even from a node that is filtered out. */
    bool passes_filters;
};

static inline const struct keeper *const *keepers_of(const struct node *node)
{
    return node->partition->run->keepers[node->info.kind];
}

/* Calls `function` in each of a node's keepers. The node is the first of the arguments. */
#define KEEPERS_CALL(function, ...) \
    do { \
        for (const struct keeper *const *keeper = KEEPERS_OF_FIRST(__VA_ARGS__, 0); *keeper; keeper++) \
            if ((*keeper)->function) \
                (*keeper)->function(__VA_ARGS__); \
    } while (0)
#define KEEPERS_OF_FIRST(node, ...) keepers_of(node)

/* For a node that the sink does not trace, only the keepers that pass filters speak. */
static inline void keepers_restate(struct node *node, struct sink *sink, enum restatement restatement,
                                   bool is_traced)
{
    for (const struct keeper *const *keeper = keepers_of(node); *keeper; keeper++)
        if ((*keeper)->restate && (is_traced || (*keeper)->passes_filters))
            (*keeper)->restate(node, sink, restatement);
}

#endif
