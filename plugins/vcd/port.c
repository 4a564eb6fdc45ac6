#include "vcd/port.h"

#include "base/paths.h"

struct vcd_term *vcd_term_new(const struct vcd_variable *variable)
{
    if (!variable)
        return NULL;
    struct vcd_term *term = g_new(struct vcd_term, 1);
    *term = (struct vcd_term){.variable = variable, .width = variable->net->width};
    return term;
}

void vcd_term_set(struct vcd_term **place, struct vcd_term *term)
{
    for (struct vcd_term *old = *place, *next; old; old = next) {
        next = old->and;
        g_free(old);
    }
    *place = term;
}

struct vcd_port *vcd_port_new(enum rtl_protocol protocol, const char *dotted, const char *path)
{
    struct vcd_port *port = g_new0(struct vcd_port, 1);
    port->name = g_strdup(dotted);
    rtl_spec_init(&port->spec, protocol, path);
    return port;
}

void vcd_port_free(struct vcd_port *port)
{
    if (!port)
        return;
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++)
        for (enum rtl_field field = 0; field < RTL_FIELD_COUNT; field++)
            vcd_term_set(&port->pins[channel][field], NULL);
    vcd_term_set(&port->clock, NULL);
    vcd_term_set(&port->pop_clock, NULL);
    vcd_term_set(&port->reset, NULL);
    rtl_spec_clear(&port->spec);
    g_free(port->name);
    g_free(port);
}

const struct vcd_term *vcd_port_valid(const struct vcd_port *port)
{
    return port->pins[0][RTL_VALID] ? port->pins[0][RTL_VALID] : port->pins[RTL_AR][RTL_VALID];
}

static void describe_term(GString *line, const char *key, const struct vcd_term *term)
{
    if (term)
        g_string_append_printf(line, " %s=", key);
    for (; term; term = term->and) {
        const struct vcd_variable *variable = term->variable;
        g_autofree char *name = vcd_dotted(variable->scope, variable->name);
        g_string_append_printf(line, "%s%s", term->is_inverted ? "!" : "", name);
        if (term->width < variable->net->width)
            g_string_append_printf(line, "[%" G_GINT64_FORMAT "]",
                                   variable->lowest_index +
                                       (variable->is_ascending ? -1 : 1) * (int64_t)term->lsb);
        g_string_append(line, term->and ? "&" : "");
    }
}

static void describe_end(GString *line, const char *key, const char *path)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (path)
        g_string_append_printf(line, " %s=", key);
    while (path) {
        path = path_next(path, name);
        g_string_append_printf(line, "%s%s", name->str, path ? "." : "");
    }
}

char *vcd_port_describe(const struct vcd_port *port)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", rtl_protocol_names[port->spec.protocol], port->name);
    describe_end(line, "from", port->spec.from);
    describe_end(line, "to", port->spec.to);
    describe_term(line, "clock", port->clock);
    describe_term(line, "pop_clock", port->pop_clock);
    describe_term(line, "reset", port->reset);
    return g_string_free(line, false);
}
