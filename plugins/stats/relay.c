#include "stats/relay.h"

#include <sched.h>

#include "base/memory.h"

/* A wait for the thread costs the model about what a full buffer saves it, so each of those earns one. */
enum { FIRST_CREDIT = 256, FIRST_TICKETS = 64 };

/* The call fails on a machine with more cores than the set holds. */
static bool has_core_to_spare(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) || CPU_COUNT(&cores) > 1;
}

static void submit(struct output_stream *output)
{
    struct relay *relay = (struct relay *)output;
    if (!output->limit) {
        relay_close(relay);
        return;
    }
    relay->credit++;
    relay->caught_up_to = UINT64_MAX; /* since states come round again */
    stream_submit(output, 0);
}

void relay_open(struct relay *relay, struct writer *writer, void *owner)
{
    if (!has_core_to_spare())
        return;
    relay->writer = writer;
    relay->credit = FIRST_CREDIT;
    relay->constants = constants_find();
    writer_add_stream(writer, &relay->output, submit, owner, 0);
}

void relay_catch_up(struct relay *relay)
{
    uint64_t state = stream_state(&relay->output);
    if (!relay_is_open(relay) || state == relay->caught_up_to)
        return;
    writer_sync(relay->writer, NULL, NULL);
    relay->caught_up_to = state;
    if (!--relay->credit)
        relay_abandon(relay);
}

void relay_close(struct relay *relay)
{
    relay_catch_up(relay);
    relay_abandon(relay);
}

void relay_abandon(struct relay *relay)
{
    relay->output.base = NULL;
}

void relay_clear(struct relay *relay)
{
    g_free((gpointer)relay->spare_tickets);
    g_slist_free_full(relay->blocks, free);
}

void *relay_block(struct relay *relay, size_t size)
{
    relay->blocks = g_slist_prepend(relay->blocks, aligned_new(size));
    return relay->blocks->data;
}

void relay_add_tickets(struct relay *relay)
{
    size_t count = MAX(relay->ticket_count, FIRST_TICKETS);
    struct journey **tickets = (struct journey **)relay_block(relay, count * sizeof(struct journey *));
    relay->ticket_count += count;
    relay->spare_tickets = g_renew(struct journey **, relay->spare_tickets, relay->ticket_count);
    while (count)
        relay_return_ticket(relay, &tickets[--count]);
}
