#include "reference.h"

#include <inttypes.h>
#include <string.h>

#define PLACES 5
#define RECENT 6 /* calls name the last few objects and activities, ended or not */
#define LOOKAHEAD 12

/* A slice that has begun; `name` is NULL if none has. */
struct open_slice {
    const char *path, *name;
    uint64_t begin;
};

struct place {
    const char *path;
    simtrack_entity *entity;
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    bool shown, in_bytes;
    uint64_t counted, held, occupancy_samples, value_samples;
    int64_t value;
    struct open_slice state, block;
    const struct place *blocked_on;
};

struct thing {
    simtrack_object handle;
    const char *kind;
    uint64_t bytes, scheduled_until;
    bool ended;
    struct open_slice stays[PLACES], last_stay;
};

struct work {
    simtrack_activity handle;
    struct place *place;
    struct open_slice slice;
};

struct plan {
    uint64_t tick;
    enum { PLAN_ENTER, PLAN_EXIT, PLAN_END } action;
    struct place *place;
    struct thing *thing;
};

static struct {
    struct rng rng;
    struct picture picture;
    uint64_t now;
    struct place places[PLACES];
    GPtrArray *things, *works;
    GArray *plans;
} model;

struct picture picture_new(void)
{
    return (struct picture){list_new(), list_new(), list_new(), 0};
}

static int by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *rows_join(GPtrArray *rows)
{
    g_ptr_array_sort(rows, by_text);
    g_ptr_array_add(rows, NULL);
    return until_teardown(g_strjoinv("\n", (char **)rows->pdata));
}

/* ---- What must be shown */

#define ADD_ROW(rows, ...) g_ptr_array_add(model.picture.rows, (gpointer)textf(__VA_ARGS__))

static struct open_slice begun(const struct place *place, const char *track, const char *name, uint64_t begin)
{
    return (struct open_slice){textf("%s::%s", place->path, track), place->shown ? name : NULL, begin};
}

static void show(struct open_slice slice, int64_t length)
{
    if (slice.name)
        ADD_ROW(slices, "%s,%s,%" PRIu64 ",%" PRId64, slice.path, slice.name, slice.begin, length);
}

static void end_now(struct open_slice *slice)
{
    show(*slice, (int64_t)(model.now - slice->begin));
    slice->name = NULL;
}

static void occupy(struct place *place, uint64_t counted, uint64_t held)
{
    if (counted + held != place->counted + place->held)
        ADD_ROW(samples, "%s::occupancy,%" PRIu64 ",%" PRIu64 ",%" PRIu64, place->path,
                ++place->occupancy_samples, model.now, counted + held);
    place->counted = counted;
    place->held = held;
}

static void count(struct place *place, int64_t change)
{
    if (place->shown && (int64_t)place->counted + change < 0)
        model.picture.mistakes++;
    else if (place->shown)
        occupy(place, place->counted + (uint64_t)change, place->held);
}

static void pass(struct place *place, struct thing *thing, bool entering)
{
    if (!thing || !place->shown) {
        count(place, entering ? 1 : -1);
        return;
    }
    struct open_slice *stay = &thing->stays[place - model.places];
    uint64_t share = place->in_bytes ? thing->bytes : 1;
    if (entering == (stay->name != NULL)) {
        model.picture.mistakes++;
    } else if (entering) {
        *stay = begun(place, "objects", thing->kind, model.now);
        if (thing->last_stay.name)
            ADD_ROW(arrows, "%s,%" PRIu64 ",%s,%" PRIu64, thing->last_stay.path, thing->last_stay.begin,
                    stay->path, stay->begin);
        thing->last_stay = *stay;
        occupy(place, place->counted, place->held + share);
    } else {
        end_now(stay);
        occupy(place, place->counted, place->held - share);
    }
}

static void carry_out(struct plan plan)
{
    if (plan.action != PLAN_END) {
        pass(plan.place, plan.thing, plan.action == PLAN_ENTER);
        return;
    }
    for (size_t i = 0; i < PLACES; i++)
        if (plan.thing->stays[i].name)
            pass(&model.places[i], plan.thing, false);
}

/* Plans are kept in the order in which they will happen. */
static void schedule(struct plan plan)
{
    if (plan.thing)
        plan.thing->scheduled_until = MAX(plan.thing->scheduled_until, plan.tick);
    guint position = 0;
    while (position < model.plans->len && g_array_index(model.plans, struct plan, position).tick <= plan.tick)
        position++;
    if (plan.tick <= model.now)
        carry_out(plan);
    else
        g_array_insert_val(model.plans, position, plan);
}

static void advance(uint64_t tick)
{
    at(tick);
    while (model.plans->len && g_array_index(model.plans, struct plan, 0).tick <= tick) {
        struct plan plan = g_array_index(model.plans, struct plan, 0);
        g_array_remove_index(model.plans, 0);
        model.now = plan.tick;
        carry_out(plan);
    }
    model.now = tick;
}

/* ---- The calls */

static uint64_t below(uint64_t bound)
{
    return rng_below(&model.rng, bound);
}

static void *recent(const GPtrArray *all)
{
    return all->len ? all->pdata[all->len - 1 - below(MIN(all->len, RECENT))] : NULL;
}

static const char *some_name(void)
{
    return textf("n%d", (int)below(3));
}

static void move_time(struct place *place UNUSED)
{
    if (model.now && !below(20)) {
        at(model.now - 1);
        model.picture.mistakes++;
    } else {
        advance(model.now + (below(30) ? below(4) : below(100000)));
    }
}

static void make_object(struct place *place)
{
    struct thing *thing = until_teardown(g_new0(struct thing, 1));
    thing->kind = textf("o%u", model.things->len);
    thing->bytes = below(4) * 100;
    thing->handle = simtrack_object_new(place->entity, thing->kind, thing->bytes);
    g_ptr_array_add(model.things, thing);
}

static void end_object(struct place *place)
{
    struct thing *thing = recent(model.things);
    if (!thing)
        return;
    simtrack_object_end(place->entity, thing->handle);
    if (thing->ended)
        model.picture.mistakes++;
    else
        schedule((struct plan){thing->scheduled_until, PLAN_END, NULL, thing});
    thing->ended = true;
}

static void enter_or_exit(struct place *place)
{
    struct thing *thing = below(4) ? recent(model.things) : NULL;
    bool entering = thing ? (thing->stays[place - model.places].name == NULL) != !below(10) : below(2);
    (entering ? simtrack_enter : simtrack_exit)(place->entity, thing ? thing->handle : SIMTRACK_NO_OBJECT);
    if (entering && thing && thing->ended)
        model.picture.mistakes += place->shown;
    else
        pass(place, thing, entering);
}

static void stay_ahead(struct place *place)
{
    struct thing *thing = below(4) ? recent(model.things) : NULL;
    uint64_t begin = model.now + below(LOOKAHEAD / 2), end = begin + below(LOOKAHEAD / 2);
    simtrack_stay(place->entity, thing ? thing->handle : SIMTRACK_NO_OBJECT, begin, end);
    if (thing && thing->ended) {
        model.picture.mistakes += place->shown;
        return;
    }
    schedule((struct plan){begin, PLAN_ENTER, place, thing});
    schedule((struct plan){end, PLAN_EXIT, place, thing});
}

static void change_amount(struct place *place)
{
    int64_t change = (int64_t)below(21) - 10;
    if (below(2) && (int64_t)(place->counted + place->held) + change >= 0)
        simtrack_set_occupancy(place->entity, place->counted + place->held + (uint64_t)change);
    else if (change < 0)
        simtrack_exit_amount(place->entity, (uint64_t)-change);
    else
        simtrack_enter_amount(place->entity, (uint64_t)change);
    count(place, change);
}

static void begin_activity(struct place *place)
{
    struct work *work = until_teardown(g_new0(struct work, 1));
    const char *name = textf("a%u", model.works->len);
    work->place = place;
    work->slice = begun(place, "lane", name, model.now);
    work->handle = below(2) ? simtrack_begin(place->lane, name)
                            : simtrack_begin_named(place->lane, simtrack_intern(tracker, name));
    g_ptr_array_add(model.works, work);
}

static void end_activity(struct place *place UNUSED)
{
    struct work *work = recent(model.works);
    if (!work)
        return;
    simtrack_end(work->place->lane, work->handle);
    model.picture.mistakes += work->place->shown && !work->slice.name;
    end_now(&work->slice);
}

static void span_or_instant(struct place *place)
{
    const char *name = some_name();
    uint64_t begin = model.now, length = 0;
    if (below(4)) {
        begin += below(LOOKAHEAD) - MIN(model.now, LOOKAHEAD / 2);
        length = below(LOOKAHEAD);
        simtrack_span(place->lane, name, begin, begin + length);
    } else {
        simtrack_instant(place->lane, name);
    }
    show(begun(place, "lane", name, begin), (int64_t)length);
}

static void change_state(struct place *place)
{
    const char *name = below(4) ? some_name() : NULL;
    simtrack_state(place->lane, name);
    if (!g_strcmp0(name, place->state.name))
        return;
    end_now(&place->state);
    place->state = begun(place, "lane", name, model.now);
}

static void change_block(struct place *place)
{
    const char *reason = below(3) ? some_name() : NULL;
    const struct place *other = &model.places[below(2)];
    if (reason)
        simtrack_block(place->entity, other->entity, reason);
    else
        simtrack_unblock(place->entity);
    if (!g_strcmp0(reason, place->block.name) && other == place->blocked_on)
        return;
    end_now(&place->block);
    place->block = begun(place, "blocked", reason, model.now);
    place->blocked_on = other;
}

static void change_value(struct place *place)
{
    int64_t number = (int64_t)below(7) - 3;
    bool adding = below(2);
    (adding ? simtrack_add : simtrack_value)(place->monitor, (double)number);
    place->value = number + (adding ? place->value : 0);
    if (place->shown)
        ADD_ROW(samples, "%s::monitor,%" PRIu64 ",%" PRIu64 ",%" PRId64, place->path, ++place->value_samples,
                model.now, place->value);
}

static void say_something(struct place *place)
{
    const char *text = some_name();
    SIMTRACK_DEBUG(place->entity, "%s", text);
    show(begun(place, "log", text, model.now), 0);
}

static void build_places(void)
{
    static const char *const paths[PLACES] = {"a", "a::b", "a::b::c", "a::hidden", "d"};
    for (size_t i = 0; i < PLACES; i++) {
        simtrack_entity *entity = simtrack_entity_at(root, paths[i]);
        model.places[i] = (struct place){.path = paths[i],
                                         .entity = entity,
                                         .lane = simtrack_lane_new(entity, "lane"),
                                         .monitor = simtrack_monitor_new(entity, "monitor", ""),
                                         .shown = !strstr(paths[i], "hidden"),
                                         .in_bytes = !below(3)};
        if (model.places[i].in_bytes)
            simtrack_capacity(entity, 4096, "bytes");
    }
}

/* A state ends with the run. All else that is open stays open. */
static void leave_the_rest(void)
{
    advance(model.now + UINT64_C(2) * LOOKAHEAD);
    for (size_t i = 0; i < PLACES; i++) {
        end_now(&model.places[i].state);
        show(model.places[i].block, -1);
        for (guint j = 0; j < model.things->len; j++)
            show(((struct thing *)model.things->pdata[j])->stays[i], -1);
    }
    for (guint i = 0; i < model.works->len; i++)
        show(((struct work *)model.works->pdata[i])->slice, -1);
}

struct picture run_random_model(uint64_t seed, unsigned steps)
{
    static void (*const calls[])(struct place *) = {
        move_time,     move_time,      move_time,    make_object,  end_object,      enter_or_exit,
        enter_or_exit, enter_or_exit,  stay_ahead,   stay_ahead,   change_amount,   change_state,
        change_block,  begin_activity, end_activity, change_value, span_or_instant, say_something};
    model.rng = (struct rng){seed};
    model.picture = picture_new();
    model.now = 0;
    model.things = list_new();
    model.works = list_new();
    model.plans = g_array_new(false, false, sizeof(struct plan));
    build_places();
    while (steps--) {
        struct place *place = &model.places[below(PLACES)];
        calls[below(G_N_ELEMENTS(calls))](place);
    }
    leave_the_rest();
    g_array_unref(model.plans);
    return model.picture;
}
