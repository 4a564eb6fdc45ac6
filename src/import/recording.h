/* One run that is being read: its format, its sources of events, and what its reader has found. */
#ifndef IMPORT_RECORDING_H
#define IMPORT_RECORDING_H

#include "base/hints.h"
#include "base/input.h"
#include "import/event.h"

#define RECORDING_MAX_NODES 4000000U

struct recording;

/* What a format's folder offers. */
struct reader {
    /* From the input's name and first bytes. NULL takes any input, and so comes last in a table. */
    bool (*recognises)(const struct input *input);
    /* Describes the recording and adds its sources, or calls recording_refuse. It takes over the inputs,
     * which may be parked. */
    void (*open)(struct recording *recording, struct input *inputs, size_t input_count);
    /* Or NULL. Before the first event: it may leave out what has no bearing on the ticks from `from` and
     * before `until`. What it leaves out reads as a pause. */
    void (*seek)(struct recording *recording, uint64_t from, uint64_t until);
    bool has_parts;          /* one run may be several files; otherwise `input_count` is 1 */
    bool is_written_by_hand; /* so damage is a fault for the user to mend */
};

/* Events in the order of their calls. */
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
    char *name; /* for messages */
    const struct reader *reader;
    const char *format; /* its name, such as "pftrace" */
    uint32_t format_version;
    char *time_unit;      /* as --time-unit takes it; NULL if the input leaves it to the user */
    bool time_is_decimal; /* the reader converts to whatever unit the replay uses: see `replay_unit` */
    simtrack_time_unit replay_unit; /* set before the first event is read */
    bool scales_times;              /* the reader multiplies them by `scale`, since they may have fractions */
    uint64_t scale;                 /* ticks of `replay_unit` in one of its own; set along with that */
    char *settings;                 /* the options that shaped it, or NULL */
    GPtrArray *sources;             /* of struct source, owned */
    GHashTable *nodes;              /* path to struct recorded_node */
    GPtrArray *warnings;            /* of char *, owned */
    GPtrArray *findings;     /* of char *, owned: what the reader chose to watch, for the user to check */
    const char *map_path;    /* the user's map of a dump, or NULL; set before the first event is read */
    GError *refusal;         /* fails the replay */
    uint32_t caveats;        /* SIMTRACK_CAVEAT_ bits */
    char *ending;            /* in words, if the run did not finish: "killed by SIGSEGV" */
    bool holds_last_call;    /* of a run that did not finish: nothing was lost in a buffer */
    bool has_damage;         /* of its own, beyond what its caveats inherit */
    bool omits_declarations; /* so a node that it only names is not thereby filtered out */
    bool can_seek;           /* so a window is read quickly */
    bool has_damaged_index;  /* which loses no event */
    uint64_t events, chunks, dropped_events, mistakes, open_activities;
    uint64_t part;           /* its number, if it is one rolled-over part */
    uint64_t size, position; /* bytes, for progress; size is 0 for a pipe */
    void *shared;            /* what the sources share */
    GDestroyNotify free_shared;
};

/* Opens one run, in a file or in parts, with the first of `readers` that knows it. That list ends with NULL.
 * A path that cannot be read gives a G_FILE_ERROR. */
struct recording *recording_open(const struct reader *const *readers, const char *const *paths,
                                 size_t path_count, GError **error);
/* The same, for a caller that has looked at the first bytes. It takes over the descriptors. */
struct recording *recording_of_inputs(const struct reader *const *readers, struct input *inputs, size_t count,
                                      GError **error);
/* Once it is read: adds a warning if the run was cut short or lost events. */
void recording_warn_of_ending(struct recording *recording);
void recording_free(struct recording *recording);

/* ---- For readers */

/* Finds or adds a node. NULL, after a refusal, if the path is of another kind or there are too many. */
struct recorded_node *recording_node(struct recording *recording, const char *path, simtrack_node_kind kind,
                                     const char *unit);
/* Each of these puts the recording's name nowhere: say "FILE:LINE: ..." or "FILE: byte N: ..." yourself. */
void recording_warn(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* What follows cannot be trusted; what came before stands. */
void recording_damage(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The input cannot be used at all. */
void recording_refuse(struct recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
