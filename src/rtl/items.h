/* The beats, packets and entries in channels and FIFOs. One object lasts through all that are in a row. */
#ifndef RTL_ITEMS_H
#define RTL_ITEMS_H

#include "rtl/watcher.h"

struct rtl_journey;

/* One watcher's part of a journey. The next may claim it while it is still inside, since a FIFO offers its
 * oldest entry before it pops it. */
struct rtl_item {
    GList link; /* among its owner's */
    struct rtl_watcher *owner;
    struct rtl_journey *journey;
    uint64_t object; /* or 0, if it is only counted */
    uint64_t key, serial;
    struct rtl_item *source;       /* that it claimed upstream, while it is inside */
    GSequenceIter *unclaimed;      /* its place among those, or NULL */
    struct recorded_node *between; /* that holds it until it is claimed, or NULL */
    bool is_inside, is_claimed;
    bool is_gone; /* it was withdrawn or reset, so it cannot be claimed again */
};

enum rtl_parting { RTL_DELIVERED, RTL_WITHDRAWN, RTL_LOST };

/* Lets in the item whose data stands at the watcher's signals. Only a new object takes `kind` and `bytes`. */
struct rtl_item *rtl_item_admit(struct rtl_watcher *watcher, const char *kind, uint64_t bytes);
void rtl_item_dismiss(struct rtl_item *item, enum rtl_parting parting);
/* Drops those that have left the watcher, and are not yet claimed. */
void rtl_items_drop_unclaimed(struct rtl_watcher *watcher);
/* Frees them all, and makes no event. */
void rtl_items_clear(struct rtl_watcher *watcher);

#endif
