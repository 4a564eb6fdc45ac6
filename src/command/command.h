/* What the subcommands of `simtrack` share. */
#ifndef COMMAND_COMMAND_H
#define COMMAND_COMMAND_H

#include <glib.h>
#include <simtrack.h>

enum { STATUS_OK = 0, STATUS_NEGATIVE = 1, STATUS_ERROR = 2 };

/* Each gets its own name as argv[0], and returns the exit status. */
int command_open(int argc, char **argv);
int command_verify(int argc, char **argv);
int command_convert(int argc, char **argv);
int command_export(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_report(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_attach(int argc, char **argv);
int command_overhead(int argc, char **argv);

/* Prints "simtrack: MESSAGE" on standard error and returns STATUS_ERROR. */
int command_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same for an error, which it frees. */
int command_fail_with(GError *error);

/* The flag of each subcommand that reads dumps. */
#define MAP_ENTRY(path) \
    { \
        "map", 0, 0, G_OPTION_ARG_FILENAME, path, "amend what is watched in a VCD dump", "FILE" \
    }

/* Takes the tracker options out of argv, up to any "--". $SIMTRACK is ignored. */
simtrack_options *command_take_tracker_options(int *argc, char **argv);
/* Parses the subcommand's own flags, leaving operands in argv[1..]. --help prints `summary`, the flags
 * and the help for `tracker_options`, if not NULL, and exits. False after printing a usage error. */
bool command_parse(int *argc, char ***argv, const char *operands, const char *summary,
                   const GOptionEntry *entries, simtrack_options *tracker_options);

#endif
