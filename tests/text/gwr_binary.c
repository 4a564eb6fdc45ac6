/* gwr-track's binary files: their layout, their damage, and the commands that take them. */
#include "text/gwr_encoder.h"

#include <simtrack/reader.h>
#include <string.h>

#define START "0: created entity 2, top\n2: set time to 2.0ns\n2:INFO: before\n"
#define ONE_SEGMENT(words) ((uint64_t)(words) << 32)
#define EVENT STRUCT_AT(0, 3, 1)
#define FAR(segment, pad) ((uint64_t)(segment) << 32 | (pad) << 3 | 2)
#define HI 0x6968

/* Converts a file that has these words between two good events. Sets *offset to where they start. */
static struct outcome convert_with(const uint64_t *words, size_t count, size_t *offset)
{
    g_autoptr(GString) file = g_string_new(NULL);
    gwr_encode(file, START);
    *offset = file->len;
    gwr_pack(file, words, count);
    gwr_encode(file, "2:INFO: after\n");
    file_write_bytes("in.bin", file->str, file->len);
    return SIMTRACK("convert", "in.bin", "--text-level", "trace");
}

static void far_pointers_null_pointers_and_larger_structs_are_read(UNUSED void **state)
{
    /* clang-format off */
    static const uint64_t words[] = {
        /* A message whose text is in a second segment. */
        1 | ONE_SEGMENT(7), 2, EVENT, 2, 0, 0, STRUCT_AT(0, 1, 1), 1, FAR(1, 0), TEXT_AT(0, 3), HI,
        /* One with no details, which is an empty error. */
        ONE_SEGMENT(5), EVENT, 2, 0, 0, 0,
        /* One with further fields, and a pointer that leads back. */
        ONE_SEGMENT(10), STRUCT_AT(1, 4, 2), HI, 2, 0, 0, 99, STRUCT_AT(1, 1, 1), 99, 3, TEXT_AT(-9, 3)};
    /* clang-format on */
    size_t offset;
    struct outcome outcome = convert_with(words, G_N_ELEMENTS(words), &offset);
    assert_string_equal(outcome.err, "");
    assert_contains(outcome.out,
                    "2000 WARN top: hi\n2000 ERROR top:\n2000 DEBUG top: hi\n2000 INFO top: after\n");
}

static void damage_is_located_and_what_came_before_is_kept(UNUSED void **state)
{
    static const struct {
        const char *cause;
        size_t count;
        uint64_t words[9];
    } cases[] = {
        {"it is empty", 1, {0}},
        {"it has more than the limit of 512 segments", 1, {512}},
        {"it is larger than the limit of 16 MiB", 1, {ONE_SEGMENT(UINT32_MAX)}},
        {"it is too small", 2, {ONE_SEGMENT(1), 0}},
        {"a pointer leads out", 5, {ONE_SEGMENT(4), EVENT, 2, 4, 7}},
        {"a pointer leads out", 6, {ONE_SEGMENT(5), STRUCT_AT(-2, 3, 1), 2, 4, 7}},
        {"a pointer leads out", 2, {ONE_SEGMENT(1), FAR(1, 0)}},
        {"a pointer leads out", 2, {ONE_SEGMENT(1), FAR(0, 1)}},
        {"a pointer is of the wrong kind", 2, {ONE_SEGMENT(1), FAR(0, 0)}},
        {"a pointer leads out",
         9,
         {ONE_SEGMENT(8), EVENT, 2, 0, 0, STRUCT_AT(0, 1, 1), 2, TEXT_AT(0, 9), HI}},
        {"a text has no end", 9, {ONE_SEGMENT(8), EVENT, 2, 0, 0, STRUCT_AT(0, 1, 1), 2, TEXT_AT(0, 2), HI}},
        {"gwr-track 0.13 has no level 5", 8, {ONE_SEGMENT(7), EVENT, 2, 0, 0, STRUCT_AT(0, 1, 1), 5}},
        {"gwr-track 0.13 has no event of kind 13", 6, {ONE_SEGMENT(5), EVENT, 2, 13}},
        {"gwr-track 0.13 has no creation of kind 5",
         8,
         {ONE_SEGMENT(7), EVENT, 2, 1, 0, STRUCT_AT(0, 2, 0), 9, 5}},
        {"nan ns is no time", 6, {ONE_SEGMENT(5), EVENT, 2, 5, UINT64_C(0x7ff8) << 48}},
        {"time goes back", 6, {ONE_SEGMENT(5), EVENT, 2, 5}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t offset;
        struct outcome outcome = convert_with(cases[i].words, cases[i].count, &offset);
        assert_status(outcome, 0);
        assert_contains(outcome.err, textf("in.bin: byte %zu: bad event: %s", offset, cases[i].cause));
        assert_contains(outcome.out, "2000 INFO top: before\n# simtrack end mistakes=0 caveats=damaged\n");
    }
    struct outcome outcome = SIMTRACK("verify", "in.bin");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "verdict: damaged");
}

static void count_message(void *count, UNUSED const simtrack_node *node, UNUSED simtrack_data *data,
                          UNUSED uint64_t tick, UNUSED simtrack_level level, UNUSED const char *text)
{
    ++*(size_t *)count;
}

/* Returns the caveats. */
static uint32_t count_messages(const char *path, size_t *count)
{
    static const simtrack_backend counter = {.size = sizeof counter,
                                             .abi = SIMTRACK_BACKEND_ABI,
                                             .name = "counter",
                                             .default_level = SIMTRACK_LEVEL_TRACE,
                                             .log = count_message};
    simtrack_reader *reader = simtrack_reader_open(&path, 1, NULL);
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add_backend(options, &counter, count);
    simtrack_options_add(options, "--counter");
    assert_true(simtrack_reader_replay(reader, options, NULL));
    uint32_t caveats = simtrack_reader_caveats(reader);
    simtrack_options_free(options);
    simtrack_reader_free(reader);
    return caveats;
}

static void a_file_that_is_cut_at_any_byte_gives_its_whole_events(UNUSED void **state)
{
    g_autoptr(GString) file = g_string_new(NULL);
    gwr_encode(file, "0: created entity 2, top\n");
    size_t first = file->len;
    gwr_encode(file, "2:INFO: a message of some length\n");
    size_t each = file->len - first;
    gwr_encode(file, "2:INFO: a message of some length\n");
    for (size_t size = first; size <= file->len; size++) {
        size_t count = 0;
        file_write_bytes("in.bin", file->str, size);
        assert_int_equal(count_messages("in.bin", &count),
                         (size - first) % each ? SIMTRACK_CAVEAT_UNFINISHED : 0);
        assert_int_equal(count, (size - first) / each);
    }
    file_write_bytes("in.bin", file->str, first + 5);
    struct outcome outcome = SIMTRACK("verify", "in.bin");
    assert_status(outcome, 1);
    assert_contains(outcome.out, textf("cut short: it ends inside an event, at byte %zu", first));
}

static struct outcome from_pipe(const char *path, const char *command)
{
    return RUN("sh", "-c", textf("cat \"$1\" | \"$0\" %s", command), build_path("simtrack"), path);
}

static void every_command_takes_one_from_a_pipe(UNUSED void **state)
{
    const char *log = source_path("examples/gwr/link.log"), *binary = source_path("examples/gwr/link.bin");
    const char *expected = convert_text(file_read(log, NULL)).out;
    assert_same_text(from_pipe(binary, "convert - --text-level trace").out, expected);
    assert_contains(from_pipe(binary, "report -").out, "The mean Frame takes 8.5 ns");
    assert_string_equal(from_pipe(binary, "diff - in.log").out, "The runs are equal.\n");
    struct outcome outcome = from_pipe(binary, "verify -");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "format: gwr binary\n");
    assert_status(from_pipe(binary, "open - --object 23 --save view.pftrace"), 0);
    perfetto_allow_groups(true);
    assert_perfetto("view.pftrace", "SELECT ts, dur FROM slice WHERE name GLOB '*fifo' ORDER BY ts",
                    "3000,9000");
}

/* Longer than what a reader holds in memory, so that both readings must find their way in the copy. */
static void a_long_pipe_is_read_whole_in_either_form(UNUSED void **state)
{
    g_autoptr(GString) log = g_string_new(START "2: enter 7\n2: exit 7\n");
    while (log->len < 1300000)
        g_string_append_printf(log, "2:DEBUG: %01000zu\n", log->len);
    g_string_append(log, "2: set time to 9.0ns\n2: enter 7\n2: exit 7\n");
    const char *expected = convert_text(log->str).out;
    assert_int_equal(count_occurrences(expected, " finish "), 1);
    assert_contains(expected, "9000 TRACE top finish #7\n");
    g_autoptr(GString) file = g_string_new(NULL);
    gwr_encode(file, log->str);
    file_write_bytes("in.bin", file->str, file->len);
    assert_same_text(from_pipe("in.log", "convert - --text-level trace").out, expected);
    assert_same_text(from_pipe("in.bin", "convert - --text-level trace").out, expected);
    struct outcome outcome =
        RUN("sh", "-c", "cat in.bin | TMPDIR=missing \"$0\" report -", build_path("simtrack"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "cannot copy it to a file in missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(far_pointers_null_pointers_and_larger_structs_are_read),
        TEST(damage_is_located_and_what_came_before_is_kept),
        TEST(a_file_that_is_cut_at_any_byte_gives_its_whole_events),
        TEST(every_command_takes_one_from_a_pipe),
        TEST(a_long_pipe_is_read_whole_in_either_form),
    };
    return RUN_TESTS(tests);
}
