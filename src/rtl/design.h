/* The watched parts of an RTL design. A simulator's monitors and the reader of a dump both feed it. */
#ifndef RTL_DESIGN_H
#define RTL_DESIGN_H

#include "rtl/output.h"
#include "rtl/spec.h"

struct rtl_design;
struct rtl_watcher;

/* Only a FIFO tells these apart. */
enum { RTL_PUSH_CLOCK = 1, RTL_POP_CLOCK = 2, RTL_ONE_CLOCK = RTL_PUSH_CLOCK | RTL_POP_CLOCK };

/* What a watcher has seen, for advice when a run is over. */
struct rtl_tally {
    bool has_left_reset;
    uint64_t unknown_edges; /* at which X or Z hid whether something moved */
    uint64_t beats, packets;
};

struct rtl_design *rtl_design_new(void);
/* Makes no event. */
void rtl_design_free(struct rtl_design *design);
/* Takes over the spec. It may be amended through rtl_watcher_spec until the next start. */
struct rtl_watcher *rtl_design_add(struct rtl_design *design, const struct rtl_spec *spec);
/* Declares the watchers that were added, and joins them up. One that is wrongly joined still works alone. */
bool rtl_design_start(struct rtl_design *design, struct rtl_output *output, GError **error);

/* The watcher's signals are to stay as they are until the design has settled. */
void rtl_design_edge(struct rtl_design *design, struct rtl_watcher *watcher, unsigned clocks);
/* Decodes the edges, in an order that does not depend on the simulator's. */
void rtl_design_settle(struct rtl_design *design);
/* Drops all that is in flight, as a reset does. */
void rtl_design_forget(struct rtl_design *design);

struct rtl_spec *rtl_watcher_spec(struct rtl_watcher *watcher);
const struct rtl_tally *rtl_watcher_tally(const struct rtl_watcher *watcher);
/* Whether further edges would change nothing, until a valid, a ready or the reset changes. */
bool rtl_watcher_is_steady(const struct rtl_watcher *watcher);

#endif
