/* One DRAM bank, in a clock domain of its own. It serves requests in order, keeps the last row open, and
 * stops now and then to refresh. */
#ifndef DRAM_H
#define DRAM_H

#include "components/queue.h"

enum { DRAM_ROW_BYTES = 2048, DRAM_QUEUE_CAPACITY = 8 };

/* All in DRAM cycles. */
struct dram_timing {
    uint64_t precharge, activate, access;
    uint64_t refresh, refresh_interval, first_refresh;
};

struct dram_bank {
    struct process process;
    struct clock_domain domain;
    struct dram_timing timing;
    struct queue *queue;
    struct packet *serving;
    uint64_t open_row;
    uint64_t free_at, refresh_at; /* DRAM cycles */
    uint64_t accesses, row_hits;
    simtrack_entity *entity;
    simtrack_lane *commands;
    simtrack_monitor *row_hit_monitor, *row_miss_monitor;
};

struct dram_bank *dram_bank_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                                struct clock_domain domain, struct dram_timing timing);

#endif
