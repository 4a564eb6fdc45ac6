/* Two sums for each of many keys. GLib's table would take an allocation for each, on the path of every event.
 */
#ifndef STATS_CELLS_H
#define STATS_CELLS_H

#include <glib.h>
#include <stdint.h>

#include "base/hints.h"

struct cell {
    uint64_t key, count;
    union {
        uint64_t total;
        void *item; /* in a table that only finds things */
    };
};

/* All zeros is empty. */
struct cells {
    struct cell *list; /* in the order of their making */
    uint32_t *index;   /* open addressing, twice as long as the list's room: places in the list, plus 1 */
    uint32_t room, count;
    unsigned shift; /* which makes a place in the index of a hash */
};

/* Keys are mostly pairs of small numbers, one in each half. The factor's halves are the steps of the R2
 * sequence, which spreads a grid evenly. */
static inline size_t cells_first_probe(const struct cells *cells, uint64_t key)
{
    return key * UINT64_C(0xc13fa9a991e10da5) >> cells->shift;
}

static inline size_t cells_next_probe(const struct cells *cells, size_t probe)
{
    return (probe + 1) & (2 * (size_t)cells->room - 1);
}

/* As cells_find, in a table that is not empty. */
ALWAYS_INLINE struct cell *cells_find_among_some(const struct cells *cells, uint64_t key)
{
    for (size_t probe = cells_first_probe(cells, key); LIKELY(cells->index[probe]);
         probe = cells_next_probe(cells, probe)) {
        struct cell *cell = cells->list + cells->index[probe] - 1;
        if (LIKELY(cell->key == key))
            return cell;
    }
    return NULL;
}

/* NULL if there is none. */
ALWAYS_INLINE struct cell *cells_find(const struct cells *cells, uint64_t key)
{
    return LIKELY(cells->index) ? cells_find_among_some(cells, key) : NULL;
}

/* For a key that has none. It may move the others. */
struct cell *cells_insert(struct cells *cells, uint64_t key);
void cells_clear(struct cells *cells);

ALWAYS_INLINE struct cell *cells_at(struct cells *cells, uint64_t key)
{
    struct cell *cell = cells_find(cells, key);
    return LIKELY(cell) ? cell : cells_insert(cells, key);
}

static inline void cell_add(struct cell *cell, uint64_t count, uint64_t total)
{
    cell->count += count;
    cell->total += total;
    if (UNLIKELY(cell->total < total)) {
        __asm__ volatile(""); /* a branch is shorter than a conditional move */
        cell->total = UINT64_MAX;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments form a declaration */
#define FOR_EACH_CELL(each, cells) \
    for (const struct cell *each = (cells)->list; each && each < (cells)->list + (cells)->count; each++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
