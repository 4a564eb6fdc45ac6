/* Random legal AXI traffic goes into a dump, and each transaction must come back as its maker knows it. */
#include "support/support.h"

#define CYCLES 1500
#define COUNT 60 /* in each direction */
#define IDS 4

struct transaction {
    unsigned id, address, beats, size, response;
    unsigned data_beats, response_beats, strobed, overtook;
    int offered, taken, completed; /* cycles, or 0 */
};

/* A channel holds its offer until it is taken. */
struct channel {
    struct transaction *offer;
    unsigned payload, stalls;
};

struct direction {
    bool are_writes;
    struct transaction all[COUNT];
    unsigned addresses_taken, bursts_written;
    struct channel address, data, response;
};

struct bench {
    struct rng rng;
    unsigned reluctance;
    int cycle;
    GString *dump;
};

/* Each signal's name is its code too. */
static void declare(GString *dump, const char *channel, const char *signal, unsigned width)
{
    g_string_append_printf(dump, "$var wire %u %s%s m_axi_%s%s $end\n", width, channel, signal, channel,
                           signal);
}

static void write_header(GString *dump)
{
    static const char *const channels[] = {"ar", "aw", "r", "b", "w"};
    g_string_append(dump, "$timescale 1ns $end\n$scope module t $end\n$var wire 1 ! aclk $end\n");
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
        const char *channel = channels[i];
        declare(dump, channel, "valid", 1);
        declare(dump, channel, "ready", 1);
        declare(dump, channel, *channel == 'w' ? "strb" : "id", 8);
        if (*channel == 'a') {
            declare(dump, channel, "addr", 16);
            declare(dump, channel, "len", 8);
            declare(dump, channel, "size", 3);
        }
        if (*channel == 'r' || *channel == 'b')
            declare(dump, channel, "resp", 2);
        if (*channel == 'r' || *channel == 'w')
            declare(dump, channel, "last", 1);
    }
    g_string_append(dump, "$upscope $end\n$enddefinitions $end\n");
}

static void drive(const struct bench *bench, const char *channel, const char *signal, unsigned value)
{
    g_string_append_c(bench->dump, 'b');
    for (unsigned bit = g_bit_storage(value); bit--;)
        g_string_append_c(bench->dump, value >> bit & 1 ? '1' : '0');
    g_string_append_printf(bench->dump, " %s%s\n", channel, signal);
}

static bool is_willing(struct bench *bench)
{
    return rng_one_in(&bench->rng, 1 + bench->reluctance);
}

/* Drives valid and ready, and says whether the offer is taken. */
static bool shake(struct bench *bench, const char *name, struct channel *channel)
{
    bool is_ready = is_willing(bench), moves = channel->offer && is_ready;
    drive(bench, name, "valid", channel->offer != NULL);
    drive(bench, name, "ready", is_ready);
    channel->stalls += channel->offer && !is_ready;
    if (moves)
        channel->offer = NULL;
    return moves;
}

static void step_address(struct bench *bench, struct direction *side)
{
    const char *name = side->are_writes ? "aw" : "ar";
    struct transaction *one = &side->all[side->addresses_taken];
    if (!side->address.offer && side->addresses_taken < COUNT && is_willing(bench)) {
        side->address.offer = one;
        one->offered = bench->cycle;
        drive(bench, name, "id", one->id);
        drive(bench, name, "addr", one->address);
        drive(bench, name, "len", one->beats - 1);
        drive(bench, name, "size", one->size);
    }
    if (shake(bench, name, &side->address)) {
        one->taken = bench->cycle;
        side->addresses_taken++;
    }
}

/* Data does not wait for its address. */
static void step_data(struct bench *bench, struct direction *side)
{
    struct transaction *one = &side->all[side->bursts_written];
    if (!side->data.offer && side->bursts_written < COUNT && is_willing(bench)) {
        side->data.offer = one;
        side->data.payload = (unsigned)rng_below(&bench->rng, 9);
        drive(bench, "w", "strb", (1U << side->data.payload) - 1);
        drive(bench, "w", "last", one->data_beats + 1 == one->beats);
    }
    if (shake(bench, "w", &side->data)) {
        one->strobed += side->data.payload;
        side->bursts_written += ++one->data_beats == one->beats;
    }
}

static struct transaction *answerable(struct direction *side, unsigned id)
{
    for (struct transaction *one = side->all; one < side->all + side->addresses_taken; one++)
        if (one->id == id && !one->completed)
            return !side->are_writes || one->data_beats == one->beats ? one : NULL;
    return NULL;
}

/* Ids complete in any order, and their read bursts interleave. */
static void step_response(struct bench *bench, struct direction *side)
{
    const char *name = side->are_writes ? "b" : "r";
    struct channel *channel = &side->response;
    if (!channel->offer && (channel->offer = answerable(side, (unsigned)rng_below(&bench->rng, IDS)))) {
        channel->payload = rng_one_in(&bench->rng, 10) ? 2 + (unsigned)rng_below(&bench->rng, 2) : 0;
        drive(bench, name, "id", channel->offer->id);
        drive(bench, name, "resp", channel->payload);
        if (!side->are_writes)
            drive(bench, name, "last", channel->offer->response_beats + 1 == channel->offer->beats);
    }
    struct transaction *one = channel->offer;
    if (!shake(bench, name, channel))
        return;
    one->response = MAX(one->response, channel->payload);
    if (!side->are_writes && ++one->response_beats < one->beats)
        return;
    one->completed = bench->cycle;
    for (const struct transaction *older = side->all; older < one; older++)
        one->overtook += !older->completed;
}

static void simulate(uint64_t seed, struct direction sides[2])
{
    g_autoptr(GString) dump = g_string_new(NULL);
    struct bench bench = {.rng = {seed}, .reluctance = (unsigned)(seed % 3), .dump = dump};
    for (unsigned i = 0; i < 2 * COUNT; i++)
        sides[i % 2].all[i / 2] = (struct transaction){.id = (unsigned)rng_below(&bench.rng, IDS),
                                                       .address = 64 * i,
                                                       .beats = 1 + (unsigned)rng_below(&bench.rng, 4),
                                                       .size = (unsigned)rng_below(&bench.rng, 4)};
    write_header(dump);
    for (bench.cycle = 1; bench.cycle < CYCLES; bench.cycle++) {
        g_string_append_printf(dump, "#%d\n0!\n", 2 * bench.cycle - 1);
        for (struct direction *side = sides; side < sides + 2; side++) {
            step_response(&bench, side);
            step_address(&bench, side);
        }
        step_data(&bench, &sides[1]);
        g_string_append_printf(dump, "#%d\n1!\n", 2 * bench.cycle);
    }
    file_write("a.vcd", dump->str);
}

static const char *expected_rows(const struct direction *side)
{
    static const char *const responses[] = {"OKAY", "EXOKAY", "SLVERR", "DECERR"};
    GString *rows = g_string_new(NULL);
    for (const struct transaction *one = side->all; one < side->all + COUNT; one++) {
        assert_true(one->completed);
        g_string_append_printf(rows, "%s%d,%d,%d,%u,%u,%u,%s,%u,%u", rows->len ? "\n" : "", 2 * one->offered,
                               2 * one->taken, 2 * one->completed, one->id, one->address,
                               one->beats << one->size, responses[one->response], one->strobed,
                               one->overtook);
    }
    return until_teardown(g_string_free(rows, false));
}

#define ARG(name) ", ifnull(extract_arg(o.arg_set_id, 'debug." name "'), 0)"

static const char *query_rows(const char *address_channel, const char *outstanding)
{
    return textf("SELECT a.ts, o.ts, o.ts + o.dur" ARG("id") ARG("address") ARG("bytes") ARG("response")
                     ARG("strobed") ARG("overtook") " FROM timeline a JOIN timeline o USING (object)"
                                                    " WHERE a.path = 't::m_axi::%s::objects'"
                                                    " AND o.path = 't::m_axi::%s::objects' ORDER BY a.ts",
                 address_channel, outstanding);
}

static void transactions_and_stalls_agree_with_their_maker(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        struct direction sides[2] = {{.are_writes = false}, {.are_writes = true}};
        simulate(seed, sides);
        assert_status(SIMTRACK("convert", "a.vcd", "--perfetto-file", "a.pftrace"), 0);
        assert_perfetto(
            "a.pftrace", query_rows("ar", "reads"), expected_rows(&sides[0]), query_rows("aw", "writes"),
            expected_rows(&sides[1]),
            "SELECT sum(dur * (name = 'stalled')) / 2 FROM timeline WHERE path GLOB '*::handshake'"
            " GROUP BY path ORDER BY path",
            textf("%u\n%u\n%u\n%u\n%u", sides[0].address.stalls, sides[1].address.stalls,
                  sides[1].response.stalls, sides[0].response.stalls, sides[1].data.stalls));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(transactions_and_stalls_agree_with_their_maker)};
    return RUN_TESTS(tests);
}
