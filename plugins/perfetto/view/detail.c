#include "perfetto/view/detail.h"

#include "perfetto/target_text.h"

static void end_event(struct trace_view *view, uint8_t *end)
{
    sheet_end_event(&view->detail, end);
    if (view->detail.events >= MOST_EVENTS || view->detail_rows >= MOST_ROWS)
        sheet_close(&view->detail);
}

static struct slot *add_slot(struct trace_view *view, struct subject *subject, enum topic topic)
{
    struct slot *slot = g_new(struct slot, 1);
    *slot = (struct slot){.row = new_row(view), .topic = topic};
    if (!subject->slots)
        subject->slots = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(subject->slots, slot);
    view->detail_rows++;
    return slot;
}

static struct slot *slot_in(struct trace_view *view, struct subject *subject, enum topic topic,
                            simtrack_data *data)
{
    if (!data->pointer)
        data->pointer = add_slot(view, subject, topic);
    return data->pointer;
}

static struct slot *only_slot(struct trace_view *view, struct subject *subject, enum topic topic)
{
    for (guint i = 0; subject->slots && i < subject->slots->len; i++)
        if (((struct slot *)subject->slots->pdata[i])->topic == topic)
            return subject->slots->pdata[i];
    return add_slot(view, subject, topic);
}

static uint8_t *begin_event(struct trace_view *view, struct slot *slot, Pftrace__TrackEvent__Type type,
                            uint64_t tick, const char *name)
{
    slot->is_open = type == EVENT_TYPE(BEGIN);
    return sheet_begin_event(&view->detail, type, slot->row, tick, type == EVENT_TYPE(END) ? NULL : name);
}

void detail_level(struct trace_view *view, struct subject *subject, uint64_t tick, double value)
{
    if (!subject->level_row) {
        subject->level_row = new_row(view);
        view->detail_rows++;
    }
    uint8_t *at = sheet_begin_event(&view->detail, EVENT_TYPE(COUNTER), subject->level_row, tick, NULL);
    end_event(view, put_fixed(at, TRACK_EVENT_REAL, bits_of(value)));
}

void detail_enter(struct trace_view *view, struct subject *entity, uint64_t tick,
                  const simtrack_stay_info *stay)
{
    struct slot *slot = slot_in(view, entity, TOPIC_OBJECTS, stay->slot_data);
    slot->begin = tick;
    end_event(view, put_object(begin_event(view, slot, EVENT_TYPE(BEGIN), tick, stay->object->kind->text),
                               stay->object));
}

void detail_exit(struct trace_view *view, uint64_t tick, const simtrack_stay_info *stay)
{
    struct slot *slot = stay->slot_data->pointer;
    end_event(view,
              put_stay_end(begin_event(view, slot, EVENT_TYPE(END), MAX(tick, slot->begin), NULL), stay));
}

void detail_activity(struct trace_view *view, struct subject *lane, Pftrace__TrackEvent__Type type,
                     uint64_t tick, const simtrack_slice *slice, simtrack_data *slot_data)
{
    uint8_t *at =
        begin_event(view, slot_in(view, lane, TOPIC_LANE, slot_data), type, tick, slice->name->text);
    const simtrack_annotations *annotations = slice->annotations;
    if (annotations) {
        at = put_nonzero(at, TRACK_EVENT_GROUP, annotations->group);
        at = put_args(annotations->object ? put_flow(at, annotations->object) : at, ON_ACTIVITY,
                      annotations->args, annotations->arg_count);
    }
    end_event(view, at);
}

void detail_wait_begin(struct trace_view *view, struct subject *entity, uint64_t tick,
                       const simtrack_wait_info *wait)
{
    struct slot *slot = slot_in(
        view, entity, wait->kind == SIMTRACK_WAIT_STALLED ? TOPIC_BLOCKED : TOPIC_STARVED, wait->slot_data);
    uint8_t *at = begin_event(view, slot, EVENT_TYPE(BEGIN), tick, wait->reason->text);
    g_autofree char *on = wait->on_count > 1 || wait->on[0] ? target_text(wait) : NULL;
    end_event(view, on ? put_own_text(at, OWN_ON, on) : at);
}

void detail_wait_end(struct trace_view *view, uint64_t tick, const simtrack_wait_info *wait)
{
    end_event(view, begin_event(view, wait->slot_data->pointer, EVENT_TYPE(END), tick, NULL));
}

void detail_message(struct trace_view *view, struct subject *entity, uint64_t tick, const char *level,
                    const char *text)
{
    uint8_t *at = begin_event(view, only_slot(view, entity, TOPIC_LOG), EVENT_TYPE(INSTANT), tick, text);
    end_event(view, put_own_text(at, OWN_LEVEL, level));
}

void detail_object_end(struct trace_view *view, struct subject *entity, uint64_t tick,
                       const simtrack_object_info *object, const char *outcome)
{
    g_autofree char *name =
        g_strconcat(object->kind->text, strcmp(outcome, "dropped") ? NULL : " dropped", NULL);
    uint8_t *at = begin_event(view, only_slot(view, entity, TOPIC_ENDS), EVENT_TYPE(INSTANT), tick, name);
    end_event(view, put_own_text(put_object(at, object), OWN_OUTCOME, outcome));
}

void detail_close(struct trace_view *view, uint64_t tick)
{
    for (guint i = 0; i < view->subjects->len; i++) {
        const struct subject *subject = view->subjects->pdata[i];
        for (guint j = 0; subject && subject->slots && j < subject->slots->len; j++) {
            struct slot *slot = subject->slots->pdata[j];
            if (slot->is_open && has_detail(view))
                end_event(view, put_own_text(begin_event(view, slot, EVENT_TYPE(END), tick, NULL),
                                             OWN_OUTCOME, "none"));
        }
    }
}
