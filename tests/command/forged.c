/* Files whose checksums are right and whose contents are not, and the samples of format version 1. */
#include "command/forge.h"

#include <libdeflate.h>
#include <string.h>

#include "library/library.h"

#define FORGED "forged.pftrace"

enum { MANIFEST, BODY, ENDING };

static struct forgery *small_trace(void)
{
    simtrack_tracker *tracker = open_tracker("--perfetto");
    simtrack_entity *cpu = simtrack_entity_at(simtrack_root(tracker), "soc::cpu");
    simtrack_log(cpu, SIMTRACK_LEVEL_INFO, "before");
    simtrack_lane *alu = simtrack_lane_new(cpu, "alu");
    simtrack_set_time(tracker, 10);
    simtrack_activity activity = simtrack_begin(alu, "mul");
    simtrack_set_time(tracker, 20);
    simtrack_end(alu, activity);
    simtrack_span(alu, "fetch", 30, 40);
    simtrack_span(alu, "decode", 50, 60);
    simtrack_log(cpu, SIMTRACK_LEVEL_INFO, "after");
    close_tracker(tracker);
    struct forgery *forgery = forgery_read("trace.pftrace");
    assert_int_equal(forgery->chunk_count, ENDING + 1);
    return forgery;
}

/* The packet of an event of this type, after skipping some. */
static Pftrace__TracePacket *event(const struct forgery *forgery, Pftrace__TrackEvent__Type type, int skip)
{
    const Pftrace__Trace *body = forgery->chunks[BODY].packets;
    for (size_t i = 0; i < body->n_packet; i++)
        if (body->packet[i]->track_event && body->packet[i]->track_event->type == type && !skip--)
            return body->packet[i];
    g_error("there is no such event");
}

static Pftrace__TracePacket *declaration(const struct forgery *forgery, const char *name, bool of_track)
{
    const Pftrace__Trace *body = forgery->chunks[BODY].packets;
    for (size_t i = 0; i < body->n_packet; i++) {
        Pftrace__TracePacket *packet = body->packet[i];
        if (of_track ? packet->track_descriptor && !g_strcmp0(packet->track_descriptor->name, name)
                     : packet->record && !g_strcmp0(packet->record->text, name))
            return packet;
    }
    g_error("%s is not declared", name);
}

/* Returns the text that convert rescues. */
static const char *assert_damaged(const struct forgery *forgery, const char *problem)
{
    forgery_write(forgery, FORGED);
    struct outcome verdict = SIMTRACK("verify", FORGED), rescue = SIMTRACK("convert", FORGED, "--text");
    assert_status(verdict, 1);
    assert_contains(verdict.out, "problem: " FORGED ": byte ");
    assert_contains(verdict.out, problem);
    assert_contains(verdict.out, "verdict: damaged");
    assert_status(rescue, 0);
    assert_contains(rescue.err, problem);
    return rescue.out;
}

static void assert_breaks_a_rule(const struct forgery *forgery, const char *problem)
{
    assert_string_equal(assert_damaged(forgery, problem), "0 INFO soc::cpu: before\n");
}

static void assert_refused(const char *path, const char *reason)
{
    struct outcome verdict = SIMTRACK("verify", path),
                   outcome = SIMTRACK("convert", path, "--perfetto-file=o");
    assert_status(verdict, 1);
    assert_contains(textf("%s%s", verdict.out, verdict.err), reason);
    assert_status(outcome, 2);
    assert_contains(outcome.err, reason);
    assert_false(file_exists("o"));
}

static void a_faithful_copy_is_whole(UNUSED void **state)
{
    forgery_write(small_trace(), FORGED);
    assert_status(SIMTRACK("verify", FORGED), 0);
    assert_contains(SIMTRACK("convert", FORGED, "--text").out, "20 INFO soc::cpu: after\n");
}

static void whatever_was_never_declared_is_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    declaration(forgery, "alu", true)->track_descriptor->parent_uuid = 999;
    assert_breaks_a_rule(forgery, "a track of soc::cpu::alu has a parent that was never declared");

    forgery = small_trace();
    declaration(forgery, "alu", false)->record->other = 999;
    assert_breaks_a_rule(forgery, "node 999 was never declared");

    forgery = small_trace();
    event(forgery, EVENT_TYPE(BEGIN), 0)->track_event->track_uuid = 999;
    assert_breaks_a_rule(forgery, "track 999 was never declared");

    forgery = small_trace();
    Pftrace__TrackEvent *begin = event(forgery, EVENT_TYPE(BEGIN), 0)->track_event;
    begin->name = NULL;
    SET(*begin, name_iid, 999);
    assert_breaks_a_rule(forgery, "name 999 was never defined");
}

static void a_unit_on_what_is_no_monitor_is_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    Pftrace__Record *lane = declaration(forgery, "alu", false)->record;
    lane->detail = (char *)"volts";
    assert_breaks_a_rule(forgery, textf("node %u makes no sense", lane->node));
}

static void an_end_without_a_begin_is_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    event(forgery, EVENT_TYPE(BEGIN), 0)->track_event->type = EVENT_TYPE(INSTANT);
    assert_breaks_a_rule(forgery, "at tick 20, soc::cpu::alu has an end without a begin");
}

static void crossing_slices_are_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    Pftrace__TracePacket *decode = event(forgery, EVENT_TYPE(BEGIN), 2);
    assert_int_equal(decode->timestamp, 50);
    assert_int_equal(decode->track_event->track_uuid,
                     event(forgery, EVENT_TYPE(BEGIN), 1)->track_event->track_uuid);
    decode->timestamp = 35;
    assert_breaks_a_rule(forgery, "slices of soc::cpu::alu cross");

    forgery = small_trace();
    event(forgery, EVENT_TYPE(END), 1)->timestamp = 25;
    assert_breaks_a_rule(forgery, "slices of soc::cpu::alu cross");
}

static void an_event_on_the_wrong_sequence_or_clock_is_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    event(forgery, EVENT_TYPE(END), 0)->trusted_packet_sequence_id = 7;
    assert_breaks_a_rule(forgery, "lacks its time or its sequence");

    forgery = small_trace();
    event(forgery, EVENT_TYPE(END), 0)->timestamp = UINT64_MAX;
    assert_breaks_a_rule(forgery, "time goes back, or past its limit");
}

static void wrong_counts_are_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    forgery->chunks[ENDING].packets->packet[0]->record->ending->events++;
    assert_damaged(forgery, "the ending counts 7 events, but the chunks hold 6");
    forgery->chunks[BODY].header.events++;
    assert_damaged(forgery, "6 events end a chunk that should have 7");
}

static void a_missing_repeated_or_extra_chunk_is_found(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    forgery->chunks[BODY] = forgery->chunks[ENDING];
    assert_damaged(forgery, "chunk 2 stands where chunk 1 belongs");

    forgery = small_trace();
    forgery->chunks[ENDING] = forgery->chunks[BODY];
    assert_int_equal(count_occurrences(assert_damaged(forgery, "chunk 1 stands where chunk 2"), "after"), 1);

    forgery = small_trace();
    forgery->chunks[forgery->chunk_count++] = forgery->chunks[BODY];
    assert_damaged(forgery, "bytes follow the end marker");
}

static void dropped_events_are_no_whole_run(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    Pftrace__Ending *ending = forgery->chunks[ENDING].packets->packet[0]->record->ending;
    ending->dropped_events = 12;
    ending->caveats = SIMTRACK_CAVEAT_DROPPED;
    forgery_write(forgery, FORGED);
    struct outcome verdict = SIMTRACK("verify", FORGED);
    assert_status(verdict, 1);
    assert_contains(verdict.out, "dropped: 12\n");
    assert_contains(SIMTRACK("convert", FORGED, "--perfetto").err, "lacks events that were dropped");
    assert_contains(SIMTRACK("verify", "trace.pftrace").out, "note: events were lost to a write error\n");
}

static void another_writers_trace_is_named_as_such(UNUSED void **state)
{
    Pftrace__Trace *packets = small_trace()->chunks[BODY].packets;
    for (size_t i = 0; i < packets->n_packet; i++)
        packets->packet[i]->record = NULL;
    uint8_t *bytes = until_teardown(g_malloc(pftrace__trace__get_packed_size(packets)));
    size_t size = pftrace__trace__pack(packets, bytes);
    assert_true(g_file_set_contents("foreign.pftrace", (const char *)bytes, (gssize)size, NULL));
    assert_perfetto("foreign.pftrace", "SELECT count(*) FROM timeline", "5");
    assert_refused("foreign.pftrace", "a Perfetto trace from another writer");
}

static void a_newer_version_is_refused(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    forgery->version++;
    forgery_write(forgery, FORGED);
    assert_refused(FORGED, "it has format version 3, but this simtrack reads up to version 2");
}

static void a_chunk_past_the_limit_is_refused(UNUSED void **state)
{
    struct forgery *forgery = small_trace();
    forgery->chunks[BODY].header.size = MAX_CHUNK_SIZE + 1;
    forgery_write(forgery, FORGED);
    assert_refused(FORGED, "a chunk of 1048577 bytes is past the limit of 1048576");

    forgery = small_trace();
    forgery->chunks[BODY].header.stream = 4096;
    assert_damaged(forgery, "the header of chunk 1 makes no sense");
}

static void a_chunk_that_inflates_past_the_limit_is_refused(UNUSED void **state)
{
    g_autofree uint8_t *zeros = g_malloc0(MAX_CHUNK_SIZE + 1), *deflated = g_malloc(MAX_CHUNK_SIZE);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(compressor, zeros, MAX_CHUNK_SIZE + 1, deflated, MAX_CHUNK_SIZE);
    libdeflate_free_compressor(compressor);
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, compressed_packets, ((ProtobufCBinaryData){size, deflated}));

    struct forgery *forgery = small_trace();
    forgery->chunks[BODY].header.form = CHUNK_COMPRESSED;
    forgery->chunks[BODY].packets->packet[0] = &packet;
    forgery->chunks[BODY].packets->n_packet = 1;
    forgery_write(forgery, FORGED);
    assert_refused(FORGED, "chunk 1 inflates past the limit of 1048576 bytes");

    packet.compressed_packets.len = 100;
    assert_damaged(forgery, "chunk 1 does not inflate");
}

/* Four million real nodes would take a gigabyte, so the table is filled with numbers. */
static void a_node_past_the_limit_is_refused(UNUSED void **state)
{
    small_trace();
    struct recording *recording =
        recording_open(built_in_readers, (const char *[]){"trace.pftrace"}, 1, NULL);
    g_hash_table_unref(recording->nodes);
    recording->nodes = g_hash_table_new(NULL, NULL);
    for (size_t i = 1; i <= RECORDING_MAX_NODES; i++)
        g_hash_table_add(recording->nodes, GSIZE_TO_POINTER(2 * i));
    assert_null(recording_node(recording, "one::more", SIMTRACK_NODE_ENTITY, ""));
    assert_contains(recording->refusal->message, "it has more than the limit of 4000000 nodes");
    recording_free(recording);
}

static void the_samples_of_version_1_use_every_record_but_plans_and_replay(UNUSED void **state)
{
    const char *plain = source_path("tests/data/trace-version-1.pftrace");
    const char *compressed = source_path("tests/data/trace-version-1-compressed.pftrace");
    const Pftrace__Trace *body = forgery_read(plain)->chunks[BODY].packets;
    uint32_t kinds = 0;
    for (size_t i = 0; i < body->n_packet; i++)
        kinds |= body->packet[i]->version_1_record ? 1U << body->packet[i]->version_1_record->kind : 0;
    assert_int_equal(kinds, (2U << RECORD_KIND(NOTICE)) - 2);
    assert_int_equal(forgery_read(compressed)->chunks[BODY].header.form, CHUNK_COMPRESSED);

    for (const char *const *path = (const char *const[]){plain, compressed, NULL}; *path; path++) {
        struct outcome outcome = SIMTRACK("convert", *path, "--text-level", "trace", "--strict");
        assert_status(outcome, 0);
        assert_string_equal(outcome.err, "");
        assert_same_text(outcome.out, file_read(source_path("tests/data/trace-version-1.log"), NULL));
        assert_status(SIMTRACK("verify", *path), 0);
    }
}

static void the_sample_of_version_2_replays_whole_and_from_a_restart_point(UNUSED void **state)
{
    const char *path = source_path("tests/data/trace-version-2.pftrace");
    assert_contains(SIMTRACK("verify", path).out, "version 2\n");
    assert_same_text(SIMTRACK("convert", path, "--text-level", "trace", "--strict").out,
                     file_read(source_path("tests/data/trace-version-2.log"), NULL));
    const char *window = SIMTRACK("convert", path, "--text-level=trace", "--text-from=29", "--strict").out;
    assert_contains(window, "29 TRACE soc::l1 enter #1 load");
    assert_same_text(
        window, SIMTRACK("convert", path, "--text-level=trace", "--text-from=29", "--null-level=trace").out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_faithful_copy_is_whole),
        TEST(whatever_was_never_declared_is_found),
        TEST(a_unit_on_what_is_no_monitor_is_found),
        TEST(an_end_without_a_begin_is_found),
        TEST(crossing_slices_are_found),
        TEST(an_event_on_the_wrong_sequence_or_clock_is_found),
        TEST(wrong_counts_are_found),
        TEST(a_missing_repeated_or_extra_chunk_is_found),
        TEST(dropped_events_are_no_whole_run),
        TEST(another_writers_trace_is_named_as_such),
        TEST(a_newer_version_is_refused),
        TEST(a_chunk_past_the_limit_is_refused),
        TEST(a_chunk_that_inflates_past_the_limit_is_refused),
        TEST(a_node_past_the_limit_is_refused),
        TEST(the_sample_of_version_2_replays_whole_and_from_a_restart_point),
        TEST(the_samples_of_version_1_use_every_record_but_plans_and_replay),
    };
    return RUN_TESTS(tests);
}
