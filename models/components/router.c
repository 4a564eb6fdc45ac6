#include "components/router.h"

static void route_front(void *self)
{
    const struct router_input *port = self;
    const struct router *router = port->router;
    unsigned output = router->route ? router->route(router->route_self, queue_front(port->input.queue)) : 0;
    arbiter_request(router->outputs[output], (unsigned)(port - router->inputs), &port->input);
}

static void connect_pair(const struct router *router, unsigned input, unsigned output)
{
    if (router->inputs[input].router && router->outputs[output])
        simtrack_connect(router->inputs[input].input.queue->entity, router->outputs[output]->entity);
}

struct router *router_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                          router_route *route, const void *route_self)
{
    struct router *router = kernel_alloc(kernel, sizeof *router);
    router->kernel = kernel;
    router->entity = simtrack_entity_new(parent, name);
    router->route = route;
    router->route_self = route_self;
    return router;
}

void router_add_input(struct router *router, unsigned number, struct arbiter_input input)
{
    router->inputs[number] = (struct router_input){router, input};
    input.queue->on_offer = (struct callback){route_front, &router->inputs[number]};
    for (unsigned output = 0; output < ROUTER_MAX_PORTS; output++)
        connect_pair(router, number, output);
}

struct arbiter *router_add_output(struct router *router, unsigned number, simtrack_entity *parent)
{
    router->outputs[number] = arbiter_new(router->kernel, parent);
    for (unsigned input = 0; input < ROUTER_MAX_PORTS; input++)
        connect_pair(router, input, number);
    return router->outputs[number];
}
