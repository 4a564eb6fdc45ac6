/* Part of <simtrack/systemc.hpp>: signals as monitors. */
#ifndef SIMTRACK_SYSTEMC_SIGNALS_HPP
#define SIMTRACK_SYSTEMC_SIGNALS_HPP

#include <simtrack/systemc/kernel.hpp>

/* <systemc> declares sc_spawn only under a macro, which the model may not have defined in time. */
#include <sysc/kernel/sc_spawn.h>

#include <functional>
#include <memory>
#include <type_traits>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** The usual signal types as numbers. A value with an X or Z bit is -1. */
struct as_number {
    template <class T>
    typename std::enable_if<std::is_arithmetic<T>::value || std::is_enum<T>::value, double>::type
    operator()(T value) const
    {
        return static_cast<double>(value);
    }

    template <class T> auto operator()(const T &value) const -> decltype(value.to_double())
    {
        return value.to_double();
    }

    double operator()(const sc_dt::sc_logic &value) const
    {
        return value.is_01() ? value.to_bool() : -1;
    }

    template <class Vector> double operator()(const sc_dt::sc_proxy<Vector> &proxy) const
    {
        const Vector &bits = proxy.back_cast();
        if (!bits.is_01())
            return -1;
        double number = 0;
        for (int bit = bits.length() - 1; bit >= 0; bit--)
            number = 2 * number + (bits.get_bit(bit) == sc_dt::Log_1);
        return number;
    }
};

struct watched_signal {
    const sc_core::sc_object *object;
    std::string unit;
    std::function<double()> read;
    std::function<const sc_core::sc_event &()> changed;
    monitor values;
    double last;
};

struct signal_state {
    std::vector<std::unique_ptr<watched_signal>> watched;
    bool ports_are_bound = false;
};

constexpr char watcher_name[] = "simtrack_watch";

inline void start_watching(watched_signal &signal)
{
    entity owner = entity_or_root(signal.object->get_parent_object());
    signal.values = owner.new_monitor(signal.object->basename(), signal.unit);

    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.set_sensitivity(&signal.changed());
    sc_core::sc_spawn([&signal] { signal.values.value(signal.last = signal.read()); },
                      sc_core::sc_gen_unique_name(watcher_name), &options);
}

inline void start_watching_signals()
{
    shared<signal_state>().ports_are_bound = true;
    for (const auto &signal : shared<signal_state>().watched)
        start_watching(*signal);
}

/** After sc_stop no process sees the last delta cycle's changes. */
inline void record_last_changes()
{
    for (const auto &signal : shared<signal_state>().watched) {
        double value = signal->read();
        if (value != signal->last)
            signal->values.value(value);
    }
}

} // namespace detail

/** Records a signal, buffer, clock or port as a monitor of its module. @p convert makes a value a double. */
template <class Signal, class Convert = detail::as_number>
void watch(const Signal &signal, const std::string &unit = "", Convert convert = Convert())
{
    detail::signal_state &state = detail::shared<detail::signal_state>();
    state.watched.emplace_back(new detail::watched_signal{
        &signal, unit, [&signal, convert] { return static_cast<double>(convert(signal.read())); },
        [&signal]() -> const sc_core::sc_event & { return signal.value_changed_event(); }, monitor(), 0});
    if (state.ports_are_bound && detail::is_open())
        detail::start_watching(*state.watched.back());
}

} // namespace systemc
} // namespace simtrack

#endif
