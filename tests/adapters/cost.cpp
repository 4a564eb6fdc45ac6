/* Pairs of functions that do one thing through <simtrack.h> and through <simtrack.hpp>.
 * cpp.sh compares the code that a compiler makes of them. */
#include <simtrack.hpp>

extern "C" {

void model_work() noexcept;

void c_occupancy(simtrack_entity *queue, simtrack_object packet)
{
    simtrack_enter(queue, packet);
    model_work();
    simtrack_exit(queue, packet);
}

void cpp_occupancy(simtrack::entity queue, simtrack::object packet)
{
    queue.enter(packet);
    model_work();
    queue.exit(packet);
}

void c_objects(simtrack_entity *source, simtrack_entity *link)
{
    simtrack_object packet = simtrack_object_new(source, "packet", 64);
    simtrack_block(source, link, "no credit");
    simtrack_unblock(source);
    simtrack_stay(link, packet, 10, 20);
    simtrack_object_end(link, packet);
}

void cpp_objects(simtrack::entity source, simtrack::entity link)
{
    simtrack::object packet = source.new_object("packet", 64);
    source.block(link, "no credit");
    source.unblock();
    link.stay(packet, 10, 20);
    link.end_object(packet);
}

void c_values(simtrack_tracker *const &tracker, simtrack_monitor *depth, uint64_t now)
{
    simtrack_set_time(tracker, now);
    simtrack_value(depth, 3);
    simtrack_add(depth, 1);
}

void cpp_values(const simtrack::tracker &tracker, simtrack::monitor depth, uint64_t now)
{
    tracker.set_time(now);
    depth.value(3);
    depth.add();
}

void c_activities(simtrack_lane *lane, simtrack_name name, const char *text) noexcept
{
    simtrack_activity outer = simtrack_begin_named(lane, name);
    simtrack_activity inner = simtrack_begin(lane, text);
    model_work();
    simtrack_end(lane, inner);
    simtrack_end(lane, outer);
}

void cpp_activities(simtrack::lane lane, simtrack_name name, const char *text) noexcept
{
    simtrack::activity outer = lane.begin(name);
    simtrack::activity inner = lane.begin(text);
    model_work();
}

void c_strings(simtrack_lane *lane, const std::string &name)
{
    simtrack_state(lane, name.c_str());
    simtrack_instant(lane, name.c_str());
    simtrack_span(lane, name.c_str(), 1, 2);
}

void cpp_strings(simtrack::lane lane, const std::string &name)
{
    lane.state(name);
    lane.instant(name);
    lane.span(name, 1, 2);
}

void c_arguments(simtrack_lane *lane, uint64_t address)
{
    const simtrack_arg arg = simtrack_arg_hex("address", address);
    const simtrack_details details = {0, 0, &arg, 1};
    simtrack_instant_with(lane, "miss", &details);
}

void cpp_arguments(simtrack::lane lane, uint64_t address)
{
    lane.instant("miss", {simtrack_arg_hex("address", address)});
}

void c_log(simtrack_entity *cache)
{
    if (simtrack_entity_on(cache, SIMTRACK_LEVEL_DEBUG))
        simtrack_log(cache, SIMTRACK_LEVEL_DEBUG, "miss");
}

void cpp_log(simtrack::entity cache)
{
    cache.log(SIMTRACK_LEVEL_DEBUG, "miss");
}
}
