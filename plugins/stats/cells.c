#include "stats/cells.h"

#define FIRST_ROOM 16U

static void grow(struct cells *cells)
{
    struct cells wider = {.room = MAX(2 * cells->room, FIRST_ROOM), .count = cells->count};
    wider.places = g_new0(struct cell, wider.room);
    FOR_EACH_CELL(cell, cells)
    *cells_place(&wider, cell->key) = *cell;
    struct cell *old = cells->places;
    *cells = wider;
    g_free(old);
}

struct cell *cells_at(struct cells *cells, uint64_t key)
{
    struct cell *cell = cells_find(cells, key);
    if (cell)
        return cell;
    if (4 * (uint64_t)++cells->count > 3 * (uint64_t)cells->room)
        grow(cells);
    cell = cells_place(cells, key);
    cell->key = key;
    return cell;
}

void cells_clear(struct cells *cells)
{
    g_free(cells->places);
    *cells = (struct cells){0};
}
