/* Waits as lines. One behind a filter is written only while it is a link in a chain that starts in view. */
#ifndef TEXT_WRITE_WAITS_H
#define TEXT_WRITE_WAITS_H

#include "text/write/line.h"

void write_wait_begin(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_wait_info *wait);
void write_wait_end(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_wait_info *wait);

#endif
