/* Part of <simtrack/systemc.hpp>: decides which sightings of a TLM payload are one transaction.
 * Nothing is attached to the payload, so a model sees it exactly as it would without probes. */
#ifndef SIMTRACK_SYSTEMC_JOURNEYS_HPP
#define SIMTRACK_SYSTEMC_JOURNEYS_HPP

#include <simtrack/systemc/kernel.hpp>
#include <tlm>

#include <algorithm>
#include <memory>
#include <tuple>

namespace simtrack
{
namespace systemc
{
namespace detail
{

using payload = tlm::tlm_generic_payload;

struct journey {
    object id;
    unsigned passages; /* that are not finished */
    bool dropped;
};

/** A payload is one transaction until the first probe that saw it sees the response. A pool cannot have
 * it back before then, so a pointer that is used again never joins an old journey. */
struct journey_state {
    std::unordered_map<const payload *, std::shared_ptr<journey>> unanswered;
};

inline const char *command_of(const payload &transaction)
{
    if (transaction.is_read())
        return "read";
    return transaction.is_write() ? "write" : "ignore";
}

/** One transaction's stay in one probe. It never reads the payload unasked: that may have been freed. */
class passage
{
public:
    passage(entity place, const payload &transaction, uint64_t begin)
        : place_(place), payload_(&transaction), latest_(begin)
    {
        std::shared_ptr<journey> &current = shared<journey_state>().unanswered[payload_];
        is_first_ = !current;
        if (is_first_)
            current = std::make_shared<journey>(journey{new_object(transaction, begin), 0, false});
        journey_ = current;
        journey_->passages++;
        simtrack_enter_at(place_, id(), begin);
    }

    passage(const passage &) = delete;
    passage &operator=(const passage &) = delete;

    object id() const
    {
        return journey_->id;
    }

    bool answered() const
    {
        return answered_;
    }

    /** A model may annotate a phase to before the one it follows. The trace keeps them in order. */
    uint64_t advance(uint64_t to)
    {
        return latest_ = std::max(latest_, to);
    }

    void answer(const payload &transaction)
    {
        if (answered_)
            return;
        place_.object_arg(id(), simtrack_arg_string("response", transaction.get_response_string().c_str()));
        answered_ = true;
        if (is_first_)
            let_none_join();
    }

    /** With no response, the transaction is dropped. */
    void finish(uint64_t end)
    {
        if (!answered_) {
            journey_->dropped = true;
            let_none_join();
        }
        simtrack_exit_at(place_, id(), std::max(advance(end), tick()));
        if (--journey_->passages > 0)
            return;
        if (journey_->dropped)
            place_.drop_object(id());
        else
            place_.end_object(id());
    }

private:
    object new_object(const payload &transaction, uint64_t begin) const
    {
        const char *command = command_of(transaction);
        object made = simtrack_object_new_at(place_, command, transaction.get_data_length(), begin);
        place_.object_arg(made, simtrack_arg_string("command", command));
        place_.object_arg(made, simtrack_arg_hex("address", transaction.get_address()));
        place_.object_arg(made, simtrack_arg_uint("length", transaction.get_data_length()));
        return made;
    }

    void let_none_join() const
    {
        auto &unanswered = shared<journey_state>().unanswered;
        auto found = unanswered.find(payload_);
        if (found != unanswered.end() && found->second == journey_)
            unanswered.erase(found);
    }

    entity place_;
    const payload *payload_;
    std::shared_ptr<journey> journey_;
    uint64_t latest_;
    bool is_first_;
    bool answered_ = false;
};

/** An initiator's wait for END_REQ. Either end may be annotated to lie ahead of the kernel's time. */
class request_wait
{
public:
    request_wait(entity initiator, entity target, uint64_t begin) : state_(std::make_shared<state>())
    {
        const std::shared_ptr<state> wait = state_;
        wait->initiator = initiator;
        entry_ = kernel().agenda.emplace(begin, [wait, target, begin] {
            wait->is_on_agenda = false;
            if (begin <= tick())
                wait->open = wait->initiator.wait_begin(SIMTRACK_WAIT_STALLED, {target}, "END_REQ");
        });
    }

    void end(uint64_t when) const
    {
        const std::shared_ptr<state> wait = state_;
        if (!kernel_clock::catch_up())
            return;
        if (wait->is_on_agenda && when <= entry_->first)
            kernel().agenda.erase(entry_);
        else
            kernel().agenda.emplace(when, [wait] { wait->initiator.wait_end(wait->open); });
    }

private:
    struct state {
        entity initiator;
        simtrack_wait open = 0;
        bool is_on_agenda = true;
    };

    std::shared_ptr<state> state_;
    decltype(kernel_state::agenda)::iterator entry_;
};

/** Follows the non-blocking transactions in one probe through their phases. */
class phase_follower
{
public:
    /** While a request is not accepted, @p initiator waits on @p target. */
    void attach(entity place, entity initiator, entity target)
    {
        place_ = place;
        initiator_ = initiator;
        target_ = target;
        phases_ = place.new_lane("phases");
    }

    /** Call it before passing a call on. Returns the transaction's serial number here, or 0. */
    uint64_t called(const payload &transaction, const tlm::tlm_phase &phase, uint64_t when)
    {
        if (phase == tlm::BEGIN_REQ)
            return begin(transaction, when);
        auto found = open_.find(&transaction);
        if (found == open_.end())
            return 0;
        uint64_t serial = found->second.serial;
        if (phase == tlm::END_RESP)
            complete(found, when);
        else
            step(found->second, transaction, phase, when);
        return serial;
    }

    /** During the call the transaction may have ended, and its payload have begun another. */
    void returned(uint64_t serial, const payload &transaction, tlm::tlm_sync_enum status,
                  const tlm::tlm_phase &phase, uint64_t when)
    {
        auto found = open_.find(&transaction);
        if (status == tlm::TLM_ACCEPTED || found == open_.end() || found->second.serial != serial)
            return;
        if (status == tlm::TLM_COMPLETED || phase == tlm::END_RESP) {
            found->second.stay.answer(transaction);
            complete(found, when);
        } else {
            step(found->second, transaction, phase, when);
        }
    }

private:
    struct progress {
        progress(const phase_follower &owner, const payload &transaction, uint64_t when, uint64_t number)
            : stay(owner.place_, transaction, when), wait(owner.initiator_, owner.target_, when),
              serial(number), address(transaction.get_address()), since(when)
        {
        }

        passage stay;
        request_wait wait;
        uint64_t serial;
        uint64_t address; /* as this probe saw it; an interconnect may change it */
        const char *handshake = "request";
        bool is_accepted = false;
        uint64_t since;
    };
    using table = std::unordered_map<const payload *, progress>;

    uint64_t begin(const payload &transaction, uint64_t when)
    {
        auto stale = open_.find(&transaction);
        if (stale != open_.end())
            complete(stale, tick());
        open_.emplace(std::piecewise_construct, std::forward_as_tuple(&transaction),
                      std::forward_as_tuple(*this, transaction, when, ++serials_));
        return serials_;
    }

    void step(progress &open, const payload &transaction, const tlm::tlm_phase &phase, uint64_t when)
    {
        if (phase == tlm::END_REQ && !open.stay.answered()) {
            end_handshake(open, when);
        } else if (phase == tlm::BEGIN_RESP && !open.stay.answered()) {
            end_handshake(open, when);
            open.stay.answer(transaction);
            open.handshake = "response";
            open.since = open.stay.advance(when);
        } else if (phase > tlm::END_RESP) {
            phases_.span(phase.get_name(), when, when, {}, open.stay.id());
        }
    }

    void end_handshake(progress &open, uint64_t when)
    {
        if (open.handshake)
            phases_.span(open.handshake, open.since, open.stay.advance(when),
                         {simtrack_arg_hex("address", open.address)}, open.stay.id());
        if (!open.is_accepted)
            open.wait.end(open.stay.advance(when));
        open.is_accepted = true;
        open.handshake = nullptr;
    }

    void complete(table::iterator found, uint64_t when)
    {
        end_handshake(found->second, when);
        found->second.stay.finish(when);
        open_.erase(found);
    }

    entity place_, initiator_, target_;
    lane phases_;
    table open_;
    uint64_t serials_ = 0;
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
