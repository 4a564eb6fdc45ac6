/* Part of <simtrack/systemc.hpp>: a mutex and a semaphore that record who waits for whom. */
#ifndef SIMTRACK_SYSTEMC_LOCKS_HPP
#define SIMTRACK_SYSTEMC_LOCKS_HPP

#include <simtrack/systemc/waits.hpp>

namespace simtrack
{
namespace systemc
{
namespace detail
{

inline void attach_lock(shortage &units, const sc_core::sc_mutex &lock)
{
    units.attach(entity_of(lock), SIMTRACK_WAIT_STALLED, lock.basename(), "locked");
}

/** A semaphore that starts with nothing to take signals work, so a wait for it is starvation. */
inline void attach_lock(shortage &units, const sc_core::sc_semaphore &lock, int initial)
{
    units.attach(entity_of(lock), initial > 0 ? SIMTRACK_WAIT_STALLED : SIMTRACK_WAIT_STARVED,
                 lock.basename(), initial > 0 ? "taken" : "not posted");
}

} // namespace detail

/* The kernel tells neither class of its phases, and either may be made before the tracker. So each attaches
 * when it is first used. */

/** A drop-in sc_core::sc_mutex. */
class mutex : public sc_core::sc_mutex, public detail::mirrored_channel
{
public:
    mutex() = default;
    explicit mutex(const char *name) : sc_mutex(name) {}

    int lock() override
    {
        while (!take())
            units_.wait(user(), m_free);
        return 0;
    }

    int trylock() override
    {
        if (take())
            return 0;
        units_.refuse(user());
        return -1;
    }

    int unlock() override
    {
        if (sc_mutex::unlock() != 0)
            return -1;
        simtrack_set_occupancy(entity_, 0);
        units_.release_all();
        units_.clear_holders();
        return 0;
    }

private:
    detail::actor_ptr user()
    {
        if (detail::is_open() && !entity_.get()) {
            entity_ = entity_of(*this);
            entity_.capacity(1);
            detail::attach_lock(units_, *this);
        }
        return detail::running_actor(entity_);
    }

    bool take()
    {
        if (sc_mutex::trylock() != 0)
            return false;
        const detail::actor_ptr who = user();
        detail::shortage::note_progress(who);
        units_.set_holder(who);
        simtrack_set_occupancy(entity_, in_use());
        return true;
    }

    entity entity_;
    detail::shortage units_;
};

/** A drop-in sc_core::sc_semaphore. */
class semaphore : public sc_core::sc_semaphore, public detail::mirrored_channel
{
public:
    explicit semaphore(int value) : sc_semaphore(value), initial_(value) {}
    semaphore(const char *name, int value) : sc_semaphore(name, value), initial_(value) {}

    int wait() override
    {
        while (!take())
            units_.wait(user(), m_free);
        return 0;
    }

    int trywait() override
    {
        if (take())
            return 0;
        units_.refuse(user());
        return -1;
    }

    int post() override
    {
        const int status = sc_semaphore::post();
        const detail::actor_ptr who = user();
        record_value();
        units_.release_all();
        if (who && !units_.remove_holder(who)) {
            takers_give_back_ = false;
            units_.clear_holders();
            units_.note_supplier(who);
        }
        return status;
    }

private:
    detail::actor_ptr user()
    {
        if (detail::is_open() && !entity_.get()) {
            entity_ = entity_of(*this);
            if (initial_ > 0)
                entity_.capacity(static_cast<uint64_t>(initial_));
            detail::attach_lock(units_, *this, initial_);
        }
        return detail::running_actor(entity_);
    }

    bool take()
    {
        if (sc_semaphore::trywait() != 0)
            return false;
        const detail::actor_ptr who = user();
        detail::shortage::note_progress(who);
        if (takers_give_back_)
            units_.add_holder(who);
        record_value();
        return true;
    }

    void record_value() const
    {
        const int held = initial_ > 0 ? initial_ - get_value() : get_value();
        simtrack_set_occupancy(entity_, static_cast<uint64_t>(std::max(held, 0)));
    }

    int initial_;
    bool takers_give_back_ = initial_ > 0; /* until one that took nothing posts, as with credits */
    entity entity_;
    detail::shortage units_;
};

} // namespace systemc
} // namespace simtrack

#endif
