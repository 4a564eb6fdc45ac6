/* A driver queues copies for a DMA engine, which makes them in a memory over TLM-2.0.
 * Try: ./dma --perfetto-file dma.pftrace --perfetto-time real */
#include <simtrack/systemc.hpp>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

using namespace sc_core;
namespace track = simtrack::systemc;

SC_MODULE(driver)
{
    sc_fifo_out<unsigned> jobs{"jobs"};

    SC_CTOR(driver)
    {
        SC_THREAD(run);
    }

    void run()
    {
        for (unsigned job = 0; job < 12; job++) {
            wait(20, SC_NS);
            jobs.write(job * 64);
        }
        SC_REPORT_INFO("driver", "every copy is queued");
    }
};

SC_MODULE(engine)
{
    sc_fifo_in<unsigned> jobs{"jobs"};
    sc_signal<unsigned> copies{"copies"};
    tlm_utils::simple_initiator_socket<engine> socket{"socket"};
    track::lane work = track::entity_of(*this).new_lane("work");

    SC_CTOR(engine)
    {
        SC_THREAD(run);
        track::watch(copies);
    }

    void run()
    {
        for (;;) {
            unsigned address = jobs.read();
            track::activity copy = work.begin("copy");
            access(tlm::TLM_READ_COMMAND, address);
            access(tlm::TLM_WRITE_COMMAND, address + 0x1000);
            copies = copies + 1;
        }
    }

    void access(tlm::tlm_command command, unsigned address)
    {
        unsigned char data[64] = {};
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(data);
        payload.set_data_length(sizeof data);
        sc_time delay = SC_ZERO_TIME;
        socket->b_transport(payload, delay);
        wait(delay);
    }
};

SC_MODULE(memory)
{
    tlm_utils::simple_target_socket<memory> socket{"socket"};

    SC_CTOR(memory)
    {
        socket.register_b_transport(this, &memory::serve);
    }

    void serve(tlm::tlm_generic_payload & payload, sc_time & delay)
    {
        delay += sc_time(payload.is_read() ? 50 : 30, SC_NS);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
};

SC_MODULE(soc)
{
    driver cpu{"cpu"};
    track::fifo<unsigned> jobs{"jobs", 4}; /* in place of sc_fifo */
    engine dma{"dma"};
    track::probe<> bus{"bus"};
    memory dram{"dram"};

    SC_CTOR(soc)
    {
        cpu.jobs(jobs);
        dma.jobs(jobs);
        track::follow("job", jobs);
        bus.bind(dma.socket, dram.socket); /* in place of dma.socket.bind(dram.socket) */
    }
};

int sc_main(int argc, char *argv[])
{
    track::tracker tracker(argc, argv);
    soc top("soc");
    sc_start();
    std::cout << top.dma.copies << " copies in " << sc_time_stamp() << '\n';
    return 0;
}
