#include "text/read/gwr_objects.h"

#include <string.h>

#define MAX_UNUSED_OBJECTS 100000

struct place {
    const struct recorded_node *entity;
    uint64_t count; /* gwr only counts, so one id may be inside twice */
    bool is_sink;
    struct place *next;
};

struct gwr_object {
    uint64_t id, creator;
    struct place *places;
};

struct gwr_objects {
    struct gwr_output *output;
    struct gwr_nodes *nodes;
    GHashTable *by_id;
    uint64_t count, unused_count;
    /* What the last creation's event points to. */
    GString *kind;
    simtrack_arg args[4];
};

static void object_free(gpointer pointer)
{
    struct gwr_object *object = pointer;
    for (struct place *place = object->places, *next; place; place = next) {
        next = place->next;
        g_free(place);
    }
    g_free(object);
}

struct gwr_objects *gwr_objects_new(struct gwr_output *output, struct gwr_nodes *nodes)
{
    struct gwr_objects *objects = g_new(struct gwr_objects, 1);
    *objects = (struct gwr_objects){output, nodes, gwr_table_new(object_free), .kind = g_string_new(NULL)};
    return objects;
}

void gwr_objects_free(struct gwr_objects *objects)
{
    g_hash_table_unref(objects->by_id);
    g_string_free(objects->kind, TRUE);
    g_free(objects);
}

/* The first word of the details is the kind, since the rest tends to differ from object to object. */
static void describe(struct gwr_objects *objects, const struct gwr_record *record,
                     struct object_event *object)
{
    size_t length = strcspn(record->text, " ,({\n"), count = 0;
    while (length && record->text[length - 1] == ':')
        length--;
    g_string_append_len(g_string_truncate(objects->kind, 0), record->text, (gssize)length);
    if (length)
        object->kind = objects->kind->str;
    if (record->text[length])
        objects->args[count++] = simtrack_arg_string("details", record->text);
    if (record->type)
        objects->args[count++] = simtrack_arg_uint("type", record->type);
    if (strcmp(record->units, "bytes") == 0) {
        object->bytes = record->amount;
    } else if (record->amount) {
        objects->args[count++] = simtrack_arg_uint("size", record->amount);
        objects->args[count++] = simtrack_arg_string("units", record->units);
    }
    object->args = (struct arg_list){objects->args, count};
}

static struct object_event *create(struct gwr_objects *objects, const struct gwr_node *creator, uint64_t id)
{
    struct gwr_object *object = gwr_find_or_add(objects->by_id, id, sizeof *object);
    object->creator = creator->id;
    struct object_event *event = &gwr_emit(objects->output, EVENT_OBJECT, creator->node)->object;
    *event = (struct object_event){
        .id = id, .kind = "object", .sequence = (uint32_t)++objects->count, .created = objects->output->tick};
    return event;
}

/* One that is never used has no end, so it stays in memory. If a filter hid its journey and shows those of
 * others, it would also seem to hang. */
static bool is_left_out(struct gwr_objects *objects, uint64_t id)
{
    const struct gwr_output *output = objects->output;
    return !output->findings.is_ours && gwr_is_never_used(output->survey, id) &&
           ((output->findings.is_filtered && output->findings.has_journeys) ||
            ++objects->unused_count > MAX_UNUSED_OBJECTS);
}

void gwr_read_object(struct gwr_objects *objects, const struct gwr_record *record)
{
    const struct gwr_output *output = objects->output;
    const struct gwr_node *creator = gwr_entity(objects->nodes, record->id);
    if (!creator || !record->other)
        return;
    if (gwr_find(objects->by_id, record->other))
        text_input_complain(output->input, "ignored: an object is created a second time");
    else if (is_left_out(objects, record->other))
        text_input_complain(output->input, "ignored: an object that never enters anything, and never ends");
    else
        describe(objects, record, create(objects, creator, record->other));
}

static void end(struct gwr_objects *objects, struct gwr_object *object, const struct gwr_node *entity)
{
    for (const struct place *place = object->places; place; place = place->next) {
        struct gwr_node *holder = place->entity->reader_data;
        if (holder)
            holder->inside--;
    }
    gwr_emit(objects->output, EVENT_OBJECT_END, entity->node)->object_end.object = object->id;
    g_hash_table_remove(objects->by_id, object);
}

void gwr_read_object_end(struct gwr_objects *objects, const struct gwr_record *record)
{
    struct gwr_object *object = gwr_find(objects->by_id, record->other);
    if (!object)
        return;
    /* A model that is torn down may drop an object after its entity. */
    const struct gwr_node *entity =
        gwr_entity(objects->nodes, gwr_node_find(objects->nodes, record->id) ? record->id : 0);
    if (entity)
        end(objects, object, entity);
}

/* Object 0 is a plain count. */
static void emit_move(struct gwr_objects *objects, enum event_kind kind, struct gwr_node *entity,
                      uint64_t object)
{
    entity->inside = kind == EVENT_ENTER ? entity->inside + 1 : entity->inside - 1;
    gwr_emit(objects->output, kind, entity->node)->move = (struct move_event){.object = object, .amount = 1};
}

/* The link that leads to its place in the entity, or else the list's end. */
static struct place **find_place(struct gwr_object *object, const struct gwr_node *entity)
{
    struct place **link = &object->places;
    while (*link && (*link)->entity != entity->node)
        link = &(*link)->next;
    return link;
}

static void enter(struct gwr_objects *objects, struct gwr_object *object, struct gwr_node *entity)
{
    struct place **link = find_place(object, entity);
    if (!*link) {
        *link = g_new(struct place, 1);
        **link = (struct place){entity->node, .is_sink = gwr_is_sink(objects->output->survey, entity->id)};
    }
    emit_move(objects, EVENT_ENTER, entity, (*link)->count++ ? 0 : object->id);
}

static void leave(struct gwr_objects *objects, struct gwr_object *object, struct gwr_node *entity)
{
    struct place **link = find_place(object, entity), *place = *link;
    if (!place) {
        /* This is how a source says that it has sent something. */
        if (object->places && object->creator != entity->id)
            text_input_complain(objects->output->input, "ignored: an exit of an object that is elsewhere");
        return;
    }
    emit_move(objects, EVENT_EXIT, entity, --place->count ? 0 : object->id);
    if (!place->count) {
        *link = place->next;
        g_free(place);
    }
}

/* One that stays for good in anything but a sink is stuck there, or the run ended first. */
static bool is_under_way(const struct gwr_object *object)
{
    for (const struct place *place = object->places; place; place = place->next)
        if (!place->is_sink)
            return true;
    return false;
}

static void count_move(struct gwr_objects *objects, struct gwr_node *entity, bool enters)
{
    if (!enters && !entity->anonymous)
        return;
    entity->anonymous = enters ? entity->anonymous + 1 : entity->anonymous - 1;
    emit_move(objects, enters ? EVENT_ENTER : EVENT_EXIT, entity, 0);
}

void gwr_read_move(struct gwr_objects *objects, const struct gwr_record *record)
{
    const struct gwr_output *output = objects->output;
    struct gwr_node *entity = gwr_entity(objects->nodes, record->id);
    bool enters = record->verb == GWR_ENTER;
    if (!entity)
        return;
    if (!record->other) {
        count_move(objects, entity, enters);
        return;
    }
    if (enters && !gwr_find(objects->by_id, record->other))
        create(objects, entity, record->other);
    struct gwr_object *object = gwr_find(objects->by_id, record->other);
    if (!object)
        return;
    (enters ? enter : leave)(objects, object, entity);
    if (!output->findings.is_ours && gwr_is_last_move(output->survey, record) && !is_under_way(object))
        end(objects, object, entity);
}
