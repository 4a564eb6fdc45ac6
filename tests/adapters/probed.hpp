/* What accellera.sh adds to Accellera's examples: a probe in each binding, and a tracker around sc_main. */
#include <simtrack/systemc.hpp>

template <class Initiator, class Target> void bind_through_probe(Initiator &initiator, Target &target)
{
    if (std::getenv("UNTRACKED"))
        return initiator.bind(target);
    /* Never destroyed: they would outlast their parent. */
    static auto *const probes = new std::vector<simtrack::systemc::probe<> *>;
    probes->push_back(new simtrack::systemc::probe<>(sc_core::sc_gen_unique_name("probe")));
    probes->back()->bind(initiator, target);
}

int accellera_main(int argc, char *argv[]);

int sc_main(int argc, char *argv[])
{
    if (std::getenv("UNTRACKED"))
        return accellera_main(argc, argv);
    simtrack::systemc::tracker tracker(argc, argv, "--strict");
    int status = accellera_main(argc, argv);
    tracker.close();
    return status;
}

#define sc_main accellera_main

/* Their sources say SC_HAS_PROCESS at file scope, which would clash in one translation unit. */
#undef SC_HAS_PROCESS
#define SC_HAS_PROCESS(module) static_assert(true, "")
#define SC_CURRENT_USER_MODULE std::remove_reference_t<decltype(*this)>
