/* Lets one thread outside the model watch its clocks and give it orders.
 *
 * It hails a partition by clearing its `next_due`, which simtrack_set_time tests anyway. The partition's own
 * thread then comes here, between two calls. One whose clock stands does not, so nothing here waits long. */
#ifndef CORE_TRACKER_STEERING_H
#define CORE_TRACKER_STEERING_H

#include "core/tracker/run.h"

struct steering *steering_new(void);
void steering_free(struct steering *steering);

/* ---- On the model's threads */

/* Does nothing unless the run has a steering. `parent` is NULL for the first partition. */
void steering_add(simtrack_tracker *partition, simtrack_tracker *parent);
void steering_answer(simtrack_tracker *partition);
/* These three are for a close, when no more orders come. The second gives the tick at which other partitions
 * obeyed the next order that this one has not. */
bool steering_has_orders(const struct steering *steering);
bool steering_owes(simtrack_tracker *partition, uint64_t *tick);
void steering_obey_next(simtrack_tracker *partition);
/* Keeps the run at its start until steering_let_start, and answers meanwhile. False if the time ran out. */
bool steering_hold(simtrack_tracker *partition, uint64_t seconds);

/* ---- On the one outside */

/* A clock has stood for a while once it is this many microseconds. */
#define STANDING_US G_USEC_PER_SEC

struct clock_sight {
    const char *path; /* of the partition's root */
    uint64_t tick;
    int64_t stood_us;
};

struct sighting {
    uint64_t tick;    /* the furthest */
    int64_t stood_us; /* since any clock moved */
    uint64_t paused;  /* the sinks that are, in any partition, or that an order will pause */
    bool is_held;
    guint standing;           /* partitions whose clock once moved, and has stood for a while; */
    struct clock_sight first; /* and of those, the one that has stood longest */
};

/* It knows when a clock moved only as well as it is called often. */
struct sighting steering_look(struct steering *steering);
void steering_let_start(struct steering *steering);
/* Until the release, stops each partition that comes soon. */
void steering_gather(struct steering *steering);
void steering_release(struct steering *steering);

enum order_kind { ORDER_PAUSE, ORDER_RESUME, ORDER_FILTER };

struct order {
    enum order_kind kind;
    uint64_t sinks;
    uint64_t from, until; /* of a resume: 0 is at once, and UINT64_MAX for good */
    const char *filter;   /* which is valid */
    uint64_t obeyed_at;   /* steering_order fills it in */
};

struct receipt {
    uint64_t tick;      /* the furthest at which a partition obeyed */
    uint64_t matches;   /* of a filter */
    guint obeyed, late; /* partitions. The second are those that have a clock and have not come yet */
};

/* Every partition obeys when it next comes. This releases those that were gathered. */
struct receipt steering_order(struct steering *steering, struct order order);

#endif
