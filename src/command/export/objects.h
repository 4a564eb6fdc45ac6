/* The tables `objects` and `args`. An object gets its rows when nothing more can be said of it. */
#ifndef COMMAND_EXPORT_OBJECTS_H
#define COMMAND_EXPORT_OBJECTS_H

#include "command/export/exporter.h"

/* For the id of an object or a group. It is null for 0. */
struct cell id_cell(uint64_t id);
/* Adds a row for each to `args` or `activity_args`. */
void export_args(struct tables *tables, enum table_id table, struct cell owner, const simtrack_arg *args,
                 size_t count);
/* Notes that the object enters `node`. Returns where it comes from, or NULL if that was not recorded. */
const simtrack_node *export_object_moves(const struct export_stream *stream, simtrack_data *data,
                                         const simtrack_node *node, uint64_t tick);

void export_object(void *self, const simtrack_object_info *info, simtrack_data *data, uint64_t tick,
                   const simtrack_origin *origin);
void export_object_arg(void *self, const simtrack_object_info *info, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, const simtrack_arg *arg);
void export_object_end(void *self, const simtrack_object_info *info, simtrack_data *data, uint64_t tick,
                       const simtrack_node *node, simtrack_outcome outcome, uint64_t token);
void export_object_release(void *self, const simtrack_object_info *info, simtrack_data *data);

#endif
