#include "core/events/stay_slots.h"

#define FIRST_SLOT_ROOM 4U

uint32_t stay_slot_add(struct entity_state *state)
{
    uint32_t count = state->slot_count++;
    if (!count || (count >= FIRST_SLOT_ROOM && !(count & (count - 1))))
        state->slots = g_renew(struct stay_slot, state->slots, MAX(2 * count, FIRST_SLOT_ROOM));
    state->slots[count] = (struct stay_slot){0};
    return count;
}

uint32_t stay_slot_take_late(struct entity_state *state, uint64_t since)
{
    uint32_t number;
    if (!timetable_take(state->late_slots, since, &number))
        number = stay_slot_add(state);
    state->slots[number].is_late = true;
    return number;
}
