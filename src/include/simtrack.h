/* simtrack: records what a hardware model does, in simulation time.
 *
 * Strings are read during a call and never kept. A NULL tracker or node is off. A model's mistake is
 * reported and ignored, never fatal. One thread at a time may use a tracker or partition and its nodes.
 * Define SIMTRACK_DISABLE to compile every call away. */
#ifndef SIMTRACK_H
#define SIMTRACK_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(__clang__)
#define SIMTRACK_API __attribute__((visibility("default"), noplt))
#elif defined(__GNUC__)
#define SIMTRACK_API __attribute__((visibility("default")))
#else
#define SIMTRACK_API
#endif

#ifdef __GNUC__
#define SIMTRACK_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define SIMTRACK_PRINTF(string, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simtrack_tracker simtrack_tracker;
typedef struct simtrack_entity simtrack_entity;
typedef struct simtrack_lane simtrack_lane;
typedef struct simtrack_monitor simtrack_monitor;
typedef struct simtrack_clock simtrack_clock;
typedef struct simtrack_options simtrack_options;
typedef struct simtrack_error simtrack_error;
typedef uint64_t simtrack_object, simtrack_activity, simtrack_group, simtrack_wait;
typedef uint32_t simtrack_name;

#define SIMTRACK_NO_OBJECT 0 /* enter and exit then only count */

#define SIMTRACK_MAX_DEPTH 96      /* levels of entities */
#define SIMTRACK_MAX_NAME 1024     /* bytes in a name, kind, reason, unit or string argument */
#define SIMTRACK_MAX_PATH 4096     /* bytes in a path or an alternative name */
#define SIMTRACK_MAX_MESSAGE 65536 /* bytes in a log message or a metadata value */
#define SIMTRACK_MAX_ARGS 32       /* arguments of one object or one call */
#define SIMTRACK_MAX_TARGETS 1024  /* entities that one wait is on */

typedef enum simtrack_level {
    SIMTRACK_LEVEL_OFF,
    SIMTRACK_LEVEL_ERROR,
    SIMTRACK_LEVEL_WARN,
    SIMTRACK_LEVEL_INFO,
    SIMTRACK_LEVEL_DEBUG,
    SIMTRACK_LEVEL_TRACE
} simtrack_level;

typedef enum simtrack_wait_kind {
    SIMTRACK_WAIT_STALLED, /* it has work that it cannot finish or pass on */
    SIMTRACK_WAIT_STARVED  /* it has nothing to do */
} simtrack_wait_kind;

typedef enum simtrack_arg_type {
    SIMTRACK_ARG_INT,
    SIMTRACK_ARG_UINT,
    SIMTRACK_ARG_HEX,
    SIMTRACK_ARG_BOOL,
    SIMTRACK_ARG_DOUBLE,
    SIMTRACK_ARG_STRING
} simtrack_arg_type;

/** A named, typed value. Make one with simtrack_arg_int, _uint, _hex, _bool, _double or _string. */
typedef struct simtrack_arg {
    const char *name;
    simtrack_arg_type type;
    union {
        int64_t integer;
        uint64_t natural; /* UINT, HEX and BOOL */
        double real;
        const char *string;
    } as;
} simtrack_arg;

/** What an activity, span or instant can carry besides its name. Zero means none. */
typedef struct simtrack_details {
    simtrack_group group;
    simtrack_object object;
    const simtrack_arg *args;
    size_t arg_count;
} simtrack_details;

#ifdef SIMTRACK_DISABLE
#include <simtrack/detail/disabled.h>
#else

/* ---- Opening and closing. On failure a call sets *error, if error is not NULL; the caller frees it. */

/** Reads @p options, then $SIMTRACK. Returns NULL on failure, having changed no existing file, and prints
 * the cause if @p error is NULL. */
SIMTRACK_API simtrack_tracker *simtrack_open(const char *options, simtrack_error **error);
/** As simtrack_open, then takes simtrack's own flags out of @p argv and leaves the rest in order. */
SIMTRACK_API simtrack_tracker *simtrack_open_args(const char *options, int *argc, char **argv,
                                                  simtrack_error **error);
/** Opens with options that were built up step by step. The caller still owns @p options. */
SIMTRACK_API simtrack_tracker *simtrack_open_with(simtrack_options *options, simtrack_error **error);
/** Hands all that is recorded so far to the operating system. */
SIMTRACK_API bool simtrack_flush(simtrack_tracker *tracker, simtrack_error **error);
/** Ends the run and frees every handle, partitions included. Closing a partition only flushes it. */
SIMTRACK_API bool simtrack_close(simtrack_tracker *tracker, simtrack_error **error);
/** Saves what every open tracker holds. Async-signal-safe, for a model's own handler; the run may go on. */
SIMTRACK_API void simtrack_flush_from_signal(int signal_number);

SIMTRACK_API const char *simtrack_error_message(const simtrack_error *error);
SIMTRACK_API void simtrack_error_free(simtrack_error *error);
SIMTRACK_API const char *simtrack_version(void);

/* ---- Options step by step. A bad one is reported by simtrack_open_with. */

SIMTRACK_API simtrack_options *simtrack_options_new(void);
SIMTRACK_API void simtrack_options_free(simtrack_options *options);
/** Adds options, split as in a shell. Like simtrack_options_set, they rank below $SIMTRACK. */
SIMTRACK_API void simtrack_options_add(simtrack_options *options, const char *text);
/** Adds one option, with no quoting: ("perfetto-file", path). @p value is NULL for a flag. */
SIMTRACK_API void simtrack_options_set(simtrack_options *options, const char *name, const char *value);
/** Moves simtrack's flags out of @p argv. With the prefix "track-" they read --track-perfetto and so on. */
SIMTRACK_API void simtrack_options_take_args(simtrack_options *options, int *argc, char **argv,
                                             const char *prefix);
SIMTRACK_API void simtrack_options_ignore_environment(simtrack_options *options);
/** Text for a model's --help, valid while @p options lives. NULL gives the built-in options. */
SIMTRACK_API const char *simtrack_options_help(simtrack_options *options);

/* ---- Steering a run. Each call applies to the tracker or partition it is given. */

/** Describes the run: a seed, a configuration, a commit. A repeated key replaces its value. */
SIMTRACK_API void simtrack_metadata(simtrack_tracker *tracker, const char *key, const char *value);
/** Puts REGEX=LEVEL before the filters of one backend, or of all if @p backend is NULL. */
SIMTRACK_API bool simtrack_filter(simtrack_tracker *tracker, const char *backend, const char *filter,
                                  simtrack_error **error);
/** Whether a --simtrack-watch pattern is found in @p path: for an adapter that can find a model's parts. */
SIMTRACK_API bool simtrack_watches(simtrack_tracker *tracker, const char *path);
SIMTRACK_API void simtrack_pause(simtrack_tracker *tracker);
SIMTRACK_API void simtrack_resume(simtrack_tracker *tracker);
/** Writes the flight recorder (--perfetto-ring) to the next numbered file: now, or as --perfetto-after says.
 */
SIMTRACK_API bool simtrack_dump(simtrack_tracker *tracker, simtrack_error **error);
/** Gives a subtree its own clock and buffers, for a thread. Call it on the thread that owns the subtree. */
SIMTRACK_API simtrack_tracker *simtrack_partition_new(simtrack_entity *entity);

/* ---- Nodes. Constructors never return NULL: after a mistake the node is off. */

/** The unnamed parent of the top level; for a partition, the entity it was made from. */
SIMTRACK_API simtrack_entity *simtrack_root(simtrack_tracker *tracker);
SIMTRACK_API simtrack_entity *simtrack_entity_new(simtrack_entity *parent, const char *name);
SIMTRACK_API simtrack_lane *simtrack_lane_new(simtrack_entity *entity, const char *name);
SIMTRACK_API simtrack_monitor *simtrack_monitor_new(simtrack_entity *entity, const char *name,
                                                    const char *unit);
/** These find the node at a `::` path below @p base, and create it and its ancestors if need be. */
SIMTRACK_API simtrack_entity *simtrack_entity_at(simtrack_entity *base, const char *path);
SIMTRACK_API simtrack_lane *simtrack_lane_at(simtrack_entity *base, const char *path);
SIMTRACK_API simtrack_monitor *simtrack_monitor_at(simtrack_entity *base, const char *path, const char *unit);
/** Finds by path or, from the root, by alternative name. NULL if there is no such entity. */
SIMTRACK_API simtrack_entity *simtrack_entity_find(simtrack_entity *base, const char *path);
/** These end what is open in the node and below it. The same name, made again, continues the node. */
SIMTRACK_API void simtrack_entity_destroy(simtrack_entity *entity);
SIMTRACK_API void simtrack_lane_destroy(simtrack_lane *lane);
SIMTRACK_API void simtrack_monitor_destroy(simtrack_monitor *monitor);
/** Adds an alternative path, which filters search for the entity and all below it. */
SIMTRACK_API void simtrack_alias(simtrack_entity *entity, const char *path);
/** @p unit is "objects" or "bytes". With "bytes" an object occupies its size. */
SIMTRACK_API void simtrack_capacity(simtrack_entity *entity, uint64_t amount, const char *unit);
SIMTRACK_API void simtrack_connect(simtrack_entity *from, simtrack_entity *to);
/** Valid until close; "" for the root. */
SIMTRACK_API const char *simtrack_entity_path(const simtrack_entity *entity);
/** The tracker or partition whose clock stamps this entity's events. */
SIMTRACK_API simtrack_tracker *simtrack_entity_tracker(const simtrack_entity *entity);
/** Whether any backend's filters take this node's events, or messages of @p level. */
SIMTRACK_API bool simtrack_entity_on(const simtrack_entity *entity, simtrack_level level);
SIMTRACK_API bool simtrack_lane_on(const simtrack_lane *lane);
SIMTRACK_API bool simtrack_monitor_on(const simtrack_monitor *monitor);

/* ---- Time, in ticks of --time-unit. It never goes back. */

SIMTRACK_API void simtrack_set_time(simtrack_tracker *tracker, uint64_t ticks);
SIMTRACK_API uint64_t simtrack_now(const simtrack_tracker *tracker);
/** A clock domain with a frequency or a period: "1.6GHz", "625ps". The tracker owns it. */
SIMTRACK_API simtrack_clock *simtrack_clock_new(simtrack_tracker *tracker, const char *rate);
/** The first tick at or after the start of a cycle. Computed afresh each time, so it cannot drift. */
SIMTRACK_API uint64_t simtrack_clock_ticks(const simtrack_clock *clock, uint64_t cycle);

/* ---- Objects. A handle is valid in every partition, until the object ends. */

SIMTRACK_API simtrack_object simtrack_object_new(simtrack_entity *creator, const char *kind, uint64_t bytes);
/** An object that @p parent gave rise to, such as a fill for a miss. */
SIMTRACK_API simtrack_object simtrack_object_new_child(simtrack_entity *creator, const char *kind,
                                                       uint64_t bytes, simtrack_object parent);
/** An object whose life starts at another tick: ahead of the clock, or in the past if it is told late. */
SIMTRACK_API simtrack_object simtrack_object_new_at(simtrack_entity *creator, const char *kind,
                                                    uint64_t bytes, uint64_t tick);
/** Sets an argument, replacing one of the same name. */
SIMTRACK_API void simtrack_object_arg(simtrack_entity *entity, simtrack_object object, simtrack_arg arg);
/** Ends the object, after any stay that is scheduled for it. It exits whatever it is still inside. */
SIMTRACK_API void simtrack_object_end(simtrack_entity *entity, simtrack_object object);
/** Ends it as dropped, which keeps it out of latency figures. */
SIMTRACK_API void simtrack_object_drop(simtrack_entity *entity, simtrack_object object);
/** Ends it in this process, and returns a token to send along with it; 0 when off. */
SIMTRACK_API uint64_t simtrack_object_export(simtrack_entity *entity, simtrack_object object);
/** Continues an exported object. `simtrack merge` joins the two parts of its journey. */
SIMTRACK_API simtrack_object simtrack_object_import(simtrack_entity *entity, const char *kind, uint64_t bytes,
                                                    uint64_t token);

/* ---- Occupancy and back-pressure */

SIMTRACK_API void simtrack_enter(simtrack_entity *entity, simtrack_object object);
SIMTRACK_API void simtrack_exit(simtrack_entity *entity, simtrack_object object);
/** Exits the open stay that the object entered last, if it has one, and enters @p to. */
SIMTRACK_API void simtrack_move(simtrack_entity *to, simtrack_object object);
/** For credits and byte buffers. */
SIMTRACK_API void simtrack_enter_amount(simtrack_entity *entity, uint64_t amount);
SIMTRACK_API void simtrack_exit_amount(simtrack_entity *entity, uint64_t amount);
SIMTRACK_API void simtrack_set_occupancy(simtrack_entity *entity, uint64_t amount);
/** These happen when time reaches @p tick, or else at close. A tick in the past is told late. */
SIMTRACK_API void simtrack_enter_at(simtrack_entity *entity, simtrack_object object, uint64_t tick);
SIMTRACK_API void simtrack_exit_at(simtrack_entity *entity, simtrack_object object, uint64_t tick);
/** An enter and its exit, each in the past or the future. */
SIMTRACK_API void simtrack_stay(simtrack_entity *entity, simtrack_object object, uint64_t begin,
                                uint64_t end);
/** Any one of @p on would end this wait; NULL stands for something that is no entity. An entity may have
 * several waits open, and needs all of them to end. Returns 0 when off. */
SIMTRACK_API simtrack_wait simtrack_wait_begin(simtrack_entity *entity, simtrack_wait_kind kind,
                                               simtrack_entity *const *on, size_t on_count,
                                               const char *reason);
SIMTRACK_API void simtrack_wait_end(simtrack_entity *entity, simtrack_wait wait);
/** A stalled wait on one entity or on NULL, which needs no handle. It replaces the entity's earlier block,
 * and a repeat changes nothing. */
SIMTRACK_API void simtrack_block(simtrack_entity *entity, simtrack_entity *on, const char *reason);
/** Does nothing if the entity is not blocked. */
SIMTRACK_API void simtrack_unblock(simtrack_entity *entity);

/* ---- Lanes. Activities may overlap and end in any order. A lane that is off returns activity 0. */

SIMTRACK_API simtrack_name simtrack_intern(simtrack_tracker *tracker, const char *text);
/** A tag for related activities on any lanes. It needs no freeing. */
SIMTRACK_API simtrack_group simtrack_group_new(simtrack_entity *entity, const char *name);
SIMTRACK_API simtrack_activity simtrack_begin(simtrack_lane *lane, const char *name);
/** The fastest form. */
SIMTRACK_API simtrack_activity simtrack_begin_named(simtrack_lane *lane, simtrack_name name);
SIMTRACK_API simtrack_activity simtrack_begin_with(simtrack_lane *lane, const char *name,
                                                   const simtrack_details *details);
SIMTRACK_API void simtrack_end(simtrack_lane *lane, simtrack_activity activity);
/** Ends it with arguments that were not known when it began. */
SIMTRACK_API void simtrack_end_with(simtrack_lane *lane, simtrack_activity activity, const simtrack_arg *args,
                                    size_t arg_count);
/** A whole activity, in the past or the future. */
SIMTRACK_API void simtrack_span(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end);
SIMTRACK_API void simtrack_span_with(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end,
                                     const simtrack_details *details);
SIMTRACK_API void simtrack_instant(simtrack_lane *lane, const char *name);
SIMTRACK_API void simtrack_instant_with(simtrack_lane *lane, const char *name,
                                        const simtrack_details *details);
/** Ends the lane's previous state and begins this one. The same state again goes on; NULL is no state. */
SIMTRACK_API void simtrack_state(simtrack_lane *lane, const char *name);

/* ---- Monitors */

SIMTRACK_API void simtrack_value(simtrack_monitor *monitor, double value);
/** Adds to the last value, which starts at 0. */
SIMTRACK_API void simtrack_add(simtrack_monitor *monitor, double amount);
/** One observation, such as a packet's hop count. It is not weighted by time, and leaves the value alone. */
SIMTRACK_API void simtrack_sample(simtrack_monitor *monitor, double value);

/* ---- Log messages. Prefer the macros below. */

SIMTRACK_API void simtrack_log(simtrack_entity *entity, simtrack_level level, const char *text);
SIMTRACK_API void simtrack_logf(simtrack_entity *entity, simtrack_level level, const char *format, ...)
    SIMTRACK_PRINTF(3, 4);
SIMTRACK_API void simtrack_logv(simtrack_entity *entity, simtrack_level level, const char *format,
                                va_list arguments) SIMTRACK_PRINTF(3, 0);

#include <simtrack/detail/gates.h>
#endif /* SIMTRACK_DISABLE */

/** printf-style; the arguments are not evaluated when the message is filtered out. */
#define SIMTRACK_LOG(entity, level, ...) \
    do { \
        simtrack_entity *simtrack_log_entity_ = (entity); \
        simtrack_level simtrack_log_level_ = (level); \
        if (simtrack_entity_on(simtrack_log_entity_, simtrack_log_level_)) \
            simtrack_logf(simtrack_log_entity_, simtrack_log_level_, __VA_ARGS__); \
    } while (0)
#define SIMTRACK_ERROR(entity, ...) SIMTRACK_LOG(entity, SIMTRACK_LEVEL_ERROR, __VA_ARGS__)
#define SIMTRACK_WARN(entity, ...) SIMTRACK_LOG(entity, SIMTRACK_LEVEL_WARN, __VA_ARGS__)
#define SIMTRACK_INFO(entity, ...) SIMTRACK_LOG(entity, SIMTRACK_LEVEL_INFO, __VA_ARGS__)
#define SIMTRACK_DEBUG(entity, ...) SIMTRACK_LOG(entity, SIMTRACK_LEVEL_DEBUG, __VA_ARGS__)
#define SIMTRACK_TRACE(entity, ...) SIMTRACK_LOG(entity, SIMTRACK_LEVEL_TRACE, __VA_ARGS__)

#include <simtrack/detail/args.h>

#ifdef __cplusplus
}
#endif

#endif
