#include "cuts/runs.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *message_of(simtrack_error *error)
{
    assert_non_null(error);
    const char *message = textf("%s", simtrack_error_message(error));
    simtrack_error_free(error);
    return message;
}

simtrack_tracker *open_run(const char *options)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open(textf("--strict %s", options), &error);
    if (!tracker)
        fail_msg("%s: %s", options, message_of(error));
    return tracker;
}

void close_run(simtrack_tracker *tracker)
{
    simtrack_error *error = NULL;
    if (!simtrack_close(tracker, &error))
        fail_msg("%s", message_of(error));
}

const char *refusal_of(const char *options)
{
    simtrack_error *error = NULL;
    assert_null(simtrack_open(options, &error));
    return message_of(error);
}

uint32_t replay_into(const char *const *paths, const simtrack_backend *backend, void *user)
{
    simtrack_error *error = NULL;
    simtrack_reader *reader = simtrack_reader_open(paths, count_paths(paths), &error);
    if (!reader)
        fail_msg("%s", message_of(error));
    simtrack_options *options = simtrack_options_new();
    simtrack_options_add_backend(options, backend, user);
    simtrack_options_add(options, textf("--off --strict --%s", backend->name));
    if (!simtrack_reader_replay(reader, options, &error))
        fail_msg("%s: %s", paths[0], message_of(error));
    uint32_t caveats = simtrack_reader_caveats(reader);
    if (caveats & SIMTRACK_CAVEAT_DAMAGED)
        fail_msg("damage: %s", simtrack_reader_warning(reader, 0));
    simtrack_options_free(options);
    simtrack_reader_free(reader);
    return caveats;
}

const char *text_of(const char *path)
{
    struct outcome outcome = RUN(build_path("simtrack"), "convert", path, "--text-level", "trace");
    assert_status(outcome, 0);
    return outcome.out;
}

static const char *const *files_like(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const char **paths = until_teardown(g_new0(const char *, found.gl_pathc + 1));
    for (size_t i = 0; i < found.gl_pathc; i++)
        paths[i] = textf("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

const char *const *numbered_files(const char *stem)
{
    return files_like(textf("%s.??????.pftrace", stem));
}

size_t count_paths(const char *const *paths)
{
    return g_strv_length((GStrv)paths);
}

uint64_t file_size(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return (uint64_t)status.st_size;
}

void drop_unfinished_line(const char *path)
{
    const char *text = file_read(path, NULL), *last = strrchr(text, '\n');
    assert_non_null(last);
    assert_int_equal(truncate(path, last + 1 - text), 0);
}

void remove_files(void)
{
    for (const char *const *path = files_like("*"); *path; path++)
        assert_int_equal(unlink(*path), 0);
}

uint64_t seed_count(uint64_t usual)
{
    const char *factor = getenv("SEED_FACTOR");
    return factor ? usual * g_ascii_strtoull(factor, NULL, 10) : usual;
}
