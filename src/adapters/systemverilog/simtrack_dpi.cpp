/* The C++ half of simtrack_pkg.sv and its monitors. Verilator compiles it into each model. */
#include <simtrack/verilator.h>

#include "simtrack_probes.hpp"

namespace
{

using namespace simtrack::verilog;
using uint64 = unsigned long long; /* as DPI spells it */

/* This runs after all of the model's own exit handlers. A lost recording must not pass for a good run. */
__attribute__((destructor)) void set_exit_status()
{
    if (run().has_failed)
        exit_with_failure();
}

/* Lasts for one call from the model: brings the tracker to the simulator's time, and turns handles off once
 * it has closed. The lock is for --threads-dpi all. */
class call
{
public:
    call() : locked_(run().lock)
    {
        tracker = catch_up();
    }

    simtrack::entity entity(void *handle) const
    {
        return tracker ? static_cast<simtrack_entity *>(handle) : nullptr;
    }

    simtrack::lane lane(void *handle) const
    {
        return tracker ? static_cast<simtrack_lane *>(handle) : nullptr;
    }

    simtrack::monitor monitor(void *handle) const
    {
        return tracker ? static_cast<simtrack_monitor *>(handle) : nullptr;
    }

    /* For a call that steers the run, which the monitors' last edge is to precede. */
    simtrack_tracker *settled() const
    {
        settle();
        return tracker;
    }

    simtrack_tracker *tracker;

private:
    std::lock_guard<std::mutex> locked_;
};

/* DPI cannot pass a queue, so a wait's targets come one by one before it. */
std::vector<simtrack_entity *> &next_targets()
{
    thread_local std::vector<simtrack_entity *> targets;
    return targets;
}

void ask(bool (*request)(simtrack_tracker *, simtrack_error **))
{
    simtrack_error *error = nullptr;
    if (!request(call().settled(), &error))
        print_error(error);
}

} // namespace

extern "C" {

simtrack_tracker *simtrack_verilator_tracker(void)
{
    return call().tracker;
}

void *simtrack_dpi_probe_new(const char *path, const char *protocol, const char *signals, int words,
                             const char *from, const char *to, const char *place, const char *after,
                             const char *before, int key_lsb, int key_width, int depth, int data_width)
{
    std::lock_guard<std::mutex> locked(run().lock);
    monitor_settings settings(path);
    settings.add_end("from", from);
    settings.add_end("to", to);
    settings.add_place(place);
    settings.add_monitors("after", after);
    settings.add_monitors("before", before);
    settings.add_count("depth", depth);
    settings.add_count("data_width", data_width);
    if (key_width)
        settings.add("key", std::to_string(key_lsb + key_width - 1) + ":" + std::to_string(key_lsb));
    return probe_new(protocol, signals, words, settings);
}

void simtrack_dpi_word(void *handle, int index, uint64 word)
{
    static_cast<probe *>(handle)->words[static_cast<size_t>(index)] = word;
}

svBit simtrack_dpi_sample(void *handle, svBit cycle, svBit offers, uint64 word)
{
    std::lock_guard<std::mutex> locked(run().lock);
    simtrack_dpi_word(handle, 0, word);
    return sample(*static_cast<probe *>(handle), cycle, offers);
}

void simtrack_dpi_settle()
{
    std::lock_guard<std::mutex> locked(run().lock);
    if (run().is_unsettled && !is_undecided() && catch_up())
        settle();
}

void *simtrack_dpi_entity_at(const char *path)
{
    const call now;
    const std::string below = joined(split(path));
    return below.empty() ? simtrack_root(now.tracker)
                         : simtrack_entity_at(simtrack_root(now.tracker), below.c_str());
}

uint64 simtrack_dpi_begin(void *lane, const char *name, uint64 object)
{
    return call().lane(lane).begin(name, {}, object).release();
}

void simtrack_dpi_wait_target(void *on)
{
    next_targets().push_back(static_cast<simtrack_entity *>(on));
}

uint64 simtrack_dpi_wait_begin(void *entity, int kind, const char *reason)
{
    std::vector<simtrack_entity *> &on = next_targets();
    uint64 wait = simtrack_wait_begin(call().entity(entity), static_cast<simtrack_wait_kind>(kind), on.data(),
                                      on.size(), reason);
    on.clear();
    return wait;
}

/* Each of these is one C call, and they read best as a table. */
/* clang-format off */
void simtrack_dpi_metadata(const char *key, const char *value) { simtrack_metadata(call().tracker, key, value); }
void simtrack_dpi_pause() { simtrack_pause(call().settled()); }
void simtrack_dpi_resume() { simtrack_resume(call().settled()); }
void simtrack_dpi_dump() { ask(simtrack_dump); }
void simtrack_dpi_flush() { ask(simtrack_flush); }

void *simtrack_dpi_entity_new(void *parent, const char *name) { return call().entity(parent).new_entity(name); }
void *simtrack_dpi_lane_new(void *entity, const char *name) { return call().entity(entity).new_lane(name); }
void *simtrack_dpi_monitor_new(void *entity, const char *name, const char *unit)
    { return call().entity(entity).new_monitor(name, unit); }
void simtrack_dpi_capacity(void *entity, uint64 amount, const char *unit)
    { call().entity(entity).capacity(amount, unit); }
void simtrack_dpi_connect(void *from, void *to)
    { call().entity(from).connect(static_cast<simtrack_entity *>(to)); }
svBit simtrack_dpi_entity_on(void *entity, int level)
    { return call().entity(entity).on(static_cast<simtrack_level>(level)); }

uint64 simtrack_dpi_object_new(void *creator, const char *kind, uint64 bytes, uint64 parent)
    { return call().entity(creator).new_object(kind, bytes, parent); }
void simtrack_dpi_object_int(void *entity, uint64 object, const char *name, long long value)
    { call().entity(entity).object_arg(object, simtrack_arg_int(name, value)); }
void simtrack_dpi_object_hex(void *entity, uint64 object, const char *name, uint64 value)
    { call().entity(entity).object_arg(object, simtrack_arg_hex(name, value)); }
void simtrack_dpi_object_string(void *entity, uint64 object, const char *name, const char *value)
    { call().entity(entity).object_arg(object, simtrack_arg_string(name, value)); }
void simtrack_dpi_object_end(void *entity, uint64 object) { call().entity(entity).end_object(object); }
void simtrack_dpi_object_drop(void *entity, uint64 object) { call().entity(entity).drop_object(object); }
void simtrack_dpi_enter(void *entity, uint64 object) { call().entity(entity).enter(object); }
void simtrack_dpi_exit(void *entity, uint64 object) { call().entity(entity).exit(object); }
void simtrack_dpi_move(void *to, uint64 object) { call().entity(to).move(object); }
void simtrack_dpi_set_occupancy(void *entity, uint64 amount)
    { simtrack_set_occupancy(call().entity(entity), amount); }
void simtrack_dpi_block(void *entity, void *on, const char *reason)
    { call().entity(entity).block(static_cast<simtrack_entity *>(on), reason); }
void simtrack_dpi_unblock(void *entity) { call().entity(entity).unblock(); }
void simtrack_dpi_wait_end(void *entity, uint64 wait) { call().entity(entity).wait_end(wait); }

void simtrack_dpi_end(void *lane, uint64 activity) { simtrack_end(call().lane(lane), activity); }
void simtrack_dpi_instant(void *lane, const char *name) { call().lane(lane).instant(name); }
void simtrack_dpi_state(void *lane, const char *name) { call().lane(lane).state(*name ? name : nullptr); }
void simtrack_dpi_value(void *monitor, double value) { call().monitor(monitor).value(value); }
void simtrack_dpi_add(void *monitor, double amount) { call().monitor(monitor).add(amount); }
void simtrack_dpi_observe(void *monitor, double value) { call().monitor(monitor).sample(value); }
void simtrack_dpi_log(void *entity, int level, const char *text)
    { call().entity(entity).log(static_cast<simtrack_level>(level), text); }
/* clang-format on */
}
