#include "vcd/queue.h"

struct queued_event {
    struct event event;
    simtrack_arg arg;
    struct recorded_node *on;
};

const char *vcd_queue_keep(struct vcd_queue *queue, const char *text)
{
    queue->has_strings = true;
    return g_string_chunk_insert(queue->strings, text);
}

/* Only the strings of messages and of string arguments are copied; the others last. */
static uint64_t play(struct rtl_output *output, const struct event *given)
{
    struct vcd_queue *queue = (struct vcd_queue *)output;
    if (queue->count == queue->room)
        queue->events = g_renew(struct queued_event, queue->events, queue->room = 2 * queue->room + 16);
    struct queued_event *queued = &queue->events[queue->count++];
    struct event *event = &queued->event;
    *event = *given;
    event->tick = queue->tick;
    queue->recording->events += event_is_call(event);
    switch (event->kind) {
    case EVENT_OBJECT:
        event->object.created = queue->tick;
        return event->object.id = event->object.sequence = ++queue->last_object;
    case EVENT_WAIT:
        queued->on = *event->wait.on;
        return event->wait.key = ++queue->last_wait;
    case EVENT_OBJECT_ARG:
        queued->arg = *event->object_args.args.items;
        if (queued->arg.type == SIMTRACK_ARG_STRING)
            queued->arg = simtrack_arg_string(vcd_queue_keep(queue, queued->arg.name),
                                              vcd_queue_keep(queue, queued->arg.as.string));
        break;
    case EVENT_LOG:
        event->log.text = vcd_queue_keep(queue, event->log.text);
        break;
    case EVENT_VALUE:
        event->value.since = queue->tick;
        break;
    default:
        break;
    }
    return 0;
}

static struct recorded_node *find_node(struct rtl_output *output, const char *path, simtrack_node_kind kind,
                                       const char *unit)
{
    /* After a refusal no event is played. */
    static struct recorded_node refused = {.path = ""};
    struct vcd_queue *queue = (struct vcd_queue *)output;
    guint known = g_hash_table_size(queue->recording->nodes);
    struct recorded_node *node = recording_node(queue->recording, path, kind, unit);
    if (g_hash_table_size(queue->recording->nodes) > known) {
        g_ptr_array_add(queue->nodes, node);
        RTL_PLAY(output, NODE, node, .level = SIMTRACK_LEVEL_TRACE);
    }
    return node ? node : &refused;
}

void vcd_queue_init(struct vcd_queue *queue, struct recording *recording)
{
    *queue = (struct vcd_queue){.output = {find_node, play, NULL},
                                .recording = recording,
                                .strings = g_string_chunk_new(1 << 12),
                                .nodes = g_ptr_array_new()};
}

void vcd_queue_clear(struct vcd_queue *queue)
{
    g_free(queue->events);
    g_string_chunk_free(queue->strings);
    g_ptr_array_unref(queue->nodes);
}

bool vcd_queue_take(struct vcd_queue *queue, struct event *event)
{
    if (queue->taken == queue->count) {
        queue->taken = queue->count = 0;
        if (queue->has_strings)
            g_string_chunk_clear(queue->strings);
        return queue->has_strings = false;
    }
    struct queued_event *queued = &queue->events[queue->taken++];
    *event = queued->event;
    if (event->kind == EVENT_OBJECT_ARG)
        event->object_args.args.items = &queued->arg;
    else if (event->kind == EVENT_WAIT)
        event->wait.on = &queued->on;
    return true;
}

static void cut(struct vcd_queue *queue, simtrack_cut_step step)
{
    RTL_PLAY(&queue->output, CUT, NULL, .cut = {.step = step, .reason = SIMTRACK_CUT_WINDOW});
}

void vcd_queue_pause(struct vcd_queue *queue)
{
    cut(queue, SIMTRACK_CUT_STOPPING);
    cut(queue, SIMTRACK_CUT_STOPPED);
}

void vcd_queue_resume(struct vcd_queue *queue)
{
    cut(queue, SIMTRACK_CUT_STARTING);
    for (guint i = 0; i < queue->nodes->len; i++)
        RTL_PLAY(&queue->output, NODE, queue->nodes->pdata[i], .level = SIMTRACK_LEVEL_TRACE);
    cut(queue, SIMTRACK_CUT_STARTED);
}
