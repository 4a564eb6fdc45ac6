#include "perfetto/write/ring.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/errors.h"
#include "perfetto/write/numbered.h"

#define SMALLEST_TAPE (64U << 10)
/* The model may be some segments ahead of the writer's thread. */
#define KNOWN_STARTS (UINT64_C(2) * RING_SEGMENTS)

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
    atomic_uint_least64_t starts[KNOWN_STARTS]; /* the first tick of each segment */
    /* While it is being written out: the first segment's opening is tape 0, and the bodies follow. */
    uint64_t first, next_tape;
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
    *tape = (struct tape){0};
}

void ring_free(struct ring *ring)
{
    for (size_t i = 0; ring && i < RING_SEGMENTS; i++) {
        tape_unmap(&ring->tapes[i][RING_BODY]);
        tape_unmap(&ring->tapes[i][RING_OPENING]);
    }
    g_free(ring);
}

void ring_note_start(struct ring *ring, uint64_t segment, uint64_t tick)
{
    ring->starts[segment % KNOWN_STARTS] = tick;
}

/* A large model's segments grow, lest restating be all that it does. */
uint64_t ring_segment_size(const struct encoder *encoder)
{
    return MAX(encoder->recorder->settings.ring, encoder->opening_bytes) / RING_SEGMENTS;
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
        if (tapes[RING_BODY].size > encoder->recorder->settings.ring) /* it grew while a dump was due */
            tape_unmap(&tapes[RING_BODY]);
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
    for (; ring->next_tape <= ring->newest - ring->first + 1; ring->next_tape++, ring->next_offset = 0) {
        const struct tape *tape =
            ring->next_tape ? &ring->tapes[(ring->first + ring->next_tape - 1) % RING_SEGMENTS][RING_BODY]
                            : &ring->tapes[ring->first % RING_SEGMENTS][RING_OPENING];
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

/* Another partition's newest segment may have only half of its opening. */
static bool can_start_at(const struct ring *ring, uint64_t segment, uint64_t from)
{
    return segment <= ring->newest && ring->starts[segment % KNOWN_STARTS] < from &&
           ring->tapes[segment % RING_SEGMENTS][RING_BODY].size;
}

uint64_t rings_write(struct recorder *recorder, struct trace_file *file, uint64_t from)
{
    uint64_t whole_from = 0;
    trace_file_start(file);
    for (const struct encoder *encoder = recorder->encoders; encoder; encoder = encoder->next) {
        struct ring *ring = encoder->ring;
        ring->next_tape = ring->next_offset = 0;
        ring->first = ring->newest - MIN(ring->newest, RING_SEGMENTS - 1);
        while (can_start_at(ring, ring->first + 1, from))
            ring->first++;
        whole_from = MAX(whole_from, ring->starts[ring->first % KNOWN_STARTS]);
    }
    while (write_earliest(recorder, file))
        writer_note_progress(recorder->writer);
    return whole_from;
}

char *dump_next_path(struct recorder *recorder)
{
    return numbered_path(recorder->numbered_base, ++recorder->dump_count);
}

struct dumping {
    struct dump *dump;
    struct trace_file *file;
};

static void write_dump(void *self, void *argument)
{
    const struct dumping *dumping = argument;
    dumping->dump->whole_from = rings_write(self, dumping->file, dumping->dump->from);
    trace_file_finish(dumping->file, CAUSE(DUMP), &(simtrack_run){.caveats = SIMTRACK_CAVEAT_PARTIAL});
}

bool rings_dump(struct recorder *recorder, struct dump *dump, GError **error)
{
    int model_errno = errno;
    pthread_mutex_lock(&recorder->lock);
    /* A context of its own, so that a failed dump does not cost the run its last file. */
    struct file_context context = {.host = recorder->host,
                                   .settings = &recorder->settings,
                                   .compressor = recorder->context.compressor,
                                   .scratch = recorder->context.scratch};
    int cause = recorder->context.error;
    struct trace_file *file = cause ? NULL : trace_file_new(&context, dump->path, &cause);
    if (file) {
        writer_sync(recorder->writer, write_dump, &(struct dumping){dump, file});
        trace_file_free(file);
        cause = context.error;
    }
    pthread_mutex_unlock(&recorder->lock);
    errno = model_errno;
    return !cause || fail(error, "cannot write '%s': %s", dump->path, output_error_text(cause));
}

bool dump_failed(const struct recorder *recorder, const GError *error)
{
    const simtrack_host *host = recorder->host;
    host->write_failed(host, "%s", error->message);
    host->fail(host, "%s", error->message);
    return false;
}
