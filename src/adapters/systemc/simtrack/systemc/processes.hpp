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
    /** Names one of the kernel's events. @p channel is its owner, if that is watched. */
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
        shared<cycle_hook>().add(cycle_hook::before_time_step, [this] {
            for (const auto &channel : channels_)
                channel->settle();
        });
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
        std::string state; /* for its lane, when the tick ends */
        bool has_new_state = false;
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
                if (seen.is_shown)
                    open_lane(seen, which);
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
        /* All ends come first, or a lock's new owner would still seem to wait for it. */
        for (auto &entry : records_)
            note_change(entry.second);
        for (auto &entry : records_)
            begin_wait_if_short(entry.second);
    }

    void note_change(record &seen)
    {
        if (seen.is_shown)
            show_trigger(seen, *seen.alive);
        const wait_mark mark = mark_of(*seen.alive);
        if (mark == seen.mark)
            return;
        seen.mark = mark;
        if (seen.lacked)
            seen.lacked->release(seen.who);
        seen.lacked = nullptr;
        if (plain_channel *channel = awaited_channel(*seen.alive))
            channel->note_waiter(*seen.alive, *std::get<1>(mark));
        if (seen.is_shown)
            show_wait(seen);
    }

    /* A wait with a timeout has a way out, and says nothing of the channel. */
    plain_channel *awaited_channel(const process &which) const
    {
        if (inside_process::trigger(which) != process::EVENT)
            return nullptr;
        auto known = events_.find(inside_process::event(which));
        return known == events_.end() ? nullptr : known->second.channel;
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

    static void show_trigger(record &seen, process &which)
    {
        uint64_t stamp = 0;
        for (const sc_core::sc_event *event : inside_process::sensitivity(which))
            stamp += stamp_of(event);
        if (seen.is_sensitive && stamp != seen.sensitivity_stamp)
            seen.activity.instant("triggered");
        seen.sensitivity_stamp = stamp;
        seen.is_sensitive =
            inside_process::trigger(which) == process::STATIC && !inside_process::is_disabled(which);
    }

    /* Only the last wait of a tick is shown, since the others last no time. */
    void show_wait(record &seen)
    {
        seen.state = name_of(seen.mark);
        seen.has_new_state = true;
        if (is_on_agenda_)
            return;
        is_on_agenda_ = true;
        kernel().agenda.emplace(tick(), [this] {
            is_on_agenda_ = false;
            for (auto &entry : records_) {
                record &changed = entry.second;
                if (changed.has_new_state)
                    simtrack_state(changed.activity, nullptr);
                if (changed.has_new_state && !changed.state.empty())
                    changed.activity.state(changed.state);
                changed.has_new_state = false;
            }
        });
    }

    std::string name_of(const wait_mark &mark) const
    {
        switch (std::get<0>(mark)) {
        case process::STATIC:
            return "";
        case process::TIMEOUT:
            return "delay";
        case process::OR_LIST:
        case process::OR_LIST_TIMEOUT:
            return "waits for any of several events";
        case process::AND_LIST:
        case process::AND_LIST_TIMEOUT:
            return "waits for all of several events";
        default:
            return ("waits for " + name_of(std::get<1>(mark))).substr(0, SIMTRACK_MAX_NAME);
        }
    }

    std::string name_of(const sc_core::sc_event *event) const
    {
        auto known = events_.find(event);
        if (known != events_.end())
            return known->second.name;
        if (!event || !event->in_hierarchy() || std::strstr(event->name(), "$$$$"))
            return "an event";
        /* An event of a process is named after it, and each spawned one would add a name. */
        return dynamic_cast<const process *>(event->get_parent_object()) ? event->basename() : event->name();
    }

    void open_lane(record &seen, process &which)
    {
        seen.who = actor_of(which);
        lane &kept = lanes_[seen.who->place()];
        if (!kept.get())
            kept = seen.who->place().new_lane("process");
        seen.activity = kept;
        show_trigger(seen, which);
    }

    std::unordered_map<const sc_core::sc_event *, known_event> events_;
    std::vector<std::unique_ptr<plain_channel>> channels_;
    std::vector<sc_core::sc_process_handle> roots_;
    std::size_t top_level_count_ = SIZE_MAX;
    std::map<int, record> records_; /* by id */
    uint64_t round_ = 0;
    bool is_on_agenda_ = false;
    std::unordered_map<const simtrack_entity *, lane> lanes_; /* spawned processes take turns in an entity */
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
