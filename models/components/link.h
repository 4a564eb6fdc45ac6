/* A wire to a queue, with credit flow control: the sender holds one credit for each free place in the queue.
 * Packets and credits both take `latency` cycles, and nothing else passes between the two ends. So the ends
 * may live in different processes, each of which attaches only its own. */
#ifndef LINK_H
#define LINK_H

#include "components/queue.h"

struct link_config {
    uint64_t latency; /* at least 1 */
    uint64_t width;   /* bytes per cycle */
    uint64_t credits; /* the capacity of the queue */
};

struct link {
    struct kernel *kernel;
    struct link_config config;

    /* The sending end. */
    simtrack_entity *entity, *target;
    simtrack_monitor *credit_monitor;
    uint64_t credits;
    struct process credit_return;
    struct callback on_credit;

    /* The receiving end. */
    struct queue *queue;
    struct delay_line wire;

    /** If the other end is in another process, this takes what link_carry would. */
    void (*remote)(void *self, struct packet *packet, uint64_t due);
    void *remote_self;
};

struct link *link_new(struct kernel *kernel, struct link_config config);
/** @p target is the entity of the receiving queue. */
void link_attach_sender(struct link *link, simtrack_entity *parent, simtrack_entity *target);
void link_attach_receiver(struct link *link, struct queue *queue);
/** A link with both ends in this process. */
struct link *link_to(struct queue *queue, simtrack_entity *parent, struct link_config config);

/** How long a packet takes to put on the wire. */
uint64_t link_cycles(const struct link *link, const struct packet *packet);
/** Spends a credit. The packet is no longer the caller's to touch. */
void link_send(struct link *link, struct packet *packet);
/** The sender says whether it is waiting for credits. */
void link_starve(struct link *link, bool starved);
/** Makes a packet or, if that is NULL, a credit reach this process's end at cycle @p due. */
void link_carry(struct link *link, struct packet *packet, uint64_t due);

#endif
