/* Takes a trace apart and puts it together again with valid checksums, so that a test can break a rule. */
#ifndef TESTS_COMMAND_FORGE_H
#define TESTS_COMMAND_FORGE_H

#include "perfetto/frames.h"
#include "perfetto/schema.h"
#include "text/common.h"

#define FORGE_MAX_CHUNKS 8

struct forged_chunk {
    struct chunk_header header; /* the checksum is worked out, as is a size of 0 */
    Pftrace__Trace *packets;    /* NULL if it is compressed */
    const uint8_t *bytes;       /* used if there are no packets */
};

struct forgery {
    uint32_t version;
    size_t chunk_count;
    struct forged_chunk chunks[FORGE_MAX_CHUNKS];
};

/* It lives until the test ends. */
struct forgery *forgery_read(const char *path);
void forgery_write(const struct forgery *forgery, const char *path);

#endif
