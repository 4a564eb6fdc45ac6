/* Options as they were given, before they are checked and resolved into a config. */
#ifndef CORE_OPTIONS_H
#define CORE_OPTIONS_H

#include "core/flags.h"

enum option_source { SOURCE_PROGRAM, SOURCE_ENVIRONMENT, SOURCE_COMMAND_LINE, SOURCE_COUNT };

struct simtrack_options {
    GPtrArray *registry;
    GPtrArray *word_lists[SOURCE_COUNT]; /* of char **; the environment's is read at the last moment */
    GHashTable *files;                   /* each @FILE's words: it is walked twice, and may be a pipe */
    bool ignores_environment;
    char *prefix, *help;
    GError *error;
    /* For the command: returns the path to write in place of an output's own, or NULL on an error. */
    char *(*redirect)(void *data, const char *path, GError **error);
    void *redirect_data;
};

/* Called for each option in turn. `value` is NULL for a flag. */
typedef bool option_visitor(void *data, enum option_source source, const struct flag *flag, const char *value,
                            GError **error);

/* Loads the plugins that any source names, then visits every option. */
bool options_visit(simtrack_options *options, option_visitor *visit, void *data, GError **error);

#endif
