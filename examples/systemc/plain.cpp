/* A camera, a scaler and an encoder, in plain SystemC. Only sc_main knows of simtrack.
 * Try: ./plain --simtrack-watch . --stats --perfetto --perfetto-time real */
#include <simtrack/systemc.hpp>

using namespace sc_core;

constexpr unsigned line_count = 16;

SC_MODULE(camera)
{
    sc_fifo_out<unsigned> out{"out"};

    SC_CTOR(camera)
    {
        SC_THREAD(run);
    }

    void run()
    {
        for (unsigned line = 0; line < line_count; line++) {
            wait(10, SC_NS);
            out.write(line);
        }
    }
};

SC_MODULE(scaler)
{
    sc_fifo_in<unsigned> in{"in"};
    sc_fifo_out<unsigned> out{"out"};

    SC_CTOR(scaler)
    {
        SC_THREAD(run);
    }

    void run()
    {
        for (;;) {
            unsigned line = in.read();
            wait(5, SC_NS);
            out.write(line);
        }
    }
};

SC_MODULE(encoder)
{
    sc_fifo_in<unsigned> in{"in"};
    sc_signal<sc_dt::sc_uint<64>> address{"address"};
    sc_signal<unsigned> lines{"lines"};

    SC_CTOR(encoder)
    {
        SC_THREAD(run);
    }

    void run()
    {
        for (;;) {
            address = 0xffff800000000000 + 0x40 * in.read();
            wait(30, SC_NS);
            lines = lines + 1;
        }
    }
};

SC_MODULE(video)
{
    camera sensor{"sensor"};
    sc_fifo<unsigned> raw{"raw", 2};
    scaler resize{"resize"};
    sc_fifo<unsigned> scaled{"scaled", 2};
    encoder codec{"codec"};

    SC_CTOR(video)
    {
        sensor.out(raw);
        resize.in(raw);
        resize.out(scaled);
        codec.in(scaled);
    }
};

int sc_main(int argc, char *argv[])
{
    simtrack::systemc::tracker tracker(argc, argv);
    video top("video");
    sc_start();
    std::cout << top.codec.lines << " lines in " << sc_time_stamp() << '\n';
    return 0;
}
