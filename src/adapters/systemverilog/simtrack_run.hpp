/* Part of simtrack_dpi.cpp: the tracker that a Verilated model records into, from its opening to its close,
 * and its clock. */
#ifndef SIMTRACK_RUN_HPP
#define SIMTRACK_RUN_HPP

#include <simtrack.hpp>
#include <simtrack/detail/rtl.h>
#include <svdpi.h>
#include <verilated.h>

#include <algorithm>
#include <cctype>
#include <mutex>
#include <vector>

extern "C" {
/* Exported by the monitors, so it is absent from a design that has none. */
void simtrack_dpi_last_edge() __attribute__((weak));
/* From <simtrack/systemc.hpp>: whether the platform has made a tracker. If so, gives it at the kernel's time.
 */
bool simtrack_systemc_lend(simtrack_tracker **tracker) __attribute__((weak));
}

namespace simtrack
{
namespace verilog
{

using names = std::vector<std::string>;

struct run_state {
    std::mutex lock;
    bool is_prepared = false, has_opened = false, is_borrowed = false, is_stopping = false,
         has_failed = false;
    std::string precision;
    names words; /* of the plusarg */
    simtrack_tracker *tracker = nullptr;
    simtrack_clock *scale = nullptr;
    uint64_t time = 0; /* as the tracker last heard it */
    /* If the harness never moves the simulator's time, the monitors' edges move ours. */
    bool counts_cycles = false, has_warned_of_time = false;
    uint64_t cycle = 0;
    simtrack_rtl *rtl = nullptr;
    bool is_unsettled = false; /* there are samples, or monitors to declare */
    std::vector<svScope> probe_scopes;
};

/* Never destroyed, since a static model's final blocks may run after any other static object has gone. */
inline run_state &run()
{
    static run_state *const state = new run_state;
    return *state;
}

inline void print_error(simtrack_error *error)
{
    std::fprintf(stderr, "simtrack: %s\n", simtrack_error_message(error));
    simtrack_error_free(error);
}

[[noreturn]] inline void exit_with_failure()
{
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

/* "1ps", "100ns" */
inline std::string precision()
{
    static const char *const multiples[] = {"1", "10", "100"};
    static const char *const units[] = {"fs", "ps", "ns", "us", "ms", "s"};
    int above_femto = Verilated::threadContextp()->timeprecision() + 15;
    return std::string(multiples[above_femto % 3]) + units[above_femto / 3];
}

/* The words of +simtrack=OPTIONS, after a program name. Quotes keep spaces in a word. */
inline names plusarg_words()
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

inline void open_tracker()
{
    run_state &state = run();
    state.has_opened = true;
    std::vector<char *> argv;
    for (std::string &word : state.words)
        argv.push_back(&word[0]);
    int argc = static_cast<int>(argv.size());

    simtrack_options *options = simtrack_options_new();
    simtrack_options_set(options, "time-unit", state.counts_cycles ? "cycle" : state.precision.c_str());
    simtrack_options_take_args(options, &argc, argv.data(), nullptr);
    /* What is left is no option of ours. Handing it over makes the library say so. */
    if (argc > 1)
        simtrack_options_add(options, argv[1]);
    simtrack_error *error = nullptr;
    state.tracker = simtrack_open_with(options, &error);
    simtrack_options_free(options);
    if (error) {
        print_error(error);
        exit_with_failure();
    }
}

inline void settle()
{
    if (std::exchange(run().is_unsettled, false))
        simtrack_rtl_settle(run().rtl, run().tracker);
}

inline void close_tracker()
{
    run_state &state = run();
    /* A signal handler may have called exit in the middle of an event. The library then saves what it can. */
    std::unique_lock<std::mutex> locked(state.lock, std::try_to_lock);
    if (!locked || state.is_borrowed)
        return;
    if (!state.has_opened)
        open_tracker();
    settle();
    if (state.counts_cycles)
        simtrack_set_time(state.tracker, state.cycle + 1);
    simtrack_error *error = nullptr;
    if (!simtrack_close(std::exchange(state.tracker, nullptr), &error)) {
        print_error(error);
        state.has_failed = true;
    }
}

inline void close_at_stop(void *);

/* Asks Verilator now, since its context may have gone by the time that the tracker opens. */
inline void prepare()
{
    run_state &state = run();
    if (std::exchange(state.is_prepared, true))
        return;
    state.precision = precision();
    state.words = plusarg_words();
    state.has_opened = state.is_borrowed = simtrack_systemc_lend && simtrack_systemc_lend(&state.tracker);
    if (state.is_borrowed && state.words.size() > 1)
        std::fputs("simtrack: +simtrack= is ignored; give the options to the SystemC tracker\n", stderr);
    std::atexit(close_tracker);
    Verilated::addExitCb(close_at_stop, nullptr);
}

inline void follow_time()
{
    run_state &state = run();
    uint64_t now = Verilated::threadContextp()->time();
    if (state.counts_cycles && now && !std::exchange(state.has_warned_of_time, true))
        SIMTRACK_WARN(simtrack_root(state.tracker),
                      "the simulator's time stood still at first, so ticks go on counting cycles");
    now = state.counts_cycles ? state.cycle : now;
    if (!state.tracker || now == state.time)
        return;
    settle();
    if (!state.counts_cycles && !state.scale)
        state.scale = simtrack_clock_new(state.tracker, state.precision.c_str());
    simtrack_set_time(state.tracker, state.counts_cycles ? now : simtrack_clock_ticks(state.scale, now));
    state.time = now;
}

/* With the lock held: opens the tracker if need be, and brings it to the present. NULL once it has closed. */
inline simtrack_tracker *catch_up()
{
    run_state &state = run();
    prepare();
    if (!state.has_opened)
        open_tracker();
    if (state.is_borrowed)
        simtrack_systemc_lend(&state.tracker);
    else
        follow_time();
    return state.tracker;
}

/* $fatal, $stop and a failed assertion abort with no final blocks. A second $finish comes here too. */
inline void close_at_stop(void *)
{
    run().is_stopping = true;
    for (svScope scope : run().probe_scopes) {
        svSetScope(scope);
        simtrack_dpi_last_edge();
    }
    {
        std::lock_guard<std::mutex> locked(run().lock);
        simtrack_tracker *tracker = catch_up();
        settle();
        if (Verilated::threadContextp()->gotError())
            SIMTRACK_ERROR(simtrack_root(tracker), "stopped by $fatal, $stop, $error or a failed assertion");
    }
    close_tracker();
}

} // namespace verilog
} // namespace simtrack

#endif
