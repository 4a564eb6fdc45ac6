/* A signal that a map shows: as a monitor, or as a lane of its digits if a double cannot hold it. */
#ifndef VCD_DISPLAYS_H
#define VCD_DISPLAYS_H

#include "vcd/queue.h"
#include "vcd/wires.h"

#define VCD_MAX_SHOWN_WIDTH 4080U /* its digits are a name */

struct vcd_display *vcd_display_new(struct vcd_wires *wires, const struct vcd_variable *variable);
void vcd_display_free(gpointer data);
/* These two are a GFunc of a display and the queue. The first shows its wire's value, and the second none. */
void vcd_display_update(gpointer data, gpointer queue);
void vcd_display_blank(gpointer data, gpointer queue);

#endif
