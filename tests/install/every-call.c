/* A model that makes every call of <simtrack.h>. It is C99 and C++11, with or without SIMTRACK_DISABLE. */
#include <simtrack.h>
#include <simtrack/testing.h>

#include <stdio.h>

static int failures;

static void expect(bool holds, simtrack_error *const *error)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", *error ? simtrack_error_message(*error) : "failed");
    failures++;
}

static void log_list(simtrack_entity *entity, const char *format, ...) SIMTRACK_PRINTF(2, 3);
static void log_list(simtrack_entity *entity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    simtrack_logv(entity, SIMTRACK_LEVEL_INFO, format, arguments);
    va_end(arguments);
}

static void use_messages(simtrack_entity *entity)
{
    if (simtrack_entity_on(entity, SIMTRACK_LEVEL_INFO))
        simtrack_log(entity, SIMTRACK_LEVEL_INFO, simtrack_entity_path(entity));
    simtrack_logf(entity, SIMTRACK_LEVEL_INFO, "version %s", simtrack_version());
    log_list(entity, "%d", 1);
    SIMTRACK_ERROR(entity, "error");
    SIMTRACK_WARN(entity, "warning %d", 2);
    SIMTRACK_INFO(entity, "info");
    SIMTRACK_DEBUG(entity, "debug");
    SIMTRACK_TRACE(entity, "trace");
}

static void use_objects(simtrack_entity *top)
{
    simtrack_entity *queue = simtrack_entity_new(top, "queue"), *link = simtrack_entity_at(top, "noc::link");
    simtrack_alias(queue, "fifo");
    simtrack_capacity(queue, 4, "objects");
    simtrack_connect(queue, link);
    simtrack_object request = simtrack_object_new(top, "request", 64);
    simtrack_object_arg(top, request, simtrack_arg_hex("address", 0x1000));
    simtrack_enter(queue, request);
    simtrack_block(queue, link, "no credit");
    simtrack_unblock(queue);
    simtrack_wait_end(queue, simtrack_wait_begin(queue, SIMTRACK_WAIT_STARVED, &link, 1, "empty"));
    simtrack_move(queue, request);
    simtrack_exit(queue, request);
    simtrack_object_drop(top, simtrack_object_new_child(top, "prefetch", 64, request));
    request = simtrack_object_import(link, "request", 64, simtrack_object_export(queue, request));
    simtrack_stay(link, request, 10, 20);
    simtrack_object_end(link, request);
    simtrack_object reply = simtrack_object_new_at(top, "reply", 8, 20);
    simtrack_enter_at(link, reply, 20);
    simtrack_exit_at(link, reply, 30);
    simtrack_set_occupancy(queue, 1);
    simtrack_enter_amount(queue, 2);
    simtrack_exit_amount(queue, 3);
    simtrack_entity_destroy(simtrack_entity_find(top, "queue"));
}

static void use_lanes(simtrack_entity *top)
{
    simtrack_lane *lane = simtrack_lane_new(top, "work");
    simtrack_arg args[] = {simtrack_arg_int("i", -1), simtrack_arg_uint("u", 1), simtrack_arg_bool("b", true),
                           simtrack_arg_double("d", 0.5), simtrack_arg_string("s", "text")};
    simtrack_details details = {simtrack_group_new(top, "batch"), SIMTRACK_NO_OBJECT, args, 5};
    simtrack_end(lane, simtrack_begin(lane, "plain"));
    simtrack_end(lane, simtrack_begin_named(lane, simtrack_intern(simtrack_entity_tracker(top), "named")));
    simtrack_end_with(lane, simtrack_begin_with(lane, "detailed", &details), args, 1);
    simtrack_span(lane, "span", 5, 9);
    simtrack_span_with(lane, "detailed span", 9, 12, &details);
    simtrack_instant(lane, "instant");
    if (simtrack_lane_on(lane))
        simtrack_instant_with(lane, "detailed instant", &details);
    simtrack_state(simtrack_lane_at(top, "power"), "on");
    simtrack_lane_destroy(lane);

    simtrack_monitor *monitor = simtrack_monitor_new(top, "load", "%");
    if (simtrack_monitor_on(monitor))
        simtrack_value(monitor, 50);
    simtrack_add(simtrack_monitor_at(top, "hits", ""), 1);
    simtrack_sample(monitor, 3);
    simtrack_monitor_destroy(monitor);
}

static void open_in_other_ways(int argc, char **argv, simtrack_error **error)
{
    expect(simtrack_close(simtrack_open_args("--null", &argc, argv, error), error), error);
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add(options, "--perfetto-ring 1M");
    simtrack_options_set(options, "perfetto-file", "ring.pftrace");
    simtrack_options_take_args(options, &argc, argv, "track-");
    simtrack_options_ignore_environment(options);
    expect(simtrack_options_help(options) != NULL, error);
    simtrack_tracker *tracker = simtrack_open_with(options, error);
    simtrack_options_free(options);
    expect(tracker != NULL && simtrack_dump(tracker, error), error);
    expect(!simtrack_watches(tracker, "top"), error);
    simtrack_flush_from_signal(0);
    expect(simtrack_close(tracker, error), error);
}

static void look_as_a_test(simtrack_error **error)
{
    simtrack_tracker *tracker = simtrack_test_open("--strict", error);
    simtrack_entity_new(simtrack_root(tracker), "top");
    expect(simtrack_test_events(tracker) != NULL && simtrack_test_expect(tracker, ""), error);
    expect(simtrack_close(tracker, error), error);
}

int main(int argc, char **argv)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open("--strict --perfetto", &error);
    expect(tracker != NULL, &error);
    simtrack_metadata(tracker, "seed", "1");
    expect(simtrack_filter(tracker, NULL, "top=trace", &error), &error);
    simtrack_entity *top = simtrack_entity_new(simtrack_root(tracker), "top");
    use_messages(top);
    use_objects(top);
    use_lanes(top);
    simtrack_set_time(tracker,
                      simtrack_now(tracker) + simtrack_clock_ticks(simtrack_clock_new(tracker, "1GHz"), 40));
    simtrack_pause(tracker);
    simtrack_resume(tracker);
    expect(simtrack_flush(simtrack_partition_new(simtrack_entity_new(top, "worker")), &error), &error);
    expect(simtrack_close(tracker, &error), &error);
    open_in_other_ways(argc, argv, &error);
    look_as_a_test(&error);
    simtrack_error_free(error);
    return failures != 0;
}
