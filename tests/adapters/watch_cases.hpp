/* Part of systemc.cpp: what --simtrack-watch finds, and values that a double cannot hold. */

struct dial : sc_module {
    explicit dial(const sc_module_name &name) : sc_module(name) {}

    sc_in<int> input{"input"};
};

struct board : sc_module {
    explicit board(const sc_module_name &name) : sc_module(name)
    {
        gauge.input(count);
        track::watch(by_hand, "V");
    }

    sc_signal<bool> flag{"flag"};
    sc_signal<int> count{"count"};
    sc_signal<double> by_hand{"by_hand"};
    sc_signal<sc_dt::sc_int<9>> narrow{"narrow"};
    sc_signal<sc_dt::sc_bv<4>> bits{"bits"};
    sc_signal_rv<2> wires{"wires"};
    sc_buffer<sc_dt::sc_fixed<8, 4>> fixed{"fixed"};
    sc_signal<std::string> word{"word"};
    dial gauge{"gauge"};
    actor driver{"driver", [this] {
                     wait(ns(2));
                     flag = true;
                     count = -7;
                     by_hand = 0.5;
                     narrow = -200;
                     bits = "1010";
                     wires = "10";
                     fixed = -0.375;
                     word = "two\nlines";
                     wait(ns(1));
                 }};
};

inline void any_signal()
{
    board top("top");
    sc_start();
}

/* Prints each signal's name and value, at each nanosecond. With $PLAIN, only the option watches them. */
inline void wide_values()
{
    sc_signal<uint64_t> native("native");
    sc_signal<sc_dt::sc_uint<64>> address("address");
    sc_signal<sc_dt::sc_int<64>> offset("offset");
    sc_signal<sc_dt::sc_biguint<128>> big("big");
    sc_signal<sc_dt::sc_lv<128>> line("line");
    sc_signal<sc_dt::sc_ufixed<64, 60>> fixed("fixed");
    sc_signal<sc_dt::sc_bv<4096>> page("page");
    if (!std::getenv("PLAIN")) {
        track::watch(native);
        track::watch(address, "", [](const sc_dt::sc_uint<64> &value) { return value.to_uint64(); });
        track::watch(offset);
        track::watch(big);
        track::watch(line);
        track::watch(fixed);
        track::watch(page);
    }
    actor driver("driver", [&] {
        sc_dt::sc_bv<4096> ends;
        ends[4095] = ends[0] = true;
        page = ends;
        fixed = "9007199254740993.0625";
        for (int turn = 0; turn < 40; turn++, wait(ns(1))) {
            /* It starts at 2^53 + 1, and then has any length. */
            uint64_t value = (uint64_t{1} << 53) + 1;
            if (turn)
                value = (uint64_t{draw(1U << 31)} << 33 | draw(1U << 31) << 1 | 1ULL << 63) >> draw(16);
            const uint64_t magnitude = value >> 1 | uint64_t{1} << 53;
            native = value;
            address = value;
            offset = -static_cast<int64_t>(magnitude);
            big = sc_dt::sc_biguint<128>(value) << 64 | 1;
            line = (sc_dt::sc_lv<64>(value), sc_dt::sc_lv<64>(1));
            std::cout << std::hex << "0x" << value << ",0x" << value << ",-0x" << magnitude << ",0x" << value
                      << "0000000000000001,0x" << value << "0000000000000001\n";
        }
    });
    sc_start();
}

struct worker : sc_module {
    SC_HAS_PROCESS(worker);

    explicit worker(const sc_module_name &name) : sc_module(name)
    {
        SC_METHOD(count);
        sensitive << clock.posedge_event();
        dont_initialize();
        SC_THREAD(serve);
    }

    void count()
    {
        std::cout << sc_time_stamp() << ' ' << sc_delta_count() << '\n';
        if (++edges == 2)
            go.notify();
    }

    void serve()
    {
        wait(go);
        wait(ns(2));
        wait(ns(2));
        wait(SC_ZERO_TIME);
        wait(clock.negedge_event());
        wait(go | clock.posedge_event());
    }

    sc_clock clock{"clock", ns(10)};
    sc_event go{"go"};
    int edges = 0;
};

inline void process_states()
{
    worker top("top");
    sc_start(ns(25));
}
