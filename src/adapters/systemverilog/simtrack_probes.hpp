/* Part of simtrack_dpi.cpp: what simtrack_probe.sv calls. */
#ifndef SIMTRACK_PROBES_HPP
#define SIMTRACK_PROBES_HPP

#include <deque>
#include <set>
#include <sstream>

#include "simtrack_run.hpp"

namespace simtrack
{
namespace verilog
{

/* Adds a dotted path, less the names that Verilator makes up for blocks. An escaped name ends at a space. */
inline names append(names path, const std::string &dotted)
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

inline names split(const std::string &percent_m)
{
    return append({}, percent_m.substr(percent_m.rfind("TOP.", 0) == 0 ? 4 : 0));
}

inline std::string joined(const names &path)
{
    std::string text;
    for (const std::string &name : path) {
        text += text.empty() ? "" : "::";
        for (char c : name)
            text += c == ':' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
    return text;
}

/** A monitor's parameters, as the library takes them. */
class monitor_settings
{
public:
    explicit monitor_settings(const char *probe_path) : own_(split(probe_path))
    {
        own_.pop_back();
    }

    std::string name() const
    {
        return joined(own_);
    }

    void add_end(const char *key, const char *below)
    {
        if (*below)
            add(key, beside(below));
    }

    /* Two FIFOs in one module must not add up. */
    void add_place(const char *below)
    {
        static auto *const taken = new std::set<std::string>;
        if (*below && taken->insert(beside(below)).second)
            add("place", beside(below));
    }

    void add_monitors(const char *key, const char *list)
    {
        std::istringstream text(list);
        for (std::string each; std::getline(text >> std::ws, each, ',');)
            add(key, joined(append({}, each)));
    }

    void add_count(const char *key, int count)
    {
        if (count > 0)
            add(key, std::to_string(count));
    }

    void add(const char *key, const std::string &value)
    {
        words_.insert(words_.end(), {key, value});
    }

    std::vector<const char *> list() const
    {
        std::vector<const char *> pointers;
        for (const std::string &word : words_)
            pointers.push_back(word.c_str());
        pointers.push_back(nullptr);
        return pointers;
    }

private:
    /* A path below the module that holds the monitor. Each "^" is a step up. */
    std::string beside(const char *below) const
    {
        names path(own_.begin(), own_.end() - 1);
        for (const std::string &name : append({}, below)) {
            if (name != "^")
                path.push_back(name);
            else if (!path.empty())
                path.pop_back();
        }
        return joined(path);
    }

    names own_, words_;
};

struct probe {
    simtrack_rtl_probe *inner;
    std::vector<uint64_t> words;
    int parity = -1;       /* of the last sample */
    uint64_t edges = 0;    /* out of reset, while the time was 0 */
    bool was_busy = false; /* at the last of those */
    uint64_t cycle = 0;    /* of the last sample, if cycles are counted */
};

inline probe *probe_new(const char *protocol, const char *signals, int words,
                        const monitor_settings &settings)
{
    static auto *const probes = new std::deque<probe>;
    prepare();
    run().is_unsettled = true;
    run().probe_scopes.push_back(svGetScope());
    probes->push_back({simtrack_rtl_probe_new(&run().rtl, protocol, settings.name().c_str(), signals,
                                              settings.list().data()),
                       std::vector<uint64_t>(static_cast<size_t>(words))});
    return &probes->back();
}

/* Until something happens, it is not known whether the harness will move the time, nor what a tick is. */
inline bool is_undecided()
{
    return !run().has_opened && !Verilated::threadContextp()->time();
}

/* Traffic on two edges at time 0 shows that it will not. Many harnesses reset a design before time starts. */
inline void notice_standstill(probe &sampler, bool is_busy)
{
    run_state &state = run();
    if (state.counts_cycles || state.is_borrowed || Verilated::threadContextp()->time() ||
        sampler.words[0] & 1)
        return;
    if (sampler.edges && (is_busy || sampler.was_busy)) {
        if (state.has_opened)
            SIMTRACK_WARN(simtrack_root(state.tracker),
                          "the simulator's time does not move, so a tick is a "
                          "cycle; give --time-unit cycle, or the clock's period");
        state.counts_cycles = true;
        state.cycle = sampler.edges;
    }
    sampler.edges++;
    sampler.was_busy = is_busy;
}

/* False once there is no use in further samples. */
inline bool sample(probe &sampler, int parity, bool is_busy)
{
    run_state &state = run();
    if (state.is_stopping && sampler.parity == parity)
        return false;
    /* The fastest clock sets the pace. */
    state.cycle += state.counts_cycles && sampler.parity >= 0 && sampler.cycle == state.cycle;
    notice_standstill(sampler, is_busy);
    sampler.parity = parity;
    sampler.cycle = state.cycle;
    if (state.counts_cycles || !is_undecided()) {
        simtrack_tracker *tracker = catch_up();
        if (!tracker || !SIMTRACK_WANTED_(simtrack_root(tracker), tracing))
            return false;
    }
    simtrack_rtl_sample(sampler.inner, sampler.words.data());
    state.is_unsettled = true;
    return true;
}

} // namespace verilog
} // namespace simtrack

#endif
