/* A one-way ring that can deadlock: once every buffer on it is full and no front packet is home, none can
 * move. Bubble flow control prevents that, by letting a packet on only if it leaves a place free. */
#include "components/router.h"
#include "components/sink.h"
#include "components/source.h"
#include "kernel/program.h"

#include <inttypes.h>
#include <stdio.h>

enum { MEGAHERTZ = 1000, LINK_WIDTH = 32, LINK_LATENCY = 2, SERVICE = 4, WATCHDOG = 200 };
enum port { RING, LOCAL };

struct station {
    uint32_t number;
    simtrack_entity *onward_port;
    struct queue *buffer;
    struct arbiter *onward;
    struct source *source;
    struct sink *sink;
};

static struct {
    uint64_t packets, stations, interval, buffer, bubble, seed;
} config = {.packets = 1000, .stations = 4, .interval = 8, .buffer = 2, .seed = 1};

static const struct flag flags[] = {
    {"packets", "N", &config.packets, 1, UINT32_MAX, "packets from each station; sets the run's length"},
    {"stations", "N", &config.stations, 2, 1024, "stations on the ring"},
    {"interval", "CYCLES", &config.interval, 1, 10000, "mean time between a station's packets"},
    {"buffer", "N", &config.buffer, 2, 1024, "packets in each buffer, and so credits on each link"},
    {"bubble", NULL, &config.bubble, 0, 1, "use bubble flow control, which cannot deadlock"},
    {"seed", "N", &config.seed, 0, UINT64_MAX, "seed of the traffic"},
    {0},
};

static const struct program program = {
    .name = "ring",
    .summary = "Simulates a ring network that deadlocks unless --bubble is given. Try --perfetto or --stats.",
    .flags = flags,
};

static unsigned route(const void *self, const struct packet *packet)
{
    const struct station *station = self;
    return packet->payload.destination == station->number ? LOCAL : RING;
}

static struct link_config link_config(uint64_t latency)
{
    return (struct link_config){.latency = latency, .width = LINK_WIDTH, .credits = config.buffer};
}

static void build_station(struct kernel *kernel, simtrack_entity *ring, struct station *station)
{
    char name[32];
    snprintf(name, sizeof name, "station%" PRIu32, station->number);
    simtrack_entity *entity = simtrack_entity_new(ring, name);
    struct router *router = router_new(kernel, entity, "router", route, station);

    station->onward_port = simtrack_entity_new(router->entity, "through");
    station->buffer = queue_new(kernel, station->onward_port, "buffer", config.buffer);
    router_add_input(router, RING, (struct arbiter_input){.queue = station->buffer, .name = "through"});
    station->onward = router_add_output(router, RING, station->onward_port);

    simtrack_entity *local_port = simtrack_entity_new(router->entity, "local");
    struct queue *waiting = queue_new(kernel, local_port, "buffer", config.buffer);
    router_add_input(router, LOCAL, (struct arbiter_input){waiting, "local", .reserve = config.bubble});
    struct arbiter *home = router_add_output(router, LOCAL, local_port);

    struct source_config traffic = {.seed = config.seed,
                                    .packets = config.packets,
                                    .interval = config.interval,
                                    .nodes = (uint32_t)config.stations};
    station->source = source_new(entity, station->number, waiting, traffic);
    station->sink = sink_new(kernel, entity, "sink", SERVICE, config.buffer);
    arbiter_drive(home, link_to(station->sink->queue, local_port, link_config(1)));
}

static struct station *build_ring(struct kernel *kernel, simtrack_entity *ring)
{
    struct station *stations = kernel_alloc(kernel, config.stations * sizeof *stations);
    for (uint32_t i = 0; i < config.stations; i++) {
        stations[i].number = i;
        build_station(kernel, ring, &stations[i]);
    }
    for (uint32_t i = 0; i < config.stations; i++) {
        struct queue *next = stations[(i + 1) % config.stations].buffer;
        arbiter_drive(stations[i].onward, link_to(next, stations[i].onward_port, link_config(LINK_LATENCY)));
    }
    return stations;
}

int main(int argc, char **argv)
{
    int status;
    simtrack_tracker *tracker = program_open(&program, argc, argv, &status);
    if (!tracker)
        return status;

    struct kernel kernel;
    kernel_init(&kernel, tracker, MEGAHERTZ);
    simtrack_entity *ring = simtrack_entity_new(simtrack_root(tracker), "ring");
    const struct station *stations = build_ring(&kernel, ring);
    kernel_run(&kernel, NEVER);

    uint64_t last_event = kernel.now, sent = 0;
    struct deliveries deliveries = {0};
    for (uint32_t i = 0; i < config.stations; i++) {
        sent += stations[i].source->made;
        deliveries_add(&deliveries, &stations[i].sink->deliveries);
    }
    uint64_t stuck = sent - deliveries.packets;
    if (stuck > 0) {
        /* The waits stay open: they are the evidence. An error also makes a flight recorder write a dump. */
        kernel_advance(&kernel, last_event + WATCHDOG);
        SIMTRACK_ERROR(ring, "deadlock: %" PRIu64 " packets have not moved for %d cycles", stuck, WATCHDOG);
    }

    status = program_close(&program, tracker);
    printf("outcome: %s\n", stuck > 0 ? "deadlock" : "drained");
    printf("cycles: %" PRIu64 "\n", last_event);
    printf("packets sent: %" PRIu64 "\n", sent);
    deliveries_print(&deliveries);
    kernel_clear(&kernel);
    return status;
}
