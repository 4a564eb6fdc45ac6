#include "vcd/amend.h"

#include <string.h>

#include "base/errors.h"
#include "base/text.h"
#include "vcd/lookup.h"

/* A name that is no scope is an entity beside the port. */
static char *path_of(const struct vcd_header *header, const struct vcd_scope *beside, const char *name)
{
    const struct vcd_scope *scope = vcd_find_scope(header, beside, name);
    if (scope)
        return vcd_path(scope, NULL);
    const char *rest;
    scope = vcd_scope_around(header, name, &rest);
    return vcd_path(scope->parent ? scope : beside, rest);
}

static struct vcd_term **term_named(struct vcd_port *port, const char *key, bool *is_one_bit)
{
    struct rtl_pin pin;
    *is_one_bit = true;
    if (!strcmp(key, "clock") || !strcmp(key, "reset"))
        return *key == 'c' ? &port->clock : &port->reset;
    if (port->spec.protocol == RTL_FIFO && !strcmp(key, "pop_clock"))
        return &port->pop_clock;
    if (!rtl_pin_named(port->spec.protocol, key, &pin))
        return NULL;
    *is_one_bit = pin.field <= RTL_READY || pin.field == RTL_LAST;
    return &port->pins[pin.channel][pin.field];
}

/* "m_axi_" takes every signal of the protocol that starts so; "m_axi_[1]" one port's share of each. */
static bool take_prefixed(const struct vcd_header *header, struct vcd_port *port,
                          const struct vcd_scope *beside, const char *value, GError **error)
{
    g_autofree char *prefix = g_strdup(value);
    char *range = strrchr(prefix, '[');
    int32_t ends[2] = {0};
    bool is_packed = range && vcd_parse_range(range, ends) == 1;
    if (is_packed)
        *range = '\0';
    uint32_t ports = 0;
    for (struct rtl_pin pin = {0}; pin.channel < RTL_CHANNEL_COUNT; pin.channel++) {
        for (pin.field = 0; pin.field < RTL_FIELD_COUNT; pin.field++) {
            g_autofree char *own = rtl_pin_name(port->spec.protocol, pin);
            g_autofree char *name = g_strconcat(prefix, own, NULL);
            const struct vcd_variable *variable =
                rtl_has_pin(port->spec.protocol, pin) ? vcd_find_variable(header, beside, name) : NULL;
            if (!variable || variable->net->is_real || variable->net->is_text)
                continue;
            ports = ports ? ports : variable->net->width;
            if (ports > 1
                    ? !is_packed || ends[0] < 0 || (uint32_t)ends[0] >= ports || variable->net->width % ports
                    : ends[0] != 0)
                return fail(error, "%s holds %u ports; choose one, as in %s[0]", name, ports, prefix);
            struct vcd_term *term = vcd_term_new(variable);
            term->width /= ports;
            term->lsb = (uint32_t)ends[0] * term->width;
            vcd_term_set(&port->pins[pin.channel][pin.field], term);
        }
    }
    return ports || fail(error, "no signal of the protocol starts with '%s'", prefix);
}

static bool apply_setting(const struct vcd_header *header, struct vcd_port *port,
                          const struct vcd_scope *beside, const char *word, GError **error)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return fail(error, "'%s' is not KEY=VALUE, with no spaces", word);
    g_autofree char *key = g_strndup(word, (size_t)(equals - word));
    const char *value = equals + 1;
    bool is_one_bit;
    struct vcd_term **term = term_named(port, key, &is_one_bit);
    if (term) {
        vcd_term_set(term, vcd_parse_term(header, beside, value, error));
        if (*term && is_one_bit && (*term)->width > 1)
            return fail(error, "%s is one bit, and %s has %u", key, value, (*term)->width);
        return *term || !*value;
    }
    if (!*value)
        return fail(error, "%s= has no value", key);
    if (!strcmp(key, "signals"))
        return take_prefixed(header, port, beside, value, error);
    bool is_end = !strcmp(key, "from") || !strcmp(key, "to");
    g_autofree char *path = is_end ? path_of(header, beside, value) : text_replace(value, ".", "::");
    return rtl_spec_set(&port->spec, key, path, error);
}

static bool has_pair(const struct vcd_port *port, enum rtl_channel channel)
{
    return port->pins[channel][RTL_VALID] && port->pins[channel][RTL_READY];
}

static bool check_port(const struct vcd_port *port, GError **error)
{
    if (port->spec.protocol == RTL_FIFO)
        return has_pair(port, 0) || fail(error, "a fifo needs push= and pop=");
    if (port->spec.protocol != RTL_AXI)
        return vcd_port_valid(port) ||
               fail(error, "no %s called %s was found, so it needs signals=PREFIX, or its valid and ready",
                    rtl_protocol_names[port->spec.protocol], port->name);
    bool writes = port->pins[RTL_AW][RTL_VALID], reads = port->pins[RTL_AR][RTL_VALID];
    return ((reads || writes) && (!reads || (has_pair(port, RTL_AR) && has_pair(port, RTL_R))) &&
            (!writes || (has_pair(port, RTL_AW) && has_pair(port, RTL_W) && has_pair(port, RTL_B)))) ||
           fail(error, "%s needs signals=PREFIX, or a valid and a ready for ar and r, or for aw, w and b",
                port->name);
}

static bool same_bit(const struct vcd_term *a, const struct vcd_term *b)
{
    return a && b && !a->and &&!b->and &&a->variable->net == b->variable->net && a->lsb == b->lsb;
}

/* A port that the user names anew takes the place of one that was found on the same signals. */
static void remove_twins(GPtrArray *ports, const struct vcd_port *port)
{
    for (guint i = ports->len; port->spec.protocol != RTL_FIFO && i--;) {
        const struct vcd_port *other = ports->pdata[i];
        if (other != port && !other->is_mapped && same_bit(vcd_port_valid(port), vcd_port_valid(other)))
            g_ptr_array_remove_index(ports, i);
    }
}

bool vcd_amend_port(const struct vcd_header *header, struct vcd_clocks *clocks, GPtrArray *ports,
                    enum rtl_protocol protocol, char **words, GError **error)
{
    const char *own_name;
    const struct vcd_scope *beside = vcd_scope_around(header, words[1], &own_name);
    g_autofree char *name = vcd_dotted(beside, own_name);
    struct vcd_port *port = NULL;
    for (guint i = 0; i < ports->len; i++)
        port = strcmp(((struct vcd_port *)ports->pdata[i])->name, name) ? port : ports->pdata[i];
    if (!*own_name || (port && port->spec.protocol != protocol))
        return fail(error, "'%s' cannot be the name of a %s", words[1], words[0]);
    bool is_new = !port, gives_reset = false;
    if (is_new) {
        g_autofree char *path = vcd_path(beside, own_name);
        g_ptr_array_add(ports, port = vcd_port_new(protocol, name, path));
    }
    port->is_mapped = true;
    for (char **word = words + 2; *word; word++) {
        gives_reset |= g_str_has_prefix(*word, "reset=");
        if (!apply_setting(header, port, beside, *word, error))
            return false;
    }
    if (!check_port(port, error))
        return false;
    if (is_new) {
        const struct vcd_variable *valid = vcd_port_valid(port)->variable;
        bool has_no_reset = gives_reset && !port->reset;
        vcd_clocks_choose(clocks, port, &(struct vcd_whereabouts){valid->scope, valid->name}, 1);
        if (has_no_reset)
            vcd_term_set(&port->reset, NULL);
        remove_twins(ports, port);
    }
    return port->clock ||
           fail(error, "there is no telling which clock %s has; give clock=SIGNAL", port->name);
}
