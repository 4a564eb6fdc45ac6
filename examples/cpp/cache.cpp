/* A cache in front of a memory, tracked through <simtrack.hpp>. Try: ./cache --perfetto-file cache.pftrace */
#include <simtrack.hpp>

#include <iostream>
#include <set>

class cache
{
public:
    explicit cache(simtrack::tracker &tracker)
        : tracker_(tracker), self_(tracker.root().at("cpu::cache")), memory_(tracker.root().at("memory")),
          accesses_(self_.new_lane("accesses")), misses_(self_.new_monitor("misses"))
    {
    }

    void load(uint64_t address)
    {
        simtrack::activity access = accesses_.begin("load", {simtrack_arg_hex("address", address)});
        wait(2);
        if (lines_.insert(address / 64).second)
            fill(address);
    } /* the activity ends here */

    size_t fills() const
    {
        return lines_.size();
    }

private:
    void fill(uint64_t address)
    {
        SIMTRACK_DEBUG_STREAM(self_) << "miss at 0x" << std::hex << address;
        misses_.add();
        simtrack::object line = self_.new_object("line", 64);
        self_.block(memory_, "fill");
        memory_.enter(line);
        wait(40);
        memory_.exit(line);
        self_.unblock();
        self_.end_object(line);
    }

    void wait(uint64_t ticks)
    {
        tracker_.set_time(now_ += ticks);
    }

    simtrack::tracker &tracker_;
    simtrack::entity self_, memory_;
    simtrack::lane accesses_;
    simtrack::monitor misses_;
    std::set<uint64_t> lines_;
    uint64_t now_ = 0;
};

int main(int argc, char **argv)
{
    try {
        simtrack::tracker tracker(argc, argv);
        cache model(tracker);
        for (uint64_t address = 0; address < 512; address += 16)
            model.load(address);
        std::cout << model.fills() << " misses\n";
        tracker.close();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
