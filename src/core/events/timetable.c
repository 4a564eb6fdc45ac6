#include "core/events/timetable.h"

struct entry {
    uint64_t free_from;
    uint32_t slot;
};

static guint count_free(const GArray *timetable, uint64_t tick)
{
    guint low = 0, high = timetable->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(timetable, struct entry, middle).free_from <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool timetable_take(GArray *timetable, uint64_t tick, uint32_t *slot)
{
    guint count = timetable ? count_free(timetable, tick) : 0;
    if (!count)
        return false;
    *slot = g_array_index(timetable, struct entry, count - 1).slot;
    g_array_remove_index(timetable, count - 1);
    return true;
}

void timetable_put(GArray **timetable, uint32_t slot, uint64_t free_from)
{
    if (!*timetable)
        *timetable = g_array_new(false, false, sizeof(struct entry));
    g_array_insert_vals(*timetable, count_free(*timetable, free_from), &(struct entry){free_from, slot}, 1);
}
