/* Plays waits, which a recording names by keys and the core by handles. */
#ifndef REPLAY_WAITS_H
#define REPLAY_WAITS_H

#include "replay/player.h"

/* An EVENT_WAIT or an EVENT_WAIT_END, on a node that is live. */
void play_wait(struct strand *strand, const struct event *event);
/* Ends all of a live entity's waits, or does nothing to another kind of node. */
void waits_end_all(struct recorded_node *node);
/* A filter's cut ends its node's waits and restates them, though a text log leaves out those that it hides.
 * So they are doubted as it opens, and those that it has not restated end as it closes. */
void waits_doubt(struct strand *strand, struct recorded_node *node);
void waits_end_doubted(struct strand *strand, struct recorded_node *node);

#endif
