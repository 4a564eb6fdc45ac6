/* What cmocka tests share: a scratch folder, child processes, the real Perfetto and random numbers.
 *
 *     int main(void)
 *     {
 *         const struct CMUnitTest tests[] = {TEST(a_promise), TEST(another_promise)};
 *         return RUN_TESTS(tests);
 *     }
 *
 * A TEST runs in an empty folder of its own. Whatever these functions return lives until that test ends. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <glib.h>

G_BEGIN_DECLS

#include <cmocka.h>

#define TEST(function) cmocka_unit_test_setup_teardown(function, scratch_setup, scratch_teardown)
/** Gives main's exit status. ONLY=PATTERN in the environment picks tests; KEEP=1 keeps their folders. */
#define RUN_TESTS(tests) (tests_begin(), tests_end(cmocka_run_group_tests(tests, NULL, NULL)))
#define UNUSED G_GNUC_UNUSED
#define REPLACES_LIBC __attribute__((visibility("default")))

int scratch_setup(void **state);
int scratch_teardown(void **state);
void tests_begin(void);
int tests_end(int failures);
/** Skips the test and says what is missing. With CI=true it fails instead. */
void skip_for_lack_of(const char *what);

/* ---- Text and files */

/** Calls g_free on @p memory when the test ends. */
void *until_teardown(void *memory);
/** An empty array that is freed when the test ends; its items are not. */
GPtrArray *list_new(void);
const char *textf(const char *format, ...) G_GNUC_PRINTF(1, 2);
/** These give the absolute path of a file in the build tree, or in the source tree. */
const char *build_path(const char *relative);
const char *source_path(const char *relative);
/** The contents, with a NUL after them. @p size may be NULL. */
const char *file_read(const char *path, size_t *size);
void file_write(const char *path, const char *text);
void file_write_bytes(const char *path, const void *bytes, size_t size);
bool file_exists(const char *path);
size_t count_occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/** Between these two, what this process writes to standard error is collected. */
void stderr_capture(void);
const char *stderr_release(void);

/* ---- Child processes. One that runs for five minutes is killed by SIGALRM. */

struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    int signal; /* that killed it, or 0 */
    const char *out, *err;
    size_t out_size;
};

#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define SIMTRACK(...) RUN(build_path("simtrack"), __VA_ARGS__)
struct outcome run_program(const char *const *argv);
/** Forks, calls @p function with signals at their defaults, and calls exit(0) if it returns. */
struct outcome run_function(void (*function)(void *argument), void *argument);

/** Prints the child's output if the status is another. */
#define assert_status(outcome, status) check_status(outcome, status, __FILE__, __LINE__)
void check_status(struct outcome outcome, int status, const char *file, int line);

/* ---- The real Perfetto. A load takes about a second, so ask many things at once. Each call fails the test
 * unless the trace loads with no error or loss. Rows are CSV with no header and no final newline. Queries
 * may use the views in views.sql: tracks, timeline (slices), notices, samples and arrows. */

/** assert_perfetto(trace, sql, rows, sql, rows, ...) */
#define assert_perfetto(trace, ...) \
    check_perfetto(trace, (const char *const[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)
#define assert_loads_cleanly(trace) check_perfetto(trace, (const char *const[]){NULL}, __FILE__, __LINE__)
/** PERFETTO_QUERY(trace, sql, sql, ...) gives one string of rows for each query. */
#define PERFETTO_QUERY(trace, ...) perfetto_query(trace, (const char *const[]){__VA_ARGS__, NULL})
void check_perfetto(const char *trace, const char *const *pairs, const char *file, int line);
const char *const *perfetto_query(const char *trace, const char *const *queries);
/** v47 counts a group as an unknown field. This lets that pass; it lasts until the test ends. */
void perfetto_allow_groups(bool allow);

/* ---- Random numbers, the same on every machine: `struct rng rng = {seed};` */

struct rng {
    uint64_t state;
};

uint64_t rng_next(struct rng *rng);
/** From 0 up to but not including @p bound. */
uint64_t rng_below(struct rng *rng, uint64_t bound);
bool rng_one_in(struct rng *rng, uint64_t count);

G_END_DECLS

#endif
