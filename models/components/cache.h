/* A set-associative, write-back cache that goes on serving hits while misses are outstanding.
 * A miss travels on as the same packet, so one journey shows everywhere that a slow request has been. */
#ifndef CACHE_H
#define CACHE_H

#include "components/queue.h"

enum { LINE_BYTES = 64 };

struct cache_config {
    uint64_t kibibytes;
    uint32_t ways;
    uint64_t latency;
    uint64_t mshrs; /* misses that can be outstanding */
    bool prefetch;  /* fetch the next line along with a miss */
};

struct cache {
    struct process process;
    struct cache_config config;
    struct queue *in, *out;
    struct delay_line pipeline;
    struct cache_line *lines;
    struct mshr *mshrs;
    uint64_t sets, uses, hits, misses;
    simtrack_entity *entity, *pipeline_entity, *mshr_entity, *merged_entity;
    simtrack_monitor *hit_monitor, *miss_monitor;
    simtrack_wait register_wait; /* or 0 */
    simtrack_entity **holders;   /* that it is on: of each miss */
};

/** Requests go into `in`. The caller gives `out` a consumer, which leads to the next level. */
struct cache *cache_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                        struct cache_config config);

#endif
