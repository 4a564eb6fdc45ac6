/* Part of <simtrack/systemc.hpp>: FIFOs that record their occupancy, who waits at them, and their items. */
#ifndef SIMTRACK_SYSTEMC_FIFO_HPP
#define SIMTRACK_SYSTEMC_FIFO_HPP

#include <simtrack/systemc/queues.hpp>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** What both FIFOs share. Its names are few and odd, since a model may derive from them. */
template <class T> struct tracked_queue : mirrored_channel {
    struct tracking {
        void note_write(int held, const T &item)
        {
            record.note_write(held, key_of && is_open() ? key_of(item) : 0);
        }

        queue_record record;
        std::function<uint64_t(const T &)> key_of;
    };

    mutable tracking simtrack_;
};

struct no_key {
};

template <class T> item_ledger &follow_one(const char *kind, no_key, tracked_queue<T> &fifo)
{
    fifo.simtrack_.record.ledger.follow(kind, false);
    return fifo.simtrack_.record.ledger;
}

template <class T, class Key> item_ledger &follow_one(const char *kind, Key key, tracked_queue<T> &fifo)
{
    fifo.simtrack_.record.ledger.follow(kind, true);
    fifo.simtrack_.key_of = [key](const T &item) { return static_cast<uint64_t>(key(item)); };
    return fifo.simtrack_.record.ledger;
}

} // namespace detail

/** A drop-in sc_core::sc_fifo. */
template <class T> class fifo : public sc_core::sc_fifo<T>, public detail::tracked_queue<T>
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
            record().wait_for_item(held() == 0, this->data_written_event());
        fifo::nb_read(value);
    }

    void write(const T &value) override
    {
        while (this->num_free() == 0)
            record().wait_for_room(this->m_free == 0, this->data_read_event());
        fifo::nb_write(value);
    }

    bool nb_read(T &value) override
    {
        const bool succeeded = base::nb_read(value);
        succeeded ? record().note_read(held()) : record().refuse_read(held() == 0);
        return succeeded;
    }

    bool nb_write(const T &value) override
    {
        const bool succeeded = base::nb_write(value);
        succeeded ? this->simtrack_.note_write(held(), value) : record().refuse_write(this->m_free == 0);
        return succeeded;
    }

protected:
    void end_of_elaboration() override
    {
        if (detail::is_open())
            record().attach(*this, detail::inside_sc_fifo::view(*this));
    }

private:
    detail::queue_record &record() const
    {
        return this->simtrack_.record;
    }

    int held() const
    {
        return this->m_size - this->m_free;
    }
};

/** A drop-in tlm::tlm_fifo. */
template <class T> class tlm_fifo : public tlm::tlm_fifo<T>, public detail::tracked_queue<T>
{
    using base = tlm::tlm_fifo<T>;

public:
    explicit tlm_fifo(int size = 1) : base(size) {}
    explicit tlm_fifo(const char *name, int size = 1) : base(name, size) {}

    using base::nb_peek;

    T get(tlm::tlm_tag<T> * = nullptr) override
    {
        wait_for_item();
        T value = base::get();
        record().note_read(held());
        return value;
    }

    bool nb_get(T &value) override
    {
        const bool succeeded = base::nb_get(value);
        succeeded ? record().note_read(held()) : record().refuse_read(held() == 0);
        return succeeded;
    }

    T peek(tlm::tlm_tag<T> * = nullptr) const override
    {
        wait_for_item();
        record().reader();
        return base::peek();
    }

    bool nb_peek(T &value) const override
    {
        record().refuse_read(held() == 0);
        return base::nb_peek(value);
    }

    void put(const T &value) override
    {
        while (!base::nb_can_put())
            record().wait_for_room(is_full(), this->ok_to_put());
        tlm_fifo::nb_put(value);
    }

    bool nb_put(const T &value) override
    {
        const bool succeeded = base::nb_put(value);
        succeeded ? this->simtrack_.note_write(held(), value) : record().refuse_write(is_full());
        return succeeded;
    }

protected:
    void end_of_elaboration() override
    {
        if (detail::is_open())
            record().attach(*this, detail::inside_tlm_fifo::view(*this));
    }

    void update() override
    {
        if (this->m_expand)
            record().room.release_all();
        record();
        base::update();
    }

private:
    /* The calls that resize it are not virtual, so each use looks. */
    detail::queue_record &record() const
    {
        this->simtrack_.record.set_capacity(this->m_size);
        return this->simtrack_.record;
    }

    int held() const
    {
        return this->buffer.used();
    }

    bool is_full() const
    {
        return this->m_size >= 0 && held() >= this->m_size;
    }

    void wait_for_item() const
    {
        while (!base::nb_can_get())
            record().wait_for_item(held() == 0, this->ok_to_get());
    }
};

/** As follow, but an item is known again by @p key, which gives an integer for an item of each FIFO. */
template <class Key, class... Items>
void follow_by_key(const simtrack::detail::text &kind, Key key, detail::tracked_queue<Items> &...fifos)
{
    const std::vector<detail::item_ledger *> row = {&detail::follow_one(kind, key, fifos)...};
    for (std::size_t i = 1; i < row.size(); i++)
        row[i - 1]->feed(*row[i]);
}

/** Makes each item an object that passes the FIFOs in turn. Items leave a stage in the order that they came.
 */
template <class... Items>
void follow(const simtrack::detail::text &kind, detail::tracked_queue<Items> &...fifos)
{
    follow_by_key(kind, detail::no_key(), fifos...);
}

/** The item that the running process last read from @p fifo goes no further, and counts as dropped. */
template <class T> void discard(detail::tracked_queue<T> &fifo)
{
    fifo.simtrack_.record.discard();
}

} // namespace systemc
} // namespace simtrack

#endif
