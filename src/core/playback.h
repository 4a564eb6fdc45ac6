/* All that a replay needs of the core, beyond the public calls. A recording says things that no model can:
 * its own ids, what began before a cut, and which nodes were filtered out. A replay has one thread. */
#ifndef CORE_PLAYBACK_H
#define CORE_PLAYBACK_H

#include <glib.h>
#include <simtrack/backend.h>

/* Any of the three kinds. A cast gives the public handle. */
struct node;

/* ---- The run */

struct playback_terms {
    simtrack_time_unit time_unit;
    uint64_t max_tick;
    uint64_t from, until; /* no backend records a tick outside these */
    bool follows_objects; /* some backend traces */
    bool adds_monitors;   /* --monitor-window-ticks */
};

struct playback_terms playback_terms(const simtrack_tracker *tracker);
/* Passes the recorded run's SIMTRACK_CAVEAT_ bits and mistakes on to the backends. */
void playback_inherit(simtrack_tracker *tracker, uint32_t caveats, uint64_t mistakes);
void playback_mistake(simtrack_tracker *partition, const char *text);
/* Moves the clock to `tick` if it is not there yet, and says that the recorded model's went no further. */
void playback_end_clock(simtrack_tracker *partition, uint64_t tick);
/* Moves the clock to `tick`, if that sets off nothing and the node is not destroyed. Else it does nothing. */
bool playback_glide(simtrack_tracker *partition, uint64_t tick, const struct node *node);

/* ---- Nodes. A ceiling caps a node's level, while its state is kept all the same. */

/* Finds the node, or makes it with that ceiling. NULL after a mistake. */
struct node *playback_node(struct node *base, const char *path, simtrack_node_kind kind, const char *unit,
                           simtrack_level ceiling);
bool playback_is_destroyed(const struct node *node);
void playback_destroy(struct node *node);
/* Sinks see a change to or from trace as a filter's cut. */
void playback_set_ceiling(struct node *node, simtrack_level ceiling);
/* Lifts the ceiling of a node that had only been named, with no cut unless it is waiting. */
void playback_declare(struct node *node);
/* Drops the state of a node that no sink traces now, so that it can be restated. Its waits stay. */
void playback_wipe(struct node *node);
/* Whether it is a bandwidth monitor that the core feeds. */
bool playback_feeds(const struct node *monitor);

/* ---- Events. `age` is how long ago something began that is being restated. It counts only if no sink sees
 * it.
 */

void playback_state_occupancy(struct node *entity, uint64_t occupancy);
/* The object may have ended in another partition. A restated one counts toward no bandwidth. */
void playback_enter(struct node *entity, simtrack_object object, bool is_restated, uint64_t age);
/* An exit, which the object's drop caused. That is still to come. */
void playback_drop_stay(struct node *entity, simtrack_object object);
void playback_value(struct node *monitor, double value, uint64_t since);
/* `value` is what the add made, which a recording with a gap cannot work out. */
void playback_add(struct node *monitor, double value, double amount);
bool playback_wait_is_open(const struct node *entity, simtrack_wait wait);
void playback_group(struct node *entity, uint64_t group, const char *name);

struct playback_slice {
    const char *name;
    simtrack_details details;
    uint64_t ended_id, ended_sequence; /* of the object that it is tied to, if that has ended */
};

simtrack_activity playback_begin(struct node *lane, const struct playback_slice *slice, uint64_t age);
void playback_instant(struct node *lane, const struct playback_slice *slice);
void playback_span(struct node *lane, const struct playback_slice *slice, uint64_t begin, uint64_t end,
                   bool is_clipped);
/* For a cut that restates even those that the recording has had. */
void playback_forget_spans(simtrack_tracker *partition);

/* ---- Objects */

struct object_state {
    const simtrack_object_info *info; /* NULL if the object is gone */
    bool is_live, has_ended;          /* neither, while its end is scheduled */
    bool is_inside;                   /* any entity */
    simtrack_tracker *partition;      /* that used it last, */
    uint64_t tick;                    /* and when */
};

struct object_state playback_object(const simtrack_tracker *tracker, simtrack_object object);
bool playback_has_object(const simtrack_tracker *tracker, simtrack_object object);
/* Makes one as `info` says, but for its kind and creator. 0 after a mistake. */
simtrack_object playback_object_new(simtrack_tracker *partition, struct node *creator, const char *kind,
                                    simtrack_object_info info, bool is_restated);
/* Without `ends_stays` it remains inside whatever it is in, until its exits come. */
void playback_object_end(struct node *entity, simtrack_object object, simtrack_outcome outcome,
                         uint64_t token, bool ends_stays);
/* An object that is held outlasts its end. Both pass over one that is gone. */
void playback_hold(simtrack_tracker *tracker, simtrack_object object);
void playback_drop_hold(simtrack_tracker *tracker, simtrack_object object);

/* ---- Plans. An agenda holds one recorded partition's. They are the core's plans in all but one way: the
 * clock does not play them, since their events come from the recording. */

struct agenda;

struct recorded_plan {
    struct node *entity;
    simtrack_object object; /* or 0 */
    simtrack_plan_kind kind;
    uint64_t due, token;
    simtrack_outcome outcome;
};

enum plan_origin {
    PLAN_IS_NEWS,
    PLAN_IS_RESTATED,
    PLAN_IS_RESTATED_ALONE /* by a filter's cut, which leaves out the object's end that must still come after
                            */
};

struct agenda *agenda_new(void);
/* Call it before the tracker closes. */
void agenda_free(struct agenda *agenda);
void agenda_add(struct agenda *agenda, const struct recorded_plan *plan, enum plan_origin origin);
/* Whether any plan awaits its event at this tick. */
bool agenda_is_due(struct agenda *agenda);
/* The recording has come to an enter, an exit or an end. A mere count may not say which of the first two. */
void agenda_cross_off(struct agenda *agenda, const struct recorded_plan *event, bool is_either_way);
/* Drops the plans that a recorded cut ends. `node` is that of a FILTER or a PARTITION; NULL drops all. */
void agenda_cut(struct agenda *agenda, simtrack_cut_reason reason, const struct node *node);
/* The plans that still await their events, in order, as struct recorded_plan. */
GArray *agenda_list(struct agenda *agenda);

#endif
