/* Part of <simtrack/systemc.hpp>: the kernel's time and hierarchy, as ticks and entities. */
#ifndef SIMTRACK_SYSTEMC_KERNEL_HPP
#define SIMTRACK_SYSTEMC_KERNEL_HPP

#include <simtrack.hpp>
#include <systemc>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

/* A process has one SystemC kernel, so a model that spans shared libraries must share our state too. */
#ifdef __GNUC__
#define SIMTRACK_SHARED_ __attribute__((visibility("default")))
#else
#define SIMTRACK_SHARED_
#endif

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** Marks a channel that is mirrored beside the modules. */
struct mirrored_channel {
    virtual ~mirrored_channel() = default;
};

struct mirror {
    simtrack_entity *entity;
    std::size_t children_seen;
};

struct kernel_state {
    simtrack_tracker *tracker = nullptr;
    simtrack_clock *scale = nullptr; /* only if --time-unit is not the kernel's resolution */
    uint64_t time = 0;               /* the kernel's, as the tracker last heard it */
    bool opened = false;
    bool asked_too_early = false;
    bool used = false; /* by anything but reports */
    /* What the tracker is to hear at a tick, once the kernel has left it. A wait cannot be told ahead. */
    std::multimap<uint64_t, std::function<void()>> agenda;
    /* By full name, since the address of a process that has ended is used again. */
    std::unordered_map<std::string, mirror> mirrors;
    /* The module that a process has called into through a probe, or NULL. Entries stay, to save time. */
    std::unordered_map<const sc_core::sc_object *, simtrack_entity *> callees;
};

/** Never destroyed, since a static module may outlive any other static object. */
template <class State> SIMTRACK_SHARED_ State &shared()
{
    static State *const state = new State;
    return *state;
}

inline kernel_state &kernel()
{
    return shared<kernel_state>();
}

inline bool is_open()
{
#ifdef SIMTRACK_DISABLE
    return false;
#else
    return kernel().tracker != nullptr;
#endif
}

inline uint64_t to_ticks(uint64_t kernel_time)
{
    return kernel().scale ? simtrack_clock_ticks(kernel().scale, kernel_time) : kernel_time;
}

/** "1ps", "10ns". Asking fixes the resolution, so the kernel refuses a change that would come too late. */
inline std::string resolution()
{
    std::string unit = sc_core::sc_get_time_resolution().to_string();
    unit.erase(std::remove(unit.begin(), unit.end(), ' '), unit.end());
    return unit;
}

inline void play_agenda_before(uint64_t tick)
{
    kernel_state &state = kernel();
    while (!state.agenda.empty() && state.agenda.begin()->first < tick) {
        simtrack_set_time(state.tracker, std::max(state.agenda.begin()->first, simtrack_now(state.tracker)));
        std::function<void()> action = std::move(state.agenda.begin()->second);
        state.agenda.erase(state.agenda.begin());
        action();
    }
}

/** The standard has no hook for the advance of time, so each use of a handle reads it. */
struct kernel_clock {
    static bool catch_up()
    {
        if (!is_open())
            return false;
        kernel_state &state = kernel();
        uint64_t now = sc_core::sc_get_curr_simcontext()->time_stamp().value();
        state.used = true;
        if (now != state.time) {
            state.time = now;
            play_agenda_before(to_ticks(now));
            simtrack_set_time(state.tracker, to_ticks(now));
        }
        return true;
    }
};

inline bool is_mirrored(const sc_core::sc_object *object)
{
    return dynamic_cast<const sc_core::sc_module *>(object) || dynamic_cast<const mirrored_channel *>(object);
}

inline const std::vector<sc_core::sc_object *> &children_of(const sc_core::sc_object *parent)
{
    return parent ? parent->get_child_objects() : sc_core::sc_get_top_level_objects();
}

template <class Visit> void visit_below(const sc_core::sc_object *parent, const Visit &visit)
{
    for (sc_core::sc_object *child : children_of(parent)) {
        visit(*child);
        visit_below(child, visit);
    }
}

inline mirror &mirror_child(const mirror &parent, const sc_core::sc_object &child)
{
    mirror &found = kernel().mirrors[child.name()];
    if (!found.entity)
        found.entity = simtrack_entity_new(parent.entity, child.basename());
    return found;
}

/** NULL stands for the root. */
inline mirror &mirror_of(const sc_core::sc_object *object)
{
    auto known = kernel().mirrors.find(object ? object->name() : "");
    if (known != kernel().mirrors.end())
        return known->second;

    /* Elder siblings come first, so that tracks keep the model's order whoever asks first. */
    mirror &parent = mirror_of(object->get_parent_object());
    const std::vector<sc_core::sc_object *> &siblings = children_of(object->get_parent_object());
    for (; parent.children_seen < siblings.size() && siblings[parent.children_seen] != object;
         parent.children_seen++) {
        if (is_mirrored(siblings[parent.children_seen]))
            mirror_child(parent, *siblings[parent.children_seen]);
    }
    return mirror_child(parent, *object);
}

inline simtrack_entity *entity_or_root(const sc_core::sc_object *object)
{
    if (!kernel().opened)
        kernel().asked_too_early = true;
    return kernel_clock::catch_up() ? mirror_of(object).entity : nullptr;
}

/** Whether any backend wants journeys and blocks. If none does, the adapters skip their bookkeeping. */
inline bool follows_objects(const simtrack_entity *entity)
{
    return entity && SIMTRACK_WANTED_(entity, tracing);
}

inline const sc_core::sc_object *enclosing_module(const sc_core::sc_object *object)
{
    while (object && !dynamic_cast<const sc_core::sc_module *>(object))
        object = object->get_parent_object();
    return object;
}

} // namespace detail

/* As in <simtrack.hpp>, but every use, through a C call too, is stamped with the kernel's time.
 * They are off once the tracker has closed. */
using entity = simtrack::detail::entity<detail::kernel_clock>;
using lane = simtrack::detail::lane<detail::kernel_clock>;
using monitor = simtrack::detail::monitor<detail::kernel_clock>;
using activity = simtrack::detail::activity<detail::kernel_clock>;

/** The entity of a module, channel or process. It is a look-up by name, so keep the result. */
inline entity entity_of(const sc_core::sc_object &object)
{
    return detail::entity_or_root(&object);
}

/** The tick that lies @p delay from now, for spans and stays. */
inline uint64_t tick(const sc_core::sc_time &delay = sc_core::SC_ZERO_TIME)
{
    uint64_t time = (sc_core::sc_time_stamp() + delay).value();
    return detail::is_open() ? detail::to_ticks(time) : time;
}

} // namespace systemc
} // namespace simtrack

#endif
