#include "rtl/transactions.h"

#define MAX_OPEN 4096U
#define MAX_EARLY_BEATS 65536U

enum { BURST_FIXED, BURST_INCR, BURST_WRAP };
enum { RESPONSE_SLVERR = 2 };

struct rtl_transaction {
    GList link;
    uint64_t object, id, address;
    uint32_t beats, bytes;
    uint32_t beats_done, strobed_bytes, response;
    uint32_t forwarded_bytes; /* by the transactions that it gave rise to */
};

void rtl_transactions_start(struct rtl_transactions *all)
{
    struct rtl_output *output = all->port->output;
    all->outstanding =
        rtl_child(output, all->port->place, all->are_writes ? "writes" : "reads", SIMTRACK_NODE_ENTITY, NULL);
    all->out_of_order = rtl_counter(output, all->outstanding, "out_of_order", "");
    all->errors = rtl_counter(output, all->outstanding, "errors", "");
    all->upstream = g_ptr_array_new();
}

void rtl_transactions_clear(struct rtl_transactions *all)
{
    while (all->open.length)
        g_free(g_queue_pop_head_link(&all->open)->data);
    g_queue_clear(&all->lacking_data);
    g_queue_clear(&all->early_beats);
    g_clear_pointer(&all->upstream, g_ptr_array_unref);
}

bool rtl_transactions_lack_data(const struct rtl_transactions *all)
{
    return all->lacking_data.length && all->lacking_data.head->data != all->offered;
}

static void describe(const struct rtl_transactions *all, const struct rtl_transaction *one, simtrack_arg arg)
{
    rtl_arg(all->port->output, all->outstanding, one->object, arg);
}

/* Makes `one`, or none, the transaction that stays in the channel. */
static void hold(const struct rtl_transactions *all, const struct rtl_handshake *channel,
                 struct rtl_transaction **held, struct rtl_transaction *one)
{
    if (*held && *held != one)
        rtl_exit(all->port->output, channel->entity, (*held)->object);
    if (one && *held != one)
        rtl_enter(all->port->output, channel->entity, one->object);
    *held = one;
}

static void retire(struct rtl_transactions *all, struct rtl_transaction *one, bool is_dropped)
{
    if (all->data && all->held_data == one)
        hold(all, all->data, &all->held_data, NULL);
    if (all->held_response == one)
        hold(all, all->response, &all->held_response, NULL);
    struct recorded_node *place = all->offered == one ? all->address->entity : all->outstanding;
    rtl_exit(all->port->output, place, one->object);
    rtl_end(all->port->output, place, one->object, is_dropped);
    if (all->offered == one)
        all->offered = NULL;
    g_queue_remove(&all->lacking_data, one);
    g_queue_unlink(&all->open, &one->link);
    g_free(one);
}

/* ---- Addresses */

static bool agree_in_low_bits(uint64_t a, uint64_t b, const struct rtl_transactions *one_port,
                              const struct rtl_transactions *other_port, enum rtl_field field)
{
    uint32_t width = MIN(one_port->address->signals[field].width, other_port->address->signals[field].width);
    return !((a ^ b) & (width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX));
}

/* The one upstream whose next bytes these are. NULL if there is none, or it could be either of two. */
static struct rtl_transaction *find_parent(const struct rtl_transactions *all,
                                           const struct rtl_transaction *child, bool heeds_id,
                                           bool *is_ambiguous)
{
    struct rtl_transaction *found = NULL;
    const struct rtl_transactions *found_at = NULL;
    for (guint i = 0; i < all->upstream->len; i++) {
        const struct rtl_transactions *port = all->upstream->pdata[i];
        for (const GList *link = port->open.head; link; link = link->next) {
            struct rtl_transaction *one = link->data;
            if (one->forwarded_bytes >= one->bytes || !port->address->signals[RTL_ADDR].width ||
                !agree_in_low_bits(one->address + one->forwarded_bytes, child->address, port, all,
                                   RTL_ADDR) ||
                (heeds_id && !agree_in_low_bits(one->id, child->id, port, all, RTL_ID)))
                continue;
            *is_ambiguous =
                found && (found_at != port || found->address != one->address || found->id != one->id);
            if (*is_ambiguous)
                return NULL;
            found = found ? found : one;
            found_at = port;
        }
    }
    return found;
}

static uint64_t adopt(const struct rtl_transactions *all, const struct rtl_transaction *child)
{
    bool is_ambiguous = false;
    struct rtl_transaction *parent =
        all->address->signals[RTL_ADDR].width ? find_parent(all, child, false, &is_ambiguous) : NULL;
    if (is_ambiguous)
        parent = find_parent(all, child, true, &is_ambiguous);
    if (parent)
        parent->forwarded_bytes += child->bytes;
    return parent ? parent->object : 0;
}

/* A first beat that is not aligned is short, and so is every beat at a fixed address. */
static uint32_t bytes_in_burst(const struct rtl_transaction *one, uint32_t beat_bytes, uint64_t burst)
{
    uint32_t skipped = beat_bytes ? (uint32_t)(one->address % beat_bytes) : 0;
    return one->beats * beat_bytes - (burst == BURST_FIXED ? one->beats : 1) * skipped;
}

static void open_transaction(struct rtl_transactions *all)
{
    static const char *const kinds[2][2] = {{"read", "forwarded read"}, {"write", "forwarded write"}};
    static const char *const bursts[] = {"FIXED", "INCR", "WRAP", "reserved"};
    const struct rtl_signal *signals = all->address->signals;
    struct rtl_output *output = all->port->output;
    if (all->open.length == MAX_OPEN) {
        rtl_warn_once(output, all->outstanding, &all->has_warned_of_limit,
                      "4,096 transactions have had no response, so the oldest are dropped");
        retire(all, all->open.head->data, true);
    }
    struct rtl_transaction *one = all->offered = g_new(struct rtl_transaction, 1);
    *one = (struct rtl_transaction){.link.data = one,
                                    .id = rtl_value(&signals[RTL_ID], 0),
                                    .address = rtl_value(&signals[RTL_ADDR], 0),
                                    .beats = (uint8_t)rtl_value(&signals[RTL_LEN], 0) + 1U};
    uint64_t burst = rtl_value(&signals[RTL_BURST], BURST_INCR) & 3;
    one->bytes = bytes_in_burst(one,
                                signals[RTL_SIZE].width ? 1U << (rtl_value(&signals[RTL_SIZE], 0) & 7)
                                                        : MIN(all->port->spec.data_width, RTL_MAX_WIDTH) / 8,
                                burst);
    uint64_t parent = adopt(all, one);
    one->object = RTL_PLAY(
        output, OBJECT, all->address->entity,
        .object = {.kind = kinds[all->are_writes][parent != 0], .bytes = one->bytes, .parent = parent});
    if (signals[RTL_ID].width)
        describe(all, one, simtrack_arg_uint("id", one->id));
    if (signals[RTL_ADDR].width)
        describe(all, one,
                 rtl_has_unknown(&signals[RTL_ADDR]) ? simtrack_arg_string("address", "x")
                                                     : simtrack_arg_hex("address", one->address));
    if (signals[RTL_LEN].width) {
        describe(all, one, simtrack_arg_string("burst", bursts[burst]));
        describe(all, one, simtrack_arg_uint("beats", one->beats));
    }
    rtl_enter(output, all->address->entity, one->object);
    g_queue_push_tail_link(&all->open, &one->link);
    if (all->are_writes)
        g_queue_push_tail(&all->lacking_data, one);
}

/* AXI forbids a master to take an offer back or to change it, but arbiters do both. */
static bool is_withdrawn(const struct rtl_transaction *offered, const struct rtl_handshake *address)
{
    if (address->cycle != RTL_MOVING)
        return address->cycle == RTL_IDLE;
    return offered->id != rtl_value(&address->signals[RTL_ID], 0) ||
           offered->address != rtl_value(&address->signals[RTL_ADDR], 0);
}

static void take_address(struct rtl_transactions *all)
{
    if (all->offered && is_withdrawn(all->offered, all->address))
        retire(all, all->offered, true);
    if (rtl_is_offered(all->address->cycle) && !all->offered)
        open_transaction(all);
    if (all->address->cycle != RTL_MOVING)
        return;
    rtl_exit(all->port->output, all->address->entity, all->offered->object);
    rtl_enter(all->port->output, all->outstanding, all->offered->object);
    all->offered = NULL;
}

/* ---- Data and responses */

/* Counts a beat, and says whether it ends its burst. Without a `last` signal, the length decides. */
static bool count_beat(struct rtl_transactions *all, struct rtl_transaction *one, enum rtl_level last)
{
    bool is_full = ++one->beats_done == one->beats;
    if (last == RTL_UNKNOWN)
        return is_full;
    if (is_full != (last == RTL_HIGH) && all->address->signals[RTL_LEN].width)
        rtl_warn_once(all->port->output, all->outstanding, &all->has_warned_of_length,
                      "a burst's last beat is not where its length says");
    return last == RTL_HIGH;
}

static enum rtl_level last_of(const struct rtl_handshake *channel)
{
    return channel->signals[RTL_LAST].width ? rtl_level(&channel->signals[RTL_LAST]) : RTL_UNKNOWN;
}

/* An early beat is kept as one number. */
#define LEVELS (RTL_UNKNOWN + 1U)

static void take_write_data(struct rtl_transactions *all)
{
    const struct rtl_signal *strobes = &all->data->signals[RTL_STRB];
    if (all->data->cycle == RTL_MOVING && all->early_beats.length < MAX_EARLY_BEATS)
        g_queue_push_tail(&all->early_beats,
                          GUINT_TO_POINTER(rtl_ones(strobes) * LEVELS + last_of(all->data)));
    while (all->early_beats.length && all->lacking_data.length) {
        struct rtl_transaction *one = all->lacking_data.head->data;
        uint32_t beat = GPOINTER_TO_UINT(g_queue_pop_head(&all->early_beats));
        one->strobed_bytes += beat / LEVELS;
        if (!count_beat(all, one, beat % LEVELS))
            continue;
        g_queue_pop_head(&all->lacking_data);
        if (strobes->width)
            describe(all, one, simtrack_arg_uint("strobed", one->strobed_bytes));
    }
    hold(all, all->data, &all->held_data,
         all->data->cycle == RTL_STALLED ? g_queue_peek_head(&all->lacking_data) : NULL);
}

static void complete(struct rtl_transactions *all, struct rtl_transaction *one, uint32_t overtaken)
{
    static const char *const responses[] = {"OKAY", "EXOKAY", "SLVERR", "DECERR", "x"};
    struct rtl_output *output = all->port->output;
    if (all->response->signals[RTL_RESP].width)
        describe(all, one, simtrack_arg_string("response", responses[one->response]));
    if (one->response >= RESPONSE_SLVERR) {
        rtl_add(output, all->errors, 1);
        rtl_warn_once(output, all->outstanding, &all->has_warned_of_error, "a response is an error");
    }
    if (overtaken) {
        describe(all, one, simtrack_arg_uint("overtook", overtaken));
        rtl_add(output, all->out_of_order, 1);
    }
    retire(all, one, false);
}

/* Its address came before the recording began, so its data was taken for that of a later write. */
static void pass_over_orphan(struct rtl_transactions *all)
{
    rtl_warn_once(all->port->output, all->outstanding, &all->has_warned_of_orphan,
                  "a response matches no transaction, and is left out; were its address and id seen?");
    while (all->early_beats.length &&
           GPOINTER_TO_UINT(g_queue_pop_head(&all->early_beats)) % LEVELS == RTL_LOW)
        continue;
}

/* Transactions with one id complete in order. */
static struct rtl_transaction *find_answered(const struct rtl_transactions *all, uint32_t *older)
{
    const struct rtl_signal *id = &all->response->signals[RTL_ID];
    bool has_ids = id->width && all->address->signals[RTL_ID].width;
    uint64_t wanted = rtl_value(id, 0);
    for (const GList *link = all->open.head; link && link->data != all->offered; link = link->next, ++*older)
        if (!has_ids || ((const struct rtl_transaction *)link->data)->id == wanted)
            return link->data;
    return NULL;
}

static void take_response(struct rtl_transactions *all)
{
    const struct rtl_handshake *response = all->response;
    uint32_t older = 0;
    struct rtl_transaction *one = rtl_is_offered(response->cycle) ? find_answered(all, &older) : NULL;
    hold(all, response, &all->held_response, response->cycle == RTL_STALLED ? one : NULL);
    if (response->cycle != RTL_MOVING)
        return;
    if (!one) {
        pass_over_orphan(all);
        return;
    }
    const struct rtl_signal *code = &response->signals[RTL_RESP];
    one->response = MAX(one->response, rtl_has_unknown(code) ? 4 : (uint32_t)rtl_value(code, 0) & 3);
    if (all->are_writes || count_beat(all, one, last_of(response)))
        complete(all, one, older);
}

void rtl_transactions_edge(struct rtl_transactions *all)
{
    if (all->address->cycle == RTL_IN_RESET) {
        while (all->open.length)
            retire(all, all->open.head->data, true);
        g_queue_clear(&all->early_beats);
        return;
    }
    take_address(all);
    if (all->data)
        take_write_data(all);
    take_response(all);
}
