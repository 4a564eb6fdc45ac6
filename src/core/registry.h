/* The backends that options can name: built in, offered by the program, or loaded by --plugin. */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include <glib.h>
#include <simtrack/backend.h>

struct offer {
    simtrack_backend ops; /* a full-sized copy */
    const simtrack_backend *original;
    void *user;
    bool is_plugin;
};

/* An array of struct offer that starts with the built-in backends. */
GPtrArray *registry_new(void);
bool registry_add(GPtrArray *registry, const simtrack_backend *backend, void *user, GError **error);
/* Loading a library again does nothing. It stays loaded for good: a crash flush may need it. */
bool registry_load(GPtrArray *registry, const char *path, GError **error);

#endif
