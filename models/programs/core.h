/* An out-of-order core with its own data cache. It dispatches in order into a reorder buffer, issues whatever
 * has its operand, and retires in order. */
#ifndef CORE_H
#define CORE_H

#include "components/cache.h"
#include "programs/workload.h"

struct core_config {
    uint64_t seed, instructions, width, rob_size;
    struct cache_config cache;
};

struct core {
    struct process process;
    struct core_config config;
    struct workload workload;
    struct cache *cache;
    struct rob_entry *rob;
    uint64_t dispatched, retired;
    uint64_t fetch_at; /* NEVER until a mispredicted branch issues */
    uint64_t finished_at, retired_at_sample;
    uint64_t loads, total_load_latency, max_load_latency;

    simtrack_entity *entity, *frontend, *rob_entity;
    simtrack_lane *phase, *frontend_state, *instructions, *alu, *memory;
    simtrack_monitor *ipc;
    simtrack_wait starvation; /* of the reorder buffer; or 0 */
};

struct core *core_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint32_t number,
                      struct core_config config);

#endif
