#include "components/link.h"

#include <assert.h>

static void carry(struct link *link, struct packet *packet, uint64_t due)
{
    if (link->remote)
        link->remote(link->remote_self, packet, due);
    else
        link_carry(link, packet, due);
}

static void set_credits(struct link *link, uint64_t credits)
{
    link->credits = credits;
    simtrack_value(link->credit_monitor, (double)credits);
}

/* A queue gives up one packet a cycle at most, so each credit has a wake-up of its own. */
static void credit_arrives(void *self)
{
    struct link *link = self;
    set_credits(link, link->credits + 1);
    link->on_credit.call(link->on_credit.self);
}

static void packet_arrives(void *self, struct packet *packet)
{
    struct link *link = self;
    if (link->remote)
        packet_import(packet, link->queue->entity);
    queue_push(link->queue, packet);
}

static void return_credit(void *self)
{
    struct link *link = self;
    carry(link, NULL, link->kernel->now + link->config.latency);
}

struct link *link_new(struct kernel *kernel, struct link_config config)
{
    struct link *link = kernel_alloc(kernel, sizeof *link);
    link->kernel = kernel;
    link->config = config;
    return link;
}

void link_attach_sender(struct link *link, simtrack_entity *parent, simtrack_entity *target)
{
    process_init(&link->credit_return, link->kernel, PHASE_ARRIVE, (struct callback){credit_arrives, link});
    link->entity = simtrack_entity_new(parent, "link");
    link->target = target;
    simtrack_connect(link->entity, target);
    link->credit_monitor = simtrack_monitor_new(link->entity, "credits", "credits");
    set_credits(link, link->config.credits);
}

void link_attach_receiver(struct link *link, struct queue *queue)
{
    assert(queue->room == link->config.credits);
    delay_line_init(&link->wire, link->kernel, packet_arrives, link);
    link->queue = queue;
    queue->on_room = (struct callback){return_credit, link};
}

struct link *link_to(struct queue *queue, simtrack_entity *parent, struct link_config config)
{
    struct link *link = link_new(queue->process.kernel, config);
    link_attach_sender(link, parent, queue->entity);
    link_attach_receiver(link, queue);
    return link;
}

uint64_t link_cycles(const struct link *link, const struct packet *packet)
{
    return (packet->payload.bytes + link->config.width - 1) / link->config.width;
}

void link_send(struct link *link, struct packet *packet)
{
    assert(link->credits > 0);
    const struct kernel *kernel = link->kernel;
    uint64_t due = kernel->now + link_cycles(link, packet) - 1 + link->config.latency;
    set_credits(link, link->credits - 1);
    /* The whole stay is known now, so the sender records it and needs no event at the far end. */
    simtrack_stay(link->entity, packet->object, kernel_ticks(kernel, kernel->now), kernel_ticks(kernel, due));
    packet->place = link->entity;
    carry(link, packet, due);
}

void link_starve(struct link *link, bool starved)
{
    if (starved)
        simtrack_block(link->entity, link->target, "buffer full");
    else
        simtrack_unblock(link->entity);
}

void link_carry(struct link *link, struct packet *packet, uint64_t due)
{
    if (packet)
        delay_line_put(&link->wire, packet, due);
    else
        process_wake(&link->credit_return, due);
}
