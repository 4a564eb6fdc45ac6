/* <simtrack/testing.h>: a unit test's look at the text backend's lines. */
#include <simtrack/testing.h>

#include <string.h>

#include "base/console.h"
#include "library/library.h"
#include "text/text.h"

simtrack_tracker *simtrack_test_open(const char *options, simtrack_error **error)
{
    simtrack_options *all = simtrack_options_new();
    simtrack_options_ignore_environment(all);
    ((struct offer *)registry_find(all->registry, text_backend.name))->user = TEXT_KEEPS_TRANSCRIPT;
    simtrack_options_add(all, "--text-level trace --text-file /dev/null");
    simtrack_options_add(all, options);
    simtrack_tracker *tracker = simtrack_open_with(all, error);
    simtrack_options_free(all);
    return tracker;
}

const char *simtrack_test_events(simtrack_tracker *tracker)
{
    g_autoptr(GError) error = NULL;
    const char *events = text_take_transcript(simtrack_backend_stream(tracker, text_backend.name), &error);
    if (error)
        console_report("%s", error->message);
    return events;
}

/* Only `*` is special, since any other character may well be in a name or a message. */
static bool line_matches(const char *pattern, const char *line)
{
    const char *after_star = NULL, *retry = NULL;
    while (*line) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = line;
        } else if (*pattern == *line) {
            pattern++;
            line++;
        } else if (after_star) {
            pattern = after_star;
            line = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* The last needs no newline. */
static char **split_lines(const char *text)
{
    g_autofree char *bare = g_strndup(text, strlen(text) - (size_t)g_str_has_suffix(text, "\n"));
    return g_strsplit(bare, "\n", 0);
}

static void list_lines(GString *report, const char *title, char *const *lines, guint marked)
{
    g_string_append_printf(report, "%s:%s\n", title, *lines ? "" : " nothing");
    for (guint i = 0; lines[i]; i++)
        g_string_append_printf(report, "  %c %s\n", i == marked ? '>' : ' ', lines[i]);
}

bool simtrack_test_expect(simtrack_tracker *tracker, const char *expected)
{
    const char *events = simtrack_test_events(tracker);
    if (!events)
        return false;
    g_auto(GStrv) patterns = split_lines(expected ? expected : "");
    g_auto(GStrv) lines = split_lines(events);
    guint equal = 0;
    while (patterns[equal] && lines[equal] && line_matches(patterns[equal], lines[equal]))
        equal++;
    if (!patterns[equal] && !lines[equal])
        return true;
    console_report("event %u since the last look is not as expected", equal + 1);
    g_autoptr(GString) report = g_string_new(NULL);
    list_lines(report, "expected", patterns, equal);
    list_lines(report, "recorded", lines, equal);
    console_write(report->str, report->len);
    return false;
}
