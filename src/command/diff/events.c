#include "command/diff/events.h"

#include <inttypes.h>
#include <math.h>

#include "base/args.h"
#include "base/console.h"
#include "base/ids.h"
#include "base/units.h"
#include "command/shared/progress.h"

enum { EVENTS_PER_STEP = 1024 };

/* `words` describes it, with a mark for each part: %t the text, %p the other path, %n the next number, %r
 * that as a real, %a the arguments. */
struct queued {
    uint64_t tick;
    const char *words;
    const simtrack_node *node, *other;
    uint64_t numbers[3];
    size_t text, args; /* places in the queue's strings */
};

struct event_queue {
    GArray *events;
    GString *strings;
    guint taken, cut_start;
    bool is_closed;
};

struct event_queue *event_queue_new(void)
{
    struct event_queue *queue = g_new0(struct event_queue, 1);
    queue->events = g_array_new(false, false, sizeof(struct queued));
    queue->strings = g_string_new(NULL);
    return queue;
}

void event_queue_free(struct event_queue *queue)
{
    g_array_unref(queue->events);
    g_string_free(queue->strings, true);
    g_free(queue);
}

static void append_arg(GString *text, const simtrack_arg *arg)
{
    char room[ARG_TEXT_ROOM];
    g_string_append_printf(text, arg->type == SIMTRACK_ARG_STRING ? " %s=\"%s\"" : " %s=%s", arg->name,
                           arg_text(arg, room));
}

static void push(struct event_queue *queue, struct queued event, const char *text,
                 const simtrack_annotations *annotations)
{
    if (queue->is_closed)
        return;
    GString *strings = queue->strings;
    event.text = strings->len;
    g_string_append_len(strings, text, (gssize)strlen(text) + 1);
    event.args = strings->len;
    if (annotations && annotations->group)
        g_string_append_printf(strings, " in group %" PRIu64, annotations->group);
    if (annotations && annotations->object)
        g_string_append_printf(strings, " for object %" PRIu64, annotations->object);
    for (size_t i = 0; annotations && i < annotations->arg_count; i++)
        append_arg(strings, &annotations->args[i]);
    g_string_append_c(strings, '\0');
    g_array_append_val(queue->events, event);
}

/* The parameters that most of a backend's functions start with, and an event made of them. */
#define EVENT_AT void *queue, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick
#define SLICE_AT EVENT_AT, const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data
#define OBJECT_AT \
    void *queue, const simtrack_object_info *object, G_GNUC_UNUSED simtrack_data *data, uint64_t tick
#define EVENT(...) ((struct queued){.tick = tick, .node = node, .words = __VA_ARGS__})

static const char *path_of(const simtrack_node *node)
{
    return node ? node->path : "";
}

static int by_content(gconstpointer a, gconstpointer b, gpointer strings)
{
    const struct queued *first = a, *second = b;
    int order = strcmp(path_of(first->node), path_of(second->node));
    order = order ? order : strcmp(first->words, second->words);
    order = order ? order : memcmp(first->numbers, second->numbers, sizeof first->numbers);
    order = order ? order : strcmp((char *)strings + first->text, (char *)strings + second->text);
    return order ? order : strcmp((char *)strings + first->args, (char *)strings + second->args);
}

/* A cut lists what is open by age and by slot, which a trace knows and a text does not. So that is sorted. */
static void on_cut(void *self, const simtrack_cut *cut)
{
    struct event_queue *queue = self;
    bool stops = cut->step == SIMTRACK_CUT_STOPPING, opens = stops || cut->step == SIMTRACK_CUT_STARTING;
    if (cut->reason == SIMTRACK_CUT_WINDOW && opens)
        push(queue,
             (struct queued){.tick = cut->tick, .words = stops ? "recording stops" : "recording starts"}, "",
             NULL);
    if (opens)
        queue->cut_start = queue->events->len;
    else if (queue->cut_start < queue->events->len)
        g_qsort_with_data(&g_array_index(queue->events, struct queued, queue->cut_start),
                          (gint)(queue->events->len - queue->cut_start), sizeof(struct queued), by_content,
                          queue->strings->str);
}

static void on_destroy(EVENT_AT)
{
    push(queue, EVENT("is destroyed"), "", NULL);
}

static void on_capacity(EVENT_AT, uint64_t amount, bool in_bytes)
{
    push(queue, EVENT("has a capacity of %n %t", .numbers = {amount}), in_bytes ? "bytes" : "objects", NULL);
}

static void on_connect(EVENT_AT, const simtrack_node *to)
{
    push(queue, EVENT("connects to %p", .other = to), "", NULL);
}

static void on_log(EVENT_AT, simtrack_level level, const char *text)
{
    simtrack_arg arg = {"level", SIMTRACK_ARG_STRING, {.string = level_name(level)}};
    push(queue, EVENT("logs \"%t\"%a"), text, &(simtrack_annotations){.args = &arg, .arg_count = 1});
}

static void on_occupancy(EVENT_AT, uint64_t occupancy, int64_t change)
{
    const char *words = change > 0   ? "%n enters; occupancy %n"
                        : change < 0 ? "%n exits; occupancy %n"
                                     : "occupancy is %n";
    push(queue, EVENT(words, .numbers = {change ? (uint64_t)ABS(change) : occupancy, occupancy}), "", NULL);
}

static void on_enter(EVENT_AT, const simtrack_stay_info *stay, uint64_t occupancy)
{
    push(queue, EVENT("%t %n enters; occupancy %n", .numbers = {object_shown_id(stay->object), occupancy}),
         stay->object->kind->text, NULL);
}

static void on_leave(EVENT_AT, const simtrack_stay_info *stay, uint64_t occupancy)
{
    push(queue, EVENT("%t %n exits; occupancy %n", .numbers = {object_shown_id(stay->object), occupancy}),
         stay->object->kind->text, NULL);
}

static void push_real(struct event_queue *queue, struct queued event, double value)
{
    value = isnan(value) ? (double)NAN : value; /* text keeps no NaN's sign */
    memcpy(event.numbers, &value, sizeof value);
    push(queue, event, "", NULL);
}

static void on_value(EVENT_AT, double value, G_GNUC_UNUSED uint64_t since)
{
    push_real(queue, EVENT("value %r"), value);
}

static void on_sample(EVENT_AT, double value)
{
    push_real(queue, EVENT("sample %r"), value);
}

/* For one that a cut restates, a text knows no earlier begin than the cut. */
static void on_begin(SLICE_AT)
{
    slot_data->word = tick;
    push(queue, EVENT("begins \"%t\"%a"), slice->name->text, slice->annotations);
}

static void on_end(SLICE_AT)
{
    push(queue, EVENT("ends \"%t\", begun at %n%a", .numbers = {slot_data->word}), slice->name->text,
         slice->annotations);
}

static void on_instant(SLICE_AT)
{
    push(queue, EVENT("instant \"%t\"%a"), slice->name->text, slice->annotations);
}

static void on_span(SLICE_AT, uint64_t end)
{
    push(queue, EVENT("span \"%t\" from %n to %n%a", .numbers = {slice->begin, end}), slice->name->text,
         slice->annotations);
}

static void on_group(EVENT_AT, uint64_t group, const char *name)
{
    push(queue, EVENT("makes group %n \"%t\"", .numbers = {group}), name, NULL);
}

static void on_wait_begin(EVENT_AT, const simtrack_wait_info *wait)
{
    static const char *const words[2][2] = {{"blocks: %t", "blocks on %p%a: %t"},
                                            {"starves: %t", "starves on %p%a: %t"}};
    if (!wait->shown)
        return;
    g_autoptr(GString) others = g_string_new(NULL);
    for (uint32_t i = 1; i < wait->on_count; i++)
        g_string_append_printf(others, "%s%s", i > 1 ? ", " : "", path_of(wait->on[i]));
    simtrack_arg arg = simtrack_arg_string("or", others->str);
    push(queue, EVENT(words[wait->kind][wait->on[0] || wait->on_count > 1], .other = wait->on[0]),
         wait->reason->text, &(simtrack_annotations){.args = &arg, .arg_count = wait->on_count > 1});
}

static void on_wait_end(EVENT_AT, const simtrack_wait_info *wait)
{
    if (wait->shown)
        push(queue, EVENT(wait->slot ? "ends a wait: %t" : "unblocks"), wait->slot ? wait->reason->text : "",
             NULL);
}

static void on_late(EVENT_AT, simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                    G_GNUC_UNUSED uint64_t occupancy)
{
    static const char *const words[] = {"%t %n entered at %n", "%t %n exited at %n",
                                        "%t %n stayed from %n to %n"};
    uint64_t id = stay->object ? object_shown_id(stay->object) : 1;
    push(queue, EVENT(words[kind], .numbers = {id, kind == SIMTRACK_LATE_EXIT ? until : stay->since, until}),
         stay->object ? stay->object->kind->text : "count", NULL);
}

static void on_object(OBJECT_AT, G_GNUC_UNUSED const simtrack_origin *origin)
{
    const simtrack_node *node = object->creator;
    const char *words =
        object->parent ? "makes %t %n of %n bytes, a child of %n%a" : "makes %t %n of %n bytes%a";
    push(queue, EVENT(words, .numbers = {object_shown_id(object), object->bytes, object->parent}),
         object->kind->text, &(simtrack_annotations){.args = object->args, .arg_count = object->arg_count});
}

static void on_object_arg(OBJECT_AT, const simtrack_node *node, const simtrack_arg *arg)
{
    push(queue, EVENT("gives %t %n%a", .numbers = {object_shown_id(object)}), object->kind->text,
         &(simtrack_annotations){.args = arg, .arg_count = 1});
}

static void on_object_end(OBJECT_AT, const simtrack_node *node, simtrack_outcome outcome,
                          G_GNUC_UNUSED uint64_t token)
{
    static const char *const words[] = {"ends %t %n", "drops %t %n", "exports %t %n"};
    push(queue, EVENT(words[outcome], .numbers = {object_shown_id(object)}), object->kind->text, NULL);
}

const simtrack_backend queue_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "diff",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .cut = on_cut,
    .destroy = on_destroy,
    .capacity = on_capacity,
    .connect = on_connect,
    .log = on_log,
    .occupancy = on_occupancy,
    .enter = on_enter,
    .exit = on_leave,
    .value = on_value,
    .begin = on_begin,
    .end = on_end,
    .instant = on_instant,
    .span = on_span,
    .group = on_group,
    .object = on_object,
    .object_arg = on_object_arg,
    .object_end = on_object_end,
    .wait_begin = on_wait_begin,
    .wait_end = on_wait_end,
    .late = on_late,
    .sample = on_sample,
};

/* NULL at the end. It is valid until the next is taken. */
static const struct queued *take(struct run_input *input, struct event_queue *queue)
{
    for (bool has_more = true; queue->taken == queue->events->len;) {
        if (!has_more)
            return NULL;
        g_array_set_size(queue->events, 0);
        g_string_truncate(queue->strings, 0);
        queue->taken = 0;
        has_more = replay_step(input->replay, EVENTS_PER_STEP);
    }
    return &g_array_index(queue->events, struct queued, queue->taken++);
}

static bool are_equal(const struct queued *a, const char *a_strings, const struct queued *b,
                      const char *b_strings)
{
    return a->tick == b->tick && a->words == b->words && !memcmp(a->numbers, b->numbers, sizeof a->numbers) &&
           !strcmp(path_of(a->node), path_of(b->node)) && !strcmp(path_of(a->other), path_of(b->other)) &&
           !strcmp(a_strings + a->text, b_strings + b->text) &&
           !strcmp(a_strings + a->args, b_strings + b->args);
}

static void print_number(struct printer *printer, uint64_t number, bool is_real)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double real;
    memcpy(&real, &number, sizeof real);
    if (is_real && g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", real), NULL) != real)
        g_ascii_dtostr(digits, sizeof digits, real);
    if (is_real || number == SIMTRACK_UNKNOWN_OCCUPANCY)
        print_to(printer, "%s", is_real ? digits : "unknown");
    else
        print_to(printer, "%" PRIu64, number);
}

static void print_event(struct printer *printer, char side, const struct queued *event, const char *strings)
{
    if (!event) {
        print_to(printer, "  %c: has no more events\n", side);
        return;
    }
    print_to(printer, "  %c: tick %" PRIu64 "  ", side, event->tick);
    console_append_escaped(printer->text, path_of(event->node));
    print_to(printer, "  ");
    const uint64_t *number = event->numbers;
    for (const char *c = event->words; *c; c++) {
        if (*c != '%')
            g_string_append_c(printer->text, *c);
        else if (*++c == 'n' || *c == 'r')
            print_number(printer, *number++, *c == 'r');
        else
            console_append_escaped(printer->text, *c == 'p'
                                                      ? path_of(event->other)
                                                      : strings + (*c == 't' ? event->text : event->args));
    }
    print_to(printer, "\n");
}

void find_parting(struct run_input inputs[2], struct event_queue *queues[2], struct printer *printer)
{
    const struct queued *a, *b;
    uint64_t count = 0;
    struct progress progress = {0};
    for (;; count++) {
        a = take(&inputs[0], queues[0]);
        b = take(&inputs[1], queues[1]);
        if (!a || !b || !are_equal(a, queues[0]->strings->str, b, queues[1]->strings->str))
            break;
        if (count % EVENTS_PER_STEP == 0)
            progress_update(&progress, &inputs[0].recording, 1);
    }
    progress_clear(&progress);
    queues[0]->is_closed = queues[1]->is_closed = true;
    if (!a && !b)
        return;
    print_to(printer, "The traces part at tick %" PRIu64 ", after %s equal events:\n",
             MIN(a ? a->tick : UINT64_MAX, b ? b->tick : UINT64_MAX), NUMBER(count));
    print_event(printer, 'A', a, queues[0]->strings->str);
    print_event(printer, 'B', b, queues[1]->strings->str);
}
