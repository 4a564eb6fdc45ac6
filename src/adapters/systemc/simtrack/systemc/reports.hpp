/* Part of <simtrack/systemc.hpp>: copies each SC_REPORT_* into the trace, then lets it take its course. */
#ifndef SIMTRACK_SYSTEMC_REPORTS_HPP
#define SIMTRACK_SYSTEMC_REPORTS_HPP

#include <simtrack/systemc/kernel.hpp>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/* A model may set its own handler after ours, so we hook in again when elaboration ends. Its handler may
 * call the one it replaced: with a single hook that would be a loop. */
enum report_hook { hook_at_open, hook_at_start, hook_count };

struct report_state {
    sc_core::sc_report_handler_proc next[hook_count] = {};
    const sc_core::sc_report *passing = nullptr;
};

/** While it lives, the running process's reports belong to the module that it called. */
class callee_scope
{
public:
    explicit callee_scope(simtrack_entity *callee)
    {
        if (!is_open())
            return;
        current_ = &kernel().callees[sc_core::sc_get_current_object()];
        caller_ = *current_;
        *current_ = callee;
    }

    callee_scope(const callee_scope &) = delete;

    ~callee_scope()
    {
        if (current_)
            *current_ = caller_;
    }

private:
    simtrack_entity **current_ = nullptr;
    simtrack_entity *caller_ = nullptr;
};

inline simtrack_level level_of(const sc_core::sc_report &report)
{
    if (report.get_severity() == sc_core::SC_INFO)
        return report.get_verbosity() > sc_core::SC_MEDIUM ? SIMTRACK_LEVEL_DEBUG : SIMTRACK_LEVEL_INFO;
    return report.get_severity() == sc_core::SC_WARNING ? SIMTRACK_LEVEL_WARN : SIMTRACK_LEVEL_ERROR;
}

inline entity running_module()
{
    const sc_core::sc_object *running = sc_core::sc_get_current_object();
    auto callee = kernel().callees.find(running);
    bool is_in_a_call = callee != kernel().callees.end() && callee->second;
    return is_in_a_call ? callee->second : entity_or_root(enclosing_module(running));
}

inline void record_report(const sc_core::sc_report &report)
{
    const sc_core::sc_object *named = sc_core::sc_find_object(report.get_msg_type());
    entity source = named ? entity(entity_or_root(is_mirrored(named) ? named : enclosing_module(named)))
                          : running_module();
    if (!source.on(level_of(report)))
        return;

    std::string message = report.get_msg();
    if (!named || message.empty())
        message = report.get_msg_type() + (message.empty() ? "" : ": " + message);
    source.log(level_of(report), message);
}

template <report_hook Hook>
SIMTRACK_SHARED_ void handle_report(const sc_core::sc_report &report, const sc_core::sc_actions &actions)
{
    report_state &state = shared<report_state>();
    bool silenced = (actions & ~sc_core::sc_actions{sc_core::SC_DO_NOTHING}) == 0;
    if (is_open() && !silenced && state.passing != &report) {
        const bool used = kernel().used;
        record_report(report);
        kernel().used = used;
    }

    struct restore {
        const sc_core::sc_report *outer;
        ~restore()
        {
            shared<report_state>().passing = outer;
        }
    } even_if_it_throws{state.passing};
    state.passing = &report;
    state.next[Hook](report, actions);
}

template <report_hook Hook> void hook_reports()
{
    if (is_open() && sc_core::sc_report_handler::get_handler() != &handle_report<hook_at_open>)
        shared<report_state>().next[Hook] = sc_core::sc_report_handler::set_handler(&handle_report<Hook>);
}

template <report_hook Hook> void unhook_reports()
{
    if (sc_core::sc_report_handler::get_handler() == &handle_report<Hook>)
        sc_core::sc_report_handler::set_handler(shared<report_state>().next[Hook]);
}

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
