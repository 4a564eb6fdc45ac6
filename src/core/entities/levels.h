/* A node's level for each backend, and the gate that caches them for the inline test. */
#ifndef CORE_ENTITIES_LEVELS_H
#define CORE_ENTITIES_LEVELS_H

#include "core/entities/node.h"

/* The rare halves of node_can_be_named, node_usable and node_accepts. */
void node_misnamed(const struct node *node, const struct node *other) __attribute__((cold));
bool node_usable_slowly(struct node *node, simtrack_node_kind kind);
bool node_accepts_slowly(struct node *node, simtrack_node_kind kind);
void node_set_verdict(struct node *node, const struct sink *sink, filter_verdict verdict);
/* Updates its verdicts for one of its names. */
void node_judge_name(struct node *node, const char *name);
/* Works out its levels and gate from its verdicts, and tells sinks of the change unless it is new. */
void node_apply_verdicts(struct node *node, bool is_new);
/* Judges all of its names, and applies the verdicts. */
void node_update_levels(struct node *node, bool is_new);
void node_update_gate(struct node *node);

/* Whether `node` can connect to or wait for `other`. */
static inline bool node_can_be_named(const struct node *node, const struct node *other)
{
    if (LIKELY(other->info.kind == SIMTRACK_NODE_ENTITY && other->partition->run == node->partition->run))
        return true;
    node_misnamed(node, other);
    return false;
}

/* Whether a call that names this node can go on. It reports a destroyed node or one of the wrong kind. */
ALWAYS_INLINE bool node_usable(struct node *node, simtrack_node_kind kind)
{
    return LIKELY(node) && (LIKELY(node->usable_kind == FAST_KIND(kind) && !node->partition->interrupted) ||
                            node_usable_slowly(node, kind));
}

/* The quick half of node_accepts. */
ALWAYS_INLINE bool node_takes_at_once(const struct node *node, simtrack_node_kind kind)
{
    return LIKELY(node && node->taking_kind == FAST_KIND(kind) && !node->partition->interrupted);
}

/* Whether an event call can go on. On a node that is filtered out it drops the state and shuts the gate. */
ALWAYS_INLINE bool node_accepts(struct node *node, simtrack_node_kind kind)
{
    return node_takes_at_once(node, kind) || (node && node_accepts_slowly(node, kind));
}

/* The same for objects, waits and groups, which an entity takes even when it is filtered out. */
ALWAYS_INLINE bool entity_follows(struct node *entity)
{
    return LIKELY(entity && entity->gate.tracing) && node_usable(entity, SIMTRACK_NODE_ENTITY);
}

#endif
