#include "perfetto/write/wire.h"

uint8_t *close_long_message(uint8_t *body, uint8_t *end)
{
    size_t size = (size_t)(end - body), extra = (g_bit_storage(size) - 1) / 7;
    memmove(body + extra, body, size);
    put_varint(body - 1, size);
    return end + extra;
}

uint8_t *put_packet(uint8_t *at, const Pftrace__TracePacket *packet)
{
    uint8_t *body = open_message(at, TRACE_PACKET);
    return close_message(body, body + pftrace__trace_packet__pack(packet, body));
}
