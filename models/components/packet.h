/* What components hand to each other. Each packet is one simtrack object, and so one journey. */
#ifndef PACKET_H
#define PACKET_H

#include "kernel/kernel.h"

enum packet_kind { PACKET_READ, PACKET_WRITE, PACKET_LOAD, PACKET_STORE, PACKET_PREFETCH, PACKET_WRITEBACK };

/* The part that means the same in every process. */
struct payload {
    enum packet_kind kind;
    uint32_t bytes;
    uint32_t source, destination; /* in a network */
    uint64_t address;             /* in a memory system */
    uint64_t created;
};

struct packet {
    struct payload payload;
    struct callback reply; /* who waits for the answer; with no one, the packet ends where it is served */
    struct packet *next;   /* in the one list that holds it */
    uint64_t due;          /* in a delay line */

    simtrack_object object;
    uint64_t token;              /* while it crosses to another process */
    simtrack_entity *place;      /* where it went last, so that a waiter can block on that */
    const struct packet *leader; /* the packet whose answer will do for this one too */
};

struct packet_list {
    struct packet *first, *last;
};

/* Holds each packet until its cycle. Packets must come in the order they are due. */
struct delay_line {
    struct process process;
    struct packet_list packets;
    void (*deliver)(void *self, struct packet *packet);
    void *self;
};

/** @p parent may be NULL. */
struct packet *packet_new(struct kernel *kernel, simtrack_entity *creator, struct payload payload,
                          const struct packet *parent);
void packet_end(struct packet *packet);
void packet_drop(struct packet *packet);
/** Calls the packet's reply, or ends it if it has none. */
void packet_answer(struct packet *packet);

/** Out of the entity that it is in, if any, and into this one. */
void packet_move(struct packet *packet, simtrack_entity *entity);
void packet_exit(struct packet *packet);
/** The entity that holds up the packet's answer at this moment. */
simtrack_entity *packet_holder(const struct packet *packet);

/** Frees a packet that leaves this process, and returns the token to send with its payload. */
uint64_t packet_export(struct packet *packet);
/** Continues the journey of a packet that was rebuilt from a payload and a token. */
void packet_import(struct packet *packet, simtrack_entity *entity);

void packet_list_append(struct packet_list *list, struct packet *packet);
/** NULL if the list is empty. */
struct packet *packet_list_take(struct packet_list *list);

void delay_line_init(struct delay_line *line, struct kernel *kernel,
                     void (*deliver)(void *self, struct packet *packet), void *self);
void delay_line_put(struct delay_line *line, struct packet *packet, uint64_t due);

#endif
