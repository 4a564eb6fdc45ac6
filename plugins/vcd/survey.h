/* Finds a dump's ports, with no help from the user. */
#ifndef VCD_SURVEY_H
#define VCD_SURVEY_H

#include "vcd/clocks.h"

/* Adds to `ports`; and to `remarks`, lines on what it left out. `opened` holds the scopes that the user wants
 * to see inside of. */
void vcd_survey(const struct vcd_header *header, struct vcd_clocks *clocks, GHashTable *opened,
                GPtrArray *ports, GPtrArray *remarks);

#endif
