/* Options as they were given, before they are checked and resolved into a config. */
#ifndef OPTIONS_OPTIONS_H
#define OPTIONS_OPTIONS_H

#include "options/flags.h"

enum option_source { SOURCE_PROGRAM, SOURCE_ENVIRONMENT, SOURCE_COMMAND_LINE, SOURCE_COUNT };

/* How a command takes charge of a run's outputs. All NULL for a model's run. */
struct supervisor {
    void *self;
    /* Returns the path to write in place of an output's own, or NULL on an error. */
    char *(*redirect)(void *self, const char *path, GError **error);
    /* Hears of a write error, which is then not printed. */
    void (*write_failed)(void *self, const char *message);
    bool is_inside_a_call; /* of another run, so an exit or a signal passes this one by */
};

struct simtrack_options {
    GPtrArray *registry;
    GPtrArray *word_lists[SOURCE_COUNT]; /* of char **; the environment's is read at the last moment */
    GHashTable *files;                   /* each @FILE's words: it is walked twice, and may be a pipe */
    bool ignores_environment;
    char *prefix, *help;
    GError *error;
    struct supervisor supervisor;
    const char *map_path; /* a command's --map, for a replay of a dump */
};

simtrack_options *options_new(const struct built_in *built_in);
/* As simtrack_options_help, for options that are not NULL. */
const char *options_help(simtrack_options *options);

/* Called for each option in turn. `value` is NULL for a flag. */
typedef bool option_visitor(void *data, enum option_source source, const struct flag *flag, const char *value,
                            GError **error);

/* Loads the plugins that any source names, then visits every option. */
bool options_visit(simtrack_options *options, option_visitor *visit, void *data, GError **error);

#endif
