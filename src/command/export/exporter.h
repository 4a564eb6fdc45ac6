/* What the export backend keeps: the nodes, and whatever has begun and not ended. A replay has one thread, so
 * its partitions share this without a lock. */
#ifndef COMMAND_EXPORT_EXPORTER_H
#define COMMAND_EXPORT_EXPORTER_H

#include "command/export/tables.h"

#define NO_TICK UINT64_MAX

struct exporter {
    struct tables tables;
    GPtrArray *streams;      /* by partition */
    GPtrArray *nodes;        /* of struct exported_node, in the order in which they came into sight */
    GHashTable *connections; /* the pairs that have a row */
    GQueue open_periods;
    uint64_t activity_count, wait_count;
    bool has_stand_in_ids;
};

/* Time that was recorded, on one partition's clock. */
struct recorded_time {
    bool goes_on;
    uint64_t first_tick;
    uint64_t started_at, stopped_at; /* of the latest stretch without a break */
    uint64_t earlier_ticks;          /* before that one */
    uint64_t restarts;
};

struct export_stream {
    struct exporter *exporter;
    struct tables *tables;
    bool is_cutting;      /* so events only describe state */
    bool is_handing_over; /* the cut is to a new partition, which interrupts nothing */
    struct recorded_time time;
    uint64_t last_tick;
    uint64_t clock_end,
        clock_ticks; /* where the model's clock ended, and what was recorded by then; or NO_TICK */
    GHashTable *metadata;
};

#endif
