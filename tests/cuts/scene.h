/* A seeded model that makes every kind of event, and keeps its own picture of what it did. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "cuts/picture.h"
#include "cuts/runs.h"

#define SCENE_TICKS 600
/* No span or scheduled stay reaches further than this from the tick of its call. */
#define SCENE_REACH 8
#define SCENE_UNITS 3

struct scene;

struct scene *scene_new(simtrack_tracker *tracker, uint64_t seed);
/* Plays the ticks before `tick`, and moves every clock to it. */
void scene_play_until(struct scene *scene, uint64_t tick);
/* Gives every unit but the first a partition of its own. */
void scene_split(struct scene *scene);
/* Calls `steer` for the tracker and each partition. */
void scene_steer(struct scene *scene, void (*steer)(simtrack_tracker *tracker));
/* Plays the rest, closes the tracker and frees the scene. Returns what the model did. */
struct picture scene_finish(struct scene *scene);

/* The start of the paths in a unit. Each unit has a sample at tick 0. */
const char *scene_unit_prefix(unsigned unit);

#endif
