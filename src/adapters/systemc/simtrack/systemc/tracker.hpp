/* Part of <simtrack/systemc.hpp>: the one object in sc_main. */
#ifndef SIMTRACK_SYSTEMC_TRACKER_HPP
#define SIMTRACK_SYSTEMC_TRACKER_HPP

#include <simtrack/systemc/kernel.hpp>
#include <simtrack/systemc/reports.hpp>
#include <simtrack/systemc/signals.hpp>
#include <simtrack/systemc/survey.hpp>

#include <memory>

namespace simtrack
{
namespace systemc
{
namespace detail
{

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

    void start_of_simulation() override
    {
        if (is_open())
            watch_what_matches();
    }

    void end_of_simulation() override
    {
        if (is_open())
            record_last_changes();
    }
};

inline void advise_if_nothing_was_recorded()
{
    const bool traces = follows_objects(simtrack_root(kernel().tracker));
    if (traces && !kernel().used && sc_core::sc_start_of_simulation_invoked())
        std::fputs(
            "simtrack: no event was recorded but the model's reports. Add --simtrack-watch . for every "
            "signal, FIFO and process, or a narrower pattern for some; for transactions, put a "
            "simtrack::systemc::probe between two sockets\n",
            stderr);
    else if (!traces && shared<survey_state>().has_matched)
        std::fputs("simtrack: no backend recorded what --simtrack-watch found. Add --perfetto or --stats\n",
                   stderr);
}

/** Waits whose end is known, or may be, must not look like a deadlock. */
inline void wind_up_waits()
{
    kernel_clock::catch_up();
    play_agenda_before(tick() + 1);
    for (const auto &ahead : kernel().agenda)
        ahead.second();
    kernel().agenda.clear();
    shortage::forget_single_tries();
}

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
        if (!detail::is_open())
            return;
        detail::advise_if_nothing_was_recorded();
        detail::wind_up_waits();
        detail::shared<detail::cycle_hook>().remove();
        detail::unhook_reports<detail::hook_at_start>();
        detail::unhook_reports<detail::hook_at_open>();
        detail::kernel().tracker = nullptr;
    }

    simtrack::tracker owner_;
    std::unique_ptr<detail::phase_listener> listener_;
};

} // namespace systemc
} // namespace simtrack

#if defined(__GNUC__) && !defined(SIMTRACK_DISABLE)
/** Verilated RTL calls this, if it is linked in, so as to record into the platform's tracker. */
extern "C" SIMTRACK_SHARED_ __attribute__((used)) inline bool
simtrack_systemc_lend(simtrack_tracker **tracker)
{
    using namespace simtrack::systemc::detail;
    *tracker = kernel_clock::catch_up() ? kernel().tracker : nullptr;
    return kernel().opened;
}
#endif

#endif
