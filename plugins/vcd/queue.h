/* The events that one step of a dump gives rise to, until the replay takes them. */
#ifndef VCD_QUEUE_H
#define VCD_QUEUE_H

#include "import/recording.h"
#include "rtl/output.h"

struct vcd_queue {
    struct rtl_output output; /* first, so that it can be cast back */
    struct recording *recording;
    uint64_t tick;
    struct queued_event *events;
    size_t count, taken, room;
    GStringChunk *strings;
    bool has_strings;
    GPtrArray *nodes; /* in the order of their making */
    uint64_t last_object, last_wait;
};

void vcd_queue_init(struct vcd_queue *queue, struct recording *recording);
void vcd_queue_clear(struct vcd_queue *queue);
/* A copy that lasts until the events so far have been played. */
const char *vcd_queue_keep(struct vcd_queue *queue, const char *text);
/* False if it is empty. */
bool vcd_queue_take(struct vcd_queue *queue, struct event *event);
/* Around time that the dump does not hold. The second ends whatever is open. */
void vcd_queue_pause(struct vcd_queue *queue);
void vcd_queue_resume(struct vcd_queue *queue);

#endif
