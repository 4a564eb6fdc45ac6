/* A hand-written main for cases.sv, as most Verilator users have. */
#include <simtrack/verilator.h>
#include <verilated.h>

/* Verilator makes these, so a linter does not see them. */
#if __has_include("Vcases.h")
#include "Vcases.h"
#include "Vcases__Dpi.h"

int main(int argc, char **argv)
{
    VerilatedContext context;
    if (argc > 1)
        context.commandArgs(argc, argv);
    Vcases model(&context);
    for (uint64_t edge = 5000;;) {
        model.eval();
        if (context.gotFinish())
            break;
        context.time(model.eventsPending() ? std::min(edge, model.nextTimeSlot()) : edge);
        if (context.time() == edge) {
            model.clk = !model.clk;
            edge += 5000;
        }
    }
    model.final();
    SIMTRACK_INFO(simtrack_entity_at(simtrack_root(simtrack_verilator_tracker()), "cases"), "from C++");
}
#endif
