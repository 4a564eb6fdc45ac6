/* A recording's objects, under their own ids where that is safe. */
#ifndef REPLAY_OBJECTS_H
#define REPLAY_OBJECTS_H

#include "replay/player.h"

/* The replay's id for one of the recording's objects or groups. */
uint64_t player_id(struct player *player, uint64_t id);
/* The handle that an object was given, which may be stale by now; or 0. */
simtrack_object player_handle(const struct player *player, uint64_t id);
/* Lets go of the objects that were held past their ends. */
void player_free_ended(struct player *player);

void play_object(struct strand *strand, struct recorded_node *creator, const struct object_event *object);
void play_object_args(struct strand *strand, struct node *entity, const struct event *event);
void play_object_end(struct strand *strand, struct node *entity, const struct object_end_event *end);
/* An enter or an exit. */
void play_late(struct strand *strand, struct node *entity, const struct event *event);
void play_stay(struct strand *strand, struct node *entity, const struct event *event);

#endif
