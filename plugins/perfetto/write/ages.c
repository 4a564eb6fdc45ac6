#include "perfetto/write/ages.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/ids.h"
#include "base/memory.h"

#define SHELVES 64U

struct entry {
    GList link; /* its data is this entry */
    const simtrack_object_info *object;
    const simtrack_node *place;
};

struct shelf {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    GHashTable *entries; /* by object */
    GQueue oldest_first;
};

struct ages {
    struct shelf shelves[SHELVES];
};

struct ages *ages_new(void)
{
    struct ages *ages = aligned_new(sizeof *ages);
    for (struct shelf *shelf = ages->shelves; shelf < ages->shelves + SHELVES; shelf++) {
        pthread_mutex_init(&shelf->lock, NULL);
        shelf->entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    return ages;
}

void ages_free(struct ages *ages)
{
    for (unsigned i = 0; ages && i < SHELVES; i++) {
        pthread_mutex_destroy(&ages->shelves[i].lock);
        g_hash_table_unref(ages->shelves[i].entries);
    }
    free(ages);
}

static struct shelf *lock_shelf(struct ages *ages, const simtrack_object_info *object)
{
    struct shelf *shelf = &ages->shelves[(object->id >> ID_RANGE_SHIFT) % SHELVES];
    pthread_mutex_lock(&shelf->lock);
    return shelf;
}

static uint64_t created(const GList *link)
{
    return link ? ((const struct entry *)link->data)->object->created : UINT64_MAX;
}

/* Objects mostly come in the order of their making, so the search starts at the youngest. */
static void insert(GQueue *queue, GList *link)
{
    GList *older = queue->tail;
    while (older && created(older) > created(link))
        older = older->prev;
    link->prev = older;
    link->next = older ? older->next : queue->head;
    *(link->prev ? &link->prev->next : &queue->head) = link;
    *(link->next ? &link->next->prev : &queue->tail) = link;
    queue->length++;
}

uint64_t ages_add(struct ages *ages, const simtrack_object_info *object)
{
    struct entry *entry = g_new(struct entry, 1);
    *entry = (struct entry){{.data = entry}, object, object->creator};
    struct shelf *shelf = lock_shelf(ages, object);
    g_hash_table_insert(shelf->entries, (gpointer)object, entry);
    insert(&shelf->oldest_first, &entry->link);
    pthread_mutex_unlock(&shelf->lock);
    return UINT64_C(1) << (shelf - ages->shelves);
}

void ages_note_place(struct ages *ages, const simtrack_object_info *object, const simtrack_node *place)
{
    struct shelf *shelf = lock_shelf(ages, object);
    struct entry *entry = g_hash_table_lookup(shelf->entries, object);
    if (entry)
        entry->place = place;
    pthread_mutex_unlock(&shelf->lock);
}

static struct aged describe(const struct entry *entry)
{
    const simtrack_object_info *object = entry->object;
    return (struct aged){object->id, object->created,
                         g_strdup_printf("%s %" PRIu64 ", last in %s,", object->kind->text,
                                         object_shown_id(object),
                                         *entry->place->path ? entry->place->path : "the root")};
}

static void take_out(struct shelf *shelf, struct entry *entry)
{
    g_queue_unlink(&shelf->oldest_first, &entry->link);
    g_hash_table_remove(shelf->entries, entry->object);
}

bool ages_remove(struct ages *ages, const simtrack_object_info *object, uint64_t tick, struct aged *aged)
{
    struct shelf *shelf = lock_shelf(ages, object);
    struct entry *entry = g_hash_table_lookup(shelf->entries, object);
    bool is_old = entry && object->created < tick;
    if (is_old)
        *aged = describe(entry);
    if (entry)
        take_out(shelf, entry);
    pthread_mutex_unlock(&shelf->lock);
    return is_old;
}

bool ages_take_oldest(struct ages *ages, uint64_t shelves, uint64_t tick, struct aged *aged)
{
    aged->created = UINT64_MAX;
    for (; shelves; shelves &= shelves - 1) {
        struct shelf *shelf = &ages->shelves[__builtin_ctzll(shelves)];
        pthread_mutex_lock(&shelf->lock);
        const GList *oldest = shelf->oldest_first.head;
        bool is_old = oldest && created(oldest) < tick;
        aged->created = MIN(aged->created, created(oldest));
        if (is_old) {
            *aged = describe(oldest->data);
            take_out(shelf, oldest->data);
        }
        pthread_mutex_unlock(&shelf->lock);
        if (is_old)
            return true;
    }
    return false;
}
