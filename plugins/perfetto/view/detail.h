/* Draws each event of the model, until they are too many for one view. Each needs has_detail. */
#ifndef PERFETTO_VIEW_DETAIL_H
#define PERFETTO_VIEW_DETAIL_H

#include "perfetto/view/parts.h"

void detail_level(struct trace_view *view, struct subject *subject, uint64_t tick, double value);
void detail_enter(struct trace_view *view, struct subject *entity, uint64_t tick,
                  const simtrack_stay_info *stay);
void detail_exit(struct trace_view *view, uint64_t tick, const simtrack_stay_info *stay);
/* A BEGIN, an END or an INSTANT. */
void detail_activity(struct trace_view *view, struct subject *lane, Pftrace__TrackEvent__Type type,
                     uint64_t tick, const simtrack_slice *slice, simtrack_data *slot_data);
void detail_wait_begin(struct trace_view *view, struct subject *entity, uint64_t tick,
                       const simtrack_wait_info *wait);
void detail_wait_end(struct trace_view *view, uint64_t tick, const simtrack_wait_info *wait);
void detail_message(struct trace_view *view, struct subject *entity, uint64_t tick, const char *level,
                    const char *text);
void detail_object_end(struct trace_view *view, struct subject *entity, uint64_t tick,
                       const simtrack_object_info *object, const char *outcome);
/* Ends what is still open. */
void detail_close(struct trace_view *view, uint64_t tick);

#endif
