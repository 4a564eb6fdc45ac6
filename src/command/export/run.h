/* The time that was recorded, and the tables that describe the whole: `run`, `metadata` and `caveats`. */
#ifndef COMMAND_EXPORT_RUN_H
#define COMMAND_EXPORT_RUN_H

#include "command/export/exporter.h"

/* Writes those tables. Returns the tick at which the recorded time ends. */
uint64_t export_run_finish(struct exporter *exporter, const simtrack_run *run);

void export_cut(void *self, const simtrack_cut *cut);
void export_clock_end(void *self, uint64_t tick);
void export_metadata(void *self, uint64_t tick, const char *key, const char *value);

#endif
