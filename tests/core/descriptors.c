/* What only today's Perfetto reads of a trace: ranks, merging, units and groups. And the file's identity. */
#include "decoded.h"
#include "reference.h"

#include <inttypes.h>
#include <string.h>

#define TRACE "trace.pftrace"

/* The rows below a track, in the order in which the UI draws them. */
static const char *rows_below(const struct decoded *decoded, const char *path)
{
    uint64_t parent = track_at(decoded, path)->uuid;
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int32_t rank = 0; rank < 1000; rank++) {
        for (size_t i = 0; i < decoded->track_count; i++) {
            const Pftrace__TrackDescriptor *track = decoded->tracks[i].descriptor;
            if (track->parent_uuid == parent && track->sibling_order_rank == rank) {
                g_string_append_printf(rows, " %s", track->name);
                break;
            }
        }
    }
    return textf("%s", g_strstrip(rows->str));
}

static void ports_are_ranked_in_creation_order_and_namesakes_stay_apart(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *router = simtrack_entity_new(root, "router"), *ports[13];
    for (int i = 0; i < 13; i++)
        ports[i] = simtrack_entity_new(router, textf("port%d", i % 12));
    for (int i = 13; i--;)
        simtrack_enter(ports[i], SIMTRACK_NO_OBJECT);
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    assert_string_equal(rows_below(&decoded, "router"),
                        "port0 port1 port2 port3 port4 port5 port6 port7 port8 port9 port10 port11 port0#2");
    assert_perfetto(TRACE, "SELECT count(DISTINCT path), sum(value) FROM samples", "13,13");
}

static void an_entitys_own_tracks_come_first_and_then_its_nodes_as_they_were_made(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *cpu = simtrack_entity_new(root, "cpu");
    simtrack_monitor *monitor = simtrack_monitor_new(cpu, "z", "");
    simtrack_lane *lane = simtrack_lane_new(cpu, "log");
    simtrack_enter(simtrack_entity_new(cpu, "a"), SIMTRACK_NO_OBJECT);
    simtrack_instant(lane, "x");
    SIMTRACK_INFO(cpu, "hello");
    simtrack_value(monitor, 1);
    simtrack_block(cpu, NULL, "stall");
    simtrack_enter(cpu, simtrack_object_new(cpu, "load", 0));
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    assert_string_equal(rows_below(&decoded, "cpu"), "occupancy objects blocked log z log#2 a");
}

static void slots_are_siblings_that_merge_into_one_row_and_are_reused(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *dma = simtrack_entity_new(root, "dma");
    simtrack_lane *lane = simtrack_lane_new(dma, "copies");
    for (uint64_t tick = 0; tick < 100; tick++) {
        at(tick);
        simtrack_span(lane, "copy", tick, tick + 3);
        simtrack_stay(dma, simtrack_object_new(dma, "burst", 0), tick, tick + 2);
    }
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    size_t copies = 0, objects = 0;
    for (size_t i = 0; i < decoded.track_count; i++) {
        copies += !strcmp(decoded.tracks[i].path, "dma::copies");
        objects += !strcmp(decoded.tracks[i].path, "dma::objects");
    }
    assert_int_equal(copies, 3);
    assert_int_equal(objects, 2);
    assert_string_equal(rows_below(&decoded, "dma"), "occupancy objects copies");
}

static void the_deepest_leaf_has_every_ancestor_declared_though_they_are_off(void **state UNUSED)
{
    start("--perfetto-level off --perfetto-filter leaf=trace");
    simtrack_entity *entity = root;
    for (int depth = 1; depth < SIMTRACK_MAX_DEPTH; depth++)
        entity = simtrack_entity_new(entity, "n");
    simtrack_instant(simtrack_lane_at(entity, "leaf::lane"), "x");
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    assert_int_equal(decoded.event_count, 1);
    assert_int_equal(decoded.events[0].track->depth, SIMTRACK_MAX_DEPTH + 1);
}

static void counters_state_their_unit_and_capacity(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *queue = simtrack_entity_new(root, "queue"), *sram = simtrack_entity_new(root, "sram");
    simtrack_capacity(queue, 8, "objects");
    simtrack_capacity(sram, 4096, "bytes");
    simtrack_enter(queue, SIMTRACK_NO_OBJECT);
    simtrack_enter_amount(sram, 64);
    simtrack_value(simtrack_monitor_new(sram, "power", "mW"), 3);
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    assert_string_equal(track_at(&decoded, "queue::occupancy")->description, "capacity: 8 objects");
    assert_string_equal(track_at(&decoded, "sram::occupancy")->description, "capacity: 4096 bytes");
    assert_int_equal(track_at(&decoded, "queue::occupancy")->counter->unit, 2);
    assert_int_equal(track_at(&decoded, "sram::occupancy")->counter->unit, 3);
    /* A `unit` would hide the name. */
    assert_false(track_at(&decoded, "sram::power")->counter->has_unit);
    assert_string_equal(track_at(&decoded, "sram::power")->counter->unit_name, "mW");
}

static void a_group_is_the_correlation_id_of_its_activities(void **state UNUSED)
{
    start("--perfetto");
    simtrack_lane *lane = simtrack_lane_new(root, "l");
    simtrack_group groups[] = {simtrack_group_new(root, "a"), simtrack_group_new(root, "a"), 0};
    for (size_t i = 0; i < 6; i++)
        simtrack_instant_with(lane, "x", &(simtrack_details){.group = groups[i % 3]});
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    assert_true(groups[0] && groups[1] && groups[0] != groups[1]);
    assert_int_equal(decoded.event_count, 6);
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(decoded.events[i].fields->has_correlation_id, i % 3 != 2);
        assert_int_equal(decoded.events[i].fields->correlation_id, groups[i % 3]);
    }
}

static void the_manifest_has_the_unit_and_options_and_metadata_are_attributes(void **state UNUSED)
{
    start("--perfetto-filter l=trace --time-unit 3GHz");
    simtrack_metadata(tracker, "seed", "42");
    simtrack_instant(simtrack_lane_new(root, "l"), "x");
    finish_quietly();
    const Pftrace__Trace *trace = decode(TRACE).trace;
    const char *manifests = "", *attributes = "";
    for (size_t i = 0; i < trace->n_packet; i++) {
        const Pftrace__TracePacket *packet = trace->packet[i];
        const Pftrace__Manifest *manifest = packet->record ? packet->record->manifest : NULL;
        if (manifest)
            manifests = textf("%s[%s] %s", manifests, manifest->time_unit, manifest->settings);
        for (size_t j = 0; packet->trace_attributes && j < packet->trace_attributes->n_attribute; j++)
            attributes = textf("%s %s=%s", attributes, packet->trace_attributes->attribute[j]->key,
                               packet->trace_attributes->attribute[j]->text);
    }
    assert_contains(manifests, "[3GHz]");
    assert_contains(manifests, "--perfetto-filter l=trace");
    assert_contains(attributes, " seed=42");
    const Pftrace__Record *last = trace->packet[trace->n_packet - 1]->record;
    assert_true(last && last->ending && last->ending->events == 1);
}

/* v47 passes over these, so no other test would notice a wrong number. */
static void fields_that_only_later_perfettos_read_have_perfettos_numbers(void **state UNUSED)
{
    static const struct {
        const ProtobufCMessageDescriptor *message;
        unsigned number;
        const char *name;
    } fields[] = {
        {&pftrace__track_descriptor__descriptor, 11, "child_ordering"},
        {&pftrace__track_descriptor__descriptor, 12, "sibling_order_rank"},
        {&pftrace__track_descriptor__descriptor, 14, "description"},
        {&pftrace__track_descriptor__descriptor, 15, "sibling_merge_behavior"},
        {&pftrace__counter_descriptor__descriptor, 6, "unit_name"},
        {&pftrace__track_event__descriptor, 52, "correlation_id"},
        {&pftrace__trace_packet__descriptor, 89, "trace_uuid"},
        {&pftrace__trace_packet__descriptor, 126, "trace_attributes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        assert_int_equal(
            protobuf_c_message_descriptor_get_field_by_name(fields[i].message, fields[i].name)->id,
            fields[i].number);
}

#define assert_breaks(decoded, field, value, rule) \
    do { \
        __typeof__(field) *place = &(field), saved = *place; \
        *place = (value); \
        assert_contains(interpret(&(struct decoded){.trace = (decoded).trace}), rule); \
        *place = saved; \
    } while (0)

static void the_decoder_notices_a_broken_rule(void **state UNUSED)
{
    start("--perfetto");
    simtrack_instant(simtrack_lane_at(root, "top::lane"), "x");
    simtrack_value(simtrack_monitor_at(root, "top::monitor", ""), 1);
    finish_quietly();
    struct decoded decoded = decode(TRACE);
    Pftrace__TrackDescriptor *top = track_at(&decoded, "top"), *lane = track_at(&decoded, "top::lane");
    assert_breaks(decoded, lane->parent_uuid, 999, "not declared");
    assert_breaks(decoded, lane->parent_uuid, 0, "second root");
    assert_breaks(decoded, lane->uuid, top->uuid, "declared again");
    assert_breaks(decoded, lane->sibling_order_rank, lane->sibling_order_rank + 1, "rank");
    assert_breaks(decoded, top->child_ordering, 1, "order by rank");
    assert_breaks(decoded, top->sibling_merge_behavior, 1, "merged");
    assert_breaks(decoded, decoded.events[0].fields->name_iid, 999, "lacks a name");
    assert_breaks(decoded, decoded.events[1].fields->track_uuid, lane->uuid, "wrong kind");
}

/* ---- Identity. The UI caches traces by their uuid. */

struct recording {
    const char *bytes, *uuid;
    size_t size;
};

static struct recording record(const char *file, bool with_last_word)
{
    start_with(spy_options(textf("--perfetto-file %s --perfetto-filter hidden=off", file)));
    run_random_model(1, 40000);
    SIMTRACK_INFO(root, "%d", with_last_word);
    finish();
    struct recording recording;
    recording.bytes = file_read(file, &recording.size);
    const Pftrace__TraceUuid *uuid = decode(file).trace->packet[0]->trace_uuid;
    assert_true(uuid && (uuid->msb || uuid->lsb));
    recording.uuid = uuid ? textf("%" PRIx64 " %" PRIx64, uuid->msb, uuid->lsb) : "";
    return recording;
}

static void the_same_calls_give_the_same_bytes_and_others_another_uuid(void **state UNUSED)
{
    struct recording first = record("first.pftrace", true), same = record("same.pftrace", true);
    struct recording other = record("other.pftrace", false);
    assert_true(first.size > 2 * (256U << 10)); /* several chunks */
    assert_int_equal(first.size, same.size);
    assert_true(memcmp(first.bytes, same.bytes, first.size) == 0);
    assert_int_equal(first.size, other.size);
    assert_string_not_equal(first.uuid, other.uuid);
    /* An empty field 1000 after the first packet keeps v58 from taking the file for a pprof profile. */
    assert_int_equal(first.bytes[0], 0x0a);
    assert_memory_equal(first.bytes + 2 + first.bytes[1], "\xc2\x3e\x00", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ports_are_ranked_in_creation_order_and_namesakes_stay_apart),
        TEST(an_entitys_own_tracks_come_first_and_then_its_nodes_as_they_were_made),
        TEST(slots_are_siblings_that_merge_into_one_row_and_are_reused),
        TEST(the_deepest_leaf_has_every_ancestor_declared_though_they_are_off),
        TEST(counters_state_their_unit_and_capacity),
        TEST(a_group_is_the_correlation_id_of_its_activities),
        TEST(the_manifest_has_the_unit_and_options_and_metadata_are_attributes),
        TEST(fields_that_only_later_perfettos_read_have_perfettos_numbers),
        TEST(the_decoder_notices_a_broken_rule),
        TEST(the_same_calls_give_the_same_bytes_and_others_another_uuid),
    };
    return RUN_TESTS(tests);
}
