/* The values of the nets that are watched: as they stood before the present time, and as they will after it.
 */
#ifndef VCD_WIRES_H
#define VCD_WIRES_H

#include "vcd/port.h"

struct vcd_wire {
    uint32_t width, word_count;
    /* Each has the bits, and then as many words that say which are unknown. */
    uint64_t *before, *after;
    bool is_changed;
    GArray *inputs; /* if it is made from others: of struct vcd_input */
    bool is_and;    /* of those. Otherwise they are its bits, highest first */
    GSList *dependents;
    /* For whoever watches it. */
    struct vcd_clock *clock;
    GSList *sleepers, *displays;
};

struct vcd_wires {
    GPtrArray *all, *changed;
};

void vcd_wires_init(struct vcd_wires *wires);
void vcd_wires_clear(struct vcd_wires *wires);
/* `*lsb` is where the term lies in the wire. With `alone`, a single bit gets a wire to itself. */
struct vcd_wire *vcd_wire_of(struct vcd_wires *wires, const struct vcd_term *term, bool alone, uint32_t *lsb);

static inline struct rtl_signal vcd_wire_signal(const struct vcd_wire *wire, uint32_t lsb, uint32_t width)
{
    return (struct rtl_signal){wire->before, wire->before + wire->word_count, lsb, width};
}

/* Digits from the highest, which are extended as the standard says. */
void vcd_wire_set(struct vcd_wires *wires, struct vcd_wire *wire, const char *digits, size_t count);
void vcd_wire_set_real(struct vcd_wires *wires, struct vcd_wire *wire, double value);
/* Brings the wires that are made from others up to date, and lists them among the changed. */
void vcd_wires_propagate(struct vcd_wires *wires);
/* Whether its value differs. */
bool vcd_wire_commit(struct vcd_wire *wire);

static inline bool vcd_wire_rises(const struct vcd_wire *wire)
{
    return !((wire->before[0] | wire->before[1]) & 1) && wire->after[0] & 1;
}

#endif
