#include "command/export/objects.h"

#include "base/args.h"
#include "base/ids.h"

struct exported_object {
    const simtrack_node *place; /* its creator, or what it entered last; NULL after a gap */
    uint64_t placed_at;
    const simtrack_node *ended_by; /* NULL until its end, when the next three are set */
    uint64_t end;
    simtrack_outcome outcome;
    bool is_whole;
    /* Of simtrack_arg, which own their text; or NULL. The core's also have those set after a window's end. */
    GArray *args;
};

/* A replay's stand-ins are too large for SQLite's integers, and must not pass for ids of the recording's. */
struct cell id_cell(uint64_t id)
{
    return id >= STAND_IN_IDS ? signed_cell(-(int64_t)(id - STAND_IN_IDS)) : unsigned_cell_if(id, id);
}

static struct cell value_cell(const simtrack_arg *arg)
{
    switch (arg->type) {
    case SIMTRACK_ARG_INT:
        return signed_cell(arg->as.integer);
    case SIMTRACK_ARG_DOUBLE:
        return real_cell(arg->as.real);
    case SIMTRACK_ARG_STRING:
        return text_cell(arg->as.string);
    default:
        return unsigned_cell(arg->as.natural);
    }
}

void export_args(struct tables *tables, enum table_id table, struct cell owner, const simtrack_arg *args,
                 size_t count)
{
    static const char *const type_names[] = {
        [SIMTRACK_ARG_INT] = "int",   [SIMTRACK_ARG_UINT] = "uint",     [SIMTRACK_ARG_HEX] = "hex",
        [SIMTRACK_ARG_BOOL] = "bool", [SIMTRACK_ARG_DOUBLE] = "double", [SIMTRACK_ARG_STRING] = "string"};
    for (size_t i = 0; i < count; i++) {
        char room[ARG_TEXT_ROOM];
        ADD_ROW(tables, table, owner, text_cell(args[i].name), value_cell(&args[i]),
                text_cell(type_names[args[i].type]), text_cell(arg_text(&args[i], room)));
    }
}

static void clear_arg(gpointer data)
{
    simtrack_arg *arg = data;
    g_free((gpointer)arg->name);
    if (arg->type == SIMTRACK_ARG_STRING)
        g_free((gpointer)arg->as.string);
}

static void keep_arg(struct exported_object *object, simtrack_arg arg)
{
    if (!object->args) {
        object->args = g_array_new(false, false, sizeof arg);
        g_array_set_clear_func(object->args, clear_arg);
    }
    for (guint i = object->args->len; i--;)
        if (!strcmp(g_array_index(object->args, simtrack_arg, i).name, arg.name))
            g_array_remove_index(object->args, i);
    arg.name = g_strdup(arg.name);
    if (arg.type == SIMTRACK_ARG_STRING)
        arg.as.string = g_strdup(arg.as.string);
    g_array_append_val(object->args, arg);
}

void export_object(void *self, const simtrack_object_info *info, simtrack_data *data, uint64_t tick,
                   const simtrack_origin *origin)
{
    const struct export_stream *stream = self;
    if (!data->pointer)
        data->pointer = g_new0(struct exported_object, 1);
    struct exported_object *object = data->pointer;
    if (!origin->restated) {
        object->place = info->creator;
        object->placed_at = tick;
    } else if (object->placed_at < stream->time.started_at) {
        object->place = NULL;
    }
    for (uint32_t i = 0; i < info->arg_count; i++)
        keep_arg(object, info->args[i]);
}

const simtrack_node *export_object_moves(const struct export_stream *stream, simtrack_data *data,
                                         const simtrack_node *node, uint64_t tick)
{
    struct exported_object *object = data->pointer;
    const simtrack_node *came_from = stream->is_cutting ? NULL : object->place;
    /* A cut restates stays in no order of the object's, so it cannot tell the last of several. */
    if (!stream->is_cutting || !object->place)
        object->place = node;
    object->placed_at = tick;
    return came_from;
}

void export_object_arg(G_GNUC_UNUSED void *self, G_GNUC_UNUSED const simtrack_object_info *info,
                       simtrack_data *data, G_GNUC_UNUSED uint64_t tick,
                       G_GNUC_UNUSED const simtrack_node *node, const simtrack_arg *arg)
{
    keep_arg(data->pointer, *arg);
}

void export_object_end(void *self, const simtrack_object_info *info, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, simtrack_outcome outcome, G_GNUC_UNUSED uint64_t token)
{
    const struct export_stream *stream = self;
    struct exported_object *object = data->pointer;
    object->ended_by = node;
    object->end = tick;
    object->outcome = outcome;
    object->is_whole = outcome == SIMTRACK_OUTCOME_DONE && !info->token &&
                       stream->time.started_at <= info->created && info->created <= tick;
}

void export_object_release(void *self, const simtrack_object_info *info, simtrack_data *data)
{
    static const char *const outcome_names[] = {[SIMTRACK_OUTCOME_DONE] = "done",
                                                [SIMTRACK_OUTCOME_DROPPED] = "dropped",
                                                [SIMTRACK_OUTCOME_EXPORTED] = "exported"};
    const struct export_stream *stream = self;
    g_autofree struct exported_object *object = data->pointer;
    g_autoptr(GArray) args = object->args;
    stream->exporter->has_stand_in_ids |= info->id >= STAND_IN_IDS;
    ADD_ROW(stream->tables, TABLE_OBJECTS, id_cell(info->id), text_cell(info->kind->text),
            id_cell(info->parent), path_cell(info->creator), unsigned_cell(info->bytes),
            unsigned_cell(info->created), unsigned_cell_if(object->ended_by, object->end),
            text_cell(object->ended_by ? outcome_names[object->outcome] : "unfinished"),
            unsigned_cell_if(object->is_whole, object->end - info->created), path_cell(object->ended_by),
            unsigned_cell(info->token != 0), unsigned_cell(object_shown_id(info)));
    if (args)
        export_args(stream->tables, TABLE_ARGS, id_cell(info->id), &g_array_index(args, simtrack_arg, 0),
                    args->len);
}
