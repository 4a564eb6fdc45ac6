#include "vcd/displays.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct vcd_display {
    const struct vcd_variable *variable;
    struct rtl_signal signal;
    struct recorded_node *node; /* NULL until it has been known */
    GString *digits;            /* NULL for a monitor */
    simtrack_activity activity;
    bool is_open;
};

struct vcd_display *vcd_display_new(struct vcd_wires *wires, const struct vcd_variable *variable)
{
    uint32_t lsb, width = variable->net->width;
    struct vcd_wire *wire = vcd_wire_of(wires, &(struct vcd_term){.variable = variable}, false, &lsb);
    struct vcd_display *display = g_new(struct vcd_display, 1);
    *display = (struct vcd_display){
        .variable = variable,
        .signal = vcd_wire_signal(wire, 0, width),
        .digits = width > DBL_MANT_DIG && !variable->net->is_real ? g_string_new(NULL) : NULL};
    wire->displays = g_slist_prepend(wire->displays, display);
    return display;
}

void vcd_display_free(gpointer data)
{
    struct vcd_display *display = data;
    if (display->digits)
        g_string_free(display->digits, true);
    g_free(display);
}

void vcd_display_blank(gpointer data, gpointer queue)
{
    struct vcd_display *display = data;
    if (display->is_open)
        RTL_PLAY(&((struct vcd_queue *)queue)->output, END, display->node,
                 .slice.activity = &display->activity);
    display->is_open = false;
}

static double number_of(const struct vcd_display *display)
{
    uint64_t bits = rtl_value(&display->signal, 0);
    double real;
    memcpy(&real, &bits, sizeof real);
    return rtl_has_unknown(&display->signal) ? (double)NAN
           : display->variable->net->is_real ? real
                                             : (double)bits;
}

void vcd_display_update(gpointer data, gpointer queue)
{
    struct vcd_display *display = data;
    struct rtl_output *output = &((struct vcd_queue *)queue)->output;
    if (!display->node && rtl_has_unknown(&display->signal))
        return;
    if (!display->node) {
        g_autofree char *path = vcd_path(display->variable->scope, display->variable->name);
        display->node =
            output->node(output, path, display->digits ? SIMTRACK_NODE_LANE : SIMTRACK_NODE_MONITOR, "");
    }
    if (!display->digits) {
        RTL_PLAY(output, VALUE, display->node, .value.number = number_of(display));
        return;
    }
    vcd_display_blank(display, queue);
    rtl_spell(&display->signal, display->digits);
    RTL_PLAY(output, BEGIN, display->node,
             .slice = {.name = vcd_queue_keep(queue, display->digits->str), .activity = &display->activity});
    display->is_open = true;
}
