#include "perfetto/write/ring.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "perfetto/write/numbered.h"

#define SMALLEST_TAPE (64U << 10)

/* Chunks end to end, each after its entry. It is mapped, since this thread must not use the heap. */
struct tape {
    uint8_t *bytes;
    size_t size, capacity;
};

struct entry {
    uint64_t serial; /* among all streams' chunks */
    uint32_t size, events;
};

struct ring {
    struct tape tapes[RING_SEGMENTS][RING_CLOSING];
    uint64_t newest;
    /* While it is being written out: the oldest segment's opening is tape 0, and the bodies follow. */
    uint64_t next_tape;
    size_t next_offset;
};

struct ring *ring_new(void)
{
    return g_new0(struct ring, 1);
}

static void tape_unmap(struct tape *tape)
{
    if (tape->bytes)
        munmap(tape->bytes, tape->capacity);
}

void ring_free(struct ring *ring)
{
    for (size_t i = 0; ring && i < RING_SEGMENTS; i++) {
        tape_unmap(&ring->tapes[i][RING_BODY]);
        tape_unmap(&ring->tapes[i][RING_OPENING]);
    }
    g_free(ring);
}

static bool tape_reserve(struct tape *tape, size_t size)
{
    if (size <= tape->capacity)
        return true;
    size_t capacity = MAX(2 * size, SMALLEST_TAPE);
    void *bytes = tape->bytes
                      ? mremap(tape->bytes, tape->capacity, capacity, MREMAP_MAYMOVE)
                      : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return false;
    tape->bytes = bytes;
    tape->capacity = capacity;
    return true;
}

void ring_store(struct encoder *encoder, const struct chunk *chunk)
{
    struct file_context *context = &encoder->recorder->context;
    struct ring *ring = encoder->ring;
    uint64_t segment = chunk->tag / RING_PLACES, place = chunk->tag % RING_PLACES;
    struct tape *tapes = ring->tapes[segment % RING_SEGMENTS];
    if (place == RING_CLOSING)
        return;
    if (segment != ring->newest) {
        ring->newest = segment;
        tapes[RING_BODY].size = tapes[RING_OPENING].size = 0;
    }
    struct tape *tape = &tapes[place];
    struct entry entry = {encoder->recorder->ring_chunks++, chunk->size, chunk->events};
    if (!tape_reserve(tape, tape->size + sizeof entry + entry.size)) {
        file_context_fail(context, context->host->file, errno);
        context->dropped_events += entry.events;
        return;
    }
    memcpy(mempcpy(tape->bytes + tape->size, &entry, sizeof entry), chunk->bytes, entry.size);
    tape->size += sizeof entry + entry.size;
}

/* The next chunk to be written out, or NULL. */
static const uint8_t *ring_peek(struct ring *ring, struct entry *entry)
{
    uint64_t oldest = ring->newest - MIN(ring->newest, RING_SEGMENTS - 1);
    for (; ring->next_tape <= ring->newest - oldest + 1; ring->next_tape++, ring->next_offset = 0) {
        const struct tape *tape =
            ring->next_tape ? &ring->tapes[(oldest + ring->next_tape - 1) % RING_SEGMENTS][RING_BODY]
                            : &ring->tapes[oldest % RING_SEGMENTS][RING_OPENING];
        if (ring->next_offset < tape->size) {
            memcpy(entry, tape->bytes + ring->next_offset, sizeof *entry);
            return tape->bytes + ring->next_offset + sizeof *entry;
        }
    }
    return NULL;
}

/* Chunks keep the order in which they came, on which the arrows within a tick depend. */
static bool write_earliest(struct recorder *recorder, struct trace_file *file)
{
    const struct encoder *owner = NULL;
    struct entry entry, earliest = {.serial = UINT64_MAX};
    for (const struct encoder *encoder = recorder->encoders; encoder; encoder = encoder->next) {
        if (ring_peek(encoder->ring, &entry) && entry.serial < earliest.serial) {
            earliest = entry;
            owner = encoder;
        }
    }
    if (!owner)
        return false;
    struct chunk chunk = {
        .bytes = ring_peek(owner->ring, &entry), .size = earliest.size, .events = earliest.events};
    trace_file_append(file, owner->partition->index, &chunk);
    owner->ring->next_offset += sizeof entry + chunk.size;
    return true;
}

void rings_write(struct recorder *recorder, struct trace_file *file)
{
    trace_file_start(file);
    for (const struct encoder *encoder = recorder->encoders; encoder; encoder = encoder->next)
        encoder->ring->next_tape = encoder->ring->next_offset = 0;
    while (write_earliest(recorder, file))
        writer_note_progress(recorder->writer);
}

static void write_dump(void *self, void *argument)
{
    rings_write(self, argument);
    trace_file_finish(argument, CAUSE(DUMP), &(simtrack_run){.caveats = SIMTRACK_CAVEAT_PARTIAL});
}

bool rings_dump(struct recorder *recorder)
{
    const simtrack_host *host = recorder->host;
    int model_errno = errno;
    pthread_mutex_lock(&recorder->lock);
    g_autofree char *path = numbered_path(recorder->numbered_base, ++recorder->dump_count);
    /* A context of its own, so that a failed dump does not cost the run its last file. */
    struct file_context context = {.host = host,
                                   .settings = &recorder->settings,
                                   .compressor = recorder->context.compressor,
                                   .scratch = recorder->context.scratch};
    int error = recorder->context.error;
    struct trace_file *file = error ? NULL : trace_file_new(&context, path, &error);
    if (file) {
        writer_sync(recorder->writer, write_dump, file);
        trace_file_free(file);
        error = context.error;
    }
    pthread_mutex_unlock(&recorder->lock);
    if (error) {
        host->write_failed(host, "cannot write '%s': %s", path, output_error_text(error));
        host->fail(host, "cannot write '%s': %s", path, output_error_text(error));
    }
    errno = model_errno;
    return !error;
}
