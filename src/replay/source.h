/* What a format's reader gives to a replay: sources of neutral events, each in the order of its calls. */
#ifndef REPLAY_SOURCE_H
#define REPLAY_SOURCE_H

#include <glib.h>
#include <simtrack/backend.h>

#include "core/hints.h"

#define REPLAY_MAX_NODES 4000000U

enum event_kind {
    EVENT_TIME,       /* only moves the clock: to the end of the run, say */
    EVENT_NODE,       /* node, level: declares it, again if need be */
    EVENT_DESTROY,    /* node */
    EVENT_ALIAS,      /* node, text */
    EVENT_CAPACITY,   /* node, amount, flag: in bytes */
    EVENT_CONNECT,    /* node, other */
    EVENT_METADATA,   /* text: key, value_text */
    EVENT_LOG,        /* node, level, text */
    EVENT_OCCUPANCY,  /* node, amount: absolute, or SIMTRACK_UNKNOWN_OCCUPANCY; flag: stated, not moved */
    EVENT_ENTER,      /* node, object; or object 0 and amount */
    EVENT_EXIT,       /* the same */
    EVENT_VALUE,      /* node, value, begin: since when, at most `tick` */
    EVENT_BEGIN,      /* node, text, annotations, activity */
    EVENT_END,        /* node, annotations.args, activity */
    EVENT_INSTANT,    /* node, text, annotations */
    EVENT_SPAN,       /* node, text, annotations, begin, end, flag: clipped */
    EVENT_GROUP,      /* node, text, annotations.group */
    EVENT_BLOCK,      /* node, other or NULL, text */
    EVENT_UNBLOCK,    /* node */
    EVENT_OBJECT,     /* node: creator, object, text: kind, amount: bytes, begin: created, parent,
                         sequence, token, origin, annotations.args */
    EVENT_OBJECT_ARG, /* node, object, annotations.args */
    EVENT_OBJECT_END, /* node, object, outcome, token */
    EVENT_PLAN,       /* node, plan, end: when it is due, object or 0, outcome, token */
    EVENT_CUT,        /* cut_step, cut_reason; for FILTER and PARTITION node; for PARTITION partition */
    EVENT_PARTITION,  /* node: its root, partition, origin.partition: its parent */
};

/* A node as one run names it. */
struct replay_node {
    const char *path; /* "" is the root */
    simtrack_node_kind kind;
    const char *unit;
    void *reader_data; /* the reader's to use */
    /* The rest is the player's. */
    struct node *live;
    struct strand *mover; /* that last changed its state */
    bool is_restated;
};

/* A reader sets `kind`, `tick` and the fields that the kind lists; the others may hold anything. Pointers
 * stay valid until the source's next event. A node needs no EVENT_NODE before its first use. */
struct event {
    enum event_kind kind;
    uint64_t tick; /* in the run's own unit; never goes back within a partition */
    struct replay_node *node, *other;
    const char *text, *value_text;
    uint64_t amount, begin, end;
    uint64_t age; /* for an enter or a begin that a cut restates: the ticks since the real one, or 0 */
    uint64_t object, parent, sequence, token; /* ids as the run gave them */
    double value;
    bool flag;
    simtrack_level level;
    simtrack_outcome outcome;
    simtrack_plan_kind plan;
    simtrack_origin origin;
    simtrack_annotations annotations; /* object_sequence is not needed */
    /* A cell of the reader's, the same for a begin and its end. The player fills it, and zeroes it at the
     * end. It leaves the cell alone at an end in a cut, since a new partition's restatement needs it. */
    simtrack_activity *activity;
    simtrack_cut_step cut_step;
    simtrack_cut_reason cut_reason;
    uint32_t partition;
};

/* Whether it stands for a call of the model's, unless a cut is restating it. */
static inline bool event_is_call(const struct event *event)
{
    return event->kind >= EVENT_LOG && event->kind <= EVENT_OBJECT_END &&
           (event->kind != EVENT_OBJECT || !event->origin.restated);
}

struct recording;

struct source {
    /* False at the end, or after recording_damage or recording_refuse. */
    bool (*next)(struct source *source, struct event *event);
    void (*free)(struct source *source);
    /* Which partition the event just returned belongs to. A format that interleaves partitions in one
     * source changes it from event to event. */
    uint32_t partition;
};

/* One run, from one or more files. A reader fills it in when it opens and as it reads. */
struct recording {
    char *name;         /* for messages */
    const char *format; /* "pftrace", "text" or "gwr" */
    uint32_t format_version;
    char *time_unit;      /* as --time-unit takes it; NULL if the input leaves it to the user */
    bool time_is_decimal; /* the reader converts to whatever unit the replay uses: see `replay_unit` */
    simtrack_time_unit replay_unit; /* set before the first event is read */
    char *settings;                 /* the options that shaped it, or NULL */
    GPtrArray *sources;             /* of struct source, owned */
    GHashTable *nodes;              /* path to struct replay_node */
    GPtrArray *warnings;            /* of char *, owned */
    GError *refusal;                /* fails the replay */
    uint32_t caveats;               /* SIMTRACK_CAVEAT_ bits */
    char *ending;                   /* in words, if the run did not finish: "killed by SIGSEGV" */
    bool holds_last_call;           /* of a run that did not finish: nothing was lost in a buffer */
    bool has_damage;                /* of its own, beyond what its caveats inherit */
    uint64_t events, chunks, dropped_events, mistakes, open_activities;
    uint64_t part;           /* its number, if it is one rolled-over part */
    uint64_t size, position; /* bytes, for progress; size is 0 for a pipe */
    void *reader;            /* what the sources share */
    GDestroyNotify free_reader;
};

/* An open file. `head` is its first bytes, already read from `fd`; it may be a pipe. */
struct input {
    char *name;
    int fd;
    uint8_t head[64];
    size_t head_size;
};

/* Finds or adds a node. NULL, after a refusal, if the path is of another kind or there are too many. */
struct replay_node *recording_node(struct recording *recording, const char *path, simtrack_node_kind kind,
                                   const char *unit);
/* Each of these puts the recording's name nowhere: say "FILE:LINE: ..." or "FILE: byte N: ..." yourself. */
void recording_warn(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* What follows cannot be trusted; what came before stands. */
void recording_damage(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The input cannot be used at all. */
void recording_refuse(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* ---- The readers. Each takes over its inputs' descriptors, and reports failure by recording_refuse. */

bool perfetto_recognises(const struct input *input);
void perfetto_read(struct recording *recording, struct input *inputs, size_t input_count);
/* Reads simtrack's text and gwr-track's, and tells them apart itself. */
void text_read(struct recording *recording, struct input *input);

#endif
