/* The tables `values` and `messages`, whose rows are each one event. */
#ifndef COMMAND_EXPORT_POINTS_H
#define COMMAND_EXPORT_POINTS_H

#include "command/export/exporter.h"

void export_value(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                  uint64_t since);
void export_add(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                double amount);
void export_sample(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value);
void export_log(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                simtrack_level level, const char *text);

#endif
