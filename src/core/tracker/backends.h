/* The backends of a run, and the host through which they reach the core. */
#ifndef CORE_TRACKER_BACKENDS_H
#define CORE_TRACKER_BACKENDS_H

#include "core/tracker/run.h"

struct backend {
    simtrack_host host;
    const simtrack_backend *ops;
    const struct backend_config *config;
    const struct supervisor *supervisor;
    void *self;
    atomic_bool is_closed, has_restarted; /* the second, after a pause or at its window */
    GRecMutex lock;                       /* for one that has no streams */
    GError *failure;
    atomic_uint caveats;
};

bool backends_open(struct run *run, GError **error);
/* Reports the failure that `backend` described, or a general one. Returns false. */
bool backend_failed(struct backend *backend, const char *action, GError **error);
/* What a backend is told of the run when it closes or is rescued. */
simtrack_run backend_describe_run(const struct run *run, const struct backend *backend,
                                  simtrack_ending ending, bool quiet);
void backends_free(struct run *run);

#endif
