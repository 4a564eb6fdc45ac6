#include "components/source.h"

#include <inttypes.h>

enum { READ_BYTES = 16, WRITE_BYTES = 64 };

static struct packet *make_packet(struct source *source)
{
    const struct source_config *config = &source->config;
    uint64_t other = (source->node + 1 + random_below(&source->random, config->nodes - 1)) % config->nodes;
    bool hot = random_percent(&source->random, config->hot_percent) && source->node != config->hot_node;
    bool write = random_percent(&source->random, 50);
    struct payload payload = {.kind = write ? PACKET_WRITE : PACKET_READ,
                              .bytes = write ? WRITE_BYTES : READ_BYTES,
                              .source = source->node,
                              .destination = hot ? config->hot_node : (uint32_t)other};
    source->made++;
    return packet_new(source->process.kernel, source->entity, payload, NULL);
}

static void plan_next(struct source *source)
{
    if (source->made == source->config.packets) {
        source->next_at = NEVER;
        simtrack_state(source->state, "done");
        SIMTRACK_INFO(source->entity, "sent all %" PRIu64 " packets", source->made);
        return;
    }
    uint64_t gap = 1 + random_below(&source->random, 2 * source->config.interval - 1);
    source->next_at = source->process.kernel->now + gap;
    simtrack_state(source->state, "sending");
    process_wake(&source->process, source->next_at);
}

static void send(void *self)
{
    struct source *source = self;
    if (source->process.kernel->now < source->next_at)
        return;
    if (source->queue->room == 0) {
        if (!source->held) {
            /* The packet exists from when it was wanted, so that its latency includes this wait. */
            source->held = make_packet(source);
            packet_move(source->held, source->entity);
            simtrack_block(source->entity, source->queue->entity, "queue full");
            simtrack_state(source->state, "stalled");
        }
        return;
    }
    if (source->held)
        simtrack_unblock(source->entity);
    queue_push(source->queue, source->held ? source->held : make_packet(source));
    source->held = NULL;
    plan_next(source);
}

struct source *source_new(simtrack_entity *parent, uint32_t node, struct queue *queue,
                          struct source_config config)
{
    struct kernel *kernel = queue->process.kernel;
    struct source *source = kernel_alloc(kernel, sizeof *source);
    process_init(&source->process, kernel, PHASE_DECIDE, (struct callback){send, source});
    source->config = config;
    source->random = random_stream(config.seed, node);
    source->node = node;
    source->queue = queue;
    queue->on_room = (struct callback){process_wake_now, &source->process};
    source->entity = simtrack_entity_new(parent, "source");
    source->state = simtrack_lane_new(source->entity, "state");
    simtrack_connect(source->entity, queue->entity);
    plan_next(source);
    return source;
}
