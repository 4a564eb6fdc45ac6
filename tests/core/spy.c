#include "spy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

simtrack_tracker *tracker;
simtrack_entity *root;

static GPtrArray *journals[2];

/* ---- The backend. Its `self` is its journal. */

G_GNUC_PRINTF(4, 5)
static void note(void *journal, uint64_t tick, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *details = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(journal, g_strdup_printf("%" PRIu64 " %s%s%s", tick, kind, *details ? " " : "", details));
}

static const char *describe_arg(const simtrack_arg *arg)
{
    switch (arg->type) {
    case SIMTRACK_ARG_INT:
        return textf(" %s=%" PRId64, arg->name, arg->as.integer);
    case SIMTRACK_ARG_UINT:
        return textf(" %s=%" PRIu64 "u", arg->name, arg->as.natural);
    case SIMTRACK_ARG_HEX:
        return textf(" %s=0x%" PRIx64, arg->name, arg->as.natural);
    case SIMTRACK_ARG_BOOL:
        return textf(" %s=%s", arg->name, arg->as.natural ? "true" : "false");
    case SIMTRACK_ARG_DOUBLE:
        return textf(" %s=%g", arg->name, arg->as.real);
    default:
        return textf(" %s='%s'", arg->name, arg->as.string);
    }
}

static const char *describe_args(const simtrack_arg *args, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = textf("%s%s", text, describe_arg(&args[i]));
    return text;
}

static const char *unless_zero(const char *name, uint64_t number)
{
    return number ? textf(" %s=%" PRIu64, name, number) : "";
}

static const char *describe_slice(const simtrack_node *node, const simtrack_slice *slice, uint32_t slot)
{
    const simtrack_annotations *more = slice->annotations ? slice->annotations : &(simtrack_annotations){0};
    return textf("%s %s%s%s%s%s", node->path, slice->name->text, unless_zero("slot", slot),
                 unless_zero("group", more->group), unless_zero("object", more->object),
                 describe_args(more->args, more->arg_count));
}

static const char *describe_occupancy(uint64_t occupancy)
{
    return occupancy == SIMTRACK_UNKNOWN_OCCUPANCY ? "?" : textf("%" PRIu64, occupancy);
}

static bool spy_open(const simtrack_host *host, void **self)
{
    *self = host->user;
    note(*self, 0, "open", "%s", host->file);
    note(*self, 0, "unit", "%" PRIu64 "/%" PRIu64, host->time_unit.numerator, host->time_unit.denominator);
    return true;
}

static bool spy_start(void *self)
{
    note(self, 0, "start", "%s", "");
    return true;
}

static bool spy_flush(void *self)
{
    note(self, 0, "flush", "%s", "");
    return true;
}

static bool spy_close(void *self, const simtrack_run *run)
{
    note(self, run->tick, "close", "mistakes=%" PRIu64 " open=%" PRIu64, run->mistakes, run->open_activities);
    return true;
}

static void spy_free(void *self)
{
    note(self, 0, "free", "%s", "");
}

#define EVENT void *self, const simtrack_node *node, simtrack_data *data UNUSED, uint64_t tick
#define SLICE EVENT, const simtrack_slice *slice, simtrack_data *slot UNUSED
#define OBJECT void *self, const simtrack_object_info *object, simtrack_data *data UNUSED, uint64_t tick

static void spy_node(EVENT, simtrack_level level UNUSED)
{
    static const char *const kinds[] = {"entity", "lane", "monitor"};
    if (node->parent)
        note(self, tick, kinds[node->kind], "%s%s%s", node->path, *node->unit ? " " : "", node->unit);
}

static void spy_destroy(EVENT)
{
    note(self, tick, "destroy", "%s", node->path);
}

static void spy_alias(EVENT, const char *path)
{
    note(self, tick, "alias", "%s %s", node->path, path);
}

static void spy_capacity(EVENT, uint64_t amount, bool in_bytes)
{
    note(self, tick, "capacity", "%s %" PRIu64 "%s", node->path, amount, in_bytes ? " bytes" : "");
}

static void spy_connect(EVENT, const simtrack_node *to)
{
    note(self, tick, "connect", "%s %s", node->path, to->path);
}

static void spy_metadata(void *self, uint64_t tick, const char *key, const char *value)
{
    note(self, tick, "metadata", "%s=%s", key, value);
}

static void spy_log(EVENT, simtrack_level level, const char *text)
{
    note(self, tick, "log", "%s %c %s", node->path, "?EWIDT"[level], text);
}

static void spy_occupancy(EVENT, uint64_t occupancy, int64_t change)
{
    note(self, tick, "occupancy", "%s %+" PRId64 " =%s", node->path, change, describe_occupancy(occupancy));
}

static void spy_enter(EVENT, const simtrack_stay_info *stay, uint64_t occupancy)
{
    note(self, tick, "enter", "%s %s =%s", node->path, stay->object->kind->text,
         describe_occupancy(occupancy));
}

static void spy_exit(EVENT, const simtrack_stay_info *stay, uint64_t occupancy)
{
    note(self, tick, "exit", "%s %s =%s", node->path, stay->object->kind->text,
         describe_occupancy(occupancy));
}

static void spy_value(EVENT, double value, uint64_t since UNUSED)
{
    note(self, tick, "value", "%s %g", node->path, value);
}

static void spy_begin(SLICE)
{
    note(self, tick, "begin", "%s", describe_slice(node, slice, slice->slot));
}

static void spy_end(SLICE)
{
    note(self, tick, "end", "%s", describe_slice(node, slice, slice->slot));
}

static void spy_instant(SLICE)
{
    note(self, tick, "instant", "%s", describe_slice(node, slice, 0));
}

static void spy_span(SLICE, uint64_t end)
{
    note(self, tick, "span", "%s [%" PRIu64 ",%" PRIu64 "]", describe_slice(node, slice, slice->slot),
         slice->begin, end);
}

static void spy_group(EVENT, uint64_t group, const char *name)
{
    note(self, tick, "group", "%s %s%s", node->path, name, unless_zero("group", group));
}

static void spy_block(EVENT, const simtrack_node *on, const simtrack_label *reason, bool shown)
{
    note(self, tick, "block", "%s on %s: %s%s", node->path, on ? on->path : "nothing", reason->text,
         shown ? "" : " (hidden)");
}

static void spy_unblock(EVENT, bool shown)
{
    note(self, tick, "unblock", "%s%s", node->path, shown ? "" : " (hidden)");
}

static void spy_object(OBJECT, const simtrack_origin *origin)
{
    note(self, tick, "object", "%s by %s%s%s%s%s", object->kind->text, object->creator->path,
         unless_zero("bytes", object->bytes), unless_zero("parent", object->parent),
         describe_args(object->args, object->arg_count), origin->restated ? " (restated)" : "");
}

static void spy_object_arg(OBJECT, const simtrack_node *node UNUSED, const simtrack_arg *arg)
{
    note(self, tick, "arg", "%s%s", object->kind->text, describe_arg(arg));
}

static void spy_object_end(OBJECT, const simtrack_node *node, simtrack_outcome outcome, uint64_t token UNUSED)
{
    static const char *const outcomes[] = {"done", "dropped", "exported"};
    note(self, tick, outcomes[outcome], "%s %s%s", node->path, object->kind->text,
         describe_args(object->args, object->arg_count));
}

simtrack_backend spy_backend(const char *name)
{
    return (simtrack_backend){
        .size = sizeof(simtrack_backend),
        .abi = SIMTRACK_BACKEND_ABI,
        .name = name,
        .help = "writes down each call",
        .default_file = "default",
        .default_level = SIMTRACK_LEVEL_TRACE,
        .open = spy_open,
        .start = spy_start,
        .close = spy_close,
        .free = spy_free,
        .flush = spy_flush,
        .node = spy_node,
        .destroy = spy_destroy,
        .alias = spy_alias,
        .capacity = spy_capacity,
        .connect = spy_connect,
        .metadata = spy_metadata,
        .log = spy_log,
        .occupancy = spy_occupancy,
        .enter = spy_enter,
        .exit = spy_exit,
        .value = spy_value,
        .begin = spy_begin,
        .end = spy_end,
        .instant = spy_instant,
        .span = spy_span,
        .group = spy_group,
        .block = spy_block,
        .unblock = spy_unblock,
        .object = spy_object,
        .object_arg = spy_object_arg,
        .object_end = spy_object_end,
    };
}

/* ---- The run */

simtrack_options *spy_options(const char *text)
{
    static simtrack_backend backends[2];
    simtrack_options *options = simtrack_options_new();
    for (int copy = SPY; copy <= TWIN; copy++) {
        backends[copy] = spy_backend(copy == SPY ? "spy" : "twin");
        g_clear_pointer(&journals[copy], g_ptr_array_unref);
        journals[copy] = g_ptr_array_new_with_free_func(g_free);
        simtrack_options_add_backend(options, &backends[copy], journals[copy]);
    }
    simtrack_options_add(options, text);
    return options;
}

const char *take_message(simtrack_error *error)
{
    assert_non_null(error);
    const char *message = textf("%s", simtrack_error_message(error));
    simtrack_error_free(error);
    return message;
}

void start_with(simtrack_options *options)
{
    simtrack_error *error = NULL;
    stderr_capture();
    tracker = simtrack_open_with(options, &error);
    simtrack_options_free(options);
    if (!tracker)
        fail_msg("%s", take_message(error));
    root = simtrack_root(tracker);
}

void start(const char *text)
{
    start_with(spy_options(textf("--spy %s", text)));
}

void at(uint64_t tick)
{
    simtrack_set_time(tracker, tick);
}

const char *finish(void)
{
    simtrack_error *error = NULL;
    if (!simtrack_close(g_steal_pointer(&tracker), &error))
        fail_msg("%s", take_message(error));
    root = NULL;
    return stderr_release();
}

const char *check_mistakes(size_t count, const char *file, int line)
{
    const char *printed = finish();
    size_t found = count_occurrences(printed, "simtrack: mistake at tick ");
    if (found != count) {
        fprintf(stderr, "expected %zu mistakes, found %zu:\n%s", count, found, printed);
        _fail(file, line);
    }
    check_contains(seen(SPY, "close"), textf("mistakes=%zu ", count), true, file, line);
    return printed;
}

const char *refusal(const char *text)
{
    simtrack_error *error = NULL;
    simtrack_options *options = spy_options(text);
    simtrack_tracker *opened = simtrack_open_with(options, &error);
    simtrack_options_free(options);
    if (opened) {
        simtrack_close(opened, NULL);
        fail_msg("\"%s\" was accepted", text);
    }
    return take_message(error);
}

const char *seen(enum spy_copy copy, const char *kinds)
{
    g_auto(GStrv) wanted = g_strsplit(kinds, " ", -1);
    GString *calls = g_string_new("");
    for (unsigned i = 0; i < journals[copy]->len; i++) {
        const char *call = journals[copy]->pdata[i], *after_tick = strchr(call, ' ') + 1;
        g_autofree char *kind = g_strndup(after_tick, strcspn(after_tick, " "));
        if (g_strv_contains((const char *const *)wanted, kind))
            g_string_append_printf(calls, "%s%s", calls->len ? "; " : "", call);
    }
    return until_teardown(g_string_free(calls, false));
}
