/* Lets the command line choose what to record, in a simulator that has flags of its own.
 *
 * This one owns --stats-file, so simtrack's flags get a prefix: --track-perfetto, --track-stats-file.
 * With no such clash, simtrack_open_args(NULL, &argc, argv, &error) is all it takes. */
#include <simtrack.h>
#include <stdio.h>
#include <string.h>

static int fail(simtrack_error *error)
{
    fprintf(stderr, "%s\n", simtrack_error_message(error));
    simtrack_error_free(error);
    return 1;
}

static void simulate(simtrack_tracker *tracker)
{
    simtrack_entity *timer = simtrack_entity_at(simtrack_root(tracker), "soc::timer");
    for (int count = 1; count <= 3; count++) {
        simtrack_set_time(tracker, (uint64_t)count * 100);
        SIMTRACK_INFO(timer, "interrupt %d", count);
    }
}

/* Returns -1 to go on, or else an exit status. */
static int read_own_flags(int argc, char **argv, simtrack_options *options, const char **stats_file)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            printf("Usage: argv [--stats-file FILE] [OPTION]...\n\n%s", simtrack_options_help(options));
            return 0;
        }
        if (strcmp(argv[i], "--stats-file") != 0 || i + 1 == argc) {
            fprintf(stderr, "cannot use '%s'; see --help\n", argv[i]);
            return 2;
        }
        *stats_file = argv[++i];
    }
    return -1;
}

int main(int argc, char **argv)
{
    simtrack_options *options = simtrack_options_new();
    simtrack_options_take_args(options, &argc, argv, "track-");

    /* Check what is left before opening, so that a typo does not overwrite the last trace. */
    const char *stats_file = "none";
    int status = read_own_flags(argc, argv, options, &stats_file);
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = status < 0 ? simtrack_open_with(options, &error) : NULL;
    simtrack_options_free(options);
    if (!tracker)
        return error ? fail(error) : status;

    simulate(tracker);
    if (!simtrack_close(tracker, &error))
        return fail(error);
    printf("the simulator's own stats file: %s\n", stats_file);
    return 0;
}
