/* What is to be watched: a protocol, its place in the hierarchy, and its signals. */
#ifndef RTL_SPEC_H
#define RTL_SPEC_H

#include "rtl/signal.h"

enum rtl_protocol { RTL_CHANNEL, RTL_STREAM, RTL_AXI, RTL_FIFO, RTL_PROTOCOL_COUNT };

/* The channels of an AXI port. Any other protocol has only the first. */
enum rtl_channel { RTL_AW, RTL_W, RTL_B, RTL_AR, RTL_R, RTL_CHANNEL_COUNT };

enum rtl_field {
    RTL_VALID, /* a FIFO's push */
    RTL_READY, /* and its pop */
    RTL_DATA,
    RTL_LAST,
    RTL_KEEP,
    RTL_STRB,
    RTL_ID,
    RTL_DEST,
    RTL_ADDR,
    RTL_LEN,
    RTL_SIZE,
    RTL_BURST,
    RTL_RESP,
    RTL_FIELD_COUNT
};

/* Entities are `::` paths. */
struct rtl_spec {
    enum rtl_protocol protocol;
    char *name;  /* by which others refer to it */
    char *place; /* the entity that holds its items, if that is not `name` */
    char *from, *to;
    /* Of char *: the watchers that have its items before and after it. Each is looked for in the parent of
     * `name`, and then further up. */
    GPtrArray *after, *before;
    uint32_t key_lsb,
        key_width;           /* the bits of the data that tell items apart; none if they keep their order */
    uint32_t depth;          /* of a FIFO, or 0 */
    uint32_t data_width;     /* of an AXI port, whose data is not looked at */
    struct rtl_signal reset; /* active high */
    struct rtl_signal signals[RTL_CHANNEL_COUNT][RTL_FIELD_COUNT];
};

struct rtl_pin {
    enum rtl_channel channel;
    enum rtl_field field;
};

extern const char *const rtl_protocol_names[RTL_PROTOCOL_COUNT];
extern const char *const rtl_channel_names[RTL_CHANNEL_COUNT];
extern const char *const rtl_field_names[RTL_FIELD_COUNT];

static inline unsigned rtl_channel_count(enum rtl_protocol protocol)
{
    return protocol == RTL_AXI ? RTL_CHANNEL_COUNT : 1;
}

/* Whether it goes from the slave to the master. */
static inline bool rtl_is_response(enum rtl_channel channel)
{
    return channel == RTL_B || channel == RTL_R;
}

/* RTL_PROTOCOL_COUNT if there is none of that name. */
enum rtl_protocol rtl_protocol_named(const char *name);
bool rtl_has_pin(enum rtl_protocol protocol, struct rtl_pin pin);
/* "arvalid", "tlast", "data", "push". The caller frees it. */
char *rtl_pin_name(enum rtl_protocol protocol, struct rtl_pin pin);
bool rtl_pin_named(enum rtl_protocol protocol, const char *name, struct rtl_pin *pin);

void rtl_spec_init(struct rtl_spec *spec, enum rtl_protocol protocol, const char *name);
void rtl_spec_clear(struct rtl_spec *spec);
/* Sets "place", "from", "to", "depth", "key" (as MSB:LSB) or "data_width", or adds to "after" or "before". */
bool rtl_spec_set(struct rtl_spec *spec, const char *key, const char *value, GError **error);

#endif
