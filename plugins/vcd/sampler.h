/* Turns a dump's changes into clock edges for the decoders, and into values for the signals that are shown.
 */
#ifndef VCD_SAMPLER_H
#define VCD_SAMPLER_H

#include "rtl/design.h"
#include "vcd/map.h"
#include "vcd/queue.h"
#include "vcd/wires.h"

struct vcd_sampler {
    struct vcd_queue *queue;
    struct vcd_wires wires;
    struct rtl_design *design;
    GPtrArray *clocks, *probes, *displays;
    GPtrArray *risen;   /* the clocks that have an edge in this step */
    uint64_t last_edge; /* of any clock */
    bool has_started, is_paused;
};

void vcd_sampler_init(struct vcd_sampler *sampler, struct vcd_queue *queue);
void vcd_sampler_clear(struct vcd_sampler *sampler);
/* Takes the ports' specs. False after a refusal. */
bool vcd_sampler_watch(struct vcd_sampler *sampler, const struct vcd_choice *choice);
/* Once all the changes at the queue's tick are in the wires. */
void vcd_sampler_step(struct vcd_sampler *sampler);
/* For $dumpoff and $dumpon. */
void vcd_sampler_set_paused(struct vcd_sampler *sampler, bool is_paused);
/* Ends the run at its last edge, as the monitors do, and warns of ports that cannot be right. */
void vcd_sampler_finish(struct vcd_sampler *sampler);

#endif
