#include "perfetto/read/payload.h"

#include <errno.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

#include "perfetto/read/packet.h"

ssize_t part_read_now(const struct part *part, void *bytes, size_t size, uint64_t offset)
{
    return part->parked ? parked_file_read(part->parked, bytes, size, offset)
                        : pread(part->fd, bytes, size, (off_t)offset);
}

bool part_read(struct recording *recording, const struct part *part, uint64_t offset, void *bytes,
               size_t size)
{
    if (part->tail && offset + size > part->tail_start && offset + size <= part->size) {
        size_t before = (size_t)(part->tail_start - MIN(offset, part->tail_start));
        memcpy((uint8_t *)bytes + before, part->tail + (offset + before - part->tail_start), size - before);
        size = before;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = part_read_now(part, (uint8_t *)bytes + done, size - done, offset + done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0) {
            recording_refuse(recording, "%s: byte %" PRIu64 ": %s", part->name, offset + done,
                             count ? g_strerror(errno) : "it shrank while it was being read");
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

/* Returns how many bytes come before the damage. One flipped bit is put right. */
static size_t locate_damage(struct recording *recording, const struct place *place, uint8_t *bytes)
{
    const struct chunk_header *header = &place->header;
    uint64_t start = place->offset + HEADER_SIZE;
    size_t bit;
    if (!find_flipped_bit(bytes, header->size, header->checksum, &bit)) {
        recording_damage(recording,
                         "%s: byte %" PRIu64 ": chunk %u, from here to byte %" PRIu64 ", fails its checksum",
                         place->part->name, start, header->index, start + header->size);
        return 0;
    }
    recording_damage(recording, "%s: byte %" PRIu64 ": a flipped bit makes chunk %u fail its checksum",
                     place->part->name, start + bit / 8, header->index);
    bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    /* zlib's own checksum has the last word on a mended chunk. */
    return chunk_is_deflated(header) ? header->size : bit / 8;
}

static size_t inflate_chunk(struct container *container, const struct place *place, uint8_t *buffer)
{
    struct bytes deflated;
    size_t size = 0;
    enum libdeflate_result result = LIBDEFLATE_BAD_DATA;
    struct bytes stored = {container->stored, container->stored + place->header.size};
    bool is_restart = place->header.form == CHUNK_RESTART;
    if (is_restart)
        deflated = (struct bytes){stored.at + RESTART_LABEL_SIZE, stored.end};
    if (is_restart || packet_unwrap(stored, &deflated))
        result =
            libdeflate_zlib_decompress(container->decompressor, deflated.at,
                                       (size_t)(deflated.end - deflated.at), buffer, MAX_CHUNK_SIZE, &size);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        recording_refuse(container->recording,
                         "%s: byte %" PRIu64 ": chunk %u inflates past the limit of %u bytes",
                         place->part->name, place->offset, place->header.index, MAX_CHUNK_SIZE);
    else if (result != LIBDEFLATE_SUCCESS)
        recording_damage(container->recording, "%s: byte %" PRIu64 ": chunk %u does not inflate",
                         place->part->name, place->offset, place->header.index);
    return result == LIBDEFLATE_SUCCESS ? size : 0;
}

size_t payload_room(const struct chunk_header *header)
{
    return chunk_is_deflated(header) ? MAX_CHUNK_SIZE : header->size;
}

struct payload payload_load(struct container *container, const struct place *place, uint8_t *buffer)
{
    const struct chunk_header *header = &place->header;
    bool is_compressed = chunk_is_deflated(header);
    if (is_compressed && !container->stored) {
        container->decompressor = libdeflate_alloc_decompressor();
        container->stored = g_malloc(MAX_CHUNK_SIZE);
    }
    uint8_t *stored = is_compressed ? container->stored : buffer;
    uint64_t start = place->offset + HEADER_SIZE;
    struct payload payload = {.bytes = buffer, .size = MIN(header->size, place->part->size - start)};
    if (!part_read(container->recording, place->part, start, stored, payload.size))
        return (struct payload){.bytes = buffer, .is_last = true};
    payload.is_last = payload.size < header->size;
    if (!payload.is_last && header->form != CHUNK_OPEN &&
        checksum_of(stored, payload.size) != header->checksum) {
        payload.size = locate_damage(container->recording, place, stored);
        payload.is_last = true;
    }
    if (is_compressed) {
        payload.size = payload.size == header->size ? inflate_chunk(container, place, buffer) : 0;
        payload.is_last |= !payload.size;
    }
    payload.is_whole = !payload.is_last && header->form != CHUNK_OPEN && header->form != CHUNK_RESTART;
    return payload;
}
