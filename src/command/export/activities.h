/* The tables `activities`, `activity_args` and `activity_groups`. */
#ifndef COMMAND_EXPORT_ACTIVITIES_H
#define COMMAND_EXPORT_ACTIVITIES_H

#include "command/export/exporter.h"

void export_begin(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                  const simtrack_slice *slice, simtrack_data *slot_data);
void export_end(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                const simtrack_slice *slice, simtrack_data *slot_data);
void export_instant(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_slice *slice, simtrack_data *slot_data);
void export_span(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end);
void export_group(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, uint64_t group,
                  const char *name);

#endif
