/* The backend that takes the model's events: into strips for an overview, and into the detail while that
 * fits.
 */
#include <math.h>

#include "base/units.h"
#include "perfetto/view/detail.h"
#include "perfetto/view/messages.h"

enum { MOST_KINDS = 32, MOST_GAPS = 10000 };

/* An object's word: no slice has it with all of its arguments. */
enum { IS_UNSHOWN = 1, IS_SHOWN };

struct stream {
    struct trace_view *view;
    bool is_first, is_stopped;
    uint64_t started_at, stopped_at;
};

#define AT_NODE void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick

static struct trace_view *view_of(void *self)
{
    return ((struct stream *)self)->view;
}

static struct subject *subject_of(void *self, const simtrack_node *node)
{
    return view_of(self)->subjects->pdata[node->id];
}

static void *open_stream(void *self, const simtrack_partition_info *partition)
{
    struct stream *stream = g_new(struct stream, 1);
    *stream = (struct stream){.view = self, .is_first = !partition->index};
    return stream;
}

static void forget_level(struct trace_view *view, struct subject *subject, uint64_t tick)
{
    level_settle(&view->bins, &subject->level, tick);
    subject->level.is_known = false;
}

static void stop_levels(struct stream *stream, uint64_t tick)
{
    const GPtrArray *subjects = stream->view->subjects;
    for (guint i = 0; i < subjects->len; i++) {
        struct subject *subject = subjects->pdata[i];
        if (subject && subject->stream == stream)
            forget_level(stream->view, subject, tick);
    }
    stream->view->last_tick = MAX(stream->view->last_tick, tick);
}

static void close_stream(void *self, uint64_t tick)
{
    struct stream *stream = self;
    if (!stream->is_stopped)
        stream->view->last_tick = MAX(stream->view->last_tick, tick);
    g_free(stream);
}

static bool close_model(void *self, G_GNUC_UNUSED const simtrack_run *run)
{
    struct trace_view *view = self;
    for (guint i = 0; i < view->subjects->len; i++) {
        struct subject *subject = view->subjects->pdata[i];
        if (subject)
            forget_level(view, subject, view->last_tick);
        for (size_t kind = 0; subject && kind < G_N_ELEMENTS(subject->waits); kind++)
            if (subject->waits[kind])
                level_settle(&view->bins, subject->waits[kind], view->last_tick);
    }
    detail_close(view, view->last_tick);
    return true;
}

static void on_cut(void *self, const simtrack_cut *cut)
{
    struct stream *stream = self;
    struct trace_view *view = stream->view;
    if (cut->reason == SIMTRACK_CUT_FILTER && cut->step == SIMTRACK_CUT_STOPPED)
        forget_level(view, subject_of(self, cut->node), cut->tick);
    if (cut->reason != SIMTRACK_CUT_WINDOW)
        return;
    if (cut->step == SIMTRACK_CUT_STOPPED) {
        stream->is_stopped = true;
        stream->stopped_at = cut->tick;
        stop_levels(stream, cut->tick);
    } else if (cut->step == SIMTRACK_CUT_STARTING) {
        stream->is_stopped = false;
        stream->started_at = cut->tick;
        if (!view->last_tick && !view->bins.strips->len)
            view->bins.origin = cut->tick;
        else if (stream->is_first && stream->stopped_at && cut->tick > stream->stopped_at &&
                 view->gaps->len < MOST_GAPS)
            g_array_append_vals(view->gaps, &(struct tick_range){stream->stopped_at, cut->tick}, 1);
    }
}

static void on_node(AT_NODE G_GNUC_UNUSED, G_GNUC_UNUSED simtrack_level level)
{
    GPtrArray *subjects = view_of(self)->subjects;
    if (node->id >= subjects->len)
        g_ptr_array_set_size(subjects, (gint)node->id + 1);
    if (subjects->pdata[node->id])
        return;
    struct subject *subject = subjects->pdata[node->id] = g_new(struct subject, 1);
    *subject =
        (struct subject){.parent = node->parent ? subject_of(self, node->parent) : NULL,
                         .name = g_strdup(node->name),
                         .path = g_strdup(node->path),
                         .unit = g_strdup(node->kind == SIMTRACK_NODE_MONITOR ? node->unit : "objects"),
                         .id = node->id,
                         .kind = node->kind,
                         .capacity = NO_AMOUNT};
    if (subject->parent && node->kind == SIMTRACK_NODE_ENTITY)
        subject->parent->has_entities = true;
}

static void on_capacity(AT_NODE G_GNUC_UNUSED, uint64_t amount, bool in_bytes)
{
    struct subject *entity = subject_of(self, node);
    entity->capacity = amount;
    g_free(entity->unit);
    entity->unit = g_strdup(in_bytes ? "bytes" : "objects");
}

static void on_log(AT_NODE, simtrack_level level, const char *text)
{
    struct trace_view *view = view_of(self);
    messages_add(view, node->path, tick, level, text);
    if (has_detail(view))
        detail_message(view, subject_of(self, node), tick, level_name(level), text);
}

/* ---- Levels */

static void set_level(void *self, const simtrack_node *node, uint64_t tick, double value)
{
    struct trace_view *view = view_of(self);
    struct subject *subject = subject_of(self, node);
    subject->stream = self;
    level_set(&view->bins, &subject->level, tick, value);
    if (has_detail(view))
        detail_level(view, subject, tick, value);
}

static void set_occupancy(void *self, const simtrack_node *node, uint64_t tick, uint64_t occupancy)
{
    if (occupancy != SIMTRACK_UNKNOWN_OCCUPANCY)
        set_level(self, node, tick, (double)occupancy);
}

static void on_occupancy(AT_NODE, uint64_t occupancy, G_GNUC_UNUSED int64_t change)
{
    if (occupancy == SIMTRACK_UNKNOWN_OCCUPANCY)
        forget_level(view_of(self), subject_of(self, node), tick);
    set_occupancy(self, node, tick, occupancy);
}

/* One value that is not finite would blank the whole row. */
static void on_value(AT_NODE G_GNUC_UNUSED, double value, uint64_t since)
{
    if (isfinite(value))
        set_level(self, node, since, value);
    else
        forget_level(view_of(self), subject_of(self, node), since);
}

static void on_sample(AT_NODE, double value)
{
    struct trace_view *view = view_of(self);
    if (!isfinite(value))
        return;
    strip_observe(&view->bins, &subject_of(self, node)->level.strip, tick, value);
    if (has_detail(view))
        detail_level(view, subject_of(self, node), tick, value);
}

static void count_open(void *self, struct level *level, uint64_t tick, int change)
{
    level_set(&view_of(self)->bins, level, tick, level->value + change);
}

/* ---- Objects */

static void draw_enter(void *self, const simtrack_node *node, uint64_t tick, const simtrack_stay_info *stay)
{
    stay->object_data->word = IS_SHOWN;
    if (has_detail(view_of(self)))
        detail_enter(view_of(self), subject_of(self, node), tick, stay);
}

static void draw_exit(void *self, uint64_t tick, const simtrack_stay_info *stay)
{
    stay->object_data->word = IS_SHOWN;
    if (has_detail(view_of(self)))
        detail_exit(view_of(self), tick, stay);
}

static void on_enter(AT_NODE, const simtrack_stay_info *stay, uint64_t occupancy)
{
    draw_enter(self, node, tick, stay);
    set_occupancy(self, node, tick, occupancy);
}

static void on_exit_of(AT_NODE, const simtrack_stay_info *stay, uint64_t occupancy)
{
    draw_exit(self, tick, stay);
    set_occupancy(self, node, tick, occupancy);
}

static void on_late(AT_NODE, simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                    uint64_t occupancy)
{
    uint64_t started_at = ((struct stream *)self)->started_at;
    uint64_t since = MAX(stay->since, started_at), end = MAX(until, started_at);
    if (stay->object && kind != SIMTRACK_LATE_EXIT)
        draw_enter(self, node, since, stay);
    if (stay->object && kind != SIMTRACK_LATE_ENTER)
        draw_exit(self, end, stay);
    if (kind != SIMTRACK_LATE_STAY)
        set_occupancy(self, node, tick, occupancy);
    strip_raise(&view_of(self)->bins, &subject_of(self, node)->level.strip,
                kind == SIMTRACK_LATE_EXIT ? end : since, kind == SIMTRACK_LATE_STAY ? end : tick,
                (kind == SIMTRACK_LATE_EXIT ? -1 : 1) * (double)stay->amount);
}

static void on_object(G_GNUC_UNUSED void *self, G_GNUC_UNUSED const simtrack_object_info *object,
                      simtrack_data *data, G_GNUC_UNUSED uint64_t tick,
                      G_GNUC_UNUSED const simtrack_origin *origin)
{
    if (!data->word)
        data->word = IS_UNSHOWN;
}

static void on_object_arg(G_GNUC_UNUSED void *self, G_GNUC_UNUSED const simtrack_object_info *object,
                          simtrack_data *data, G_GNUC_UNUSED uint64_t tick,
                          G_GNUC_UNUSED const simtrack_node *node, G_GNUC_UNUSED const simtrack_arg *arg)
{
    data->word = IS_UNSHOWN;
}

/* The last takes all other kinds. */
static struct kind_strip *kind_named(struct trace_view *view, const char *name)
{
    GPtrArray *kinds = view->kinds;
    for (guint i = 0; i < kinds->len; i++)
        if (i == MOST_KINDS || !strcmp(((struct kind_strip *)kinds->pdata[i])->name, name))
            return kinds->pdata[i];
    struct kind_strip *kind = g_new0(struct kind_strip, 1);
    kind->name = g_strdup(kinds->len < MOST_KINDS ? name : POOL_NAME);
    g_ptr_array_add(kinds, kind);
    return kind;
}

static void on_object_end(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                          const simtrack_node *node, simtrack_outcome outcome, G_GNUC_UNUSED uint64_t token)
{
    struct trace_view *view = view_of(self);
    if (outcome == SIMTRACK_OUTCOME_DONE) {
        struct kind_strip *kind = kind_named(view, object->kind->text);
        strip_observe(&view->bins, &kind->ends, tick, 1);
        if (!object->token) /* or else its life began elsewhere */
            strip_observe(&view->bins, &kind->lifetimes, tick, (double)(tick - MIN(tick, object->created)));
    }
    if (has_detail(view) && (data->word == IS_UNSHOWN || outcome == SIMTRACK_OUTCOME_DROPPED))
        detail_object_end(view, subject_of(self, node), tick, object, outcome_name(outcome));
    data->word = 0;
}

/* ---- Activities and waits */

static void draw_activity(void *self, const simtrack_node *node, Pftrace__TrackEvent__Type type,
                          uint64_t tick, const simtrack_slice *slice, simtrack_data *slot_data)
{
    if (has_detail(view_of(self)))
        detail_activity(view_of(self), subject_of(self, node), type, tick, slice, slot_data);
}

static void on_begin(AT_NODE, const simtrack_slice *slice, simtrack_data *slot_data)
{
    count_open(self, &subject_of(self, node)->level, tick, 1);
    draw_activity(self, node, EVENT_TYPE(BEGIN), tick, slice, slot_data);
}

static void on_end(AT_NODE, const simtrack_slice *slice, simtrack_data *slot_data)
{
    count_open(self, &subject_of(self, node)->level, tick, -1);
    draw_activity(self, node, EVENT_TYPE(END), tick, slice, slot_data);
}

static void on_instant(AT_NODE, const simtrack_slice *slice, simtrack_data *slot_data)
{
    draw_activity(self, node, EVENT_TYPE(INSTANT), tick, slice, slot_data);
}

static void on_span(AT_NODE G_GNUC_UNUSED, const simtrack_slice *slice, simtrack_data *slot_data,
                    uint64_t end)
{
    strip_raise(&view_of(self)->bins, &subject_of(self, node)->level.strip, slice->begin, end, 1);
    draw_activity(self, node, EVENT_TYPE(BEGIN), slice->begin, slice, slot_data);
    draw_activity(self, node, EVENT_TYPE(END), end, &(simtrack_slice){.name = slice->name}, slot_data);
}

static void on_wait_begin(AT_NODE, const simtrack_wait_info *wait)
{
    struct subject *entity = subject_of(self, node);
    if (!wait->shown)
        return;
    if (!entity->waits[wait->kind])
        entity->waits[wait->kind] = g_new0(struct level, 1);
    count_open(self, entity->waits[wait->kind], tick, 1);
    if (has_detail(view_of(self)))
        detail_wait_begin(view_of(self), entity, tick, wait);
}

static void on_wait_end(AT_NODE, const simtrack_wait_info *wait)
{
    if (!wait->shown)
        return;
    count_open(self, subject_of(self, node)->waits[wait->kind], tick, -1);
    if (has_detail(view_of(self)))
        detail_wait_end(view_of(self), tick, wait);
}

const simtrack_backend view_model_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "view",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .open = view_backend_open,
    .close = close_model,
    .stream_open = open_stream,
    .stream_close = close_stream,
    .cut = on_cut,
    .node = on_node,
    .capacity = on_capacity,
    .log = on_log,
    .occupancy = on_occupancy,
    .enter = on_enter,
    .exit = on_exit_of,
    .late = on_late,
    .value = on_value,
    .sample = on_sample,
    .begin = on_begin,
    .end = on_end,
    .instant = on_instant,
    .span = on_span,
    .object = on_object,
    .object_arg = on_object_arg,
    .object_end = on_object_end,
    .wait_begin = on_wait_begin,
    .wait_end = on_wait_end,
};
