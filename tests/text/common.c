#include "text/common.h"

#include <stdlib.h>
#include <string.h>

simtrack_tracker *open_tracker(const char *options)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open(options, &error);
    if (!tracker)
        fail_msg("%s", simtrack_error_message(error));
    return tracker;
}

void close_tracker(simtrack_tracker *tracker)
{
    simtrack_error *error = NULL;
    if (!simtrack_close(tracker, &error))
        fail_msg("%s", simtrack_error_message(error));
}

struct outcome convert_text(const char *text)
{
    file_write("in.log", text);
    return SIMTRACK("convert", "in.log", "--text-level", "trace");
}

void assert_same_text(const char *actual, const char *expected)
{
    for (unsigned line = 1; *actual || *expected; line++) {
        int length = (int)strcspn(actual, "\n"), expected_length = (int)strcspn(expected, "\n");
        if (strncmp(actual, expected, (size_t)length + 1) != 0)
            fail_msg("line %u is\n  %.*s\nbut should be\n  %.*s\n", line, length, actual, expected_length,
                     expected);
        length += actual[length] == '\n';
        actual += length;
        expected += length;
    }
}

static int by_tick_and_text(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

const char *events_of(const char *text)
{
    const char *pattern = " key=[0-9]+|^.* (from=[0-9]+@|[(]root[)] set #).*\\n|^# simtrack partition .*\\n";
    g_autoptr(GRegex) incidental = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(incidental, text, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(bare, "\n", 0);
    qsort((void *)lines, g_strv_length(lines), sizeof *lines, by_tick_and_text);
    return until_teardown(g_strjoinv("\n", lines));
}
