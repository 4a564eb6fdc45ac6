#include "command/export/activities.h"

#include <string.h>

#include "command/export/objects.h"
#include "command/export/periods.h"

struct exported_activity {
    struct period period;
    uint64_t id, object, group;
    bool is_instant;
    char name[];
};

static void add_activity(struct tables *tables, const struct period *period)
{
    const struct exported_activity *activity = (const struct exported_activity *)period;
    ADD_ROW(tables, TABLE_ACTIVITIES, unsigned_cell(activity->id), path_cell(period->node),
            text_cell(activity->name), TIMING_CELLS(&period->timing), unsigned_cell(activity->is_instant),
            id_cell(activity->object), id_cell(activity->group));
}

static void add_args(const struct export_stream *stream, const struct exported_activity *activity,
                     const simtrack_slice *slice)
{
    if (slice->annotations)
        export_args(stream->tables, TABLE_ACTIVITY_ARGS, unsigned_cell(activity->id),
                    slice->annotations->args, slice->annotations->arg_count);
}

static struct exported_activity *activity_new(const struct export_stream *stream, const simtrack_node *lane,
                                              const simtrack_slice *slice)
{
    struct exported_activity *activity = g_malloc0(sizeof *activity + slice->name->length + 1);
    activity->period = (struct period){.add_row = add_activity, .node = lane};
    activity->id = ++stream->exporter->activity_count;
    activity->object = slice->annotations ? slice->annotations->object : 0;
    activity->group = slice->annotations ? slice->annotations->group : 0;
    memcpy(activity->name, slice->name->text, slice->name->length);
    add_args(stream, activity, slice);
    return activity;
}

void export_begin(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, simtrack_data *slot_data)
{
    if (!period_goes_on(self, slot_data))
        period_open(self, &activity_new(self, node, slice)->period, slot_data, tick, tick);
}

/* A lane's last state is ended after all that was scheduled, but lasted only as long as the model's clock. */
void export_end(void *self, G_GNUC_UNUSED const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                uint64_t tick, const simtrack_slice *slice, simtrack_data *slot_data)
{
    const struct export_stream *stream = self;
    if (slot_data->pointer)
        add_args(stream, slot_data->pointer, slice);
    period_close(stream, slot_data, MIN(tick, stream->clock_end));
}

static void add_at_once(const struct export_stream *stream, const simtrack_node *lane,
                        const simtrack_slice *slice, struct timing timing, bool is_instant)
{
    struct exported_activity *activity = activity_new(stream, lane, slice);
    activity->period.timing = timing;
    activity->is_instant = is_instant;
    add_activity(stream->tables, &activity->period);
    g_free(activity);
}

void export_instant(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                    const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data)
{
    add_at_once(self, node, slice, (struct timing){tick, tick, tick, tick}, true);
}

/* A clipped span does not say which of its ends is the true one. */
void export_span(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                 G_GNUC_UNUSED uint64_t tick, const simtrack_slice *slice,
                 G_GNUC_UNUSED simtrack_data *slot_data, uint64_t end)
{
    struct timing timing = {slice->begin, end, slice->begin, end};
    if (slice->clipped)
        timing.begin = timing.end = NO_TICK;
    add_at_once(self, node, slice, timing, false);
}

void export_group(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                  uint64_t group, const char *name)
{
    const struct export_stream *stream = self;
    ADD_ROW(stream->tables, TABLE_ACTIVITY_GROUPS, id_cell(group), path_cell(node), text_cell(name),
            unsigned_cell(tick));
}
