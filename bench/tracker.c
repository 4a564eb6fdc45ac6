/* simtrack itself, through the shared library and the public calls, as a model would use it. */
#include "failure.h"
#include "writer.h"

enum { OBJECT_BYTES = 64, MOST_THREADS = 2 };

struct unit {
    simtrack_entity *entity;
    simtrack_monitor *monitor;
    simtrack_lane *lane;
};

/* One copy of the model, which one thread drives. */
struct model {
    const struct job *job;
    simtrack_tracker *tracker;
    simtrack_entity *top;
    struct unit *units;
    uint64_t *handles;
    const simtrack_name *names;
    const char (*texts)[sizeof "activity_00"];
};

static void create_units(struct model *model)
{
    simtrack_entity *cluster = NULL;
    for (uint32_t i = 0; i < model->job->workload->entities; i++) {
        char name[32];
        if (i % UNITS_PER_CLUSTER == 0) {
            g_snprintf(name, sizeof name, "cluster%u", i / UNITS_PER_CLUSTER);
            cluster = simtrack_entity_new(model->top, name);
        }
        g_snprintf(name, sizeof name, "unit%u", i % UNITS_PER_CLUSTER);
        struct unit *unit = &model->units[i];
        unit->entity = simtrack_entity_new(cluster, name);
        unit->monitor = simtrack_monitor_new(unit->entity, "monitor", "");
        unit->lane = simtrack_lane_new(unit->entity, "lane");
    }
}

static inline void set_time(void *self, uint64_t tick)
{
    simtrack_set_time(((struct model *)self)->tracker, tick);
}

static inline const struct unit *unit_of(void *self, const struct event *event)
{
    return &((struct model *)self)->units[event->entity];
}

static inline uint64_t *handle_of(void *self, const struct event *event)
{
    return &((struct model *)self)->handles[event->slot];
}

static inline void enter_counted(void *self, const struct event *event)
{
    simtrack_enter(unit_of(self, event)->entity, SIMTRACK_NO_OBJECT);
}

static inline void exit_counted(void *self, const struct event *event)
{
    simtrack_exit(unit_of(self, event)->entity, SIMTRACK_NO_OBJECT);
}

static inline void enter_object(void *self, const struct event *event)
{
    simtrack_entity *entity = unit_of(self, event)->entity;
    simtrack_object object = simtrack_object_new(entity, "packet", OBJECT_BYTES);
    simtrack_enter(entity, object);
    *handle_of(self, event) = object;
}

static inline void exit_object(void *self, const struct event *event)
{
    simtrack_entity *entity = unit_of(self, event)->entity;
    simtrack_object object = *handle_of(self, event);
    simtrack_exit(entity, object);
    simtrack_object_end(entity, object);
}

static inline void set_value(void *self, const struct event *event)
{
    simtrack_value(unit_of(self, event)->monitor, event->value);
}

static inline void begin_interned(void *self, const struct event *event)
{
    simtrack_name name = ((struct model *)self)->names[event->name];
    *handle_of(self, event) = simtrack_begin_named(unit_of(self, event)->lane, name);
}

static inline void begin_string(void *self, const struct event *event)
{
    const char *text = ((struct model *)self)->texts[event->name];
    *handle_of(self, event) = simtrack_begin(unit_of(self, event)->lane, text);
}

static inline void end(void *self, const struct event *event)
{
    simtrack_end(unit_of(self, event)->lane, *handle_of(self, event));
}

static void *run_model(void *shared)
{
    create_units(shared);
    struct model model = *(struct model *)shared; /* a copy that no call can reach stays in registers */
    const struct workload *workload = model.job->workload;
    if (model.job->use->objects)
        workload_replay(
            workload, (struct handlers){set_time, enter_object, exit_object, set_value, begin_interned, end},
            &model);
    else if (model.job->use->string_names)
        workload_replay(
            workload, (struct handlers){set_time, enter_counted, exit_counted, set_value, begin_string, end},
            &model);
    else
        workload_replay(
            workload,
            (struct handlers){set_time, enter_counted, exit_counted, set_value, begin_interned, end}, &model);
    return NULL;
}

static struct model make_model(const struct job *job, simtrack_tracker *tracker, const simtrack_name *names,
                               unsigned index)
{
    uint64_t *scratch = job->scratch + index * job_scratch_words(job->workload);
    g_autofree char *name = index == 0 ? g_strdup("top") : g_strdup_printf("top%u", index);
    return (struct model){
        .job = job,
        .tracker = tracker,
        .top = simtrack_entity_new(simtrack_root(tracker), name),
        .handles = scratch,
        .units = (struct unit *)(scratch + job->workload->slots),
        .names = names,
        .texts = job->workload->names,
    };
}

static void run_threads(const struct job *job, simtrack_tracker *tracker, const simtrack_name *names)
{
    struct model models[MOST_THREADS];
    GThread *threads[MOST_THREADS];
    unsigned count = MIN(job->use->threads, MOST_THREADS);
    for (unsigned i = 0; i < count; i++) {
        models[i] = make_model(job, tracker, names, i);
        models[i].tracker = simtrack_partition_new(models[i].top);
    }
    for (unsigned i = 0; i < count; i++)
        threads[i] = g_thread_new("model", run_model, &models[i]);
    for (unsigned i = 0; i < count; i++)
        g_thread_join(threads[i]);
}

static bool fail_with(simtrack_error *cause, GError **error)
{
    (void)bench_fail(error, "%s", simtrack_error_message(cause));
    simtrack_error_free(cause);
    return false;
}

simtrack_tracker *job_open_tracker(const struct job *job, GError **error)
{
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options);
    simtrack_options_set(options, "strict", NULL);
    if (job->use->backend) {
        g_autofree char *name = g_strconcat(job->use->backend, "-file", NULL);
        g_autofree char *inside = g_build_filename(job->path, "trace.pftrace", NULL);
        bool is_inside = job->use->in_folder && !g_mkdir_with_parents(job->path, 0777);
        simtrack_options_set(options, name, is_inside ? inside : job->path);
    }
    simtrack_options_add(options, job->use->options);
    simtrack_options_add(options, job->extra_options);
    simtrack_error *cause = NULL;
    simtrack_tracker *tracker = simtrack_open_with(options, &cause);
    simtrack_options_free(options);
    if (!tracker)
        fail_with(cause, error);
    return tracker;
}

bool tracker_close(simtrack_tracker *tracker, GError **error)
{
    simtrack_error *cause = NULL;
    return simtrack_close(tracker, &cause) || fail_with(cause, error);
}

static bool write_tracked(const struct job *job, GError **error)
{
    simtrack_tracker *tracker = job_open_tracker(job, error);
    if (!tracker)
        return false;
    simtrack_name names[NAME_COUNT] = {0};
    for (size_t i = 0; i < NAME_COUNT && !job->use->string_names; i++)
        names[i] = simtrack_intern(tracker, job->workload->names[i]);
    if (job->use->threads) {
        run_threads(job, tracker, names);
    } else {
        struct model model = make_model(job, tracker, names, 0);
        run_model(&model);
    }
    return tracker_close(tracker, error);
}

const struct writer tracker_writer = {write_tracked, NULL};
