/* A random model whose objects go from place to place, for tests that run it in two ways and compare. */
#ifndef TESTS_STATS_TRAVELLERS_H
#define TESTS_STATS_TRAVELLERS_H

#include "stats/common.h"

enum { PLACES = 7, LIVE = 24 };

struct traveller {
    simtrack_object object;
    bool is_alive;
    unsigned inside; /* a bit for each place */
};

struct travels {
    struct rng rng;
    simtrack_tracker *tracker;
    simtrack_entity *places[PLACES], *link, *idle;
    simtrack_lane *lanes[PLACES];
    simtrack_activity activities[PLACES];
    simtrack_wait waits[PLACES];
    bool is_busy[PLACES], is_waiting[PLACES];
    struct traveller travellers[LIVE];
};

struct travels travels_start(unsigned seed, const char *options);
void travels_step(struct travels *run);
/* Closes the tracker. */
void travels_finish(struct travels *run);

#endif
