/* Traces for the Perfetto UI: their backend and their reader. */
#ifndef PERFETTO_PERFETTO_H
#define PERFETTO_PERFETTO_H

#include "import/recording.h"

extern const simtrack_backend perfetto_backend;
extern const struct reader perfetto_reader;

/* Whether the input is a Perfetto trace that is no recording of ours. */
bool perfetto_is_foreign(const struct input *input);

#endif
