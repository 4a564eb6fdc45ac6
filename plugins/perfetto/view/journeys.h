/* Journeys, each drawn in rows of its own. */
#ifndef PERFETTO_VIEW_JOURNEYS_H
#define PERFETTO_VIEW_JOURNEYS_H

#include "perfetto/view/parts.h"

struct journeys *journeys_new(void);
void journeys_free(struct journeys *journeys);

#endif
