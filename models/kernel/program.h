/* What every model's main() shares: its flags beside simtrack's, --help, and opening and closing. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <simtrack.h>

enum { EXIT_USAGE = 2 };

struct flag {
    const char *name;
    const char *placeholder; /* NULL for a switch, which sets the value to 1 */
    uint64_t *value;         /* holds the default */
    uint64_t min, max;
    const char *help;
};

struct program {
    const char *name;
    const char *summary;
    const char *options;      /* simtrack's defaults for this model, or NULL */
    const struct flag *flags; /* ends with a NULL name */
    /** Returns what is wrong with the flags as a whole, or NULL. May itself be NULL. */
    const char *(*check)(void);
    bool quiet; /* another process of the run prints the help and the usage errors */
};

/** Returns NULL if the program should end with *status, having said why. */
simtrack_tracker *program_open(const struct program *program, int argc, char **argv, int *status);
/** Returns the exit status. */
int program_close(const struct program *program, simtrack_tracker *tracker);

#endif
