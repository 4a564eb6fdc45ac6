#include "stats/traffic.h"

#include "stats/streams.h"

/* Pairs that a partition counts, beyond the declared ones. */
#define MAX_PAIRS (3U << 15)
/* In a cell's count. */
#define DECLARED (UINT64_C(1) << 63)

static uint64_t key_of(const simtrack_node *from, const simtrack_node *to)
{
    return ~((uint64_t)from->id << 32 | to->id);
}

void traffic_count(struct stats_stream *stream, const simtrack_node *from, const simtrack_node *to,
                   uint64_t bytes)
{
    struct cell *cell = cells_find(&stream->traffic, key_of(from, to));
    if (UNLIKELY(!cell) && stream->undeclared_pairs == MAX_PAIRS) {
        stream->pooled_moves++;
        return;
    }
    if (UNLIKELY(!cell)) {
        stream->undeclared_pairs++;
        cell = cells_at(&stream->traffic, key_of(from, to));
    }
    cell_add(cell, 1, bytes);
}

void traffic_on_connect(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                        G_GNUC_UNUSED uint64_t tick, const simtrack_node *to)
{
    cells_at(&((struct stats_stream *)self)->traffic, key_of(node, to))->count |= DECLARED;
}

static int busiest_first(gconstpointer a, gconstpointer b)
{
    const struct traffic_row *first = a, *second = b;
    int order = compare_counts(second->objects, first->objects);
    order = order ? order : compare_names(first->from, second->from);
    return order ? order : compare_names(first->to, second->to);
}

void summarize_traffic(struct summary *summary, const struct collector *collector)
{
    struct cells all = {0};
    FOR_EACH_STREAM(stream, collector)
    {
        summary->pooled_moves += stream->pooled_moves;
        FOR_EACH_CELL(cell, &stream->traffic)
        {
            struct cell *sum = cells_at(&all, cell->key);
            cell_add(sum, cell->count & ~DECLARED, cell->total);
            sum->count |= cell->count & DECLARED;
        }
    }
    FOR_EACH_CELL(cell, &all)
    {
        struct traffic_row row = {
            summary_text(summary, collector_node(collector, (uint32_t)(~cell->key >> 32))->path),
            summary_text(summary, collector_node(collector, (uint32_t)~cell->key)->path),
            cell->count & ~DECLARED, saturate(cell->total), cell->count & DECLARED};
        APPEND(summary->traffic, row);
    }
    cells_clear(&all);
    list_sort(summary->traffic, busiest_first);
}
