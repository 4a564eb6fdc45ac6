/* Replays a run as often as its view needs. */
#ifndef COMMAND_OPEN_PREPARE_H
#define COMMAND_OPEN_PREPARE_H

#include "library/library.h"

/* Each text may be NULL, and is as the user gave it. */
struct view_request {
    const char *const *paths;
    const struct input *lone; /* a regular file that stands for the one path, or NULL */
    char *from, *until, *filter, *object, *time_unit, *map;
    gboolean pipeline;
};

/* NULL on an error. *status is the command's, should all else go well. */
struct trace_view *prepare_view(const struct view_request *request, struct view_outcome *outcome, int *status,
                                GError **error);

#endif
