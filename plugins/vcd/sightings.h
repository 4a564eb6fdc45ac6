/* The valid/ready pairs and AXI ports that one scope has, by their usual names. */
#ifndef VCD_SIGHTINGS_H
#define VCD_SIGHTINGS_H

#include "vcd/port.h"

enum vcd_side { VCD_NO_SIDE, VCD_SENDS = 1, VCD_RECEIVES = 2, VCD_PASSES_ON = VCD_SENDS | VCD_RECEIVES };

/* Why one is not watched. */
enum vcd_doubt { VCD_NO_DOUBT, VCD_TWO_READIES, VCD_VECTOR };

struct vcd_sighting {
    enum rtl_protocol protocol;
    const struct vcd_scope *scope;
    char *name;         /* what its signals' names have in common; may be "" */
    enum vcd_side side; /* of the scope, as far as the names tell. A master sends */
    enum vcd_doubt doubt;
    const struct vcd_variable *other_ready; /* if there are two */
    bool has_odd_suffix;                    /* as valid_next has, which may be no channel at all */
    const struct vcd_variable *pins[RTL_CHANNEL_COUNT][RTL_FIELD_COUNT];
};

static inline const struct vcd_variable *const *vcd_first_channel(const struct vcd_sighting *sighting)
{
    return sighting->pins[sighting->pins[0][RTL_VALID] ? 0 : RTL_AR];
}

/* An array that owns them. */
GPtrArray *vcd_sightings_new(void);
void vcd_sight(const struct vcd_scope *scope, GPtrArray *sightings);
/* By a name such as s_axis or io_out. */
enum vcd_side vcd_side_of_name(const char *name);

#endif
