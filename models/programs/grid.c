#include "programs/grid.h"

#include <inttypes.h>
#include <stdio.h>

#define NODE_NAME "node_%" PRIu32 "_%" PRIu32

enum { LINK_WIDTH = 32 };

static const char *const port_names[] = {"north", "east", "south", "west", "local"};

struct grid_config grid_config = {.width = 4,
                                  .height = 4,
                                  .packets = 200,
                                  .interval = 24,
                                  .hot_x = 1,
                                  .hot_y = 1,
                                  .hot_percent = 15,
                                  .service = 10,
                                  .buffer = 4,
                                  .latency = 2,
                                  .seed = 1};

const struct flag grid_flags[] = {
    {"packets", "N", &grid_config.packets, 1, UINT32_MAX, "packets from each node; sets the run's length"},
    {"width", "N", &grid_config.width, 2, 256, "columns"},
    {"height", "N", &grid_config.height, 2, 256, "rows"},
    {"interval", "CYCLES", &grid_config.interval, 1, 10000, "mean time between a node's packets"},
    {"hot-x", "X", &grid_config.hot_x, 0, 255, "the hot spot's column"},
    {"hot-y", "Y", &grid_config.hot_y, 0, 255, "the hot spot's row"},
    {"hot-percent", "N", &grid_config.hot_percent, 0, 100, "share of packets aimed at the hot spot"},
    {"service", "CYCLES", &grid_config.service, 1, 10000, "time that a memory takes over a packet"},
    {"buffer", "N", &grid_config.buffer, 1, 1024, "packets in each buffer, and so credits on each link"},
    {"latency", "CYCLES", &grid_config.latency, 1, 10000, "latency of a link between routers"},
    {"seed", "N", &grid_config.seed, 0, UINT64_MAX, "seed of the traffic"},
    {0},
};

const char *grid_check_flags(void)
{
    if (grid_config.hot_x >= grid_config.width || grid_config.hot_y >= grid_config.height)
        return "the hot spot is outside the mesh: --hot-x must be below --width, and --hot-y below --height";
    return NULL;
}

/* Along the row first, then along the column: no cycle of waits can form. */
static unsigned route_xy(const void *self, const struct packet *packet)
{
    const struct grid_node *node = self;
    uint64_t x = packet->payload.destination % grid_config.width;
    uint64_t y = packet->payload.destination / grid_config.width;
    if (x != node->x)
        return x > node->x ? EAST : WEST;
    if (y != node->y)
        return y > node->y ? SOUTH : NORTH;
    return LOCAL;
}

static struct link_config link_config(uint64_t latency)
{
    return (struct link_config){.latency = latency, .width = LINK_WIDTH, .credits = grid_config.buffer};
}

/* Returns false if that side of the node is the edge of the mesh. */
static bool neighbour(const struct grid_node *node, enum direction side, uint32_t *x, uint32_t *y)
{
    *x = node->x + (side == EAST) - (side == WEST);
    *y = node->y + (side == SOUTH) - (side == NORTH);
    return *x < grid_config.width && *y < grid_config.height;
}

static struct queue *add_port(struct grid_node *node, enum direction side)
{
    struct router *router = node->router;
    node->ports[side] = simtrack_entity_new(router->entity, port_names[side]);
    struct queue *buffer = queue_new(router->kernel, node->ports[side], "buffer", grid_config.buffer);
    router_add_input(router, side, (struct arbiter_input){.queue = buffer, .name = port_names[side]});
    router_add_output(router, side, node->ports[side]);
    return buffer;
}

static void build_node(const struct grid *grid, struct grid_node *node)
{
    const struct grid_config *config = &grid_config;
    char name[32];
    snprintf(name, sizeof name, NODE_NAME, node->x, node->y);
    simtrack_entity *entity = simtrack_entity_new(grid->entity, name);
    node->router = router_new(grid->kernel, entity, "router", route_xy, node);
    for (enum direction side = NORTH; side < LOCAL; side++) {
        uint32_t x, y;
        if (neighbour(node, side, &x, &y)) {
            node->in[side] = link_new(grid->kernel, link_config(config->latency));
            link_attach_receiver(node->in[side], add_port(node, side));
        }
    }
    struct source_config traffic = {.seed = config->seed,
                                    .packets = config->packets,
                                    .interval = config->interval,
                                    .nodes = (uint32_t)(config->width * config->height),
                                    .hot_node = (uint32_t)(config->hot_y * config->width + config->hot_x),
                                    .hot_percent = config->hot_percent};
    uint32_t number = (uint32_t)(node->y * config->width + node->x);
    node->source = source_new(entity, number, add_port(node, LOCAL), traffic);
    node->memory = sink_new(grid->kernel, entity, "memory", config->service, config->buffer);
    arbiter_drive(node->router->outputs[LOCAL],
                  link_to(node->memory->queue, node->ports[LOCAL], link_config(1)));
    if (number == traffic.hot_node)
        simtrack_alias(entity, "hot_spot");
}

static void wire_node(const struct grid *grid, struct grid_node *node)
{
    for (enum direction side = NORTH; side < LOCAL; side++) {
        uint32_t x, y;
        if (!neighbour(node, side, &x, &y))
            continue;
        enum direction far_side = (side + 2) % LOCAL;
        bool far_end_here = y >= grid->first_row && y < grid->end_row;
        node->out[side] = far_end_here ? grid_node(grid, x, y)->in[far_side]
                                       : link_new(grid->kernel, link_config(grid_config.latency));
        /* By path, since the buffer may be another process's. `simtrack merge` makes the two entities one. */
        char path[64];
        snprintf(path, sizeof path, NODE_NAME "::router::%s::buffer", x, y, port_names[far_side]);
        link_attach_sender(node->out[side], node->ports[side], simtrack_entity_at(grid->entity, path));
        arbiter_drive(node->router->outputs[side], node->out[side]);
    }
}

struct grid *grid_new(struct kernel *kernel, uint32_t first_row, uint32_t end_row)
{
    struct grid *grid = kernel_alloc(kernel, sizeof *grid);
    *grid = (struct grid){.kernel = kernel,
                          .entity = simtrack_entity_new(simtrack_root(kernel->tracker), "mesh"),
                          .first_row = first_row,
                          .end_row = end_row,
                          .node_count = (end_row - first_row) * grid_config.width};
    grid->nodes = kernel_alloc(kernel, grid->node_count * sizeof *grid->nodes);
    for (size_t i = 0; i < grid->node_count; i++) {
        grid->nodes[i].x = (uint32_t)(i % grid_config.width);
        grid->nodes[i].y = first_row + (uint32_t)(i / grid_config.width);
        build_node(grid, &grid->nodes[i]);
    }
    for (size_t i = 0; i < grid->node_count; i++)
        wire_node(grid, &grid->nodes[i]);
    return grid;
}

struct grid_node *grid_node(const struct grid *grid, uint32_t x, uint32_t y)
{
    return &grid->nodes[(y - grid->first_row) * grid_config.width + x];
}

struct grid_results grid_results(const struct grid *grid)
{
    struct grid_results results = {0};
    for (size_t i = 0; i < grid->node_count; i++) {
        results.sent += grid->nodes[i].source->made;
        deliveries_add(&results.deliveries, &grid->nodes[i].memory->deliveries);
    }
    return results;
}

void grid_print(const struct grid_results *results, uint64_t cycles)
{
    if (grid_config.hot_percent > 0)
        printf("hot spot: mesh::" NODE_NAME "::memory\n", (uint32_t)grid_config.hot_x,
               (uint32_t)grid_config.hot_y);
    printf("cycles: %" PRIu64 "\n", cycles);
    printf("packets sent: %" PRIu64 "\n", results->sent);
    deliveries_print(&results->deliveries);
}
