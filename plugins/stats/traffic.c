#include "stats/traffic.h"

#include "stats/streams.h"

/* Pairs that a partition counts, beyond the declared ones. */
#define MAX_PAIRS (3U << 15)
/* In a cell's count. */
#define DECLARED (UINT64_C(1) << 63)

static uint64_t key_of(const simtrack_node *from, const simtrack_node *to)
{
    return (uint64_t)from->id << 32 | to->id;
}

NEVER_INLINE void count_new_pair(struct stats_stream *stream, uint64_t key, uint64_t bytes)
{
    if (stream->undeclared_pairs == MAX_PAIRS) {
        stream->pooled_moves++;
        return;
    }
    stream->undeclared_pairs++;
    cell_add(cells_insert(&stream->traffic, key), 1, bytes);
}

void traffic_count_in_table(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to,
                            uint64_t bytes, struct route *usual)
{
    struct cell *cell = cells_find(&stream->traffic, key_of(from, to));
    if (UNLIKELY(!cell)) {
        count_new_pair(stream, key_of(from, to), bytes);
        return;
    }
    cell_add(cell, 1, bytes);
    if (usual && UNLIKELY(!usual->from))
        *usual = (struct route){from, {.key = cell->key}};
}

void traffic_on_connect(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to)
{
    cells_at(&stream->traffic, key_of(from, to))->count |= DECLARED;
}

static int busiest_first(gconstpointer a, gconstpointer b)
{
    const struct traffic_row *first = a, *second = b;
    int order = compare_counts(second->objects, first->objects);
    order = order ? order : compare_names(first->from, second->from);
    return order ? order : compare_names(first->to, second->to);
}

static void add_usual_route(gpointer node, gpointer presence, gpointer all)
{
    if (((const simtrack_node *)node)->kind != SIMTRACK_NODE_ENTITY)
        return;
    const struct cell *moves = &OWNER_OF(presence, struct entity)->usual_route.moves;
    if (moves->count)
        cell_add(cells_at(all, moves->key), moves->count, moves->total);
}

void summarize_traffic(struct summary *summary, const struct collector *collector)
{
    struct cells all = {0};
    FOR_EACH_STREAM(stream, collector)
    {
        summary->pooled_moves += stream->pooled_moves;
        g_hash_table_foreach(stream->presences, add_usual_route, &all);
        FOR_EACH_CELL(cell, &stream->traffic)
        {
            struct cell *sum = cells_at(&all, cell->key);
            cell_add(sum, cell->count & ~DECLARED, cell->total);
            sum->count |= cell->count & DECLARED;
        }
    }
    FOR_EACH_CELL(cell, &all)
    {
        struct traffic_row row = {collector_path(collector, summary, (uint32_t)(cell->key >> 32)),
                                  collector_path(collector, summary, (uint32_t)cell->key),
                                  cell->count & ~DECLARED, saturate(cell->total), cell->count & DECLARED};
        APPEND(summary->traffic, row);
    }
    cells_clear(&all);
    list_sort(summary->traffic, busiest_first);
}
