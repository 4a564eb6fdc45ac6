/* Which clock and reset a port has, by the names of the signals around it. */
#ifndef VCD_CLOCKS_H
#define VCD_CLOCKS_H

#include "vcd/port.h"

struct vcd_clocks;

/* A scope that has the port's signals, and what it calls the port. */
struct vcd_whereabouts {
    const struct vcd_scope *scope;
    const char *name;
};

struct vcd_clocks *vcd_clocks_new(void);
void vcd_clocks_free(struct vcd_clocks *clocks);
/* Sets the port's clock and reset, each unless it has one or there is no telling. The places are tried in
 * order, and then the scopes around the last. */
void vcd_clocks_choose(struct vcd_clocks *clocks, struct vcd_port *port, const struct vcd_whereabouts *places,
                       size_t count);

#endif
