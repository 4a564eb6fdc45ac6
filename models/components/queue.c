#include "components/queue.h"

#include <assert.h>

static void offer(void *self)
{
    struct queue *queue = self;
    queue->offered = true;
    queue->on_offer.call(queue->on_offer.self);
}

struct queue *queue_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint64_t capacity)
{
    struct queue *queue = kernel_alloc(kernel, sizeof *queue);
    process_init(&queue->process, kernel, PHASE_ARRIVE, (struct callback){offer, queue});
    queue->room = capacity;
    queue->entity = simtrack_entity_new(parent, name);
    simtrack_capacity(queue->entity, capacity, "objects");
    return queue;
}

void queue_push(struct queue *queue, struct packet *packet)
{
    assert(queue->room > 0);
    if (!queue->packets.first)
        process_wake(&queue->process, queue->process.kernel->now + 1);
    queue->room--;
    packet_list_append(&queue->packets, packet);
    packet_move(packet, queue->entity);
}

struct packet *queue_front(const struct queue *queue)
{
    return queue->offered ? queue->packets.first : NULL;
}

struct packet *queue_pop(struct queue *queue)
{
    assert(queue->offered);
    struct packet *packet = packet_list_take(&queue->packets);
    queue->offered = false;
    queue->room++;
    simtrack_unblock(queue->entity);
    packet_exit(packet);
    if (queue->packets.first)
        process_wake(&queue->process, queue->process.kernel->now + 1);
    if (queue->on_room.call)
        queue->on_room.call(queue->on_room.self);
    return packet;
}

/* A producer blocks on the full queue and the queue on its consumer. Without this second step every wait
 * chain would end here, and the report would blame the queue. */
void queue_stall(struct queue *queue, simtrack_entity *on, const char *reason)
{
    if (queue->offered)
        simtrack_block(queue->entity, on, reason);
}
