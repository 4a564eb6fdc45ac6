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

/** What is recorded of a mutex or a semaphore, tracked or plain. */
class lock_record
{
public:
    explicit lock_record(const sc_core::sc_mutex &lock) : lock_(lock), initial_(1), state_("locked") {}

    explicit lock_record(const sc_core::sc_semaphore &lock)
        : lock_(lock), initial_(lock.get_value()), state_(is_signal() ? "not posted" : "taken")
    {
    }

    ~lock_record()
    {
        if (is_passing_)
            simtrack_entity_destroy(entity_);
    }

    /** One that starts with nothing to take signals work, so a wait for it is starvation. */
    bool is_signal() const
    {
        return initial_ <= 0;
    }

    /** A process may make a lock for each transaction. Those take turns in an entity of its module. */
    void attach()
    {
        is_passing_ = dynamic_cast<const process *>(lock_.get_parent_object()) != nullptr;
        std::string name = is_passing_ ? without_numbers(lock_.basename()) : lock_.basename();
        if (name.empty())
            name = lock_.kind();
        entity_ = is_passing_ ? entity(entity_or_root(enclosing_module(&lock_))).new_entity(name)
                              : entity_of(lock_);
        units.attach(entity_, is_signal() ? SIMTRACK_WAIT_STARVED : SIMTRACK_WAIT_STALLED, name, state_);
    }

    /** The running process. A lock hears of no phase, and may be older than the tracker, so it attaches here.
     */
    actor_ptr user()
    {
        if (is_open() && !entity_.get()) {
            attach();
            if (!is_signal())
                entity_.capacity(static_cast<uint64_t>(initial_));
        }
        return running_actor(entity_);
    }

    void set_available(int value) const
    {
        simtrack_set_occupancy(entity_,
                               static_cast<uint64_t>(std::max(is_signal() ? value : initial_ - value, 0)));
    }

    /** @p take tries once, and @p freed tells when to try again. */
    template <class Take> int acquire(const Take &take, const sc_core::sc_event &freed)
    {
        while (!take())
            units.wait(user(), freed);
        return 0;
    }

    int end_try(bool succeeded)
    {
        if (!succeeded)
            units.refuse(user());
        return succeeded ? 0 : -1;
    }

    shortage units;

private:
    const sc_core::sc_object &lock_;
    int initial_;
    const char *state_;
    entity entity_;
    bool is_passing_ = false;
};

} // namespace detail

/** A drop-in sc_core::sc_mutex. */
class mutex : public sc_core::sc_mutex, public detail::mirrored_channel
{
public:
    mutex() = default;
    explicit mutex(const char *name) : sc_mutex(name) {}

    int lock() override
    {
        return record_.acquire([this] { return take(); }, m_free);
    }

    int trylock() override
    {
        return record_.end_try(take());
    }

    int unlock() override
    {
        if (sc_mutex::unlock() != 0)
            return -1;
        record_.set_available(1);
        record_.units.release_all();
        record_.units.clear_holders();
        return 0;
    }

private:
    bool take()
    {
        if (sc_mutex::trylock() != 0)
            return false;
        const detail::actor_ptr who = record_.user();
        detail::shortage::note_progress(who);
        record_.units.set_holder(who);
        record_.set_available(!in_use());
        return true;
    }

    detail::lock_record record_{*this};
};

/** A drop-in sc_core::sc_semaphore. */
class semaphore : public sc_core::sc_semaphore, public detail::mirrored_channel
{
public:
    explicit semaphore(int value) : sc_semaphore(value) {}
    semaphore(const char *name, int value) : sc_semaphore(name, value) {}

    int wait() override
    {
        return record_.acquire([this] { return take(); }, m_free);
    }

    int trywait() override
    {
        return record_.end_try(take());
    }

    int post() override
    {
        const int status = sc_semaphore::post();
        const detail::actor_ptr who = record_.user();
        record_.set_available(get_value());
        record_.units.release_all();
        if (who && !record_.units.remove_holder(who)) {
            takers_give_back_ = false;
            record_.units.clear_holders();
            record_.units.note_supplier(who);
        }
        return status;
    }

private:
    bool take()
    {
        if (sc_semaphore::trywait() != 0)
            return false;
        const detail::actor_ptr who = record_.user();
        detail::shortage::note_progress(who);
        if (takers_give_back_)
            record_.units.add_holder(who);
        record_.set_available(get_value());
        return true;
    }

    detail::lock_record record_{*this};
    bool takers_give_back_ = !record_.is_signal(); /* until one that took nothing posts, as with credits */
};

} // namespace systemc
} // namespace simtrack

#endif
