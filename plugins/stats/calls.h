/* The backend's functions for events. Each turns what the core lends it into a call that can be kept, and
 * hands that to the relay or else makes it. */
#ifndef STATS_CALLS_H
#define STATS_CALLS_H

#include <simtrack/backend.h>

#include "base/writer.h"

/* Makes the calls that a relay has kept. */
void calls_make(const struct chunk *chunk);

void calls_on_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   simtrack_level level);
void calls_on_destroy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick);
void calls_on_capacity(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       uint64_t amount, bool in_bytes);
void calls_on_connect(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_node *to);
void calls_on_occupancy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        uint64_t occupancy, int64_t change);
void calls_on_enter(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_stay_info *stay, uint64_t occupancy);
void calls_on_exit(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   const simtrack_stay_info *stay, uint64_t occupancy);
void calls_on_late(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                   uint64_t occupancy);
void calls_on_value(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                    uint64_t since);
void calls_on_add(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                  double amount);
void calls_on_sample(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value);
void calls_on_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_slice *slice, simtrack_data *slot_data);
void calls_on_end(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, simtrack_data *slot_data);
void calls_on_instant(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_slice *slice, simtrack_data *slot_data);
void calls_on_span(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                   const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end);
void calls_on_object(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                     const simtrack_origin *origin);
void calls_on_object_end(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                         const simtrack_node *node, simtrack_outcome outcome, uint64_t token);
void calls_on_release(void *self, const simtrack_object_info *object, simtrack_data *data);
void calls_on_wait_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                         const simtrack_wait_info *wait);
void calls_on_wait_end(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_wait_info *wait);

#endif
