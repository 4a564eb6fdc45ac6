/* The tables `waits` and `wait_targets`. */
#ifndef COMMAND_EXPORT_WAITS_H
#define COMMAND_EXPORT_WAITS_H

#include "command/export/exporter.h"

void export_wait_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_wait_info *info);
void export_wait_end(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_wait_info *info);

#endif
