#include "summary/channels.h"

#include "base/handshakes.h"

#define LANE_SUFFIX "::" HANDSHAKE_LANE

/* CHANNEL_STATES if it is none. */
static size_t state_called(const char *name)
{
    static const char *const names[] = {[CHANNEL_MOVING] = HANDSHAKE_MOVING,
                                        [CHANNEL_STALLED] = HANDSHAKE_STALLED,
                                        [CHANNEL_IDLE] = HANDSHAKE_IDLE,
                                        [CHANNEL_UNKNOWN] = HANDSHAKE_UNKNOWN};
    size_t state = 0;
    while (state < CHANNEL_STATES && strcmp(name, names[state]) != 0)
        state++;
    return state;
}

bool lane_is_channel(const struct lane_row *lane)
{
    if (!lane->activities || !g_str_has_suffix(lane->path, LANE_SUFFIX))
        return false;
    FOR_EACH_ITEM (const struct activity_row, row, lane->activities)
        if (state_called(row->name) == CHANNEL_STATES)
            return false;
    return true;
}

static void clear_channel(gpointer channel)
{
    g_free(((struct channel *)channel)->path);
}

static int most_stalled_then_busiest(gconstpointer a, gconstpointer b)
{
    const double *first = ((const struct channel *)a)->ticks, *second = ((const struct channel *)b)->ticks;
    size_t state = first[CHANNEL_STALLED] != second[CHANNEL_STALLED] ? CHANNEL_STALLED : CHANNEL_MOVING;
    return (first[state] < second[state]) - (first[state] > second[state]);
}

static void count_transfers(GArray *channels, const struct summary *summary)
{
    g_autoptr(GHashTable) monitors = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_ITEM (struct monitor_row, row, summary->monitors)
        g_hash_table_insert(monitors, (char *)row->path, row);
    FOR_EACH_ITEM (struct channel, channel, channels) {
        g_autofree char *counter = g_strconcat(channel->path, "::" HANDSHAKE_TRANSFERS, NULL);
        const struct monitor_row *transfers = g_hash_table_lookup(monitors, counter);
        channel->transfers = transfers ? transfers->increase : (double)NAN;
    }
}

GArray *list_channels(const struct summary *summary, bool is_ranked)
{
    GArray *channels = g_array_new(false, false, sizeof(struct channel));
    g_array_set_clear_func(channels, clear_channel);
    FOR_EACH_ITEM (const struct lane_row, lane, summary->lanes) {
        if (!lane_is_channel(lane))
            continue;
        struct channel channel = {.path = g_strndup(lane->path, strlen(lane->path) - strlen(LANE_SUFFIX)),
                                  .lane = lane->path};
        FOR_EACH_ITEM (const struct activity_row, row, lane->activities)
            channel.total += channel.ticks[state_called(row->name)] = (double)row->figures.ticks;
        g_array_append_val(channels, channel);
    }
    if (channels->len)
        count_transfers(channels, summary);
    if (is_ranked)
        list_sort(channels, most_stalled_then_busiest);
    return channels;
}
