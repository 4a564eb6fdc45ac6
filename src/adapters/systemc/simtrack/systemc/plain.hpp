/* Part of <simtrack/systemc.hpp>: the kernel's own FIFOs and locks, seen from outside between delta cycles.
 */
#ifndef SIMTRACK_SYSTEMC_PLAIN_HPP
#define SIMTRACK_SYSTEMC_PLAIN_HPP

#include <simtrack/systemc/locks.hpp>
#include <simtrack/systemc/queues.hpp>

namespace simtrack
{
namespace systemc
{
namespace detail
{

class plain_channel
{
public:
    using finder = std::function<actor_ptr(const process *)>; /* gives NULL for one that has ended */

    virtual ~plain_channel() = default;

    virtual void after_delta() {}
    /** Comes after the delta notifications, before time moves on. */
    virtual void settle() {}
    /** @p who waits for one of its events, perhaps only until the next delta cycle. */
    virtual void note_waiter(process & /* who */, const sc_core::sc_event & /* event */) {}
    /** What a process lacks that waits for @p event, or NULL if there is enough. */
    virtual shortage *lacking(const sc_core::sc_event &event, const finder &find) = 0;
};

class plain_fifo : public plain_channel
{
public:
    plain_fifo(const sc_core::sc_prim_channel &fifo, fifo_viewer view)
        : fifo_(fifo), view_(view), last_(view(fifo))
    {
        record_.attach(fifo, last_);
    }

    /* The reads come first: within a delta cycle they make no room for the writes, so no peak is lost. */
    void after_delta() override
    {
        settle();
        const fifo_view now = view_(fifo_);
        record_.set_capacity(now.capacity);
        const int reads = count_reads(now), writes = now.held - last_.held + reads;
        if (reads) {
            record_.set_held(last_.held - reads);
            record_.room.release_all();
        }
        if (writes) {
            record_.set_held(now.held);
            record_.items.release_all();
        }
        last_ = now;
    }

    void note_waiter(process &who, const sc_core::sc_event &event) override
    {
        (&event == last_.read ? record_.items : record_.room).note_supplier(actor_of(who));
    }

    shortage *lacking(const sc_core::sc_event &event, const finder &) override
    {
        if (&event == last_.read)
            return last_.capacity >= 0 && last_.held >= last_.capacity ? &record_.room : nullptr;
        return last_.held == 0 ? &record_.items : nullptr;
    }

    /* The event of a read comes after the delta cycle, and tells what the ring could not. */
    void settle() override
    {
        if (!doubtful_reads_ && !uncounted_at_most_)
            return;
        if (shared<cycle_hook>().stamp_of(*last_.read) != read_stamp_) {
            record_.set_held(last_.held - doubtful_reads_);
            record_.set_held(last_.held);
            if (uncounted_at_most_)
                std::fprintf(
                    stderr,
                    "simtrack: %s grew while it was read, so its counts may be low by %d; those of a "
                    "simtrack::systemc::tlm_fifo are exact\n",
                    fifo_.name(), uncounted_at_most_);
        }
        doubtful_reads_ = uncounted_at_most_ = 0;
    }

private:
    int count_reads(const fifo_view &now)
    {
        const bool has_grown = now.slots != last_.slots;
        const int turned = has_grown ? 0 : static_cast<int>(now.head - last_.head);
        int reads = turned < 0 ? turned + now.slots : turned;
        /* A full ring that is read to its end has its head where it was. */
        if (reads == 0 && now.held < last_.held)
            reads = has_grown ? last_.held - now.held : last_.held;
        const bool may_refill = now.capacity < 0 || now.capacity > last_.slots;
        /* Raising the capacity fires the event of a read too. */
        if (reads == 0 && may_refill && now.capacity == last_.capacity &&
            (has_grown || last_.held == last_.slots)) {
            doubtful_reads_ = has_grown ? std::min(last_.held, 1) : last_.held;
        }
        read_stamp_ = shared<cycle_hook>().stamp_of(*now.read);
        uncounted_at_most_ = has_grown ? last_.held - reads - doubtful_reads_ : 0;
        return reads;
    }

    const sc_core::sc_prim_channel &fifo_;
    fifo_viewer view_;
    fifo_view last_;
    queue_record record_;
    int doubtful_reads_ = 0, uncounted_at_most_ = 0;
    uint64_t read_stamp_ = 0;
};

template <class Lock> class plain_lock : public plain_channel
{
public:
    explicit plain_lock(const Lock &lock) : lock_(&lock), name_(lock.name()), record_(lock)
    {
        record_.attach();
    }

    /* A lock may be destroyed during the simulation, and another event take its address. */
    shortage *lacking(const sc_core::sc_event &, const finder &find) override
    {
        const bool exists = dynamic_cast<const Lock *>(sc_core::sc_find_object(name_.c_str())) == lock_;
        return exists && is_taken(*lock_, find) ? &record_.units : nullptr;
    }

private:
    bool is_taken(const sc_core::sc_mutex &lock, const finder &find)
    {
        const process *owner = inside_mutex::owner(lock);
        if (owner)
            record_.units.set_holder(find(owner));
        return owner != nullptr;
    }

    static bool is_taken(const sc_core::sc_semaphore &lock, const finder &)
    {
        return lock.get_value() <= 0;
    }

    const Lock *lock_;
    std::string name_;
    lock_record record_;
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
