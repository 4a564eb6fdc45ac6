/* Reads one stream of a .pftrace recording as events, and checks the rules that Perfetto does not. */
#ifndef PERFETTO_CURSOR_H
#define PERFETTO_CURSOR_H

#include "perfetto/read/container.h"
#include "perfetto/read/number_map.h"
#include "perfetto/read/packet.h"

struct track {
    struct recorded_node *node;
    Pftrace__Record__Role role;
    bool is_open;
    uint64_t free_from; /* a tick */
    uint64_t object;    /* of the stay that is open */
    uint64_t slot;
    simtrack_activity *activity;
};

/* What a recording's streams share. */
struct trace {
    struct container *container;
    struct number_map nodes;      /* by id */
    struct number_map activities; /* by track, since a lane may move to another stream with one open */
};

struct cursor {
    struct source source;
    struct recording *recording;
    struct trace *trace;
    struct place place;
    struct payload payload;
    struct bytes rest;
    unsigned scouted; /* packets that have been looked ahead at */
    uint8_t *buffer;
    char *strings;
    size_t room; /* in each of those two */
    uint32_t chunk_events;
    uint64_t ns_per_tick;
    uint64_t clock, tick;
    bool has_started, has_ended, in_cut;
    bool has_new_node; /* the last one that was declared had not been before */
    bool in_seam;      /* between two parts that are both here, where nothing happens */
    struct number_map tracks, names;
    GPtrArray *targets; /* of the last wait */
    struct packet packet, second;
};

/* What a packet gave. */
enum yield { YIELD_EVENT, YIELD_NOTHING, YIELD_FAULT };

enum yield cursor_fault(struct cursor *cursor, const char *format, ...) G_GNUC_PRINTF(2, 3)
    __attribute__((cold));
/* Reads the second packet of a commit into `second`. */
bool cursor_read_second(struct cursor *cursor);
/* The text, or else the interned name. NULL after a fault. */
const char *cursor_name(struct cursor *cursor, const char *text, uint64_t iid);

#endif
