#include "components/cache.h"

#include <inttypes.h>

enum { QUEUE_CAPACITY = 4, ROOM_FOR_A_MISS = 2 /* the miss itself, and a write-back */ };

struct cache_line {
    uint64_t number;
    uint64_t last_use; /* 0 if the line is empty */
    bool dirty;
};

/* One outstanding miss, with the later requests for its line. */
struct mshr {
    struct cache *cache;
    struct packet *miss; /* NULL if the register is free */
    struct callback reply;
    struct packet_list merged;
};

static uint64_t line_number(const struct packet *packet)
{
    return packet->payload.address / LINE_BYTES;
}

/* The line itself if the cache has it, or else the one that it would replace. */
static struct cache_line *find_line(const struct cache *cache, uint64_t number)
{
    struct cache_line *set = &cache->lines[number % cache->sets * cache->config.ways];
    struct cache_line *oldest = set;
    for (struct cache_line *line = set; line < set + cache->config.ways; line++) {
        if (line->last_use && line->number == number)
            return line;
        if (line->last_use < oldest->last_use)
            oldest = line;
    }
    return oldest;
}

static bool has_line(const struct cache *cache, uint64_t number)
{
    const struct cache_line *line = find_line(cache, number);
    return line->last_use && line->number == number;
}

static struct packet *line_packet(struct cache *cache, enum packet_kind kind, uint64_t number,
                                  const struct packet *cause)
{
    struct payload payload = {.kind = kind, .bytes = LINE_BYTES, .address = number * LINE_BYTES};
    return packet_new(cache->process.kernel, cache->entity, payload, cause);
}

static void use_line(struct cache *cache, const struct packet *packet)
{
    uint64_t number = line_number(packet);
    struct cache_line *line = find_line(cache, number);
    if (line->number != number && line->dirty) {
        queue_push(cache->out, line_packet(cache, PACKET_WRITEBACK, line->number, packet));
        line->dirty = false;
    }
    line->number = number;
    line->last_use = ++cache->uses;
    /* A store dirties the first cache that it meets. Deeper ones see it as that cache's miss. */
    enum packet_kind kind = packet->payload.kind;
    line->dirty |= kind == PACKET_WRITEBACK || (kind == PACKET_STORE && !packet->reply.call);
}

static struct mshr *find_miss(const struct cache *cache, uint64_t number)
{
    for (struct mshr *mshr = cache->mshrs; mshr < cache->mshrs + cache->config.mshrs; mshr++)
        if (mshr->miss && line_number(mshr->miss) == number)
            return mshr;
    return NULL;
}

/* NULL if all are in use. */
static struct mshr *free_mshr(const struct cache *cache)
{
    for (struct mshr *mshr = cache->mshrs; mshr < cache->mshrs + cache->config.mshrs; mshr++)
        if (!mshr->miss)
            return mshr;
    return NULL;
}

static void start_answer(struct cache *cache, struct packet *packet)
{
    packet_move(packet, cache->pipeline_entity);
    delay_line_put(&cache->pipeline, packet, cache->process.kernel->now + cache->config.latency);
}

static void finish_answer(void *self, struct packet *packet)
{
    (void)self;
    packet_exit(packet);
    packet_answer(packet);
}

static void line_arrives(void *self)
{
    struct mshr *mshr = self;
    mshr->miss->reply = mshr->reply;
    start_answer(mshr->cache, mshr->miss);
    mshr->miss = NULL;
    simtrack_exit(mshr->cache->mshr_entity, SIMTRACK_NO_OBJECT);
    for (struct packet *packet; (packet = packet_list_take(&mshr->merged));) {
        packet->leader = NULL;
        start_answer(mshr->cache, packet);
    }
}

/* The register is only counted: the packet itself is elsewhere by now. */
static void send_miss(struct cache *cache, struct packet *packet)
{
    struct mshr *mshr = free_mshr(cache);
    *mshr = (struct mshr){.cache = cache, .miss = packet, .reply = packet->reply};
    packet->reply = (struct callback){line_arrives, mshr};
    simtrack_enter(cache->mshr_entity, SIMTRACK_NO_OBJECT);
    queue_push(cache->out, packet);
}

static void prefetch_after(struct cache *cache, const struct packet *miss)
{
    uint64_t number = line_number(miss) + 1;
    if (has_line(cache, number) || find_miss(cache, number))
        return;
    struct packet *prefetch = line_packet(cache, PACKET_PREFETCH, number, miss);
    if (!free_mshr(cache) || cache->out->room < ROOM_FOR_A_MISS) {
        SIMTRACK_DEBUG(cache->entity, "no room to prefetch 0x%" PRIx64, prefetch->payload.address);
        packet_drop(prefetch);
        return;
    }
    use_line(cache, prefetch);
    send_miss(cache, prefetch);
}

static void accept(struct cache *cache, struct packet *packet, struct mshr *outstanding, bool fetch)
{
    use_line(cache, packet);
    if (!outstanding && !fetch) {
        cache->hits++;
        simtrack_add(cache->hit_monitor, 1);
        start_answer(cache, packet);
        return;
    }
    cache->misses++;
    simtrack_add(cache->miss_monitor, 1);
    if (outstanding) {
        packet->leader = outstanding->miss;
        packet_move(packet, cache->merged_entity);
        packet_list_append(&outstanding->merged, packet);
        return;
    }
    send_miss(cache, packet);
    if (cache->config.prefetch)
        prefetch_after(cache, packet);
}

/* Any one answer would free a register. So the cache waits on whatever holds each miss, and the chains go on
 * to the real causes. */
static void wait_for_a_register(struct cache *cache)
{
    bool is_news = !cache->register_wait;
    for (uint64_t i = 0; i < cache->config.mshrs; i++) {
        simtrack_entity *holder = packet_holder(cache->mshrs[i].miss);
        is_news |= holder != cache->holders[i];
        cache->holders[i] = holder;
    }
    if (!is_news)
        return;
    simtrack_wait_end(cache->entity, cache->register_wait);
    cache->register_wait = simtrack_wait_begin(cache->entity, SIMTRACK_WAIT_STALLED, cache->holders,
                                               cache->config.mshrs, "MSHRs full");
}

static void report_waits(struct cache *cache, bool lacks_room, bool lacks_register)
{
    if (lacks_room)
        simtrack_block(cache->entity, cache->out->entity, "no room for a miss");
    else
        simtrack_unblock(cache->entity);
    if (lacks_register) {
        wait_for_a_register(cache);
    } else if (cache->register_wait) {
        simtrack_wait_end(cache->entity, cache->register_wait);
        cache->register_wait = 0;
    }
}

static void look_up(void *self)
{
    struct cache *cache = self;
    const struct packet *packet = queue_front(cache->in);
    struct mshr *outstanding = find_miss(cache, line_number(packet));
    bool absent = !has_line(cache, line_number(packet));
    bool fetch = absent && !outstanding && packet->payload.kind != PACKET_WRITEBACK;
    bool lacks_room = absent && cache->out->room < ROOM_FOR_A_MISS,
         lacks_register = fetch && !free_mshr(cache);
    report_waits(cache, lacks_room, lacks_register);
    if (lacks_room || lacks_register) {
        queue_stall(cache->in, cache->entity, "cache stalled");
        process_wake(&cache->process, cache->process.kernel->now + 1);
    } else {
        accept(cache, queue_pop(cache->in), outstanding, fetch);
    }
}

struct cache *cache_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                        struct cache_config config)
{
    struct cache *cache = kernel_alloc(kernel, sizeof *cache);
    process_init(&cache->process, kernel, PHASE_DECIDE, (struct callback){look_up, cache});
    delay_line_init(&cache->pipeline, kernel, finish_answer, cache);
    cache->config = config;
    cache->sets = config.kibibytes * 1024 / LINE_BYTES / config.ways;
    cache->lines = kernel_alloc(kernel, cache->sets * config.ways * sizeof *cache->lines);
    cache->mshrs = kernel_alloc(kernel, config.mshrs * sizeof *cache->mshrs);
    cache->holders = kernel_alloc(kernel, config.mshrs * sizeof(simtrack_entity *));

    cache->entity = simtrack_entity_new(parent, name);
    cache->in = queue_new(kernel, cache->entity, "in", QUEUE_CAPACITY);
    cache->in->on_offer = (struct callback){process_wake_now, &cache->process};
    cache->pipeline_entity = simtrack_entity_new(cache->entity, "pipeline");
    cache->mshr_entity = simtrack_entity_new(cache->entity, "mshrs");
    simtrack_capacity(cache->mshr_entity, config.mshrs, "objects");
    cache->merged_entity = simtrack_entity_new(cache->entity, "merged");
    cache->out = queue_new(kernel, cache->entity, "out", QUEUE_CAPACITY);
    simtrack_connect(cache->in->entity, cache->pipeline_entity);
    simtrack_connect(cache->in->entity, cache->merged_entity);
    simtrack_connect(cache->in->entity, cache->out->entity);
    simtrack_connect(cache->merged_entity, cache->pipeline_entity);
    cache->hit_monitor = simtrack_monitor_new(cache->entity, "hits", "requests");
    cache->miss_monitor = simtrack_monitor_new(cache->entity, "misses", "requests");
    return cache;
}
