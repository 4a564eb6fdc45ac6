/* A bounded FIFO. A packet is offered to the consumer one cycle after it reaches the front. */
#ifndef QUEUE_H
#define QUEUE_H

#include "components/packet.h"

struct queue {
    struct process process;
    simtrack_entity *entity;
    struct packet_list packets;
    uint64_t room;
    bool offered;
    struct callback on_offer; /* the consumer sets this, */
    struct callback on_room;  /* and a producer that wants to hear of each pop, this */
};

struct queue *queue_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint64_t capacity);
/** There must be room. */
void queue_push(struct queue *queue, struct packet *packet);
/** The packet on offer, or NULL. */
struct packet *queue_front(const struct queue *queue);
struct packet *queue_pop(struct queue *queue);
/** The consumer says why the packet on offer, if there is one, has to wait. That lasts until the pop. */
void queue_stall(struct queue *queue, simtrack_entity *on, const char *reason);

#endif
