/* The flight recorder: the last few sections of each stream, kept by the writer's thread.
 * A dump has the oldest one's opening and then only bodies, so that no slice is split at a seam. */
#ifndef PERFETTO_WRITE_RING_H
#define PERFETTO_WRITE_RING_H

#include "perfetto/write/recorder.h"

/* A ring is made of segments, and a chunk's tag says where in one it belongs. */
#define RING_SEGMENTS 4
enum ring_place { RING_BODY, RING_OPENING, RING_CLOSING, RING_PLACES };

struct ring *ring_new(void);
void ring_free(struct ring *ring);
void ring_note_start(struct ring *ring, uint64_t segment, uint64_t tick);
/* The bytes that fill one of its segments. */
uint64_t ring_segment_size(const struct encoder *encoder);
/* These two run on the writer's thread. The second leaves out segments that end before `from`, and returns
 * the tick from which it has every stream whole. */
void ring_store(struct encoder *encoder, const struct chunk *chunk);
uint64_t rings_write(struct recorder *recorder, struct trace_file *file, uint64_t from);

struct dump {
    const char *path;
    uint64_t from, whole_from; /* as rings_write takes and returns them */
};

/* These two are for any thread. The caller frees the name of the next numbered file. */
char *dump_next_path(struct recorder *recorder);
bool rings_dump(struct recorder *recorder, struct dump *dump, GError **error);
/* Tells the model of a dump that has failed. Returns false. */
bool dump_failed(const struct recorder *recorder, const GError *error);

#endif
