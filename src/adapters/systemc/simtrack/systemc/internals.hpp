/* Part of <simtrack/systemc.hpp>: what IEEE 1666 does not tell, read from the Accellera kernel's classes.
 * Nothing here writes to them. */
#ifndef SIMTRACK_SYSTEMC_INTERNALS_HPP
#define SIMTRACK_SYSTEMC_INTERNALS_HPP

#include <simtrack/systemc/kernel.hpp>
#include <tlm>

#include <cstring>
#include <typeinfo>
#ifdef __GLIBCXX__
#include <cxxabi.h>
#endif

/* A FIFO's counters lie at the same offsets whatever its item type, so one of char stands for all. */
#ifdef __GNUC__
#define SIMTRACK_ANY_ITEM_TYPE_ __attribute__((no_sanitize("vptr")))
#else
#define SIMTRACK_ANY_ITEM_TYPE_
#endif

namespace simtrack
{
namespace systemc
{
namespace detail
{

/** Whether the type or a base has a mangled name that starts so: a dynamic_cast to any use of a template. */
inline bool derives_from(const std::type_info &type, const char *prefix)
{
    if (std::strncmp(type.name(), prefix, std::strlen(prefix)) == 0)
        return true;
#ifdef __GLIBCXX__
    if (const auto *one = dynamic_cast<const abi::__si_class_type_info *>(&type))
        return derives_from(*one->__base_type, prefix);
    if (const auto *many = dynamic_cast<const abi::__vmi_class_type_info *>(&type)) {
        const abi::__base_class_type_info *bases = many->__base_info;
        for (unsigned i = 0; i < many->__base_count; i++)
            if (derives_from(*bases[i].__base_type, prefix))
                return true;
    }
#endif
    return false;
}

#if SC_VERSION_MAJOR >= 3
class cycle_source : public sc_core::sc_trace_file, sc_core::sc_stage_callback_if
{
protected:
    void subscribe(bool wanted)
    {
        const unsigned stages = sc_core::SC_POST_UPDATE | sc_core::SC_PRE_TIMESTEP;
        (wanted ? sc_core::sc_register_stage_callback : sc_core::sc_unregister_stage_callback)(*this, stages);
    }

private:
    void stage_callback(const sc_core::sc_stage &stage) override
    {
        cycle(stage == sc_core::SC_POST_UPDATE);
    }
};
#else
/* Before SystemC 3, the kernel tells only trace files of its cycles. */
class cycle_source : public sc_core::sc_trace_file
{
protected:
    void subscribe(bool wanted)
    {
        sc_core::sc_simcontext *context = sc_core::sc_get_curr_simcontext();
        wanted ? context->add_trace_file(this) : context->remove_trace_file(this);
    }
};
#endif

/** Calls back after each update phase, and before time moves, which after a run's last tick it does not. */
class cycle_hook : public cycle_source
{
public:
    enum moment { after_delta, before_time_step };

    void add(moment when, std::function<void()> listener)
    {
        if (!is_subscribed_)
            subscribe(is_subscribed_ = true);
        listeners_[when].push_back(std::move(listener));
    }

    void remove()
    {
        if (!is_subscribed_)
            return;
        subscribe(is_subscribed_ = false);
        if (!was_called_ && sc_core::sc_time_stamp().value() > 0)
            std::fputs("simtrack: this SystemC kernel tells of no cycles, so the trace lacks plain FIFOs and "
                       "what processes did\n",
                       stderr);
    }

    /** Changes whenever the event is triggered. */
    uint64_t stamp_of(const sc_core::sc_event &event) const
    {
        return event_trigger_stamp(event);
    }

private:
    void cycle(bool is_delta) override
    {
        was_called_ = true;
        kernel_clock::catch_up();
        for (const auto &listener : listeners_[is_delta ? after_delta : before_time_step])
            listener();
    }

    /* It traces no variable. */
    /* clang-format off */
#define SIMTRACK_PLAIN_(type) void trace(const type &, const std::string &) override {}
#define SIMTRACK_SIZED_(type) void trace(const type &, const std::string &, int) override {}
    SIMTRACK_PLAIN_(bool) SIMTRACK_PLAIN_(float) SIMTRACK_PLAIN_(double)
    SIMTRACK_PLAIN_(sc_core::sc_event) SIMTRACK_PLAIN_(sc_core::sc_time)
    SIMTRACK_PLAIN_(sc_dt::sc_bit) SIMTRACK_PLAIN_(sc_dt::sc_bv_base)
    SIMTRACK_PLAIN_(sc_dt::sc_logic) SIMTRACK_PLAIN_(sc_dt::sc_lv_base)
    SIMTRACK_PLAIN_(sc_dt::sc_int_base) SIMTRACK_PLAIN_(sc_dt::sc_uint_base)
    SIMTRACK_PLAIN_(sc_dt::sc_signed) SIMTRACK_PLAIN_(sc_dt::sc_unsigned)
    SIMTRACK_PLAIN_(sc_dt::sc_fxval) SIMTRACK_PLAIN_(sc_dt::sc_fxval_fast)
    SIMTRACK_PLAIN_(sc_dt::sc_fxnum) SIMTRACK_PLAIN_(sc_dt::sc_fxnum_fast)
    SIMTRACK_SIZED_(char) SIMTRACK_SIZED_(unsigned char) SIMTRACK_SIZED_(short) SIMTRACK_SIZED_(unsigned short)
    SIMTRACK_SIZED_(int) SIMTRACK_SIZED_(unsigned) SIMTRACK_SIZED_(long) SIMTRACK_SIZED_(unsigned long)
    SIMTRACK_SIZED_(sc_dt::int64) SIMTRACK_SIZED_(sc_dt::uint64)
#undef SIMTRACK_PLAIN_
#undef SIMTRACK_SIZED_
    void trace(const unsigned &, const std::string &, const char **) override {}
    void write_comment(const std::string &) override {}
    void set_time_unit(double, sc_core::sc_time_unit) override {}
    /* clang-format on */

    std::vector<std::function<void()>> listeners_[2];
    bool is_subscribed_ = false, was_called_ = false;
};

/** Unlike a handle, a pointer to one does not keep its name taken after it ends. */
using process = sc_core::sc_process_b;

/* The classes below are never made. Deriving lets them name protected members. */

struct inside_process : process {
    static bool has_ended(process &which)
    {
        return (which.current_state() & ps_bit_zombie) != 0;
    }

    static bool is_disabled(process &which)
    {
        return (which.current_state() & ps_bit_disabled) != 0;
    }

    static trigger_t trigger(const process &which)
    {
        return which.*&inside_process::m_trigger_type;
    }

    /** The one event that it waits for, or NULL. */
    static const sc_core::sc_event *event(const process &which)
    {
        const bool has_one = trigger(which) == EVENT || trigger(which) == EVENT_TIMEOUT;
        return has_one ? which.*&inside_process::m_event_p : nullptr;
    }

    static const sc_core::sc_event *timeout(const process &which)
    {
        return which.*&inside_process::m_timeout_event_p;
    }

    static const std::vector<const sc_core::sc_event *> &sensitivity(const process &which)
    {
        return which.*&inside_process::m_static_events;
    }
};

struct inside_mutex : sc_core::sc_mutex {
    static const sc_core::sc_event &freed(const sc_mutex &which)
    {
        return which.*&inside_mutex::m_free;
    }

    /** It may have ended, and be gone. */
    static const process *owner(const sc_mutex &which)
    {
        return which.*&inside_mutex::m_owner;
    }
};

struct inside_semaphore : sc_core::sc_semaphore {
    static const sc_core::sc_event &freed(const sc_semaphore &which)
    {
        return which.*&inside_semaphore::m_free;
    }
};

/** A FIFO of any item type, as it stands. */
struct fifo_view {
    int capacity; /* negative if it has no bound */
    int held;
    int slots;      /* of its ring */
    uintptr_t head; /* goes up by one with each read, modulo the slots */
    const sc_core::sc_event *read, *written;
    const sc_core::sc_port_base *writer, *reader; /* NULL if the FIFO does not know */
};

struct inside_sc_fifo : sc_core::sc_fifo<char> {
    SIMTRACK_ANY_ITEM_TYPE_ static fifo_view view(const sc_core::sc_prim_channel &channel)
    {
        const auto &fifo = static_cast<const inside_sc_fifo &>(channel);
        return {fifo.m_size,
                fifo.m_size - fifo.m_free,
                fifo.m_size,
                static_cast<uintptr_t>(fifo.m_ri),
                &fifo.m_data_read_event,
                &fifo.m_data_written_event,
                fifo.m_writer,
                fifo.m_reader};
    }
};

struct inside_tlm_fifo : tlm::tlm_fifo<char> {
    SIMTRACK_ANY_ITEM_TYPE_ static fifo_view view(const sc_core::sc_prim_channel &channel)
    {
        const auto &fifo = static_cast<const inside_tlm_fifo &>(channel);
        return {fifo.m_size,
                fifo.buffer.used(),
                fifo.buffer.size(),
                reinterpret_cast<uintptr_t>(&fifo.buffer.peek_data(0)),
                &fifo.m_data_read_event,
                &fifo.m_data_written_event,
                nullptr,
                nullptr};
    }
};

using fifo_viewer = fifo_view (*)(const sc_core::sc_prim_channel &);

/** NULL if the object is no FIFO. */
inline fifo_viewer viewer_of(const sc_core::sc_object &object)
{
    if (derives_from(typeid(object), "N7sc_core7sc_fifoI"))
        return inside_sc_fifo::view;
    return derives_from(typeid(object), "N3tlm8tlm_fifoI") ? inside_tlm_fifo::view : nullptr;
}

} // namespace detail
} // namespace systemc
} // namespace simtrack

#endif
