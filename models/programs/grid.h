/* The mesh network: a grid of nodes, each with a router, a traffic source and a memory.
 *
 * Nodes affect each other only through links, whose latency is at least a cycle, and each source has its own
 * random stream. So any band of rows can be simulated apart from the rest, with the same results. */
#ifndef GRID_H
#define GRID_H

#include "components/router.h"
#include "components/sink.h"
#include "components/source.h"
#include "kernel/program.h"

enum { GRID_MEGAHERTZ = 1000 };
enum direction { NORTH, EAST, SOUTH, WEST, LOCAL };

struct grid_config {
    uint64_t width, height, packets, interval, hot_x, hot_y, hot_percent, service, buffer, latency, seed;
};

struct grid_node {
    uint32_t x, y;
    struct link *out[LOCAL], *in[LOCAL]; /* by the side they are on; NULL at the edge of the mesh */
    simtrack_entity *ports[LOCAL + 1];
    struct router *router;
    struct source *source;
    struct sink *memory;
};

struct grid {
    struct kernel *kernel;
    simtrack_entity *entity;
    uint32_t first_row, end_row;
    struct grid_node *nodes; /* of those rows */
    size_t node_count;
};

struct grid_results {
    uint64_t sent;
    struct deliveries deliveries;
};

extern struct grid_config grid_config;
extern const struct flag grid_flags[];
const char *grid_check_flags(void);

/** Builds the rows from @p first_row up to @p end_row. A link to or from another row gets only its near end,
 * and the caller sets its `remote`. */
struct grid *grid_new(struct kernel *kernel, uint32_t first_row, uint32_t end_row);
struct grid_node *grid_node(const struct grid *grid, uint32_t x, uint32_t y);
struct grid_results grid_results(const struct grid *grid);
void grid_print(const struct grid_results *results, uint64_t cycles);

#endif
