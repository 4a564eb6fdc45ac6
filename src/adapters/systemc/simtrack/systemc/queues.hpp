/* Part of <simtrack/systemc.hpp>: what is recorded of a FIFO, whatever its class. */
#ifndef SIMTRACK_SYSTEMC_QUEUES_HPP
#define SIMTRACK_SYSTEMC_QUEUES_HPP

#include <simtrack/systemc/items.hpp>
#include <simtrack/systemc/waits.hpp>

#include <climits>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** NULL if the port is not bound to a channel that is an object. */
inline const sc_core::sc_object *channel_of(const sc_core::sc_port_base &port)
{
    return dynamic_cast<const sc_core::sc_object *>(port.get_interface());
}

/** A tlm_fifo keeps no note of its ports. Made once, when they are bound. */
class port_index
{
public:
    port_index()
    {
        visit_below(nullptr, [this](const sc_core::sc_object &object) {
            if (const auto *port = dynamic_cast<const sc_core::sc_port_base *>(&object))
                ports_[channel_of(*port)].push_back(port);
        });
    }

    /** The innermost port whose interface has @p verb in its name. NULL if modules apart have such ports. */
    const sc_core::sc_port_base *find(const sc_core::sc_object &channel, const char *verb)
    {
        const sc_core::sc_port_base *found = nullptr;
        for (const sc_core::sc_port_base *port : ports_[&channel]) {
            const std::string interface_name = port->get_interface_type().name();
            if (interface_name.substr(0, interface_name.find("_if")).find(verb) == std::string::npos)
                continue;
            if (!found || is_inside(*port, found->get_parent_object()))
                found = port;
            else if (!is_inside(*found, port->get_parent_object()))
                return nullptr;
        }
        return found;
    }

private:
    static bool is_inside(const sc_core::sc_object &object, const sc_core::sc_object *module)
    {
        const sc_core::sc_object *parent = object.get_parent_object();
        return parent == module || (parent && is_inside(*parent, module));
    }

    std::unordered_map<const sc_core::sc_object *, std::vector<const sc_core::sc_port_base *>> ports_;
};

class queue_record
{
public:
    void attach(const sc_core::sc_object &fifo, const fifo_view &view)
    {
        entity_ = entity_of(fifo);
        const entity writer = module_at(view.writer ? view.writer : shared<port_index>().find(fifo, "_put"));
        const entity reader = module_at(view.reader ? view.reader : shared<port_index>().find(fifo, "_get"));
        set_capacity(view.capacity);
        set_held(view.held);
        room.attach(entity_, SIMTRACK_WAIT_STALLED, fifo.basename(), "full", reader);
        items.attach(entity_, SIMTRACK_WAIT_STARVED, fifo.basename(), "empty", writer);
        writer.connect(entity_);
        entity_.connect(reader);
    }

    /** A capacity cannot be withdrawn, so one that loses its bound gets the most that it can count. */
    void set_capacity(int capacity)
    {
        if (capacity == capacity_ || (capacity < 0 && capacity_ < 0) || !entity_.get())
            return;
        capacity_ = capacity;
        entity_.capacity(static_cast<uint64_t>(capacity < 0 ? INT_MAX : capacity));
    }

    void set_held(int held) const
    {
        simtrack_set_occupancy(entity_, static_cast<uint64_t>(held));
    }

    /** The running process, which from now on is known to be at this end. */
    actor_ptr writer()
    {
        actor_ptr who = running_actor(entity_);
        items.note_supplier(who);
        return who;
    }

    actor_ptr reader()
    {
        actor_ptr who = running_actor(entity_);
        room.note_supplier(who);
        return who;
    }

    /* In these four, a FIFO is not full or empty if the other end has moved, and only an update is awaited.
     */

    void wait_for_room(bool is_full, const sc_core::sc_event &event)
    {
        room.wait(is_full ? writer() : nullptr, event);
    }

    void wait_for_item(bool is_empty, const sc_core::sc_event &event)
    {
        items.wait(is_empty ? reader() : nullptr, event);
    }

    void refuse_write(bool is_full)
    {
        if (!failed_writes_.get() && entity_.get())
            failed_writes_ = entity_.new_monitor("failed writes");
        failed_writes_.add();
        const actor_ptr who = writer();
        room.refuse(is_full ? who : nullptr);
    }

    void refuse_read(bool is_empty)
    {
        const actor_ptr who = reader();
        items.refuse(is_empty ? who : nullptr);
    }

    void note_write(int held, uint64_t key)
    {
        const actor_ptr who = running_actor(entity_);
        shortage::note_progress(who);
        ledger.put(entity_, who, key);
        set_held(held);
        items.release_all();
        items.note_supplier(who);
    }

    void note_read(int held)
    {
        const actor_ptr who = running_actor(entity_);
        shortage::note_progress(who);
        ledger.take(entity_, who, static_cast<std::size_t>(held));
        set_held(held);
        room.release_all();
        room.note_supplier(who);
    }

    void discard()
    {
        ledger.discard(entity_, running_actor(entity_));
    }

    shortage room, items;
    item_ledger ledger;

private:
    static entity module_at(const sc_core::sc_port_base *port)
    {
        return port ? entity_or_root(port->get_parent_object()) : nullptr;
    }

    entity entity_;
    monitor failed_writes_;
    int capacity_ = -1;
};

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
