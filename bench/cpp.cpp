/* The counted, interned form of tracker.c, written with <simtrack.hpp>. */
#include "failure.h"
#include "writer.h"

#include <simtrack.hpp>

#include <vector>

namespace
{

struct unit {
    simtrack::entity entity;
    simtrack::monitor monitor;
    simtrack::lane lane;
};

struct model {
    const simtrack::tracker &tracker;
    const unit *units;
    simtrack::activity *activities;
    simtrack_activity *ids;
    const simtrack_name *names;
};

const model &model_of(void *self)
{
    return *static_cast<const model *>(self);
}

std::vector<unit> create_units(simtrack::entity top, uint32_t count)
{
    std::vector<unit> units;
    units.reserve(count);
    simtrack::entity cluster;
    for (uint32_t i = 0; i < count; i++) {
        if (i % UNITS_PER_CLUSTER == 0)
            cluster = top.new_entity("cluster" + std::to_string(i / UNITS_PER_CLUSTER));
        simtrack::entity entity = cluster.new_entity("unit" + std::to_string(i % UNITS_PER_CLUSTER));
        units.push_back({entity, entity.new_monitor("monitor"), entity.new_lane("lane")});
    }
    return units;
}

inline void advance(void *self, uint64_t tick)
{
    model_of(self).tracker.set_time(tick);
}

inline void arrive(void *self, const event *next)
{
    model_of(self).units[next->entity].entity.enter();
}

inline void depart(void *self, const event *next)
{
    model_of(self).units[next->entity].entity.exit();
}

inline void sample(void *self, const event *next)
{
    model_of(self).units[next->entity].monitor.value(next->value);
}

inline void start(void *self, const event *next)
{
    const model &all = model_of(self);
    all.activities[next->slot] = all.units[next->entity].lane.begin(all.names[next->name]);
}

inline void finish(void *self, const event *next)
{
    model_of(self).activities[next->slot].end();
}

inline void start_bare(void *self, const event *next)
{
    const model &all = model_of(self);
    all.ids[next->slot] = all.units[next->entity].lane.begin(all.names[next->name]).release();
}

inline void finish_bare(void *self, const event *next)
{
    const model &all = model_of(self);
    simtrack::activity(all.units[next->entity].lane, all.ids[next->slot]).end();
}

void run_model(const simtrack::tracker &tracker, const job *work)
{
    const workload *load = work->workload;
    simtrack_name names[NAME_COUNT];
    for (size_t i = 0; i < NAME_COUNT; i++)
        names[i] = tracker.intern(load->names[i]);
    std::vector<unit> units = create_units(tracker.root().new_entity("top"), load->entities);
    std::vector<simtrack::activity> activities(load->slots);
    model all = {tracker, units.data(), activities.data(), work->scratch, names};
    if (work->use->bare_ids)
        workload_replay(load, {advance, arrive, depart, sample, start_bare, finish_bare}, &all);
    else
        workload_replay(load, {advance, arrive, depart, sample, start, finish}, &all);
    for (simtrack::activity &activity : activities)
        activity.release(); /* the workload leaves some open */
}

bool write_tracked(const job *work, GError **error)
{
    simtrack::tracker tracker(job_open_tracker(work, error));
    if (!tracker.get())
        return false;
    try {
        run_model(tracker, work);
        tracker.close();
        return true;
    } catch (const simtrack::error &failure) {
        return bench_fail(error, "%s", failure.what());
    }
}

} // namespace

const writer cpp_writer = {write_tracked, nullptr};
