#include <string.h>

#include "perfetto/read/cursor.h"

/* The array grows only with the number of entries, so that one large key costs no memory. */
#define SLOTS_PER_ENTRY 16U
#define SPARE_SLOTS 1024U

void table_init(struct table *table, GDestroyNotify free_value)
{
    *table = (struct table){.all = g_hash_table_new_full(NULL, NULL, NULL, free_value)};
}

void table_clear(struct table *table)
{
    g_hash_table_unref(table->all);
    g_free((gpointer)table->small);
}

void table_set(struct table *table, uint64_t key, void *value)
{
    g_hash_table_insert(table->all, GSIZE_TO_POINTER(key), value);
    if (key >= table->small_count &&
        key < (uint64_t)g_hash_table_size(table->all) * SLOTS_PER_ENTRY + SPARE_SLOTS) {
        size_t count = 2 * key + 1;
        table->small = g_renew(void *, table->small, count);
        memset((void *)(table->small + table->small_count), 0, (count - table->small_count) * sizeof(void *));
        table->small_count = count;
    }
    if (key < table->small_count)
        table->small[key] = value;
}
