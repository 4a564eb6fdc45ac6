/* The habits of gwr's models, which must mean the same in a log and in a binary file. */
#include "text/gwr_encoder.h"

#include <string.h>

#define TOP "0: created entity 2, top\n2: created entity 3, top::time\n"
#define QUEUE "2: created entity 4, top::q\n"
#define AT(nanoseconds) "3: set time to " #nanoseconds ".0ns\n"

/* Converts both forms, with ticks of 1 ns. Gives the log's outcome. */
static struct outcome convert_both(const char *log)
{
    g_autoptr(GString) file = g_string_new(NULL);
    gwr_encode(file, log);
    file_write_bytes("in.bin", file->str, file->len);
    file_write("in.log", log);
    struct outcome text =
        SIMTRACK("convert", "in.log", "--text-level", "trace", "--time-unit", "1ns", "--strict");
    struct outcome binary =
        SIMTRACK("convert", "in.bin", "--text-level", "trace", "--time-unit", "1ns", "--strict");
    assert_status(text, 0);
    assert_same_text(binary.out, text.out);
    assert_int_equal(count_occurrences(binary.err, "\n"), count_occurrences(text.err, "\n"));
    return text;
}

/* ---- Random traffic through three queues and into a sink, against a reference */

enum { OBJECT_COUNT = 40, FIRST_QUEUE = 4, QUEUE_COUNT = 3, SINK = FIRST_QUEUE + QUEUE_COUNT };

struct traveller {
    unsigned id, place; /* 0 is nowhere */
    unsigned last_tick, last_entity;
    bool is_over;
};

static void take_step(GString *log, struct rng *rng, struct traveller *object, unsigned tick)
{
    bool is_new = !object->last_entity;
    if (is_new && object->id >= OBJECT_COUNT)
        g_string_append_printf(log, "2: created object %u, 0, 8, bytes, P: x\n2: exit %u\n", object->id,
                               object->id);
    object->last_tick = tick;
    if (object->place) {
        g_string_append_printf(log, "%u: exit %u\n", object->place, object->id);
        object->place = 0;
    } else if (!is_new && rng_one_in(rng, 8)) {
        g_string_append_printf(log, "%u: destroyed %u\n", object->last_entity, object->id);
        object->is_over = true;
        g_string_append_printf(log, "%u:DEBUG: still here\n", object->last_entity);
    } else {
        object->place = object->last_entity = FIRST_QUEUE + (unsigned)rng_below(rng, QUEUE_COUNT + 1);
        g_string_append_printf(log, "%u: enter %u\n", object->place, object->id);
        object->is_over = object->place == SINK;
    }
}

/* Half of the objects are plain integers, which collide with the ids of entities. */
static void check_random_traffic(uint64_t seed)
{
    struct rng rng = {seed};
    struct traveller objects[OBJECT_COUNT];
    g_autoptr(GString) log = g_string_new(TOP);
    for (unsigned id = FIRST_QUEUE; id <= SINK; id++) {
        g_string_append_printf(log, "2: created entity %u, top::e%u\n", id, id);
        if (id != SINK)
            g_string_append_printf(log, "%u: connect to %u\n", id, id);
    }
    for (unsigned i = 0; i < OBJECT_COUNT; i++)
        objects[i] = (struct traveller){.id = i < OBJECT_COUNT / 2 ? i + 1 : 100 + i};
    for (unsigned tick = 1; tick <= 200; tick++) {
        struct traveller *object = &objects[rng_below(&rng, OBJECT_COUNT)];
        g_string_append_printf(log, "3: set time to %u.0ns\n", tick);
        if (!object->is_over)
            take_step(log, &rng, object, tick);
    }
    g_string_append(
        log, AT(300) "4: destroyed 2\n5: destroyed 2\n6: destroyed 2\n7: destroyed 2\n2: destroyed 0\n");

    struct outcome outcome = convert_both(log->str);
    assert_string_equal(outcome.err, "");
    size_t total = 0;
    for (const struct traveller *object = objects; object < objects + OBJECT_COUNT; object++) {
        if (!object->last_entity || (object->place && object->place != SINK))
            continue;
        assert_contains(outcome.out,
                        textf("\n%u TRACE top::e%u finish #", object->last_tick, object->last_entity));
        total++;
    }
    assert_int_equal(count_occurrences(outcome.out, " finish #"), total);
    assert_in_range(total, 10, OBJECT_COUNT - 1);
    assert_lacks(outcome.out, " export ");
    assert_lacks(strstr(outcome.out, "\n300 "), " exit ");
}

static void an_object_ends_at_its_last_move_unless_it_is_still_in_a_queue(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 10; seed++)
        check_random_traffic(seed);
}

/* ---- Examples */

static void an_object_that_is_stuck_hangs_where_it_is(UNUSED void **state)
{
    convert_both(TOP QUEUE
                 "4: enter 7\n4: enter 2\n" AT(5) "4: exit 7\n" AT(500) "4: destroyed 2\n2: destroyed 0\n");
    assert_contains(SIMTRACK("report", "in.bin").out, "Hang: object 2 is stuck in top::q");
    /* Nothing ever left these two, but one has a capacity and the other an output. */
    const char *text =
        convert_both(TOP QUEUE "4: capacity 1 objects\n2: created entity 5, top::d\n"
                               "5: created entity 6, top::d::tx\n6: connect to 4\n4: enter 8\n5: enter 9\n")
            .out;
    assert_contains(text, "top::d enter #9");
    assert_lacks(text, "finish");
}

static void a_teardown_ends_no_object_that_shares_an_id(UNUSED void **state)
{
    const char *text =
        convert_both(TOP QUEUE
                     "2: created entity 5, top::gone\n4: created lane 6, top::q::l\n"
                     "4: created group 7, top::q::g\n4: enter 2\n4: enter 6\n4: enter 7\n" AT(
                         1) "5: destroyed 2\n4: destroyed 6\n4: destroyed 7\n" AT(9) "4: exit 2\n4: exit "
                                                                                     "6\n4: exit 7\n")
            .out;
    assert_contains(text, "1 TRACE top::gone destroy\n1 TRACE top::q::l destroy\n9 TRACE top::q exit #2 ");
    assert_int_equal(count_occurrences(text, "9 TRACE top::q finish"), 3);
    /* Here the first of two like lines is an object's end. */
    text = convert_both(TOP QUEUE "4: enter 2\n4: exit 2\n" AT(1) "4: destroyed 2\n" AT(2) "4: destroyed 2\n")
               .out;
    assert_contains(text, "1 TRACE top::q finish #2\n2 TRACE top::q destroy\n");
}

static void a_kind_has_no_colon(UNUSED void **state)
{
    const char *text = convert_both(TOP "2: created object 8, 0, 4, bytes, Access: Write: 8@1\n"
                                        "2: created object 9, 0, 4, bytes, net::Frame { to: 1 }\n")
                           .out;
    assert_contains(text, "#8 Access bytes=4 sequence=1 details=\"Access: Write: 8@1\"\n");
    assert_contains(text, "#9 net::Frame bytes=4");
}

static void aka_after_a_creation_is_an_alternative_name(UNUSED void **state)
{
    const char *text =
        convert_both(TOP QUEUE "4:TRACE: aka top::in\n4:TRACE: aka top::rx\n4: enter 0\n4:TRACE: aka late\n")
            .out;
    assert_contains(text, "top::q alias top::in\n0 TRACE top::q alias top::rx\n");
    assert_contains(text, "0 TRACE top::q: aka late\n");
    assert_contains(
        SIMTRACK("convert", "in.log", "--text-level", "trace", "--text-filter-regex", "::rx$").out,
        "top::q enter");
}

static void a_message_keeps_all_of_its_lines(UNUSED void **state)
{
    struct outcome outcome = convert_both(TOP "2:WARN: state { \n    a: 1,\n\n}\n\n2:INFO: next\n");
    assert_string_equal(outcome.err, "");
    assert_contains(outcome.out, "0 WARN top: state {\\n    a: 1,\\n\\n}\n0 INFO top: next\n");
    outcome = convert_both(textf(TOP "2:INFO: %040000d\n-%040000d\n", 1, 2));
    assert_contains(outcome.err, "in.log:3: a message is cut to 65536 bytes");
    outcome = convert_text(TOP "2:INFO: whole\nworking...2: enter 5\n2: enter x\n");
    assert_contains(outcome.out, "INFO top: whole\n");
    assert_contains(outcome.err, "in.log:4: ignored: an event after other text");
    assert_contains(outcome.err, "in.log:5: bad line");
}

static void a_capacity_is_compared_only_with_its_like(UNUSED void **state)
{
    static const struct {
        const char *capacity, *first_size, *second_size, *compared;
    } cases[] = {
        {"8 flits", "2, flits", "2, flits", "4 objects"}, {"8 flits", "2, flits", "3, flits", NULL},
        {"8 flits", "2, bytes", "2, bytes", NULL},        {"8 credits", "2, bytes", "3, bytes", "8 objects"},
        {"8 bytes", "2, bytes", "3, bytes", "8 bytes"},   {"8 bytes", "2, bytes", "2, flits", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct outcome outcome = convert_both(
            textf(TOP QUEUE "4: capacity %s\n2: created object 8, 0, %s, A\n2: created object 9, 0, %s, A\n"
                            "4: enter 8\n4: enter 9\n",
                  cases[i].capacity, cases[i].first_size, cases[i].second_size));
        if (cases[i].compared) {
            assert_contains(outcome.out, textf("top::q capacity %s\n", cases[i].compared));
            assert_string_equal(outcome.err, "");
        } else {
            assert_lacks(outcome.out, "top::q capacity");
            assert_contains(outcome.err, "in.log:4: a capacity is only shown");
        }
        if (g_strcmp0(cases[i].compared, "8 bytes") != 0)
            assert_contains(outcome.out,
                            textf("top::q::capacity monitor unit=%s\n0 TRACE top::q::capacity value 8\n",
                                  cases[i].capacity + 2));
    }
}

static void a_rate_covers_the_window_before_it(UNUSED void **state)
{
    const char *text =
        convert_both(TOP QUEUE
                     "2: created monitor 5, top::heat\n" AT(10) "4: created monitor 6, top::q::bw_GiB/s\n" AT(
                         20) "4: value 6\n2: value 1\n" AT(30) "4: value 2\n" AT(35))
            .out;
    assert_contains(text, "value 6 since=10\n20 TRACE top::heat value 1\n");
    assert_contains(text, "value 2 since=20\n");
    assert_contains(SIMTRACK("report", "in.bin").out,
                    "2        4        6        2         -  top::q::bw_GiB/s");
}

#define FILTERED "4: created entity 5, top::q::rx\n9:TRACE: aka top::q::tx\n4: enter 7\n4: exit 7\n"

static void a_filtered_log_says_that_it_has_no_clock(UNUSED void **state)
{
    struct outcome outcome = convert_text(FILTERED);
    assert_contains(outcome.err, "in.log has no clock");
    assert_contains(outcome.err, "--stdout-filter-regex");
    assert_contains(outcome.out, "0 TRACE top::q enter #7");
    assert_contains(outcome.out, "\"entity 9\" alias top::q::tx\n");
    assert_contains(outcome.out, "caveats=filtered,no_clock\n");
    assert_contains(SIMTRACK("verify", "in.log").out, "note: it has no clock");
    assert_lacks(convert_text(FILTERED AT(1)).err, "no clock");
    assert_string_equal(convert_text(TOP "2: enter 7\n").err, "");
}

static void runs_with_no_clock_are_never_equal(UNUSED void **state)
{
    file_write("a.log", FILTERED);
    assert_status(SIMTRACK("convert", "a.log", "--perfetto-file", "a.pftrace", "--text-level", "trace",
                           "--text-file", "a.txt"),
                  0);
    static const char *const commands[][3] = {
        {"a.log", "a.log"}, {"a.log", "a.log", "--threshold=5"}, {"a.pftrace", "a.txt"}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        struct outcome outcome = SIMTRACK("diff", commands[i][0], commands[i][1], commands[i][2]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "A and B have no clock");
        assert_lacks(outcome.out, "equal");
    }
    file_write("b.log", FILTERED "4: enter 8\n");
    struct outcome outcome = SIMTRACK("diff", "a.log", "b.log");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "Note on B: The recording has no clock");
}

static void a_filter_shows_by_the_silence_of_the_registry(UNUSED void **state)
{
    const char *model = TOP QUEUE "2: created entity 5, top::registry\n";
    const char *run = "2: created object 8, 0, 1, bytes, P\n2: created object 9, 0, 1, bytes, P\n" AT(
        1) "4: enter 9\n4: exit 9\n";
    struct outcome outcome = convert_both(textf("%s5:TRACE: Spawning 1 components\n%s", model, run));
    assert_contains(outcome.out, "object #8 ");
    assert_contains(outcome.out, END_LINE);
    outcome = convert_both(textf("%s%s", model, run));
    assert_contains(outcome.out, "caveats=filtered\n");
    assert_lacks(outcome.out, "object #8 ");
    assert_contains(outcome.err, "in.log:5: ignored: an object that never enters anything");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_object_ends_at_its_last_move_unless_it_is_still_in_a_queue),
        TEST(an_object_that_is_stuck_hangs_where_it_is),
        TEST(a_teardown_ends_no_object_that_shares_an_id),
        TEST(a_kind_has_no_colon),
        TEST(aka_after_a_creation_is_an_alternative_name),
        TEST(a_message_keeps_all_of_its_lines),
        TEST(a_capacity_is_compared_only_with_its_like),
        TEST(a_rate_covers_the_window_before_it),
        TEST(a_filtered_log_says_that_it_has_no_clock),
        TEST(runs_with_no_clock_are_never_equal),
        TEST(a_filter_shows_by_the_silence_of_the_registry),
    };
    return RUN_TESTS(tests);
}
