/* Where packets end: it serves one at a time from its own queue, and counts them. */
#ifndef SINK_H
#define SINK_H

#include "components/queue.h"

/* Sums and a maximum, so that the order of deliveries does not matter. */
struct deliveries {
    uint64_t packets, bytes, total_latency, max_latency;
    uint64_t checksum; /* of each packet's ends and times */
};

struct sink {
    struct process process;
    struct queue *queue;
    struct packet *serving;
    uint64_t service, done_at;
    struct deliveries deliveries;
    simtrack_entity *entity;
    simtrack_monitor *latency;
};

/** Each packet takes @p service cycles, and @p capacity more can wait. */
struct sink *sink_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint64_t service,
                      uint64_t capacity);
void deliveries_add(struct deliveries *total, const struct deliveries *part);
void deliveries_print(const struct deliveries *deliveries);

#endif
