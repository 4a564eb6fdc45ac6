/* Rows and events, written to a temporary file as Perfetto's packets. Every time is absolute. */
#ifndef PERFETTO_VIEW_SHEET_H
#define PERFETTO_VIEW_SHEET_H

#include "base/file.h"
#include "perfetto/time_scale.h"
#include "perfetto/write/wire.h"

struct sheet {
    struct output_file file;
    struct time_scale time;
    uint8_t *buffer, *at;
    uint8_t *packet, *event; /* the bodies that are open */
    uint64_t events, rows;
};

/* A row with a unit is a counter. */
struct row {
    uint64_t id, parent;
    const char *name, *description;
    uint32_t rank;
    const char *unit;
    const char *scale; /* siblings with the same one share a y axis */
    bool is_slot;      /* it is drawn as one row with its namesakes */
};

/* These two return 0 or an errno value. The second also tells of any earlier failure. */
int sheet_open(struct sheet *sheet);
int sheet_flush(struct sheet *sheet);
void sheet_close(struct sheet *sheet);

/* What a trace must start with. */
void sheet_put_start(struct sheet *sheet);
void sheet_put_packet(struct sheet *sheet, Pftrace__TracePacket *packet);
void sheet_put_row(struct sheet *sheet, const struct row *row);
void sheet_put_value(struct sheet *sheet, uint64_t row, uint64_t tick, double value);
void sheet_put_slice(struct sheet *sheet, uint64_t row, uint64_t begin, uint64_t end, const char *name);

/* Returns where the event's annotations go; sheet_end_event takes their end. An END has no name. */
uint8_t *sheet_begin_event(struct sheet *sheet, Pftrace__TrackEvent__Type type, uint64_t row, uint64_t tick,
                           const char *name);
void sheet_end_event(struct sheet *sheet, uint8_t *end);

#endif
