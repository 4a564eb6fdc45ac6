/* What to watch in a dump: the ports that are found in it, as the user's map amends them. */
#ifndef VCD_MAP_H
#define VCD_MAP_H

#include "vcd/port.h"

struct vcd_choice {
    GPtrArray *ports; /* owned. Each has a clock */
    GPtrArray *shown; /* variables */
};

/* Says what it chose in the recording's findings. False after a refusal. */
bool vcd_choose(const struct vcd_header *header, struct recording *recording, struct vcd_choice *choice);
void vcd_choice_clear(struct vcd_choice *choice);

#endif
