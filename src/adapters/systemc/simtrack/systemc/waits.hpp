/* Part of <simtrack/systemc.hpp>: who waits at a channel, and for whom. A process has one wait at a time. */
#ifndef SIMTRACK_SYSTEMC_WAITS_HPP
#define SIMTRACK_SYSTEMC_WAITS_HPP

#include <simtrack/systemc/actors.hpp>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** Those whose last try failed, by id. */
struct try_state {
    std::map<int, actor_ptr> trying;
    bool is_hooked = false;
    bool has_future = true; /* as it stood before the modules, and their clocks, were destroyed */
};

/** Something that a channel can run out of: room, items, a lock. A call about a NULL actor does nothing. */
class shortage
{
public:
    shortage() = default;
    shortage(const shortage &) = delete;

    /* Modules go before the tracker does, so their waits must stay open for the verdict. */
    ~shortage()
    {
        for (const actor_ptr &waiter : waiters_) {
            if (kernel_clock::catch_up())
                begin_wait(*waiter);
            strike_from(waiter->wants);
        }
        clear_holders();
    }

    /** @p supplier, which may be off, is charged until a process has supplied. */
    void attach(entity channel, simtrack_wait_kind kind, const std::string &name, const char *state,
                entity supplier = entity())
    {
        channel_ = channel;
        kind_ = kind;
        reason_ = name + " " + state;
        hold_name_ = "holding " + name;
        bound_supplier_ = supplier;
    }

    /** Two that live are enough to know that there are several. */
    void note_supplier(const actor_ptr &who)
    {
        if (!who || who == suppliers_[0] || who == suppliers_[1])
            return;
        if (!suppliers_[0] || suppliers_[0]->has_ended())
            suppliers_[0] = who;
        else if (!suppliers_[1] || suppliers_[1]->has_ended())
            suppliers_[1] = who;
        else
            return;
        restate_waiters();
    }

    /** While there are holders, they are charged and the suppliers are not. */
    void add_holder(const actor_ptr &who)
    {
        if (!who)
            return;
        holders_.push_back(who);
        who->wants.holds.push_back(this);
        restate_waiters();
    }

    bool remove_holder(const actor_ptr &who)
    {
        auto found = std::find(holders_.begin(), holders_.end(), who);
        if (found == holders_.end())
            return false;
        std::vector<shortage *> &holds = who->wants.holds;
        holds.erase(std::find(holds.begin(), holds.end(), this));
        holders_.erase(found);
        return true;
    }

    void clear_holders()
    {
        while (!holders_.empty())
            remove_holder(actor_ptr(holders_.front()));
    }

    void set_holder(const actor_ptr &who)
    {
        if (holders_.size() == 1 && holders_[0] == who)
            return;
        clear_holders();
        add_holder(who);
    }

    /** Suspends the running process until @p event, through a kill or a reset too. */
    void wait(const actor_ptr &who, const sc_core::sc_event &event)
    {
        struct scope {
            actor *waiter;
            ~scope()
            {
                if (waiter)
                    stop_waiting(*waiter);
            }
        } blocked{who.get()};
        block(who);
        sc_core::wait(event);
    }

    void block(const actor_ptr &who)
    {
        if (!who || (!who->wants.is_try && find_in(who->wants)))
            return;
        give_up(*who);
        enlist(who);
        begin_wait(*who);
        tell_followers(*who);
    }

    /** A call that does not block has failed. One that has work, or has just had some, is not starved. */
    void refuse(const actor_ptr &who)
    {
        if (!who)
            return;
        want &wants = who->wants;
        if (!wants.is_try || (kind_ == SIMTRACK_WAIT_STALLED && !is_stalled(wants)))
            give_up(*who);
        if (kind_ == SIMTRACK_WAIT_STARVED && (wants.last_moved == tick() || is_stalled(wants)))
            return;
        if (want::lack *known = find_in(wants)) {
            wants.was_retried |= known->last_tried != tick();
            known->last_tried = tick();
            return;
        }
        wants.is_try = true;
        enlist(who);
        keep_an_eye_on(who);
        restate(who);
        tell_followers(*who);
    }

    /** A call has succeeded, so its process has moved on from what it failed at before this tick. */
    static void note_progress(const actor_ptr &who)
    {
        if (!who)
            return;
        want &wants = who->wants;
        wants.last_moved = tick();
        wants.was_retried = false;
        for (std::size_t i = wants.lacks.size(); i-- > 0;) {
            const want::lack lack = wants.lacks[i];
            if (!wants.is_try || lack.last_tried != tick() || lack.what->kind_ == SIMTRACK_WAIT_STARVED)
                lack.what->release(who);
        }
    }

    void release(const actor_ptr &who)
    {
        if (!who || !find_in(who->wants))
            return;
        strike_off(*who);
        strike_from(who->wants);
        restate(who);
        tell_followers(*who);
    }

    /** They wake later. A run that stopped in between would seem to be deadlocked. */
    void release_all()
    {
        if (waiters_.empty())
            return;
        kernel_clock::catch_up();
        std::vector<actor_ptr> released;
        released.swap(waiters_);
        for (const actor_ptr &waiter : released) {
            strike_from(waiter->wants);
            if (kind_ == SIMTRACK_WAIT_STARVED)
                give_up(*waiter);
            restate(waiter);
        }
        for (const actor_ptr &waiter : released)
            tell_followers(*waiter);
    }

    /** One failure does not show that a process is stuck, unless nothing will ever run again. */
    static void forget_single_tries()
    {
        const try_state &state = shared<try_state>();
        const bool may_go_on = state.has_future || sc_core::sc_get_status() == sc_core::SC_STOPPED;
        for (const auto &entry : state.trying) {
            actor &trier = *entry.second;
            if (trier.wants.is_try && ((may_go_on && !trier.wants.was_retried) || trier.has_ended()))
                give_up(trier);
        }
    }

private:
    static bool is_stalled(const want &wants)
    {
        return !wants.lacks.empty() && wants.lacks[0].what->kind_ == SIMTRACK_WAIT_STALLED;
    }

    want::lack *find_in(want &wants) const
    {
        for (want::lack &lack : wants.lacks)
            if (lack.what == this)
                return &lack;
        return nullptr;
    }

    void strike_from(want &wants) const
    {
        wants.lacks.erase(wants.lacks.begin() + (find_in(wants) - wants.lacks.data()));
    }

    void strike_off(const actor &who)
    {
        waiters_.erase(std::find_if(waiters_.begin(), waiters_.end(),
                                    [&who](const actor_ptr &waiter) { return waiter.get() == &who; }));
    }

    void enlist(const actor_ptr &who)
    {
        waiters_.push_back(who);
        who->wants.lacks.push_back({this, tick()});
    }

    static void give_up(actor &who)
    {
        end_wait(who);
        who.wants.is_try = who.wants.was_retried = false;
        for (const want::lack &lack : who.wants.lacks)
            lack.what->strike_off(who);
        who.wants.lacks.clear();
    }

    static void stop_waiting(actor &who)
    {
        give_up(who);
        tell_followers(who);
    }

    static void tell_followers(actor &who)
    {
        if (who.wants.is_known_to_wait != who.wants.lacks.empty())
            return;
        who.wants.is_known_to_wait = !who.wants.lacks.empty();
        for (shortage *held : who.wants.holds)
            held->restate_waiters();
    }

    /* A process that ends after a failure calls nothing to say so. */
    static void keep_an_eye_on(const actor_ptr &who)
    {
        try_state &state = shared<try_state>();
        state.trying.emplace(who->id(), who);
        if (state.is_hooked)
            return;
        state.is_hooked = true;
        shared<cycle_hook>().add(cycle_hook::after_delta, [&state] {
            state.has_future = sc_core::sc_pending_activity_at_future_time();
        });
        shared<cycle_hook>().add(cycle_hook::before_time_step, [&state] {
            for (auto entry = state.trying.begin(); entry != state.trying.end();) {
                actor &trier = *entry->second;
                if (trier.wants.is_try && !trier.wants.lacks.empty() && trier.has_ended())
                    stop_waiting(trier);
                const bool goes_on = trier.wants.is_try && !trier.wants.lacks.empty();
                entry = goes_on ? std::next(entry) : state.trying.erase(entry);
            }
        });
    }

    void restate_waiters()
    {
        for (const actor_ptr &waiter : waiters_)
            restate(waiter);
    }

    /* A try waits for the end of the tick, by when the process has tried all that it will. */
    static void restate(const actor_ptr &who)
    {
        want &wants = who->wants;
        end_wait(*who);
        wants.was_retried = false;
        if (!wants.is_try) {
            begin_wait(*who);
        } else if (!wants.lacks.empty() && !wants.is_on_agenda && kernel_clock::catch_up()) {
            wants.is_on_agenda = true;
            kernel().agenda.emplace(tick(), [who] {
                who->wants.is_on_agenda = false;
                begin_wait(*who);
            });
        }
    }

    static void begin_wait(actor &who)
    {
        want &wants = who.wants;
        if (wants.open || wants.lacks.empty())
            return;
        std::vector<simtrack_entity *> causes;
        std::string reason;
        for (const want::lack &lack : wants.lacks) {
            lack.what->list_causes(who, causes);
            if (reason.size() + lack.what->reason_.size() < SIMTRACK_MAX_NAME / 8 || reason.empty())
                reason += (reason.empty() ? "" : ", ") + lack.what->reason_;
        }
        if (causes.size() > SIMTRACK_MAX_TARGETS)
            causes.assign(1, wants.lacks[0].what->channel_);
        wants.open = simtrack_wait_begin(who.place(), wants.lacks[0].what->kind_, causes.data(),
                                         causes.size(), reason.c_str());
    }

    static void end_wait(actor &who)
    {
        /* Catching up may begin the very wait that is to end. */
        if (kernel_clock::catch_up() && who.wants.open)
            who.place().wait_end(who.wants.open);
        who.wants.open = 0;
    }

    /* A holder at work is named by an entity below it. The statistics take an entity's earlier stall for the
     * cause of later waits on it, and among rivals for a lock would pass all blame back to the first. */
    void list_causes(actor &waiter, std::vector<simtrack_entity *> &causes)
    {
        bool is_held = false;
        auto add = [&causes](simtrack_entity *cause) {
            if (!std::count(causes.begin(), causes.end(), cause))
                causes.push_back(cause);
        };
        /* A holder that wants more is no way out: it may be spending credits that another gives back. */
        for (const actor_ptr &holder : holders_) {
            if (!find_in(holder->wants)) {
                add(holder->wants.is_known_to_wait ? holder->place() : holder->place().at(hold_name_));
                is_held = true;
            }
        }
        if (!is_held)
            add(supplier_for(waiter));
    }

    /* The channel itself if nobody is known, or if there are several. */
    entity supplier_for(actor &waiter)
    {
        if (suppliers_[1] && suppliers_[0]->has_ended())
            suppliers_[0] = std::move(suppliers_[1]);
        else if (suppliers_[1] && suppliers_[1]->has_ended())
            suppliers_[1] = nullptr;
        const entity supplier = suppliers_[0] ? suppliers_[0]->successor() : bound_supplier_;
        const bool blocks_itself = suppliers_[0].get() == &waiter && !waiter.wants.is_try;
        const bool is_another = supplier.get() && supplier.get() != waiter.place().get();
        return !suppliers_[1] && (is_another || blocks_itself) ? supplier : channel_;
    }

    entity channel_, bound_supplier_;
    simtrack_wait_kind kind_ = SIMTRACK_WAIT_STALLED;
    std::string reason_, hold_name_;
    actor_ptr suppliers_[2];
    std::vector<actor_ptr> holders_, waiters_;
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
