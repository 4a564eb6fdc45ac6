/* Asks the real Perfetto about a trace, through tools/pfquery. */
#include "support.h"

#include <string.h>

static bool groups_allowed;

void perfetto_allow_groups(bool allow)
{
    groups_allowed = allow;
}

static void require_engine(void)
{
    static bool found;
    found = found || RUN(source_path("tools/pfquery"), "--available").status == 0;
    if (!found)
        skip_for_lack_of("the Perfetto engine");
}

static size_t count_words(const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    return count;
}

/* With @p paired, every second word is the rows that the query before it must give. */
static struct outcome run_pfquery(const char *trace, const char *const *words, bool paired)
{
    require_engine();
    const char *start[] = {source_path("tools/pfquery"),
                           "--check",
                           "--no-header",
                           "--null",
                           trace,
                           "-f",
                           source_path("tests/support/views.sql"),
                           "--expect",
                           ""};
    size_t count = count_words(words), used = G_N_ELEMENTS(start);
    const char **argv = until_teardown(g_new0(const char *, used + 2 * count + 3));
    memcpy(argv, start, sizeof start);
    if (groups_allowed) {
        argv[used++] = "--allow";
        argv[used++] = "unknown_extension_fields";
    }
    for (size_t i = 0; i < count; i++) {
        if (paired && i % 2)
            argv[used++] = "--expect";
        argv[used++] = words[i];
    }
    return run_program(argv);
}

void check_perfetto(const char *trace, const char *const *pairs, const char *file, int line)
{
    assert_int_equal(count_words(pairs) % 2, 0);
    check_status(run_pfquery(trace, pairs, true), 0, file, line);
}

const char *const *perfetto_query(const char *trace, const char *const *queries)
{
    struct outcome outcome = run_pfquery(trace, queries, false);
    assert_status(outcome, 0);
    size_t count = count_words(queries);
    const char **results = until_teardown(g_new0(const char *, count + 1));
    const char *next = outcome.out;
    for (size_t i = 0; i < count; i++) {
        assert_true(next < outcome.out + outcome.out_size);
        size_t length = strlen(next);
        results[i] = until_teardown(g_strndup(next, length ? length - 1 : 0));
        next += length + 1;
    }
    return results;
}
