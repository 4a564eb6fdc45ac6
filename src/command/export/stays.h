/* The table `stays`, and `counts` for what enters and exits with no object. */
#ifndef COMMAND_EXPORT_STAYS_H
#define COMMAND_EXPORT_STAYS_H

#include "command/export/exporter.h"

void export_enter(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_stay_info *stay, uint64_t occupancy);
void export_exit(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_stay_info *stay, uint64_t occupancy);
void export_late(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until, uint64_t occupancy);
void export_occupancy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      uint64_t occupancy, int64_t change);

#endif
