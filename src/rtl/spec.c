#include "rtl/spec.h"

#include <string.h>

#include "base/errors.h"
#include "base/units.h"

const char *const rtl_protocol_names[] = {"channel", "stream", "axi", "fifo"};
const char *const rtl_channel_names[] = {"aw", "w", "b", "ar", "r"};
const char *const rtl_field_names[] = {"valid", "ready", "data", "last", "keep",  "strb", "id",
                                       "dest",  "addr",  "len",  "size", "burst", "resp"};

#define HAS(field) (1U << RTL_##field)
#define HANDSHAKE (HAS(VALID) | HAS(READY))
#define ADDRESS (HANDSHAKE | HAS(ID) | HAS(ADDR) | HAS(LEN) | HAS(SIZE) | HAS(BURST))

static const unsigned fields_of[RTL_PROTOCOL_COUNT][RTL_CHANNEL_COUNT] = {
    [RTL_CHANNEL] = {HANDSHAKE | HAS(DATA)},
    [RTL_STREAM] = {HANDSHAKE | HAS(DATA) | HAS(LAST) | HAS(KEEP) | HAS(ID) | HAS(DEST)},
    [RTL_AXI] = {[RTL_AW] = ADDRESS,
                 [RTL_W] = HANDSHAKE | HAS(DATA) | HAS(STRB) | HAS(LAST),
                 [RTL_B] = HANDSHAKE | HAS(ID) | HAS(RESP),
                 [RTL_AR] = ADDRESS,
                 [RTL_R] = HANDSHAKE | HAS(DATA) | HAS(ID) | HAS(RESP) | HAS(LAST)},
    [RTL_FIFO] = {HANDSHAKE | HAS(DATA)},
};

enum rtl_protocol rtl_protocol_named(const char *name)
{
    enum rtl_protocol protocol = 0;
    while (protocol < RTL_PROTOCOL_COUNT && strcmp(name, rtl_protocol_names[protocol]))
        protocol++;
    return protocol;
}

bool rtl_has_pin(enum rtl_protocol protocol, struct rtl_pin pin)
{
    return fields_of[protocol][pin.channel] >> pin.field & 1;
}

char *rtl_pin_name(enum rtl_protocol protocol, struct rtl_pin pin)
{
    if (protocol == RTL_FIFO && pin.field <= RTL_READY)
        return g_strdup(pin.field == RTL_VALID ? "push" : "pop");
    const char *prefix = protocol == RTL_STREAM ? "t" : "";
    return g_strconcat(protocol == RTL_AXI ? rtl_channel_names[pin.channel] : prefix,
                       rtl_field_names[pin.field], NULL);
}

bool rtl_pin_named(enum rtl_protocol protocol, const char *name, struct rtl_pin *pin)
{
    for (pin->channel = 0; pin->channel < RTL_CHANNEL_COUNT; pin->channel++) {
        for (pin->field = 0; pin->field < RTL_FIELD_COUNT; pin->field++) {
            g_autofree char *own = rtl_has_pin(protocol, *pin) ? rtl_pin_name(protocol, *pin) : NULL;
            if (!g_strcmp0(own, name))
                return true;
        }
    }
    return false;
}

void rtl_spec_init(struct rtl_spec *spec, enum rtl_protocol protocol, const char *name)
{
    *spec = (struct rtl_spec){.protocol = protocol,
                              .name = g_strdup(name),
                              .after = g_ptr_array_new_with_free_func(g_free),
                              .before = g_ptr_array_new_with_free_func(g_free)};
}

void rtl_spec_clear(struct rtl_spec *spec)
{
    g_free(spec->name);
    g_free(spec->place);
    g_free(spec->from);
    g_free(spec->to);
    g_clear_pointer(&spec->after, g_ptr_array_unref);
    g_clear_pointer(&spec->before, g_ptr_array_unref);
}

static bool set_count(uint32_t *count, const char *key, const char *value, GError **error)
{
    uint64_t number;
    if (!parse_count(value, &number, NULL) || number > INT32_MAX)
        return fail(error, "%s takes a whole number, not '%s'", key, value);
    *count = (uint32_t)number;
    return true;
}

static bool set_key(struct rtl_spec *spec, const char *value, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(value, ":", 2);
    uint64_t msb, lsb;
    if (g_strv_length(ends) != 2 || !parse_count(ends[0], &msb, NULL) || !parse_count(ends[1], &lsb, NULL) ||
        msb < lsb || msb - lsb >= 64 || msb >= RTL_MAX_WIDTH)
        return fail(error, "a key is up to 64 bits of the data, as in 11:4, and not '%s'", value);
    spec->key_lsb = (uint32_t)lsb;
    spec->key_width = (uint32_t)(msb - lsb + 1);
    return true;
}

static bool set_path(char **path, const char *value)
{
    g_free(*path);
    *path = g_strdup(value);
    return true;
}

bool rtl_spec_set(struct rtl_spec *spec, const char *key, const char *value, GError **error)
{
    bool is_fifo = spec->protocol == RTL_FIFO, is_axi = spec->protocol == RTL_AXI;
    if (!is_fifo && (!strcmp(key, "from") || !strcmp(key, "to")))
        return set_path(*key == 'f' ? &spec->from : &spec->to, value);
    if (is_fifo && !strcmp(key, "place"))
        return set_path(&spec->place, value);
    if (is_fifo && !strcmp(key, "depth"))
        return set_count(&spec->depth, key, value, error);
    if (is_axi && !strcmp(key, "data_width"))
        return set_count(&spec->data_width, key, value, error);
    if (!is_axi && !strcmp(key, "key"))
        return set_key(spec, value, error);
    if (is_axi || (strcmp(key, "after") && strcmp(key, "before")))
        return fail(error, "%s has no setting or signal called '%s'", rtl_protocol_names[spec->protocol],
                    key);
    g_ptr_array_add(*key == 'a' ? spec->after : spec->before, g_strdup(value));
    return true;
}
