/* Finds a live journey by its object's id, which is all that a child or an activity knows of it. */
#ifndef STATS_REGISTRY_H
#define STATS_REGISTRY_H

#include "base/ids.h"
#include "stats/journey.h"

void registry_init(struct registry *registry);
void registry_clear(struct registry *registry);
void registry_insert(struct registry *registry, struct journey *journey);
void registry_remove(struct registry *registry, const struct journey *journey);
/* Takes the journey's lock, if there is one with that id. */
struct journey *registry_lock(struct registry *registry, uint64_t id);
/* All of them. It takes no lock. */
GPtrArray *registry_list(const struct registry *registry);

static inline struct stripe *registry_stripe(struct registry *registry, uint64_t id)
{
    return &registry->stripes[(id >> ID_RANGE_SHIFT) % LOCK_STRIPES];
}

static inline void journey_lock(const struct registry *registry, const struct journey *journey)
{
    if (UNLIKELY(registry->is_shared))
        pthread_mutex_lock(&journey->stripe->lock);
}

static inline void journey_unlock(const struct registry *registry, const struct journey *journey)
{
    if (UNLIKELY(registry->is_shared))
        pthread_mutex_unlock(&journey->stripe->lock);
}

#endif
