/* Descriptors, names, and the records that stand alone. */
#ifndef PERFETTO_READ_RECORDS_H
#define PERFETTO_READ_RECORDS_H

#include "perfetto/read/cursor.h"

enum yield read_declarations(struct cursor *cursor);
enum yield read_lone_record(struct cursor *cursor, struct event *event);
/* From the packet's record, and a reason or its interned name. False after a fault. */
bool read_wait(struct cursor *cursor, const char *reason, uint64_t reason_iid, struct event *event);

#endif
