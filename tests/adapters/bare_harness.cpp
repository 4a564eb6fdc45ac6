/* Two mains for bare.sv. Verilator makes Vbare.h, so a linter does not see them. */
#if __has_include("Vbare.h")
#include "Vbare.h"

#if VM_SC
#include <simtrack/systemc.hpp>

struct platform : sc_core::sc_module {
    sc_core::sc_clock clock{"clock", 10, sc_core::SC_NS, 0.5, 5, sc_core::SC_NS};
    sc_core::sc_signal<bool> reset{"reset"};
    simtrack::systemc::fifo<int> queue{"queue", 2};
    Vbare rtl{"rtl"};

    SC_CTOR(platform)
    {
        rtl.clk(clock);
        rtl.reset(reset);
        SC_THREAD(fill);
    }

    void fill()
    {
        wait(42, sc_core::SC_NS);
        queue.write(1);
    }
};

int sc_main(int argc, char **argv)
{
    simtrack::systemc::tracker tracker(argc, argv);
    platform top("top");
    sc_core::sc_start(1, sc_core::SC_US);
    top.rtl.final();
    return 0;
}
#else
/* Resets at time 0, and then runs 100 cycles: of 10 ticks each with +timed, and otherwise of no time. */
int main(int argc, char **argv)
{
    VerilatedContext context;
    context.commandArgs(argc, argv);
    const bool is_timed = *context.commandArgsPlusMatch("timed");
    Vbare model(&context);
    for (int cycle = -3; cycle < 100; cycle++) {
        model.reset = cycle < 0;
        for (bool level : {false, true}) {
            context.timeInc(is_timed && cycle >= 0 ? 5 : 0);
            model.clk = level;
            model.eval();
        }
    }
    model.final();
}
#endif
#endif
