/* The `simtrack` command: finds the subcommand and runs it. */
#include <config.h>

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command/command.h"
#include "command/shared/replaying.h"

static const struct subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommands[] = {
    {"verify", command_verify, "check recordings, and print what they hold"},
    {"convert", command_convert, "replay a recording into any backends, with filters and a window"},
    {"export", command_export, "write a recording as tables, in SQLite or CSV"},
    {"merge", command_merge, "join the files of a multi-process run, or set runs side by side"},
    {"report", command_report, "print statistics, blame and the slowest journeys of a recording"},
    {"diff", command_diff, "compare two recordings or summaries"},
    {"compare", command_compare, "set many runs side by side: a sweep, with its noise"},
    {"open", command_open, "show a run in the Perfetto UI"},
    {"attach", command_attach, "look inside a running simulation, and steer what it records"},
    {"overhead", command_overhead, "measure what tracking costs a simulator"},
};

static void print_usage(FILE *stream)
{
    (void)fputs("Usage: simtrack SUBCOMMAND [ARGUMENT...]\n\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        (void)fprintf(stream, "  %-9s %s\n", subcommands[i].name, subcommands[i].summary);
    (void)fputs("\nEach subcommand has --help. `simtrack --version` prints the version.\n", stream);
}

static const struct subcommand *find_subcommand(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        if (!strcmp(name, subcommands[i].name))
            return &subcommands[i];
    return NULL;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_ERROR;
    }
    if (!strcmp(argv[1], "--version")) {
        printf("simtrack %s\n", simtrack_version());
        return STATUS_OK;
    }
    bool wants_help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (wants_help && argc == 2) {
        print_usage(stdout);
        return STATUS_OK;
    }
    char *name = argv[wants_help ? 2 : 1];
    const struct subcommand *subcommand = find_subcommand(name);
    if (!subcommand)
        return command_fail("there is no subcommand '%s'; `simtrack --help` lists them", name);
    if (wants_help)
        return subcommand->run(2, (char *[]){name, (char *)"--help", NULL});
    return subcommand->run(argc - 1, argv + 1);
}

/* So that no file or socket gets their numbers. Each is opened the wrong way, and still fails as if closed.
 */
static void hold_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers are written the same everywhere. */
    (void)setlocale(LC_CTYPE, "");
    hold_closed_streams();
    int status = dispatch(argc, argv);
    command_obey_interrupt();
    if (fflush(stdout) || ferror(stdout))
        return command_fail("cannot write to standard output");
    return status;
}
