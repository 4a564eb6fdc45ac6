/* A move exits an object's latest stay, whether or not a filter hides it. So hidden stays are noted too, but
 * only in a model that moves objects: any other pays no more than the gate's test. */
#ifndef CORE_EVENTS_MOVES_H
#define CORE_EVENTS_MOVES_H

#include "core/entities/node.h"

/* For an enter or an exit that the entity did not accept. It may be NULL, and the object 0. */
void moves_note_unseen(struct node *entity, simtrack_object handle, bool entering);

#endif
