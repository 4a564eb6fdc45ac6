#include "stats/breakdown.h"

#include "stats/kinds.h"
#include "stats/streams.h"

/* Each octave of lifetimes has 2^BAND_BITS bands. */
enum { BAND_BITS = 4, BANDS = 1024, ROOMY_CELLS = 1 << 15, KEPT_PERCENT = 5 };

/* A cell's place is WHOLE_BAND, or a node's id plus NO_ENTITY: the root has the same path as no entity. */
enum { WHOLE_BAND /* its count is that of the band's objects */, NO_ENTITY };

static unsigned band_of(uint64_t lifetime)
{
    unsigned shift = 63 - BAND_BITS - (unsigned)__builtin_clzll(lifetime | 1U << BAND_BITS);
    return (shift << BAND_BITS) + (unsigned)(lifetime >> shift);
}

static uint64_t key_of(unsigned value, unsigned band, uint64_t place)
{
    return (uint64_t)(value * BANDS + band) << 32 | place;
}

static unsigned value_in(uint64_t key)
{
    return (unsigned)(key >> 32) / BANDS;
}

static unsigned band_in(uint64_t key)
{
    return (unsigned)(key >> 32) % BANDS;
}

static uint64_t place_in(uint64_t key)
{
    return (uint32_t)key;
}

static uint64_t count_by_band(const struct cells *cells, uint64_t counts[BANDS])
{
    uint64_t all = 0;
    FOR_EACH_CELL(cell, cells)
    {
        counts[band_in(cell->key)] += cell->count;
        all += cell->count;
    }
    return all;
}

/* The highest band that, with those above it, holds `*wanted` objects. Leaves how many it must give itself.
 */
static unsigned band_reaching(const uint64_t counts[BANDS], unsigned floor, uint64_t *wanted)
{
    unsigned band = BANDS - 1;
    for (; band > floor && counts[band] < *wanted; band--)
        *wanted -= counts[band];
    return band;
}

NEVER_INLINE void raise_floor(struct kind *kind)
{
    uint64_t counts[BANDS] = {0}, wanted = count_by_band(&kind->breakdown, counts) * KEPT_PERCENT / 100 + 1;
    kind->floor_band = band_reaching(counts, kind->floor_band, &wanted);
    struct cells merged = {0}, old = kind->breakdown;
    FOR_EACH_CELL(cell, &old)
    {
        unsigned band = band_in(cell->key) < kind->floor_band ? 0 : band_in(cell->key);
        cell_add(cells_at(&merged, key_of(value_in(cell->key), band, place_in(cell->key))), cell->count,
                 cell->total);
    }
    kind->breakdown = merged;
    kind->merged_cells = merged.count;
    cells_clear(&old);
}

static uint64_t place_of(uint32_t node_id)
{
    return node_id + NO_ENTITY;
}

void breakdown_add(struct stats_stream *stream, const struct journey *journey)
{
    struct kind *kind = kind_at(stream, journey->kind);
    struct cells *cells = &kind->breakdown;
    if (UNLIKELY(cells->count >= ROOMY_CELLS + 2 * kind->merged_cells))
        raise_floor(kind);
    uint64_t left = journey->end - journey->begin;
    unsigned band = band_of(left);
    uint64_t key = key_of(journey->value, band < kind->floor_band ? 0 : band, WHOLE_BAND);
    cell_add(cells_at(cells, key), 1, 0);
    struct cells known = *cells; /* a copy, which stays in registers */
    /* A child in a partition whose clock ran ahead may have had more time given out than there is. */
    for (const struct hop *hop = journey->hops, *end = hop + journey->hop_count; hop < end; hop++) {
        uint64_t own = MIN(hop->own, left);
        if (!own)
            continue;
        left -= own;
        uint64_t own_key = key + place_of(hop->node->id);
        struct cell *cell = cells_find_among_some(&known, own_key);
        if (UNLIKELY(!cell)) {
            cell = cells_insert(cells, own_key);
            known = *cells;
        }
        cell_add(cell, 0, own);
    }
    if (UNLIKELY(journey->overflow)) {
        FOR_EACH_CELL(cell, &journey->overflow->own)
        {
            cell_add(cells_at(cells, key | place_of((uint32_t)cell->key)), 0, MIN(cell->total, left));
            left -= MIN(cell->total, left);
        }
    }
    if (left)
        cell_add(cells_at(cells, key | NO_ENTITY), 0, left);
}

/* `sums` are by place. It clears them. */
static GArray *rows_of(struct summary *summary, const struct collector *collector, struct cells *sums)
{
    GArray *rows = NULL;
    FOR_EACH_CELL(cell, sums)
    {
        const char *path = cell->key == NO_ENTITY
                               ? summary_text(summary, "")
                               : collector_path(collector, summary, (uint32_t)(cell->key - NO_ENTITY));
        struct time_row row = {path, saturate(cell->total)};
        if (row.ticks)
            APPEND(rows, row);
    }
    cells_clear(sums);
    list_sort(rows, longest_row_first);
    return rows;
}

static const struct kind *kind_in(const struct stats_stream *stream, unsigned place)
{
    static const struct kind none;
    return stream->kinds[place] ? stream->kinds[place] : &none;
}

void breakdown_describe(struct summary *summary, const struct collector *collector, unsigned place,
                        struct kind_row *row, GArray **by_value)
{
    uint64_t counts[BANDS] = {0}, objects = 0;
    unsigned floor = 0;
    FOR_EACH_STREAM(stream, collector)
    {
        floor = MAX(floor, kind_in(stream, place)->floor_band);
        objects += count_by_band(&kind_in(stream, place)->breakdown, counts);
    }
    uint64_t wanted = (objects + 99) / 100, from_edge = wanted;
    unsigned edge = band_reaching(counts, floor, &from_edge);
    row->tail_count = wanted - from_edge + MIN(from_edge, counts[edge]);
    struct cells whole = {0}, tail = {0}, at_edge = {0}, classes[MAX_NAMES_SHARED + 1] = {0};
    FOR_EACH_STREAM(stream, collector)
    {
        const struct cells *cells = &kind_in(stream, place)->breakdown;
        FOR_EACH_CELL(cell, cells)
        {
            uint64_t where = place_in(cell->key);
            if (where == WHOLE_BAND)
                continue;
            cell_add(cells_at(&whole, where), 0, cell->total);
            if (by_value)
                cell_add(cells_at(&classes[value_in(cell->key)], where), 0, cell->total);
            if (band_in(cell->key) > edge)
                cell_add(cells_at(&tail, where), 0, cell->total);
            else if (band_in(cell->key) == edge)
                cell_add(cells_at(&at_edge, cell->key), 0, cell->total);
        }
    }
    /* Partitions are added up before the share is rounded, so that they change no figure. */
    long double edge_share =
        counts[edge] > from_edge ? (long double)from_edge / (long double)counts[edge] : 1;
    FOR_EACH_CELL(cell, &at_edge)
    cell_add(cells_at(&tail, place_in(cell->key)), 0,
             (uint64_t)roundl(edge_share * (long double)cell->total));
    cells_clear(&at_edge);
    row->breakdown = rows_of(summary, collector, &whole);
    row->tail_breakdown = rows_of(summary, collector, &tail);
    for (unsigned value = 0; by_value && value <= MAX_NAMES_SHARED; value++)
        by_value[value] = rows_of(summary, collector, &classes[value]);
}
