/* The flags of `report`, `diff` and `compare` that are the stats backend's options, from its table. */
#ifndef COMMAND_SHARED_STATS_FLAGS_H
#define COMMAND_SHARED_STATS_FLAGS_H

#include "options/options.h"
#include "summary/view.h"

enum flag_use {
    USE_SELECTION, /* the window and the filters, which an observer shares with the stats backend */
    USE_FIGURES,   /* any other that shapes a replay */
    USE_VIEW,
};

struct stats_flag {
    const simtrack_backend_option *option;
    char *name; /* as a model's command line spells it, less the dashes */
    enum flag_use use;
    char **values;  /* as given, or NULL */
    gboolean is_on; /* for one that takes no value */
};

struct stats_flags {
    GPtrArray *flags;
    GArray *entries;
    char *map;
};

/* The entries start with `own`. Only `with_view` do they include those that shape a view. */
void stats_flags_init(struct stats_flags *flags, const GOptionEntry *own, bool with_view);
void stats_flags_clear(struct stats_flags *flags);

static inline const GOptionEntry *stats_flags_entries(const struct stats_flags *flags)
{
    return &g_array_index(flags->entries, GOptionEntry, 0);
}

/* The last value of the backend's option, or NULL. */
const char *stats_flags_value(const struct stats_flags *flags, const char *option);
/* The name of one that was given and that shapes a replay, or NULL. */
const char *stats_flags_for_replay(const struct stats_flags *flags);
/* Turns on the stats backend and, if it is not NULL, the backend called `observer`. */
void stats_flags_set_options(const struct stats_flags *flags, simtrack_options *options,
                             const char *observer);
bool stats_flags_set_view(const struct stats_flags *flags, struct view *view, GError **error);

#endif
