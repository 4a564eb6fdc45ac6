/* A channel, stream, AXI port or FIFO in a dump, whether it was found or the user named it. */
#ifndef VCD_PORT_H
#define VCD_PORT_H

#include "rtl/spec.h"
#include "vcd/header.h"

#define VCD_MAX_PORTS 65536U

/* Some bits of a variable. Several, each of one bit, stand for their AND. */
struct vcd_term {
    const struct vcd_variable *variable;
    uint32_t lsb, width;
    bool is_inverted;
    struct vcd_term *and;
};

/* It owns its terms. */
struct vcd_port {
    char *name;           /* dotted, as a map has it */
    struct rtl_spec spec; /* without signals */
    struct vcd_term *pins[RTL_CHANNEL_COUNT][RTL_FIELD_COUNT];
    struct vcd_term *clock, *pop_clock, *reset;
    bool is_mapped;
};

struct vcd_term *vcd_term_new(const struct vcd_variable *variable);
/* Frees what was there. */
void vcd_term_set(struct vcd_term **place, struct vcd_term *term);

struct vcd_port *vcd_port_new(enum rtl_protocol protocol, const char *dotted, const char *path);
void vcd_port_free(struct vcd_port *port);
/* The valid of its first channel, or NULL. */
const struct vcd_term *vcd_port_valid(const struct vcd_port *port);
/* As a line of a map. */
char *vcd_port_describe(const struct vcd_port *port);

#endif
