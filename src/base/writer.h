/* Buffered output: streams that model threads fill without locks, and one thread that empties them.
 *
 * That thread blocks every signal, so SIGPIPE and SIGXFSZ become errors, and it shares no lock with the
 * model, so it can still save everything while another thread sits in a signal handler. A consumer that
 * allocates may lose that: it must set `uses_heap`, and may let faults in. Once the thread has retired, at
 * exit or when the model has no thread left, callers do its work themselves. */
#ifndef BASE_WRITER_H
#define BASE_WRITER_H

#include <simtrack/backend.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/hints.h"

#define OUTPUT_CHUNK_SIZE (256U << 10)
/* One commit may be this long, so that an encoder needs no test before it writes. */
#define OUTPUT_MAX_COMMIT (512U << 10)

#define OUTPUT_PREFETCH_DISTANCE 2048

struct writer;
struct stream_queue;

/* Whole commits from one stream, in order. */
struct chunk {
    const uint8_t *bytes;
    uint32_t size, events;
    uint64_t tag;
    void *owner;              /* from writer_add_stream */
    const uint32_t *checksum; /* or NULL */
};

/* For a consumer whose chunks must not depend on timing. It is shown commits ahead of their chunk. */
struct previewer {
    void (*show)(void *self, const struct chunk *chunk);
    /* Comes before chunks. True if they are to repeat and replace all that was shown, which needs
     * `may_replace`; false if that stands, and they go on from there. */
    bool (*resolve)(void *self, bool may_replace);
    /* Comes after the chunks that replace it, which are one, or together less than OUTPUT_CHUNK_SIZE. */
    void (*settle)(void *self);
};

/* Runs on the writer's thread. All but `self` may be NULL. */
struct consumer {
    void *self;
    void (*chunk)(void *self, const struct chunk *chunk);
    /* After a rescue has handed over every commit. */
    void (*rescued)(void *self, const void *note);
    /* A commit has waited for up to half a second. It should call writer_catch_up. */
    void (*lagging)(void *self);
    const struct previewer *previewer;
    bool uses_heap; /* in `chunk`, so it may wait for a lock that an interrupted thread holds */
};

/* What follows a rescue. */
enum sequel {
    SEQUEL_GO_ON,
    SEQUEL_RETIRE, /* the library may be unloaded, so the thread ends */
    SEQUEL_NOTHING /* nothing more is written */
};

static inline enum sequel sequel_of(simtrack_ending ending)
{
    if (ending == SIMTRACK_ENDING_POSSIBLE)
        return SEQUEL_GO_ON;
    return ending == SIMTRACK_ENDING_EXIT ? SEQUEL_RETIRE : SEQUEL_NOTHING;
}

struct output_stream {
    /* Buffer turn, events and bytes in one word, so that a rescue never sees half a commit. */
    _Atomic uint64_t state;
    uint8_t *base;
    _Atomic uint32_t limit; /* a commit that reaches it calls `full`; 0 makes that every commit */
    void (*full)(struct output_stream *stream);
    struct stream_queue *queue;
};

#define STREAM_EVENT_SHIFT 32
#define STREAM_TURN_SHIFT 52

static inline uint64_t stream_state(const struct output_stream *stream)
{
    return atomic_load_explicit(&stream->state, memory_order_relaxed);
}

static inline uint32_t stream_size(const struct output_stream *stream)
{
    return (uint32_t)stream_state(stream);
}

static inline uint32_t stream_state_events(uint64_t state)
{
    return (uint32_t)(state >> STREAM_EVENT_SHIFT) & ((1U << (STREAM_TURN_SHIFT - STREAM_EVENT_SHIFT)) - 1);
}

/* Where the next commit starts. The writer's core read this buffer last, and taking its lines back one miss
 * at a time can double the cost of an event. */
ALWAYS_INLINE uint8_t *stream_cursor_from(const struct output_stream *stream, uint64_t state)
{
    uint8_t *cursor = stream->base + (uint32_t)state;
    prefetch_to_write(cursor + OUTPUT_PREFETCH_DISTANCE);
    return cursor;
}

static inline uint8_t *stream_cursor(const struct output_stream *stream)
{
    return stream_cursor_from(stream, stream_state(stream));
}

/* Publishes `size` bytes at the cursor, which hold `events` events. `state` is the stream's, from before they
 * were written. */
ALWAYS_INLINE void stream_commit_from(struct output_stream *stream, uint64_t state, size_t size,
                                      uint32_t events)
{
    state += size + ((uint64_t)events << STREAM_EVENT_SHIFT);
    atomic_store_explicit(&stream->state, state, memory_order_release);
    if (UNLIKELY((uint32_t)state >= atomic_load_explicit(&stream->limit, memory_order_relaxed)))
        stream->full(stream);
}

static inline void stream_commit(struct output_stream *stream, size_t size, uint32_t events)
{
    stream_commit_from(stream, stream_state(stream), size, events);
}

/* Returns NULL, with errno set, if there is no thread to be had. */
struct writer *writer_new(struct consumer consumer);
/* Sets up `stream` with a limit of OUTPUT_CHUNK_SIZE. It must stay in place until writer_stop. */
void writer_add_stream(struct writer *writer, struct output_stream *stream,
                       void (*full)(struct output_stream *), void *owner, uint64_t tag);
/* Queues the buffer and goes on in the next, whose chunks carry `tag`. Waits only if none is free. */
void stream_submit(struct output_stream *stream, uint64_t tag);
/* Leaves a checksum of the whole buffer for the consumer. Call it just before stream_submit. */
void stream_give_checksum(struct output_stream *stream, uint32_t checksum);
/* Waits until the consumer has had every commit of every stream and then `task`, if any, has run on the
 * writer's thread. */
void writer_sync(struct writer *writer, void (*task)(void *self, void *argument), void *argument);
/* The same, but buffers that are not full stay as they are, and what has been shown of them stands. */
void writer_call(struct writer *writer, void (*task)(void *self, void *argument), void *argument);

struct diversion {
    struct output_stream *stream, saved;
};

/* Until the diversion ends, the consumer gets no new commit. `take` stands for `full`, and sets the state to
 * 0. The limit starts at 0. */
void stream_divert(struct output_stream *stream, struct diversion *diversion,
                   void (*take)(struct output_stream *stream));
void stream_end_diversion(const struct diversion *diversion);
/* As writer_sync with the consumer's `rescued`, but async-signal-safe. The note is copied. False if it gave
 * up on an output that has stopped moving. */
bool writer_rescue(struct writer *writer, const void *note, size_t note_size, enum sequel sequel);
/* Whether a consumer that uses the heap is asleep on a lock. A rescue that gave up on that can be tried
 * again. */
bool writer_is_locked_out(const struct writer *writer);
/* For a consumer: has it shown every commit or, with no previewer, given them as chunks. */
void writer_catch_up(struct writer *writer);
/* For a consumer with much to write: tells a rescue that the output is still moving. */
void writer_note_progress(struct writer *writer);
/* Ends the thread without a sync. A rescue is still safe afterwards, and does nothing. */
void writer_stop(struct writer *writer);
void writer_free(struct writer *writer);

#endif
