/* Slots for what is told out of order, each with the tick from which it is free. NULL is an empty timetable.
 */
#ifndef CORE_EVENTS_TIMETABLE_H
#define CORE_EVENTS_TIMETABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes out the slot that became free last, which leaves the others for what began earlier and is yet to be
 * told. False if none is free at `tick`. */
bool timetable_take(GArray *timetable, uint64_t tick, uint32_t *slot);
void timetable_put(GArray **timetable, uint32_t slot, uint64_t free_from);

#endif
