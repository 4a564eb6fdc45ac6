/* Values over time. */
#ifndef CORE_EVENTS_MONITORS_H
#define CORE_EVENTS_MONITORS_H

#include "core/entities/keepers.h"

extern const struct keeper monitors_keeper;

/* Gives the monitor a value that has held since a tick, which is now or earlier. */
void monitor_set(struct node *monitor, double value, uint64_t since);
/* Tells one sink of such a value, as far as it lies in the time that the sink records. */
void monitor_tell(struct node *monitor, struct sink *sink, double value, uint64_t since);
/* `value` is what adding `amount` has made it. */
void monitor_add(struct node *monitor, double value, double amount);

#endif
