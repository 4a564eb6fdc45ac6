#include "text/read/gwr_model.h"

#include <inttypes.h>
#include <string.h>

#include "base/units.h"
#include "text/read/gwr_amounts.h"
#include "text/read/gwr_objects.h"

#define ALIAS_START "aka "

struct gwr_activity {
    uint64_t id, group;
    struct recorded_node *lane; /* NULL until it begins */
    simtrack_activity cell;
};

struct gwr_model {
    struct gwr_output output;
    unsigned taken; /* of its events */
    struct text_input *input;
    struct gwr_nodes *nodes;
    struct gwr_objects *objects;
    GHashTable *activities;
    /* What the last record's events may point to. */
    struct gwr_activity *ended;
    char *short_text, *short_units;
};

struct gwr_model *gwr_model_new(struct text_input *input, const struct gwr_survey *survey)
{
    struct gwr_model *model = g_new0(struct gwr_model, 1);
    model->output = (struct gwr_output){input, survey, .findings = gwr_survey_findings(survey)};
    model->input = input;
    model->nodes = gwr_nodes_new(&model->output);
    model->objects = gwr_objects_new(&model->output, model->nodes);
    model->activities = gwr_table_new(g_free);
    return model;
}

static void forget_record(struct gwr_model *model)
{
    model->taken = model->output.count = 0;
    g_free(g_steal_pointer(&model->ended));
    g_free(g_steal_pointer(&model->short_text));
    g_free(g_steal_pointer(&model->short_units));
}

void gwr_model_free(struct gwr_model *model)
{
    forget_record(model);
    gwr_nodes_free(model->nodes);
    gwr_objects_free(model->objects);
    g_hash_table_unref(model->activities);
    g_free(model);
}

/* ---- Time and structure */

/* Rounds to the nearest tick. A cycle counts as a nanosecond. */
static bool read_time(struct gwr_model *model, const struct gwr_record *record)
{
    const simtrack_time_unit *unit = &model->input->recording->replay_unit;
    uint128 scaled = (uint128)record->amount * GWR_TIME_SCALE + record->fraction,
            divisor = (uint128)MAX(unit->numerator, 1) * GWR_TIME_SCALE;
    if (__builtin_mul_overflow(scaled, (uint128)MAX(unit->denominator, 1), &scaled) ||
        scaled / divisor >= INT64_MAX)
        return text_input_bad_line(model->input, "the time is too large for ticks of %s", unit->text);
    uint128 remainder = scaled % divisor;
    uint64_t tick = (uint64_t)(scaled / divisor) + (remainder >= divisor - remainder);
    if (MIN(remainder, divisor - remainder) > divisor / 1000)
        text_input_complain(model->input,
                            "a time is rounded to a whole tick; choose the tick with --time-unit");
    if (tick < model->output.tick)
        return text_input_bad_line(model->input, "time goes back");
    model->output.tick = tick;
    return gwr_emit(&model->output, EVENT_TIME, NULL);
}

static void read_connection(struct gwr_model *model, const struct gwr_record *record)
{
    const struct gwr_node *from = gwr_entity(model->nodes, record->id);
    const struct gwr_node *to = from ? gwr_entity(model->nodes, record->other) : NULL;
    if (to)
        gwr_emit(&model->output, EVENT_CONNECT, from->node)->connected_to = to->node;
}

/* gwr logs alternative names straight after their entity's creation, which a filter may have taken out. */
static bool gives_alias(const struct gwr_model *model, const struct gwr_record *record)
{
    if (record->level != SIMTRACK_LEVEL_TRACE || !record->id || model->output.findings.is_ours ||
        !g_str_has_prefix(record->text, ALIAS_START))
        return false;
    const char *path = record->text + strlen(ALIAS_START);
    const struct gwr_node *node = gwr_node_find(model->nodes, record->id);
    return *path && strlen(path) <= SIMTRACK_MAX_PATH && !strchr(path, '\n') &&
           (!node || (node->node->kind == SIMTRACK_NODE_ENTITY && node->last_naming + 1 == record->number));
}

static void read_message(struct gwr_model *model, const struct gwr_record *record)
{
    bool is_alias = gives_alias(model, record);
    struct gwr_node *entity = gwr_entity(model->nodes, record->id);
    if (!entity)
        return;
    struct event *event = gwr_emit(&model->output, is_alias ? EVENT_ALIAS : EVENT_LOG, entity->node);
    if (is_alias) {
        event->alias = record->text + strlen(ALIAS_START);
        entity->last_naming = record->number;
    } else {
        event->log.level = record->level;
        event->log.text = record->text;
    }
}

/* ---- Activities */

/* Group 0 takes the activity out of its group. */
static void set_group(struct gwr_model *model, uint64_t id, uint64_t group)
{
    struct gwr_activity *activity = gwr_find_or_add(model->activities, id, sizeof *activity);
    if (activity->lane && group)
        text_input_complain(model->input, "ignored: an activity joins a group after it began");
    activity->group = group;
    if (!activity->lane && !group)
        g_hash_table_remove(model->activities, activity);
}

static bool read_begin(struct gwr_model *model, const struct gwr_record *record)
{
    const struct gwr_node *lane = gwr_node_need(model->nodes, record->other, SIMTRACK_NODE_LANE);
    if (!lane || lane->node->kind != SIMTRACK_NODE_LANE)
        return text_input_bad_line(model->input, "%" PRIu64 " is no lane", record->other);
    struct gwr_activity *activity = gwr_find_or_add(model->activities, record->id, sizeof *activity);
    if (activity->lane)
        return text_input_complain(model->input, "ignored: an activity begins a second time");
    activity->lane = lane->node;
    gwr_emit(&model->output, EVENT_BEGIN, activity->lane)->slice =
        (struct slice_event){.name = record->text, .group = activity->group, .activity = &activity->cell};
    return true;
}

static void read_end(struct gwr_model *model, uint64_t id)
{
    struct gwr_activity *activity = gwr_find(model->activities, id);
    if (!activity || !activity->lane) {
        text_input_complain(model->input, "ignored: an end of an activity that is not open");
        return;
    }
    g_hash_table_steal(model->activities, activity);
    model->ended = activity;
    if (activity->lane->reader_data) /* else the lane's destruction has ended it */
        gwr_emit(&model->output, EVENT_END, activity->lane)->slice =
            (struct slice_event){.activity = &activity->cell};
}

/* ---- Records */

/* Points `text` at a copy that fits the limit, and returns that; or else NULL. */
static char *shorten(struct text_input *input, const char **text, size_t limit, const char *complaint)
{
    if (!*text || strnlen(*text, limit + 1) <= limit)
        return NULL;
    text_input_complain(input, complaint);
    const char *end = g_utf8_find_prev_char(*text, *text + limit + 1);
    char *copy = g_strndup(*text, end ? (gsize)(end - *text) : limit);
    *text = copy;
    return copy;
}

static void shorten_texts(struct gwr_model *model, struct gwr_record *record)
{
    model->short_units = shorten(model->input, &record->units, SIMTRACK_MAX_NAME,
                                 "units are cut to " G_STRINGIFY(SIMTRACK_MAX_NAME) " bytes");
    if (record->verb == GWR_MESSAGE)
        model->short_text = shorten(model->input, &record->text, SIMTRACK_MAX_MESSAGE,
                                    "a message is cut to " G_STRINGIFY(SIMTRACK_MAX_MESSAGE) " bytes");
    else if (record->verb == GWR_OBJECT)
        model->short_text =
            shorten(model->input, &record->text, SIMTRACK_MAX_NAME,
                    "an object's details are cut to " G_STRINGIFY(SIMTRACK_MAX_NAME) " bytes");
}

void gwr_model_read(struct gwr_model *model, struct gwr_record record)
{
    forget_record(model);
    shorten_texts(model, &record);
    switch (record.verb) {
    case GWR_MESSAGE:
        read_message(model, &record);
        break;
    case GWR_NODE:
        gwr_read_node(model->nodes, &record);
        break;
    case GWR_GROUP:
        gwr_read_group(model->nodes, &record);
        break;
    case GWR_OBJECT:
        gwr_read_object(model->objects, &record);
        break;
    case GWR_DESTROY:
        if (gwr_is_teardown(model->output.survey, &record))
            gwr_read_teardown(model->nodes, &record);
        else
            gwr_read_object_end(model->objects, &record);
        break;
    case GWR_ENTER:
    case GWR_EXIT:
        gwr_read_move(model->objects, &record);
        break;
    case GWR_TIME:
        read_time(model, &record);
        break;
    case GWR_CONNECT:
        read_connection(model, &record);
        break;
    case GWR_VALUE:
        gwr_read_value(&model->output, model->nodes, &record);
        break;
    case GWR_CAPACITY:
        gwr_read_capacity(&model->output, model->nodes, &record);
        break;
    case GWR_BEGIN:
        read_begin(model, &record);
        break;
    case GWR_END:
        read_end(model, record.id);
        break;
    case GWR_JOIN:
    case GWR_LEAVE:
        set_group(model, record.id, record.verb == GWR_JOIN ? record.other : 0);
        break;
    }
}

bool gwr_model_take(struct gwr_model *model, struct event *event)
{
    if (model->taken == model->output.count)
        return false;
    *event = model->output.events[model->taken++];
    return true;
}
