/* Which scopes are at the ends of each port. A dump has no directions, but connected signals share a net. */
#ifndef VCD_ENDS_H
#define VCD_ENDS_H

#include "vcd/sightings.h"

/* A scope that has all of a port's valid and ready signals, under any names. */
struct vcd_sharer {
    const struct vcd_scope *scope;
    const struct vcd_sighting *sighting; /* or NULL */
    enum vcd_side side;
};

/* A port, as all the scopes that have it see it. */
struct vcd_link {
    GPtrArray *sightings;
    GArray *sharers;                   /* deepest first */
    const struct vcd_scope *from, *to; /* NULL if unknown */
    const struct vcd_scope *hidden_in; /* the component that it is inside of, if it is not to be watched */
};

static inline const struct vcd_sighting *vcd_link_sighting(const struct vcd_link *link)
{
    return link->sightings->pdata[0];
}

/* `components` holds scopes whose insides are not to be watched. The ends of AXI ports are added to it,
 * unless they are in `opened`. */
void vcd_find_ends(const GPtrArray *links, GHashTable *components, GHashTable *opened);

#endif
