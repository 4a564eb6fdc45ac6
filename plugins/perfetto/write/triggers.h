/* What sets off a dump of the ring, and the window of time that the dump then keeps. */
#ifndef PERFETTO_WRITE_TRIGGERS_H
#define PERFETTO_WRITE_TRIGGERS_H

#include "perfetto/perfetto.h"
#include "perfetto/write/recorder.h"

enum trigger_cause { TRIGGER_ERROR, TRIGGER_AGE, TRIGGER_HANG, TRIGGER_CALL, TRIGGER_CAUSES };

struct trigger {
    enum trigger_cause cause;
    const simtrack_node *node; /* which gets the mark */
    uint64_t tick;
    uint64_t since;  /* the window starts no later */
    uint64_t object; /* the id of one that has yet to end, or 0 */
    const char *reason;
};

struct triggers {
    perfetto_trimmer *trim;
    struct ages *ages;                /* or NULL */
    atomic_uint_least64_t lull;       /* the start of the last one that was taken for a hang, plus 1 */
    atomic_uint_least64_t first_seen; /* the tick at which a watched object first came, plus 1 */
    atomic_uint due_count;            /* of windows that are not written yet */
    pthread_mutex_t lock;             /* for the rest */
    GQueue windows;                   /* those that nobody is writing */
    uint64_t quiet_from, quiet_until; /* the last window */
    uint64_t fired[TRIGGER_CAUSES], held_off, passed_over;
};

/* NULL if the settings ask for none. */
struct triggers *triggers_new(const struct settings *settings);
void triggers_free(struct triggers *triggers);
/* Marks the stream and opens a window, unless one is open or its cause has had its dumps. */
void trigger_fire(struct encoder *encoder, const struct trigger *trigger);
/* An error or a call, whose dump is written at once if it keeps nothing after. False if that fails. */
bool trigger_fire_now(struct encoder *encoder, const struct trigger *trigger);
/* Ends the window that waits for this object, if one does. */
void triggers_on_end(struct triggers *triggers, uint64_t object, uint64_t tick);
/* The stream has all of its events before `tick`. Writes the windows that have passed, and returns the end of
 * the next. */
uint64_t triggers_on_time(struct encoder *encoder, uint64_t tick);
/* A segment grows while a dump is due, so that the ring does not lose the window's start. Once it is full
 * even so, the window ends. */
uint64_t triggers_segment_size(const struct encoder *encoder);
void triggers_on_full_segment(struct encoder *encoder, uint64_t tick);
/* At the run's end: writes the windows that are open. False if that fails. */
bool triggers_finish(struct recorder *recorder);

static inline bool triggers_are_due(const struct recorder *recorder)
{
    return recorder->triggers && recorder->triggers->due_count;
}

#endif
