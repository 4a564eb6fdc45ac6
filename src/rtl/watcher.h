/* What the decoders of all protocols have in common. */
#ifndef RTL_WATCHER_H
#define RTL_WATCHER_H

#include "rtl/design.h"
#include "rtl/waits.h"

struct rtl_decoder {
    size_t size; /* of a struct that starts with a struct rtl_watcher */
    void (*start)(struct rtl_watcher *watcher);
    /* Takes what stood before an edge of `clocks`, and sets `is_steady`. */
    void (*edge)(struct rtl_watcher *watcher, unsigned clocks, bool in_reset);
    /* Makes no event. */
    void (*clear)(struct rtl_watcher *watcher);
};

extern const struct rtl_decoder rtl_channel_decoder, rtl_fifo_decoder, rtl_axi_decoder;

struct rtl_watcher {
    struct rtl_spec spec;
    const struct rtl_decoder *decoder;
    struct rtl_output *output; /* NULL until it has started */
    struct rtl_waits *waits;
    struct recorded_node *place;
    GPtrArray *upstream; /* the watchers that have its items or transactions first */
    bool has_downstream, is_steady;
    unsigned due_clocks;
    uint32_t rank; /* above that of any upstream, unless they form a ring */
    struct rtl_tally tally;

    GSequence *unclaimed; /* of its items, those that a watcher downstream has yet to take */
    bool has_warned_of_stranger, has_warned_of_leftovers;
    GQueue items;                  /* all that it owns */
    uint32_t inside;               /* how many of them have yet to leave it */
    struct recorded_node *between; /* that holds those which have left and are not yet claimed, or NULL */
    uint64_t *last_serial;         /* of any item in the design */
};

#endif
