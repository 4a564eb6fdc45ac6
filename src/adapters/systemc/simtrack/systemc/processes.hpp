/* Part of <simtrack/systemc.hpp>: looks at every process between delta cycles, to show what it waits for. */
#ifndef SIMTRACK_SYSTEMC_PROCESSES_HPP
#define SIMTRACK_SYSTEMC_PROCESSES_HPP

#include <simtrack/systemc/plain.hpp>

#include <tuple>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** Whether --simtrack-watch names the object, as top.cpu or as top::cpu. */
inline bool is_watched(const sc_core::sc_object &object)
{
    std::string path;
    for (const char *c = object.name(); *c; c++)
        *c == '.' ? path += "::" : path += *c;
    const bool by_name = simtrack_watches(kernel().tracker, object.name());
    return simtrack_watches(kernel().tracker, path.c_str()) || by_name;
}

/** A clock's edges are processes of its parent. */
inline bool is_watched_process(const sc_core::sc_object &object)
{
    return is_model_process(&object) && !std::strstr(object.basename(), "_posedge_action_") &&
           !std::strstr(object.basename(), "_negedge_action_") && is_watched(object);
}

class process_watcher
{
public:
    /** Says what to call a wait for a kernel's event, which has no name, and whose it is if that is watched.
     */
    void know(const sc_core::sc_event &event, const std::string &name, plain_channel *channel = nullptr)
    {
        events_[&event] = {name, channel};
    }

    plain_channel *keep(plain_channel *channel)
    {
        channels_.emplace_back(channel);
        return channel;
    }

    void start()
    {
        find_roots();
        shared<cycle_hook>().add(cycle_hook::after_delta, [this] { after_delta(); });
        shared<cycle_hook>().add(cycle_hook::after_time_step, [this] { after_time_step(); });
    }

private:
    struct known_event {
        std::string name;
        plain_channel *channel;
    };

    /* What tells one wait from the next. */
    using wait_mark = std::tuple<process::trigger_t, const sc_core::sc_event *, uint64_t>;

    struct record {
        process *alive = nullptr; /* valid only in the round that saw it */
        uint64_t round = 0;
        bool is_shown = false;
        actor_ptr who;
        lane activity;
        bool is_sensitive = false;
        uint64_t sensitivity_stamp = 0;
        wait_mark mark{process::STATIC, nullptr, 0};
        shortage *lacked = nullptr;
        wait_mark lacked_mark;
    };

    /* Those that no process spawned. Modules add some as the simulation starts, and sc_main in a pause. */
    void find_roots()
    {
        std::vector<sc_core::sc_process_handle> earlier; /* dropping a handle may change the hierarchy */
        earlier.swap(roots_);
        visit_below(nullptr, [this](sc_core::sc_object &object) {
            if (is_model_process(&object) && !dynamic_cast<process *>(object.get_parent_object())) {
                roots_.emplace_back(&object);
                see(static_cast<process &>(object));
            }
        });
    }

    void see(process &which)
    {
        if (!inside_process::has_ended(which)) {
            record &seen = records_[which.proc_id];
            if (!seen.alive) {
                seen.is_shown = is_watched_process(which);
                show_trigger(seen, which);
            }
            seen.alive = &which;
            seen.round = round_;
        }
        for (sc_core::sc_object *child : which.get_child_objects())
            if (is_model_process(child))
                see(static_cast<process &>(*child));
    }

    void call_the_roll()
    {
        round_++;
        if (top_level_count_ != children_of(nullptr).size())
            find_roots();
        for (std::size_t i = roots_.size(); i-- > 0;) {
            see(*static_cast<process *>(roots_[i]));
            if (roots_[i].terminated() && roots_[i].get_child_objects().empty()) {
                roots_[i].swap(roots_.back());
                roots_.pop_back();
            }
        }
        top_level_count_ = children_of(nullptr).size();
        for (auto entry = records_.begin(); entry != records_.end();) {
            if (entry->second.round != round_)
                note_end(entry->second);
            entry = entry->second.round == round_ ? std::next(entry) : records_.erase(entry);
        }
    }

    static void note_end(const record &ended)
    {
        if (ended.lacked)
            ended.lacked->release(ended.who);
        simtrack_state(ended.activity, nullptr);
        ended.activity.instant("ended");
    }

    void after_delta()
    {
        for (const auto &channel : channels_)
            channel->after_delta();
        call_the_roll();
        for (auto &entry : records_) {
            process &which = *entry.second.alive;
            if (plain_channel *channel = awaited_channel(which))
                channel->note_waiter(which, *inside_process::event(which));
            if (entry.second.is_shown)
                show_trigger(entry.second, which);
        }
    }

    /* A wait that lasts no time is left out. */
    void after_time_step()
    {
        for (const auto &channel : channels_)
            channel->settle();
        call_the_roll();
        /* All ends come first, or a lock's new owner would still seem to wait for it. */
        for (auto &entry : records_)
            end_wait_if_woken(entry.second);
        for (auto &entry : records_) {
            begin_wait_if_short(entry.second);
            if (entry.second.is_shown)
                show_wait(entry.second);
        }
    }

    /* A wait with a timeout has a way out, and says nothing of the channel. */
    plain_channel *awaited_channel(const process &which) const
    {
        if (inside_process::trigger(which) != process::EVENT)
            return nullptr;
        auto known = events_.find(inside_process::event(which));
        return known == events_.end() ? nullptr : known->second.channel;
    }

    static void end_wait_if_woken(record &seen)
    {
        if (seen.lacked && mark_of(*seen.alive) != seen.lacked_mark) {
            seen.lacked->release(seen.who);
            seen.lacked = nullptr;
        }
    }

    void begin_wait_if_short(record &seen)
    {
        plain_channel *channel = seen.lacked ? nullptr : awaited_channel(*seen.alive);
        if (!channel)
            return;
        seen.lacked = channel->lacking(*inside_process::event(*seen.alive), [this](const process *sought) {
            for (const auto &entry : records_)
                if (entry.second.alive == sought)
                    return actor_of(*entry.second.alive);
            return actor_ptr();
        });
        seen.lacked_mark = mark_of(*seen.alive);
        if (seen.lacked)
            seen.lacked->block(seen.who = actor_of(*seen.alive));
    }

    static wait_mark mark_of(const process &which)
    {
        const sc_core::sc_event *event = inside_process::event(which);
        return wait_mark{inside_process::trigger(which), event,
                         stamp_of(event) + stamp_of(inside_process::timeout(which))};
    }

    static uint64_t stamp_of(const sc_core::sc_event *event)
    {
        return event ? shared<cycle_hook>().stamp_of(*event) : 0;
    }

    void show_trigger(record &seen, process &which)
    {
        uint64_t stamp = 0;
        for (const sc_core::sc_event *event : inside_process::sensitivity(which))
            stamp += stamp_of(event);
        if (seen.is_sensitive && stamp != seen.sensitivity_stamp)
            activity_of(seen).instant("triggered");
        seen.sensitivity_stamp = stamp;
        seen.is_sensitive =
            inside_process::trigger(which) == process::STATIC && !inside_process::is_disabled(which);
    }

    void show_wait(record &seen)
    {
        const wait_mark mark = mark_of(*seen.alive);
        const process::trigger_t trigger = std::get<0>(mark);
        if (mark == seen.mark)
            return;
        seen.mark = mark;
        simtrack_state(seen.activity, nullptr);
        if (trigger != process::STATIC)
            activity_of(seen).state(
                trigger == process::TIMEOUT ? "delay" : "waits for " + name_of(trigger, std::get<1>(mark)));
    }

    std::string name_of(process::trigger_t trigger, const sc_core::sc_event *event) const
    {
        if (trigger == process::OR_LIST || trigger == process::OR_LIST_TIMEOUT)
            return "any of several events";
        if (trigger == process::AND_LIST || trigger == process::AND_LIST_TIMEOUT)
            return "all of several events";
        auto known = events_.find(event);
        if (known != events_.end())
            return known->second.name;
        const bool has_name = event && event->in_hierarchy() && !std::strstr(event->name(), "$$$$");
        /* An event of a process is named after it, and each spawned one would add a name. */
        return !has_name                                                   ? "an event"
               : dynamic_cast<const process *>(event->get_parent_object()) ? event->basename()
                                                                           : event->name();
    }

    lane activity_of(record &seen)
    {
        if (!seen.activity.get()) {
            seen.who = actor_of(*seen.alive);
            lane &kept = lanes_[seen.who->place()];
            if (!kept.get())
                kept = seen.who->place().new_lane("process");
            seen.activity = kept;
        }
        return seen.activity;
    }

    std::unordered_map<const sc_core::sc_event *, known_event> events_;
    std::vector<std::unique_ptr<plain_channel>> channels_;
    std::vector<sc_core::sc_process_handle> roots_;
    std::size_t top_level_count_ = SIZE_MAX;
    std::map<int, record> records_; /* by id */
    uint64_t round_ = 0;
    std::unordered_map<const simtrack_entity *, lane> lanes_; /* spawned processes take turns in an entity */
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
