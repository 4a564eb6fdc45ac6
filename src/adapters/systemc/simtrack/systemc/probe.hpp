/* Part of <simtrack/systemc.hpp>: a TLM-2.0 pass-through that turns transactions into journeys. */
#ifndef SIMTRACK_SYSTEMC_PROBE_HPP
#define SIMTRACK_SYSTEMC_PROBE_HPP

#include <simtrack/systemc/journeys.hpp>
#include <simtrack/systemc/reports.hpp>

#include <cstring>

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** Which module calls each interface of one type. Made once, when the ports are bound. */
template <class Interface> struct callers {
    callers()
    {
        /* A socket may be bound through those of outer modules. The innermost makes the calls. */
        visit_below(nullptr, [this](sc_core::sc_object &object) {
            auto *port = dynamic_cast<sc_core::sc_port_b<Interface> *>(&object);
            for (int index = 0; port && index < port->size(); index++) {
                const sc_core::sc_object *&caller = modules[(*port)[index]];
                const sc_core::sc_object *owner = object.get_parent_object();
                if (!caller || std::strlen(owner->name()) > std::strlen(caller->name()))
                    caller = owner;
            }
        });
    }

    std::unordered_map<const Interface *, const sc_core::sc_object *> modules;
};

template <class Interface> const sc_core::sc_object *caller_of(const Interface *callee)
{
    return shared<callers<Interface>>().modules[callee];
}

inline entity entity_or_off(const sc_core::sc_object *object)
{
    return object ? entity_of(*object) : entity();
}

} // namespace detail

/** Goes between an initiator socket and a target socket. It adds no delay, process or extension. */
template <unsigned BusWidth = 32, class Types = tlm::tlm_base_protocol_types>
class probe : public sc_core::sc_module,
              public tlm::tlm_fw_transport_if<Types>,
              public tlm::tlm_bw_transport_if<Types>
{
    using payload = typename Types::tlm_payload_type;
    using phase = typename Types::tlm_phase_type;

public:
    tlm::tlm_target_socket<BusWidth, Types> target_socket;       /* faces the initiator */
    tlm::tlm_initiator_socket<BusWidth, Types> initiator_socket; /* faces the target */

    explicit probe(const sc_core::sc_module_name &name)
        : sc_module(name), target_socket("target_socket"), initiator_socket("initiator_socket")
    {
        target_socket.bind(*this);
        initiator_socket.bind(*this);
    }

    /** Takes the place of initiator.bind(target). */
    template <class Initiator, class Target> void bind(Initiator &initiator, Target &target)
    {
        initiator.bind(target_socket);
        initiator_socket.bind(target);
    }

    void b_transport(payload &transaction, sc_core::sc_time &delay) override
    {
        attach();
        detail::callee_scope inside(target_);
        if (!detail::follows_objects(entity_))
            return initiator_socket->b_transport(transaction, delay);
        struct blocking_call {
            detail::passage stay;
            uint64_t end;
            ~blocking_call() /* so that an exception or a kill ends it too */
            {
                stay.finish(end);
            }
        } call{{entity_, transaction, tick(delay)}, 0};
        initiator_socket->b_transport(transaction, delay);
        call.stay.answer(transaction);
        call.end = tick(delay);
    }

    tlm::tlm_sync_enum nb_transport_fw(payload &transaction, phase &step, sc_core::sc_time &delay) override
    {
        return follow(transaction, step, delay, target_,
                      [&] { return initiator_socket->nb_transport_fw(transaction, step, delay); });
    }

    tlm::tlm_sync_enum nb_transport_bw(payload &transaction, phase &step, sc_core::sc_time &delay) override
    {
        return follow(transaction, step, delay, initiator_,
                      [&] { return target_socket->nb_transport_bw(transaction, step, delay); });
    }

    bool get_direct_mem_ptr(payload &transaction, tlm::tlm_dmi &region) override
    {
        attach();
        const simtrack_arg address = simtrack_arg_hex("address", transaction.get_address());
        detail::callee_scope inside(target_);
        bool granted = initiator_socket->get_direct_mem_ptr(transaction, region);
        dmi_.instant(granted ? "granted" : "refused",
                     {address, simtrack_arg_hex("first", region.get_start_address()),
                      simtrack_arg_hex("last", region.get_end_address())});
        return granted;
    }

    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override
    {
        attach();
        dmi_.instant("invalidated", {simtrack_arg_hex("first", first), simtrack_arg_hex("last", last)});
        detail::callee_scope inside(initiator_);
        target_socket->invalidate_direct_mem_ptr(first, last);
    }

    unsigned transport_dbg(payload &transaction) override
    {
        attach();
        detail::callee_scope inside(target_);
        return initiator_socket->transport_dbg(transaction);
    }

protected:
    void end_of_elaboration() override
    {
        attach();
    }

private:
    /** Another module's end_of_elaboration may send a transaction before ours has run. */
    void attach()
    {
        if (!detail::is_open() || entity_.get() || !sc_core::sc_get_curr_simcontext()->elaboration_done())
            return;
        entity_ = entity_of(*this);
        const sc_core::sc_object *before = detail::caller_of<tlm::tlm_fw_transport_if<Types>>(this);
        initiator_ = detail::entity_or_off(before);
        target_ = detail::entity_or_off(next());
        initiator_.connect(entity_);
        entity_.connect(target_);
        /* Of probes in a row, the first tells of the wait, and names what lies behind the last. */
        const sc_core::sc_object *behind = next();
        while (const auto *other = dynamic_cast<const probe *>(behind))
            behind = other->next();
        follower_.attach(entity_, dynamic_cast<const probe *>(before) ? entity() : initiator_,
                         detail::entity_or_off(behind));
        dmi_ = entity_.new_lane("dmi");
    }

    const sc_core::sc_object *next() const
    {
        return detail::caller_of<tlm::tlm_bw_transport_if<Types>>(this);
    }

    template <class Call>
    tlm::tlm_sync_enum follow(payload &transaction, phase &step, sc_core::sc_time &delay,
                              const entity &callee, const Call &pass_on)
    {
        attach();
        detail::callee_scope inside(callee);
        if (!detail::follows_objects(entity_))
            return pass_on();
        uint64_t serial = follower_.called(transaction, step, tick(delay));
        tlm::tlm_sync_enum status = pass_on();
        follower_.returned(serial, transaction, status, step, tick(delay));
        return status;
    }

    entity entity_, initiator_, target_;
    lane dmi_;
    detail::phase_follower follower_;
};

} // namespace systemc
} // namespace simtrack

#endif
