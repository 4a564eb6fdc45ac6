/* A FIFO, with one clock or one for each side. An entry stays from its push to its pop. */
#include "rtl/items.h"

/* Output registers and skid buffers let a FIFO hold a few more than its depth, but not many. */
#define SLACK 16

struct fifo {
    struct rtl_watcher watcher;
    GQueue entries;
    bool has_overflowed, has_underflowed;
};

static void start(struct rtl_watcher *watcher)
{
    const struct rtl_spec *spec = &watcher->spec;
    watcher->place = rtl_entity(watcher->output, spec->place ? spec->place : spec->name);
    if (spec->depth)
        RTL_PLAY(watcher->output, CAPACITY, watcher->place, .capacity.amount = spec->depth);
}

static bool happens(struct rtl_watcher *watcher, enum rtl_field field, bool has_edge)
{
    enum rtl_level level = rtl_level(&watcher->spec.signals[0][field]);
    watcher->is_steady &= level == RTL_LOW;
    watcher->tally.unknown_edges += has_edge && level == RTL_UNKNOWN;
    return has_edge && level == RTL_HIGH;
}

static void push(struct fifo *fifo)
{
    struct rtl_watcher *watcher = &fifo->watcher;
    const struct rtl_spec *spec = &watcher->spec;
    g_queue_push_tail(&fifo->entries,
                      rtl_item_admit(watcher, "entry", (spec->signals[0][RTL_DATA].width + 7) / 8));
    if (spec->depth && fifo->entries.length > UINT64_C(2) * spec->depth + SLACK)
        rtl_warn_once(watcher->output, watcher->place, &fifo->has_overflowed,
                      "it holds far more than its depth; do push and pop mean that it really happens?");
}

/* A full FIFO may take an entry as it gives one, and an empty one may pass it straight through. */
static void edge(struct rtl_watcher *watcher, unsigned clocks, bool in_reset)
{
    struct fifo *fifo = (struct fifo *)watcher;
    watcher->is_steady = true;
    if (in_reset) {
        while (fifo->entries.length)
            rtl_item_dismiss(g_queue_pop_head(&fifo->entries), RTL_LOST);
        rtl_items_drop_unclaimed(watcher);
        return;
    }
    bool pops = happens(watcher, RTL_READY, clocks & RTL_POP_CLOCK),
         pops_first = pops && fifo->entries.length;
    if (pops_first)
        rtl_item_dismiss(g_queue_pop_head(&fifo->entries), RTL_DELIVERED);
    if (happens(watcher, RTL_VALID, clocks & RTL_PUSH_CLOCK))
        push(fifo);
    if (pops && !pops_first && fifo->entries.length)
        rtl_item_dismiss(g_queue_pop_head(&fifo->entries), RTL_DELIVERED);
    else if (pops && !pops_first)
        rtl_warn_once(watcher->output, watcher->place, &fifo->has_underflowed,
                      "a pop while it is empty is not recorded");
}

static void clear(struct rtl_watcher *watcher)
{
    g_queue_clear(&((struct fifo *)watcher)->entries);
}

const struct rtl_decoder rtl_fifo_decoder = {sizeof(struct fifo), start, edge, clear};
