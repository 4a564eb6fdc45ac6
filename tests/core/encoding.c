/* Events are encoded by hand, in several shapes. protobuf-c must read each as it was meant, with every
 * number and length on either side of a varint's boundaries. */
#include "decoded.h"
#include "perfetto/write/wire.h"
#include "spy.h"

#include <inttypes.h>

#define TRACE "trace.pftrace"
/* Enough that track uuids and name ids need three bytes. */
#define NODE_COUNT 8400
#define NAME_COUNT 16500
#define PARTITION_COUNT 130

static struct rng rng;
static GPtrArray *expected;

/* Small, or within two of 2^7, 2^14 and so on, up to `bytes` times seven bits. */
static uint64_t near_boundary(unsigned bytes)
{
    uint64_t length = rng_below(&rng, bytes + 1), offset = rng_below(&rng, 5);
    return length ? (UINT64_C(1) << 7 * length) + offset - 2 : offset;
}

static const char *letters(size_t count)
{
    return until_teardown(g_strnfill(count, (char)('a' + count % 26)));
}

static void fields_of_every_size_read_back(void **state UNUSED)
{
    static uint8_t bytes[(1 << 21) + 64];
    rng = (struct rng){1};
    for (int round = 0; round < 2000; round++) {
        uint64_t number = round ? near_boundary(9) : UINT64_MAX;
        /* The lengths of the text, the event and the packet cross each boundary at different points. */
        size_t length = (size_t)near_boundary(round < 60 ? 3 : 2), less = rng_below(&rng, 24);
        g_autofree char *text = g_strnfill(length - MIN(length, less), 'x');
        uint8_t *packet = open_message(bytes, TRACE_PACKET), *event = open_message(packet, PACKET_EVENT);
        uint8_t *end = put_text(put_number(event, TRACK_EVENT_TRACK, number), TRACK_EVENT_NAME, text);
        end = close_message(packet, close_message(event, end));

        Pftrace__Trace *trace = pftrace__trace__unpack(NULL, (size_t)(end - bytes), bytes);
        assert_non_null(trace);
        assert_int_equal(trace->n_packet, 1);
        assert_int_equal(trace->packet[0]->track_event->track_uuid, number);
        assert_string_equal(trace->packet[0]->track_event->name, text);
        pftrace__trace__free_unpacked(trace, NULL);
    }
}

/* ---- An event in words: "TIME PATH TYPE NAME-OR-VALUE ARGUMENTS" */

static const char *describe_annotation(const Pftrace__DebugAnnotation *annotation)
{
    const char *name = annotation->name ? annotation->name : textf("#%" PRIu64, annotation->name_iid);
    if (annotation->has_int_value)
        return textf(" %s=%" PRId64, name, annotation->int_value);
    if (annotation->has_pointer_value)
        return textf(" %s=%" PRIx64 "h", name, annotation->pointer_value);
    if (annotation->has_uint_value)
        return textf(" %s=%" PRIu64 "u", name, annotation->uint_value);
    return textf(" %s=%s", name, annotation->string_value);
}

static const char *describe(const struct event *event)
{
    const Pftrace__TrackEvent *fields = event->fields;
    const char *text = textf("%" PRIu64 " %s %c", event->time, event->track->path, "?BEIC"[fields->type]);
    if (event->name)
        text = textf("%s %s", text, event->name);
    if (fields->has_counter_value)
        text = textf("%s %" PRId64, text, fields->counter_value);
    if (fields->has_double_counter_value)
        text = textf("%s %" PRIx64, text, bits_of(fields->double_counter_value));
    if (fields->has_correlation_id)
        text = textf("%s group %" PRIu64, text, fields->correlation_id);
    for (size_t i = 0; i < fields->n_flow_ids; i++)
        text = textf("%s flow %" PRIu64, text, fields->flow_ids[i]);
    for (size_t i = 0; i < fields->n_debug_annotations; i++)
        text = textf("%s%s", text, describe_annotation(fields->debug_annotations[i]));
    return text;
}

static void assert_events_as_expected(void)
{
    struct decoded decoded = decode(TRACE);
    assert_int_equal(decoded.event_count, expected->len);
    for (size_t i = 0; i < decoded.event_count; i++)
        assert_string_equal(describe(&decoded.events[i]), expected->pdata[i]);
}

/* ---- Random calls */

/* A tick lasts numerator / denominator nanoseconds. */
static struct {
    uint64_t numerator, denominator, now;
} clock_model;

struct node {
    const char *path;
    simtrack_entity *entity;
    simtrack_lane *lane;
    simtrack_monitor *monitor;
    uint64_t occupancy;
};

static void expect_at(uint64_t tick, const char *path, const char *text)
{
    uint64_t time = (tick * clock_model.numerator + clock_model.denominator / 2) / clock_model.denominator;
    g_ptr_array_add(expected, (gpointer)textf("%" PRIu64 " %s %s", time, path, text));
}

#define EXPECT(path, ...) expect_at(clock_model.now, path, textf(__VA_ARGS__))

/* Long steps are rare, so that time stays below 2^63. */
static void step_time(void)
{
    clock_model.now += near_boundary(rng_one_in(&rng, 200) ? 8
                                     : rng_one_in(&rng, 8) ? 6
                                                           : 1) %
                       ((INT64_MAX / clock_model.numerator - clock_model.now) / 2);
    at(clock_model.now);
}

static const char *some_args(simtrack_arg args[4])
{
    args[0] = simtrack_arg_int("i", (int64_t)(rng_one_in(&rng, 2) ? near_boundary(9) : 0 - near_boundary(9)));
    args[1] = simtrack_arg_uint("u", near_boundary(9));
    args[2] = simtrack_arg_hex("h", near_boundary(9));
    args[3] = simtrack_arg_string("s", letters(rng_below(&rng, 140)));
    return textf(" i=%" PRId64 " u=%" PRIu64 "u h=%" PRIx64 "h s=%s", args[0].as.integer, args[1].as.natural,
                 args[2].as.natural, args[3].as.string);
}

static void use_entity(struct node *node, bool plainly)
{
    const char *counter = textf("%s::occupancy", node->path);
    if (!plainly && rng_one_in(&rng, 10)) {
        size_t length = (size_t)near_boundary(2), less = rng_below(&rng, 40);
        const char *text = letters(length - MIN(length, less));
        simtrack_log(node->entity, SIMTRACK_LEVEL_INFO, text);
        EXPECT(textf("%s::log", node->path), "I %s #%d=info", text, OWN_LEVEL);
        return;
    }
    uint64_t occupancy = rng_one_in(&rng, 20) ? INT64_MAX - 1 : near_boundary(rng_one_in(&rng, 2) ? 1 : 8);
    simtrack_set_occupancy(node->entity, occupancy);
    if (occupancy != node->occupancy)
        EXPECT(counter, "C %" PRIu64, occupancy);
    step_time();
    simtrack_enter(node->entity, SIMTRACK_NO_OBJECT);
    EXPECT(counter, "C %" PRIu64, node->occupancy = occupancy + 1);
}

static void use_lane(const struct node *node, bool plainly)
{
    simtrack_name id = (simtrack_name)near_boundary(2) + 1;
    const char *name = textf("name%u", id);
    simtrack_arg args[4];
    uint64_t form = plainly ? 0 : rng_below(&rng, 6), group = near_boundary(9) + 1;
    simtrack_details details = {.group = group, .args = args, .arg_count = G_N_ELEMENTS(args)};
    const char *more = form < 3 ? "" : textf(" group %" PRIu64 "%s", group, some_args(args));
    if (form == 5) {
        uint64_t begin = near_boundary(8) % (clock_model.now + 1), end = begin + near_boundary(2);
        simtrack_span_with(node->lane, name, begin, end, &details);
        expect_at(begin, node->path, textf("B %s%s", name, more));
        expect_at(end, node->path, "E");
    } else if (form == 4) {
        simtrack_instant_with(node->lane, name, &details);
        EXPECT(node->path, "I %s%s", name, more);
    } else {
        simtrack_activity activity =
            *more ? simtrack_begin_with(node->lane, name, &details) : simtrack_begin_named(node->lane, id);
        EXPECT(node->path, "B %s%s", name, more);
        step_time();
        EXPECT(node->path, "E%s", *more ? some_args(args) : "");
        simtrack_end_with(node->lane, activity, args, *more ? G_N_ELEMENTS(args) : 0);
    }
}

static void use_node(struct node *node, bool plainly)
{
    step_time();
    if (node->entity) {
        use_entity(node, plainly);
    } else if (node->lane) {
        use_lane(node, plainly);
    } else {
        uint64_t bits = rng_one_in(&rng, 10) ? 0 : rng_next(&rng);
        double value;
        memcpy(&value, &bits, sizeof value);
        simtrack_value(node->monitor, value);
        EXPECT(node->path, "C %" PRIx64, bits);
    }
}

static void check_random_calls(uint64_t seed, const char *options, uint64_t numerator, uint64_t denominator)
{
    rng = (struct rng){seed};
    expected = list_new();
    clock_model.numerator = numerator, clock_model.denominator = denominator, clock_model.now = 0;
    start_with(spy_options(textf("--perfetto %s", options)));
    for (unsigned id = 1; id <= NAME_COUNT; id++)
        assert_int_equal(simtrack_intern(tracker, textf("name%u", id)), id);
    /* Each gets the next odd uuid at its first event. The seed decides which kind sits at a boundary. */
    struct node *nodes = until_teardown(g_new0(struct node, NODE_COUNT));
    for (unsigned i = 0; i < NODE_COUNT; i++) {
        const char *path = nodes[i].path = textf("n%u", i);
        uint64_t kind = (i + seed) % 3;
        nodes[i].entity = kind == 0 ? simtrack_entity_new(root, path) : NULL;
        nodes[i].lane = kind == 1 ? simtrack_lane_new(root, path) : NULL;
        nodes[i].monitor = kind == 2 ? simtrack_monitor_new(root, path, "") : NULL;
        use_node(&nodes[i], true);
    }
    for (int call = 0; call < 8000; call++)
        use_node(&nodes[near_boundary(2) / 2], false);
    assert_lacks(finish(), "mistake");
    assert_events_as_expected();
}

static void events_read_back_across_every_boundary(void **state UNUSED)
{
    for (uint64_t seed = 0; seed < 3; seed++)
        check_random_calls(seed, "", 1, 1);
}

static void events_read_back_when_a_tick_is_many_nanoseconds(void **state UNUSED)
{
    check_random_calls(3, "--time-unit 7ns", 7, 1);
}

static void events_read_back_when_times_are_rounded(void **state UNUSED)
{
    check_random_calls(4, "--time-unit 3GHz --perfetto-time real", 1, 3);
}

static void stays_read_back_as_object_ids_and_sizes_grow(void **state UNUSED)
{
    rng = (struct rng){5};
    expected = list_new();
    clock_model.numerator = clock_model.denominator = 1, clock_model.now = 0;
    start_with(spy_options("--perfetto"));
    simtrack_entity *entity = simtrack_entity_new(root, "e");
    for (uint64_t id = 1; id < NAME_COUNT; id++) {
        uint64_t bytes = near_boundary(9);
        simtrack_object object = simtrack_object_new(entity, "o", bytes);
        simtrack_enter(entity, object);
        EXPECT("e::objects", "B o flow %" PRIu64 " #%d=%" PRIu64 "u #%d=%" PRIu64 "u", id, OWN_OBJECT, id,
               OWN_BYTES, bytes);
        EXPECT("e::occupancy", "C 1");
        step_time();
        simtrack_object_end(entity, object);
        EXPECT("e::objects", "E");
        EXPECT("e::occupancy", "C 0");
    }
    finish_quietly();
    assert_events_as_expected();
}

static void events_read_back_when_sequence_ids_need_two_bytes(void **state UNUSED)
{
    expected = list_new();
    start_with(spy_options("--perfetto"));
    for (int i = 0; i < PARTITION_COUNT; i++) {
        simtrack_entity *entity = simtrack_entity_new(root, textf("p%d", i));
        simtrack_tracker *partition = simtrack_partition_new(entity);
        for (int tick = 1; tick <= 2; tick++) {
            simtrack_set_time(partition, (uint64_t)tick);
            simtrack_enter(entity, SIMTRACK_NO_OBJECT);
            g_ptr_array_add(expected, (gpointer)textf("%d p%d::occupancy C %d", tick, i, tick));
        }
        assert_true(simtrack_flush(partition, NULL));
    }
    finish_quietly();
    assert_events_as_expected();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fields_of_every_size_read_back),
        TEST(events_read_back_across_every_boundary),
        TEST(events_read_back_when_a_tick_is_many_nanoseconds),
        TEST(events_read_back_when_times_are_rounded),
        TEST(stays_read_back_as_object_ids_and_sizes_grow),
        TEST(events_read_back_when_sequence_ids_need_two_bytes),
    };
    return RUN_TESTS(tests);
}
