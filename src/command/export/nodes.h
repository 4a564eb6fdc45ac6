/* The tables `nodes` and `connections`. */
#ifndef COMMAND_EXPORT_NODES_H
#define COMMAND_EXPORT_NODES_H

#include "command/export/exporter.h"

/* The tick since which the node has been recorded without a break. */
uint64_t export_node_in_sight_from(const struct export_stream *stream, const simtrack_data *data);
void export_nodes_finish(struct exporter *exporter);

void export_node(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_level level);
void export_capacity(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     uint64_t amount, bool in_bytes);
void export_connect(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_node *to);

#endif
