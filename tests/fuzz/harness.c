#include "fuzz/harness.h"

#include "library/library.h"
#include "perfetto/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct memory_file {
    int fd;
    char path[32];
};

static struct memory_file memory_file_new(const uint8_t *bytes, size_t size)
{
    struct memory_file file = {.fd = memfd_create("fuzz", MFD_CLOEXEC)};
    if (file.fd < 0 || write(file.fd, bytes, size) != (ssize_t)size)
        g_error("cannot make a file in memory");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

/* Returns the recording, or NULL if it was refused. */
static struct recording *convert(const char *path, const char *option_text, GError **error)
{
    struct recording *recording = recording_open(built_in_readers, &path, 1, error);
    if (!recording)
        return NULL;
    simtrack_options *options = simtrack_options_new();
    simtrack_options_ignore_environment(options);
    simtrack_options_add(options, "--signals off");
    simtrack_options_add(options, option_text);
    struct replay *replay = library_replay(&recording, NULL, 1, options, error);
    while (replay && replay_step(replay, SIZE_MAX))
        continue;
    if (!replay || !replay_finish(replay, error))
        g_clear_pointer(&recording, recording_free);
    simtrack_options_free(options);
    return recording;
}

/* Damage in the input is passed on as a caveat; damage in the output has a place in it too. */
static void check_readable(const struct memory_file *file)
{
    if (!lseek(file->fd, 0, SEEK_END))
        return;
    GError *error = NULL;
    struct recording *recording = convert(file->path, "--off", &error);
    if (!recording)
        g_error("our own output is refused: %s", error->message);
    for (guint i = 0; i < recording->warnings->len; i++) {
        const char *warning = recording->warnings->pdata[i];
        if (strstr(warning, ": bad line") || strstr(warning, ": ignored") || strstr(warning, ": byte "))
            g_error("our own output is wrong: %s", warning);
    }
    recording_free(recording);
}

/* GLib would raise SIGTRAP, at which libFuzzer does not save the input. */
static void abort_if_fatal(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    g_log_default_handler(domain, level, message, unused);
    if (level & (G_LOG_FLAG_FATAL | G_LOG_LEVEL_ERROR))
        abort();
}

bool convert_and_check(const uint8_t *bytes, size_t size)
{
    g_log_set_default_handler(abort_if_fatal, NULL);
    struct memory_file input = memory_file_new(bytes, size);
    struct memory_file text = memory_file_new(bytes, 0), trace = memory_file_new(bytes, 0);
    g_autofree char *options = g_strdup_printf(
        "--text-level trace --text-file %s --perfetto-file %s --stats-file /dev/null", text.path, trace.path);
    struct recording *recording = convert(input.path, options, NULL);
    bool is_read = recording;
    if (is_read) {
        recording_free(recording);
        check_readable(&text);
        check_readable(&trace);
    }
    close(input.fd);
    close(text.fd);
    close(trace.fd);
    return is_read;
}

#define HEADER_MARK_SIZE 8 /* the bytes that all headers start with */

static uint8_t *find_header(uint8_t *from, uint8_t *end)
{
    static const uint8_t version_1[HEADER_MARK_SIZE] = {0x0a, 34, 0xfa, 0x7f, 31, 0xa2, 0x01, 28};
    uint8_t blank[HEADER_SIZE];
    header_encode(blank, &(struct chunk_header){0});
    for (uint8_t *at = from; end - at >= HEADER_SIZE; at++)
        if (!memcmp(at, blank, HEADER_MARK_SIZE) || !memcmp(at, version_1, HEADER_MARK_SIZE))
            return at;
    return end;
}

bool reseal_and_check(const uint8_t *bytes, size_t size)
{
    const uint8_t *chunks = find_header((uint8_t *)bytes, (uint8_t *)bytes + size);
    size = SIGNATURE_SIZE + (size_t)(bytes + size - chunks);
    g_autofree uint8_t *trace = g_malloc(size);
    uint8_t *end = trace + size;
    signature_encode(trace, &(struct trace_uuid){1, 2}, NULL, 0);
    memcpy(trace + SIGNATURE_SIZE, chunks, size - SIGNATURE_SIZE);
    uint32_t count = 0;
    for (uint8_t *at = find_header(trace + SIGNATURE_SIZE, end), *next; at < end; at = next) {
        struct chunk_header header;
        header_decode(at, &header);
        next = find_header(at + HEADER_SIZE, end);
        header.index = count;
        count += header.form != CHUNK_RESTART;
        header.size = (uint32_t)(next - at - HEADER_SIZE);
        header.checksum = checksum_of(at + HEADER_SIZE, header.size);
        header_encode(at, &header);
    }
    return convert_and_check(trace, size);
}
