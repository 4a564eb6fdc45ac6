/* The model's error messages: all are counted, and the first few that differ are kept. */
#ifndef STATS_MESSAGES_H
#define STATS_MESSAGES_H

#include "stats/collect.h"

void messages_on_log(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     simtrack_level level, const char *text);
void messages_free(struct stats_stream *stream);
void summarize_messages(struct summary *summary, const struct collector *collector);

#endif
