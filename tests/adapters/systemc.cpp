/* SystemC models for systemc.sh: systemc CASE [TRACKING_FLAG...]. They share one program to compile once.
 * With $UNTRACKED set, a case runs with no tracker and with the kernel's own classes. */
#define SC_INCLUDE_DYNAMIC_PROCESSES
#define SC_INCLUDE_FX
#include <simtrack/systemc.hpp>

#include <functional>
#include <map>
#include <random>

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

/* Every run draws the same numbers. */
static unsigned draw(unsigned below)
{
    static std::mt19937 random(5); /* NOLINT(cert-msc32-c,cert-msc51-cpp) */
    return static_cast<unsigned>(random() % below);
}

/* With $PLAIN set, a tracked run has the kernel's own class too. */
template <class Plain, class Tracked, class... Arguments> std::unique_ptr<Plain> make(Arguments... arguments)
{
    if (is_tracked() && !std::getenv("PLAIN"))
        return std::make_unique<Tracked>(arguments...);
    return std::make_unique<Plain>(arguments...);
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
#include "item_cases.hpp"
#include "kernel_cases.hpp"
#include "tlm_cases.hpp"
#include "wait_cases.hpp"
#include "watch_cases.hpp"

int sc_main(int argc, char *argv[])
{
    const std::map<std::string, void (*)()> cases = {
        {"hierarchy", hierarchy},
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
        {"broken_transactions", broken_transactions},
        {"random_waits", random_waits},
        {"random_mutex", random_mutex},
        {"mutex_deadlock", mutex_deadlock},
        {"stalled_owner", stalled_owner},
        {"last_try", last_try},
        {"help", [] { std::cout << simtrack_options_help(nullptr); }},
        {"semaphores", semaphores},
        {"failed_writes", failed_writes},
        {"tries", tries},
        {"polling_deadlock", polling_deadlock},
        {"single_try", single_try},
        {"spawns", spawns},
        {"siblings", siblings},
        {"tlm_fifo_ports", tlm_fifo_ports},
        {"slow_target", slow_target},
        {"items_in_order", items_in_order},
        {"items_by_key", items_by_key},
        {"items_followed_twice", items_followed_twice},
        {"any_signal", any_signal},
        {"wide_values", wide_values},
        {"process_states", process_states}};
    if (const char *femtoseconds = std::getenv("RESOLUTION_FS"))
        sc_set_time_resolution(std::stod(femtoseconds), SC_FS);
    std::unique_ptr<track::tracker> tracker;
    const char *options = std::getenv("OWN_OPTIONS");
    if (is_tracked())
        tracker =
            std::make_unique<track::tracker>(argc, argv, std::string("--strict ") + (options ? options : ""));
    cases.at(argv[1])();
    if (tracker)
        tracker->close();
    return 0;
}
