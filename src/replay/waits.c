#include "replay/waits.h"

static simtrack_entity *entity_of(const struct recorded_node *node)
{
    return (simtrack_entity *)node->live;
}

static bool is_live_entity(const struct recorded_node *node)
{
    return node->kind == SIMTRACK_NODE_ENTITY && recorded_node_is_live(node);
}

/* Removes it. 0 if there is none. */
static simtrack_wait take(GHashTable *waits, uint64_t key)
{
    gpointer handle = waits ? g_hash_table_lookup(waits, GSIZE_TO_POINTER(key)) : NULL;
    if (handle)
        g_hash_table_remove(waits, GSIZE_TO_POINTER(key));
    return GPOINTER_TO_SIZE(handle);
}

/* The entity may have been destroyed since it began. */
static void end_if_open(G_GNUC_UNUSED gpointer key, gpointer handle, gpointer data)
{
    const struct recorded_node *node = data;
    if (playback_wait_is_open(node->live, GPOINTER_TO_SIZE(handle)))
        simtrack_wait_end(entity_of(node), GPOINTER_TO_SIZE(handle));
}

static void end_wait(struct strand *strand, struct recorded_node *node, uint64_t key)
{
    simtrack_wait handle = take(node->waits, key);
    if (key == BLOCK_KEY)
        simtrack_unblock(entity_of(node));
    else if (handle)
        simtrack_wait_end(entity_of(node), handle);
    else
        playback_mistake(strand->partition, "an end of a wait, but none with that key is open");
}

static simtrack_wait begin_anew(struct player *player, struct recorded_node *node,
                                const struct wait_event *wait)
{
    simtrack_entity *on[SIMTRACK_MAX_TARGETS];
    for (size_t i = 0; i < wait->on_count; i++)
        on[i] = player_other_entity(player, wait->on[i]);
    end_if_open(NULL, GSIZE_TO_POINTER(take(node->waits, wait->key)), node);
    return simtrack_wait_begin(entity_of(node), wait->kind, wait->on_count ? on : NULL, wait->on_count,
                               wait->reason);
}

static void begin_wait(struct strand *strand, struct recorded_node *node, const struct wait_event *wait)
{
    bool is_restated = node == strand->filtered;
    if (wait->key == BLOCK_KEY) {
        strand->doubts_block &= !is_restated;
        simtrack_block(entity_of(node), player_other_entity(strand->player, wait->on[0]), wait->reason);
        return;
    }
    simtrack_wait handle = is_restated ? take(strand->doubted_waits, wait->key) : 0;
    if (!playback_wait_is_open(node->live, handle))
        handle = begin_anew(strand->player, node, wait);
    if (!node->waits)
        node->waits = g_hash_table_new(NULL, NULL);
    /* With no backend to trace it there is no handle, and its end is still no mistake. */
    g_hash_table_insert(node->waits, GSIZE_TO_POINTER(wait->key),
                        GSIZE_TO_POINTER(handle ? handle : UINT64_MAX));
}

void play_wait(struct strand *strand, const struct event *event)
{
    if (event->kind == EVENT_WAIT)
        begin_wait(strand, event->node, &event->wait);
    else if (!strand->filtered)
        end_wait(strand, event->node, event->wait.key);
}

static void end_waits(struct recorded_node *node, GHashTable **waits, bool ends_block)
{
    if (is_live_entity(node) && ends_block)
        simtrack_unblock(entity_of(node));
    if (is_live_entity(node) && *waits)
        g_hash_table_foreach(*waits, end_if_open, node);
    g_clear_pointer(waits, g_hash_table_unref);
}

void waits_end_all(struct recorded_node *node)
{
    end_waits(node, &node->waits, true);
}

void waits_doubt(struct strand *strand, struct recorded_node *node)
{
    g_clear_pointer(&strand->doubted_waits, g_hash_table_unref);
    strand->doubted_waits = g_steal_pointer(&node->waits);
    strand->doubts_block = true;
}

void waits_end_doubted(struct strand *strand, struct recorded_node *node)
{
    end_waits(node, &strand->doubted_waits, strand->doubts_block);
    strand->doubts_block = false;
}
