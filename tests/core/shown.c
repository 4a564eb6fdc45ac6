/* What a recorded trace shows beyond the model's own events, as the real Perfetto reads it. */
#include "decoded.h"
#include "spy.h"

#include <signal.h>
#include <stdlib.h>

#define TRACE "trace.pftrace"
#define BOUNDS "SELECT start_ts, end_ts FROM trace_bounds"
#define OPENS_ON \
    "SELECT int_value FROM metadata WHERE name IN ('tracing_started_ns', 'tracing_disabled_ns') ORDER BY 1"
#define ARG(name) "extract_arg(arg_set_id, 'debug." name "')"
#define UNFINISHED "SELECT count(*) > 0 FROM track WHERE name = 'unfinished run'"

static void count_until(uint64_t first, uint64_t last)
{
    simtrack_entity *fifo = simtrack_entity_new(root, "fifo");
    for (uint64_t tick = first; tick < last; tick++) {
        at(tick);
        simtrack_set_occupancy(fifo, tick % 7 + 1);
    }
}

static void the_ui_counts_from_tick_0_and_opens_on_what_was_recorded(void **state UNUSED)
{
    start("--perfetto-from 500 --perfetto-until 700");
    count_until(0, 1000);
    finish_quietly();
    assert_perfetto(TRACE, BOUNDS, "0,700", OPENS_ON, "500\n700", "SELECT min(ts) FROM samples", "500");

    start("--perfetto");
    count_until(40, 50);
    finish_quietly();
    assert_perfetto(TRACE, BOUNDS, "0,49", OPENS_ON, "");

    const char *const first = "SELECT min(ts) > 0, min(ts) = (SELECT int_value FROM metadata WHERE name = "
                              "'tracing_started_ns'), (SELECT start_ts FROM trace_bounds) FROM samples";
    start("--perfetto-ring 4K");
    count_until(0, 3000);
    finish_quietly();
    assert_perfetto(TRACE, first, "1,1,0");

    start("--perfetto-rollover 8K");
    count_until(0, 3000);
    finish_quietly();
    assert_perfetto("trace.000002.pftrace", first, "1,1,0");
}

static void a_wait_says_whom_it_is_on_and_lasts_to_the_close(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *core = simtrack_entity_at(root, "soc::core");
    simtrack_entity *banks[] = {simtrack_entity_at(root, "soc::bank0"),
                                simtrack_entity_at(root, "soc::bank1")};
    for (uint64_t tick = 0; tick < 2; tick++) {
        at(10 * tick);
        simtrack_wait either = simtrack_wait_begin(core, SIMTRACK_WAIT_STARVED, banks, 2, "either");
        simtrack_block(banks[0], NULL, "refresh");
        at(10 * tick + 5);
        simtrack_wait_end(core, either);
        simtrack_unblock(banks[0]);
    }
    simtrack_block(core, banks[1], "for ever");
    at(900);
    finish_quietly();
    assert_perfetto(
        TRACE, "SELECT name, ts, " ARG("on") " FROM timeline ORDER BY ts, name",
        "either,0,soc::bank0 or soc::bank1\nrefresh,0,[NULL]\neither,10,soc::bank0 or soc::bank1\n"
        "refresh,10,[NULL]\nfor ever,15,soc::bank1",
        BOUNDS, "0,900");
}

/* It holds for the trace, and for the copies that a replay makes through either format. */
static void assert_in_copies(const char *question, const char *answer)
{
    assert_status(
        SIMTRACK("convert", TRACE, "--perfetto-file=copy.pftrace", "--text-file=log", "--text-level=trace"),
        0);
    assert_status(SIMTRACK("convert", "log", "--perfetto-file=from-text.pftrace"), 0);
    assert_perfetto(TRACE, question, answer);
    assert_perfetto("copy.pftrace", question, answer);
    assert_perfetto("from-text.pftrace", question, answer);
}

static void a_models_arguments_overwrite_none_of_ours(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *fifo = simtrack_entity_new(root, "fifo");
    simtrack_object parent = simtrack_object_new(fifo, "packet", 1),
                    flit = simtrack_object_new_child(fifo, "flit", 16, parent);
    simtrack_object_arg(fifo, flit, simtrack_arg_uint("bytes", 99));
    simtrack_object_arg(fifo, flit, simtrack_arg_string("object", "mine"));
    simtrack_enter(fifo, flit);
    simtrack_object_arg(fifo, flit, simtrack_arg_int("parent", -1));
    const simtrack_arg args[] = {simtrack_arg_uint("object", 7), simtrack_arg_uint("bytes", 8)};
    simtrack_instant_with(simtrack_lane_new(fifo, "lane"), "note", &(simtrack_details){0, flit, args, 2});
    simtrack_object_end(fifo, flit);
    finish_quietly();
    assert_in_copies(
        "SELECT name, object, " ARG("bytes") ", " ARG("parent") ", " ARG("object (model)") ", " ARG(
            "bytes (model)") ", " ARG("parent (model)") " FROM timeline ORDER BY name",
        "flit,2,16,1,mine,99,-1\nnote,2,8,[NULL],7,[NULL],[NULL]");
    assert_contains(file_read("log", NULL), " \"bytes\"=99u");
}

static void what_no_stay_shows_of_an_object_is_shown_at_its_end(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *source = simtrack_entity_new(root, "source"),
                    *buffer = simtrack_entity_new(root, "buffer");
    simtrack_object packet = simtrack_object_new(source, "packet", 64),
                    lost = simtrack_object_new(source, "lost", 1);
    simtrack_object_arg(source, packet, simtrack_arg_int("n", 5));
    simtrack_object_arg(source, lost, simtrack_arg_int("n", 6));
    simtrack_object flits[] = {simtrack_object_new_child(source, "late", 16, packet),
                               simtrack_object_new_child(source, "timely", 16, packet)};
    simtrack_enter(buffer, flits[0]);
    simtrack_enter(buffer, flits[1]);
    at(4);
    simtrack_exit(buffer, flits[0]);
    for (int i = 0; i < 2; i++) {
        simtrack_object_arg(buffer, flits[i], simtrack_arg_int("n", 7 + i));
        simtrack_object_end(buffer, flits[i]);
    }
    simtrack_object_end(buffer, packet);
    finish_quietly();
    assert_in_copies("SELECT path, name, ts, " ARG("n") ", " ARG(
                         "object outcome") " FROM all_slices WHERE " ARG("n") " ORDER BY 4",
                     "buffer::ends,packet,4,5,done\nends,lost,4,6,none\nbuffer::ends,late,4,7,done\nbuffer::"
                     "objects,timely,0,8,[NULL]");
}

static void a_drop_is_marked_on_its_stay_and_ends_its_arrows(void **state UNUSED)
{
    start("--perfetto");
    simtrack_entity *fifo = simtrack_entity_new(root, "fifo");
    for (uint64_t i = 0; i < 3; i++) {
        simtrack_object object = simtrack_object_new(fifo, "packet", 1);
        simtrack_enter(fifo, object);
        at(i + 1);
        if (i == 2)
            simtrack_exit(fifo, object);
        (i ? simtrack_object_drop : simtrack_object_end)(fifo, object);
    }
    finish_quietly();
    assert_in_copies(
        "SELECT object, " ARG("object outcome") ", (SELECT to_path FROM arrows WHERE from_object = object) "
                                                "FROM timeline WHERE path = 'fifo::objects' ORDER BY ts",
        "1,[NULL],[NULL]\n2,dropped,fifo::log\n3,[NULL],fifo::log");
}

static void sampling_keeps_a_family_or_none_of_it(void **state UNUSED)
{
    start("--perfetto-objects 10 --text-file all.log --text-level trace");
    simtrack_entity *cache = simtrack_entity_new(root, "cache");
    for (uint64_t i = 0; i < 1000; i++) {
        simtrack_object family[3] = {simtrack_object_new(cache, "miss", i)};
        family[1] = simtrack_object_new_child(cache, "fill", i, family[0]);
        family[2] = simtrack_object_new_child(cache, "beat", i, family[1]);
        for (int member = 0; member < 3; member++)
            simtrack_enter(cache, family[member]);
        at(i + 1);
        for (int member = 0; member < 3; member++)
            simtrack_object_end(cache, family[member]);
    }
    finish_quietly();
    const char *const sizes =
        "SELECT count(*) BETWEEN 70 AND 130, min(members), max(members) FROM (SELECT count(*) AS "
        "members FROM timeline GROUP BY " ARG("bytes") ")";
    assert_perfetto(TRACE, sizes, "1,3,3");
    assert_status(SIMTRACK("convert", "all.log", "--perfetto-objects=10", "--perfetto-file=later.pftrace"),
                  0);
    assert_perfetto("later.pftrace", sizes, "1,3,3");
}

static void a_wide_address_stays_hexadecimal(void **state UNUSED)
{
    start("--perfetto");
    simtrack_arg address = simtrack_arg_hex("address", UINT64_C(0x123456789abc));
    simtrack_instant_with(simtrack_lane_new(root, "lane"), "load", &(simtrack_details){0, 0, &address, 1});
    finish_quietly();
    /* v47 keeps only the low half of a pointer, so the value is read from the file. */
    assert_perfetto(TRACE, "SELECT value_type FROM args WHERE key = 'debug.address'", "pointer");
    assert_int_equal(decode(TRACE).events->fields->debug_annotations[0]->pointer_value, address.as.natural);
}

static void a_hop_in_no_time_points_forward_across_partitions(void **state UNUSED)
{
    static const char *const forms[] = {"", "--perfetto-compress", "--perfetto-durable",
                                        "--perfetto-ring 1M"};
    for (size_t form = 0; form < G_N_ELEMENTS(forms); form++) {
        start(textf("--perfetto %s", forms[form]));
        simtrack_entity *sides[] = {simtrack_entity_new(root, "west"), simtrack_entity_new(root, "east")};
        simtrack_tracker *east = simtrack_partition_new(sides[1]);
        for (uint64_t tick = 0; tick < 20; tick++) {
            simtrack_entity *from = sides[tick % 2], *to = sides[1 - tick % 2];
            simtrack_object object = simtrack_object_new(from, "packet", 1);
            simtrack_enter(from, object);
            simtrack_exit(from, object);
            simtrack_enter(to, object);
            at(tick + 1);
            simtrack_set_time(east, tick + 1);
            simtrack_object_end(to, object);
        }
        finish_quietly();
        assert_perfetto(TRACE,
                        "SELECT from_ts % 2, from_path, to_path, count(*) FROM arrows GROUP BY 1, 2, 3",
                        "0,west::objects,east::objects,10\n1,east::objects,west::objects,10");
    }
}

static void end_by_signal(void *number)
{
    start(GPOINTER_TO_INT(number) == SIGTERM ? "--perfetto-file -" : "--perfetto");
    count_until(0, 10);
    simtrack_flush(tracker, NULL);
    raise(GPOINTER_TO_INT(number));
}

static void an_unfinished_run_says_so_however_it_ended(void **state UNUSED)
{
    assert_int_equal(run_function(end_by_signal, GINT_TO_POINTER(SIGKILL)).signal, SIGKILL);
    assert_perfetto(TRACE, UNFINISHED, "1", "SELECT count(*) FROM samples", "10");
    assert_status(SIMTRACK("convert", TRACE, "--perfetto-file=copy.pftrace"), 0);
    assert_perfetto("copy.pftrace", UNFINISHED, "1");

    struct outcome piped = run_function(end_by_signal, GINT_TO_POINTER(SIGTERM));
    file_write_bytes("piped.pftrace", piped.out, piped.out_size);
    assert_perfetto("piped.pftrace", UNFINISHED, "1");

    start("--perfetto");
    count_until(0, 10);
    finish_quietly();
    assert_perfetto(TRACE, UNFINISHED, "0", "SELECT count(*) FROM slice", "0");
}

static void no_packet_has_a_field_that_perfetto_may_allocate(void **state UNUSED)
{
    start("--perfetto");
    count_until(0, 10);
    simtrack_object_end(root, simtrack_object_new(root, "packet", 1));
    finish_quietly();
    const Pftrace__Trace *trace = decode(TRACE).trace;
    size_t records = 0;
    for (size_t i = 0; i < trace->n_packet; i++) {
        assert_true(!trace->packet[i]->version_1_record && !trace->packet[i]->base.n_unknown_fields);
        records += trace->packet[i]->record != NULL;
    }
    assert_true(records > 5 && PACKET_RECORD > 9999 && PACKET_FRAME > 9999);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_ui_counts_from_tick_0_and_opens_on_what_was_recorded),
        TEST(a_wait_says_whom_it_is_on_and_lasts_to_the_close),
        TEST(a_models_arguments_overwrite_none_of_ours),
        TEST(what_no_stay_shows_of_an_object_is_shown_at_its_end),
        TEST(a_drop_is_marked_on_its_stay_and_ends_its_arrows),
        TEST(sampling_keeps_a_family_or_none_of_it),
        TEST(a_wide_address_stays_hexadecimal),
        TEST(a_hop_in_no_time_points_forward_across_partitions),
        TEST(an_unfinished_run_says_so_however_it_ended),
        TEST(no_packet_has_a_field_that_perfetto_may_allocate),
    };
    return RUN_TESTS(tests);
}
