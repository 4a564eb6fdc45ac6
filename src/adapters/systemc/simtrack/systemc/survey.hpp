/* Part of <simtrack/systemc.hpp>: finds the parts of a model that --simtrack-watch names. */
#ifndef SIMTRACK_SYSTEMC_SURVEY_HPP
#define SIMTRACK_SYSTEMC_SURVEY_HPP

#include <simtrack/systemc/processes.hpp>
#include <simtrack/systemc/signals.hpp>

#include <unordered_set>

namespace simtrack
{
namespace systemc
{
namespace detail
{

struct survey_state {
    bool has_matched = false;
};

using object_set = std::unordered_set<const sc_core::sc_object *>;

inline const sc_core::sc_signal_channel *as_signal(const sc_core::sc_object *object)
{
    return dynamic_cast<const sc_core::sc_signal_channel *>(object);
}

inline bool is_fifo_or_lock(const sc_core::sc_object *object)
{
    return object && (dynamic_cast<const sc_core::sc_mutex *>(object) ||
                      dynamic_cast<const sc_core::sc_semaphore *>(object) || viewer_of(*object));
}

/** The object itself, or the channel that a port is bound to. */
inline const sc_core::sc_object *behind(const sc_core::sc_object *object)
{
    const auto *port = dynamic_cast<const sc_core::sc_port_base *>(object);
    return port ? channel_of(*port) : object;
}

template <class T> void name_edges(const sc_core::sc_object &object)
{
    if (const auto *signal = dynamic_cast<const sc_core::sc_signal_in_if<T> *>(&object)) {
        shared<process_watcher>().know(signal->posedge_event(), object.name() + std::string(" to rise"));
        shared<process_watcher>().know(signal->negedge_event(), object.name() + std::string(" to fall"));
    }
}

/** Names a channel's events, and with @p is_wanted records the waits for them. */
inline void introduce(const sc_core::sc_object &object, bool is_wanted)
{
    process_watcher &watcher = shared<process_watcher>();
    const std::string name = object.name();
    if (const sc_core::sc_signal_channel *signal = as_signal(&object)) {
        watcher.know(signal->value_changed_event(), name + " to change");
        name_edges<bool>(object);
        name_edges<sc_dt::sc_logic>(object);
    } else if (const auto *lock = dynamic_cast<const sc_core::sc_mutex *>(&object)) {
        watcher.know(inside_mutex::freed(*lock), name,
                     is_wanted ? watcher.keep(new plain_lock<sc_core::sc_mutex>(*lock)) : nullptr);
    } else if (const auto *units = dynamic_cast<const sc_core::sc_semaphore *>(&object)) {
        watcher.know(inside_semaphore::freed(*units), name,
                     is_wanted ? watcher.keep(new plain_lock<sc_core::sc_semaphore>(*units)) : nullptr);
    } else if (fifo_viewer view = viewer_of(object)) {
        const auto &queue = dynamic_cast<const sc_core::sc_prim_channel &>(object);
        plain_channel *channel = is_wanted ? watcher.keep(new plain_fifo(queue, view)) : nullptr;
        watcher.know(*view(queue).read, "room in " + name, channel);
        watcher.know(*view(queue).written, "an item in " + name, channel);
    }
}

/** A port stands for its channel. A signal is shown at a port only if it is not shown where it is. */
inline void watch_what_matches()
{
    std::vector<const sc_core::sc_object *> found;
    visit_below(nullptr, [&found](const sc_core::sc_object &object) {
        const sc_core::sc_object *channel = behind(&object);
        if (as_signal(channel) || is_fifo_or_lock(channel) ? is_watched(object) : is_watched_process(object))
            found.push_back(&object);
    });
    shared<survey_state>().has_matched = !found.empty();

    object_set shown, polled, matched(found.begin(), found.end());
    for (const auto &signal : shared<signal_state>().watched)
        shown.insert(&signal->named());
    for (const sc_core::sc_object *object : found) {
        const sc_core::sc_object *channel = behind(object);
        if (!as_signal(channel)) {
            if (!is_mirrored(channel))
                polled.insert(channel);
        } else if (!shown.count(object) &&
                   (channel == object || !(matched.count(channel) || shown.count(channel)))) {
            watch_untyped(*object, *as_signal(channel));
        }
    }
    if (polled.empty())
        return;
    visit_below(nullptr, [&polled](const sc_core::sc_object &object) {
        introduce(object, polled.count(&object) != 0);
    });
    shared<process_watcher>().start();
}

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
