/* gwr's values and capacities, whose meaning lies in their names and units. */
#ifndef TEXT_GWR_AMOUNTS_H
#define TEXT_GWR_AMOUNTS_H

#include "text/read/gwr_nodes.h"

void gwr_read_value(struct gwr_output *output, struct gwr_nodes *nodes, const struct gwr_record *record);
void gwr_read_capacity(struct gwr_output *output, struct gwr_nodes *nodes, const struct gwr_record *record);

#endif
