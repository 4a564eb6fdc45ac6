/* Part of systemc.cpp: the TLM-2.0 probe. */
#include <random>

using payload = tlm::tlm_generic_payload;

/* The receiving side of a call, which does as the test says. */
struct puppet {
    std::function<tlm::tlm_sync_enum(payload &, tlm::tlm_phase &, sc_time &)> answer;
};

struct initiator : sc_module, tlm::tlm_bw_transport_if<>, puppet {
    explicit initiator(const sc_module_name &name) : sc_module(name)
    {
        socket.bind(*this);
    }

    tlm::tlm_sync_enum nb_transport_bw(payload &transaction, tlm::tlm_phase &phase, sc_time &delay) override
    {
        return answer(transaction, phase, delay);
    }

    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override
    {
        std::cout << "invalidated " << first << ' ' << last << '\n';
    }

    tlm::tlm_initiator_socket<> socket{"socket"};
};

struct target : sc_module, tlm::tlm_fw_transport_if<>, puppet {
    explicit target(const sc_module_name &name) : sc_module(name)
    {
        socket.bind(*this);
    }

    tlm::tlm_sync_enum nb_transport_fw(payload &transaction, tlm::tlm_phase &phase, sc_time &delay) override
    {
        return answer(transaction, phase, delay);
    }

    void b_transport(payload &transaction, sc_time &delay) override
    {
        tlm::tlm_phase unused;
        auto own = answer; /* another thread may replace it while this one waits */
        own(transaction, unused, delay);
    }

    bool get_direct_mem_ptr(payload &transaction, tlm::tlm_dmi &region) override
    {
        region.set_dmi_ptr(memory);
        region.set_start_address(16);
        region.set_end_address(31);
        return transaction.get_address() < 32;
    }

    unsigned transport_dbg(payload &transaction) override
    {
        SC_REPORT_INFO("model", "peeked");
        *transaction.get_data_ptr() = memory[0];
        return 1;
    }

    tlm::tlm_target_socket<> socket{"socket"};
    unsigned char memory[16] = {42};
};

/* Two probes in a row, so that each transaction has a journey to get right. */
struct rig {
    rig()
    {
        near.bind(cpu.socket, far.target_socket);
        far.initiator_socket.bind(ram.socket);
    }

    initiator cpu{"cpu"};
    track::probe<> near{"near"}, far{"far"};
    target ram{"ram"};
};

/* Plays one transaction along a random path through the protocol, at times that are drawn first. */
class random_transaction
{
public:
    random_transaction(rig &on, std::mt19937 &random, payload &transaction, uint64_t address,
                       const sc_time &begin)
        : rig_(on), random_(random), payload_(transaction), begin_(begin), end_request_(later(begin)),
          begin_response_(later(end_request_)), end_(later(begin_response_)),
          status_(random() % 4 ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE)
    {
        payload_.set_command(static_cast<tlm::tlm_command>(random() % 3));
        payload_.set_address(address);
        payload_.set_data_length(static_cast<unsigned>(1 + random() % 64));
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    }

    /* Returns its end, which may lie ahead of the kernel's time. */
    sc_time play()
    {
        const uint64_t address = payload_.get_address();
        std::string phases = random_() % 4 ? play_phases() : play_blocking();
        std::cout << address << ','
                  << (payload_.is_read()    ? "read"
                      : payload_.is_write() ? "write"
                                            : "ignore")
                  << ',' << payload_.get_data_length() << ',' << payload_.get_response_string() << ','
                  << begin_.value() << ',' << end_.value() << ',' << phases << '\n';
        return end_;
    }

private:
    sc_time later(const sc_time &time)
    {
        return time + ns(random_() % 4);
    }

    /* Reaches a time by waiting or by annotation. */
    sc_time delay_until(const sc_time &time)
    {
        if (random_() % 2)
            wait(time - sc_time_stamp());
        return time - sc_time_stamp();
    }

    /* Sends a phase, and has the other side return a status, a phase and a time. */
    void send(tlm::tlm_phase phase, const sc_time &time, tlm::tlm_sync_enum status = tlm::TLM_ACCEPTED,
              const tlm::tlm_phase &reply = {}, const sc_time &reply_time = {})
    {
        sc_time delay = delay_until(time);
        const tlm::tlm_phase sent = phase;
        if (phase == tlm::BEGIN_RESP)
            payload_.set_response_status(status_);
        rig_.cpu.answer = rig_.ram.answer = [&](payload &got, tlm::tlm_phase &step, sc_time &ahead) {
            sc_assert(&got == &payload_ && step == sent && sc_time_stamp() + ahead == time);
            if (status == tlm::TLM_COMPLETED || reply == tlm::BEGIN_RESP)
                got.set_response_status(status_);
            if (status == tlm::TLM_UPDATED)
                step = reply;
            if (status != tlm::TLM_ACCEPTED)
                ahead = reply_time - sc_time_stamp();
            return status;
        };
        bool forward = phase == tlm::BEGIN_REQ || phase == tlm::END_RESP;
        sc_assert(status == (forward ? rig_.cpu.socket->nb_transport_fw(payload_, phase, delay)
                                     : rig_.ram.socket->nb_transport_bw(payload_, phase, delay)));
        sc_assert(phase == (status == tlm::TLM_UPDATED ? reply : sent));
        sc_assert(sc_time_stamp() + delay == (status == tlm::TLM_ACCEPTED ? time : reply_time));
    }

    std::string play_blocking()
    {
        sc_time delay = delay_until(begin_);
        rig_.ram.answer = [this](payload &got, tlm::tlm_phase &, sc_time &ahead) {
            ahead = delay_until(end_);
            got.set_response_status(status_);
            return tlm::TLM_COMPLETED;
        };
        rig_.cpu.socket->b_transport(payload_, delay);
        sc_assert(sc_time_stamp() + delay == end_);
        return "none";
    }

    std::string play_phases()
    {
        const auto path = random_() % 5;
        if (path == 0) {
            send(tlm::BEGIN_REQ, begin_, tlm::TLM_COMPLETED, {}, end_);
            return describe("request", begin_, end_);
        }
        if (path == 1) {
            send(tlm::BEGIN_REQ, begin_, tlm::TLM_UPDATED, tlm::BEGIN_RESP, begin_response_);
            send(tlm::END_RESP, end_);
        } else {
            send(tlm::BEGIN_REQ, begin_, path == 2 ? tlm::TLM_UPDATED : tlm::TLM_ACCEPTED, tlm::END_REQ,
                 end_request_);
            if (path == 3)
                send(tlm::END_REQ, end_request_);
            respond();
        }
        return describe("request", begin_, path == 2 || path == 3 ? end_request_ : begin_response_) + " " +
               describe("response", begin_response_, end_);
    }

    void respond()
    {
        const auto status = static_cast<tlm::tlm_sync_enum>(random_() % 3);
        send(tlm::BEGIN_RESP, begin_response_, status, tlm::END_RESP, end_);
        if (status == tlm::TLM_ACCEPTED)
            send(tlm::END_RESP, end_, tlm::TLM_COMPLETED, {}, end_);
    }

    static std::string describe(const std::string &name, const sc_time &from, const sc_time &until)
    {
        return name + "@" + std::to_string(from.value()) + "-" + std::to_string(until.value());
    }

    rig &rig_;
    std::mt19937 &random_;
    payload &payload_;
    sc_time begin_, end_request_, begin_response_, end_;
    tlm::tlm_response_status status_;
};

/* Three threads share three payloads, which are used again the moment that they are free. */
inline void random_transactions()
{
    rig on;
    std::mt19937 random(11); /* NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same */
    payload storage[3];
    std::vector<payload *> pool = {&storage[0], &storage[1], &storage[2]};
    uint64_t address = 0;
    auto issue = [&] {
        for (sc_time local; address < 600;) {
            payload *taken = pool.back();
            pool.pop_back();
            local =
                random_transaction(on, random, *taken, ++address, std::max(local, sc_time_stamp())).play();
            pool.push_back(taken);
            if (random() % 2)
                wait(ns(random() % 3));
        }
    };
    actor one("one", issue), two("two", issue), three("three", issue);
    sc_start();
}

inline void side_channels()
{
    rig on;
    actor script("script", [&] {
        unsigned char byte = 0;
        payload transaction;
        tlm::tlm_dmi region;
        transaction.set_data_ptr(&byte);
        for (unsigned address : {20U, 99U}) {
            transaction.set_address(address);
            std::cout << "dmi " << on.cpu.socket->get_direct_mem_ptr(transaction, region) << ' '
                      << (region.get_dmi_ptr() == on.ram.memory) << '\n';
        }
        unsigned count = on.cpu.socket->transport_dbg(transaction);
        std::cout << "debug " << count << ' ' << int{byte} << '\n';
        SC_REPORT_INFO("model", "back");
        on.ram.socket->invalidate_direct_mem_ptr(16, 23);
    });
    sc_start();
}

TLM_DECLARE_EXTENDED_PHASE(SNOOPED);

inline void extended_phase()
{
    rig on;
    actor script("script", [&] {
        payload transaction;
        on.ram.answer = [](payload &, tlm::tlm_phase &phase, sc_time &) {
            return phase == SNOOPED ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
        };
        for (tlm::tlm_phase phase : std::vector<tlm::tlm_phase>{tlm::BEGIN_REQ, SNOOPED}) {
            sc_time delay;
            on.cpu.socket->nb_transport_fw(transaction, phase, delay);
            wait(ns(2));
        }
    });
    sc_start();
}

/* A target that throws, and one that never answers a payload that is then used again. */
inline void broken_transactions()
{
    rig on;
    actor script("script", [&] {
        payload transaction;
        sc_time delay;
        transaction.set_address(1);
        on.ram.answer = [](payload &, tlm::tlm_phase &, sc_time &) -> tlm::tlm_sync_enum {
            wait(ns(2));
            throw std::runtime_error("no such register");
        };
        try {
            on.cpu.socket->b_transport(transaction, delay);
        } catch (const std::runtime_error &error) {
            std::cout << error.what() << '\n';
        }
        for (tlm::tlm_sync_enum status : {tlm::TLM_ACCEPTED, tlm::TLM_COMPLETED}) {
            wait(ns(3));
            tlm::tlm_phase phase = tlm::BEGIN_REQ;
            transaction.set_address(transaction.get_address() + 1);
            on.ram.answer = [status](payload &, tlm::tlm_phase &, sc_time &) { return status; };
            on.cpu.socket->nb_transport_fw(transaction, phase, delay);
        }
    });
    sc_start();
}

/* Two requests of which the memory accepts the first after 30 ns, by annotation, and the second never. */
inline void slow_target()
{
    rig on;
    payload first, second;
    actor script("script", [&] {
        on.ram.answer = [&](payload &got, tlm::tlm_phase &phase, sc_time &delay) {
            if (&got == &second)
                return tlm::TLM_ACCEPTED;
            phase = tlm::END_REQ;
            delay += ns(30);
            return tlm::TLM_UPDATED;
        };
        for (payload *transaction : {&first, &second}) {
            tlm::tlm_phase phase = tlm::BEGIN_REQ;
            sc_time delay = ns(5);
            on.cpu.socket->nb_transport_fw(*transaction, phase, delay);
            wait(ns(50));
        }
    });
    sc_start();
}
