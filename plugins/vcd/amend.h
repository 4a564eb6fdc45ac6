/* The lines of a map that name a port. */
#ifndef VCD_AMEND_H
#define VCD_AMEND_H

#include "vcd/clocks.h"
#include "vcd/port.h"

/* `words` are the protocol, a name and settings. Amends the port of that name in `ports`, or adds it. */
bool vcd_amend_port(const struct vcd_header *header, struct vcd_clocks *clocks, GPtrArray *ports,
                    enum rtl_protocol protocol, char **words, GError **error);

#endif
