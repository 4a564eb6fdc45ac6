/* Makes reads and writes at random intervals, for random other nodes. It stalls while its queue is full. */
#ifndef SOURCE_H
#define SOURCE_H

#include "components/queue.h"
#include "kernel/random.h"

struct source_config {
    uint64_t seed;
    uint64_t packets;
    uint64_t interval; /* the mean, in cycles */
    uint32_t nodes;
    uint32_t hot_node;
    uint64_t hot_percent; /* of packets that go to the hot node; the rest go anywhere */
};

struct source {
    struct process process;
    struct source_config config;
    struct random random;
    uint32_t node;
    struct queue *queue;
    struct packet *held;
    uint64_t made, next_at;
    simtrack_entity *entity;
    simtrack_lane *state;
};

struct source *source_new(simtrack_entity *parent, uint32_t node, struct queue *queue,
                          struct source_config config);

#endif
