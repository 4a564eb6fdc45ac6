/* Part of systemc.cpp: hierarchy, time, reports and signals. */

struct core : sc_module {
    explicit core(const sc_module_name &name) : sc_module(name) {}

    track::lane work = track::entity_of(*this).new_lane("work");
    actor decoder{"decoder", [] {}};
    actor loader{"loader", [this] {
                     wait(ns(3));
                     track::activity load = work.begin("load");
                     work.span("ahead", track::tick(ns(10)), track::tick(ns(12)));
                     wait(ns(4));
                     SIMTRACK_INFO(track::entity_of(loader), "through a C call");
                     wait(ns(1));
                 }};
};

struct chip : sc_module {
    explicit chip(const sc_module_name &name) : sc_module(name) {}

    actor power{"power", [] {}};
    sc_vector<core> cores{"core", 2};
};

inline void hierarchy()
{
    chip top("top");
    sc_start(ns(100));
}

struct reporter : sc_module {
    explicit reporter(const sc_module_name &name) : sc_module(name)
    {
        SC_REPORT_INFO("build", "constructed");
    }

    void start_of_simulation() override
    {
        SC_REPORT_INFO("build", "starting");
    }

    actor idle{"idle", [] {}};
    actor busy{"busy", [this] {
                   wait(ns(5));
                   SC_REPORT_WARNING("cache", "50% full");
                   SC_REPORT_INFO(idle.name(), "by name");
                   SC_REPORT_INFO_VERB("cache", "detail", SC_HIGH);
                   SC_REPORT_INFO_VERB("cache", "too verbose", SC_DEBUG);
                   SC_REPORT_WARNING("muted", "silenced");
                   try {
                       SC_REPORT_ERROR("cache", "thrown");
                   } catch (const sc_report &report) {
                       std::cout << "caught " << report.get_msg() << '\n';
                   }
                   wait(ns(5));
                   SC_REPORT_WARNING("last", "stops");
                   wait(ns(5));
                   SC_REPORT_INFO("cache", "too late");
               }};
};

inline void reports()
{
    sc_report_handler::set_verbosity_level(SC_HIGH);
    sc_report_handler::set_actions("muted", SC_DO_NOTHING);
    sc_report_handler::set_actions("last", SC_DISPLAY | SC_STOP);
    reporter top("top");
    sc_start();
    SC_REPORT_INFO("main", "done");
    std::cout << sc_report_handler::get_count(SC_WARNING) << " warnings by " << sc_time_stamp() << '\n';
}

/* One that is set after the tracker's, and calls the handler that it replaced. */
inline void own_handler()
{
    static sc_report_handler_proc replaced = sc_report_handler::get_handler();
    sc_report_handler::set_handler([](const sc_report &report, const sc_actions &actions) {
        std::cout << "own handler: " << report.get_msg() << '\n';
        if (report.get_severity() != SC_INFO)
            replaced(report, actions);
    });
    actor top("top", [] {
        SC_REPORT_INFO("model", "kept");
        SC_REPORT_WARNING("model", "passed on");
    });
    sc_start();
}

inline void uncaught_error()
{
    actor top("top", [] {
        wait(ns(5));
        SC_REPORT_ERROR("model", "the end");
    });
    sc_start();
}

inline void fatal()
{
    actor top("top", [] {
        wait(ns(5));
        SC_REPORT_FATAL("model", "the end");
    });
    sc_start();
}

struct pins : sc_module {
    explicit pins(const sc_module_name &name) : sc_module(name)
    {
        input(level);
        track::watch(clock);
        track::watch(input, "V");
        track::watch(count);
        track::watch(bus);
        track::watch(wire);
        track::watch(word, "letters", [](const std::string &text) { return text.size(); });
    }

    sc_clock clock{"clock", ns(10)};
    sc_signal<double> level{"level"};
    sc_in<double> input{"input"};
    sc_signal<sc_dt::sc_int<8>> count{"count"};
    sc_signal<sc_dt::sc_lv<4>> bus{"bus"};
    sc_signal<sc_dt::sc_logic> wire{"wire"};
    sc_signal<std::string> word{"word"};
    actor driver{"driver", [this] {
                     wait(ns(2));
                     level = 1.5;
                     count = -3;
                     bus = "1010";
                     wire = sc_dt::SC_LOGIC_1;
                     word = "four";
                     wait(ns(10));
                     count = 7;
                     sc_stop();
                 }};
};

inline void signals()
{
    pins top("top");
    sc_start();
}

inline void second_tracker()
{
    track::tracker again;
}
