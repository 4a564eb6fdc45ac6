#include "vcd/wires.h"

#include <string.h>

struct vcd_input {
    struct vcd_wire *wire;
    uint32_t bit;
    bool is_inverted;
};

static void free_wire(gpointer data)
{
    struct vcd_wire *wire = data;
    g_clear_pointer(&wire->inputs, g_array_unref);
    g_slist_free(wire->dependents);
    g_slist_free(wire->sleepers);
    g_slist_free(wire->displays);
    g_free(wire);
}

void vcd_wires_init(struct vcd_wires *wires)
{
    *wires = (struct vcd_wires){g_ptr_array_new_with_free_func(free_wire), g_ptr_array_new()};
}

void vcd_wires_clear(struct vcd_wires *wires)
{
    g_ptr_array_unref(wires->all);
    g_ptr_array_unref(wires->changed);
}

/* It starts unknown. */
static struct vcd_wire *wire_new(struct vcd_wires *wires, uint32_t width)
{
    size_t words = rtl_words_for(width), size = words * sizeof(uint64_t);
    struct vcd_wire *wire = g_malloc0(sizeof *wire + 4 * size);
    *wire =
        (struct vcd_wire){.width = width, .word_count = (uint32_t)words, .before = (uint64_t *)(wire + 1)};
    wire->after = wire->before + 2 * words;
    memset(wire->before + words, 0xff, size);
    memset(wire->after + words, 0xff, size);
    g_ptr_array_add(wires->all, wire);
    return wire;
}

static void add_input(struct vcd_wire *wire, struct vcd_input input)
{
    if (!wire->inputs)
        wire->inputs = g_array_new(false, false, sizeof input);
    g_array_append_val(wire->inputs, input);
    input.wire->dependents = g_slist_prepend(input.wire->dependents, wire);
}

static struct vcd_wire *wire_of_net(struct vcd_wires *wires, struct vcd_net *net)
{
    if (net->wire)
        return net->wire;
    net->wire = wire_new(wires, net->width);
    for (guint i = 0; net->bits && i < net->bits->len; i++)
        add_input(net->wire, (struct vcd_input){.wire = wire_of_net(wires, net->bits->pdata[i])});
    return net->wire;
}

struct vcd_wire *vcd_wire_of(struct vcd_wires *wires, const struct vcd_term *term, bool alone, uint32_t *lsb)
{
    bool is_plain = !term->and &&!term->is_inverted && !(alone && term->variable->net->width > 1);
    *lsb = is_plain ? term->lsb : 0;
    if (is_plain)
        return wire_of_net(wires, term->variable->net);
    struct vcd_wire *wire = wire_new(wires, 1);
    wire->is_and = true;
    for (; term; term = term->and)
        add_input(wire,
                  (struct vcd_input){wire_of_net(wires, term->variable->net), term->lsb, term->is_inverted});
    return wire;
}

static void note_change(struct vcd_wires *wires, struct vcd_wire *wire)
{
    if (!wire->is_changed)
        g_ptr_array_add(wires->changed, wire);
    wire->is_changed = true;
}

static void put_bit(struct vcd_wire *wire, size_t bit, enum rtl_level level)
{
    if (level != RTL_LOW)
        wire->after[(level == RTL_UNKNOWN ? wire->word_count : 0) + bit / 64] |= UINT64_C(1) << bit % 64;
}

/* VHDL's weak levels count as strong ones. */
static enum rtl_level level_of(char digit)
{
    if (digit == '0' || (digit | ' ') == 'l')
        return RTL_LOW;
    return digit == '1' || (digit | ' ') == 'h' ? RTL_HIGH : RTL_UNKNOWN;
}

/* Eight digits at once, while they are all 0 or 1. Returns how many it took. */
static size_t put_plain_bytes(struct vcd_wire *wire, const char *end, size_t count)
{
    const uint64_t ones = 0x0101010101010101, gather = 0x0102040810204080;
    size_t bit = 0;
    for (uint64_t eight; bit + 8 <= count; bit += 8) {
        memcpy(&eight, end - bit - 8, sizeof eight);
        eight = GUINT64_FROM_BE(eight) ^ '0' * ones;
        if (eight & ~ones)
            break;
        wire->after[bit / 64] |= eight * gather >> 56 << bit % 64;
    }
    return bit;
}

void vcd_wire_set(struct vcd_wires *wires, struct vcd_wire *wire, const char *digits, size_t count)
{
    const char *end = digits + count;
    count = MIN(count, wire->width);
    memset(wire->after, 0, 2 * sizeof(uint64_t) * wire->word_count);
    size_t bit = put_plain_bytes(wire, end, count);
    for (; bit < count; bit++)
        put_bit(wire, bit, level_of(*(end - 1 - bit)));
    for (; level_of(*digits) == RTL_UNKNOWN && bit < wire->width; bit++)
        put_bit(wire, bit, RTL_UNKNOWN);
    note_change(wires, wire);
}

void vcd_wire_set_real(struct vcd_wires *wires, struct vcd_wire *wire, double value)
{
    memcpy(wire->after, &value, sizeof value);
    wire->after[1] = 0;
    note_change(wires, wire);
}

static enum rtl_level level_after(const struct vcd_input *input)
{
    const struct vcd_wire *wire = input->wire;
    uint32_t word = input->bit / 64, bit = input->bit % 64;
    if (wire->after[wire->word_count + word] >> bit & 1)
        return RTL_UNKNOWN;
    return (wire->after[word] >> bit & 1) != input->is_inverted ? RTL_HIGH : RTL_LOW;
}

static void recompute(struct vcd_wire *wire)
{
    memset(wire->after, 0, 2 * sizeof(uint64_t) * wire->word_count);
    enum rtl_level all = RTL_HIGH;
    for (guint i = 0; i < wire->inputs->len; i++) {
        enum rtl_level level = level_after(&g_array_index(wire->inputs, struct vcd_input, i));
        all = all == RTL_LOW || level == RTL_LOW ? RTL_LOW : MAX(all, level);
        if (!wire->is_and)
            put_bit(wire, wire->inputs->len - 1 - i, level);
    }
    if (wire->is_and)
        put_bit(wire, 0, all);
}

void vcd_wires_propagate(struct vcd_wires *wires)
{
    GPtrArray *changed = wires->changed;
    guint first_made = changed->len;
    for (guint i = 0; i < changed->len; i++)
        for (const GSList *each = ((struct vcd_wire *)changed->pdata[i])->dependents; each; each = each->next)
            note_change(wires, each->data);
    /* An AND may take a bit of a vector that is made of bits, but nothing takes an AND. */
    for (int is_and = 0; is_and < 2; is_and++)
        for (guint i = first_made; i < changed->len; i++)
            if (((struct vcd_wire *)changed->pdata[i])->is_and == is_and)
                recompute(changed->pdata[i]);
}

bool vcd_wire_commit(struct vcd_wire *wire)
{
    uint64_t difference = 0;
    for (uint32_t i = 0; i < 2 * wire->word_count; i++) {
        difference |= wire->before[i] ^ wire->after[i];
        wire->before[i] = wire->after[i];
    }
    wire->is_changed = false;
    return difference;
}
