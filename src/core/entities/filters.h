/* Filters that are added while a model runs. */
#ifndef CORE_ENTITIES_FILTERS_H
#define CORE_ENTITIES_FILTERS_H

#include "core/tracker/run.h"

/* Takes over `filter`, and returns how many of the partition's nodes it matches. */
guint filter_add(simtrack_tracker *partition, uint64_t sinks, struct filter *filter);

#endif
