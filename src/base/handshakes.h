/* The names under which a valid/ready channel is recorded, and by which a report knows one. */
#ifndef BASE_HANDSHAKES_H
#define BASE_HANDSHAKES_H

#define HANDSHAKE_TRANSFERS "transfers" /* a monitor */
#define HANDSHAKE_LANE "handshake"      /* beside it, with these states: */
#define HANDSHAKE_MOVING "moving"
#define HANDSHAKE_STALLED "stalled"
#define HANDSHAKE_IDLE "idle"
#define HANDSHAKE_UNKNOWN "unknown"

#endif
