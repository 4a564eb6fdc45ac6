/* <simtrack/detail/rtl.h>: the decoders, fed by a simulator's monitors and recording into a live tracker. */
#include <simtrack/detail/rtl.h>

#include <string.h>

#include "base/errors.h"
#include "rtl/design.h"

struct simtrack_rtl {
    struct rtl_output output; /* first, so that it can be cast back */
    simtrack_tracker *tracker;
    struct rtl_design *design;
    GHashTable *watchers, *nodes; /* by path */
    GError *mistake;
    bool has_new_watchers;
};

struct simtrack_rtl_probe {
    struct rtl_design *design;
    struct rtl_watcher *watcher;
    unsigned clocks;
    size_t word_count;
    uint64_t *words;
};

static struct recorded_node *find_node(struct rtl_output *output, const char *path, simtrack_node_kind kind,
                                       const char *unit)
{
    simtrack_rtl *rtl = (simtrack_rtl *)output;
    struct recorded_node *node = g_hash_table_lookup(rtl->nodes, path);
    if (node && node->kind == kind)
        return node;
    simtrack_entity *root = simtrack_root(rtl->tracker);
    node = g_new(struct recorded_node, 1);
    *node = (struct recorded_node){.path = g_strdup(path), .kind = kind};
    if (kind == SIMTRACK_NODE_ENTITY)
        node->reader_data = *path ? simtrack_entity_at(root, path) : root;
    else if (kind == SIMTRACK_NODE_LANE)
        node->reader_data = simtrack_lane_at(root, path);
    else
        node->reader_data = simtrack_monitor_at(root, path, unit);
    g_hash_table_insert(rtl->nodes, (char *)node->path, node);
    return node;
}

static bool is_traced(const struct recorded_node *node)
{
    return simtrack_entity_on(node->reader_data, SIMTRACK_LEVEL_TRACE);
}

static void play_with_no_id(void *node, const struct event *event)
{
    switch (event->kind) {
    case EVENT_ENTER:
        simtrack_enter(node, event->move.object);
        break;
    case EVENT_EXIT:
        simtrack_exit(node, event->move.object);
        break;
    case EVENT_OBJECT_ARG:
        simtrack_object_arg(node, event->object_args.object, *event->object_args.args.items);
        break;
    case EVENT_OBJECT_END:
        if (event->object_end.outcome == SIMTRACK_OUTCOME_DROPPED)
            simtrack_object_drop(node, event->object_end.object);
        else
            simtrack_object_end(node, event->object_end.object);
        break;
    case EVENT_WAIT_END:
        simtrack_wait_end(node, event->wait.key);
        break;
    case EVENT_BEGIN:
        *event->slice.activity = simtrack_begin(node, event->slice.name);
        break;
    case EVENT_END:
        simtrack_end(node, *event->slice.activity);
        break;
    case EVENT_ADD:
        simtrack_add(node, event->add.amount);
        break;
    case EVENT_VALUE:
        simtrack_value(node, event->value.number);
        break;
    case EVENT_SAMPLE:
        simtrack_sample(node, event->value.number);
        break;
    case EVENT_CAPACITY:
        simtrack_capacity(node, event->capacity.amount, "objects");
        break;
    case EVENT_CONNECT:
        simtrack_connect(node, event->connected_to->reader_data);
        break;
    default:
        simtrack_log(node, event->log.level, event->log.text);
    }
}

static uint64_t play(G_GNUC_UNUSED struct rtl_output *output, const struct event *event)
{
    void *node = event->node->reader_data;
    const struct object_event *object = &event->object;
    if (event->kind == EVENT_OBJECT)
        return object->parent ? simtrack_object_new_child(node, object->kind, object->bytes, object->parent)
                              : simtrack_object_new(node, object->kind, object->bytes);
    if (event->kind == EVENT_WAIT) {
        simtrack_entity *on = *event->wait.on ? (*event->wait.on)->reader_data : NULL;
        return simtrack_wait_begin(node, event->wait.kind, &on, 1, event->wait.reason);
    }
    play_with_no_id(node, event);
    return 0;
}

static simtrack_rtl *rtl_new(void)
{
    simtrack_rtl *rtl = g_new(simtrack_rtl, 1);
    *rtl = (simtrack_rtl){.output = {find_node, play, is_traced},
                          .design = rtl_design_new(),
                          .watchers = g_hash_table_new(g_str_hash, g_str_equal),
                          .nodes = g_hash_table_new(g_str_hash, g_str_equal)};
    return rtl;
}

static uint32_t width_of(const char *signal)
{
    const char *colon = strchr(signal, ':');
    return colon ? (uint32_t)g_ascii_strtoull(colon + 1, NULL, 10) : 1;
}

static void lay_out(simtrack_rtl_probe *probe, const char *signals)
{
    struct rtl_spec *spec = rtl_watcher_spec(probe->watcher);
    g_auto(GStrv) list = g_strsplit(signals, " ", -1);
    uint32_t lsb = 0;
    for (char **each = list; *each; each++)
        lsb += width_of(*each);
    probe->word_count = rtl_words_for(lsb);
    probe->words = g_new0(uint64_t, probe->word_count);
    lsb = 0;
    for (char **each = list; *each; each++) {
        struct rtl_signal signal = {probe->words, NULL, lsb, width_of(*each)};
        g_autofree char *name = g_strndup(*each, strcspn(*each, ":"));
        struct rtl_pin pin;
        lsb += signal.width;
        if (!strcmp(name, "reset"))
            spec->reset = signal;
        if (!rtl_pin_named(spec->protocol, name, &pin))
            continue;
        spec->signals[pin.channel][pin.field] = signal;
        probe->clocks |= pin.field == RTL_READY ? RTL_POP_CLOCK : RTL_PUSH_CLOCK;
    }
}

simtrack_rtl_probe *simtrack_rtl_probe_new(simtrack_rtl **shared, const char *protocol, const char *name,
                                           const char *signals, const char *const *settings)
{
    simtrack_rtl *rtl = *shared = *shared ? *shared : rtl_new();
    struct rtl_watcher *watcher = g_hash_table_lookup(rtl->watchers, name);
    if (!watcher) {
        struct rtl_spec spec;
        rtl_spec_init(&spec, rtl_protocol_named(protocol), name);
        watcher = rtl_design_add(rtl->design, &spec);
        g_hash_table_insert(rtl->watchers, spec.name, watcher);
    }
    for (; *settings; settings += 2) {
        g_autoptr(GError) problem = NULL;
        if (!rtl_spec_set(rtl_watcher_spec(watcher), settings[0], settings[1], &problem))
            fail(&rtl->mistake, "%s: %s", name, problem->message);
    }
    simtrack_rtl_probe *probe = g_new(simtrack_rtl_probe, 1);
    *probe = (simtrack_rtl_probe){.design = rtl->design, .watcher = watcher};
    lay_out(probe, signals);
    rtl->has_new_watchers = true;
    return probe;
}

void simtrack_rtl_sample(simtrack_rtl_probe *probe, const uint64_t *words)
{
    memcpy(probe->words, words, probe->word_count * sizeof *words);
    rtl_design_edge(probe->design, probe->watcher, probe->clocks);
}

void simtrack_rtl_settle(simtrack_rtl *rtl, simtrack_tracker *tracker)
{
    if (!rtl || !tracker)
        return;
    if (rtl->has_new_watchers) {
        rtl->has_new_watchers = false;
        rtl->tracker = tracker;
        rtl_design_start(rtl->design, &rtl->output, rtl->mistake ? NULL : &rtl->mistake);
        if (rtl->mistake)
            simtrack_log(simtrack_root(tracker), SIMTRACK_LEVEL_ERROR, rtl->mistake->message);
        g_clear_error(&rtl->mistake);
    }
    rtl_design_settle(rtl->design);
}
