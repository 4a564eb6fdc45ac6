#include "components/sink.h"

#include "kernel/random.h"

#include <inttypes.h>
#include <stdio.h>

static void finish(struct sink *sink)
{
    const struct payload *payload = &sink->serving->payload;
    uint64_t latency = sink->done_at - payload->created;
    uint64_t ends = (uint64_t)payload->source << 32 | payload->destination;
    uint64_t checksum = random_scramble(random_scramble(random_scramble(ends) + payload->created) + latency);
    if (latency > 2 * sink->deliveries.max_latency && sink->deliveries.packets > 0)
        SIMTRACK_DEBUG(sink->entity,
                       "a packet from node %" PRIu32 " took %" PRIu64 " cycles, twice any before",
                       payload->source, latency);
    deliveries_add(&sink->deliveries, &(struct deliveries){1, payload->bytes, latency, latency, checksum});
    simtrack_sample(sink->latency, (double)latency);
    packet_end(sink->serving); /* which also takes it out of the sink */
    sink->serving = NULL;
}

static void serve(void *self)
{
    struct sink *sink = self;
    uint64_t now = sink->process.kernel->now;
    if (sink->serving && now >= sink->done_at)
        finish(sink);
    if (sink->serving) {
        queue_stall(sink->queue, sink->entity, "busy");
    } else if (queue_front(sink->queue)) {
        sink->serving = queue_pop(sink->queue);
        sink->done_at = now + sink->service;
        packet_move(sink->serving, sink->entity);
        process_wake(&sink->process, sink->done_at);
    }
}

struct sink *sink_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint64_t service,
                      uint64_t capacity)
{
    struct sink *sink = kernel_alloc(kernel, sizeof *sink);
    process_init(&sink->process, kernel, PHASE_DECIDE, (struct callback){serve, sink});
    sink->service = service;
    sink->entity = simtrack_entity_new(parent, name);
    simtrack_capacity(sink->entity, 1, "objects");
    sink->queue = queue_new(kernel, sink->entity, "queue", capacity);
    sink->queue->on_offer = (struct callback){process_wake_now, &sink->process};
    simtrack_connect(sink->queue->entity, sink->entity);
    sink->latency = simtrack_monitor_new(sink->entity, "latency", "cycles");
    return sink;
}

void deliveries_add(struct deliveries *total, const struct deliveries *part)
{
    total->packets += part->packets;
    total->bytes += part->bytes;
    total->total_latency += part->total_latency;
    total->checksum += part->checksum;
    if (part->max_latency > total->max_latency)
        total->max_latency = part->max_latency;
}

void deliveries_print(const struct deliveries *deliveries)
{
    double mean = deliveries->packets ? (double)deliveries->total_latency / (double)deliveries->packets : 0;
    printf("packets delivered: %" PRIu64 "\n", deliveries->packets);
    printf("bytes delivered: %" PRIu64 "\n", deliveries->bytes);
    printf("mean latency: %.2f cycles\n", mean);
    printf("max latency: %" PRIu64 " cycles\n", deliveries->max_latency);
    printf("checksum: %016" PRIx64 "\n", deliveries->checksum);
}
