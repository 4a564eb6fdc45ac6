/* A model that makes one event at each tick, of a kind that the tick decides, so that any loss shows. */
#ifndef TESTS_TICKER_H
#define TESTS_TICKER_H

#include "cuts/runs.h"

#define MAX_TICKERS 4

struct ticker {
    simtrack_entity *entity;
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    simtrack_activity activity;
    simtrack_object object;
    uint64_t done; /* ticks whose calls have returned */
};

/* Its entity is called "unit" and the number. */
struct ticker ticker_new(simtrack_tracker *tracker, unsigned number);
void ticker_step(struct ticker *ticker);
void ticker_run_until(struct ticker *ticker, uint64_t tick);

/* The ticks that a file holds for one ticker: all from `first` up to but not including `end`. */
struct stretch {
    uint64_t first, end;
};

struct tally {
    struct stretch units[MAX_TICKERS];
    uint32_t caveats;
};

/* Both fail the test on a gap. The replay also fails it on damage, a repeat or a wrong event. */
struct tally tally_of_replay(const char *const *paths);
struct tally tally_of_perfetto(const char *path);

/* A way of recording. */
struct mode {
    const char *options;
    const char *file; /* NULL for numbered parts */
    bool is_ring, is_durable, is_text;
};

enum { MODE_PLAIN, MODE_COMPRESSED, MODE_RING, MODE_ROLLOVER, MODE_DURABLE, MODE_TEXT, MODE_COUNT };
extern const struct mode modes[MODE_COUNT];

const char *const *files_of(const struct mode *mode);

#endif
