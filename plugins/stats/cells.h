/* Two sums for each of many keys. GLib's table would take an allocation for each, on the path of every event.
 */
#ifndef STATS_CELLS_H
#define STATS_CELLS_H

#include <glib.h>
#include <stdint.h>

struct cell {
    uint64_t key; /* never 0 */
    uint64_t count, total;
};

/* All zeros is empty. */
struct cells {
    struct cell *places;
    uint32_t room, count;
};

/* The key's cell, or else the free place for it. The table has room. */
static inline struct cell *cells_place(const struct cells *cells, uint64_t key)
{
    uint32_t mask = cells->room - 1,
             place = (uint32_t)((key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 36);
    while (cells->places[place & mask].key && cells->places[place & mask].key != key)
        place++;
    return &cells->places[place & mask];
}

/* NULL if there is none. */
static inline struct cell *cells_find(const struct cells *cells, uint64_t key)
{
    struct cell *cell = cells->room ? cells_place(cells, key) : NULL;
    return cell && cell->key ? cell : NULL;
}

/* Makes it if need be, which may move the others. */
struct cell *cells_at(struct cells *cells, uint64_t key);
void cells_clear(struct cells *cells);

static inline void cell_add(struct cell *cell, uint64_t count, uint64_t total)
{
    cell->count += count;
    if (__builtin_add_overflow(cell->total, total, &cell->total))
        cell->total = UINT64_MAX;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration */
#define FOR_EACH_CELL(each, cells) \
    for (const struct cell *each = (cells)->places; each && each < (cells)->places + (cells)->room; each++) \
        if (each->key)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
