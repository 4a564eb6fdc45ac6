/* Part of <simtrack/systemc.hpp>: an sc_fifo that records its occupancy, and who waits at it. */
#ifndef SIMTRACK_SYSTEMC_FIFO_HPP
#define SIMTRACK_SYSTEMC_FIFO_HPP

#include <simtrack/systemc/kernel.hpp>
#include <simtrack/systemc/signals.hpp>

#include <algorithm>
#include <cstring>

namespace simtrack
{
namespace systemc
{
namespace detail
{

inline bool is_model_process(sc_core::sc_object *object)
{
    return sc_core::sc_process_handle(object).valid() &&
           std::strncmp(object->basename(), watcher_name, sizeof watcher_name - 1) != 0;
}

/** An entity with a wait open cannot move, so a module stands for a process only if it has no other. */
inline entity actor_of(const sc_core::sc_process_handle &process)
{
    const sc_core::sc_object *parent = process.get_parent_object();
    if (parent && !process.dynamic() &&
        std::count_if(children_of(parent).begin(), children_of(parent).end(), is_model_process) == 1)
        return entity_of(*parent);
    return entity_of(*process.get_process_object());
}

/** Those who write to a FIFO, or those who read from it. */
class fifo_end
{
public:
    /** The running process waits while it lives, through a kill or a reset too. */
    class wait_scope
    {
    public:
        explicit wait_scope(fifo_end &end) : end_(end), actor_(end.note_user())
        {
            end_.waiting_.push_back(this);
            begin();
        }

        wait_scope(const wait_scope &) = delete;

        ~wait_scope()
        {
            auto place = std::find(end_.waiting_.begin(), end_.waiting_.end(), this);
            if (place != end_.waiting_.end()) {
                end_.waiting_.erase(place);
                end();
            }
        }

        void begin()
        {
            wait_ = actor_.wait_begin(end_.kind_, {end_.other_->cause()}, end_.reason_);
        }

        void end() const
        {
            actor_.wait_end(wait_);
        }

    private:
        fifo_end &end_;
        entity actor_;
        simtrack_wait wait_ = 0;
    };

    /** A port names the module at this end before any process has come. */
    void attach(entity fifo, fifo_end &other, const sc_core::sc_port_base *port, simtrack_wait_kind kind,
                const std::string &reason)
    {
        kind_ = kind;
        fifo_ = fifo;
        other_ = &other;
        reason_ = reason;
        if (port)
            actor_ = entity_or_root(port->get_parent_object());
    }

    /** Returns the running process's entity, which is off outside any process. */
    entity note_user()
    {
        if (!follows_objects(fifo_) || sc_core::sc_get_status() != sc_core::SC_RUNNING)
            return entity();
        sc_core::sc_process_handle process = sc_core::sc_get_current_process_handle();
        if (!process.valid())
            return entity();
        if (process_name_ != process.name()) {
            const simtrack_entity *before = cause();
            shared_ = !process_name_.empty();
            process_name_ = process.name();
            actor_ = actor_of(process);
            if (cause().get() != before)
                other_->restate_waiters();
        }
        return actor_;
    }

    /** Whom the other end waits for; the FIFO itself if nobody is known, or if there are several. */
    entity cause() const
    {
        return actor_.get() && !shared_ ? actor_ : fifo_;
    }

    /** They wake a delta cycle later. A run that stopped in between would seem to be deadlocked. */
    void release_waiters()
    {
        for (const wait_scope *waiter : waiting_)
            waiter->end();
        waiting_.clear();
    }

private:
    void restate_waiters()
    {
        for (wait_scope *waiter : waiting_) {
            waiter->end();
            waiter->begin();
        }
    }

    entity fifo_, actor_;
    fifo_end *other_ = nullptr;
    std::string process_name_;
    bool shared_ = false;
    std::string reason_;
    simtrack_wait_kind kind_ = SIMTRACK_WAIT_STALLED;
    std::vector<wait_scope *> waiting_;
};

} // namespace detail

/** A drop-in sc_core::sc_fifo. */
template <class T> class fifo : public sc_core::sc_fifo<T>, public detail::mirrored_channel
{
    using base = sc_core::sc_fifo<T>;

public:
    explicit fifo(int size = 16) : base(size) {}
    explicit fifo(const char *name, int size = 16) : base(name, size) {}

    using base::read;

    fifo &operator=(const T &value)
    {
        write(value);
        return *this;
    }

    void read(T &value) override
    {
        while (this->num_available() == 0)
            wait_for(this->data_written_event(), held() == 0, readers_);
        fifo::nb_read(value);
    }

    void write(const T &value) override
    {
        while (this->num_free() == 0)
            wait_for(this->data_read_event(), this->m_free == 0, writers_);
        fifo::nb_write(value);
    }

    bool nb_read(T &value) override
    {
        readers_.note_user();
        if (!base::nb_read(value))
            return false;
        simtrack_set_occupancy(entity_, held());
        writers_.release_waiters();
        return true;
    }

    bool nb_write(const T &value) override
    {
        writers_.note_user();
        if (!base::nb_write(value))
            return false;
        simtrack_set_occupancy(entity_, held());
        readers_.release_waiters();
        return true;
    }

protected:
    void end_of_elaboration() override
    {
        if (!detail::is_open())
            return;
        entity_ = entity_of(*this);
        entity_.capacity(static_cast<uint64_t>(this->m_size));
        simtrack_set_occupancy(entity_, held());
        writers_.attach(entity_, readers_, this->m_writer, SIMTRACK_WAIT_STALLED,
                        this->basename() + std::string(" full"));
        readers_.attach(entity_, writers_, this->m_reader, SIMTRACK_WAIT_STARVED,
                        this->basename() + std::string(" empty"));
        if (this->m_writer)
            writers_.cause().connect(entity_);
        if (this->m_reader)
            entity_.connect(readers_.cause());
    }

private:
    uint64_t held() const
    {
        return static_cast<uint64_t>(this->m_size - this->m_free);
    }

    /** It is not @p stuck if the other end has moved already, and only the update phase is awaited. */
    void wait_for(const sc_core::sc_event &event, bool stuck, detail::fifo_end &own)
    {
        if (!stuck || !detail::follows_objects(entity_))
            return sc_core::wait(event);
        detail::fifo_end::wait_scope blocked(own);
        sc_core::wait(event);
    }

    entity entity_;
    detail::fifo_end writers_, readers_;
};

} // namespace systemc
} // namespace simtrack

#endif
