/* The backends that are linked into the library. */
#ifndef PLUGINS_BUILTIN_H
#define PLUGINS_BUILTIN_H

#include <simtrack/backend.h>

extern const simtrack_backend perfetto_backend;
extern const simtrack_backend text_backend;
extern const simtrack_backend stats_backend;
extern const simtrack_backend null_backend;
/* Warnings and errors on standard error, for runs with no text backend. It takes no options. */
extern const simtrack_backend stderr_backend;

#endif
