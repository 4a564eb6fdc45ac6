/* The journeys of gwr's objects, which its models may never create and seldom destroy. */
#ifndef TEXT_GWR_OBJECTS_H
#define TEXT_GWR_OBJECTS_H

#include "text/read/gwr_nodes.h"

struct gwr_objects;

struct gwr_objects *gwr_objects_new(struct gwr_output *output, struct gwr_nodes *nodes);
void gwr_objects_free(struct gwr_objects *objects);

void gwr_read_object(struct gwr_objects *objects, const struct gwr_record *record);
/* An enter or an exit. */
void gwr_read_move(struct gwr_objects *objects, const struct gwr_record *record);
void gwr_read_object_end(struct gwr_objects *objects, const struct gwr_record *record);

#endif
