/* Asks a question of its own about an old run: how many objects met a deadline?
 *
 *     reader TICKS TRACE...
 *
 * The reader replays the recording into a backend that is part of this program. */
#include <inttypes.h>
#include <simtrack/reader.h>
#include <stdio.h>
#include <stdlib.h>

struct tally {
    uint64_t deadline, in_time, late, dropped;
};

static void count(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                  const simtrack_node *node, simtrack_outcome outcome, uint64_t token)
{
    struct tally *tally = self;
    (void)data;
    (void)node;
    (void)token;
    if (outcome == SIMTRACK_OUTCOME_DROPPED)
        tally->dropped++;
    else if (outcome == SIMTRACK_OUTCOME_DONE && tick - object->created <= tally->deadline)
        tally->in_time++;
    else if (outcome == SIMTRACK_OUTCOME_DONE)
        tally->late++;
}

/* With no `open`, each function's first argument is the pointer given to simtrack_options_add_backend. */
static const simtrack_backend deadline_backend = {
    .size = sizeof deadline_backend,
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "deadline",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .object_end = count,
};

static bool replay(simtrack_reader *reader, struct tally *tally, simtrack_error **error)
{
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options); /* or $SIMTRACK could have us write over the input */
    simtrack_options_add_backend(options, &deadline_backend, tally);
    simtrack_options_add(options, "--deadline");
    bool replayed = simtrack_reader_replay(reader, options, error);
    simtrack_options_free(options);

    /* A damaged or unfinished recording still replays, as far as it goes. Tell the user. */
    for (size_t i = 0; simtrack_reader_warning(reader, i); i++)
        fprintf(stderr, "warning: %s\n", simtrack_reader_warning(reader, i));
    return replayed;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    struct tally tally = {.deadline = argc < 3 ? 0 : strtoull(argv[1], &end, 10)};
    if (!end || end == argv[1] || *end) {
        fputs("usage: reader TICKS TRACE...\n", stderr);
        return 2;
    }
    simtrack_error *error = NULL;
    simtrack_reader *reader = simtrack_reader_open((const char *const *)argv + 2, (size_t)argc - 2, &error);
    bool replayed = reader && replay(reader, &tally, &error);
    if (reader)
        simtrack_reader_free(reader);
    if (!replayed) {
        fprintf(stderr, "%s\n", simtrack_error_message(error));
        simtrack_error_free(error);
        return 1;
    }
    printf("in time: %" PRIu64 "\nlate: %" PRIu64 "\ndropped: %" PRIu64 "\n", tally.in_time, tally.late,
           tally.dropped);
    return 0;
}
