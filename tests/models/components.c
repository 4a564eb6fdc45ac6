/* The components behave as the hardware they stand for. */
#include <string.h>

#include "components/cache.h"
#include "components/dram.h"
#include "components/router.h"
#include "components/sink.h"
#include "support/support.h"

static struct kernel kernel;
static simtrack_entity *root;

static void open_kernel(void)
{
    simtrack_tracker *tracker = simtrack_open("--null-level trace --strict", NULL);
    assert_non_null(tracker);
    root = simtrack_root(tracker);
    kernel_init(&kernel, tracker, 1000);
}

static void close_kernel(void)
{
    assert_true(simtrack_close(kernel.tracker, NULL));
    kernel_clear(&kernel);
}

static void push(struct queue *queue, struct payload payload)
{
    queue_push(queue, packet_new(&kernel, queue->entity, payload, NULL));
}

/* The time for @p count packets to pass from one queue, over a link, through a sink that keeps up. */
static uint64_t time_to_send(uint64_t count, struct link_config config)
{
    open_kernel();
    struct router *router = router_new(&kernel, root, "router", NULL, NULL);
    struct queue *queue = queue_new(&kernel, root, "queue", count);
    struct sink *sink = sink_new(&kernel, root, "sink", 1, config.credits);
    router_add_input(router, 0, (struct arbiter_input){.queue = queue, .name = "only"});
    arbiter_drive(router_add_output(router, 0, router->entity), link_to(sink->queue, root, config));
    for (uint64_t i = 0; i < count; i++)
        push(queue, (struct payload){.bytes = 64});
    kernel_run(&kernel, NEVER);
    assert_int_equal(sink->deliveries.packets, count);
    uint64_t cycles = sink->deliveries.max_latency;
    close_kernel();
    return cycles;
}

static uint64_t time_for_60_more(struct link_config config)
{
    return time_to_send(120, config) - time_to_send(60, config);
}

static void a_link_is_limited_by_its_width_or_its_credits(void **state UNUSED)
{
    assert_int_equal(time_for_60_more((struct link_config){.latency = 5, .width = 64, .credits = 11}), 60);
    assert_int_equal(time_for_60_more((struct link_config){.latency = 5, .width = 16, .credits = 11}), 240);
    /* A credit is back after two latencies and a cycle in the queue. */
    assert_int_equal(time_for_60_more((struct link_config){.latency = 5, .width = 64, .credits = 3}),
                     20 * 11);
}

struct collector {
    struct queue *queue;
    char sources[16];
};

static void collect(void *self)
{
    struct collector *collector = self;
    struct packet *packet = queue_pop(collector->queue);
    collector->sources[strlen(collector->sources)] = (char)packet->payload.source;
    packet_end(packet);
}

static void an_arbiter_takes_turns(void **state UNUSED)
{
    open_kernel();
    struct router *router = router_new(&kernel, root, "router", NULL, NULL);
    struct collector collector = {.queue = queue_new(&kernel, root, "out", 1)};
    collector.queue->on_offer = (struct callback){collect, &collector};
    arbiter_drive(
        router_add_output(router, 0, router->entity),
        link_to(collector.queue, root, (struct link_config){.latency = 1, .width = 8, .credits = 1}));
    static const unsigned counts[] = {4, 1, 3};
    for (unsigned i = 0; i < 3; i++) {
        struct queue *queue = queue_new(&kernel, root, "in", 4);
        router_add_input(router, i, (struct arbiter_input){.queue = queue, .name = "in"});
        for (unsigned j = 0; j < counts[i]; j++)
            push(queue, (struct payload){.bytes = 8, .source = 'a' + i});
    }
    kernel_run(&kernel, NEVER);
    assert_string_equal(collector.sources, "abcacaca");
    close_kernel();
}

struct memory {
    struct queue *queue;
    uint64_t fetches, writebacks;
};

static void answer_at_once(void *self)
{
    struct memory *memory = self;
    struct packet *packet = queue_pop(memory->queue);
    ++*(packet->payload.kind == PACKET_WRITEBACK ? &memory->writebacks : &memory->fetches);
    packet_answer(packet);
}

enum { SETS = 4, WAYS = 4 };

struct reference_cache {
    struct reference_line {
        uint64_t number; /* 0 if empty */
        bool dirty;
    } sets[SETS][WAYS]; /* the latest first */
    uint64_t hits, writebacks;
};

static void reference_access(struct reference_cache *cache, uint64_t number, bool store)
{
    struct reference_line *set = cache->sets[number % SETS];
    size_t way = 0;
    while (way < WAYS - 1 && set[way].number != number)
        way++;
    bool hit = set[way].number == number, dirty = set[way].dirty;
    cache->hits += hit;
    cache->writebacks += !hit && dirty;
    memmove(set + 1, set, way * sizeof *set);
    set[0] = (struct reference_line){number, store || (hit && dirty)};
}

static void a_cache_is_lru_and_write_back(void **state UNUSED)
{
    open_kernel();
    struct cache *cache =
        cache_new(&kernel, root, "cache",
                  (struct cache_config){.kibibytes = 1, .ways = WAYS, .latency = 2, .mshrs = 2});
    struct memory memory = {.queue = cache->out};
    cache->out->on_offer = (struct callback){answer_at_once, &memory};
    struct reference_cache reference = {0};
    struct rng rng = {1};
    for (uint64_t count = 1; count <= 3000; count++) {
        uint64_t number = 1 + rng_below(&rng, 2 * SETS * WAYS);
        bool store = rng_one_in(&rng, 3);
        push(cache->in, (struct payload){.kind = store ? PACKET_STORE : PACKET_LOAD,
                                         .address = number * LINE_BYTES + rng_below(&rng, LINE_BYTES)});
        kernel_run(&kernel, NEVER);
        reference_access(&reference, number, store);
        assert_int_equal(cache->hits, reference.hits);
        assert_int_equal(memory.fetches, count - reference.hits);
        assert_int_equal(memory.writebacks, reference.writebacks);
    }
    close_kernel();
}

static uint64_t time_to_read(struct dram_bank *bank, uint64_t row)
{
    uint64_t start = kernel.now + 1; /* a cycle in the queue */
    push(bank->queue, (struct payload){.kind = PACKET_LOAD, .address = row * DRAM_ROW_BYTES});
    kernel_run(&kernel, NEVER);
    return kernel.now - start;
}

static void a_dram_bank_keeps_a_row_open_until_it_refreshes(void **state UNUSED)
{
    open_kernel();
    struct dram_timing timing = {.precharge = 7,
                                 .activate = 5,
                                 .access = 3,
                                 .refresh = 50,
                                 .refresh_interval = 1000,
                                 .first_refresh = 100};
    struct dram_bank *bank = dram_bank_new(&kernel, root, "bank", kernel.domain, timing);
    assert_int_equal(time_to_read(bank, 1), 5 + 3);
    assert_int_equal(time_to_read(bank, 1), 3);
    assert_int_equal(time_to_read(bank, 2), 7 + 5 + 3);
    kernel_advance(&kernel, 129);
    assert_int_equal(time_to_read(bank, 2), 20 + 5 + 3);
    close_kernel();
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_link_is_limited_by_its_width_or_its_credits),
                                       TEST(an_arbiter_takes_turns), TEST(a_cache_is_lru_and_write_back),
                                       TEST(a_dram_bank_keeps_a_row_open_until_it_refreshes)};
    return RUN_TESTS(tests);
}
