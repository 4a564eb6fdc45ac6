/* What the stats backend keeps while a run goes on.
 *
 * Each stream has a clock that counts only recorded ticks. Whatever is weighted by time uses it, so a window
 * or a pause needs no care there. It stands still once the model's clock has ended. */
#ifndef STATS_COLLECT_H
#define STATS_COLLECT_H

#include <pthread.h>

#include "base/file.h"
#include "base/memory.h"
#include "stats/journey.h"
#include "stats/relay.h"
#include "stats/samples.h"
#include "stats/tally.h"
#include "stats/wait_graph.h"
#include "summary/summary.h"
#include "summary/view.h"

enum {
    QUICK_NAMES = 128,
    HEAT_COLUMNS = 96,
    HEAT_ROWS = 256,
    MAX_NAMES_SHARED = 256,
    MAX_KINDS = MAX_NAMES_SHARED,
    REMEMBERED_STRETCHES = 64,
};

/* The first that were seen, in any partition. The place after them is that of all others. */
struct names {
    char *texts[MAX_NAMES_SHARED];
    unsigned count;
};

struct collector {
    const simtrack_host *host;
    uint64_t slowest_limit, name_limit;
    uint64_t interval;      /* in ticks; or 0 */
    bool marks_only_blame;  /* of the figures over time, but for every culprit */
    const char *classed_by; /* or NULL */
    struct registry *registry;
    GArray *paths; /* while a summary is made: of struct node_path, by a node's id */
    struct view view;
    GPtrArray *streams;   /* by partition */
    pthread_mutex_t lock; /* for the next two */
    struct names kinds, values;
    struct summary **destination; /* if not NULL, gets the summary in place of the file */
    _Atomic uint64_t last_start;  /* the latest tick at which any partition started to record */
    atomic_bool is_writing;
    GArray *outputs; /* the files that backend.c writes the summary to */
    struct copier *copier;
};

/* Time recorded without a break. */
struct stretch {
    uint64_t tick, clock; /* at its start */
};

enum cutting { NOT_CUTTING, CUTTING, MOVING /* to a new partition, which interrupts nothing */ };

/* The members that events touch come first, as they do in the structs below. */
struct stats_stream {
    struct relay relay;
    uint64_t now;                    /* the latest tick it was told of */
    uint64_t skipped;                /* ticks not recorded before the current stretch */
    uint64_t plain_until;            /* a tick: see stream_is_plain */
    uint64_t alone_until;            /* the same, but 0 once the run has partitions */
    struct registry *registry;       /* the collector's */
    uint64_t last_move, last_finish; /* ticks; the second is NO_AMOUNT if there was none */
    enum cutting cutting;
    bool is_stopping, is_following;
    bool is_in_call;          /* on the model's thread, so a signal would find figures half changed */
    atomic_bool is_recording; /* which another partition reads, of an object that it releases */
    uint64_t whole_from;      /* an object that was made before this tick has had a gap in its life */
    uint64_t stretch_tick;    /* at which the current stretch began */
    uint64_t clock_end;       /* the tick at which the model's clock ended; or UINT64_MAX */
    uint64_t last_scheduled;  /* the latest tick of a stay or a span that it recorded ahead of the clock */
    _Atomic uint64_t stretch_count; /* which another partition reads, of an object that it takes over */
    struct cells traffic;
    struct collector *collector;
    uint64_t interval;                 /* its present width */
    GPtrArray *slowest;                /* of struct journey, slowest first */
    GArray *kind_places;               /* of uint16_t, by label id: its place in `kinds`, plus 1 */
    struct kind *kinds[MAX_KINDS + 1]; /* the last is the pool */
    struct waits waits;

    uint64_t clock_limit; /* `clock_end` on this clock */
    uint64_t next_mark;   /* on that clock: where the present interval ends; or UINT64_MAX */
    uint64_t name_limit;
    uint64_t first_tick, stopped_at;
    struct stretch stretches[REMEMBERED_STRETCHES];
    uint32_t index;
    GHashTable *presences; /* simtrack_node to struct presence */
    GHashTable *named;     /* the set of simtrack_nodes that it was told of, and that may have no presence */
    GHashTable *branches;  /* simtrack_node to its children; NULL until a partition is split off */
    GHashTable *metadata;
    GSList *backlog_slabs;
    size_t backlog_count;
    GPtrArray *oldest;        /* as `slowest`, of those with no end */
    GHashTable *value_places; /* by a class's value: its place, plus 1 */
    uint64_t undeclared_pairs, pooled_moves;
    uint64_t error_count;
    GArray *errors;        /* of struct error_row, which owns its text */
    GArray *interval_ends; /* ticks */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration */
#define FOR_EACH_STREAM(each, collector) \
    for (struct stats_stream **each##_place = (struct stats_stream **)(collector)->streams->pdata, *each; \
         each##_place < (struct stats_stream **)(collector)->streams->pdata + (collector)->streams->len && \
         (each = *each##_place); \
         each##_place++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* That of the tracker itself. */
static inline struct stats_stream *collector_first_stream(const struct collector *collector)
{
    return collector->streams->pdata[0];
}

/* What every kind of node starts with. */
struct presence {
    const simtrack_node *node;
    bool is_active;
    uint64_t earlier_ticks, active_since;
    uint64_t declared_in; /* a count of stretches */
    GArray *marks;        /* see intervals.h */
};

struct inside {
    uint64_t id, since;
    uint32_t hop; /* a hint of its place in its journey */
    uint16_t kind;
    bool is_taken, is_whole;
};

/* An entity's waits of one kind. */
struct waiting {
    struct tallies reasons;
    struct opening *openings; /* by slot */
    uint32_t slot_count, open;
    uint64_t since, ticks; /* with any of them open */
};

/* The occupancy's integral at each multiple of a width that doubles as the run grows. */
struct heat {
    double *marks; /* NULL while all are zero */
    unsigned count, shift;
};

/* Traffic into an entity that it counts itself, which spares it a look-up: most have one source. */
struct route {
    const simtrack_node *from; /* or NULL */
    struct cell moves;
};

struct entity {
    uint64_t due; /* on the clock: when an event must take the slow path */
    uint64_t since, level;
    uint64_t plain_below; /* such levels are neither full nor a new peak */
    uint128 area;
    uint64_t empty_ticks;
    uint32_t steps[2]; /* moves of one between plain levels: in, then out */

    uint64_t full_level, full_ticks, peak;
    uint64_t objects[2], bytes[2]; /* in, then out */

    struct histogram residence;

    struct inside *residents; /* by slot */
    uint32_t resident_slots;
    bool is_unknown, in_bytes, is_past_clock_end;
    struct waiting *waitings[WAIT_KINDS]; /* or NULL */
    struct route usual_route;

    uint64_t moves[2], amounts[2]; /* with no object and in the current unit */
    struct presence presence;
    uint64_t unknown_ticks;
    uint64_t timely_objects, timely_bytes; /* that had exited by the end of the model's clock */
    struct heat heat;
    uint64_t dropped, late_stays;
    uint64_t shown_at;     /* the tick at which a filter last revealed it */
    long double late_area; /* what stays that were told late add to `area` */
};

/* A lane's tallies are many and cold. So a busy lane notes the activities of its first slot in a backlog, and
 * adds them in batches. */
struct lane {
    uint64_t quick_names[QUICK_NAMES / 64]; /* a bit for each label id that may go there */
    uint64_t quick_since;
    uint32_t quick_name; /* of the open one, or 0 */
    uint32_t backlog_count;
    uint32_t *backlog;        /* each is a duration times QUICK_NAMES, plus a label id */
    struct opening *openings; /* by slot; at first `first_opening` */
    struct tallies names;
    uint32_t slot_count, span_count;
    struct known_span *spans; /* a heap of those that have not ended, the first to end on top */
    uint64_t shown_since;     /* on the clock: a span counts no time before it */
    struct presence presence;
    struct opening first_opening;
    uint32_t span_room;
    uint64_t slow_begins;
};

struct monitor {
    double value; /* NaN if it has none */
    uint64_t since;
    double area, min, max;
    uint64_t ticks, count;
    bool is_doubted; /* recording has started again, and no value has yet come for that moment */
    uint64_t doubted_from, not_finite;
    struct presence presence;
    double last;
    double increase;         /* NaN unless it is a counter */
    struct samples *samples; /* or NULL */
};

#define OWNER_OF(member, type) ((type *)(void *)((char *)(member)-offsetof(type, presence)))

struct kind {
    struct journey *spares; /* for its next objects, with the room for hops that the last ones needed */
    unsigned spare_count;
    uint32_t floor_band, merged_cells;
    struct cells breakdown;
    struct histogram lifetime;
    uint64_t ends, longest; /* of any outcome, whole or not */
    simtrack_kind_stats counts;
    uint64_t oldest;                 /* the begin of the oldest with no end, */
    uint64_t oldest_in;              /* and the stretch in which that was so */
    struct histogram *classes;       /* lifetimes, by the place of a value; or NULL */
    uint64_t finished, timely_count; /* in recorded time; and of those, with a lifetime, */
    uint128 timely_ticks;            /* which adds up to this */
    GArray *marks;
};

/* Whether it is recording, outside any cut, with no interval to end and its clock running. If not,
 * stream_clock finds out for how long it will be so. */
static inline bool stream_is_plain(const struct stats_stream *stream, uint64_t tick)
{
    return tick < stream->plain_until;
}

/* The same, and it is the run's only stream, so that journeys need no lock. */
static inline bool stream_is_alone(const struct stats_stream *stream, uint64_t tick)
{
    return tick < stream->alone_until;
}

/* The two halves of stream_clock. */
uint64_t stream_clock_slowly(struct stats_stream *stream, uint64_t tick);

static inline uint64_t stream_clock_plainly(struct stats_stream *stream, uint64_t tick)
{
    stream->now = tick;
    return tick - stream->skipped;
}

/* Notes the time of an event, which comes while the stream is recording. */
static inline uint64_t stream_clock(struct stats_stream *stream, uint64_t tick)
{
    return LIKELY(stream_is_plain(stream, tick)) ? stream_clock_plainly(stream, tick)
                                                 : stream_clock_slowly(stream, tick);
}

#endif
