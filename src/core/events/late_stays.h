/* Enters, exits and whole stays that are told after their ticks, which are valid. The entity has accepted the
 * event, and the object has been acquired, or is NULL to count only. */
#ifndef CORE_EVENTS_LATE_STAYS_H
#define CORE_EVENTS_LATE_STAYS_H

#include "core/events/objects.h"

void late_enter(struct node *entity, struct object *object, uint64_t since);
void late_exit(struct node *entity, struct object *object, uint64_t until);
void late_stay(struct node *entity, struct object *object, uint64_t since, uint64_t until);

#endif
