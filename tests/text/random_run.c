/* A seeded model that uses every call. */
#include "text/common.h"

#include <math.h>

#define UNITS 5
#define OBJECTS 8
#define ACTIVITIES 4
#define WAITS 3
#define STEPS 500

struct unit {
    const char *name;
    simtrack_entity *entity;
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    simtrack_activity activities[ACTIVITIES];
    simtrack_wait waits[WAITS];
    uint64_t counted;
};

struct model {
    struct rng rng;
    unsigned features;
    simtrack_tracker *tracker, *partition;
    simtrack_entity *top, *memory;
    struct unit units[UNITS];
    struct {
        simtrack_object handle;
        struct unit *place;
    } objects[OBJECTS];
    simtrack_group group;
    simtrack_arg args[3];
};

static uint64_t below(struct model *model, uint64_t bound)
{
    return rng_below(&model->rng, bound);
}

static const char *word(struct model *model)
{
    static const char *const words[] = {
        "read",       "write",        "fill",   "x",      "two words",    "a=b",
        "\"quoted\"", "back\\slash",  "ends\\", "ends:",  "a::b",         "(root)",
        "#7",         "line\nbreak",  "tab\t",  " edge ", "\033[31m",     "caf\xc3\xa9",
        "bad\xff",    "\xe2\x80\xae", "12",     "key",    "group",        "log",
        "true",       "%s",           "\r",     "\\x41",  "\xef\xbb\xbf",
    };
    return words[below(model, model->features & RUN_ODD_NAMES ? G_N_ELEMENTS(words) : 4)];
}

static double real(struct model *model)
{
    static const double special[] = {0, -0.0, 1e300, 5e-324, 0x1p53, INFINITY, -INFINITY, NAN};
    if (!below(model, 8))
        return special[below(model, G_N_ELEMENTS(special))];
    double digits = (double)below(model, 200000) - 100000;
    return digits / (double)(1 + below(model, 1000));
}

static simtrack_arg random_arg(struct model *model)
{
    const char *name = word(model);
    uint64_t bits = rng_next(&model->rng);
    bits >>= below(model, 2) * 50;
    switch (below(model, 6)) {
    case 0:
        return simtrack_arg_int(name, (int64_t)bits);
    case 1:
        return simtrack_arg_uint(name, bits);
    case 2:
        return simtrack_arg_hex(name, bits);
    case 3:
        return simtrack_arg_bool(name, bits & 1);
    case 4:
        return simtrack_arg_double(name, real(model));
    default:
        return simtrack_arg_string(name, below(model, 4) ? word(model) : "");
    }
}

static simtrack_details random_details(struct model *model)
{
    simtrack_details details = {.args = model->args,
                                .arg_count = below(model, G_N_ELEMENTS(model->args) + 1)};
    for (size_t i = 0; i < details.arg_count; i++)
        model->args[i] = random_arg(model);
    details.group = below(model, 2) ? model->group : 0;
    details.object = below(model, 2) ? model->objects[below(model, OBJECTS)].handle : 0;
    return details;
}

static void build(struct model *model, struct unit *unit)
{
    *unit = (struct unit){.name = unit->name, .entity = simtrack_entity_new(model->top, unit->name)};
    unit->lane = simtrack_lane_new(unit->entity, "lane");
    unit->monitor = simtrack_monitor_new(unit->entity, "gauge", unit == model->units ? "" : unit->name);
    if (below(model, 2))
        simtrack_capacity(unit->entity, below(model, 100), unit == model->units ? "bytes" : "objects");
}

static void make_object(struct model *model, struct unit *unit, simtrack_object *handle)
{
    const char *kind = word(model);
    uint64_t bytes = below(model, 3) * 32;
    if (!below(model, 8))
        *handle = simtrack_object_import(unit->entity, kind, bytes, rng_next(&model->rng) | 1);
    else
        *handle = simtrack_object_new_child(unit->entity, kind, bytes,
                                            model->objects[below(model, OBJECTS)].handle);
}

static void end_object(struct model *model, struct unit *unit, simtrack_object handle)
{
    if (!below(model, 4))
        simtrack_object_drop(unit->entity, handle);
    else if (!below(model, 4))
        simtrack_object_export(unit->entity, handle);
    else
        simtrack_object_end(unit->entity, handle);
}

static void use_object(struct model *model, struct unit *unit)
{
    uint64_t index = below(model, OBJECTS), choice = below(model, 8);
    simtrack_object *handle = &model->objects[index].handle;
    struct unit **place = &model->objects[index].place;
    if (!*handle) {
        make_object(model, unit, handle);
    } else if (choice < 2) {
        if (choice) {
            uint64_t begin = simtrack_now(model->tracker) + below(model, 5);
            simtrack_stay(model->memory, *handle, begin, begin + below(model, 9));
        }
        end_object(model, unit, *handle);
        *handle = 0;
        *place = NULL;
    } else if (choice == 2) {
        simtrack_object_arg(unit->entity, *handle, random_arg(model));
    } else {
        if (*place)
            simtrack_exit((*place)->entity, *handle);
        simtrack_enter(unit->entity, *handle);
        *place = unit;
    }
}

static void count(struct model *model, struct unit *unit)
{
    uint64_t amount = below(model, 2) ? 1 : 1 + below(model, 9);
    if (unit->counted >= amount && below(model, 2)) {
        simtrack_exit_amount(unit->entity, amount);
        unit->counted -= amount;
    } else {
        simtrack_enter_amount(unit->entity, amount);
        unit->counted += amount;
    }
}

static void use_lane(struct model *model, struct unit *unit)
{
    simtrack_activity *activity = &unit->activities[below(model, ACTIVITIES)];
    simtrack_details details = below(model, 2) ? random_details(model) : (simtrack_details){0};
    const char *name = word(model);
    uint64_t choice = below(model, 7), begin = below(model, simtrack_now(model->tracker) + 20);
    if (choice == 0) {
        simtrack_instant_with(unit->lane, name, &details);
    } else if (choice == 1) {
        simtrack_span_with(unit->lane, name, begin, begin + below(model, 30), &details);
    } else if (choice == 2) {
        simtrack_state(unit->lane, below(model, 4) ? name : NULL);
    } else if (*activity) {
        simtrack_end_with(unit->lane, *activity, details.args, details.arg_count);
        *activity = 0;
    } else {
        *activity = simtrack_begin_with(unit->lane, name, &details);
    }
}

static void describe(struct model *model, struct unit *unit)
{
    const char *name = word(model);
    uint64_t choice = below(model, 5);
    if (choice == 0) {
        simtrack_metadata(model->tracker, name, word(model));
    } else if (choice == 1) {
        simtrack_alias(unit->entity, name);
    } else if (choice == 2) {
        simtrack_connect(unit->entity, model->units[below(model, UNITS)].entity);
    } else if (choice == 3) {
        model->group = simtrack_group_new(unit->entity, name);
    } else if ((model->features & RUN_DESTROYING) &&
               simtrack_entity_tracker(unit->entity) == model->tracker) {
        for (size_t i = 0; i < OBJECTS; i++)
            if (model->objects[i].place == unit)
                model->objects[i].place = NULL;
        simtrack_entity_destroy(unit->entity);
        build(model, unit);
    }
}

static void cut(struct model *model)
{
    static const char *const filters[] = {"unit1=info", "unit1=trace", "lane=off",
                                          "lane=trace", "gauge=warn",  ".=trace"};
    simtrack_tracker *tracker = model->partition && below(model, 2) ? model->partition : model->tracker;
    uint64_t choice = below(model, 6);
    if (choice == 0)
        simtrack_pause(tracker);
    else if (choice < 4)
        simtrack_resume(tracker);
    else
        assert_true(simtrack_filter(tracker, NULL, filters[below(model, G_N_ELEMENTS(filters))], NULL));
}

/* A transaction whose whole life lies in the future. */
static void run_ahead(struct model *model, const char *kind)
{
    uint64_t begin = simtrack_now(model->tracker) + below(model, 9);
    simtrack_object object = simtrack_object_new_at(model->top, kind, 8, begin);
    simtrack_stay(model->memory, object, begin, begin + below(model, 9));
    simtrack_object_end(model->top, object);
}

static void step(struct model *model)
{
    struct unit *unit = &model->units[below(model, UNITS)];
    uint64_t choice = below(model, 20);
    const char *text = word(model);
    simtrack_level level = (simtrack_level)(1 + below(model, 5));
    if (choice < 3)
        simtrack_set_time(model->tracker, simtrack_now(model->tracker) + below(model, 6));
    else if (choice < 7)
        use_object(model, unit);
    else if (choice < 9)
        count(model, unit);
    else if (choice < 13)
        use_lane(model, unit);
    else if (choice < 15)
        simtrack_value(unit->monitor, real(model));
    else if (choice == 15)
        simtrack_log(below(model, 4) ? unit->entity : simtrack_root(model->tracker), level, text);
    else if (choice == 16 && below(model, 2))
        simtrack_block(unit->entity, below(model, 4) ? model->units[below(model, UNITS)].entity : NULL, text);
    else if (choice == 16)
        simtrack_unblock(unit->entity);
    else if (choice == 17)
        describe(model, unit);
    else if (choice == 18 && (model->features & RUN_WITH_CUTS))
        cut(model);
    else if (choice == 19)
        run_ahead(model, text);
}

static void toggle_wait(struct model *model, struct unit *unit)
{
    simtrack_wait *wait = &unit->waits[below(model, WAITS)];
    simtrack_entity *on[20];
    size_t count = below(model, below(model, 10) ? 3 : G_N_ELEMENTS(on));
    for (size_t i = 0; i < count; i++)
        on[i] = below(model, 8) ? model->units[below(model, UNITS)].entity : NULL;
    simtrack_wait_end(unit->entity, *wait);
    *wait = *wait ? 0
                  : simtrack_wait_begin(unit->entity, (simtrack_wait_kind)below(model, 2), on, count,
                                        word(model));
}

static void tell_late(struct model *model, struct unit *unit)
{
    uint64_t now = simtrack_now(model->tracker), begin = now - below(model, MIN(now, 30) + 1);
    uint64_t end = begin + below(model, now - begin + 1), choice = below(model, 3);
    simtrack_object object =
        below(model, 4) ? simtrack_object_new_at(unit->entity, word(model), 32, begin) : 0;
    if (choice == 0) {
        simtrack_stay(unit->entity, object, begin, end);
    } else {
        simtrack_enter_at(unit->entity, object, begin);
        if (object && choice == 1)
            simtrack_move(model->top, simtrack_entity_tracker(unit->entity) == model->tracker ? object : 0);
        else
            simtrack_exit_at(unit->entity, object, end);
    }
    simtrack_object_end(unit->entity, object);
}

static void step_further(struct model *model)
{
    struct unit *unit = &model->units[below(model, UNITS)];
    uint64_t choice = below(model, 12);
    if (choice < 3)
        toggle_wait(model, unit);
    else if (choice == 3)
        tell_late(model, unit);
    else if (choice < 6)
        (choice == 4 ? simtrack_add : simtrack_sample)(unit->monitor, real(model));
}

void random_run(simtrack_tracker *tracker, uint64_t seed, unsigned features)
{
    static const char *const names[] = {"unit0", "unit1", "unit2"};
    struct model model = {.rng = {seed}, .features = features, .tracker = tracker};
    model.top = simtrack_entity_new(simtrack_root(tracker), "top");
    model.memory = simtrack_entity_new(simtrack_root(tracker), word(&model));
    for (size_t i = 0; i < UNITS; i++) {
        model.units[i].name = i < G_N_ELEMENTS(names) ? names[i] : word(&model);
        build(&model, &model.units[i]);
    }
    for (int i = 0; i < STEPS; i++) {
        if (i == STEPS / 4 && (features & RUN_PARTITIONED))
            model.partition = simtrack_partition_new(model.units[1].entity);
        if (features & RUN_WAITS_AND_LATE)
            step_further(&model);
        step(&model);
        simtrack_set_time(model.partition, simtrack_now(tracker));
    }
    if (!(features & RUN_LEFT_OPEN))
        close_tracker(tracker);
}
