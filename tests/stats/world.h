/* A random model, and beside it a reference that steps through every tick to find what its summary should
 * say. */
#ifndef TESTS_STATS_WORLD_H
#define TESTS_STATS_WORLD_H

#include "stats/common.h"

enum { UNITS = 8, OBJECTS = 12, OPENINGS = 3, NAMES = 3, CAPACITY = 3, NO_TARGET = UNITS, SLOWEST = 5 };

enum feature {
    WINDOW = 1,
    PAUSES = 2,
    FILTERS = 4, /* that change, while the null backend keeps every node's state */
    PARTITION = 8,
    DESTROYS = 16,
    SCHEDULES = 32,
    BLIND_SPOTS = 64, /* units that no backend ever traces */
    ALL_FEATURES = 127,
};

enum output { STATS = 1, TRACE = 2, TEXT = 4 };

extern const char *const names[NAMES];

/* Something open. It is whole if it began in sight and no cut has come since. */
struct interval {
    bool is_open, is_whole;
    uint64_t since;
    unsigned name;
};

struct unit {
    simtrack_entity *entity; /* NULL while it is destroyed */
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    bool is_hidden, has_value;
    uint64_t counted, level, revealed_at;
    double value;
    struct interval stays[OBJECTS], activities[OPENINGS], block;
    simtrack_activity handles[OPENINGS];
    unsigned target;

    /* What the summary should say. */
    simtrack_entity_stats expected;
    uint64_t area, timely_exits, activity_ticks[NAMES], blocked_ticks[NAMES], value_ticks;
    double value_area, value_min, value_max;
    GArray *residences, *durations[NAMES];
    bool was_in_cycle;
    bool missed_a_start; /* it was destroyed then, so a summary may count fewer of its idle ticks */
    /* It was destroyed during a span, which a cut may or may not have restated. Or it was revealed in a pause
     * and given a past span then, which a summary cannot tell from a new lane's. */
    bool has_vague_lane;
};

/* What is scheduled: a stay of a counted thing or of an object, or a span. */
struct booking {
    enum { COUNTED_STAY, OBJECT_STAY, SPAN } kind;
    struct unit *unit;
    uint64_t made, begin, end;
    uint64_t seen_ticks; /* of a span */
    struct interval stay;
    unsigned name;
    bool is_void;
    bool is_split; /* a span that is reported in a pause, with a part on each side of it */
};

struct world {
    struct rng rng;
    unsigned features, outputs;
    simtrack_tracker *tracker, *partition;
    simtrack_entity *top;
    uint64_t now, from, until, last_cut, recorded, stalled_ticks;
    bool is_paused, is_recording, clock_has_ended;
    struct unit units[UNITS];
    struct {
        simtrack_object handle;
        uint64_t made, bytes;
    } objects[OBJECTS];
    GArray *bookings, *lifetimes;
    GByteArray *was_recorded; /* by tick */
};

/* Runs the model, into s.json, trace.pftrace and trace.log as `outputs` asks. */
void world_play(struct world *world, unsigned seed, unsigned features, unsigned outputs, const char *options);
void world_clear(struct world *world);
const char *path_of(unsigned unit);

/* ---- The reference, which makes no call of simtrack's */

void reference_advance(struct world *world, uint64_t ticks);
/* After a pause or a resume. */
void reference_update_recording(struct world *world);
/* The unit has come into sight, or gone out of it. */
void reference_cut(struct world *world, struct unit *unit);
void reference_note_extremes(const struct world *world, struct unit *unit);
void reference_move(const struct world *world, struct unit *unit, bool entering, uint64_t count,
                    uint64_t bytes);
/* Opens it, or closes it and adds its length to `durations` if it is whole. */
void reference_toggle(const struct world *world, const struct unit *unit, struct interval *interval,
                      GArray **durations);
void reference_end_object(struct world *world, uint64_t made);
void reference_book(struct world *world, struct booking booking);
void reference_destroy(struct world *world, struct unit *unit);
void reference_close(struct world *world);

#endif
