/* The backend that turns events into rows. It is the command's own, so no model can name it. */
#ifndef COMMAND_EXPORT_BACKEND_H
#define COMMAND_EXPORT_BACKEND_H

#include "command/export/tables.h"

/* Its `user`. */
struct export_target {
    const struct table_format *format;
    const char *path;
    struct staging *staging;
};

extern const simtrack_backend export_backend;

#endif
