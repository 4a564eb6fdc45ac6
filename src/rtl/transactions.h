/* The reads, or the writes, of one AXI port. */
#ifndef RTL_TRANSACTIONS_H
#define RTL_TRANSACTIONS_H

#include "rtl/handshake.h"

struct rtl_transaction;

struct rtl_transactions {
    struct rtl_watcher *port;
    bool are_writes;
    /* `data` is NULL for reads, whose data is their response. */
    struct rtl_handshake *address, *data, *response;
    GPtrArray *upstream; /* the same direction of the ports by which transactions reach this port's master */

    struct recorded_node *outstanding, *out_of_order, *errors;
    GQueue open;                                       /* oldest first */
    struct rtl_transaction *offered;                   /* the last of them, until its address is taken */
    struct rtl_transaction *held_data, *held_response; /* which stay in a stalled channel */
    GQueue lacking_data;                               /* of the open ones */
    GQueue early_beats;                                /* of write data that came before its address */
    bool has_warned_of_orphan, has_warned_of_length, has_warned_of_limit, has_warned_of_error;
};

/* The first five members are set. */
void rtl_transactions_start(struct rtl_transactions *all);
/* Once its handshakes have had the edge. */
void rtl_transactions_edge(struct rtl_transactions *all);
void rtl_transactions_clear(struct rtl_transactions *all);
/* Whether a write's address has been taken, and not yet all of its data. */
bool rtl_transactions_lack_data(const struct rtl_transactions *all);

#endif
