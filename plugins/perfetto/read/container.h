/* A recording's files, and the checked chunks in them. Nothing here looks inside a stream's chunk. */
#ifndef PERFETTO_CONTAINER_H
#define PERFETTO_CONTAINER_H

#include "import/recording.h"
#include "perfetto/frames.h"

#define MAX_STREAMS 4096U

/* One file. */
struct part {
    char *name;
    int fd;
    struct parked_file *parked; /* in place of `fd`, or NULL */
    uint64_t size;
    uint8_t *tail; /* or NULL: its last bytes as they were, since a live run may replace them */
    uint64_t tail_start;
    uint64_t start;    /* of its first chunk */
    GArray *restarts;  /* of struct place: the pieces of restart points */
    GHashTable *holes; /* by offset, the size of each piece whose header is damaged */
    uint64_t end;      /* no chunk that starts here or later can be used */
    char *time_unit, *settings;
    uint64_t ns_per_tick, number, link_back, link_on;
    uint64_t last_tick;
    uint8_t streams[MAX_STREAMS / 8]; /* a bit for each that has a chunk here */
};

/* Where a chunk is. */
struct place {
    const struct part *part;
    uint64_t offset;
    struct chunk_header header;
};

/* A chunk's packets. */
struct payload {
    const uint8_t *bytes;
    size_t size;
    bool is_whole; /* or else it is the part before a cut or damage, and may end inside a packet */
    bool is_last;  /* nothing after it in this file can be trusted */
};

/* What is still to be read of one stream. */
struct backlog {
    uint64_t chunks; /* that the pass over the headers has yet to meet */
    /* That one pass serves every stream. What it meets of the others waits here. */
    GQueue places;
    GQueue turns; /* of struct turn: see seek.h */
    bool is_skipping;
    uint32_t pieces; /* that are still to come, of the restart point that it lands on */
};

/* A merge may have thousands, so each takes only the memory that its files need. */
struct container {
    struct recording *recording;
    GPtrArray *parts; /* in order */
    GArray *backlogs; /* by stream */
    bool has_checked_restarts;
    guint next_part;
    uint64_t next_offset;
    struct libdeflate_decompressor *decompressor; /* NULL until a chunk is compressed, as is the next */
    uint8_t *stored;
};

static inline struct backlog *container_backlog(const struct container *container, uint32_t stream)
{
    return &g_array_index(container->backlogs, struct backlog, stream);
}

static inline void container_count_chunk(struct container *container, uint32_t stream)
{
    if (stream >= container->backlogs->len)
        g_array_set_size(container->backlogs, stream + 1);
    container_backlog(container, stream)->chunks++;
}

/* Reads the manifests, endings and headers into the recording. NULL after a refusal. */
struct container *container_open(struct recording *recording, struct input *inputs, size_t input_count);
void container_free(struct container *container);
bool container_next(struct container *container, uint32_t stream, struct place *place);
/* Whether the part with this number is among the files, and has some of this stream. */
bool container_holds(const struct container *container, uint64_t number, uint32_t stream);

#endif
