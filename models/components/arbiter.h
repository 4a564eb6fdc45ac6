/* Shares one link among queues, round robin, a whole packet at a time. */
#ifndef ARBITER_H
#define ARBITER_H

#include "components/link.h"

enum { ARBITER_MAX_INPUTS = 8 };

struct arbiter_input {
    struct queue *queue;
    const char *name; /* what its grants are called; the caller keeps it */
    uint64_t reserve; /* credits that this input must leave to the others */
};

struct arbiter {
    struct process process;
    simtrack_entity *entity;
    simtrack_lane *grants;
    struct link *link;
    const struct arbiter_input *requests[ARBITER_MAX_INPUTS];
    unsigned next_turn;
    uint64_t free_at;
};

struct arbiter *arbiter_new(struct kernel *kernel, simtrack_entity *parent);
void arbiter_drive(struct arbiter *arbiter, struct link *link);
/** Asks for the link for the packet that the input has on offer. Each input has a @p seat of its own. */
void arbiter_request(struct arbiter *arbiter, unsigned seat, const struct arbiter_input *input);

#endif
