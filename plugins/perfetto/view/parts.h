/* What the parts of a view share. */
#ifndef PERFETTO_VIEW_PARTS_H
#define PERFETTO_VIEW_PARTS_H

#include "perfetto/view/strips.h"
#include "perfetto/view/trace_view.h"
#include "summary/view.h"

/* The UI loads a view well within these. */
enum { MOST_EVENTS = 5000000, MOST_ROWS = 10000 };
/* For the findings and the figures of kinds, which are drawn last. */
enum { SPARE_ROWS = 200, SPARE_EVENTS = 250000 };

/* The rows below a node's own, in their order. Its child nodes follow. */
enum topic {
    TOPIC_BLAME,
    TOPIC_LEVEL,
    TOPIC_BLOCKED,
    TOPIC_STARVED,
    TOPIC_OBJECTS,
    TOPIC_ENDS,
    TOPIC_LOG,
    TOPIC_LANE,
    TOPICS
};

/* A node of the model, which outlasts the replay. */
struct subject {
    struct subject *parent;
    char *name, *path, *unit;
    uint32_t id;
    simtrack_node_kind kind;
    uint64_t capacity; /* or NO_AMOUNT */
    bool has_entities; /* among its children */

    /* For an overview. The level is its occupancy, its value or its open activities. */
    struct level level, *waits[2];
    const void *stream; /* that last set its level */

    /* For the detail, whose events are written before their rows are. */
    uint64_t level_row;
    GPtrArray *slots; /* of struct slot, or NULL */

    /* Once the summary is there. */
    uint64_t blame, blame_below;
    const GArray *own_blame; /* by interval, or NULL */
    double *all_blame;       /* the same, with that below it */
    double load;             /* the occupancy over time, here and below */
    uint64_t row;
    uint32_t shown_children;
    bool has_content, is_shown, leads_to_worst;
};

/* A row of slices. */
struct slot {
    uint64_t row;
    enum topic topic;
    uint64_t begin; /* of its last stay, as drawn */
    bool is_open;
};

struct kind_strip {
    char *name;
    struct strip ends, lifetimes;
};

struct trace_view {
    struct sheet sheet;
    uint64_t row_ids;

    GPtrArray *subjects; /* by id, with gaps */
    struct bins bins;
    GPtrArray *kinds; /* of struct kind_strip */
    GArray *gaps;     /* of struct tick_range */
    uint64_t last_tick;

    struct sheet detail; /* every event of the model; closed once they are too many */
    uint64_t detail_rows;
    guint blame_stride;  /* intervals that are drawn as one */
    GHashTable *by_path; /* subjects, by their paths as the summary has them */
    struct messages *messages;
    struct journeys *journeys;
    bool has_choice; /* of journeys, by the user */
    GString *open_rows;
};

static inline uint64_t new_row(struct trace_view *view)
{
    return ++view->row_ids;
}

static inline bool has_detail(const struct trace_view *view)
{
    return view->detail.buffer;
}

/* Asks for the rows on this path to be open. The list ends with NULL. */
void open_path(struct trace_view *view, const char *const *names);
void open_all_below(struct trace_view *view, const char *top_name);
/* Its times read as those on the UI's axis do: in ticks, unless that shows real time. */
struct printer printer_for_axis(const struct summary *summary);
/* For a backend's `open`. */
bool view_backend_open(const simtrack_host *host, void **self);

#endif
