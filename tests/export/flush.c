/* --stats-also, when a model's own handler saves the run. */
#include <signal.h>

#include "text/common.h"

static void flush_and_go_on(void *argument UNUSED)
{
    simtrack_tracker *tracker = open_tracker("--stats --stats-also run.json");
    simtrack_set_time(tracker, 10);
    simtrack_flush_from_signal(SIGUSR1);
    file_write("early.json", file_read("run.json", NULL));
    simtrack_set_time(tracker, 20);
    close_tracker(tracker);
}

static void a_file_is_saved_early_and_the_terminal_only_once(void **state UNUSED)
{
    struct outcome outcome = run_function(flush_and_go_on, NULL);
    assert_status(outcome, 0);
    assert_int_equal(count_occurrences(outcome.out, "There is nothing to measure"), 1);
    assert_contains(file_read("early.json", NULL), "\"unfinished\"");
    const char *final = file_read("run.json", NULL);
    assert_int_equal(count_occurrences(final, "format_version"), 1);
    assert_contains(final, "\"until\": 20");
    assert_lacks(final, "\"unfinished\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_file_is_saved_early_and_the_terminal_only_once)};
    return RUN_TESTS(tests);
}
