/* Who waits for whom. Waits reach every tracing sink, so that no filter breaks a wait chain. */
#ifndef CORE_EVENTS_WAITS_H
#define CORE_EVENTS_WAITS_H

#include "core/entities/keepers.h"

extern const struct keeper waits_keeper;

bool entity_is_waiting(const struct node *entity);
bool wait_is_open(const struct node *entity, simtrack_wait wait);

#endif
