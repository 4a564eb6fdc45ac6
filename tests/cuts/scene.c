#include "cuts/scene.h"

#include <inttypes.h>
#include <string.h>

#define STATION_COUNT (2 * SCENE_UNITS)
#define TRAVELLER_COUNT 10
#define JOB_COUNT 3
#define LAST_TICK (SCENE_TICKS + 2 * SCENE_REACH)

struct open_slice {
    bool is_open;
    guint place;
    uint64_t handle;
};

/* An entity, and the net change in its occupancy at each tick. */
struct store {
    simtrack_entity *entity;
    bool moves[LAST_TICK];
    int64_t change[LAST_TICK];
};

struct station {
    const char *path; /* NULL until it is first used */
    struct store queue, credits;
    uint64_t credit_count;
    bool in_bytes;
    simtrack_lane *work, *mode;
    simtrack_monitor *level;
    struct open_slice jobs[JOB_COUNT], state, block;
};

struct traveller {
    struct open_slice stay;
    struct station *station;
    uint64_t bytes;
};

struct scene {
    struct rng rng;
    struct picture truth;
    uint64_t now, serial;
    simtrack_entity *units[SCENE_UNITS];
    struct station stations[STATION_COUNT];
    struct traveller travellers[TRAVELLER_COUNT];
};

const char *scene_unit_prefix(unsigned unit)
{
    static const char *const prefixes[SCENE_UNITS] = {"chip::unit0::", "chip::unit1::", "chip::unit2::"};
    return prefixes[unit];
}

static const char *path_below(const struct station *station, const char *name)
{
    g_autofree char *path = g_strconcat(station->path, "::", name, NULL);
    return g_intern_string(path);
}

static guint draw(struct scene *scene, const char *path, const char *name, uint64_t number, uint64_t begin,
                  uint64_t end)
{
    return picture_add_slice(scene->truth, (struct slice){path, name, number, begin, end, scene->now});
}

static void open_slice(struct scene *scene, struct open_slice *slice, const char *path, const char *name,
                       uint64_t number)
{
    slice->is_open = true;
    slice->place = draw(scene, path, name, number, scene->now, FOR_EVER);
}

static void close_slice(struct scene *scene, struct open_slice *slice)
{
    if (slice->is_open)
        picture_end_slice(scene->truth, slice->place, scene->now);
    slice->is_open = false;
}

static bool has_name(const struct scene *scene, const struct open_slice *slice, const char *name)
{
    return slice->is_open &&
           !strcmp(g_array_index(scene->truth.slices, struct slice, slice->place).name, name);
}

static void move(struct store *store, uint64_t tick, int64_t change)
{
    store->moves[tick] = true;
    store->change[tick] += change;
}

static void set_level(struct scene *scene, struct station *station)
{
    double value = (double)rng_below(&scene->rng, 40) / 4;
    simtrack_value(station->level, value);
    picture_add_sample(scene->truth, path_below(station, "level"), scene->now, value);
}

static struct station *station_at(struct scene *scene, uint64_t number)
{
    struct station *station = &scene->stations[number];
    if (station->path)
        return station;
    station->in_bytes = number >= SCENE_UNITS;
    simtrack_entity *queue =
        simtrack_entity_new(scene->units[number % SCENE_UNITS], station->in_bytes ? "buffer" : "queue");
    simtrack_capacity(queue, 1000000, station->in_bytes ? "bytes" : "objects");
    station->path = g_intern_string(simtrack_entity_path(queue));
    station->queue.entity = queue;
    station->credits.entity = simtrack_entity_new(queue, "credits");
    station->work = simtrack_lane_new(queue, "work");
    station->mode = simtrack_lane_new(queue, "mode");
    station->level = simtrack_monitor_new(queue, "level", "V");
    set_level(scene, station);
    return station;
}

static int64_t share_of(const struct station *station, uint64_t bytes)
{
    return station->in_bytes ? (int64_t)bytes : 1;
}

static void travel(struct scene *scene, struct station *station)
{
    struct traveller *traveller = &scene->travellers[rng_below(&scene->rng, TRAVELLER_COUNT)];
    struct open_slice *stay = &traveller->stay;
    bool ends = stay->is_open && rng_one_in(&scene->rng, 4);
    if (stay->is_open) {
        struct store *queue = &traveller->station->queue;
        (ends ? simtrack_object_end : simtrack_exit)(queue->entity, stay->handle);
        move(queue, scene->now, -share_of(traveller->station, traveller->bytes));
        close_slice(scene, stay);
    } else {
        traveller->bytes = ++scene->serial;
        stay->handle = simtrack_object_new(station->queue.entity, "packet", traveller->bytes);
    }
    if (ends)
        return;
    traveller->station = station;
    simtrack_enter(station->queue.entity, stay->handle);
    move(&station->queue, scene->now, share_of(station, traveller->bytes));
    open_slice(scene, stay, path_below(station, "objects"), "packet", traveller->bytes);
}

static void schedule_stay(struct scene *scene, struct station *station)
{
    uint64_t begin = scene->now + rng_below(&scene->rng, SCENE_REACH / 2), bytes = ++scene->serial;
    uint64_t end = begin + rng_below(&scene->rng, SCENE_REACH / 2);
    simtrack_object object = simtrack_object_new(station->queue.entity, "burst", bytes);
    simtrack_stay(station->queue.entity, object, begin, end);
    simtrack_object_end(station->queue.entity, object);
    move(&station->queue, begin, share_of(station, bytes));
    move(&station->queue, end, -share_of(station, bytes));
    draw(scene, path_below(station, "objects"), "burst", bytes, begin, end);
}

static void move_credits(struct scene *scene, struct station *station)
{
    simtrack_entity *credits = station->credits.entity;
    uint64_t had = station->credit_count;
    if (rng_one_in(&scene->rng, 4)) {
        simtrack_set_occupancy(credits, station->credit_count += 1 + rng_below(&scene->rng, 3));
    } else if (had && !rng_one_in(&scene->rng, 3)) {
        simtrack_exit(credits, SIMTRACK_NO_OBJECT);
        station->credit_count--;
    } else {
        simtrack_enter(credits, SIMTRACK_NO_OBJECT);
        station->credit_count++;
    }
    move(&station->credits, scene->now, (int64_t)station->credit_count - (int64_t)had);
}

static void toggle_job(struct scene *scene, struct station *station)
{
    struct open_slice *job = &station->jobs[rng_below(&scene->rng, JOB_COUNT)];
    if (job->is_open) {
        simtrack_end(station->work, job->handle);
        close_slice(scene, job);
        return;
    }
    const char *name = rng_one_in(&scene->rng, 2) ? "load" : "store";
    uint64_t number = rng_one_in(&scene->rng, 2) ? ++scene->serial : 0;
    simtrack_arg arg = simtrack_arg_uint("n", number);
    job->handle = number ? simtrack_begin_with(station->work, name, &(simtrack_details){0, 0, &arg, 1})
                         : simtrack_begin(station->work, name);
    open_slice(scene, job, path_below(station, "work"), name, number);
}

static void report_span(struct scene *scene, struct station *station)
{
    uint64_t begin = scene->now + rng_below(&scene->rng, SCENE_REACH);
    begin -= MIN(begin, SCENE_REACH - 1);
    uint64_t end = begin + rng_below(&scene->rng, SCENE_REACH), ahead = rng_below(&scene->rng, 2);
    if (ahead) {
        begin = scene->now + (end - begin) / 2;
        end = begin + rng_below(&scene->rng, SCENE_REACH / 2);
    }
    simtrack_span(station->work, "transfer", begin, end);
    draw(scene, path_below(station, "work"), "transfer", 0, begin, end);
}

static void change_state(struct scene *scene, struct station *station)
{
    static const char *const names[] = {"idle", "busy", "asleep", NULL};
    const char *name = names[rng_below(&scene->rng, G_N_ELEMENTS(names))];
    simtrack_state(station->mode, name);
    if (name && has_name(scene, &station->state, name))
        return;
    close_slice(scene, &station->state);
    if (name)
        open_slice(scene, &station->state, path_below(station, "mode"), name, 0);
}

static void toggle_block(struct scene *scene, struct station *station)
{
    if (station->block.is_open) {
        simtrack_unblock(station->queue.entity);
        close_slice(scene, &station->block);
    } else {
        simtrack_block(station->queue.entity, station->credits.entity, "no credit");
        open_slice(scene, &station->block, path_below(station, "blocked"), "no credit", 0);
    }
}

static void make_note(struct scene *scene, struct station *station)
{
    g_autofree char *text = g_strdup_printf("note %" PRIu64, ++scene->serial);
    bool is_message = rng_one_in(&scene->rng, 2);
    if (is_message)
        simtrack_log(station->queue.entity, SIMTRACK_LEVEL_DEBUG, text);
    else
        simtrack_instant(station->work, text);
    draw(scene, path_below(station, is_message ? "log" : "work"), text, 0, scene->now, scene->now);
}

static void renew_mode(struct scene *scene, struct station *station)
{
    simtrack_lane_destroy(station->mode);
    close_slice(scene, &station->state);
    station->mode = simtrack_lane_new(station->queue.entity, "mode");
}

static void play_tick(struct scene *scene)
{
    static void (*const moves[])(struct scene *, struct station *) = {
        travel,     travel,       travel,       schedule_stay, move_credits, move_credits,
        toggle_job, toggle_job,   toggle_job,   report_span,   change_state, change_state,
        set_level,  toggle_block, toggle_block, make_note,     renew_mode};
    /* Half of the stations are made as the run goes on. */
    uint64_t stations = MIN(STATION_COUNT, SCENE_UNITS + scene->now / 100);
    for (uint64_t count = rng_below(&scene->rng, 8); count; count--) {
        struct station *station = station_at(scene, rng_below(&scene->rng, stations));
        moves[rng_below(&scene->rng, G_N_ELEMENTS(moves))](scene, station);
    }
}

struct scene *scene_new(simtrack_tracker *tracker, uint64_t seed)
{
    struct scene *scene = g_new0(struct scene, 1);
    scene->rng = (struct rng){seed};
    scene->truth = picture_new();
    for (unsigned i = 0; i < SCENE_UNITS; i++) {
        scene->units[i] = simtrack_entity_at(simtrack_root(tracker), textf("chip::unit%u", i));
        station_at(scene, i);
    }
    return scene;
}

void scene_play_until(struct scene *scene, uint64_t tick)
{
    while (scene->now < tick) {
        play_tick(scene);
        uint64_t step = rng_one_in(&scene->rng, 8) ? 4 : 1;
        scene->now = MIN(scene->now + step, tick);
        for (unsigned i = 0; i < SCENE_UNITS; i++)
            simtrack_set_time(simtrack_entity_tracker(scene->units[i]), scene->now);
    }
}

void scene_split(struct scene *scene)
{
    for (unsigned i = 1; i < SCENE_UNITS; i++)
        assert_non_null(simtrack_partition_new(scene->units[i]));
}

void scene_steer(struct scene *scene, void (*steer)(simtrack_tracker *tracker))
{
    for (unsigned i = 0; i < SCENE_UNITS; i++)
        if (!i || simtrack_entity_tracker(scene->units[i]) != simtrack_entity_tracker(scene->units[0]))
            steer(simtrack_entity_tracker(scene->units[i]));
}

static void draw_occupancy(struct scene *scene, const struct store *store, const char *path)
{
    int64_t occupancy = 0;
    for (uint64_t tick = 0; tick < LAST_TICK; tick++) {
        occupancy += store->change[tick];
        if (store->moves[tick])
            picture_add_sample(scene->truth, path, tick, (double)occupancy);
    }
}

struct picture scene_finish(struct scene *scene)
{
    scene_play_until(scene, SCENE_TICKS);
    close_run(simtrack_entity_tracker(scene->units[0]));
    for (struct station *station = scene->stations; station < scene->stations + STATION_COUNT; station++) {
        if (!station->path)
            continue;
        draw_occupancy(scene, &station->queue, path_below(station, "occupancy"));
        draw_occupancy(scene, &station->credits, path_below(station, "credits::occupancy"));
    }
    struct picture truth = scene->truth;
    g_free(scene);
    return truth;
}
