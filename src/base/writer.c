#include "base/writer.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

#include "base/console.h"
#include "base/signals.h"
#include "base/threads.h"

#define BUFFER_COUNT 4U
/* The room for a long commit is rarely touched, and until then takes no memory. */
#define BUFFER_SIZE (OUTPUT_CHUNK_SIZE + OUTPUT_MAX_COMMIT)
#define TURN_MASK ((1U << (64 - STREAM_TURN_SHIFT)) - 1)
#define MAX_NOTE_SIZE 128
#define RESCUE_PATIENCE_MS 10000
#define LOCK_PATIENCE_MS 10
/* A commit lags once two looks have found it waiting. A fast model's chunks fill sooner. */
#define LOOK_PERIOD_US 250000
/* More than a consumer adds to a chunk. */
#define CHUNK_OVERHEAD 64U

struct buffer {
    uint8_t *bytes;
    uint64_t final_state, tag;
    uint32_t checksum;
    bool has_checksum;
};

/* A place in a buffer. */
struct mark {
    uint32_t size, events;
};

struct stream_queue {
    struct output_stream *stream;
    struct writer *writer;
    _Atomic(struct stream_queue *) next;
    void *owner;
    struct buffer buffers[BUFFER_COUNT];
    sem_t free_buffers;
    /* How far the consumer has got. A sync can stop inside a buffer. */
    uint32_t turn;
    struct mark consumed, shown;
    uint64_t target; /* the state that is being handed over */
    struct stream_queue *next_busy;
    uint64_t last_look; /* the state then */
};

enum rescue_state { RESCUE_IDLE, RESCUE_CLAIMED, RESCUE_WANTED, RESCUE_BEGUN, RESCUE_DONE };

struct writer {
    struct consumer consumer;
    pthread_t thread;
    atomic_int thread_id;
    struct bell wake;
    sem_t synced;
    _Atomic(struct stream_queue *) queues;
    atomic_bool stopping, stopped, retired;
    atomic_bool has_stand_in; /* a caller is doing the retired thread's work */
    atomic_bool is_consuming;
    atomic_uint progress;

    pthread_mutex_t lock; /* among model threads only */
    struct stream_queue *last_queue;
    atomic_bool sync_wanted;
    bool syncs_all; /* or else buffers that are not full wait */
    void (*task)(void *self, void *argument);
    void *argument;

    _Atomic(enum rescue_state) rescue;
    _Alignas(max_align_t) uint8_t note[MAX_NOTE_SIZE];
    _Atomic(enum sequel) sequel;
};

static uint32_t turn_of(uint64_t state)
{
    return (uint32_t)(state >> STREAM_TURN_SHIFT);
}

void writer_note_progress(struct writer *writer)
{
    writer->progress++;
}

static struct chunk chunk_between(const struct stream_queue *queue, struct mark from, uint64_t state)
{
    const struct buffer *buffer = &queue->buffers[queue->turn % BUFFER_COUNT];
    return (struct chunk){.bytes = buffer->bytes + from.size,
                          .size = (uint32_t)state - from.size,
                          .events = stream_state_events(state) - from.events,
                          .tag = buffer->tag,
                          .owner = queue->owner};
}

static struct mark mark_of(uint64_t state)
{
    return (struct mark){(uint32_t)state, stream_state_events(state)};
}

static void consume_up_to(struct stream_queue *queue, uint64_t state, const uint32_t *checksum)
{
    struct chunk chunk = chunk_between(queue, queue->consumed, state);
    if (!chunk.size)
        return;
    chunk.checksum = queue->consumed.size ? NULL : checksum;
    queue->writer->is_consuming = true;
    queue->writer->consumer.chunk(queue->writer->consumer.self, &chunk);
    queue->writer->is_consuming = false;
    queue->consumed = queue->shown = mark_of(state);
    writer_note_progress(queue->writer);
}

static void settle(const struct writer *writer)
{
    if (writer->consumer.previewer)
        writer->consumer.previewer->settle(writer->consumer.self);
}

static void consume_full_buffers(struct stream_queue *queue)
{
    while (queue->turn != turn_of(queue->target)) {
        const struct buffer *buffer = &queue->buffers[queue->turn % BUFFER_COUNT];
        consume_up_to(queue, buffer->final_state, buffer->has_checksum ? &buffer->checksum : NULL);
        settle(queue->writer);
        queue->turn = (queue->turn + 1) & TURN_MASK;
        queue->consumed = queue->shown = (struct mark){0};
        sem_post(&queue->free_buffers);
    }
}

/* The queues that have commits to hand over, each up to its `target`. Thousands may be idle. */
struct batch {
    struct stream_queue *first;
    bool has_full_buffers, is_of_one_stream;
    uint64_t size; /* if no buffer is full */
};

static struct batch take_batch(const struct writer *writer)
{
    struct batch batch = {0};
    struct stream_queue **link = &batch.first;
    for (struct stream_queue *queue = writer->queues; queue; queue = queue->next) {
        uint64_t state = atomic_load_explicit(&queue->stream->state, memory_order_acquire);
        batch.is_of_one_stream = queue == writer->queues;
        if (turn_of(state) == queue->turn && (uint32_t)state == queue->consumed.size)
            continue;
        queue->target = state;
        batch.has_full_buffers |= turn_of(state) != queue->turn;
        batch.size += (uint32_t)state - queue->consumed.size + CHUNK_OVERHEAD;
        *link = queue;
        link = &queue->next_busy;
    }
    *link = NULL;
    return batch;
}

/* One stream's chunk cannot replace what was shown of another, short of writing that again each time. */
static void resolve_previews(const struct writer *writer, const struct batch *batch)
{
    bool may_replace =
        batch->is_of_one_stream || (!batch->has_full_buffers && batch->size < OUTPUT_CHUNK_SIZE);
    if (writer->consumer.previewer->resolve(writer->consumer.self, may_replace))
        return;
    for (struct stream_queue *queue = batch->first; queue; queue = queue->next_busy)
        queue->consumed = queue->shown;
}

/* What becomes of the commits in a buffer that is not full. */
enum rest { REST_WAITS, REST_IS_SHOWN, REST_IS_CONSUMED };

static void hand_over(struct writer *writer, enum rest rest)
{
    const struct previewer *previewer = writer->consumer.previewer;
    struct batch batch = take_batch(writer);
    if (previewer && (batch.has_full_buffers || rest == REST_IS_CONSUMED))
        resolve_previews(writer, &batch);
    /* All of these first, since a chunk would replace what had just been shown of another stream. */
    for (struct stream_queue *queue = batch.first; queue; queue = queue->next_busy)
        consume_full_buffers(queue);
    for (struct stream_queue *queue = batch.first; queue; queue = queue->next_busy) {
        if (rest == REST_IS_CONSUMED || (rest == REST_IS_SHOWN && !previewer)) {
            consume_up_to(queue, queue->target, NULL);
        } else if (rest == REST_IS_SHOWN && (uint32_t)queue->target > queue->shown.size) {
            struct chunk chunk = chunk_between(queue, queue->shown, queue->target);
            previewer->show(writer->consumer.self, &chunk);
            queue->shown = mark_of(queue->target);
            writer_note_progress(writer);
        }
    }
    if (rest == REST_IS_CONSUMED)
        settle(writer);
}

void writer_catch_up(struct writer *writer)
{
    hand_over(writer, REST_IS_SHOWN);
}

static void look_for_lag(struct writer *writer)
{
    bool lags = false;
    for (struct stream_queue *queue = writer->queues; queue; queue = queue->next) {
        lags |= turn_of(queue->last_look) == queue->turn && (uint32_t)queue->last_look > queue->shown.size;
        queue->last_look = stream_state(queue->stream);
    }
    if (lags && writer->consumer.lagging)
        writer->consumer.lagging(writer->consumer.self);
}

static void keep_previews(const struct writer *writer)
{
    if (writer->consumer.previewer)
        writer->consumer.previewer->resolve(writer->consumer.self, false);
    for (struct stream_queue *queue = writer->queues; queue; queue = queue->next)
        queue->consumed = queue->shown;
}

static bool change_rescue(struct writer *writer, enum rescue_state from, enum rescue_state to)
{
    return atomic_compare_exchange_strong(&writer->rescue, &from, to);
}

/* Does all that has been asked for. False if the thread should retire. */
static bool serve(struct writer *writer)
{
    bool stopping = writer->stopping;
    bool rescuing = writer->rescue == RESCUE_WANTED;
    enum sequel sequel = rescuing ? writer->sequel : SEQUEL_GO_ON;
    bool syncing = atomic_exchange(&writer->sync_wanted, false);
    if ((syncing && writer->syncs_all) || sequel != SEQUEL_GO_ON)
        hand_over(writer, REST_IS_CONSUMED);
    else
        hand_over(writer, rescuing ? REST_IS_SHOWN : REST_WAITS);
    if (syncing) {
        if (!writer->syncs_all)
            keep_previews(writer);
        if (writer->task)
            writer->task(writer->consumer.self, writer->argument);
        sem_post(&writer->synced);
    }
    if (rescuing && change_rescue(writer, RESCUE_WANTED, RESCUE_BEGUN)) {
        sequel = writer->sequel; /* the first may have been withdrawn, and another come */
        writer->consumer.rescued(writer->consumer.self, writer->note);
        writer->rescue = RESCUE_DONE;
    }
    if (stopping || sequel == SEQUEL_NOTHING)
        writer->stopped = true;
    return sequel != SEQUEL_RETIRE;
}

static void *run(void *data)
{
    struct writer *writer = data;
    writer->thread_id = thread_enlist();
    int64_t next_look = g_get_monotonic_time() + LOOK_PERIOD_US;
    for (bool goes_on = true; goes_on && !writer->stopped;) {
        bell_wait(&writer->wake, next_look - g_get_monotonic_time());
        goes_on = serve(writer);
        int64_t now = g_get_monotonic_time();
        if (now < next_look || !goes_on || writer->stopped)
            continue;
        next_look = now + LOOK_PERIOD_US;
        look_for_lag(writer);
        /* After pthread_exit from main, the process lasts as long as any thread does. */
        goes_on = !only_enlisted_threads_remain();
    }
    writer->retired = true;
    return NULL;
}

static void stand_in_if_retired(struct writer *writer)
{
    if (!writer->retired || writer->stopped)
        return;
    sigset_t saved;
    signals_block_all(&saved);
    if (!atomic_exchange(&writer->has_stand_in, true)) {
        serve(writer);
        writer->has_stand_in = false;
    }
    write_signals_release(&saved);
}

/* The thread may retire meanwhile, so this looks again now and then. */
static void wait_for(struct writer *writer, sem_t *semaphore)
{
    int saved_errno = errno;
    while (sem_trywait(semaphore)) {
        stand_in_if_retired(writer);
        int64_t until = g_get_real_time() + LOOK_PERIOD_US;
        if (!sem_timedwait(semaphore,
                           &(struct timespec){until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000}))
            break;
    }
    errno = saved_errno;
}

struct writer *writer_new(struct consumer consumer)
{
    struct writer *writer = g_new0(struct writer, 1);
    writer->consumer = consumer;
    sem_init(&writer->synced, 0, 0);
    pthread_mutex_init(&writer->lock, NULL);

    sigset_t saved;
    signals_block_all(&saved);
    int error = pthread_create(&writer->thread, NULL, run, writer);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (!error)
        return writer;
    writer->stopping = true;
    writer_free(writer);
    errno = error;
    return NULL;
}

void writer_add_stream(struct writer *writer, struct output_stream *stream,
                       void (*full)(struct output_stream *), void *owner, uint64_t tag)
{
    struct stream_queue *queue = g_new0(struct stream_queue, 1);
    queue->stream = stream;
    queue->writer = writer;
    queue->owner = owner;
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        queue->buffers[i].bytes = g_malloc(BUFFER_SIZE);
    queue->buffers[0].tag = tag;
    sem_init(&queue->free_buffers, 0, BUFFER_COUNT - 1);
    *stream = (struct output_stream){
        .base = queue->buffers[0].bytes, .limit = OUTPUT_CHUNK_SIZE, .full = full, .queue = queue};

    pthread_mutex_lock(&writer->lock);
    *(writer->last_queue ? &writer->last_queue->next : &writer->queues) = queue;
    writer->last_queue = queue;
    pthread_mutex_unlock(&writer->lock);
}

void stream_give_checksum(struct output_stream *stream, uint32_t checksum)
{
    struct buffer *buffer = &stream->queue->buffers[turn_of(stream_state(stream)) % BUFFER_COUNT];
    buffer->checksum = checksum;
    buffer->has_checksum = true;
}

void stream_submit(struct output_stream *stream, uint64_t tag)
{
    struct stream_queue *queue = stream->queue;
    uint64_t state = stream_state(stream);
    queue->buffers[turn_of(state) % BUFFER_COUNT].final_state = state;
    wait_for(queue->writer, &queue->free_buffers);

    uint32_t turn = (turn_of(state) + 1) & TURN_MASK;
    struct buffer *next = &queue->buffers[turn % BUFFER_COUNT];
    next->tag = tag;
    next->has_checksum = false;
    stream->base = next->bytes;
    atomic_store_explicit(&stream->state, (uint64_t)turn << STREAM_TURN_SHIFT, memory_order_release);
    bell_ring(&queue->writer->wake);
}

/* Whether this is a handler for a fault on the writer's thread, which must not wait for itself. */
static bool has_faulted(const struct writer *writer)
{
    return !writer->retired && pthread_equal(writer->thread, pthread_self());
}

static void sync_with(struct writer *writer, bool syncs_all, void (*task)(void *self, void *argument),
                      void *argument)
{
    if (has_faulted(writer))
        return;
    pthread_mutex_lock(&writer->lock);
    if (!writer->stopping) {
        writer->syncs_all = syncs_all;
        writer->task = task;
        writer->argument = argument;
        writer->sync_wanted = true;
        bell_ring(&writer->wake);
        wait_for(writer, &writer->synced);
    }
    pthread_mutex_unlock(&writer->lock);
}

void writer_sync(struct writer *writer, void (*task)(void *self, void *argument), void *argument)
{
    sync_with(writer, true, task, argument);
}

void writer_call(struct writer *writer, void (*task)(void *self, void *argument), void *argument)
{
    sync_with(writer, false, task, argument);
}

static void copy_stream(struct output_stream *to, const struct output_stream *from)
{
    to->state = from->state;
    to->base = from->base;
    to->limit = from->limit;
    to->full = from->full;
}

static void watch_copy(G_GNUC_UNUSED void *self, void *diversion)
{
    struct diversion *own = diversion;
    own->stream->queue->stream = &own->saved;
}

static void watch_stream(G_GNUC_UNUSED void *self, void *stream)
{
    ((struct output_stream *)stream)->queue->stream = stream;
}

void stream_divert(struct output_stream *stream, struct diversion *diversion,
                   void (*take)(struct output_stream *stream))
{
    diversion->stream = stream;
    copy_stream(&diversion->saved, stream);
    if (stream->queue)
        writer_call(stream->queue->writer, watch_copy, diversion);
    copy_stream(stream, &(struct output_stream){.base = g_malloc(BUFFER_SIZE), .full = take});
}

void stream_end_diversion(const struct diversion *diversion)
{
    struct output_stream *stream = diversion->stream;
    g_free(stream->base);
    copy_stream(stream, &diversion->saved);
    if (stream->queue)
        writer_call(stream->queue->writer, watch_stream, stream);
}

bool writer_is_locked_out(const struct writer *writer)
{
    return writer->consumer.uses_heap && writer->is_consuming && process_awaits_lock(writer->thread_id);
}

/* Moves the rescue from one state to the next once it can. False if the writer has stopped or is stuck. */
static bool await_rescue(struct writer *writer, enum rescue_state from, enum rescue_state to)
{
    unsigned progress = writer->progress;
    for (int waited_ms = 0; waited_ms < RESCUE_PATIENCE_MS; waited_ms++) {
        stand_in_if_retired(writer);
        bool has_stopped = writer->stopped;
        if (change_rescue(writer, from, to))
            return true;
        if (has_stopped ||
            (from == RESCUE_DONE && waited_ms >= LOCK_PATIENCE_MS && writer_is_locked_out(writer) &&
             change_rescue(writer, RESCUE_WANTED, RESCUE_IDLE)))
            break;
        poll(NULL, 0, 1);
        if (progress != writer->progress) {
            progress = writer->progress;
            waited_ms = 0;
        }
    }
    return false;
}

bool writer_rescue(struct writer *writer, const void *note, size_t note_size, enum sequel sequel)
{
    /* A second rescue on this thread would wait for the one that it interrupted. */
    sigset_t saved;
    signals_block_all(&saved);
    bool is_done =
        !writer->stopped && !has_faulted(writer) && await_rescue(writer, RESCUE_IDLE, RESCUE_CLAIMED);
    if (is_done) {
        memcpy(writer->note, note, MIN(note_size, sizeof writer->note));
        writer->sequel = sequel;
        writer->rescue = RESCUE_WANTED;
        bell_ring(&writer->wake);
        is_done = await_rescue(writer, RESCUE_DONE, RESCUE_IDLE);
    }
    if (is_done && sequel == SEQUEL_RETIRE)
        thread_await_end(writer->thread_id, RESCUE_PATIENCE_MS);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return is_done;
}

void writer_stop(struct writer *writer)
{
    if (atomic_exchange(&writer->stopping, true))
        return;
    bell_ring(&writer->wake);
    /* The last thread of a process runs its exit handlers, which may close the run. */
    if (!pthread_equal(writer->thread, pthread_self()))
        pthread_join(writer->thread, NULL);
    writer->stopped = true;
}

void writer_free(struct writer *writer)
{
    if (!writer)
        return;
    writer_stop(writer);
    for (struct stream_queue *queue = writer->queues, *next; queue; queue = next) {
        next = queue->next;
        for (size_t i = 0; i < BUFFER_COUNT; i++)
            g_free(queue->buffers[i].bytes);
        sem_destroy(&queue->free_buffers);
        g_free(queue);
    }
    sem_destroy(&writer->synced);
    pthread_mutex_destroy(&writer->lock);
    g_free(writer);
}
