/* Every flipped bit and every cut of a small trace, read through <simtrack/reader.h>. */
#include "text/common.h"

#include <fcntl.h>
#include <inttypes.h>
#include <simtrack/reader.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "perfetto/frames.h"

#define PATH "trace.pftrace"
#define CHUNKS 2
#define MESSAGES_PER_CHUNK 2
#define MESSAGES ((size_t)CHUNKS * MESSAGES_PER_CHUNK)
#define HEADER_MARK_SIZE 8 /* the bytes that all headers start with */
#define PACKET_TAIL 16     /* at most this much of a message's packet follows its text */

struct sample {
    const char *bytes;
    size_t size, manifest_end;
    size_t safe_from[MESSAGES]; /* damage here or later must spare the message */
    const char *events;
};

struct reading {
    bool is_refused;
    uint32_t caveats;
    size_t messages;
    GString *events, *complaints;
};

static void note_log(void *self, const simtrack_node *node, UNUSED simtrack_data *data, uint64_t tick,
                     simtrack_level level, const char *text)
{
    struct reading *reading = self;
    g_string_append_printf(reading->events, "%" PRIu64 " %s %d %s\n", tick, node->path, level, text);
    reading->messages++;
}

static void note_enter(void *self, const simtrack_node *node, UNUSED simtrack_data *data, uint64_t tick,
                       const simtrack_stay_info *stay, uint64_t occupancy)
{
    g_string_append_printf(((struct reading *)self)->events, "%" PRIu64 " %s %" PRIu64 " %" PRIu64 "\n", tick,
                           node->path, stay->object->id, occupancy);
}

static const simtrack_backend notes = {.size = sizeof notes,
                                       .abi = SIMTRACK_BACKEND_ABI,
                                       .name = "notes",
                                       .default_level = SIMTRACK_LEVEL_TRACE,
                                       .log = note_log,
                                       .enter = note_enter};

static struct reading read_trace(void)
{
    struct reading reading = {.events = g_string_new(NULL), .complaints = g_string_new(NULL)};
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add_backend(options, &notes, &reading);
    simtrack_options_add(options, "--notes --strict --signals off");
    simtrack_error *error = NULL;
    simtrack_reader *reader = simtrack_reader_open((const char *[]){PATH}, 1, &error);
    reading.is_refused = !reader || !simtrack_reader_replay(reader, options, &error);
    if (error)
        g_string_append(reading.complaints, simtrack_error_message(error));
    for (size_t i = 0; simtrack_reader_warning(reader, i); i++)
        g_string_append_printf(reading.complaints, "%s\n", simtrack_reader_warning(reader, i));
    reading.caveats = simtrack_reader_caveats(reader);
    simtrack_error_free(error);
    simtrack_reader_free(reader);
    simtrack_options_free(options);
    return reading;
}

static void reading_clear(struct reading *reading)
{
    g_string_free(reading->events, true);
    g_string_free(reading->complaints, true);
}

static size_t flushed_size(simtrack_tracker *tracker)
{
    struct stat status;
    assert_true(simtrack_flush(tracker, NULL));
    assert_int_equal(stat(PATH, &status), 0);
    return (size_t)status.st_size;
}

static const char *message(size_t index)
{
    return textf("message %zu, message %zu.", index, index);
}

static bool starts_header(const struct sample *sample, size_t offset)
{
    return offset + HEADER_SIZE <= sample->size &&
           memcmp(sample->bytes + offset, sample->bytes + SIGNATURE_SIZE, HEADER_MARK_SIZE) == 0;
}

static struct sample record(bool compressed)
{
    struct sample sample = {0};
    simtrack_tracker *tracker = open_tracker(compressed ? "--perfetto-compress" : "--perfetto");
    simtrack_entity *fifo = simtrack_entity_new(simtrack_root(tracker), "fifo");
    for (size_t i = 0; i < MESSAGES; i++) {
        simtrack_set_time(tracker, 10 * i);
        simtrack_object object = simtrack_object_new(fifo, "read", 64);
        simtrack_enter(fifo, object);
        simtrack_log(fifo, SIMTRACK_LEVEL_INFO, message(i));
        simtrack_object_end(fifo, object);
        for (size_t j = 0; (i + 1) % MESSAGES_PER_CHUNK == 0 && j < MESSAGES_PER_CHUNK; j++)
            sample.safe_from[i - j] = flushed_size(tracker);
    }
    close_tracker(tracker);
    sample.bytes = file_read(PATH, &sample.size);
    sample.manifest_end = SIGNATURE_SIZE + HEADER_SIZE;
    while (sample.manifest_end < sample.size && !starts_header(&sample, sample.manifest_end))
        sample.manifest_end++;
    assert_true(sample.manifest_end < sample.safe_from[0]);
    for (size_t i = 0; i < MESSAGES; i++) {
        const char *text = memmem(sample.bytes, sample.size, message(i), strlen(message(i)));
        assert_true(compressed == !text);
        if (text)
            sample.safe_from[i] = (size_t)(text - sample.bytes) + strlen(message(i)) + PACKET_TAIL;
    }
    struct reading whole = read_trace();
    assert_string_equal(whole.complaints->str, "");
    assert_int_equal(whole.caveats, 0);
    assert_int_equal(whole.messages, MESSAGES);
    sample.events = textf("%s", whole.events->str);
    reading_clear(&whole);
    return sample;
}

/* The damage is at `offset`, and must be reported at most `slack` bytes before it. */
static void check_reading(const struct sample *sample, size_t offset, size_t slack, uint32_t caveat)
{
    struct reading reading = read_trace();
    const char *complaints = reading.complaints->str, *place = strstr(complaints, "byte ");
    size_t reported = place ? strtoul(place + strlen("byte "), NULL, 10) : SIZE_MAX, spared = 0;
    while (spared < MESSAGES && sample->safe_from[spared] <= offset)
        spared++;
    if (reported > offset || reported + slack < offset)
        fail_msg("damage at byte %zu is not located: %s", offset, complaints);
    if (reading.is_refused ? offset >= sample->manifest_end : !(reading.caveats & caveat))
        fail_msg("damage at byte %zu gives a refusal, or no caveat: %s", offset, complaints);
    if (!g_str_has_prefix(sample->events, reading.events->str) || reading.messages < spared)
        fail_msg("damage at byte %zu gives these events:\n%s", offset, reading.events->str);
    reading_clear(&reading);
}

static void flip_every_bit(bool compressed)
{
    struct sample sample = record(compressed);
    int fd = open(PATH, O_WRONLY | O_CLOEXEC);
    for (size_t offset = 0; offset < sample.size; offset++) {
        /* In a frame the place is the frame's start; in a chunk it is exact. */
        size_t slack = offset < SIGNATURE_SIZE ? offset : 0;
        for (size_t back = 0; offset >= SIGNATURE_SIZE && back < HEADER_SIZE; back++)
            if (starts_header(&sample, offset - back))
                slack = back;
        for (unsigned bit = 0; bit < 8; bit++) {
            char flipped = (char)(sample.bytes[offset] ^ 1 << bit);
            assert_int_equal(pwrite(fd, &flipped, 1, (off_t)offset), 1);
            check_reading(&sample, offset, slack, SIMTRACK_CAVEAT_DAMAGED);
        }
        assert_int_equal(pwrite(fd, sample.bytes + offset, 1, (off_t)offset), 1);
    }
    close(fd);
}

static void cut_everywhere(bool compressed)
{
    struct sample sample = record(compressed);
    for (size_t size = sample.size - 1; size > 0; size--) {
        assert_int_equal(truncate(PATH, (off_t)size), 0);
        check_reading(&sample, size, 0, SIMTRACK_CAVEAT_UNFINISHED);
    }
}

static void any_flipped_bit_is_located_and_what_precedes_it_is_kept(UNUSED void **state)
{
    flip_every_bit(false);
}

static void so_it_is_in_a_compressed_trace(UNUSED void **state)
{
    flip_every_bit(true);
}

static void any_cut_is_located_and_what_precedes_it_is_kept(UNUSED void **state)
{
    cut_everywhere(false);
    cut_everywhere(true);
}

static void wider_damage_loses_its_whole_chunk(UNUSED void **state)
{
    struct sample sample = record(false);
    int fd = open(PATH, O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(fd, "garbage", 7, (off_t)(sample.safe_from[MESSAGES - 1] - PACKET_TAIL - 7)), 7);
    close(fd);
    struct reading reading = read_trace();
    assert_contains(reading.complaints->str, "chunk 2, from here to byte");
    assert_int_equal(reading.messages, MESSAGES_PER_CHUNK);
    reading_clear(&reading);
}

static void a_reader_replays_once_and_takes_no_nonsense(UNUSED void **state)
{
    record(false);
    simtrack_error *error = NULL;
    assert_null(simtrack_reader_open(NULL, 1, NULL));
    assert_null(simtrack_reader_open((const char *[]){"absent"}, 1, &error));
    assert_contains(simtrack_error_message(error), "cannot read 'absent'");
    simtrack_error_free(g_steal_pointer(&error));

    simtrack_reader *reader = simtrack_reader_open((const char *[]){PATH}, 1, NULL);
    simtrack_options *options = simtrack_options_new();
    assert_false(simtrack_reader_replay(reader, NULL, NULL));
    assert_true(simtrack_reader_replay(reader, options, NULL));
    assert_false(simtrack_reader_replay(reader, options, &error));
    assert_contains(simtrack_error_message(error), "a reader replays once");
    simtrack_error_free(error);
    simtrack_options_free(options);
    simtrack_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_flipped_bit_is_located_and_what_precedes_it_is_kept),
        TEST(so_it_is_in_a_compressed_trace),
        TEST(any_cut_is_located_and_what_precedes_it_is_kept),
        TEST(wider_damage_loses_its_whole_chunk),
        TEST(a_reader_replays_once_and_takes_no_nonsense),
    };
    return RUN_TESTS(tests);
}
