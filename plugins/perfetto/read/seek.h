/* Chooses which stretches of each stream to read, between its restart points. */
#ifndef PERFETTO_SEEK_H
#define PERFETTO_SEEK_H

#include "perfetto/read/container.h"

/* Checks the restart points, and plans to pass over what has no bearing on these ticks. */
void seek_plan(struct container *container, uint64_t from, uint64_t until);
/* Whether to read this chunk of the backlog's stream. Ask of each, in order. */
bool seek_wants(struct backlog *backlog, const struct place *place);
void seek_warn_of_damage(struct recording *recording, const struct part *part, uint64_t offset);

#endif
