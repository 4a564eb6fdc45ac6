/* The backends that options can name: built in, offered by the program, or loaded by --plugin. */
#ifndef OPTIONS_REGISTRY_H
#define OPTIONS_REGISTRY_H

#include <glib.h>
#include <simtrack/backend.h>

/* What options must know of a built-in backend, beyond its table. */
struct traits {
    const char *alias;    /* a second name, or NULL */
    bool is_binary;       /* so it cannot share standard output */
    bool prints_messages; /* so warnings and errors need not go to standard error too */
    bool owns_its_prefix; /* an unknown flag that starts with its name is a typo, and not the model's */
    /* An option of its own that names one more output each time it is given, or NULL. Each is resolved as
     * --B-file is, and the backend gets them as one value, with a line for each. */
    const char *more_files;
    /* For one whose rescue needs the heap: whether it would get through now. Async-signal-safe. */
    bool (*can_rescue)(void *self);
    /* Comes on any thread that is about to fork. */
    void (*prepare_to_fork)(void *self);
    /* Comes as a stream's clock is about to move from `tick` to `next`, with no event between them. It
     * returns the tick that the clock must reach before it comes again. Before a dump it comes with the two
     * equal. */
    uint64_t (*wake)(void *stream, uint64_t tick, uint64_t next);
    /* With --B-follow, its streams start again as the window ends, and this table gets their events. */
    const simtrack_backend *following;
};

struct built_in {
    const simtrack_backend *backend;
    struct traits traits;
};

struct offer {
    simtrack_backend ops; /* a full-sized copy */
    const simtrack_backend *original;
    struct traits traits;
    void *user;
    bool is_plugin;
};

/* An array of struct offer that starts with `built_in`, a list that ends with a NULL backend. */
GPtrArray *registry_new(const struct built_in *built_in);
/* NULL on an error. */
struct offer *registry_add(GPtrArray *registry, const simtrack_backend *backend, void *user, GError **error);
/* Loading a library again does nothing. It stays loaded for good: a crash flush may need it. */
bool registry_load(GPtrArray *registry, const char *path, GError **error);
/* By its name or its alias. NULL if there is none. */
const struct offer *registry_find(const GPtrArray *registry, const char *name);
bool offer_is_called(const struct offer *offer, const char *name);

#endif
