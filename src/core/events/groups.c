#include "core/events/groups.h"

#include "core/entities/levels.h"
#include "core/tracker/mistakes.h"

void group_announce(struct node *entity, uint64_t group, const char *name)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, entity->partition, node_sinks(entity))
        SINK_EVENT(sink, group, entity, group, name);
}

simtrack_group(simtrack_group_new)(simtrack_entity *entity, const char *name)
{
    struct node *node = (struct node *)entity;
    if (!entity_follows(node) ||
        !text_is_valid(node->partition, node, "a group's name", name, SIMTRACK_MAX_NAME))
        return 0;
    uint64_t group = (uint64_t)node->partition->index << ID_RANGE_SHIFT | ++node->partition->group_count;
    group_announce(node, group, name);
    return group;
}
