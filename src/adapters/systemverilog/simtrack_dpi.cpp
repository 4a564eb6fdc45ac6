/* The C++ half of simtrack_pkg.sv and its monitors. Verilator compiles it into each model. */
#include <simtrack/verilator.h>
#include <svdpi.h>
#include <verilated.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "simtrack_watchers.hpp"

/* Exported by the monitors, so it is absent from a design that has none. */
extern "C" void simtrack_dpi_last_edge() __attribute__((weak));

namespace
{

using simtrack::detail::watcher;
using names = std::vector<std::string>;
using uint64 = unsigned long long; /* as DPI spells it */

struct bound_watcher {
    std::unique_ptr<watcher> logic;
    svScope scope;
    int sampled_cycle; /* its parity; -1 before the first */
};

struct run_state {
    std::mutex lock;
    bool has_opened = false, is_stopping = false, has_failed = false;
    simtrack_tracker *tracker = nullptr;
    simtrack_clock *scale = nullptr;
    uint64_t time = 0;
    std::deque<bound_watcher> watchers;
    std::set<simtrack_entity *> fifos;
};

/* Never destroyed, since a static model's final blocks may run after any other static object has gone. */
run_state &run()
{
    static run_state *const state = new run_state;
    return *state;
}

void print_error(simtrack_error *error)
{
    std::fprintf(stderr, "simtrack: %s\n", simtrack_error_message(error));
    simtrack_error_free(error);
}

void close_tracker()
{
    /* A signal handler may have called exit in the middle of an event. The library then saves what it can. */
    std::unique_lock<std::mutex> locked(run().lock, std::try_to_lock);
    simtrack_error *error = nullptr;
    if (locked && !simtrack_close(std::exchange(run().tracker, nullptr), &error)) {
        print_error(error);
        run().has_failed = true;
    }
}

[[noreturn]] void exit_with_failure()
{
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

/* A lost recording must not pass for a good run. This runs after all of the model's own exit handlers. */
__attribute__((destructor)) void set_exit_status()
{
    if (run().has_failed)
        exit_with_failure();
}

/* "1ps", "100ns" */
std::string precision()
{
    static const char *const multiples[] = {"1", "10", "100"};
    static const char *const units[] = {"fs", "ps", "ns", "us", "ms", "s"};
    int above_femto = Verilated::threadContextp()->timeprecision() + 15;
    return std::string(multiples[above_femto % 3]) + units[above_femto / 3];
}

/* The words of +simtrack=OPTIONS, after a program name. Quotes keep spaces in a word. */
names plusarg_words()
{
    /* Verilator aborts if a harness that gave it no arguments is asked for one. */
    Verilated::commandArgsAdd(0, nullptr);
    const std::string match = Verilated::commandArgsPlusMatch("simtrack=");
    names words = {"model", ""};
    char quote = 0;
    for (char c : match.substr(match.find('=') + 1)) {
        if (quote ? c == quote : c == '\'' || c == '"')
            quote = quote ? '\0' : c;
        else if (quote || !std::isspace(static_cast<unsigned char>(c)))
            words.back() += c;
        else
            words.emplace_back();
    }
    words.erase(std::remove(words.begin(), words.end(), ""), words.end());
    return words;
}

void close_at_stop(void *);

void open_tracker()
{
    run().has_opened = true;
    names words = plusarg_words();
    std::vector<char *> argv;
    for (std::string &word : words)
        argv.push_back(&word[0]);
    int argc = static_cast<int>(argv.size());

    simtrack_options *options = simtrack_options_new();
    simtrack_options_set(options, "time-unit", precision().c_str());
    simtrack_options_take_args(options, &argc, argv.data(), nullptr);
    /* What is left is no option of ours. Handing it over makes the library say so. */
    if (argc > 1)
        simtrack_options_add(options, argv[1]);
    simtrack_error *error = nullptr;
    run().tracker = simtrack_open_with(options, &error);
    simtrack_options_free(options);
    if (!run().tracker) {
        print_error(error);
        exit_with_failure();
    }
    std::atexit(close_tracker);
    run().scale = simtrack_clock_new(run().tracker, precision().c_str());
    Verilated::addExitCb(close_at_stop, nullptr);
}

/* Lasts for one call from the model: brings the tracker to the simulator's time, and turns handles off once
 * it has closed. The lock is for --threads-dpi all. */
class call
{
public:
    call() : locked_(run().lock)
    {
        run_state &state = run();
        if (!state.has_opened)
            open_tracker();
        uint64_t now = Verilated::threadContextp()->time();
        if (state.tracker && now != state.time)
            simtrack_set_time(state.tracker, simtrack_clock_ticks(state.scale, now));
        state.time = now;
        tracker = state.tracker;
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

    simtrack::entity at(const names &path) const
    {
        simtrack::entity found = simtrack_root(tracker);
        for (const std::string &name : path) {
            std::string escaped;
            for (char c : name)
                escaped += c == ':' || c == '\\' ? std::string{'\\', c} : std::string{c};
            found = found.at(escaped);
        }
        return found;
    }

    simtrack_tracker *tracker;

private:
    std::lock_guard<std::mutex> locked_;
};

/* $fatal, $stop and a failed assertion abort with no final blocks. A second $finish comes here too. */
void close_at_stop(void *)
{
    run().is_stopping = true;
    for (const bound_watcher &each : run().watchers) {
        svSetScope(each.scope);
        simtrack_dpi_last_edge();
    }
    if (Verilated::threadContextp()->gotError())
        call().at({}).log(SIMTRACK_LEVEL_ERROR, "stopped by $fatal, $stop, $error or a failed assertion");
    close_tracker();
}

/* Adds a dotted path, less the names that Verilator makes up for blocks. An escaped name ends at a space. */
names append(names path, const std::string &dotted)
{
    for (size_t start = 0; start < dotted.size();) {
        bool is_escaped = dotted[start] == '\\';
        size_t end = std::min(dotted.find(is_escaped ? ' ' : '.', start), dotted.size());
        std::string name = dotted.substr(start + is_escaped, end - start - is_escaped);
        if (!name.empty() && name.rfind("unnamedblk", 0) != 0)
            path.push_back(name);
        start = end + 1;
    }
    return path;
}

names split(const std::string &percent_m)
{
    return append({}, percent_m.substr(percent_m.rfind("TOP.", 0) == 0 ? 4 : 0));
}

/* What a monitor's parameter names: a path below the module that holds the monitor, or nothing. */
simtrack::entity beside(const call &now, names monitor, const char *below)
{
    monitor.pop_back();
    return *below ? now.at(append(monitor, below)) : simtrack::entity();
}

/* A monitor that gets NULL makes no more calls, which spares a run that records nothing. */
void *keep(std::unique_ptr<watcher> logic)
{
    if (!run().tracker || !SIMTRACK_WANTED_(simtrack_root(run().tracker), tracing))
        return nullptr;
    run().watchers.push_back({std::move(logic), svGetScope(), -1});
    return &run().watchers.back();
}

/* DPI cannot pass a queue, so a wait's targets come one by one before it. */
std::vector<simtrack_entity *> &next_targets()
{
    thread_local std::vector<simtrack_entity *> targets;
    return targets;
}

void ask(bool (*request)(simtrack_tracker *, simtrack_error **))
{
    simtrack_error *error = nullptr;
    if (!request(call().tracker, &error))
        print_error(error);
}

} // namespace

extern "C" {

simtrack_tracker *simtrack_verilator_tracker(void)
{
    return call().tracker;
}

void *simtrack_dpi_channel_new(const char *path, const char *from, const char *to, int width)
{
    call now;
    const names own = split(path);
    simtrack::entity source = beside(now, own, from), place = now.at(own), sink = beside(now, own, to);
    source.connect(place);
    place.connect(sink);
    /* The channel stands in for an end that is unknown. */
    simtrack::entity waiter = source ? source : place, cause = sink || !source ? sink : place;
    return keep(std::make_unique<simtrack::detail::channel_watcher>(
        place, width, simtrack::detail::stall{waiter, cause, own.back() + " not ready"}));
}

void *simtrack_dpi_fifo_new(const char *path, const char *below, int depth, int width)
{
    call now;
    simtrack::entity place = beside(now, split(path), below);
    /* Two FIFOs in one module must not add up. */
    if (!place || !run().fifos.insert(place).second)
        place = now.at(split(path));
    return keep(std::make_unique<simtrack::detail::fifo_watcher>(place, width, depth));
}

void simtrack_dpi_sample(void *handle, svBit cycle, svBit in_reset, svBit first, svBit second,
                         uint64 low_bits)
{
    call now;
    auto *bound = static_cast<bound_watcher *>(handle);
    if (!now.tracker || (run().is_stopping && bound->sampled_cycle == cycle))
        return;
    bound->sampled_cycle = cycle;
    if (in_reset)
        bound->logic->reset();
    else
        bound->logic->edge(first, second, low_bits);
}

void *simtrack_dpi_entity_at(const char *path)
{
    return call().at(split(path));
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
void simtrack_dpi_pause() { simtrack_pause(call().tracker); }
void simtrack_dpi_resume() { simtrack_resume(call().tracker); }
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
