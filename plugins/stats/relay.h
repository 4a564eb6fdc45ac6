/* Hands a stream's calls to the backend's thread, which then has the figures to itself. Whatever else reads
 * or changes them lets it catch up first. Once the relay is closed, for good, the caller does the work. */
#ifndef STATS_RELAY_H
#define STATS_RELAY_H

#include <glib.h>

#include "base/constants.h"
#include "base/writer.h"

struct journey;

/* All zeros is closed. Only the model's thread touches it, so it shares no cache line with the figures. */
struct relay {
    _Alignas(CACHE_LINE) struct output_stream output;
    /* A ticket stands for an object in calls that are yet to be made. Calls keep their order, so it can serve
     * the next object as soon as its release is handed over. */
    struct journey ***spare_tickets;
    size_t spare_count, ticket_count;
    struct constants constants;
    struct writer *writer;
    uint64_t caught_up_to; /* a state of `output` */
    uint64_t credit;       /* how many more times it may be waited for */
    GSList *blocks;
};

/* It stays closed if the process has no core to spare. The writer's consumer gets `owner` with each chunk. */
void relay_open(struct relay *relay, struct writer *writer, void *owner);
/* Waits until every call has been made. A model that needs this often is quicker with no relay, so that
 * closes it. */
void relay_catch_up(struct relay *relay);
void relay_close(struct relay *relay);
/* Closes it with no wait, in a process that lacks the thread. */
void relay_abandon(struct relay *relay);
void relay_clear(struct relay *relay);
/* Zeroed memory on cache lines of its own, which lasts until it is cleared. */
void *relay_block(struct relay *relay, size_t size);
/* The rare half of relay_take_ticket. */
void relay_add_tickets(struct relay *relay);

static inline bool relay_is_open(const struct relay *relay)
{
    return relay->output.base;
}

/* The next call is then made before its commit returns. */
static inline void relay_close_after_next(struct relay *relay)
{
    atomic_store_explicit(&relay->output.limit, 0, memory_order_relaxed);
}

static inline struct journey **relay_take_ticket(struct relay *relay)
{
    if (UNLIKELY(!relay->spare_count))
        relay_add_tickets(relay);
    return relay->spare_tickets[--relay->spare_count];
}

static inline void relay_return_ticket(struct relay *relay, struct journey **ticket)
{
    relay->spare_tickets[relay->spare_count++] = ticket;
}

#endif
