/* Part of simtrack_dpi.cpp: what simtrack_channel and simtrack_fifo make of each clock edge. */
#ifndef SIMTRACK_WATCHERS_HPP
#define SIMTRACK_WATCHERS_HPP

#include <simtrack.hpp>

#include <deque>

namespace simtrack
{
namespace detail
{

class watcher
{
public:
    watcher(simtrack::entity place, int width) : place_(place), bytes_(static_cast<uint64_t>(width + 7) / 8)
    {
    }
    virtual ~watcher() = default;

    virtual void reset() = 0;
    /** valid and ready, or push and pop. */
    virtual void edge(bool first, bool second, uint64_t data) = 0;

protected:
    object admit(const char *kind, uint64_t data) const
    {
        object item = place_.on() ? place_.new_object(kind, bytes_) : SIMTRACK_NO_OBJECT;
        place_.object_arg(item, simtrack_arg_hex("data", data));
        place_.enter(item);
        return item;
    }

    void dismiss(object item, bool delivered) const
    {
        place_.exit(item);
        if (delivered)
            place_.end_object(item);
        else
            place_.drop_object(item);
    }

    simtrack::entity place_;

private:
    uint64_t bytes_;
};

/** Who waits for whom while a channel is stalled. */
struct stall {
    simtrack::entity sender, receiver;
    std::string reason;
};

/** A beat stays from the first edge that offers it to the edge that takes it. */
class channel_watcher : public watcher
{
public:
    channel_watcher(simtrack::entity place, int width, stall when_stalled)
        : watcher(place, width), stall_(std::move(when_stalled)), transfers_(place.new_monitor("transfers"))
    {
        transfers_.value(0);
    }

    void reset() override
    {
        edge(false, false, 0);
    }

    void edge(bool valid, bool ready, uint64_t data) override
    {
        bool stalls = valid && !ready;
        if (valid && !is_stalled_)
            beat_ = admit("beat", data);
        if (stalls && !is_stalled_)
            wait_ = stall_.sender.wait_begin(SIMTRACK_WAIT_STALLED, {stall_.receiver}, stall_.reason);
        if (!stalls && is_stalled_)
            stall_.sender.wait_end(wait_);
        if (!stalls && (valid || is_stalled_))
            dismiss(beat_, valid);
        if (valid && ready)
            transfers_.add();
        is_stalled_ = stalls;
    }

private:
    stall stall_;
    simtrack_wait wait_ = 0;
    simtrack::monitor transfers_;
    object beat_ = SIMTRACK_NO_OBJECT;
    bool is_stalled_ = false;
};

class fifo_watcher : public watcher
{
public:
    fifo_watcher(simtrack::entity place, int width, int depth)
        : watcher(place, width), depth_(depth > 0 ? static_cast<size_t>(depth) : SIZE_MAX)
    {
        if (depth > 0)
            place_.capacity(depth_);
    }

    void reset() override
    {
        while (!entries_.empty())
            remove_oldest(false);
    }

    /** A full FIFO may take an entry as it gives one, and an empty one may pass it straight through. */
    void edge(bool push, bool pop, uint64_t data) override
    {
        bool pops_first = pop && !entries_.empty();
        if (pops_first)
            remove_oldest(true);
        if (push && entries_.size() == depth_)
            warn_once(has_overflowed_, "a push while it is full is not recorded; is DEPTH right?");
        else if (push)
            entries_.push_back(admit("entry", data));
        if (pop && entries_.empty() && !pops_first)
            warn_once(has_underflowed_, "a pop while it is empty is not recorded");
        else if (pop && !pops_first)
            remove_oldest(true);
    }

private:
    void remove_oldest(bool delivered)
    {
        dismiss(entries_.front(), delivered);
        entries_.pop_front();
    }

    void warn_once(bool &has_warned, const char *problem) const
    {
        if (!has_warned)
            SIMTRACK_WARN(place_, "%s (said only once)", problem);
        has_warned = true;
    }

    size_t depth_;
    std::deque<object> entries_;
    bool has_overflowed_ = false, has_underflowed_ = false;
};

} // namespace detail
} // namespace simtrack

#endif
