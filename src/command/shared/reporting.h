/* The flags and the output of `report`, which `attach` has too. */
#ifndef COMMAND_SHARED_REPORTING_H
#define COMMAND_SHARED_REPORTING_H

#include "command/shared/stats_flags.h"

struct reporting {
    struct stats_flags flags; /* its entries are for command_parse */
    gboolean json, html;
    char *output;
    struct view view;
    const char *running; /* for a run that is still going, what to say of it */
    bool is_fleeting;    /* the input will not be there for a later command */
};

/* `more` is one more flag, or NULL. */
void reporting_init(struct reporting *reporting, const GOptionEntry *more);
/* After the flags are parsed. */
bool reporting_choose_view(struct reporting *reporting, GError **error);
/* `paths` is one run, and ends with NULL. */
bool reporting_write(struct reporting *reporting, const char *const *paths, GError **error);
void reporting_clear(struct reporting *reporting);

#endif
