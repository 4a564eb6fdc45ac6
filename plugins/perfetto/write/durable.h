/* A file that holds every event at every instant. Each stream fills a mapped chunk whose free space is one
 * padding field, and an event replaces the start of that field in a single store. */
#ifndef PERFETTO_WRITE_DURABLE_H
#define PERFETTO_WRITE_DURABLE_H

#include "perfetto/write/recorder.h"

/* 0, or the errno value with which the file system refuses. */
int region_try_mapping(const struct output_file *output);
void region_attach(struct encoder *encoder);
/* The stream's next event will come after all others in the file. */
void region_move_to_end(struct encoder *encoder);
/* On the writer's thread. */
void region_finish(struct encoder *encoder);
void region_free(struct region *region);

#endif
