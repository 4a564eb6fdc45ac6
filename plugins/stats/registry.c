#include "stats/registry.h"

#define FIRST_ROOM 64U

void registry_init(struct registry *registry)
{
    for (unsigned i = 0; i < LOCK_STRIPES; i++) {
        pthread_mutex_init(&registry->stripes[i].lock, NULL);
        pthread_mutex_init(&registry->shelves[i].lock, NULL);
    }
}

void registry_clear(struct registry *registry)
{
    for (unsigned i = 0; i < LOCK_STRIPES; i++) {
        pthread_mutex_destroy(&registry->stripes[i].lock);
        pthread_mutex_destroy(&registry->shelves[i].lock);
        g_free((gpointer)registry->shelves[i].buckets);
    }
}

static struct shelf *lock_shelf(struct registry *registry, uint64_t id)
{
    struct shelf *shelf = &registry->shelves[(id >> ID_RANGE_SHIFT) % LOCK_STRIPES];
    if (UNLIKELY(registry->is_shared))
        pthread_mutex_lock(&shelf->lock);
    return shelf;
}

static void unlock_shelf(const struct registry *registry, struct shelf *shelf)
{
    if (UNLIKELY(registry->is_shared))
        pthread_mutex_unlock(&shelf->lock);
}

/* Ids mostly count up, and then neighbours share a cache line. A log's may be addresses. */
static struct journey **bucket_for(struct journey **buckets, size_t room, uint64_t id)
{
    return &buckets[(id + ((id >> 6) * UINT64_C(0x9e3779b97f4a7c15) >> 32)) & (room - 1)];
}

static void put_in(struct journey **buckets, size_t room, struct journey *journey)
{
    struct journey **bucket = bucket_for(buckets, room, journey->id);
    journey->next_registered = *bucket;
    *bucket = journey;
}

NEVER_INLINE void widen(struct shelf *shelf)
{
    size_t room = MAX(2 * shelf->room, FIRST_ROOM);
    struct journey **buckets = g_new0(struct journey *, room), **old = shelf->buckets;
    for (size_t i = 0; i < shelf->room; i++) {
        for (struct journey *journey = old[i], *next; journey; journey = next) {
            next = journey->next_registered;
            put_in(buckets, room, journey);
        }
    }
    shelf->buckets = buckets;
    shelf->room = room;
    g_free((gpointer)old);
}

void registry_insert(struct registry *registry, struct journey *journey)
{
    struct shelf *shelf = lock_shelf(registry, journey->id);
    if (UNLIKELY(shelf->count++ == shelf->room))
        widen(shelf);
    put_in(shelf->buckets, shelf->room, journey);
    unlock_shelf(registry, shelf);
}

void registry_remove(struct registry *registry, const struct journey *journey)
{
    struct shelf *shelf = lock_shelf(registry, journey->id);
    struct journey **link = bucket_for(shelf->buckets, shelf->room, journey->id);
    while (*link != journey)
        link = &(*link)->next_registered;
    *link = journey->next_registered;
    shelf->count--;
    unlock_shelf(registry, shelf);
}

struct journey *registry_lock(struct registry *registry, uint64_t id)
{
    struct shelf *shelf = lock_shelf(registry, id);
    struct journey *journey = shelf->room ? *bucket_for(shelf->buckets, shelf->room, id) : NULL;
    while (journey && journey->id != id)
        journey = journey->next_registered;
    if (journey)
        journey_lock(registry, journey);
    unlock_shelf(registry, shelf);
    return journey;
}

GPtrArray *registry_list(const struct registry *registry)
{
    GPtrArray *journeys = g_ptr_array_new();
    for (const struct shelf *shelf = registry->shelves; shelf < registry->shelves + LOCK_STRIPES; shelf++)
        for (size_t i = 0; i < shelf->room; i++)
            for (struct journey *journey = shelf->buckets[i]; journey; journey = journey->next_registered)
                g_ptr_array_add(journeys, journey);
    return journeys;
}
