/* What stays, activities and waits have in common: each is held from its begin, and becomes a row as it ends.
 */
#ifndef COMMAND_EXPORT_PERIODS_H
#define COMMAND_EXPORT_PERIODS_H

#include "command/export/exporter.h"

struct timing {
    uint64_t begin, end; /* NO_TICK for one that was not recorded */
    uint64_t seen_from, seen_until;
};

static inline bool timing_is_whole(const struct timing *timing)
{
    return timing->begin == timing->seen_from && timing->end == timing->seen_until;
}

#define TIMING_CELLS(timing) \
    unsigned_cell_if((timing)->begin != NO_TICK, (timing)->begin), \
        unsigned_cell_if((timing)->end != NO_TICK, (timing)->end), \
        unsigned_cell_if(timing_is_whole(timing), (timing)->end - (timing)->begin), \
        unsigned_cell((timing)->seen_from), unsigned_cell((timing)->seen_until)

/* The first member of each kind, which is one block of memory. */
struct period {
    GList link;
    void (*add_row)(struct tables *tables, const struct period *period);
    const simtrack_node *node;
    struct timing timing;
};

/* Takes over a period that has its `add_row` and `node`, and keeps it in `slot`. */
void period_open(const struct export_stream *stream, struct period *period, simtrack_data *slot,
                 uint64_t begin, uint64_t seen_from);
/* Whether the slot's period is only being handed to a new partition, so that this begin is none. */
bool period_goes_on(const struct export_stream *stream, const simtrack_data *slot);
/* In a cut it has not ended, but goes out of sight. */
void period_close(const struct export_stream *stream, simtrack_data *slot, uint64_t end);
/* Writes those that were open as the recording ended. */
void periods_finish(struct exporter *exporter, uint64_t until);
void periods_free(struct exporter *exporter);

#endif
