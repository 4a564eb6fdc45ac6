/* Memory for objects: blocks that never move, and a free list for each partition. */
#include "core/objects.h"

#define BLOCK_SIZE 256U
#define MAX_BLOCKS (1U << 18)
/* Objects made on one thread and ended on another flow back in batches, so the lock is rare. */
#define BATCH_SIZE 256U

struct object_table {
    _Atomic(struct object *) blocks[MAX_BLOCKS];
    uint32_t block_count;
    GPtrArray *spare_batches;
};

struct object_table *object_table_new(void)
{
    struct object_table *table = g_new0(struct object_table, 1);
    table->spare_batches = g_ptr_array_new();
    return table;
}

static void clear(struct object *object)
{
    label_drop(object->info.kind);
    if (object->info.args)
        g_free((gpointer)object->info.args);
}

void object_table_free(struct object_table *table)
{
    for (uint32_t i = 0; i < table->block_count; i++) {
        for (struct object *object = table->blocks[i]; object < table->blocks[i] + BLOCK_SIZE; object++) {
            if (object->generation % 2)
                clear(object);
            g_free(object->other_words);
        }
        g_free(table->blocks[i]);
    }
    g_ptr_array_unref(table->spare_batches);
    g_free(table);
}

static struct object *add_block(struct object_table *table)
{
    if (table->block_count == MAX_BLOCKS)
        return NULL;
    struct object *block = g_new0(struct object, BLOCK_SIZE);
    for (uint32_t i = 0; i < BLOCK_SIZE; i++) {
        block[i].index = table->block_count * BLOCK_SIZE + i;
        block[i].next_free = i + 1 < BLOCK_SIZE ? &block[i + 1] : NULL;
    }
    table->blocks[table->block_count++] = block;
    return block;
}

static void next_generation(struct object *object)
{
    uint32_t generation = atomic_load_explicit(&object->generation, memory_order_relaxed);
    atomic_store_explicit(&object->generation, generation + 1, memory_order_relaxed);
}

struct object *object_allocate(simtrack_tracker *partition)
{
    G_STATIC_ASSERT(BLOCK_SIZE == BATCH_SIZE);
    if (UNLIKELY(!partition->free_objects)) {
        struct run *run = partition->run;
        GPtrArray *spare = run->objects->spare_batches;
        g_rec_mutex_lock(&run->lock);
        partition->free_objects =
            spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : add_block(run->objects);
        g_rec_mutex_unlock(&run->lock);
        if (!partition->free_objects)
            return NULL;
        partition->free_object_count = BATCH_SIZE;
    }
    struct object *object = partition->free_objects;
    partition->free_objects = object->next_free;
    partition->free_object_count--;
    next_generation(object);
    return object;
}

static void give_back_batch(simtrack_tracker *partition)
{
    struct object *batch = partition->free_objects, *last = batch;
    for (uint32_t i = 1; i < BATCH_SIZE; i++)
        last = last->next_free;
    partition->free_objects = last->next_free;
    partition->free_object_count -= BATCH_SIZE;
    last->next_free = NULL;
    g_rec_mutex_lock(&partition->run->lock);
    g_ptr_array_add(partition->run->objects->spare_batches, batch);
    g_rec_mutex_unlock(&partition->run->lock);
}

void object_recycle(simtrack_tracker *partition, struct object *object)
{
    clear(object);
    next_generation(object);
    object->next_free = partition->free_objects;
    partition->free_objects = object;
    if (UNLIKELY(++partition->free_object_count == 3 * BATCH_SIZE))
        give_back_batch(partition);
}

struct object *object_find(const struct run *run, simtrack_object handle)
{
    uint32_t index = (uint32_t)handle, generation = (uint32_t)(handle >> 32);
    if (index / BLOCK_SIZE >= MAX_BLOCKS || generation % 2 == 0)
        return NULL;
    struct object *block =
        atomic_load_explicit(&run->objects->blocks[index / BLOCK_SIZE], memory_order_acquire);
    if (!block ||
        atomic_load_explicit(&block[index % BLOCK_SIZE].generation, memory_order_relaxed) != generation)
        return NULL;
    return &block[index % BLOCK_SIZE];
}

void objects_for_each(const struct run *run, void (*visit)(struct object *object))
{
    for (uint32_t i = 0; i < run->objects->block_count * BLOCK_SIZE; i++) {
        struct object *object = &run->objects->blocks[i / BLOCK_SIZE][i % BLOCK_SIZE];
        if (object->generation % 2)
            visit(object);
    }
}
