/* Uses of <simtrack.hpp> for cpp.sh: handles CASE [TRACKING_FLAG...] */
#include <simtrack.hpp>

#include <iostream>
#include <map>
#include <type_traits>
#include <vector>

static_assert(sizeof(simtrack::entity) == sizeof(void *), "a handle is a pointer");
static_assert(std::is_trivially_copyable<simtrack::lane>::value, "a handle travels in a register");
static_assert(!std::is_copy_constructible<simtrack::tracker>::value, "a tracker has one owner");
static_assert(!std::is_copy_constructible<simtrack::activity>::value, "an activity ends once");

static void scopes(simtrack::tracker &tracker)
{
    simtrack::lane lane = tracker.root().new_entity("top").new_lane("work");
    std::vector<simtrack::activity> kept;
    {
        simtrack::activity scoped = lane.begin(tracker.intern("scoped"));
        kept.push_back(lane.begin("moved"));
        tracker.set_time(10);
    }
    try {
        simtrack::activity thrown = lane.begin("thrown"); /* NOLINT(clang-analyzer-deadcode.DeadStores) */
        tracker.set_time(20);
        throw std::runtime_error("leaves the scope");
    } catch (const std::runtime_error &) {
        tracker.set_time(30);
    }
    kept[0] = lane.begin("assigned");
    simtrack::activity early = lane.begin("early");
    simtrack_activity released = lane.begin("released").release();
    tracker.set_time(40);
    early.end({simtrack_arg_int("result", -7)});
    tracker.set_time(50);
    simtrack_end(lane, released);
    tracker.set_time(60);
}

static void calls(simtrack::tracker &tracker)
{
    tracker.metadata("seed", std::string("1"));
    simtrack::entity source = tracker.root().at("top::source"), queue = tracker.root().at("top::queue");
    simtrack::lane lane = source.new_lane(std::string("work"));
    simtrack::monitor depth = queue.new_monitor("depth", "flits");
    queue.capacity(4);
    source.connect(queue);
    simtrack::object packet = source.new_object("packet", 64), reply = source.new_object("reply", 8, packet);
    source.object_arg(packet, simtrack_arg_uint("port", 3));
    queue.enter(packet);
    queue.stay(reply, 20, 30);
    source.block(queue, "full");
    simtrack_wait empty = queue.wait_begin(SIMTRACK_WAIT_STARVED, {source, nullptr}, std::string("idle"));
    lane.state("busy");
    lane.span("ahead", 40, 45, {simtrack_arg_bool("planned", true)}, packet);
    depth.value(2);
    tracker.set_time(10);
    lane.state(nullptr);
    lane.instant("tick");
    depth.add();
    depth.sample(9);
    queue.wait_end(empty);
    source.move(source.new_object_at("late", 8, 4));
    source.unblock();
    queue.exit(packet);
    queue.end_object(packet);
    queue.drop_object(reply);
    tracker.flush();
    std::cout << queue.path() << ' ' << tracker.now() << ' ' << lane.on() << depth.on() << '\n';

    simtrack::entity nobody;
    nobody.enter();
    simtrack::activity nothing = nobody.new_lane("off").begin("off");
}

static void views(simtrack::tracker &tracker)
{
#if __cplusplus >= 201703L
    const std::string text = "top|work|" + std::string(300, 'x') + "|rest";
    const std::string_view all = text;
    simtrack::entity top = tracker.root().new_entity(all.substr(0, 3));
    simtrack::lane lane = top.new_lane(all.substr(4, 4));
    for (size_t length : {1U, 255U, 256U, 300U})
        lane.instant(all.substr(9, length));
    top.log(SIMTRACK_LEVEL_INFO, all.substr(0, 8));
#else
    static_cast<void>(tracker);
#endif
}

static void logging(simtrack::tracker &tracker)
{
    simtrack::entity top = tracker.root().new_entity("top");
    int operands = 0, entities = 0;
    SIMTRACK_INFO_STREAM((++entities, top)) << "100%s at " << std::hex << 255 << ' ' << ++operands;
    SIMTRACK_DEBUG_STREAM(top) << "debug " << 255 << ' ' << ++operands;
    SIMTRACK_ERROR_STREAM(simtrack::entity()) << ++operands;
    if (entities == 0)
        SIMTRACK_ERROR_STREAM(top) << "never";
    else
        std::cout << operands << " operands, " << entities << " entity\n";
}

static void owners(simtrack::tracker &tracker)
{
    simtrack::tracker first("--text-file first.txt");
    SIMTRACK_INFO_STREAM(first.root().at("a")) << "in the first";
    simtrack::tracker second(std::move(first));
    SIMTRACK_INFO_STREAM(second.root().at("a")) << "after a move";
    second = std::move(tracker);
    SIMTRACK_INFO_STREAM(second.root().at("b")) << "after an assignment";
}

static void closing(simtrack::tracker &tracker)
{
    tracker.root().at("queue").exit();
    tracker.close();
}

static void forgetting(simtrack::tracker &tracker)
{
    tracker.root().at("queue").exit();
}

int main(int argc, char **argv)
{
    try {
        const std::map<std::string, void (*)(simtrack::tracker &)> cases = {
            {"scopes", scopes}, {"calls", calls},     {"views", views},          {"logging", logging},
            {"owners", owners}, {"closing", closing}, {"forgetting", forgetting}};
        simtrack::tracker tracker(argc, argv, "--strict");
        cases.at(argv[1])(tracker);
    } catch (const simtrack::error &error) {
        std::cout << "caught: " << error.what() << '\n';
        return 3;
    } catch (const std::exception &) {
        return 2;
    }
}
