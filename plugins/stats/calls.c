#include "stats/calls.h"

#include "stats/lanes.h"
#include "stats/monitors.h"
#include "stats/spans.h"
#include "stats/stays.h"
#include "stats/streams.h"
#include "stats/waits.h"

enum call_kind {
    CALL_NODE,
    CALL_DESTROY,
    CALL_CAPACITY,
    CALL_CONNECT,
    CALL_OCCUPANCY,
    CALL_ENTER,
    CALL_EXIT,
    CALL_LATE,
    CALL_VALUE,
    CALL_ADD,
    CALL_SAMPLE,
    CALL_BEGIN,
    CALL_END,
    CALL_INSTANT,
    CALL_SPAN,
    CALL_OBJECT,
    CALL_OBJECT_END,
    CALL_RELEASE,
    CALL_WAIT_BEGIN,
    CALL_WAIT_END,
};

/* Each call starts with this. Calls lie end to end, so each is a whole number of words. */
struct call {
    enum call_kind kind;
    uint32_t detail; /* a slot, a count or a flag */
    void *subject;   /* an entity, a lane, a monitor, an object's ticket or a wait's slot */
    uint64_t tick;
};

struct node_call {
    struct call head;
    const simtrack_node *node;
};

struct amount_call {
    struct call head;
    uint64_t amount;
    int64_t change;
};

struct stay_call {
    struct call head;
    struct journey *const *ticket;
    uint64_t occupancy;
};

struct late_call {
    struct call head;
    struct journey *const *ticket; /* or NULL */
    struct late_stay stay;
};

struct value_call {
    struct call head;
    double value;
    union {
        uint64_t since;
        double amount;
    };
};

struct slice_call {
    struct call head;
    const simtrack_label *name;
    uint64_t object;
};

struct span_call {
    struct call head;
    struct told_span span;
};

struct object_call {
    struct call head;
    simtrack_object_info copy;
    const simtrack_object_info *original;
    bool is_new;
};

/* The texts of the arguments follow them. */
struct release_call {
    struct call head;
    size_t size;
    simtrack_arg args[];
};

struct wait_call {
    struct call head;
    struct told_wait wait;
    const simtrack_node *on[];
};

/* ---- Making calls */

NEVER_INLINE void make_object_call(struct stats_stream *stream, const struct object_call *call)
{
    struct journey **ticket = call->head.subject;
    *ticket = journey_on_object(stream, call->is_new ? NULL : *ticket, &call->copy, call->head.tick,
                                call->head.detail);
    (*ticket)->object = call->original;
}

/* Returns its end. */
ALWAYS_INLINE const void *make(struct stats_stream *stream, const struct call *call)
{
    const struct node_call *node = (const void *)call;
    const struct amount_call *amount = (const void *)call;
    const struct stay_call *stay = (const void *)call;
    const struct late_call *late = (const void *)call;
    const struct value_call *value = (const void *)call;
    const struct slice_call *slice = (const void *)call;
    const struct span_call *span = (const void *)call;
    const struct object_call *object = (const void *)call;
    const struct release_call *release = (const void *)call;
    const struct wait_call *wait = (const void *)call;
    switch (call->kind) {
    case CALL_NODE:
        stream_on_node(stream, node->node, call->subject, call->tick, call->detail);
        return node + 1;
    case CALL_DESTROY:
        monitor_lose_value(call->subject, stream_pass(stream, call->tick));
        return call + 1;
    case CALL_CAPACITY:
        entity_on_capacity(stream, call->subject, call->tick, amount->amount, call->detail);
        return amount + 1;
    case CALL_CONNECT:
        traffic_on_connect(stream, call->subject, node->node);
        return node + 1;
    case CALL_OCCUPANCY:
        entity_on_occupancy(stream, call->subject, call->tick, amount->amount, amount->change);
        return amount + 1;
    case CALL_ENTER:
        stay_on_enter(stream, call->subject, call->tick, *stay->ticket, call->detail, stay->occupancy);
        return stay + 1;
    case CALL_EXIT:
        stay_on_exit(stream, call->subject, call->tick, *stay->ticket, call->detail, stay->occupancy);
        return stay + 1;
    case CALL_LATE:
        stay_on_late(stream, call->subject, call->tick, late->ticket ? *late->ticket : NULL, &late->stay);
        return late + 1;
    case CALL_VALUE:
        monitor_on_value(stream, call->subject, call->tick, value->value, value->since);
        return value + 1;
    case CALL_ADD:
        monitor_on_add(stream, call->subject, call->tick, value->value, value->amount);
        return value + 1;
    case CALL_SAMPLE:
        monitor_on_sample(stream, call->subject, call->tick, value->value);
        return value + 1;
    case CALL_BEGIN:
        lane_on_begin(stream, call->subject, call->tick, call->detail, slice->name, slice->object);
        return slice + 1;
    case CALL_END:
        lane_on_end(stream, call->subject, call->tick, call->detail);
        return call + 1;
    case CALL_INSTANT:
        lane_on_instant(stream, call->subject, call->tick, slice->name, slice->object);
        return slice + 1;
    case CALL_SPAN:
        lane_on_span(stream, call->subject, call->tick, &span->span);
        return span + 1;
    case CALL_OBJECT:
        make_object_call(stream, object);
        return object + 1;
    case CALL_OBJECT_END:
        journey_on_end(stream, *(struct journey **)call->subject, call->tick, node->node, call->detail);
        return node + 1;
    case CALL_RELEASE:
        journey_on_release(stream, *(struct journey **)call->subject, release->args, call->detail);
        return (const uint8_t *)call + release->size;
    case CALL_WAIT_BEGIN:
        waits_on_begin(stream, call->subject, call->tick, &wait->wait, wait->on, call->detail);
        return wait->on + call->detail;
    case CALL_WAIT_END:
        waits_on_end(stream, call->subject, call->tick, call->detail);
        return call + 1;
    }
    __builtin_unreachable();
}

void calls_make(const struct chunk *chunk)
{
    struct stats_stream *stream = chunk->owner;
    for (const void *at = chunk->bytes, *end = chunk->bytes + chunk->size; at < end;)
        at = make(stream, at);
}

/* ---- Passing them on */

static inline struct relay *relay_of(void *self)
{
    return &((struct stats_stream *)self)->relay;
}

static inline void mark_call(void *self, bool is_in_call)
{
    atomic_signal_fence(memory_order_seq_cst);
    ((struct stats_stream *)self)->is_in_call = is_in_call;
    atomic_signal_fence(memory_order_seq_cst);
}

/* In a register, `saved` would cost the relay's path a stack frame. */
#define NOW(self, call) \
    do { \
        void *volatile saved = (self); \
        mark_call(self, true); \
        call; \
        mark_call(saved, false); \
    } while (0)

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define KEEP(self, type, ...) \
    do { \
        struct output_stream *output = &relay_of(self)->output; \
        uint64_t state = stream_state(output); \
        *(type *)(void *)stream_cursor_from(output, state) = (type){__VA_ARGS__}; \
        stream_commit_from(output, state, sizeof(type), 0); \
    } while (0)

#define PASS(self, type, ...) \
    do { \
        if (LIKELY(relay_is_open(relay_of(self)))) \
            KEEP(self, type, __VA_ARGS__); \
        else \
            NOW(self, make(self, (const struct call *)&(type){__VA_ARGS__})); \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A label with no id lasts only for the call that brings it, and after the first there will be many. */
static inline void close_unless_lasting(void *self, const simtrack_label *label)
{
    if (UNLIKELY(!label->id))
        relay_close_after_next(relay_of(self));
}

void calls_on_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   simtrack_level level)
{
    bool is_traced = level == SIMTRACK_LEVEL_TRACE;
    if (data && !data->pointer && is_traced)
        data->pointer = stream_blank_figures(node);
    PASS(self, struct node_call, {CALL_NODE, is_traced, data ? data->pointer : NULL, tick}, node);
}

void calls_on_destroy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick)
{
    if (node->kind == SIMTRACK_NODE_MONITOR && data && data->pointer)
        PASS(self, struct call, CALL_DESTROY, 0, data->pointer, tick);
}

void calls_on_capacity(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data,
                       uint64_t tick, uint64_t amount, bool in_bytes)
{
    PASS(self, struct amount_call, {CALL_CAPACITY, in_bytes, data->pointer, tick}, amount, 0);
}

void calls_on_connect(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                      const simtrack_node *to)
{
    PASS(self, struct node_call, {CALL_CONNECT, 0, (void *)node, tick}, to);
}

void calls_on_occupancy(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data,
                        uint64_t tick, uint64_t occupancy, int64_t change)
{
    PASS(self, struct amount_call, {CALL_OCCUPANCY, 0, data->pointer, tick}, occupancy, change);
}

/* This and the others that end in `now` are out of line, so that keeping a call needs no stack frame. */
NEVER_INLINE void enter_now(void *self, struct entity *entity, uint64_t tick, const simtrack_stay_info *stay,
                            uint64_t occupancy)
{
    NOW(self, stay_on_enter(self, entity, tick, *(struct journey **)stay->object_data->pointer, stay->slot,
                            occupancy));
}

void calls_on_enter(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_stay_info *stay, uint64_t occupancy)
{
    if (LIKELY(relay_is_open(relay_of(self))))
        KEEP(self, struct stay_call, {CALL_ENTER, stay->slot, data->pointer, tick},
             stay->object_data->pointer, occupancy);
    else
        enter_now(self, data->pointer, tick, stay, occupancy);
}

void calls_on_exit(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   const simtrack_stay_info *stay, uint64_t occupancy)
{
    PASS(self, struct stay_call, {CALL_EXIT, stay->slot, data->pointer, tick}, stay->object_data->pointer,
         occupancy);
}

void calls_on_late(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                   uint64_t occupancy)
{
    PASS(self, struct late_call, {CALL_LATE, 0, data->pointer, tick},
         stay->object ? stay->object_data->pointer : NULL,
         {kind, stay->slot, stay->since, until, stay->amount, occupancy});
}

void calls_on_value(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    double value, uint64_t since)
{
    PASS(self, struct value_call, {CALL_VALUE, 0, data->pointer, tick}, value, {.since = since});
}

void calls_on_add(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  double value, double amount)
{
    PASS(self, struct value_call, {CALL_ADD, 0, data->pointer, tick}, value, {.amount = amount});
}

void calls_on_sample(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     double value)
{
    PASS(self, struct value_call, {CALL_SAMPLE, 0, data->pointer, tick}, value, {0});
}

/* The id of the object that it is tied to, or 0. */
static inline uint64_t object_of(const simtrack_slice *slice)
{
    return slice->annotations ? slice->annotations->object : 0;
}

void calls_on_begin(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data)
{
    close_unless_lasting(self, slice->name);
    PASS(self, struct slice_call, {CALL_BEGIN, slice->slot, data->pointer, tick}, slice->name,
         object_of(slice));
}

void calls_on_end(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data)
{
    PASS(self, struct call, CALL_END, slice->slot, data->pointer, tick);
}

void calls_on_instant(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data)
{
    close_unless_lasting(self, slice->name);
    PASS(self, struct slice_call, {CALL_INSTANT, 0, data->pointer, tick}, slice->name, object_of(slice));
}

void calls_on_span(void *self, G_GNUC_UNUSED const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   const simtrack_slice *slice, G_GNUC_UNUSED simtrack_data *slot_data, uint64_t end)
{
    close_unless_lasting(self, slice->name);
    PASS(self, struct span_call, {CALL_SPAN, 0, data->pointer, tick},
         {slice->name, object_of(slice), slice->begin, end, slice->clipped});
}

NEVER_INLINE void meet_object_now(void *self, const simtrack_object_info *object, simtrack_data *data,
                                  uint64_t tick, const simtrack_origin *origin)
{
    NOW(self,
        data->pointer = &journey_on_object(self, journey_in(data), object, tick, origin->restated)->self);
}

void calls_on_object(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                     const simtrack_origin *origin)
{
    struct relay *relay = relay_of(self);
    if (UNLIKELY(!relay_is_open(relay))) {
        meet_object_now(self, object, data, tick, origin);
        return;
    }
    close_unless_lasting(self, object->kind);
    struct object_call *call = (void *)stream_cursor(&relay->output);
    call->head = (struct call){CALL_OBJECT, origin->restated, data->pointer, tick};
    call->copy = *object;
    call->original = object;
    call->is_new = !data->pointer;
    if (call->is_new)
        call->head.subject = data->pointer = (void *)relay_take_ticket(relay);
    stream_commit(&relay->output, sizeof *call, 0);
}

void calls_on_object_end(void *self, G_GNUC_UNUSED const simtrack_object_info *object, simtrack_data *data,
                         uint64_t tick, const simtrack_node *node, simtrack_outcome outcome,
                         G_GNUC_UNUSED uint64_t token)
{
    PASS(self, struct node_call, {CALL_OBJECT_END, outcome, data->pointer, tick}, node);
}

/* Copies it to `*room`, and moves that on, unless it will last. */
static inline void keep_text(const struct relay *relay, const char **text, char **room)
{
    if (LIKELY(constants_hold(&relay->constants, *text)))
        return;
    const char *original = *text;
    *text = *room;
    *room = stpcpy(*room, original) + 1;
}

G_STATIC_ASSERT(sizeof(struct release_call) +
                    SIMTRACK_MAX_ARGS * (sizeof(simtrack_arg) + 2 * (SIMTRACK_MAX_NAME + sizeof(uint64_t))) <=
                OUTPUT_MAX_COMMIT);

void calls_on_release(void *self, const simtrack_object_info *object, simtrack_data *data)
{
    struct relay *relay = relay_of(self);
    uint32_t count = object->arg_count;
    if (!relay_is_open(relay)) {
        NOW(self, journey_on_release(self, journey_in(data), object->args, count));
        return;
    }
    struct release_call *call = (void *)stream_cursor(&relay->output);
    char *room = (char *)(call->args + count);
    const simtrack_arg *from = object->args;
    for (simtrack_arg *arg = call->args, *end = arg + count; arg < end; arg++) {
        *arg = *from++;
        keep_text(relay, &arg->name, &room);
        if (UNLIKELY(arg->type == SIMTRACK_ARG_STRING))
            keep_text(relay, &arg->as.string, &room);
    }
    call->head = (struct call){CALL_RELEASE, count, data->pointer, 0};
    call->size = ((size_t)(room - (char *)call) + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    relay_return_ticket(relay, (struct journey **)data->pointer);
    stream_commit(&relay->output, call->size, 0);
}

static inline struct told_wait describe_wait(const simtrack_data *data, const simtrack_wait_info *wait)
{
    return (struct told_wait){LIKELY(wait->shown) ? data->pointer : NULL, wait->reason};
}

NEVER_INLINE void begin_wait_now(void *self, const simtrack_data *data, uint64_t tick,
                                 const simtrack_wait_info *wait)
{
    struct told_wait told = describe_wait(data, wait);
    NOW(self, waits_on_begin(self, wait->slot_data->pointer, tick, &told, wait->on, wait->on_count));
}

NEVER_INLINE void begin_first_wait(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                                   const simtrack_wait_info *wait)
{
    struct wait_slot *slot = relay_block(relay_of(self), sizeof *slot);
    *slot = (struct wait_slot){.node = node, .number = wait->slot, .kind = (uint8_t)wait->kind};
    wait->slot_data->pointer = slot;
    calls_on_wait_begin(self, node, data, tick, wait);
}

void calls_on_wait_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                         const simtrack_wait_info *wait)
{
    struct output_stream *output = &relay_of(self)->output;
    struct wait_slot *slot = wait->slot_data->pointer;
    if (UNLIKELY(!slot)) {
        begin_first_wait(self, node, data, tick, wait);
        return;
    }
    if (UNLIKELY(!relay_is_open(relay_of(self)))) {
        begin_wait_now(self, data, tick, wait);
        return;
    }
    close_unless_lasting(self, wait->reason);
    uint64_t state = stream_state(output);
    uint32_t count = wait->on_count;
    struct wait_call *call = (void *)stream_cursor_from(output, state);
    *call = (struct wait_call){{CALL_WAIT_BEGIN, count, slot, tick}, describe_wait(data, wait)};
    call->on[0] = wait->on[0];
    for (uint32_t i = 1; UNLIKELY(i < count); i++)
        call->on[i] = wait->on[i];
    stream_commit_from(output, state, sizeof *call + count * sizeof(const simtrack_node *), 0);
}

NEVER_INLINE void end_wait_now(void *self, uint64_t tick, const simtrack_wait_info *wait)
{
    NOW(self, waits_on_end(self, wait->slot_data->pointer, tick, wait->shown));
}

void calls_on_wait_end(void *self, G_GNUC_UNUSED const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                       uint64_t tick, const simtrack_wait_info *wait)
{
    if (LIKELY(relay_is_open(relay_of(self))))
        KEEP(self, struct call, CALL_WAIT_END, wait->shown, wait->slot_data->pointer, tick);
    else
        end_wait_now(self, tick, wait);
}
