/* The interface between simtrack's core and a backend.
 *
 * The core owns ids, paths, levels, occupancy, slots and live objects; a backend gets checked events and
 * encodes them. A loaded backend calls the core through its host, so it links against nothing.
 * Every struct here only ever grows at its end. Unless it says otherwise, a pointer that a backend is
 * given is valid during that call alone. */
#ifndef SIMTRACK_BACKEND_H
#define SIMTRACK_BACKEND_H

#include <simtrack.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SIMTRACK_BACKEND_ABI 1

/** The occupancy of an entity that missed events while it was filtered out. */
#define SIMTRACK_UNKNOWN_OCCUPANCY UINT64_MAX

/** A backend's own word on a node, slot or object. It starts as zero, and the core never reads it. */
typedef union simtrack_data {
    uint64_t word;
    void *pointer;
} simtrack_data;

typedef enum simtrack_node_kind {
    SIMTRACK_NODE_ENTITY,
    SIMTRACK_NODE_LANE,
    SIMTRACK_NODE_MONITOR
} simtrack_node_kind;

/** Constant, and valid until the backend is freed. */
typedef struct simtrack_node {
    uint32_t id; /* dense, in creation order; the root is 0 */
    simtrack_node_kind kind;
    const struct simtrack_node *parent; /* NULL for the root */
    const char *name;                   /* unique among its siblings; "" for the root */
    const char *path;
    const char *unit; /* a monitor's, or "" */
} simtrack_node;

/** A name, kind or reason. With an id (dense, from 1) it is valid until the backend is freed. */
typedef struct simtrack_label {
    const char *text;
    uint32_t length;
    uint32_t id; /* 0 once a model has used more distinct strings than the core interns */
} simtrack_label;

typedef struct simtrack_object_info {
    uint64_t id;       /* unique in the run, never 0 */
    uint64_t parent;   /* an id, or 0 */
    uint64_t sequence; /* counts objects where they were first made; the same across processes */
    uint64_t token;    /* not 0 if it was imported, so that its earlier life is elsewhere */
    uint64_t bytes;
    uint64_t created; /* a tick, which may lie ahead of now */
    const simtrack_label *kind;
    const simtrack_node *creator;
    const simtrack_arg *args;
    uint32_t arg_count;
    uint32_t arg_changes; /* how often an argument has been set */
    uint64_t family;      /* the `sequence` of its first ancestor, or its own: sample by this */
    bool is_shared; /* as an argument was last set, another partition may have had a stay or a plan for it */
} simtrack_object_info;

/** Why a stream is told of an object. */
typedef struct simtrack_origin {
    bool restated;      /* it was made earlier: before a cut, in another partition or behind a filter */
    uint32_t partition; /* if restated: the partition that used it last, */
    uint64_t tick;      /* and that partition's time then */
} simtrack_origin;

typedef enum simtrack_outcome {
    SIMTRACK_OUTCOME_DONE,
    SIMTRACK_OUTCOME_DROPPED,
    SIMTRACK_OUTCOME_EXPORTED
} simtrack_outcome;

/** An object inside an entity. Stays in one slot never overlap. */
typedef struct simtrack_stay_info {
    const simtrack_object_info *object;
    simtrack_data *object_data;
    simtrack_data *slot_data;
    uint64_t since;
    uint64_t amount; /* its share of the occupancy */
    uint32_t slot;
    uint32_t arg_changes; /* the object's, when it entered */
    bool is_dropped;      /* at an exit: the object is being dropped, which is what ends the stay */
} simtrack_stay_info;

/** What was told after its tick had passed. */
typedef enum simtrack_late_kind {
    SIMTRACK_LATE_ENTER,
    SIMTRACK_LATE_EXIT,
    SIMTRACK_LATE_STAY /* both, so it leaves the occupancy as it is */
} simtrack_late_kind;

/** Waits in one slot never overlap, and are of one kind. Slot 0 is that of simtrack_block. */
typedef struct simtrack_wait_info {
    const simtrack_label *reason;
    const simtrack_node *const *on; /* any one would end it. There is at least one, and any may be NULL */
    simtrack_data *slot_data;
    uint32_t on_count;
    uint32_t slot;
    simtrack_wait_kind kind;
    bool shown; /* false if the entity is filtered out */
} simtrack_wait_info;

typedef enum simtrack_plan_kind {
    SIMTRACK_PLAN_ENTER,
    SIMTRACK_PLAN_EXIT,
    SIMTRACK_PLAN_END /* of an object */
} simtrack_plan_kind;

/** A call that takes effect at a later tick. */
typedef struct simtrack_plan {
    uint64_t due;
    const simtrack_object_info *object; /* NULL for an enter or an exit that only counts */
    simtrack_data *object_data;
    uint64_t token; /* this and `outcome` are for an END, as in `object_end` */
    simtrack_outcome outcome;
    simtrack_plan_kind kind;
} simtrack_plan;

typedef struct simtrack_annotations {
    uint64_t group;           /* or 0 */
    uint64_t object;          /* an id, or 0 */
    uint64_t object_sequence; /* as in simtrack_object_info */
    const simtrack_arg *args;
    size_t arg_count;
    uint64_t object_family; /* as in simtrack_object_info */
} simtrack_annotations;

/** An activity, span or instant on a lane. Those in one slot never overlap, and come in time order. */
typedef struct simtrack_slice {
    const simtrack_label *name;
    const simtrack_annotations *annotations; /* or NULL; at an end, only the end's own arguments */
    uint64_t begin;
    uint32_t slot;
    bool clipped; /* a span that was shortened to fit what is being recorded */
} simtrack_slice;

/* Recording stops and starts at cuts. Between STOPPING and STOPPED the core ends all that is open; between
 * STARTING and STARTED it restates nodes, occupancy, values, residents, activities, waits and plans. Those
 * events describe state: they are nothing the model did at that tick. While stopped, a stream gets only spans
 * and values that lie in time it recorded. */
typedef enum simtrack_cut_step {
    SIMTRACK_CUT_STOPPING,
    SIMTRACK_CUT_STOPPED,
    SIMTRACK_CUT_STARTING,
    SIMTRACK_CUT_STARTED
} simtrack_cut_step;

typedef enum simtrack_cut_reason {
    SIMTRACK_CUT_WINDOW,   /* --B-from, --B-until or a pause. With --B-from a stream stops at once */
    SIMTRACK_CUT_FILTER,   /* one node only: its level fell below trace, or rose to it */
    SIMTRACK_CUT_REQUEST,  /* the backend asked: it stops and starts at one tick */
    SIMTRACK_CUT_PARTITION /* a subtree stops in one stream, and starts in a new partition's */
} simtrack_cut_reason;

typedef struct simtrack_cut {
    simtrack_cut_step step;
    simtrack_cut_reason reason;
    uint64_t tick;
    const simtrack_node *node; /* for FILTER and PARTITION, else NULL */
    simtrack_data *data;       /* for FILTER, else NULL */
    uint32_t partition;        /* for PARTITION: the new one */
} simtrack_cut;

typedef struct simtrack_partition_info {
    uint32_t index;            /* the tracker itself is 0 */
    uint32_t parent;           /* the partition it was split from */
    const simtrack_node *root; /* valid until the backend is freed */
    uint64_t tick;
    /** Asks for a CUT_REQUEST before the next tick or, if urgent, before the next call. Call it from one of
     * the stream's event functions or its flush. The struct is valid until the backend is freed. */
    void (*request_cut)(const struct simtrack_partition_info *partition, bool urgent);
} simtrack_partition_info;

/* Why a recording may not be the whole run. The first four come from a replay's input. */
#define SIMTRACK_CAVEAT_UNFINISHED 1U /* the run was cut short */
#define SIMTRACK_CAVEAT_DAMAGED 2U    /* reading stopped at damage */
#define SIMTRACK_CAVEAT_DROPPED 4U    /* events were lost to a write error */
#define SIMTRACK_CAVEAT_SAMPLED 8U    /* only some objects have journeys */
#define SIMTRACK_CAVEAT_FILTERED 16U  /* some nodes were filtered out */
#define SIMTRACK_CAVEAT_PARTIAL 32U   /* some time was not recorded */
#define SIMTRACK_CAVEAT_NO_CLOCK 64U  /* a replay's input had no times, so all is at tick 0 */

typedef enum simtrack_ending {
    SIMTRACK_ENDING_CLOSE,
    SIMTRACK_ENDING_EXIT,    /* the process is exiting without a close */
    SIMTRACK_ENDING_SIGNAL,  /* a signal is about to kill it */
    SIMTRACK_ENDING_POSSIBLE /* the model's own handler asked; the run may go on */
} simtrack_ending;

typedef struct simtrack_run {
    simtrack_ending ending;
    int signal_number;
    uint32_t caveats;
    bool quiet; /* no thread is inside the tracker, and calls need not be async-signal-safe */
    uint64_t mistakes;
    uint64_t open_activities; /* only if quiet */
    uint64_t tick;            /* only if quiet: the latest time of any partition */
} simtrack_run;

/** One tick lasts numerator / denominator nanoseconds, in lowest terms. Both are 0 for `cycle`. */
typedef struct simtrack_time_unit {
    uint64_t numerator, denominator;
    char text[48]; /* as --time-unit takes it; equal units have equal text */
} simtrack_time_unit;

/** The core, as one backend sees it. Valid until that backend is freed. */
typedef struct simtrack_host {
    uint32_t size;
    const char *file;     /* --B-file, expanded, or the default; "-" is standard output */
    const char *settings; /* the options that shape this backend's output, less the file name */
    simtrack_time_unit time_unit;
    void *user; /* from simtrack_options_add_backend */
    /** The last value of one of the backend's own options: "" for a flag, NULL if it was not given. */
    const char *(*option)(const struct simtrack_host *host, const char *name);
    /** Reads such an option as a number, with K, M or G if @p is_size; leaves *value alone if it was not
     * given. A bad one fails the open and returns false. */
    bool (*number)(const struct simtrack_host *host, const char *name, bool is_size, uint64_t *value);
    /** Says why the open, start, flush, dump or close that is about to return false failed. */
    void (*fail)(const struct simtrack_host *host, const char *format, ...) SIMTRACK_PRINTF(2, 3);
    /** Prints one line for the user on standard error. */
    void (*warn)(const struct simtrack_host *host, const char *format, ...) SIMTRACK_PRINTF(2, 3);
    bool traces; /* the options ask for level trace, for some nodes or for all */
    /** Says that output has been lost. A model's run prints it and goes on; a command stops. A host
     * whose `size` ends before this lacks it. */
    void (*write_failed)(const struct simtrack_host *host, const char *format, ...) SIMTRACK_PRINTF(2, 3);
} simtrack_host;

/** Becomes --B-NAME. */
typedef struct simtrack_backend_option {
    const char *name;
    const char *value; /* a placeholder for help, such as "SIZE"; NULL for a flag */
    const char *help;
} simtrack_backend_option;

/** A NULL function means "not interested", and so does one that lies beyond `size`. */
typedef struct simtrack_backend {
    uint32_t size, abi; /* sizeof (simtrack_backend) and SIMTRACK_BACKEND_ABI, as the backend was built */
    const char *name;   /* lower-case letters, digits and '_' */
    const char *help;
    const char *default_file;               /* or NULL */
    simtrack_level default_level;           /* for --B-level */
    const simtrack_backend_option *options; /* or NULL; ends with a NULL name */

    /* ---- Life. `open` checks and prepares, but changes no existing file: another backend may yet fail.
     * `free` follows every successful open, with or without `start` and `close`. */
    bool (*open)(const simtrack_host *host, void **self);
    bool (*start)(void *self);
    bool (*close)(void *self, const simtrack_run *run);
    void (*free)(void *self);
    /** Saves what it can when the run ends with no close. It may interrupt any other function, on any
     * thread, and must be async-signal-safe unless run->quiet. */
    void (*rescue)(void *self, const simtrack_run *run);
    /** In a forked child, which makes no other call: close descriptors, async-signal-safely. */
    void (*forked)(void *self);

    /* ---- Streams. Each partition's events go to one stream, from one thread at a time. Without
     * `stream_open` every stream is `self`, and the core lets one thread in at a time. */
    void *(*stream_open)(void *self, const simtrack_partition_info *partition);
    void (*stream_close)(void *stream, uint64_t tick);
    bool (*flush)(void *stream);
    bool (*dump)(void *stream);
    void (*cut)(void *stream, const simtrack_cut *cut);

    /* ---- Structure. A stream is told of a node, ancestors first, before anything names it, and again after
     * a cut. `data` is NULL if another partition owns the node. Below trace level it is only being named. */
    void (*node)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_level level);
    void (*destroy)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick);
    void (*alias)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const char *path);
    void (*capacity)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     uint64_t amount, bool in_bytes);
    void (*connect)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_node *to);
    void (*metadata)(void *stream, uint64_t tick, const char *key, const char *value);

    /* ---- Events. `tick` is the partition's time, and never goes back within a stream. */
    void (*log)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                simtrack_level level, const char *text);
    /** `change` entered or, if negative, left, with no object. 0 states the occupancy without a move: at
     * a cut it follows the residents. */
    void (*occupancy)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      uint64_t occupancy, int64_t change);
    /** `occupancy` is the entity's, after the event. In a cut it is SIMTRACK_UNKNOWN_OCCUPANCY. */
    void (*enter)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_stay_info *stay, uint64_t occupancy);
    void (*exit)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_stay_info *stay, uint64_t occupancy);
    /** The value holds from `since`, which is `tick` except on a bandwidth monitor. */
    void (*value)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                  uint64_t since);
    void (*begin)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, simtrack_data *slot_data);
    void (*end)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                const simtrack_slice *slice, simtrack_data *slot_data);
    void (*instant)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_slice *slice, simtrack_data *slot_data);
    void (*span)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end);
    void (*group)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, uint64_t group,
                  const char *name);
    /** For a backend with no `wait_begin`: an entity's oldest stalled wait, with the first that it is on,
     * which may be NULL. An unblock always comes between two blocks. */
    void (*block)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_node *on, const simtrack_label *reason, bool shown);
    void (*unblock)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, bool shown);

    /* ---- Objects. A stream is told of an object before anything names it, and `data` follows the object
     * across cuts and partitions. Calls about one object never run at the same time. */
    void (*object)(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                   const simtrack_origin *origin);
    void (*object_arg)(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, const simtrack_arg *arg);
    /** A stay in another partition may still exit after this. `token` is for an exported object. */
    void (*object_end)(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, simtrack_outcome outcome, uint64_t token);
    /** The last word on an object whose `data` is not zero: it comes while stopped too, and before
     * `stream_close` for those that never ended. */
    void (*object_release)(void *stream, const simtrack_object_info *object, simtrack_data *data);

    /** Notice of an event that will come by its own function once it is due, for output that must outlast a
     * crash before then. A cut restates those that are still ahead. */
    void (*plan)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_plan *plan);
    /** The model's clock went no further than `tick`, which is now. Any event that follows was scheduled
     * ahead, so a figure over time should end here. It comes at most once, and may not come if nothing
     * follows. */
    void (*clock_end)(void *stream, uint64_t tick);

    /** These come from every entity, so that no filter breaks a wait chain. */
    void (*wait_begin)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_wait_info *wait);
    void (*wait_end)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_wait_info *wait);
    /** An enter at `stay->since`, an exit at `until`, or both. The stay has no object if it only counts, and
     * may begin before recording did. Without this function, an enter or an exit comes by its own, now, and
     * a whole stay does not come. */
    void (*late)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until, uint64_t occupancy);
    /** `amount` was added, which made `value`; a cut adds 0. Without these two, `value` is called. */
    void (*add)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                double amount);
    void (*sample)(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value);
} simtrack_backend;

/** A library for --plugin defines this function. */
SIMTRACK_API const simtrack_backend *simtrack_plugin(void);

#ifndef SIMTRACK_DISABLE
/** Offers a backend that is part of the program; --NAME turns it on. @p backend must outlive the tracker. */
SIMTRACK_API void simtrack_options_add_backend(simtrack_options *options, const simtrack_backend *backend,
                                               void *user);
/** The stream that the backend called @p name opened for this tracker or partition; NULL if it is off. */
SIMTRACK_API void *simtrack_backend_stream(simtrack_tracker *tracker, const char *name);
#endif

#ifdef __cplusplus
}
#endif

#endif
