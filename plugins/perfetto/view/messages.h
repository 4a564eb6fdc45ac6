/* The model's messages, for the UI's log panel. */
#ifndef PERFETTO_VIEW_MESSAGES_H
#define PERFETTO_VIEW_MESSAGES_H

#include "perfetto/view/parts.h"

struct messages *messages_new(void);
void messages_add(struct trace_view *view, const char *path, uint64_t tick, simtrack_level level,
                  const char *text);
uint64_t messages_left_out(const struct messages *messages);

#endif
