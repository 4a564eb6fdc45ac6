/* Every backend and reader that is linked in. */
#include "library/library.h"
#include "null/null.h"
#include "perfetto/perfetto.h"
#include "perfetto/write/numbered.h"
#include "stats/stats.h"
#include "text/text.h"
#include "vcd/vcd.h"

const struct built_in built_in_backends[] = {
    {&perfetto_backend, {.is_binary = true, .owns_its_prefix = true, .wake = perfetto_wake}},
    {&text_backend, {.alias = "stdout", .prints_messages = true}},
    {&stats_backend,
     {.more_files = "also",
      .can_rescue = stats_can_rescue,
      .prepare_to_fork = stats_prepare_to_fork,
      .following = &stats_following}},
    {&null_backend, {0}},
    {0},
};

/* The first that recognises an input reads it. */
const struct reader *const built_in_readers[] = {
    &vcd_reader, &perfetto_reader, &gwr_binary_reader, &text_reader, NULL,
};

const simtrack_backend *library_stats_backend(void)
{
    return &stats_backend;
}

void library_hand_over_summary(simtrack_tracker *tracker, struct summary **destination)
{
    stats_hand_over(simtrack_backend_stream(tracker, stats_backend.name), destination);
}

void library_mark_only_blame(simtrack_tracker *tracker)
{
    stats_mark_only_blame(simtrack_backend_stream(tracker, stats_backend.name));
}

bool library_is_foreign_trace(const struct input *input)
{
    return perfetto_is_foreign(input);
}

GPtrArray *library_numbered_traces(const char *path)
{
    return numbered_traces(path);
}
