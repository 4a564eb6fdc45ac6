/* Write faults at many offsets. This program's writev, pwrite, madvise, flock and mmap stand in for the C
 * library's. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "endings/ticker.h"

#define TICKS 30000
#define FLUSH_PERIOD 1500
#define OFFSETS 8
/* The signature and the manifest fit in this. */
#define HEAD_SIZE 1400

/* Set only while no tracker has anything to write. */
static struct {
    uint64_t room;  /* bytes left on the disk, or UINT64_MAX */
    bool stutters;  /* writes are short, or are interrupted */
    struct rng rng; /* for that */
    unsigned faults;
} disk = {.room = UINT64_MAX};

/* How much of a write goes through: -1, with errno set, if none does. */
static ssize_t allowance(size_t size, bool takes_room)
{
    size_t allowed = disk.stutters && size ? rng_below(&disk.rng, MIN(size, 20000) + 1) : size;
    if (takes_room && disk.room != UINT64_MAX) {
        allowed = MIN(allowed, disk.room);
        disk.room -= allowed;
    }
    disk.faults += allowed < size;
    errno = disk.stutters ? EINTR : ENOSPC;
    return (!allowed && size) || (disk.stutters && rng_one_in(&disk.rng, 3)) ? -1 : (ssize_t)allowed;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    struct iovec shortened[4];
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += pieces[i].iov_len;
    ssize_t allowed = allowance(size, true);
    if (allowed < 0)
        return -1;
    count = MIN(count, (int)G_N_ELEMENTS(shortened));
    for (int i = 0; i < count; i++) {
        shortened[i] = (struct iovec){pieces[i].iov_base, MIN(pieces[i].iov_len, (size_t)allowed)};
        allowed -= (ssize_t)shortened[i].iov_len;
    }
    return syscall(SYS_writev, fd, shortened, count);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    struct stat status;
    ssize_t allowed = allowance(size, !fstat(fd, &status) && offset >= status.st_size);
    return allowed < 0 ? -1 : syscall(SYS_pwrite64, fd, bytes, allowed, offset);
}

static struct {
    unsigned allowed;
    int error; /* for every one after those */
} page_claims;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC int madvise(void *start, size_t size, int advice)
{
    if (advice == MADV_POPULATE_WRITE && page_claims.error) {
        if (!page_claims.allowed) {
            errno = page_claims.error;
            return -1;
        }
        page_claims.allowed--;
    }
    return (int)syscall(SYS_madvise, start, size, advice);
}

static bool lacks_locks, lacks_mappings;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC int flock(int fd, int operation)
{
    if (!lacks_locks)
        return (int)syscall(SYS_flock, fd, operation);
    errno = ENOLCK;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC void *mmap(void *start, size_t size, int protection, int flags, int fd, off_t offset)
{
    if (!lacks_mappings || fd < 0)
        return mmap64(start, size, protection, flags, fd, offset);
    errno = ENODEV;
    return MAP_FAILED;
}

struct report {
    uint64_t flushed; /* ticks that a flush vouched for */
    const char *flush_error, *close_error, *printed;
};

static struct report record(const char *options)
{
    struct report report = {0};
    simtrack_error *error = NULL;
    stderr_capture();
    simtrack_tracker *tracker = open_run(options);
    struct ticker ticker = ticker_new(tracker, 0);
    while (ticker.done < TICKS) {
        ticker_run_until(&ticker, ticker.done + FLUSH_PERIOD);
        if (simtrack_flush(tracker, &error)) {
            assert_null(report.flush_error);
            report.flushed = ticker.done;
        } else {
            report.flush_error = message_of(g_steal_pointer(&error));
        }
    }
    if (!simtrack_close(tracker, &error))
        report.close_error = message_of(error);
    report.printed = stderr_release();
    return report;
}

static void assert_told_once(struct report report, int error)
{
    assert_contains(report.close_error, g_strerror(error));
    if (report.flush_error)
        assert_contains(report.flush_error, g_strerror(error));
    assert_int_equal(count_occurrences(report.printed, "\n"), 1);
    assert_contains(report.printed, g_strerror(error));
}

/* The files hold an unbroken start of the run, and do not pass for all of it. */
static void check_remains(const struct mode *mode, struct report report, bool by_perfetto)
{
    const char **files = (const char **)files_of(mode);
    size_t count = count_paths(files);
    if (count > 1 && file_size(files[count - 1]) == 0)
        fail_msg("%s was left empty", files[count - 1]);
    struct tally tally = tally_of_replay(files);
    assert_true(tally.caveats & (SIMTRACK_CAVEAT_DROPPED | SIMTRACK_CAVEAT_UNFINISHED));
    if (!mode->is_ring) {
        assert_int_equal(tally.units[0].first, 0);
        assert_in_range(tally.units[0].end, report.flushed, TICKS);
    }
    if (mode->is_text) {
        size_t size;
        const char *text = file_read(mode->file, &size);
        assert_true(!size || text[size - 1] == '\n');
    } else if (by_perfetto) {
        assert_int_equal(tally_of_perfetto(files[0]).units[0].end, tally.units[0].end);
    }
}

static uint64_t bytes_needed(const struct mode *mode, bool in_all)
{
    remove_files();
    assert_null(record(mode->options).close_error);
    uint64_t size = 0;
    for (const char *const *file = files_of(mode); *file && (in_all || !size); file++)
        size += file_size(*file);
    return size;
}

/* The first is near the end, the second near the start, and the rest anywhere. */
static uint64_t pick_offset(struct rng *rng, uint64_t number, uint64_t size)
{
    if (number < 2)
        return number ? HEAD_SIZE + rng_below(rng, 200) : size - 1 - rng_below(rng, 20);
    return HEAD_SIZE + rng_below(rng, size - HEAD_SIZE);
}

static void a_full_disk_ends_the_file_at_a_whole_chunk(void **state UNUSED)
{
    struct rng rng = {1};
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        uint64_t size = bytes_needed(mode, true);
        for (uint64_t i = 0; i < seed_count(OFFSETS); i++) {
            remove_files();
            disk.room = pick_offset(&rng, i, size);
            struct report report = record(mode->options);
            disk.room = UINT64_MAX;
            assert_told_once(report, ENOSPC);
            check_remains(mode, report, i == 2 && (mode == &modes[MODE_COMPRESSED] || mode->is_durable));
        }
    }
}

static void a_disk_that_fills_between_two_parts_leaves_no_stub(void **state UNUSED)
{
    const struct mode *mode = &modes[MODE_ROLLOVER];
    uint64_t first_part = bytes_needed(mode, false);
    for (uint64_t room = first_part - 100; room < first_part + 700; room += 40) {
        remove_files();
        disk.room = room;
        struct report report = record(mode->options);
        disk.room = UINT64_MAX;
        assert_told_once(report, ENOSPC);
        check_remains(mode, report, false);
    }
}

static void a_full_disk_keeps_what_a_tail_held(void **state UNUSED)
{
    for (int mode = MODE_PLAIN; mode <= MODE_COMPRESSED; mode++) {
        simtrack_tracker *tracker = open_run(modes[mode].options);
        struct ticker ticker = ticker_new(tracker, 0);
        ticker_run_until(&ticker, FLUSH_PERIOD);
        simtrack_flush_from_signal(SIGUSR1);
        disk.room = 100;
        stderr_capture();
        ticker_run_until(&ticker, 2 * FLUSH_PERIOD);
        assert_false(simtrack_close(tracker, NULL));
        assert_contains(stderr_release(), g_strerror(ENOSPC));
        disk.room = UINT64_MAX;
        assert_in_range(tally_of_replay(PATHS("trace.pftrace")).units[0].end, FLUSH_PERIOD,
                        2 * FLUSH_PERIOD - 1);
    }
}

static void a_disk_that_is_full_from_the_start_does_not_stop_the_model(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        disk.room = (uint64_t)(mode - modes) * 12;
        struct report report = record(mode->options);
        disk.room = UINT64_MAX;
        assert_told_once(report, ENOSPC);
        assert_int_equal(report.flushed, 0);
    }
    assert_told_once(record("--perfetto-file /dev/full"), ENOSPC);
    assert_told_once(record("--text-file /dev/full --text-level trace"), ENOSPC);
    assert_told_once(record("--stats-file /dev/full"), ENOSPC);
}

static void a_file_size_limit_is_an_error_and_no_signal(void **state UNUSED)
{
    struct rng rng = {2};
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        uint64_t size = bytes_needed(mode, false);
        for (uint64_t i = 0; i < seed_count(OFFSETS); i++) {
            remove_files();
            struct rlimit limit = {pick_offset(&rng, i, size), usual.rlim_max};
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
            struct report report = record(textf("%s --signals off", mode->options));
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
            assert_told_once(report, EFBIG);
            check_remains(mode, report, i == 2 && mode == &modes[MODE_PLAIN]);
        }
    }
}

static void short_and_interrupted_writes_change_nothing(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        bytes_needed(mode, true);
        const char *const *files = files_of(mode);
        const char *last = files[count_paths(files) - 1];
        size_t size, calm_size;
        const char *calm = file_read(last, &calm_size);
        for (uint64_t seed = 0; seed < seed_count(3); seed++) {
            remove_files();
            disk.stutters = true;
            disk.rng = (struct rng){seed};
            disk.faults = 0;
            struct report report = record(mode->options);
            disk.stutters = false;
            assert_true(disk.faults > 3);
            assert_null(report.close_error);
            assert_string_equal(report.printed, "");
            const char *bytes = file_read(last, &size);
            assert_int_equal(size, calm_size);
            assert_true(!memcmp(bytes, calm, size));
            assert_int_equal(tally_of_replay(files).units[0].end, TICKS);
        }
    }
}

struct pipe_reader {
    int fd;
    uint64_t limit;
    GString *bytes;
};

static void *read_and_hang_up(void *argument)
{
    struct pipe_reader *reader = argument;
    char buffer[4096];
    for (ssize_t size = 1; size > 0 && reader->bytes->len < reader->limit;) {
        size = read(reader->fd, buffer, MIN(sizeof buffer, reader->limit - reader->bytes->len));
        g_string_append_len(reader->bytes, buffer, MAX(size, 0));
    }
    close(reader->fd);
    return NULL;
}

/* What the reader got goes to the file "piped". */
static struct report record_into_pipe(const char *options, uint64_t limit)
{
    int ends[2];
    pthread_t thread;
    assert_int_equal(pipe(ends), 0);
    struct pipe_reader reader = {ends[0], limit, g_string_new(NULL)};
    int standard_output = dup(STDOUT_FILENO);
    fflush(stdout);
    /* A pipe that never blocks also brings EAGAIN and real short writes. */
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    assert_int_equal(pthread_create(&thread, NULL, read_and_hang_up, &reader), 0);
    struct report report = record(textf("%s --signals off", options));
    dup2(standard_output, STDOUT_FILENO);
    close(standard_output);
    pthread_join(thread, NULL);
    assert_true(g_file_set_contents("piped", reader.bytes->str, (gssize)reader.bytes->len, NULL));
    g_string_free(reader.bytes, true);
    return report;
}

static void a_closed_pipe_is_an_error_and_no_signal(void **state UNUSED)
{
    static const char *const options[] = {"--perfetto-file -", "--perfetto-compress --perfetto-file -",
                                          "--text-level trace"};
    struct rng rng = {3};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        assert_null(record_into_pipe(options[i], UINT64_MAX).close_error);
        struct tally whole = tally_of_replay(PATHS("piped"));
        assert_int_equal(whole.units[0].end, TICKS);
        assert_int_equal(whole.caveats, 0);
        uint64_t size = file_size("piped") - 65536; /* the pipe itself takes this much */
        for (uint64_t j = 0; j < seed_count(OFFSETS / 2); j++) {
            assert_told_once(record_into_pipe(options[i], pick_offset(&rng, j + 1, size)), EPIPE);
            if (strstr(options[i], "--text"))
                drop_unfinished_line("piped");
            assert_true(tally_of_replay(PATHS("piped")).caveats & SIMTRACK_CAVEAT_UNFINISHED);
        }
    }
}

/* A store into a hole is what turns a full disk into a SIGBUS. */
static void a_durable_file_never_maps_a_hole(void **state UNUSED)
{
    simtrack_tracker *tracker = open_run("--perfetto-durable");
    struct ticker ticker = ticker_new(tracker, 0);
    while (ticker.done < TICKS) {
        ticker_run_until(&ticker, ticker.done + FLUSH_PERIOD);
        int fd = open("trace.pftrace", O_RDONLY | O_CLOEXEC);
        assert_int_equal(lseek(fd, 0, SEEK_HOLE), file_size("trace.pftrace"));
        close(fd);
    }
    close_run(tracker);
}

static void mapped_pages_that_find_no_space_are_a_full_disk(void **state UNUSED)
{
    page_claims.allowed = 1;
    page_claims.error = EFAULT;
    struct report report = record("--perfetto-durable");
    page_claims.error = 0;
    assert_told_once(report, ENOSPC);
    struct tally tally = tally_of_replay(PATHS("trace.pftrace"));
    assert_in_range(tally.units[0].end, MAX(report.flushed, 1), TICKS - 1);
    assert_true(tally.caveats & SIMTRACK_CAVEAT_DROPPED);
}

static void a_kernel_that_cannot_claim_pages_still_writes_a_durable_file(void **state UNUSED)
{
    page_claims.error = EINVAL;
    struct report report = record("--perfetto-durable");
    page_claims.error = 0;
    assert_null(report.close_error);
    assert_int_equal(tally_of_replay(PATHS("trace.pftrace")).units[0].end, TICKS);
}

static void a_file_that_cannot_be_mapped_is_refused_as_durable(void **state UNUSED)
{
    file_write("trace.pftrace", "yesterday's");
    lacks_mappings = true;
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open("--perfetto-durable", &error);
    lacks_mappings = false;
    assert_null(tracker);
    assert_contains(message_of(error), "--perfetto-durable: cannot map 'trace.pftrace'");
    assert_string_equal(file_read("trace.pftrace", NULL), "yesterday's");
}

static void each_output_that_cannot_be_locked_is_named_once(void **state UNUSED)
{
    lacks_locks = true;
    struct report report = record("--perfetto-rollover 96K --text-file log --stats-file stats");
    lacks_locks = false;
    assert_null(report.close_error);
    assert_int_equal(count_occurrences(report.printed, "\n"), 3);
    assert_contains(report.printed, "warning: cannot lock 'trace.000001.pftrace'");
    assert_contains(report.printed, "warning: cannot lock 'log'");
    assert_contains(report.printed, "warning: cannot lock 'stats'");
}

static void one_backends_error_leaves_the_other_whole(void **state UNUSED)
{
    assert_told_once(record("--perfetto --text-file /dev/full --text-level trace"), ENOSPC);
    struct tally tally = tally_of_replay(PATHS("trace.pftrace"));
    assert_int_equal(tally.units[0].end, TICKS);
    assert_int_equal(tally.caveats, 0);
}

static void a_part_that_cannot_be_made_ends_the_trace(void **state UNUSED)
{
    assert_int_equal(mkdir("trace.000003.pftrace", 0777), 0);
    struct report report = record("--perfetto-rollover 96K --perfetto-keep 2");
    assert_told_once(report, EISDIR);
    assert_contains(report.close_error, "trace.000003.pftrace");
    assert_int_equal(rmdir("trace.000003.pftrace"), 0);
    assert_int_equal(count_paths(numbered_files("trace")), 2);
    check_remains(&modes[MODE_ROLLOVER], report, false);
}

static void a_failed_dump_does_not_cost_the_ring_its_file(void **state UNUSED)
{
    assert_int_equal(mkdir("trace.000001.pftrace", 0777), 0);
    simtrack_tracker *tracker = open_run("--perfetto-ring 64K");
    struct ticker ticker = ticker_new(tracker, 0);
    ticker_run_until(&ticker, 100);
    simtrack_error *error = NULL;
    stderr_capture();
    assert_false(simtrack_dump(tracker, &error));
    assert_contains(stderr_release(), "trace.000001.pftrace");
    assert_contains(message_of(error), g_strerror(EISDIR));
    close_run(tracker);
    assert_int_equal(tally_of_replay(PATHS("trace.pftrace")).units[0].end, 100);
}

static void recording_leaves_the_models_errno_alone(void **state UNUSED)
{
    for (const struct mode *mode = modes; mode < modes + MODE_COUNT; mode++) {
        simtrack_tracker *tracker = open_run(mode->options);
        struct ticker ticker = ticker_new(tracker, 0);
        errno = EDOM;
        ticker_run_until(&ticker, TICKS);
        simtrack_dump(tracker, NULL);
        int after = errno;
        close_run(tracker);
        assert_int_equal(after, EDOM);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_full_disk_ends_the_file_at_a_whole_chunk),
        TEST(a_disk_that_fills_between_two_parts_leaves_no_stub),
        TEST(a_full_disk_keeps_what_a_tail_held),
        TEST(a_disk_that_is_full_from_the_start_does_not_stop_the_model),
        TEST(a_file_size_limit_is_an_error_and_no_signal),
        TEST(short_and_interrupted_writes_change_nothing),
        TEST(a_closed_pipe_is_an_error_and_no_signal),
        TEST(a_durable_file_never_maps_a_hole),
        TEST(mapped_pages_that_find_no_space_are_a_full_disk),
        TEST(a_kernel_that_cannot_claim_pages_still_writes_a_durable_file),
        TEST(a_file_that_cannot_be_mapped_is_refused_as_durable),
        TEST(each_output_that_cannot_be_locked_is_named_once),
        TEST(one_backends_error_leaves_the_other_whole),
        TEST(a_part_that_cannot_be_made_ends_the_trace),
        TEST(a_failed_dump_does_not_cost_the_ring_its_file),
        TEST(recording_leaves_the_models_errno_alone),
    };
    return RUN_TESTS(tests);
}
