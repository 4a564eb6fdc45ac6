/* An AXI4 or AXI4-Lite port: its five channels, and who waits for whom on them. */
#include "base/paths.h"
#include "rtl/transactions.h"

struct direction {
    struct rtl_transactions transactions; /* whose `port` is NULL if the port lacks this direction */
    struct rtl_expectation response, data;
    bool lacked_data;
};

struct port {
    struct rtl_watcher watcher;
    struct rtl_party *master, *slave;
    struct rtl_handshake channels[RTL_CHANNEL_COUNT];
    struct direction directions[2]; /* reads, then writes */
    guint upstream_ports;
};

static struct rtl_party *end_of(struct rtl_watcher *watcher, const char *path, const char *stand_in)
{
    g_autoptr(GString) own = g_string_new(watcher->spec.name);
    path_append(own, stand_in);
    return rtl_party_at(watcher->waits, path ? path : own->str);
}

static struct rtl_handshake *start_channel(struct port *port, enum rtl_channel channel, const char *port_name)
{
    struct rtl_watcher *watcher = &port->watcher;
    const char *own_name = rtl_channel_names[channel];
    g_autofree char *name = g_strconcat(port_name, " ", own_name, NULL);
    rtl_handshake_start(&port->channels[channel], watcher, channel,
                        rtl_child(watcher->output, watcher->place, own_name, SIMTRACK_NODE_ENTITY, NULL),
                        name);
    return &port->channels[channel];
}

static void start_direction(struct port *port, bool are_writes, const char *name)
{
    struct direction *direction = &port->directions[are_writes];
    struct rtl_transactions *all = &direction->transactions;
    *all = (struct rtl_transactions){.port = &port->watcher, .are_writes = are_writes};
    all->address = start_channel(port, are_writes ? RTL_AW : RTL_AR, name);
    all->data = are_writes ? start_channel(port, RTL_W, name) : NULL;
    all->response = start_channel(port, are_writes ? RTL_B : RTL_R, name);
    rtl_transactions_start(all);
    direction->response.reason = g_strconcat(name, are_writes ? " awaits b" : " awaits r", NULL);
    direction->data.reason = g_strconcat(name, " awaits w", NULL);
}

static void start(struct rtl_watcher *watcher)
{
    struct port *port = (struct port *)watcher;
    const struct rtl_spec *spec = &watcher->spec;
    port->master = end_of(watcher, spec->from, "master");
    watcher->place = rtl_entity(watcher->output, spec->name);
    port->slave = end_of(watcher, spec->to, "slave");
    RTL_PLAY(watcher->output, CONNECT, port->master->node, .connected_to = watcher->place);
    RTL_PLAY(watcher->output, CONNECT, watcher->place, .connected_to = port->slave->node);
    g_autofree char *name = rtl_short_name(spec->name);
    if (spec->signals[RTL_AR][RTL_VALID].width)
        start_direction(port, false, name);
    if (spec->signals[RTL_AW][RTL_VALID].width)
        start_direction(port, true, name);
}

static void meet_upstream(struct port *port)
{
    const GPtrArray *upstream = port->watcher.upstream;
    for (; port->upstream_ports < upstream->len; port->upstream_ports++) {
        struct port *other = upstream->pdata[port->upstream_ports];
        for (size_t i = 0; i < G_N_ELEMENTS(port->directions); i++)
            if (port->directions[i].transactions.port && other->directions[i].transactions.port)
                g_ptr_array_add(port->directions[i].transactions.upstream,
                                &other->directions[i].transactions);
    }
}

static void set_stall(struct port *port, struct rtl_handshake *channel, struct rtl_party *sender,
                      enum rtl_role senders_role, struct rtl_party *receiver, enum rtl_role receivers_role)
{
    struct rtl_waits *waits = port->watcher.waits;
    struct rtl_party *waiter = channel->cycle == RTL_STALLED ? rtl_role(waits, sender, senders_role) : NULL;
    rtl_stall_set(waits, &channel->stall, waiter, waiter ? rtl_role(waits, receiver, receivers_role) : NULL,
                  channel->stall_reason);
}

/* A slave that refuses a request while the master refuses its responses, or owes it data, is not at fault.
 * That lasts through a lone transfer, as when the master takes or gives one beat in four. */
static void set_waits(struct port *port, struct direction *direction)
{
    struct rtl_waits *waits = port->watcher.waits;
    struct rtl_transactions *all = &direction->transactions;
    const struct rtl_handshake *response = all->response;
    bool is_refused = response->cycle == RTL_STALLED ||
                      (response->cycle == RTL_MOVING && response->last_cycle == RTL_STALLED);
    bool lacks_data = rtl_transactions_lack_data(all) && all->data->cycle == RTL_IDLE;
    bool is_short_of_data = lacks_data || (direction->lacked_data && all->data->cycle == RTL_MOVING);
    direction->lacked_data = lacks_data;

    enum rtl_role excuse = is_refused ? RTL_RESPONSES : RTL_ITSELF;
    set_stall(port, all->address, port->master, RTL_ITSELF, port->slave,
              is_short_of_data && !is_refused ? RTL_WRITE_DATA : excuse);
    if (all->data)
        set_stall(port, all->data, port->master, RTL_ITSELF, port->slave, excuse);
    set_stall(port, all->response, port->slave, RTL_RESPONSES, port->master, RTL_RESPONSES);

    if (is_short_of_data)
        rtl_expect(waits, &direction->data, rtl_role(waits, port->slave, RTL_WRITE_DATA),
                   rtl_role(waits, port->master, RTL_WRITE_DATA));
    else
        rtl_expect_no_more(waits, &direction->data);
    if (all->open.length && response->cycle == RTL_IDLE && !is_short_of_data)
        rtl_expect(waits, &direction->response, port->master, port->slave);
    else
        rtl_expect_no_more(waits, &direction->response);
}

static void edge(struct rtl_watcher *watcher, G_GNUC_UNUSED unsigned clocks, bool in_reset)
{
    struct port *port = (struct port *)watcher;
    meet_upstream(port);
    watcher->is_steady = true;
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++)
        if (port->channels[channel].entity)
            rtl_handshake_edge(&port->channels[channel], watcher, in_reset);
    for (size_t i = 0; i < G_N_ELEMENTS(port->directions); i++) {
        if (!port->directions[i].transactions.port)
            continue;
        rtl_transactions_edge(&port->directions[i].transactions);
        set_waits(port, &port->directions[i]);
    }
}

static void clear(struct rtl_watcher *watcher)
{
    struct port *port = (struct port *)watcher;
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++)
        g_free(port->channels[channel].stall_reason);
    for (size_t i = 0; i < G_N_ELEMENTS(port->directions); i++) {
        rtl_transactions_clear(&port->directions[i].transactions);
        g_free(port->directions[i].response.reason);
        g_free(port->directions[i].data.reason);
    }
}

const struct rtl_decoder rtl_axi_decoder = {sizeof(struct port), start, edge, clear};
