/* simtrack convert */
#include "command/command.h"
#include "command/shared/replaying.h"

static const char summary[] =
    "Replays a recording into any backends, with any filters and window. INPUT is a .pftrace file, all the\n"
    "parts of one that rolled over, a text log or a VCD dump; - is standard input.\n\n"
    "  simtrack convert run.pftrace --text-level trace\n"
    "  simtrack convert run.pftrace --perfetto-file l2.pftrace --perfetto-filter-regex l2 --perfetto-until "
    "1us\n"
    "  ./model | simtrack convert - --perfetto-file run.pftrace";

static int convert(int argc, char **argv, simtrack_options *options)
{
    g_autofree char *map = NULL;
    const GOptionEntry entries[] = {MAP_ENTRY(&map), {0}};
    if (!command_parse(&argc, &argv, "INPUT... [TRACKING OPTION...]", summary, entries, options))
        return STATUS_ERROR;
    if (argc < 2)
        return command_fail("convert needs an INPUT; see `simtrack convert --help`");
    const char *const *paths = (const char *const *)argv + 1;
    GError *error = NULL;
    options->map_path = map;
    command_guard_streams(paths);
    struct recording *recording = recording_open(built_in_readers, paths, (size_t)argc - 1, &error);
    int status = recording && command_replay(&recording, NULL, 1, paths, options, &error)
                     ? command_replay_status(&recording, 1)
                     : command_fail_with(error);
    recording_free(recording);
    return status;
}

int command_convert(int argc, char **argv)
{
    simtrack_options *options = command_take_tracker_options(&argc, argv);
    int status = convert(argc, argv, options);
    simtrack_options_free(options);
    return status;
}
