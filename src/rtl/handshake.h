/* One valid/ready pair: what it does in each cycle, and how many transfers it has made. */
#ifndef RTL_HANDSHAKE_H
#define RTL_HANDSHAKE_H

#include "rtl/watcher.h"

enum rtl_cycle { RTL_IN_RESET, RTL_IDLE, RTL_STALLED, RTL_MOVING, RTL_HIDDEN /* by X or Z */ };

struct rtl_handshake {
    const struct rtl_signal *signals; /* by field */
    struct recorded_node *entity, *lane, *transfers;
    simtrack_activity activity;
    enum rtl_cycle cycle, last_cycle;
    struct rtl_stall stall;
    char *stall_reason;
};

/* A stall's reason calls it `name`. */
void rtl_handshake_start(struct rtl_handshake *handshake, struct rtl_watcher *watcher,
                         enum rtl_channel channel, struct recorded_node *entity, const char *name);
/* Leaves the stall to the caller. Clears the watcher's `is_steady` if the next edge may have news. */
enum rtl_cycle rtl_handshake_edge(struct rtl_handshake *handshake, struct rtl_watcher *watcher,
                                  bool in_reset);

static inline bool rtl_is_offered(enum rtl_cycle cycle)
{
    return cycle == RTL_STALLED || cycle == RTL_MOVING;
}

/* The last name of a path. The caller frees it. */
char *rtl_short_name(const char *path);

#endif
