#include "command/forge.h"

#include <string.h>

enum { VERSION_AT = 41, CHECKSUM_AT = 45 };

static void *allocate(UNUSED void *context, size_t size)
{
    return until_teardown(g_malloc(size + 1));
}

static void leave_for_teardown(UNUSED void *context, UNUSED void *memory) {}

struct forgery *forgery_read(const char *path)
{
    ProtobufCAllocator allocator = {allocate, leave_for_teardown, NULL};
    struct forgery *forgery = until_teardown(g_new0(struct forgery, 1));
    size_t size;
    const uint8_t *start = (const uint8_t *)file_read(path, &size);
    struct signature signature = signature_decode(start);
    assert_false(signature.is_damaged);
    forgery->version = signature.version;
    for (const uint8_t *at = start + signature.size; at < start + size;) {
        assert_true(forgery->chunk_count < FORGE_MAX_CHUNKS);
        struct forged_chunk *chunk = &forgery->chunks[forgery->chunk_count++];
        assert_true(header_decode(at, &chunk->header));
        chunk->bytes = at + HEADER_SIZE;
        at = chunk->bytes + chunk->header.size;
        if (chunk->header.form == CHUNK_PLAIN) {
            chunk->packets = pftrace__trace__unpack(&allocator, chunk->header.size, chunk->bytes);
            chunk->header.size = 0;
        }
    }
    return forgery;
}

static void store_word(uint8_t *at, uint32_t word)
{
    word = GUINT32_TO_LE(word);
    memcpy(at, &word, sizeof word);
}

static void append_chunk(GByteArray *file, struct forged_chunk chunk)
{
    size_t size = chunk.packets ? pftrace__trace__get_packed_size(chunk.packets) : chunk.header.size;
    if (chunk.packets) {
        uint8_t *packed = allocate(NULL, size);
        pftrace__trace__pack(chunk.packets, packed);
        chunk.bytes = packed;
    }
    if (!chunk.header.size)
        chunk.header.size = (uint32_t)size;
    chunk.header.checksum = checksum_of(chunk.bytes, size);
    uint8_t frame[HEADER_SIZE];
    header_encode(frame, &chunk.header);
    g_byte_array_append(file, frame, sizeof frame);
    g_byte_array_append(file, chunk.bytes, (guint)size);
}

void forgery_write(const struct forgery *forgery, const char *path)
{
    uint8_t signature[SIGNATURE_SIZE];
    signature_encode(signature, &(struct trace_uuid){1, 2}, NULL, 0);
    store_word(signature + VERSION_AT, forgery->version);
    store_word(signature + CHECKSUM_AT, checksum_of(signature, CHECKSUM_AT));
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_byte_array_append(file, signature, sizeof signature);
    for (size_t i = 0; i < forgery->chunk_count; i++)
        append_chunk(file, forgery->chunks[i]);
    file_write_bytes(path, file->data, file->len);
}
