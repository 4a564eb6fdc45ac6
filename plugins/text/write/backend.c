/* The text backend's table. Each event goes on to the format that --text-format chose. */
#include "text/text.h"
#include "text/write/output.h"

#define UNWRAP(...) __VA_ARGS__
#define FORWARD(name, parameters, arguments) \
    static void forward_##name(void *stream, UNWRAP parameters) \
    { \
        const simtrack_backend *events = ((struct text_stream *)stream)->events; \
        if (events->name) \
            events->name(stream, UNWRAP arguments); \
    }
#define AT_NODE const simtrack_node *node, simtrack_data *data, uint64_t tick
#define AT_OBJECT const simtrack_object_info *object, simtrack_data *data, uint64_t tick
#define OF_SLICE AT_NODE, const simtrack_slice *slice, simtrack_data *slot

FORWARD(stream_close, (uint64_t tick), (tick))
FORWARD(clock_end, (uint64_t tick), (tick))
FORWARD(cut, (const simtrack_cut *cut), (cut))
FORWARD(node, (AT_NODE, simtrack_level level), (node, data, tick, level))
FORWARD(destroy, (AT_NODE), (node, data, tick))
FORWARD(alias, (AT_NODE, const char *path), (node, data, tick, path))
FORWARD(capacity, (AT_NODE, uint64_t amount, bool in_bytes), (node, data, tick, amount, in_bytes))
FORWARD(connect, (AT_NODE, const simtrack_node *to), (node, data, tick, to))
FORWARD(metadata, (uint64_t tick, const char *key, const char *value), (tick, key, value))
FORWARD(log, (AT_NODE, simtrack_level level, const char *text), (node, data, tick, level, text))
FORWARD(occupancy, (AT_NODE, uint64_t held, int64_t change), (node, data, tick, held, change))
FORWARD(enter, (AT_NODE, const simtrack_stay_info *stay, uint64_t held), (node, data, tick, stay, held))
FORWARD(exit, (AT_NODE, const simtrack_stay_info *stay, uint64_t held), (node, data, tick, stay, held))
FORWARD(value, (AT_NODE, double value, uint64_t since), (node, data, tick, value, since))
FORWARD(begin, (OF_SLICE), (node, data, tick, slice, slot))
FORWARD(end, (OF_SLICE), (node, data, tick, slice, slot))
FORWARD(instant, (OF_SLICE), (node, data, tick, slice, slot))
FORWARD(span, (OF_SLICE, uint64_t end), (node, data, tick, slice, slot, end))
FORWARD(group, (AT_NODE, uint64_t group, const char *name), (node, data, tick, group, name))
FORWARD(wait_begin, (AT_NODE, const simtrack_wait_info *wait), (node, data, tick, wait))
FORWARD(wait_end, (AT_NODE, const simtrack_wait_info *wait), (node, data, tick, wait))
FORWARD(late,
        (AT_NODE, simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until, uint64_t held),
        (node, data, tick, kind, stay, until, held))
FORWARD(add, (AT_NODE, double value, double amount), (node, data, tick, value, amount))
FORWARD(sample, (AT_NODE, double value), (node, data, tick, value))
FORWARD(object, (AT_OBJECT, const simtrack_origin *origin), (object, data, tick, origin))
FORWARD(object_arg, (AT_OBJECT, const simtrack_node *node, const simtrack_arg *arg),
        (object, data, tick, node, arg))
FORWARD(object_end, (AT_OBJECT, const simtrack_node *node, simtrack_outcome outcome, uint64_t token),
        (object, data, tick, node, outcome, token))
FORWARD(plan, (AT_NODE, const simtrack_plan *plan), (node, data, tick, plan))

static const simtrack_backend_option options[] = {
    {"format", "FORMAT", "simtrack (the default), or gwr for gwr-spotter"},
    {NULL, NULL, NULL},
};

const simtrack_backend text_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "text",
    .help = "print a line for each event",
    .default_file = "-",
    .default_level = SIMTRACK_LEVEL_INFO,
    .options = options,
    .open = text_output_open,
    .start = text_output_start,
    .close = text_output_close,
    .free = text_output_free,
    .rescue = text_output_rescue,
    .forked = text_output_forked,
    .stream_open = text_stream_open,
    .stream_close = forward_stream_close,
    .flush = text_stream_flush,
    .cut = forward_cut,
    .node = forward_node,
    .destroy = forward_destroy,
    .alias = forward_alias,
    .capacity = forward_capacity,
    .connect = forward_connect,
    .metadata = forward_metadata,
    .log = forward_log,
    .occupancy = forward_occupancy,
    .enter = forward_enter,
    .exit = forward_exit,
    .value = forward_value,
    .begin = forward_begin,
    .end = forward_end,
    .instant = forward_instant,
    .span = forward_span,
    .group = forward_group,
    .object = forward_object,
    .object_arg = forward_object_arg,
    .object_end = forward_object_end,
    .plan = forward_plan,
    .clock_end = forward_clock_end,
    .wait_begin = forward_wait_begin,
    .wait_end = forward_wait_end,
    .late = forward_late,
    .add = forward_add,
    .sample = forward_sample,
};
