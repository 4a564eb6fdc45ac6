/* Part of <simtrack/systemc.hpp>: the one object in sc_main. */
#ifndef SIMTRACK_SYSTEMC_TRACKER_HPP
#define SIMTRACK_SYSTEMC_TRACKER_HPP

#include <simtrack/systemc/kernel.hpp>
#include <simtrack/systemc/reports.hpp>
#include <simtrack/systemc/signals.hpp>

#include <algorithm>
#include <memory>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** "1ps", "10ns". Asking fixes the resolution, so the kernel refuses a change that would come too late. */
inline std::string resolution()
{
    std::string unit = sc_core::sc_get_time_resolution().to_string();
    unit.erase(std::remove(unit.begin(), unit.end(), ' '), unit.end());
    return unit;
}

/** A channel only so that the kernel tells it of each phase. */
class phase_listener : public sc_core::sc_prim_channel
{
public:
    phase_listener() : sc_prim_channel(sc_core::sc_gen_unique_name("simtrack")) {}

private:
    void end_of_elaboration() override
    {
        if (!is_open())
            return;
        hook_reports<hook_at_start>();
        visit_below(nullptr, [](const sc_core::sc_object &object) {
            if (is_mirrored(&object))
                mirror_of(&object);
        });
        start_watching_signals();
    }

    void end_of_simulation() override
    {
        if (is_open())
            record_last_changes();
    }
};

} // namespace detail

/** Tracks the simulation while it lives. Make it after sc_set_time_resolution and before the modules. */
class tracker
{
public:
    explicit tracker(const simtrack::detail::text &options = "") : owner_(with_defaults(options))
    {
        attach();
    }

    /** Also takes simtrack's flags out of the command line. */
    tracker(int &argc, char **argv, const simtrack::detail::text &options = "")
        : owner_(argc, argv, with_defaults(options))
    {
        attach();
    }

    tracker(const tracker &) = delete;
    tracker &operator=(const tracker &) = delete;

    ~tracker()
    {
        detach();
    }

    /** For the C calls that steer a run. */
    operator simtrack_tracker *() const
    {
        return detail::kernel_clock::catch_up() ? owner_.get() : nullptr;
    }

    entity root() const
    {
        return simtrack_root(*this);
    }

    /** Closes early, and throws simtrack::error if the recording failed. */
    void close()
    {
        detach();
        owner_.close();
    }

private:
    /* --off only stops simtrack from printing warnings that the kernel prints already. */
    static std::string with_defaults(const char *options)
    {
        if (detail::kernel().opened)
            simtrack::detail::fail("a SystemC simulation can have only one simtrack::systemc::tracker");
        if (sc_core::sc_get_status() != sc_core::SC_ELABORATION)
            simtrack::detail::fail("make the simtrack::systemc::tracker before sc_start");
        return "--off --time-unit " + detail::resolution() + " " + (options ? options : "");
    }

    void attach()
    {
        detail::kernel_state &state = detail::kernel();
        state.opened = true;
        state.tracker = owner_;
        if (!detail::is_open())
            return;
        if (state.asked_too_early)
            std::fputs("simtrack: entity_of was called before the tracker was made, so its entity is off; "
                       "make the tracker before the modules\n",
                       stderr);
        state.mirrors[""].entity = owner_.root();

        const uint64_t long_time = uint64_t{1} << 32;
        simtrack_clock *scale = simtrack_clock_new(owner_, detail::resolution().c_str());
        if (simtrack_clock_ticks(scale, long_time) != long_time)
            state.scale = scale;

        listener_.reset(new detail::phase_listener);
        detail::hook_reports<detail::hook_at_open>();
    }

    static void detach()
    {
        if (!detail::kernel_clock::catch_up())
            return;
        detail::unhook_reports<detail::hook_at_start>();
        detail::unhook_reports<detail::hook_at_open>();
        detail::kernel().tracker = nullptr;
    }

    simtrack::tracker owner_;
    std::unique_ptr<detail::phase_listener> listener_;
};

} // namespace systemc
} // namespace simtrack

#endif
