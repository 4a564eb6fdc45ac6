/* Runs the fuzzers' checks on every input in tests/fuzz/corpus. */
#include "fuzz/harness.h"
#include "support/support.h"

#include <stdio.h>

/* Returns how many of them could be read, so that a corpus that all readers refuse does not pass. */
static unsigned check_folder(const char *name, bool (*check)(const uint8_t *bytes, size_t size))
{
    const char *folder = source_path(textf("tests/fuzz/corpus/%s", name));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    unsigned read_count = 0;
    for (const char *file; (file = g_dir_read_name(listing));) {
        size_t size;
        const char *bytes = file_read(textf("%s/%s", folder, file), &size);
        fprintf(stderr, "%s/%s\n", name, file); /* the last one named is the one that failed */
        read_count += check((const uint8_t *)bytes, size);
    }
    return read_count;
}

static void every_text_converts_to_outputs_that_read_back(UNUSED void **state)
{
    assert_true(check_folder("text", convert_and_check) >= 20);
}

static void every_gwr_file_converts_to_outputs_that_read_back(UNUSED void **state)
{
    assert_true(check_folder("gwr", convert_and_check) >= 20);
    assert_true(check_folder("gwr-binary", convert_and_check) >= 20);
}

static void every_dump_converts_to_outputs_that_read_back(UNUSED void **state)
{
    assert_true(check_folder("vcd", convert_and_check) >= 20);
}

static void every_trace_converts_to_outputs_that_read_back(UNUSED void **state)
{
    assert_true(check_folder("trace", convert_and_check) >= 10);
}

static void so_does_every_trace_whose_checksums_are_mended(UNUSED void **state)
{
    assert_true(check_folder("resealed", reseal_and_check) >= 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_text_converts_to_outputs_that_read_back),
        TEST(every_gwr_file_converts_to_outputs_that_read_back),
        TEST(every_dump_converts_to_outputs_that_read_back),
        TEST(every_trace_converts_to_outputs_that_read_back),
        TEST(so_does_every_trace_whose_checksums_are_mended),
    };
    return RUN_TESTS(tests);
}
