/* What turns gwr's records into events has in common: the survey, the time, and one record's events. */
#ifndef TEXT_GWR_OUTPUT_H
#define TEXT_GWR_OUTPUT_H

#include "text/read/gwr_survey.h"

struct gwr_output {
    struct text_input *input;
    const struct gwr_survey *survey;
    struct gwr_findings findings;
    uint64_t tick;
    struct event events[3]; /* at most an object, its enter and its end */
    unsigned count;
};

/* Adds an event at the present tick, for the caller to fill in. */
static inline struct event *gwr_emit(struct gwr_output *output, enum event_kind kind,
                                     struct recorded_node *node)
{
    struct event *event = &output->events[output->count++];
    *event = (struct event){.kind = kind, .tick = output->tick, .node = node};
    return event;
}

#endif
