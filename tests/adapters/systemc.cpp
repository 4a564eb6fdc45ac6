/* SystemC models for systemc.sh: systemc CASE [TRACKING_FLAG...]. They share one program to compile once.
 * With $UNTRACKED set, a case runs with no tracker and with the kernel's own classes. */
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <simtrack/systemc.hpp>

#include <functional>
#include <map>

using namespace sc_core;
namespace track = simtrack::systemc;

static bool is_tracked()
{
    return !std::getenv("UNTRACKED");
}

static sc_time ns(uint64_t count)
{
    return sc_time(static_cast<double>(count), SC_NS);
}

/* A module whose threads are given to it. */
struct actor : sc_module {
    SC_HAS_PROCESS(actor);
    using script = std::function<void()>;

    actor(const sc_module_name &name, script only) : sc_module(name), first_(std::move(only))
    {
        SC_THREAD(first);
    }

    actor(const sc_module_name &name, script one, script other)
        : sc_module(name), first_(std::move(one)), second_(std::move(other))
    {
        SC_THREAD(first);
        SC_THREAD(second);
    }

private:
    void first()
    {
        first_();
    }

    void second()
    {
        second_();
    }

    script first_, second_;
};

#include "fifo_cases.hpp"
#include "kernel_cases.hpp"
#include "tlm_cases.hpp"

int sc_main(int argc, char *argv[])
{
    const std::map<std::string, void (*)()> cases = {{"hierarchy", hierarchy},
                                                     {"reports", reports},
                                                     {"own_handler", own_handler},
                                                     {"uncaught_error", uncaught_error},
                                                     {"fatal", fatal},
                                                     {"signals", signals},
                                                     {"second_tracker", second_tracker},
                                                     {"back_pressure", back_pressure},
                                                     {"deadlock", deadlock},
                                                     {"idle", idle},
                                                     {"killed_reader", killed_reader},
                                                     {"random_fifo", random_fifo},
                                                     {"random_transactions", random_transactions},
                                                     {"side_channels", side_channels},
                                                     {"extended_phase", extended_phase},
                                                     {"broken_transactions", broken_transactions}};
    if (const char *femtoseconds = std::getenv("RESOLUTION_FS"))
        sc_set_time_resolution(std::stod(femtoseconds), SC_FS);
    std::unique_ptr<track::tracker> tracker;
    if (is_tracked())
        tracker = std::make_unique<track::tracker>(argc, argv, "--strict");
    cases.at(argv[1])();
    if (tracker)
        tracker->close();
    return 0;
}
