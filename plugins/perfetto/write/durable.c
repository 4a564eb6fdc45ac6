#include "perfetto/write/durable.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "perfetto/write/restarts.h"
#include "perfetto/write/sections.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* Where a region is likely to end early, its unused room would be wasted. */
#define SMALLEST_REGION 1024U

struct region {
    uint8_t *map, *payload; /* NULL while there is none */
    size_t map_size;
    uint64_t offset; /* of its header */
    struct chunk_header header;
    uint32_t used, next_size;
    uint8_t commit[OUTPUT_MAX_COMMIT];
};

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

void region_finish(struct encoder *encoder)
{
    struct region *region = encoder->region;
    struct trace_file *file = encoder->file;
    struct chunk_header *header = &region->header;
    if (!region->map)
        return;
    bool is_last = region->offset + HEADER_SIZE + header->size == file->output.size;
    if (is_last)
        header->size = region->used;
    header->form = CHUNK_PLAIN;
    header->checksum = checksum_of(region->payload, header->size);
    munmap(region->map, region->map_size);
    region->map = NULL;
    /* A file that is cut inside an open chunk reads as unfinished, so shorten it first. */
    if (is_last)
        file_context_fail(file->context, file->output.path,
                          output_file_truncate(&file->output, region->offset + HEADER_SIZE + header->size));
    uint8_t frame[HEADER_SIZE];
    header_encode(frame, header);
    if (!output_file_patch(&file->output, region->offset, frame, sizeof frame))
        file_context_fail(file->context, file->output.path, file->output.failed);
    chunk_count_add(&file->count, header);
    restarts_count_stored(encoder, region->used);
}

/* A file system that copies on write may need more space at a page's first store. This meets a lack of it
 * as EFAULT. Linux before 5.14 refuses the request itself. */
static bool claim_pages(void *map, size_t size)
{
    return !madvise(map, size, MADV_POPULATE_WRITE) || errno != EFAULT;
}

/* The chunk is written before it is mapped, so a full disk is an error here and not a SIGBUS later. */
static void renew(void *self, void *argument)
{
    struct file_context *context = &((struct recorder *)self)->context;
    struct encoder *encoder = argument;
    struct region *region = encoder->region;
    struct output_file *output = &encoder->file->output;
    region_finish(encoder);
    region->offset = output->size;
    region->used = 0;
    region->header = (struct chunk_header){.stream = encoder->partition->index,
                                           .form = CHUNK_OPEN,
                                           .size = region->next_size + stream_size(&encoder->stream)};
    region->next_size = MIN(2 * region->next_size, OUTPUT_CHUNK_SIZE);
    memset(context->scratch, 0, region->header.size);
    padding_encode(context->scratch, region->header.size);
    if (context->error || !trace_file_put(encoder->file, &region->header, context->scratch))
        return;
    uint64_t start = region->offset - region->offset % (uint64_t)sysconf(_SC_PAGESIZE);
    region->map_size = output->size - start;
    uint8_t *map = mmap(NULL, region->map_size, PROT_READ | PROT_WRITE, MAP_SHARED, output->fd, (off_t)start);
    if (map == MAP_FAILED) {
        file_context_fail(context, output->path, errno);
        return;
    }
    if (!claim_pages(map, region->map_size)) {
        munmap(map, region->map_size);
        file_context_fail(context, output->path, ENOSPC);
        return;
    }
    /* A mapping in a forked child would keep the file's lock alive. */
    madvise(map, region->map_size, MADV_DONTFORK);
    region->map = map;
    region->payload = map + (region->offset - start) + HEADER_SIZE;
}

static void publish(struct region *region, uint32_t size)
{
    uint8_t *target = region->payload + region->used;
    region->used += size;
    padding_encode(region->commit + size, region->header.size - region->used);
    memcpy(target + sizeof(uint64_t), region->commit + sizeof(uint64_t),
           size + PADDING_START_SIZE - sizeof(uint64_t));
    atomic_signal_fence(memory_order_seq_cst);
    *(volatile unaligned_word *)target = *(const unaligned_word *)region->commit;
}

static void on_commit(struct output_stream *stream)
{
    struct encoder *encoder = (struct encoder *)stream;
    struct recorder *recorder = encoder->recorder;
    struct region *region = encoder->region;
    uint32_t size = stream_size(stream), events = stream_state_events(stream_state(stream));
    bool fits = region->map && region->used + size + PADDING_START_SIZE <= region->header.size;
    if (UNLIKELY(!fits) && !recorder->context.error) {
        encoder_count_events(encoder, region->header.events);
        uint64_t room = restarts_room(encoder);
        if (!room && !encoder->in_cut)
            encoder->partition->request_cut(encoder->partition, false);
        region->next_size = (uint32_t)CLAMP(room, SMALLEST_REGION, region->next_size);
        writer_sync(recorder->writer, renew, encoder);
        recorder_speak_up(recorder);
        fits = region->map;
    }
    if (fits && !recorder->context.error) {
        publish(region, size);
        region->header.events += events;
        restarts_count(encoder, size);
    } else {
        recorder->context.dropped_events += events;
    }
    atomic_store_explicit(&stream->state, 0, memory_order_relaxed);
}

static void finish_unless_last(G_GNUC_UNUSED void *self, void *argument)
{
    struct encoder *encoder = argument;
    struct region *region = encoder->region;
    if (region->offset + HEADER_SIZE + region->header.size == encoder->file->output.size)
        return;
    region_finish(encoder);
    region->next_size = SMALLEST_REGION;
}

void region_move_to_end(struct encoder *encoder)
{
    writer_sync(encoder->recorder->writer, finish_unless_last, encoder);
}

int region_try_mapping(const struct output_file *output)
{
    void *map = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, output->fd, 0);
    if (map == MAP_FAILED)
        return errno;
    munmap(map, 1);
    return 0;
}

void region_attach(struct encoder *encoder)
{
    encoder->region = g_new0(struct region, 1);
    encoder->region->next_size = OUTPUT_CHUNK_SIZE;
    encoder->stream.base = encoder->region->commit;
    encoder->stream.full = on_commit;
}

void region_free(struct region *region)
{
    if (region && region->map)
        munmap(region->map, region->map_size);
    g_free(region);
}
