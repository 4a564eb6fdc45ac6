/* A crossbar: it sends the packet at the front of each input queue to the arbiter of one output. */
#ifndef ROUTER_H
#define ROUTER_H

#include "components/arbiter.h"

enum { ROUTER_MAX_PORTS = ARBITER_MAX_INPUTS };

/** Returns the number of an output. */
typedef unsigned router_route(const void *self, const struct packet *packet);

struct router_input {
    struct router *router;
    struct arbiter_input input;
};

struct router {
    struct kernel *kernel;
    simtrack_entity *entity;
    router_route *route;
    const void *route_self;
    struct router_input inputs[ROUTER_MAX_PORTS];
    struct arbiter *outputs[ROUTER_MAX_PORTS];
};

/** With no @p route, everything goes to output 0. */
struct router *router_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                          router_route *route, const void *route_self);
void router_add_input(struct router *router, unsigned number, struct arbiter_input input);
/** Makes the output's arbiter under @p parent. The caller gives it a link to drive. */
struct arbiter *router_add_output(struct router *router, unsigned number, simtrack_entity *parent);

#endif
