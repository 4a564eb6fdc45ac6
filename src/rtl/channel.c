/* A valid/ready channel, whose items are beats, and an AXI-Stream, whose items are packets. An item stays
 * from the first edge that offers it to the edge that takes the last of it. */
#include "rtl/handshake.h"
#include "rtl/items.h"

struct packet {
    struct rtl_item *item; /* NULL if there is none */
    uint64_t flow, beats, bytes;
};

struct channel {
    struct rtl_watcher watcher;
    struct rtl_handshake handshake;
    struct rtl_party *sender, *receiver;
    struct recorded_node *bytes, *packet_bytes;
    struct packet packet; /* that was offered last */
    GHashTable *paused;   /* those that others have come between, by flow */
};

static void start(struct rtl_watcher *watcher)
{
    struct channel *channel = (struct channel *)watcher;
    const struct rtl_spec *spec = &watcher->spec;
    struct rtl_output *output = watcher->output;
    struct rtl_party *from = spec->from ? rtl_party_at(watcher->waits, spec->from) : NULL;
    struct rtl_party *own = rtl_party_at(watcher->waits, spec->name);
    struct rtl_party *to = spec->to ? rtl_party_at(watcher->waits, spec->to) : NULL;
    watcher->place = own->node;
    if (from)
        RTL_PLAY(output, CONNECT, from->node, .connected_to = own->node);
    if (to)
        RTL_PLAY(output, CONNECT, own->node, .connected_to = to->node);
    /* The channel stands in for an end that is unknown. */
    channel->sender = from ? from : own;
    channel->receiver = to || !from ? to : own;
    g_autofree char *name = rtl_short_name(spec->name);
    rtl_handshake_start(&channel->handshake, watcher, 0, own->node, name);
    channel->paused = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (spec->protocol != RTL_STREAM)
        return;
    channel->bytes = rtl_counter(output, own->node, "bytes", "bytes");
    channel->packet_bytes = rtl_child(output, own->node, "packet_bytes", SIMTRACK_NODE_MONITOR, "bytes");
}

static uint64_t bytes_in_beat(const struct rtl_signal *signals)
{
    return signals[RTL_KEEP].width ? rtl_ones(&signals[RTL_KEEP]) : (signals[RTL_DATA].width + 7) / 8;
}

static void describe(const struct channel *channel, const char *name, uint64_t number)
{
    const struct rtl_watcher *watcher = &channel->watcher;
    if (channel->packet.item->object)
        rtl_arg(watcher->output, watcher->place, channel->packet.item->object,
                simtrack_arg_uint(name, number));
}

/* Packets with different ids or destinations may interleave. */
static void find_packet(struct channel *channel)
{
    const struct rtl_signal *signals = channel->handshake.signals;
    struct packet *packet = &channel->packet;
    uint64_t id = rtl_value(&signals[RTL_ID], 0), dest = rtl_value(&signals[RTL_DEST], 0);
    uint64_t flow = id << 32 ^ dest;
    if (packet->item && packet->flow == flow)
        return;
    if (packet->item && !packet->beats) {
        rtl_item_dismiss(packet->item, RTL_WITHDRAWN);
    } else if (packet->item) {
        struct packet *paused = g_new(struct packet, 1);
        *paused = *packet;
        g_hash_table_insert(channel->paused, GSIZE_TO_POINTER(paused->flow), paused);
    }
    const struct packet *resumed = g_hash_table_lookup(channel->paused, GSIZE_TO_POINTER(flow));
    if (resumed) {
        *packet = *resumed;
        g_hash_table_remove(channel->paused, GSIZE_TO_POINTER(flow));
        return;
    }
    *packet = (struct packet){rtl_item_admit(&channel->watcher, "packet", 0), flow, 0, 0};
    if (signals[RTL_ID].width)
        describe(channel, "id", id);
    if (signals[RTL_DEST].width)
        describe(channel, "dest", dest);
}

/* Whether it was the packet's last. */
static bool count_beat(struct channel *channel)
{
    const struct rtl_signal *signals = channel->handshake.signals;
    struct rtl_watcher *watcher = &channel->watcher;
    struct packet *packet = &channel->packet;
    uint64_t bytes = bytes_in_beat(signals);
    packet->beats++;
    packet->bytes += bytes;
    watcher->tally.beats++;
    rtl_add(watcher->output, channel->bytes, bytes);
    if (signals[RTL_LAST].width && rtl_level(&signals[RTL_LAST]) == RTL_LOW)
        return false;
    watcher->tally.packets++;
    describe(channel, "beats", packet->beats);
    describe(channel, "length", packet->bytes);
    RTL_PLAY(watcher->output, SAMPLE, channel->packet_bytes, .value.number = (double)packet->bytes);
    return true;
}

static gboolean lose_paused(G_GNUC_UNUSED gpointer flow, gpointer packet, G_GNUC_UNUSED gpointer unused)
{
    rtl_item_dismiss(((struct packet *)packet)->item, RTL_LOST);
    return true;
}

static void edge(struct rtl_watcher *watcher, G_GNUC_UNUSED unsigned clocks, bool in_reset)
{
    struct channel *channel = (struct channel *)watcher;
    struct rtl_handshake *handshake = &channel->handshake;
    struct packet *packet = &channel->packet;
    bool is_stream = watcher->spec.protocol == RTL_STREAM;
    watcher->is_steady = true;
    enum rtl_cycle cycle = rtl_handshake_edge(handshake, watcher, in_reset);
    if (rtl_is_offered(cycle) && is_stream)
        find_packet(channel);
    else if (rtl_is_offered(cycle) && !packet->item)
        packet->item = rtl_item_admit(watcher, "beat", bytes_in_beat(handshake->signals));
    rtl_stall_set(watcher->waits, &handshake->stall, cycle == RTL_STALLED ? channel->sender : NULL,
                  channel->receiver, handshake->stall_reason);
    if (cycle == RTL_MOVING && (!is_stream || count_beat(channel)))
        rtl_item_dismiss(g_steal_pointer(&packet->item), RTL_DELIVERED);
    else if (packet->item && (in_reset || (cycle == RTL_IDLE && !packet->beats)))
        rtl_item_dismiss(g_steal_pointer(&packet->item), in_reset ? RTL_LOST : RTL_WITHDRAWN);
    if (in_reset) {
        g_hash_table_foreach_remove(channel->paused, lose_paused, NULL);
        rtl_items_drop_unclaimed(watcher);
    }
}

static void clear(struct rtl_watcher *watcher)
{
    struct channel *channel = (struct channel *)watcher;
    g_hash_table_unref(channel->paused);
    g_free(channel->handshake.stall_reason);
}

const struct rtl_decoder rtl_channel_decoder = {sizeof(struct channel), start, edge, clear};
